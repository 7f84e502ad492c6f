/*
 * The locks that clients take on destinations and next hops. They are records kept under the
 * table's lock, not locks of the operating system: each lockable object has a list of claims.
 *
 * A claim belongs to a thread and pins its object. Locking a route claims its destination.
 */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

#include "core/access/hop_ledger.h"
#include "core/table/dest.h"
#include "core/table/hop.h"

enum claim_mode {
    CLAIM_SHARED,
    CLAIM_EXCLUSIVE,
};

/* A destination, with the route through which it was locked if any; or a hop. */
struct lock_target {
    struct dest *dest;
    struct route *route;
    struct hop *hop;
};

struct claim {
    struct link in_object;
    struct link in_entity;
    os_thread_id thread;
    const struct entity *entity;
    struct lock_target target;
    enum claim_mode mode;
    uint32_t depth;
    struct hop_ledger ledger; /* open while a route is locked exclusively */
};

/*
 * STATUS_OK if no other thread's claim bars this access. Otherwise steps out until some lock is
 * dropped, with STATUS_AGAIN, unless that could never end. Changing an object counts as exclusive.
 */
enum status lock_await(struct table *table, const struct link *claims, enum claim_mode mode);
enum status lock_await_dest(struct table *table, const struct dest *dest);
/* Whether lock_await_dest would have to wait. */
bool lock_bars_dest(const struct dest *dest);

/* May step out, with STATUS_AGAIN. A locked route has its exposed record. */
enum status lock_take(struct table *table, struct entity *entity, struct lock_target target,
                      enum claim_mode mode);
/* This thread's claim in that mode, the one taken in the same way if there are several; or NULL. */
struct claim *lock_find(const struct entity *entity, struct lock_target target,
                        enum claim_mode mode);
/* Undoes one lock_take. Edits made under it are the caller's business. */
void lock_drop(struct table *table, struct claim *claim);
/* Drops what any thread took through this entity. Edits not yet committed never will be. */
void locks_drop_all(struct table *table, struct entity *entity);

#endif
