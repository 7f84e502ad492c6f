/*
 * Crowds: an index over the live routes of a destination that has many, so that changing or
 * describing it takes logarithmic time. The destination's list stays the order of its routes; the
 * crowd only finds places in it.
 *
 * Each route has a member, with its own copy of what the route is filed under. So a route's new
 * value may be stored first, and the route filed again afterwards.
 */
#ifndef CORE_CROWD_H
#define CORE_CROWD_H

#include "core/table/dest.h"

enum {
    CROWD_GATHERS_AT = 16,
    CROWD_DISPERSES_AT = 4,
};

struct crowd;

/* NULL if the destination has none. */
struct crowd *crowd_of(const struct dest *dest);
/* Makes a member for a route that is not live yet, and the crowd if need be. All or nothing. */
bool crowd_admit(struct table *table, struct dest *dest, struct route *route);
/* For a route that is neither filed nor in the list. May disperse the crowd. */
void crowd_dismiss(struct table *table, struct dest *dest, struct route *route);

/* Files a route after all that are as good or better, unless it keeps its seniority. */
void crowd_file(struct crowd *crowd, struct route *route, bool keeps_seniority);
void crowd_unfile(struct crowd *crowd, struct route *route);
/* The route before a filed one; NULL if that is the first. */
struct route *crowd_previous(struct crowd *crowd, struct route *route);

struct route *crowd_best(const struct crowd *crowd, view_set filter);
/* The owner's best route; with `neighbour`, the best that has it. */
struct route *crowd_find(const struct crowd *crowd, const struct entity *owner,
                         const object_id *neighbour);
struct dest_summary crowd_summarize(const struct crowd *crowd, struct route_selector selector);

#endif
