/*
 * An index over the live routes of a destination that has many, so that changing or describing it
 * takes logarithmic time. The destination's list still holds the order of its routes; the index
 * only finds places in that list.
 *
 * Each route has an entry, with its own copy of the keys that it is sorted by. So a route's new
 * value may be stored first, and its entry moved afterwards.
 */
#ifndef CORE_TABLE_ROUTE_INDEX_H
#define CORE_TABLE_ROUTE_INDEX_H

#include "core/table/dest.h"

enum {
    ROUTE_INDEX_BUILT_AT = 16,
    ROUTE_INDEX_DROPPED_AT = 4,
};

struct route_index;

/* NULL if the destination has none. */
struct route_index *route_index_of(const struct dest *dest);
/* Makes an entry for a route that is not live yet, and the index if need be. All or nothing. */
bool route_index_reserve(struct table *table, struct dest *dest, struct route *route);
/* For a route that is neither in the index nor in the list. May drop the index. */
void route_index_release(struct table *table, struct dest *dest, struct route *route);

/* Puts a route after all that are as good or better, unless it keeps its age among its equals. */
void route_index_insert(struct route_index *index, struct route *route, bool keeps_age);
void route_index_remove(struct route_index *index, struct route *route);
/* The route before one that is in the index; NULL if that is the first. */
struct route *route_index_previous(struct route_index *index, struct route *route);

struct route *route_index_best(const struct route_index *index, view_set filter);
/* Of the owner's routes of at least this cost, and of the neighbour if one is given, the next after
 * `after`, or the first. */
struct route *route_index_next(struct route_index *index, const struct entity *owner,
                               const object_id *neighbour, uint64_t cost, struct route *after);
struct dest_summary route_index_summarize(const struct route_index *index,
                                          struct route_selector selector);

#endif
