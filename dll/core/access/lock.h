/*
 * The locks that clients take on destinations and next hops. They are records kept under the
 * table's lock, not locks of the operating system. Each belongs to a thread and pins its object.
 * Locking a route locks its destination.
 */
#ifndef CORE_ACCESS_LOCK_H
#define CORE_ACCESS_LOCK_H

#include "core/access/hop_edit_refs.h"
#include "core/table/lock_holder.h"

/* A destination, with the route through which it was locked if any; or a hop. */
struct lock_target {
    struct dest *dest;
    struct route *route;
    struct hop *hop;
};

struct client_lock {
    struct lock_holder holder; /* in the object's list */
    struct link in_entity;
    const struct entity *entity;
    struct lock_target target;
    uint32_t depth;
    struct hop_edit_refs edit_refs; /* open while a route is locked exclusively */
};

/*
 * STATUS_OK if no other thread's lock bars this access. Otherwise steps out until some lock is
 * dropped, with STATUS_AGAIN; or gives STATUS_DEADLOCK if that could never end.
 */
enum status lock_await(struct table *table, const struct link *holders, enum lock_mode mode);

/* The same, before a change to a hop; or to a destination, which may be NULL. */
static inline enum status lock_await_hop(struct table *table, const struct hop *hop)
{
    return list_is_empty(&hop->holders) ? STATUS_OK
                                        : lock_await(table, &hop->holders, LOCK_MODE_EXCLUSIVE);
}

static inline enum status lock_await_dest(struct table *table, const struct dest *dest)
{
    return dest && dest->extra ? lock_await(table, &dest_extra(dest)->holders, LOCK_MODE_EXCLUSIVE)
                               : STATUS_OK;
}

/* May be NULL for a destination that nobody has locked. */
struct link *lock_holders(struct lock_target target);
/* May step out, with STATUS_AGAIN. A locked route has its exposed record. */
enum status lock_take(struct table *table, struct entity *entity, struct lock_target target,
                      enum lock_mode mode);
/* This thread's lock in that mode, the one taken in the same way if there are several; or NULL. */
struct client_lock *lock_find(const struct entity *entity, struct lock_target target,
                              enum lock_mode mode);
/* Undoes one lock_take. Edits made under it are the caller's business. */
void lock_drop(struct table *table, struct client_lock *lock);
/* Drops what any thread took through this entity. Edits not yet committed never will be. */
void locks_drop_all(struct table *table, struct entity *entity);

#endif
