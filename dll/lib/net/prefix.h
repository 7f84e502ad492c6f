/*
 * An IPv4 or IPv6 prefix: the one type in which every tool holds a network or an address. It needs
 * nothing of Windows or of Linux, so rtm-run shares it too. prefix_text.h reads and prints it.
 */
#ifndef LIB_NET_PREFIX_H
#define LIB_NET_PREFIX_H

#include <stdbool.h>
#include <stdint.h>

enum family {
    FAMILY_IPV4,
    FAMILY_IPV6,
    FAMILY_COUNT,
};

enum {
    IPV4_BYTES = 4,
    IPV6_BYTES = 16,
};

/* An address is a prefix of its family's full length. IPv4 leaves the last twelve bytes zero. */
struct prefix {
    uint8_t family; /* enum family, kept small because a table can hold millions */
    uint8_t length;
    uint8_t bytes[IPV6_BYTES]; /* in network order */
};

static inline uint8_t address_size(enum family family)
{
    return family == FAMILY_IPV4 ? IPV4_BYTES : IPV6_BYTES;
}

static inline uint8_t full_length(enum family family)
{
    return (uint8_t)(address_size(family) * 8);
}

bool prefix_equal(const struct prefix *a, const struct prefix *b);
bool prefix_covers(const struct prefix *network, const struct prefix *address);
struct prefix without_host_bits(struct prefix prefix);
bool has_host_bits(const struct prefix *prefix);

/* The address that has a one for each bit of the prefix. */
struct prefix mask_of(const struct prefix *prefix);

#endif
