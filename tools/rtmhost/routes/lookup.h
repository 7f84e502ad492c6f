/* Routes that are read from the table: for the MIB, for autostatic updates and for gateways. */
#ifndef RTMHOST_ROUTES_LOOKUP_H
#define RTMHOST_ROUTES_LOOKUP_H

#include "rtmhost/routes/table.h"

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

/* A static route's gateway that is on no link, and the hops that a learned route gives it. */
struct gateway {
    struct prefix address;
    struct table_hops hops; /* none while no learned route leads there */
};

struct gateways {
    ARRAY_OF(struct gateway); /* sorted */
};

/*
 * Lists each destination's best unicast route, once for each next hop. Given a protocol, it lists
 * the best of those that the protocol has added in this process.
 */
bool lookup_all(enum family family, uint32_t protocol, struct table_routes *routes);

/* The same, for the destinations that have this address and those that have the next in use. */
bool lookup_around(const struct prefix *address, struct table_routes *routes);

/* The same for the longest match of an address. */
void lookup_address(const struct prefix *address, struct table_routes *routes);

/* Sorts `addresses`, which may have repeats, makes them the gateways, and resolves them. */
void gateways_set(struct gateways *gateways, struct addresses *addresses);

/* Resolves the gateways again, and returns whether any has changed. */
bool gateways_resolve(struct gateways *gateways);

void gateways_add_hops(const struct gateways *gateways, const struct prefix *address,
                       struct table_hops *hops);

#endif
