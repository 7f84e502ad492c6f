/* Parses, authenticates and writes packets. No other file reads a datagram's bytes. */
#include "packet.h"

#include <stdio.h>
#include <string.h>

#define HMAC_PADDING 0x878FE1F3U /* RFC 4822's "Apad" */

enum {
    VERSION = 2,
    FAMILY_AUTH = 0xFFFF,
    TYPE_PASSWORD = 2,
    TYPE_KEY = 3,
    LARGEST_SENT = 512,
};

/* The first entry of an authenticated packet, in network order. */
struct auth_entry {
    uint16_t family;
    uint16_t type;
    union {
        uint8_t password[PASSWORD_SIZE];
        struct {
            uint16_t trailer; /* its offset in the packet */
            uint8_t key_id;
            uint8_t digest_size;
            uint32_t sequence;
        };
    };
};

_Static_assert(sizeof(struct entry) == RIP_ENTRY_SIZE &&
                   sizeof(struct auth_entry) == RIP_ENTRY_SIZE,
               "the layout on the wire");

static const uint8_t trailer_head[RIP_TRAILER_HEAD_SIZE] = {0xFF, 0xFF, 0, 1};

ip4_addr mask_of_length(uint8_t length)
{
    return length == 0 ? 0 : UINT32_MAX << (32 - length);
}

bool length_of_mask(ip4_addr mask, uint8_t *length)
{
    *length = 0;
    for (; mask >> 31; mask <<= 1)
        ++*length;
    return mask == 0;
}

bool prefix_contains(struct prefix prefix, ip4_addr address)
{
    return ((prefix.address ^ address) & mask_of_length(prefix.length)) == 0;
}

bool prefix_is_routable(struct prefix prefix)
{
    const uint32_t first_byte = prefix.address >> 24;

    if (prefix.address & ~mask_of_length(prefix.length))
        return false;
    /* Short prefixes of 0.0.0.0 cover real networks too: VPNs announce 0.0.0.0/1. */
    if (first_byte == 0)
        return prefix.length < 8;
    return first_byte != 127 && first_byte < 224;
}

struct address_text address_text(ip4_addr address)
{
    const struct in_addr network_order = {.s_addr = htonl(address)};
    struct address_text result = {{0}};

    inet_ntop(AF_INET, &network_order, result.text, sizeof result.text);
    return result;
}

struct address_text prefix_text(struct prefix prefix)
{
    struct address_text result;

    snprintf(result.text, sizeof result.text, "%.15s/%u", address_text(prefix.address).text,
             prefix.length);
    return result;
}

bool auth_has_password(const struct auth *auth)
{
    static const uint8_t none[PASSWORD_SIZE];

    return memcmp(auth->password, none, sizeof none) != 0;
}

bool auth_is_set(const struct auth *auth)
{
    return auth->key_count > 0 || auth_has_password(auth);
}

const struct key *auth_find_key(const struct auth *auth, uint32_t id)
{
    for (size_t i = 0; i < auth->key_count; i++) {
        if (auth->keys[i].id == id)
            return &auth->keys[i];
    }
    return NULL;
}

static size_t routes_start(const struct auth *auth)
{
    return RIP_HEADER_SIZE + (auth_is_set(auth) ? RIP_ENTRY_SIZE : 0);
}

/* Takes the same time wherever two secrets differ, so that none can be found a byte at a time. */
static bool secrets_equal(const uint8_t *a, const uint8_t *b, size_t size)
{
    volatile uint8_t difference = 0;

    for (size_t i = 0; i < size; i++)
        difference |= a[i] ^ b[i];
    return difference == 0;
}

/* While a packet is hashed, the digest's place holds the MD5 key or a fixed padding. */
static bool digest_packet(const struct key *key, const uint8_t *bytes, size_t place,
                          uint8_t *digest)
{
    const uint32_t padding = htonl(HMAC_PADDING);
    uint8_t text[RIP_MAX_DATAGRAM];

    memcpy(text, bytes, place);
    if (key->algorithm == KEYED_MD5) {
        memcpy(text + place, key->secret, MD5_SIZE);
    } else {
        for (size_t i = 0; i < digest_size(key); i += sizeof padding)
            memcpy(text + place + i, &padding, sizeof padding);
    }
    return digest_compute(key, text, place + digest_size(key), digest);
}

static const char *check_digest(const struct auth *auth, const struct auth_entry *first,
                                const uint8_t *bytes, size_t size, struct auth_seq *seq)
{
    const struct key *key = auth_find_key(auth, first->key_id);
    const size_t trailer = ntohs(first->trailer);
    const size_t place = trailer + sizeof trailer_head;
    uint8_t digest[SHA_256_SIZE];

    if (!key)
        return "no key here has its key id";
    /* For MD5, some routers count the trailer's head in the size, as RFC 2082 could be read. */
    if (first->digest_size != digest_size(key) &&
        !(key->algorithm == KEYED_MD5 && first->digest_size == sizeof trailer_head + MD5_SIZE))
        return "its algorithm is not that of our key with its id";
    if (size > RIP_MAX_DATAGRAM)
        return "it is longer than 25 entries and a digest";
    if (trailer < routes_start(auth) || place + digest_size(key) != size ||
        memcmp(bytes + trailer, trailer_head, sizeof trailer_head) != 0)
        return "its digest is not where it says";
    if (!digest_packet(key, bytes, place, digest))
        return "the system cannot compute its digest";
    if (!secrets_equal(digest, bytes + place, digest_size(key)))
        return "its digest is wrong: the keys differ, or it was altered";

    *seq = (struct auth_seq){.key_id = key->id, .sequence = ntohl(first->sequence)};
    memcpy(&seq->fingerprint, digest, sizeof seq->fingerprint);
    return NULL;
}

/* Holds that the packet has the kind of authentication that is set here, and the right password. */
static const char *check_auth_entry(const struct auth *auth, const struct auth_entry *first)
{
    const bool has_keys = auth->key_count > 0;

    if (ntohs(first->family) != FAMILY_AUTH) {
        if (has_keys)
            return "it is not authenticated, and a key is required here";
        return auth_has_password(auth) ? "it has no password" : NULL;
    }
    if (ntohs(first->type) == TYPE_KEY)
        return has_keys ? NULL : "it has cryptographic authentication, and no key is set here";
    if (ntohs(first->type) != TYPE_PASSWORD)
        return "its authentication is of an unknown type";
    if (has_keys)
        return "it has a plain password, and a key is required here";
    if (!auth_has_password(auth))
        return "it is authenticated, and no password is set here";
    if (!secrets_equal(first->password, auth->password, PASSWORD_SIZE))
        return "its password is wrong";
    return NULL;
}

/* Copies entries from network order to host order, or back: the swap is the same. */
static void copy_entries(void *to, const void *from, size_t count)
{
    for (size_t offset = 0; offset < count * RIP_ENTRY_SIZE; offset += RIP_ENTRY_SIZE) {
        struct entry entry;

        memcpy(&entry, (const uint8_t *)from + offset, sizeof entry);
        entry = (struct entry){ntohs(entry.family), ntohs(entry.tag),      ntohl(entry.address),
                               ntohl(entry.mask),   ntohl(entry.next_hop), ntohl(entry.metric)};
        memcpy((uint8_t *)to + offset, &entry, sizeof entry);
    }
}

/* The size is judged last, because the version and the authentication decide what is right. */
const char *packet_parse(const uint8_t *bytes, size_t size, const struct auth *auth,
                         struct packet *packet)
{
    static const char bad_size[] = "its size is not that of 1 to 25 entries";
    struct auth_entry first;

    if (size < RIP_HEADER_SIZE)
        return bad_size;
    if (bytes[1] < VERSION)
        return bytes[1] == 1 ? "it is RIPv1, and this router speaks only RIPv2"
                             : "it is older than RIPv2";
    if (bytes[0] != RIP_REQUEST && bytes[0] != RIP_RESPONSE)
        return "it is neither a request nor a response";
    if (size < RIP_HEADER_SIZE + RIP_ENTRY_SIZE)
        return bad_size;

    memcpy(&first, bytes + RIP_HEADER_SIZE, sizeof first);
    const char *reason = check_auth_entry(auth, &first);
    if (!reason && auth->key_count > 0)
        reason = check_digest(auth, &first, bytes, size, &packet->seq);
    if (reason)
        return reason;
    const size_t length = (auth->key_count > 0 ? ntohs(first.trailer) : size) - routes_start(auth);
    if (length % RIP_ENTRY_SIZE != 0 || length / RIP_ENTRY_SIZE > RIP_MAX_ENTRIES)
        return bad_size;

    packet->command = (enum command)bytes[0];
    packet->count = length / RIP_ENTRY_SIZE;
    copy_entries(packet->entries, bytes + routes_start(auth), packet->count);
    return NULL;
}

bool packet_asks_for_table(const struct packet *packet)
{
    return packet->command == RIP_REQUEST && packet->count == 1 && packet->entries[0].family == 0 &&
           packet->entries[0].metric == RIP_INFINITY;
}

bool packet_is_unsigned_request(const uint8_t *bytes, size_t size)
{
    struct packet packet;

    return !packet_parse(bytes, size, &(struct auth){0}, &packet) && packet_asks_for_table(&packet);
}

size_t packet_capacity(const struct auth *auth)
{
    const size_t trailer = auth->key_count > 0 ? sizeof trailer_head + digest_size(auth->keys) : 0;

    return (LARGEST_SENT - routes_start(auth) - trailer) / RIP_ENTRY_SIZE;
}

size_t packet_write(const struct packet *packet, const struct auth *auth,
                    uint8_t bytes[RIP_MAX_DATAGRAM])
{
    const uint8_t header[RIP_HEADER_SIZE] = {(uint8_t)packet->command, VERSION};
    const size_t end = routes_start(auth) + packet->count * RIP_ENTRY_SIZE;
    const size_t place = end + sizeof trailer_head;
    const struct key *key = &auth->keys[0];
    struct auth_entry first = {.family = htons(FAMILY_AUTH), .type = htons(TYPE_PASSWORD)};

    memcpy(bytes, header, sizeof header);
    copy_entries(bytes + routes_start(auth), packet->entries, packet->count);
    if (!auth_is_set(auth))
        return end;
    if (auth->key_count == 0) {
        memcpy(first.password, auth->password, PASSWORD_SIZE);
        memcpy(bytes + sizeof header, &first, sizeof first);
        return end;
    }
    first.type = htons(TYPE_KEY);
    first.trailer = htons((uint16_t)end);
    first.key_id = (uint8_t)key->id;
    first.digest_size = (uint8_t)digest_size(key);
    first.sequence = htonl(packet->seq.sequence);
    memcpy(bytes + sizeof header, &first, sizeof first);
    memcpy(bytes + end, trailer_head, sizeof trailer_head);
    return digest_packet(key, bytes, place, bytes + place) ? place + digest_size(key) : 0;
}

/*
 * The length of an address that came with no mask (section 3.7). A part of our own classful network
 * is as long as our subnet. An address with bits beyond its length is a host.
 */
static uint8_t implied_length(ip4_addr address, struct prefix subnet)
{
    uint8_t length = 8;

    if (address >> 24 >= 128)
        length = address >> 24 < 192 ? 16 : 24;
    if (prefix_contains((struct prefix){address, length}, subnet.address) && subnet.length > length)
        length = subnet.length;
    return (address & ~mask_of_length(length)) ? 32 : length;
}

const char *entry_destination(const struct entry *entry, struct prefix subnet,
                              struct prefix *destination)
{
    if (entry->family != RIP_FAMILY_IP)
        return "its address family is not IP";

    destination->address = entry->address;
    if (entry->mask == 0 && entry->address != 0)
        destination->length = implied_length(entry->address, subnet);
    else if (!length_of_mask(entry->mask, &destination->length))
        return "its mask has a hole";
    return prefix_is_routable(*destination) ? NULL : "it names no unicast network";
}
