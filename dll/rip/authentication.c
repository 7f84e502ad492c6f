/* Checks and writes the first entry of an authenticated datagram, and its trailer. */
#include "authentication.h"

#include "bytes.h"

#include <string.h>

enum {
    FAMILY_AUTHENTICATION = 0xFFFF,
    TYPE_TRAILER = 1,
    TYPE_PASSWORD = 2,
    TYPE_KEY = 3,
    FIRST_ROUTE = RIP_HEADER_SIZE + RIP_ENTRY_SIZE,
    LARGEST_SENT = 512,
};

/* Offsets in the datagram. */
enum {
    AT_FAMILY = RIP_HEADER_SIZE,
    AT_TYPE = AT_FAMILY + 2,
    AT_PASSWORD = AT_TYPE + 2,
    AT_TRAILER_OFFSET = AT_TYPE + 2,
    AT_KEY_ID = AT_TRAILER_OFFSET + 2,
    AT_DIGEST_SIZE = AT_KEY_ID + 1,
    AT_SEQUENCE = AT_DIGEST_SIZE + 1,
};

#define HMAC_PADDING 0x878FE1F3u /* "Apad" */

bool password_is_set(const Password *password)
{
    static const Password none;

    return memcmp(password, &none, sizeof none) != 0;
}

bool authentication_is_set(const Authentication *authentication)
{
    return authentication->key_count > 0 || password_is_set(&authentication->password);
}

const Key *authentication_key(const Authentication *authentication, uint8_t id)
{
    for (size_t i = 0; i < authentication->key_count; i++) {
        if (authentication->keys[i].id == id)
            return &authentication->keys[i];
    }
    return NULL;
}

/* Takes the same time wherever they differ, so that a secret cannot be found a byte at a time. */
static bool secrets_equal(const uint8_t *a, const uint8_t *b, size_t size)
{
    volatile uint8_t difference = 0;

    for (size_t i = 0; i < size; i++)
        difference |= a[i] ^ b[i];
    return difference == 0;
}

/* While a datagram is hashed, the digest's place holds the MD5 key or a fixed padding. */
static bool digest_datagram(const Key *key, const uint8_t *bytes, size_t place, uint8_t *digest)
{
    uint8_t text[RIP_MAX_DATAGRAM];

    memcpy(text, bytes, place);
    if (key->algorithm == KEYED_MD5) {
        memcpy(text + place, key->secret, MD5_SIZE);
    } else {
        for (size_t i = 0; i < digest_size(key); i += sizeof(uint32_t))
            write32(text + place + i, HMAC_PADDING);
    }
    return digest_compute(key, text, place + digest_size(key), digest);
}

/* For MD5, some routers count the trailer's head in the size, as RFC 2082 could be read. */
static bool suits_key(const Key *key, size_t stated_size)
{
    return stated_size == digest_size(key) ||
           (key->algorithm == KEYED_MD5 && stated_size == RIP_TRAILER_HEAD_SIZE + MD5_SIZE);
}

static Fault check_digest(const Authentication *authentication, const uint8_t *bytes, size_t size,
                          Span *routes, Stamp *stamp)
{
    const Key *key = authentication_key(authentication, bytes[AT_KEY_ID]);
    const size_t trailer = read16(bytes + AT_TRAILER_OFFSET);
    const size_t place = trailer + RIP_TRAILER_HEAD_SIZE;
    uint8_t digest[MAX_DIGEST_SIZE];

    if (!key)
        return "no key here has its key id";
    if (!suits_key(key, bytes[AT_DIGEST_SIZE]))
        return "its algorithm is not that of our key with its id";
    if (size > RIP_MAX_DATAGRAM)
        return "it is longer than 25 entries and a digest";
    if (trailer < FIRST_ROUTE || place + digest_size(key) != size ||
        read16(bytes + trailer) != FAMILY_AUTHENTICATION ||
        read16(bytes + trailer + 2) != TYPE_TRAILER)
        return "its digest is not where it says";
    if (!digest_datagram(key, bytes, place, digest))
        return "the system cannot compute its digest";
    if (!secrets_equal(digest, bytes + place, digest_size(key)))
        return "its digest is wrong: the keys differ, or it was altered";

    routes->end = trailer;
    *stamp = (Stamp){.key_id = key->id, .sequence = read32(bytes + AT_SEQUENCE)};
    memcpy(&stamp->fingerprint, digest, sizeof stamp->fingerprint);
    return NULL;
}

static Fault check_password(const Authentication *authentication, const uint8_t *bytes)
{
    const Password *password = &authentication->password;

    if (authentication->key_count > 0)
        return "it has a plain password, and a key is required here";
    if (!password_is_set(password))
        return "it is authenticated, and no password is set here";
    return secrets_equal(bytes + AT_PASSWORD, password->bytes, sizeof password->bytes)
               ? NULL
               : "its password is wrong";
}

Fault authentication_check(const Authentication *authentication, const uint8_t *bytes, size_t size,
                           Span *routes, Stamp *stamp)
{
    const bool has_keys = authentication->key_count > 0;

    *routes = (Span){authentication_offset(authentication), size};
    if (read16(bytes + AT_FAMILY) != FAMILY_AUTHENTICATION) {
        if (has_keys)
            return "it is not authenticated, and a key is required here";
        return authentication_is_set(authentication) ? "it has no password" : NULL;
    }
    switch (read16(bytes + AT_TYPE)) {
    case TYPE_PASSWORD:
        return check_password(authentication, bytes);
    case TYPE_KEY:
        return has_keys ? check_digest(authentication, bytes, size, routes, stamp)
                        : "it has cryptographic authentication, and no key is set here";
    default:
        return "its authentication is of an unknown type";
    }
}

size_t authentication_offset(const Authentication *authentication)
{
    return authentication_is_set(authentication) ? FIRST_ROUTE : RIP_HEADER_SIZE;
}

size_t authentication_capacity(const Authentication *authentication)
{
    size_t room = LARGEST_SENT - authentication_offset(authentication);

    if (authentication->key_count > 0)
        room -= RIP_TRAILER_HEAD_SIZE + digest_size(&authentication->keys[0]);
    return room / RIP_ENTRY_SIZE;
}

static size_t add_digest(const Key *key, uint32_t sequence, uint8_t *bytes, size_t trailer)
{
    const size_t place = trailer + RIP_TRAILER_HEAD_SIZE;

    write16(bytes + AT_TYPE, TYPE_KEY);
    write16(bytes + AT_TRAILER_OFFSET, (uint16_t)trailer);
    bytes[AT_KEY_ID] = key->id;
    bytes[AT_DIGEST_SIZE] = (uint8_t)digest_size(key);
    write32(bytes + AT_SEQUENCE, sequence);
    write16(write16(bytes + trailer, FAMILY_AUTHENTICATION), TYPE_TRAILER);
    return digest_datagram(key, bytes, place, bytes + place) ? place + digest_size(key) : 0;
}

size_t authentication_add(const Authentication *authentication, uint32_t sequence,
                          uint8_t bytes[RIP_MAX_DATAGRAM], size_t end)
{
    if (!authentication_is_set(authentication))
        return end;

    memset(bytes + AT_FAMILY, 0, RIP_ENTRY_SIZE);
    write16(bytes + AT_FAMILY, FAMILY_AUTHENTICATION);
    if (authentication->key_count > 0)
        return add_digest(&authentication->keys[0], sequence, bytes, end);
    write16(bytes + AT_TYPE, TYPE_PASSWORD);
    memcpy(bytes + AT_PASSWORD, &authentication->password, sizeof authentication->password);
    return end;
}
