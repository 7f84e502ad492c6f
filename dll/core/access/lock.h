/*
 * The locks that clients take on destinations and next hops. They are records kept under the
 * table's lock, not locks of the operating system: each lockable object has a list of holders.
 *
 * A holder belongs to a thread and pins its object. Locking a route holders its destination.
 */
#ifndef CORE_ACCESS_LOCK_H
#define CORE_ACCESS_LOCK_H

#include "core/access/hop_edit_refs.h"
#include "core/table/dest.h"
#include "core/table/hop.h"

enum lock_mode {
    LOCK_MODE_SHARED,
    LOCK_MODE_EXCLUSIVE,
};

/* A destination, with the route through which it was locked if any; or a hop. */
struct lock_target {
    struct dest *dest;
    struct route *route;
    struct hop *hop;
};

struct lock_holder {
    struct link in_object;
    struct link in_entity;
    os_thread_id thread;
    const struct entity *entity;
    struct lock_target target;
    enum lock_mode mode;
    uint32_t depth;
    struct hop_edit_refs edit_refs; /* open while a route is locked exclusively */
};

/*
 * STATUS_OK if no other thread's holder bars this access. Otherwise steps out until some lock is
 * dropped, with STATUS_AGAIN, unless that could never end. Changing an object counts as exclusive.
 */
enum status lock_await(struct table *table, const struct link *holders, enum lock_mode mode);
enum status lock_await_dest(struct table *table, const struct dest *dest);
/* Whether lock_await_dest would have to wait. */
bool lock_bars_dest(const struct dest *dest);

/* May step out, with STATUS_AGAIN. A locked route has its exposed record. */
enum status lock_take(struct table *table, struct entity *entity, struct lock_target target,
                      enum lock_mode mode);
/* This thread's holder in that mode, the one taken in the same way if there are several; or NULL.
 */
struct lock_holder *lock_find(const struct entity *entity, struct lock_target target,
                              enum lock_mode mode);
/* Undoes one lock_take. Edits made under it are the caller's business. */
void lock_drop(struct table *table, struct lock_holder *holder);
/* Drops what any thread took through this entity. Edits not yet committed never will be. */
void locks_drop_all(struct table *table, struct entity *entity);

#endif
