/* The manager as a client of rtm.dll: its entities, the routes it keeps there, and reading them. */
#ifndef RTMHOST_ROUTES_TABLE_H
#define RTMHOST_ROUTES_TABLE_H

#include "rtmhost/base/routing.h"

#include "rtmhost/config/config.h"

struct table_hop {
    struct prefix gateway;
    uint16_t flags; /* RTM_NEXTHOP_FLAGS_... */
    uint32_t interface_index;
};

struct table_hops {
    uint32_t count;
    struct table_hop at[MAX_PATHS];
};

/* These are compared as bytes, so they have no padding, and unused hops are zero. */
_Static_assert(sizeof(struct table_hop) == sizeof(struct prefix) + 6, "no padding");

/* One of the manager's own routes. */
struct own_route {
    uint32_t protocol;
    uint32_t metric;
    uint32_t preference;
    uint32_t views;
    struct prefix dest;
    uint16_t flags;
    struct table_hops hops;
    RTM_ROUTE_HANDLE handle; /* for table.c */
};

struct own_routes {
    ARRAY_OF(struct own_route);
};

/* A route that was read, with one of its next hops. For a route with none, that is all zero. */
struct table_route {
    uint32_t protocol;
    struct prefix dest;
    uint16_t flags;
    uint32_t metric;
    struct table_hop hop;
};

struct table_routes {
    ARRAY_OF(struct table_route);
};

/* Adds a hop, unless it is there already or there is no room. */
void table_hops_add(struct table_hops *hops, const struct table_hop *hop);

bool table_open(struct problem *problem);

void table_close(void);

/*
 * Makes `wanted` the manager's routes, and takes the list over. New routes go in before old ones
 * leave, so a change leaves no gap. For one thread at a time.
 */
void table_replace(struct own_routes *wanted);

/*
 * Lists each destination's best unicast route, once for each next hop. Given a protocol, it lists
 * the best of those that the protocol has added in this process.
 */
bool table_read(enum family family, uint32_t protocol, struct table_routes *routes);

/* The same for the longest match of an address. */
void table_look_up(const struct prefix *address, struct table_routes *routes);

/*
 * The same for the longest match among the routes that are not the manager's own. A default route
 * does not count.
 */
void table_look_up_learned(const struct prefix *address, struct table_routes *routes);

#endif
