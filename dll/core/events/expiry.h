/*
 * The expiry of routes. When its time is up, a route's owner is asked through its callback, and
 * the route is deleted if the owner declines or has none. A timer thread never waits for a
 * client's lock: it tries again a little later.
 */
#ifndef CORE_EVENTS_EXPIRY_H
#define CORE_EVENTS_EXPIRY_H

#include "core/events/workers.h"
#include "core/table/route.h"

extern const struct timer_job expiry_job;

/* Both withdraw an expiry that is not yet delivered. Arming needs the route's extra part,
 * and the workers to have the job. */
void expiry_arm(struct table *table, struct route *route, uint32_t lifetime_ms);
void expiry_cancel(struct route *route);
/* If this thread is in the route's expiry callback, its reference went with the deletion. */
void expiry_note_withdrawal(const struct route *route);

#endif
