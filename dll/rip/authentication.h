/*
 * What authenticates a datagram: a password in its first entry (RFC 2453, section 4.1), or a key's
 * id and a sequence number there, and a digest in a trailer (RFC 4822). It needs nothing of
 * Windows.
 */
#ifndef RIP_AUTHENTICATION_H
#define RIP_AUTHENTICATION_H

#include "digest.h"
#include "fault.h"

enum {
    RIP_HEADER_SIZE = 4,
    RIP_ENTRY_SIZE = 20,
    RIP_MAX_ENTRIES = 25,
    RIP_TRAILER_HEAD_SIZE = 4,
    /* Some routers put a key's entry and trailer around a full packet. We send at most 512. */
    RIP_MAX_DATAGRAM = RIP_HEADER_SIZE + RIP_ENTRY_SIZE * (1 + RIP_MAX_ENTRIES) +
                       RIP_TRAILER_HEAD_SIZE + MAX_DIGEST_SIZE,
    MAX_KEYS = 4,
};

/* Padded with zeros. All zeros is no password. */
typedef struct {
    uint8_t bytes[16];
} Password;

/* A password, or keys, or neither. We send with the first key, and accept any of them. */
typedef struct {
    Password password;
    uint8_t key_count;
    Key keys[MAX_KEYS];
} Authentication;

/* What tells a packet with a digest from a replay of it. */
typedef struct {
    uint8_t key_id;
    uint32_t sequence;
    uint64_t fingerprint; /* the start of the digest */
} Stamp;

/* The offsets between which a datagram has its routes. */
typedef struct {
    size_t start;
    size_t end;
} Span;

bool password_is_set(const Password *password);
bool authentication_is_set(const Authentication *authentication);
const Key *authentication_key(const Authentication *authentication, uint8_t id);

/* The datagram must have a header and an entry. The stamp is set only if there are keys. */
Fault authentication_check(const Authentication *authentication, const uint8_t *bytes, size_t size,
                           Span *routes, Stamp *stamp);

/* Where the routes begin in a datagram that we send, and how many fit. */
size_t authentication_offset(const Authentication *authentication);
size_t authentication_capacity(const Authentication *authentication);

/* Completes a datagram whose routes stop at END. Returns its size, or 0 if hashing fails. */
size_t authentication_add(const Authentication *authentication, uint32_t sequence,
                          uint8_t bytes[RIP_MAX_DATAGRAM], size_t end);

#endif
