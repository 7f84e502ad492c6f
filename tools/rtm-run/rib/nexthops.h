/* What a route does with a packet: drops it, or sends it to one of its next hops. */
#ifndef RTM_RUN_RIB_NEXTHOPS_H
#define RTM_RUN_RIB_NEXTHOPS_H

#include "lib/net/prefix.h"
#include "rtm-run/base/common.h"

/* A million routes have few sets of next hops between them, so equal sets are one object. */
struct nexthops {
    uint32_t references;
    struct nexthop_group *groups[FAMILY_COUNT]; /* while some dest of that family wants the set */
    /* The rest is what makes two sets equal. */
    uint8_t type; /* enum route_type */
    uint8_t count;
    /* These have a bit for each next hop. */
    uint8_t onlink;   /* the kernel is to take the gateway for a neighbour, whatever its subnet */
    uint8_t unpinned; /* the kernel chooses the link; the index is only the one that we expect */
    bool adopted;     /* the set was read from the kernel, so `onlink` is right already */
    /* A row of IP Helper has a Linux metric of its own. All other routes have the run's. */
    bool has_metric;
    uint32_t metric;
    uint32_t mtu;         /* a foreign route's; 0 for none */
    struct prefix source; /* a foreign route's preferred one; of length 0 for none */
    struct nexthop at[MAX_NEXTHOPS];
    struct nexthops *more; /* a foreign route's further paths; or NULL */
};

/* The shared set that equals the pattern, with a reference for the caller. */
struct nexthops *nexthops_intern(const struct nexthops *pattern);
/* These two take NULL too. */
struct nexthops *nexthops_keep(struct nexthops *nexthops);
void nexthops_release(struct nexthops *nexthops);

/* Appends a next hop of `from`, with its bits. */
void nexthops_add(struct nexthops *nexthops, const struct nexthops *from, uint32_t place);
bool nexthops_include(const struct nexthops *nexthops, const struct nexthop *nexthop);
bool nexthops_have_gateway(const struct nexthops *nexthops);
/* Whether such a route makes its prefix a place where gateways can be. */
bool nexthops_are_on_link(const struct nexthops *nexthops);
/* Whether the sets agree, in any order. A wanted next hop that names no link accepts any. */
bool nexthops_fulfil(const struct nexthops *present, const struct nexthops *wanted);

struct route_text {
    char chars[1024];
};

/* As `ip route` writes it; only the prefix if `nexthops` is NULL. */
struct route_text route_text(const struct prefix *prefix, const struct nexthops *nexthops);

static inline bool has_bit(uint32_t bits, uint32_t place)
{
    return (bits >> place & 1) != 0;
}

#endif
