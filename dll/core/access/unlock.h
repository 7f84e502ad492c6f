/* The end of a client's lock, and of what was edited in place under it. */
#ifndef CORE_ACCESS_UNLOCK_H
#define CORE_ACCESS_UNLOCK_H

#include "core/access/lock.h"
#include "core/events/route_change.h"

/* Dropping an exclusive lock commits valid edits, and reverts invalid ones. */
enum status unlock(struct table *table, const struct entity *entity, struct lock_target target,
                   enum lock_mode mode);
/* On failure the lock and the edits stay. May step out, with STATUS_AGAIN. */
enum status unlock_with_update(struct table *table, struct route *route,
                               const struct route_terms *terms, struct route_outcome *outcome);

#endif
