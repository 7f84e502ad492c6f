/*
 * A forwarder needs less than a route holds, and needs it resolved. This reduces a destination's
 * best own unicast route to its next hops, by following remote next hops through the table to
 * gateways on a link. That way leads through the best routes of all, imported ones included.
 */
#ifndef RTM_ROUTE_UNICASTING_H
#define RTM_ROUTE_UNICASTING_H

#include "lib/wire/mirror.h"
#include "rtm/mirror/dependents.h"

enum {
    PROTOCOL_LOCAL = 2
};

/* All of a route that can matter to a forwarder. All zero if there is none. */
struct forwarding {
    object_id route;
    uint32_t protocol;
    uint32_t preference;
    uint32_t metric;
    uint32_t flags;
    uint32_t hop_count;
    object_id hops[ROUTE_MAX_HOPS];
};

static inline enum family family_of_table(const struct table *table)
{
    return table->name.address_size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6;
}

/* Of the route to send: the best that is not imported, unless that is a local one. */
void forwarding_load_own(const struct dest *dest, struct forwarding *forwarding);
/* Of the route that resolves remote hops. */
void forwarding_load_best(const struct dest *dest, struct forwarding *forwarding);
bool forwarding_leads_alike(const struct forwarding *a, const struct forwarding *b);
/* In rank too. */
bool forwarding_equal(const struct forwarding *a, const struct forwarding *b);

/* Resolves remote hops through the table, and notes in `dependents` all that it relied on. */
void forwarding_describe(const struct table *table, const struct dest *dest,
                         const struct forwarding *forwarding, struct dependents *dependents,
                         struct mirror_route *message);

#endif
