/*
 * Addresses, prefixes and next hops, as every DLL and program but the core and RIP holds them, and
 * as they travel to and from rtm-run. They need nothing of Windows or of Linux.
 *
 * A `struct prefix` is a network or, at its family's full length, an address. A `struct nexthop` is
 * an interface and a gateway. Neither has hidden padding, and unused bytes are zero, so memcmp can
 * compare them. prefix_text.h reads and prints a prefix, route.h a whole route, and net_address.h
 * and win32_socket.h convert a prefix for rtm.dll and for IP Helper.
 */
#ifndef LIB_NET_PREFIX_H
#define LIB_NET_PREFIX_H

#include <stdbool.h>
#include <stdint.h>

enum family {
    FAMILY_IPV4,
    FAMILY_IPV6,
    FAMILY_COUNT,
    FAMILY_ANY = FAMILY_COUNT, /* in a request: both families */
};

enum {
    IPV4_BYTES = 4,
    IPV6_BYTES = 16,
    MAX_NEXTHOPS = 8, /* of one route */
};

/* Where an address is optional, a prefix of all zeros, whose length is 0, stands for none. */
struct prefix {
    uint8_t family; /* enum family, kept small because a table can hold millions */
    uint8_t length;
    uint8_t bytes[IPV6_BYTES]; /* in network order; IPv4 leaves the last twelve zero */
};

struct nexthop {
    uint32_t interface_index; /* 0 leaves the choice to the kernel */
    struct prefix gateway;    /* none if the destination is on the link */
    uint8_t unused[2];
};

/* What a route does with a packet. */
enum route_type {
    ROUTE_NONE, /* there is no route, or Linux's "throw", which acts as if there were none */
    ROUTE_UNICAST,
    ROUTE_BLACKHOLE,
    ROUTE_UNREACHABLE, /* the sender is told */
};

static inline uint8_t address_size(enum family family)
{
    return family == FAMILY_IPV4 ? IPV4_BYTES : IPV6_BYTES;
}

static inline uint8_t full_length(enum family family)
{
    return (uint8_t)(address_size(family) * 8);
}

static inline bool prefix_is_host(const struct prefix *prefix)
{
    return prefix->length == full_length(prefix->family);
}

/* Reads as many bytes as the family's addresses have. */
struct prefix address_from_bytes(enum family family, const void *bytes);

bool prefix_equal(const struct prefix *a, const struct prefix *b);
/* Orders by family, then by address, and then by length. */
int prefix_order(const struct prefix *a, const struct prefix *b);
bool prefix_covers(const struct prefix *network, const struct prefix *address);
struct prefix without_host_bits(struct prefix prefix);
bool has_host_bits(const struct prefix *prefix);
/* The network of that length in which the address lies. */
struct prefix prefix_cut(struct prefix address, uint8_t length);
/* The address that has a one for each bit of the prefix. */
struct prefix mask_of(const struct prefix *prefix);

/* Whether every bit of the address is zero, whatever the family and length. */
bool prefix_is_zero(const struct prefix *prefix);
/* Whether the address is in fe80::/10. */
bool is_link_local(const struct prefix *address);

/* Whether the address is in 127.0.0.0/8, or is ::1. */
bool is_loopback(const struct prefix *address);

/* False for zeros, a multicast address, and 255.255.255.255. */
bool is_unicast(const struct prefix *address);

/* A gateway of all zeros, which Windows uses to say "on the link", becomes none. */
struct nexthop nexthop_via(const struct prefix *gateway, uint32_t interface_index);
bool nexthop_equal(const struct nexthop *a, const struct nexthop *b);

static inline bool nexthop_has_gateway(const struct nexthop *nexthop)
{
    return nexthop->gateway.length > 0;
}

/* These check values that come from another process or from a caller. */
bool prefix_is_valid(const struct prefix *prefix);
bool address_is_valid(const struct prefix *address);
bool nexthop_is_valid(const struct nexthop *nexthop);

#endif
