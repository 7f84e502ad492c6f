/*
 * Hold-down lets a distance-vector protocol go on announcing a route that was deleted. Once a view
 * of a destination is armed, the last route to leave it stays on show, as held, for a set time.
 */
#ifndef CORE_EVENTS_HOLD_DOWN_H
#define CORE_EVENTS_HOLD_DOWN_H

#include "core/table/dest.h"

/* `views` are real ones. May step out, with STATUS_AGAIN. */
enum status hold_down_arm(struct table *table, struct dest *dest, view_set views, uint32_t time_ms);
/* Holds a route that was just deleted, in each armed view that it leaves empty. */
void hold_down_offer(struct table *table, struct dest *dest, struct route *route);

struct route *hold_down_route(const struct dest *dest, uint32_t view);
bool hold_down_holds(const struct dest *dest, view_set filter);

#endif
