/*
 * IPv4 prefixes, and RIPv2's packets (RFC 2453, sections 3.6 and 4). A packet is authenticated by a
 * password in its first entry, or by a key's id and a sequence number there and a digest in a
 * trailer (RFC 4822).
 *
 * A check of what a neighbour sent returns NULL, or its reason for refusing. The reason is a
 * constant, so a flood of bad packets costs no formatting, and none of their bytes reach the log.
 */
#ifndef RIP_PACKET_H
#define RIP_PACKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

#define RIP_GROUP 0xE0000009U /* 224.0.0.9 */

enum {
    RIP_PORT = 520,
    RIP_INFINITY = 16,
    RIP_FAMILY_IP = 2,
    RIP_HEADER_SIZE = 4,
    RIP_ENTRY_SIZE = 20,
    RIP_MAX_ENTRIES = 25,
    RIP_TRAILER_HEAD_SIZE = 4,
    PASSWORD_SIZE = 16,
    MD5_SIZE = 16,
    SHA_1_SIZE = 20,
    SHA_256_SIZE = 32,
    MAX_KEYS = 4,
    /* Some routers put a key's entry and trailer around a full packet. We send at most 512. */
    RIP_MAX_DATAGRAM = RIP_HEADER_SIZE + RIP_ENTRY_SIZE * (1 + RIP_MAX_ENTRIES) +
                       RIP_TRAILER_HEAD_SIZE + SHA_256_SIZE,
};

/* RIPv2 has no other family and works with masks, so an address is one number, in host order. */
typedef uint32_t ip4_addr;

struct prefix {
    ip4_addr address;
    uint8_t length;
};

/* Returned by value, so that address_text(a).text can be an argument of printf. */
struct address_text {
    char text[sizeof "255.255.255.255/255"];
};

enum algorithm {
    KEYED_MD5 = 1,
    HMAC_SHA_256 = 2,
    HMAC_SHA_1 = 3,
    LAST_ALGORITHM = HMAC_SHA_1,
};

/*
 * A secret is no longer than its digest. Keyed MD5 has no room for more, and for a longer HMAC key
 * RFC 4822 and RFC 2104 give different results, so routers would disagree.
 */
struct key {
    uint32_t id;
    uint32_t algorithm; /* an enum algorithm */
    uint32_t size;
    uint8_t secret[SHA_256_SIZE]; /* padded with zeros */
};

/* A password, or keys, or neither. We send with the first key, and accept any of them. */
struct auth {
    uint8_t password[PASSWORD_SIZE]; /* padded with zeros; all zeros is no password */
    uint32_t key_count;
    struct key keys[MAX_KEYS];
};

/* What tells a signed packet from a replay of it. */
struct auth_seq {
    uint32_t key_id;
    uint32_t sequence;
    uint64_t fingerprint; /* the start of the digest */
};

enum command {
    RIP_REQUEST = 1,
    RIP_RESPONSE = 2,
};

/* The fields as they were sent, in host order. Nothing checks them before entry_destination. */
struct entry {
    uint16_t family;
    uint16_t tag;
    ip4_addr address;
    ip4_addr mask;
    ip4_addr next_hop;
    uint32_t metric;
};

struct packet {
    enum command command;
    size_t count;
    struct entry entries[RIP_MAX_ENTRIES];
    struct auth_seq seq; /* only under a key; packet_write takes only the sequence number */
};

ip4_addr mask_of_length(uint8_t length);

/* False if the mask has a hole. */
bool length_of_mask(ip4_addr mask, uint8_t *length);

bool prefix_contains(struct prefix prefix, ip4_addr address);

/* The default route, or a unicast network outside 0/8 and 127/8, with no bit beyond its length. */
bool prefix_is_routable(struct prefix prefix);

struct address_text address_text(ip4_addr address);
struct address_text prefix_text(struct prefix prefix);

bool auth_has_password(const struct auth *auth);
bool auth_is_set(const struct auth *auth);
const struct key *auth_find_key(const struct auth *auth, uint32_t id);

static inline size_t digest_size(const struct key *key)
{
    if (key->algorithm == HMAC_SHA_1)
        return SHA_1_SIZE;
    return key->algorithm == KEYED_MD5 ? MD5_SIZE : SHA_256_SIZE;
}

/*
 * The plain MD5 of the bytes, or their HMAC under the key. False if the system fails. Whoever links
 * packet.c supplies this function: keys.c in the DLL.
 */
bool digest_compute(const struct key *key, const uint8_t *bytes, size_t size, uint8_t *digest);

/* Accepts only a whole RIPv2 packet that is authenticated exactly as `auth` demands. */
const char *packet_parse(const uint8_t *bytes, size_t size, const struct auth *auth,
                         struct packet *packet);

/* Whether the datagram is a RIPv2 request for the whole table, with no authentication. */
bool packet_is_unsigned_request(const uint8_t *bytes, size_t size);

bool packet_asks_for_table(const struct packet *packet);

/* How many entries fit in a packet that we send. */
size_t packet_capacity(const struct auth *auth);

/* Returns the size, or 0 if hashing fails. */
size_t packet_write(const struct packet *packet, const struct auth *auth,
                    uint8_t bytes[RIP_MAX_DATAGRAM]);

/* The prefix that an entry names. The subnet where it was heard stands in for a missing mask. */
const char *entry_destination(const struct entry *entry, struct prefix subnet,
                              struct prefix *destination);

#endif
