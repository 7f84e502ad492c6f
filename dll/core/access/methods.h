/* The gate before an entity's exported methods. */
#ifndef CORE_ACCESS_METHODS_H
#define CORE_ACCESS_METHODS_H

#include "core/events/callout.h"

/* False if the caller may run a method now. True if it stepped out to wait, and must ask again. */
bool methods_wait_if_blocked(struct table *table, const struct entity *caller,
                             struct entity *callee);
/* Steps out until the methods running on other threads have returned. */
void methods_block(struct table *table, struct entity *entity);
void methods_resume(struct table *table, struct entity *entity);

#endif
