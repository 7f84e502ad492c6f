/* Has bcrypt.dll do the hashing. The caller holds router.lock. */
#include "digest.h"

#include "system.h"

#include <bcrypt.h>

static BCRYPT_ALG_HANDLE md5, hmac_sha_256;

bool digest_compute(const Key *key, const uint8_t *bytes, size_t size, uint8_t *digest)
{
    const bool hmac = key->algorithm == HMAC_SHA_256;
    BCRYPT_ALG_HANDLE *provider = hmac ? &hmac_sha_256 : &md5;
    BCRYPT_HASH_HANDLE hash;

    if (!*provider &&
        BCryptOpenAlgorithmProvider(provider, hmac ? BCRYPT_SHA256_ALGORITHM : BCRYPT_MD5_ALGORITHM,
                                    NULL, hmac ? BCRYPT_ALG_HANDLE_HMAC_FLAG : 0))
        return false;
    /* bcrypt only reads its inputs, but does not declare them const. */
    if (BCryptCreateHash(*provider, &hash, NULL, 0, hmac ? (PUCHAR)(uintptr_t)key->secret : NULL,
                         hmac ? key->size : 0, 0))
        return false;
    const bool computed = !BCryptHashData(hash, (PUCHAR)(uintptr_t)bytes, (ULONG)size, 0) &&
                          !BCryptFinishHash(hash, digest, (ULONG)digest_size(key), 0);
    BCryptDestroyHash(hash);
    return computed;
}

void digest_close(void)
{
    if (md5)
        BCryptCloseAlgorithmProvider(md5, 0);
    if (hmac_sha_256)
        BCryptCloseAlgorithmProvider(hmac_sha_256, 0);
    md5 = hmac_sha_256 = NULL;
}
