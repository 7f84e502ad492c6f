/*
 * A forwarder needs less than a route holds, and needs it resolved. This reduces a destination's
 * best unicast route to its paths, by following remote next hops through the table to gateways on a
 * link.
 */
#ifndef RTM_MIRROR_FORWARDING_H
#define RTM_MIRROR_FORWARDING_H

#include "core/table/dest.h"
#include "rtm/mirror/watchlist.h"
#include "wire/message.h"

/* All of that route that can matter to a forwarder. All zero if there is none. */
struct forwarding {
    bool exists;
    bool is_local; /* the router manager's note of something that the kernel has already */
    uint16_t flags;
    uint32_t hop_count;
    object_id hops[ROUTE_MAX_HOPS];
};

void forwarding_load(const struct dest *dest, struct forwarding *forwarding);
bool forwarding_equal(const struct forwarding *a, const struct forwarding *b);

/* Resolves remote hops through the table, and adds the addresses that it relied on to `watched`. */
void forwarding_describe(const struct table *table, const struct dest *dest,
                         const struct forwarding *forwarding, struct watchlist *watched,
                         struct mirror_message *message);

#endif
