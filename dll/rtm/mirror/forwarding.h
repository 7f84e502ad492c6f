/*
 * A forwarder needs less than a route holds, and needs it resolved. This reduces a destination's
 * best own unicast route to its next hops, by following remote next hops through the table to
 * gateways on a link. That way leads through the best routes of all, imported ones included.
 *
 * A route whose hops are all down, by their flags or by their links, gives way to the next best
 * that works. That changes nothing in the table.
 */
#ifndef RTM_MIRROR_FORWARDING_H
#define RTM_MIRROR_FORWARDING_H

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
    bool is_makeshift; /* from forwarding_load_best: the best route's hops are all down */
};

static inline enum family family_of_table(const struct table *table)
{
    return table->name.address_size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6;
}

/* Of the first choice to send: the best that is not imported, unless that is a local one. */
void forwarding_load_own(const struct dest *dest, struct forwarding *forwarding);
/* Of the route that resolves remote hops. */
void forwarding_load_best(const struct dest *dest, const struct mirror_links *links,
                          struct forwarding *forwarding);
bool forwarding_leads_alike(const struct forwarding *a, const struct forwarding *b);
/* In rank too. */
bool forwarding_equal(const struct forwarding *a, const struct forwarding *b);

/* A set of interfaces, in which several share each bit. */
typedef uint64_t link_set;

static inline link_set link_set_of(uint32_t index)
{
    return UINT64_C(1) << index % 64;
}

/* The interfaces on which forwarding_load_best may depend. */
link_set forwarding_links_of(const struct dest *dest);

struct description {
    struct mirror_route message;
    bool is_ailing; /* the first choice does not work, so any other route may matter */
    link_set links; /* whose state the choice depended on */
};

/* Resolves remote hops through the table, and notes in `dependents` all that it relied on. */
void forwarding_describe(const struct table *table, const struct dest *dest,
                         const struct forwarding *own, const struct mirror_links *links,
                         struct dependents *dependents, struct description *description);

#endif
