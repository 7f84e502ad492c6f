/* The manager as a client of rtm.dll: its entities, and the routes that it keeps there. */
#ifndef RTMHOST_ROUTES_TABLE_H
#define RTMHOST_ROUTES_TABLE_H

#include "rtmhost/config/config.h"

struct table_hop {
    struct prefix gateway;
    uint16_t flags; /* RTM_NEXTHOP_FLAGS_... */
    uint32_t interface_index;
};

struct table_hops {
    uint32_t count;
    struct table_hop at[MAX_NEXTHOPS];
};

/* Hops and routes are compared as bytes, so they have no padding, and unused hops are zero. */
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
};

struct own_routes {
    ARRAY_OF(struct own_route);
};

/* Adds a hop, unless it is there already or there is no room. */
void table_hops_add(struct table_hops *hops, const struct table_hop *hop);

bool table_open(struct problem *problem);
void table_close(void);

/* The manager's entity for one of its own protocols, such as PROTO_IP_LOCAL. */
RTM_ENTITY_HANDLE table_entity(enum family family, uint32_t protocol);

/* The most next hops that any route in the table can have. */
size_t table_max_hops(void);

/*
 * Makes `wanted` the manager's routes, and takes the list over. New routes go in before old ones
 * leave, so a change leaves no gap. For one thread at a time.
 */
void table_replace(struct own_routes *wanted);

/* These add one route to those wanted, or take one away. A route may be wanted several times. */
void table_add(const struct own_route *route);
void table_remove(const struct own_route *route);

#endif
