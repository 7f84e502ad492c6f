/* Keys, and the hashes of RFC 4822. */
#ifndef RIP_DIGEST_H
#define RIP_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    KEYED_MD5 = 1,
    HMAC_SHA_256 = 2,
} Algorithm;

enum {
    MD5_SIZE = 16,
    SHA_256_SIZE = 32,
    MAX_DIGEST_SIZE = SHA_256_SIZE,
};

/*
 * A secret is no longer than its digest. Keyed MD5 has no room for more, and for a longer HMAC key
 * RFC 4822 and RFC 2104 give different results, so routers would disagree.
 */
typedef struct {
    uint8_t id;
    uint8_t algorithm; /* an Algorithm */
    uint8_t size;
    uint8_t secret[MAX_DIGEST_SIZE]; /* padded with zeros */
} Key;

static inline size_t digest_size(const Key *key)
{
    return key->algorithm == KEYED_MD5 ? MD5_SIZE : SHA_256_SIZE;
}

/* The plain MD5 of the bytes, or their HMAC under the key. False if the system fails. */
bool digest_compute(const Key *key, const uint8_t *bytes, size_t size, uint8_t *digest);

/* Frees what digest_compute has opened. */
void digest_close(void);

#endif
