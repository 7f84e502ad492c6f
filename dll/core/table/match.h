/*
 * A filter chooses routes for a search or an enumeration: by view, by owner, and by likeness to a
 * route that the client describes.
 */
#ifndef CORE_TABLE_MATCH_H
#define CORE_TABLE_MATCH_H

#include "core/table/route.h"

enum match_test {
    MATCH_OWNER = 0x01,
    MATCH_NEIGHBOUR = 0x02,
    MATCH_COST = 0x04,
    MATCH_HOPS = 0x08,
    MATCH_INTERFACE = 0x10,
    /* These compare with a record that the client gives. */
    MATCH_BY_RECORD = MATCH_OWNER | MATCH_NEIGHBOUR | MATCH_COST | MATCH_HOPS,
};

/* A filter holds handles and pins nothing: what has been freed simply matches no route. */
struct route_filter {
    view_set views;
    object_id only_owner; /* the caller, or 0 */
    uint32_t tests;       /* enum match_test, ORed */
    uint32_t interface_index;
    object_handle owner;
    object_handle neighbour;
    uint32_t preference;
    uint32_t metric;
    uint32_t hop_count;
    object_handle hops[ROUTE_MAX_HOPS];
};

bool filter_accepts(const struct route_filter *filter, const struct route *route);
/* The next live route that passes, from best to worst: pass NULL for the first. */
struct route *filter_next_route(const struct route_filter *filter, const struct dest *dest,
                                const struct route *after);
/* The best that passes. The filter's handles must be valid. */
struct route *filter_best_route(const struct route_filter *filter, const struct dest *dest);

#endif
