/*
 * Destinations: a prefix, and its live routes from best to worst.
 *
 * An IPv4 destination fills one cache line, its first route included, so the usual lookup reads
 * nothing else past the trie. A destination stays in the trie for as long as anything pins it or
 * refers to it, with routes or without; searches pass over those that have none.
 */
#ifndef CORE_TABLE_DEST_H
#define CORE_TABLE_DEST_H

#include "core/table/route.h"

struct dest {
    struct slot slot;
    uint8_t length;
    uint8_t changed_fraction; /* 256ths of a second */
    uint32_t changed_seconds; /* since 1970 */
    uint32_t refs;
    uint32_t pins; /* each route, lock, mark and pending change, among others */
    object_id first_route;
    object_id extra;
    struct route inner_route;
    uint8_t address[]; /* of the table's size */
};

struct hold_down {
    struct timer timer;
    uint32_t time_ms;
    view_set armed;
    object_id routes[VIEW_COUNT];
};

/* What few destinations have. */
struct dest_extra {
    struct slot slot;
    object_id opaque_block;
    object_id route_index;
    struct link holders;
    struct hold_down hold_down;
};

/* Whose routes a description reports: one entity's, one protocol's, or with neither everyone's. */
struct route_selector {
    object_id entity;
    uint32_t protocol;
};

struct view_summary {
    struct route *best;
    uint32_t route_count;
};

struct dest_summary {
    view_set views; /* of all live routes, selected or not */
    struct view_summary view[VIEW_COUNT];
};

static inline bool selects_everyone(struct route_selector selector)
{
    return !selector.entity && !selector.protocol;
}

static ALWAYS_INLINE struct dest *dest_at(object_id id)
{
    return object_at(id);
}

static ALWAYS_INLINE struct dest_extra *dest_extra(const struct dest *dest)
{
    return unlikely(dest->extra) ? object_at(dest->extra) : NULL;
}

/* Whether its inner route is its only one, and it has no extra part: the usual destination. */
static inline bool dest_is_plain(const struct dest *dest)
{
    return (dest->first_route & ID_TWIN) && !(dest->inner_route.next | dest->extra);
}

/* A new destination is made in two steps, so that others can reserve room for its id in between. */
struct dest *dest_allocate(struct table *table);
/* The prefix must be absent. Without memory this frees the destination, and is false. */
bool dest_insert(struct table *table, struct dest *dest, const struct trie_prefix *prefix);
/* Frees the destination if nothing keeps it. */
void dest_collect(struct table *table, struct dest *dest);
void dest_unpin(struct table *table, struct dest *dest);

struct dest_extra *dest_make_extra(struct table *table, struct dest *dest);
/* Frees the extra part if nothing is in it. */
void dest_trim_extra(struct table *table, struct dest *dest);

/* Whatever routes it has. */
struct dest *dest_find(const struct table *table, const struct trie_prefix *prefix);
/* The longest one of at most `length` bits that covers the address and has a live route there. */
struct dest *dest_longest(const struct table *table, const uint8_t *address, uint32_t length,
                          view_set filter);

void dest_copy_address(const struct table *table, const struct dest *dest, uint8_t to[IPV6_BYTES]);
void dest_prefix(const struct table *table, const struct dest *dest, struct trie_prefix *prefix);
void dest_touch(struct table *table, struct dest *dest);
/* In the units of os_utc_time. */
uint64_t dest_changed_time(const struct dest *dest);

/* Comes before a new route is linked, as the last step that can fail. False without memory. */
bool dest_make_room(struct table *table, struct dest *dest, struct route *route);
/* Puts a route after all that are as good or better. */
void dest_link_route(struct dest *dest, struct route *route);
/* After a new value was stored. At an unchanged cost the route keeps its place among equals. */
void dest_relink_route(struct dest *dest, struct route *route, bool cost_changed,
                       view_set views_before);
void dest_unlink_route(struct table *table, struct dest *dest, struct route *route);
/* Live routes from best to worst: pass NULL for the first. */
struct route *dest_next_route(const struct dest *dest, const struct route *after);
struct route *dest_best_route(const struct dest *dest, view_set filter);
/* The owner's best route; with `neighbour`, the best that has it. */
struct route *dest_owned_route(const struct dest *dest, const struct entity *owner,
                               const object_id *neighbour);
/* The views in which this route is the best. */
view_set dest_views_won(const struct dest *dest, const struct route *route);
/* Starts to fetch from memory what a summary will need. */
void dest_prefetch_routes(const struct dest *dest);
struct dest_summary dest_summarize(const struct dest *dest, struct route_selector selector);

#endif
