#include "core/access/lock.h"

#include "core/table/observer.h"

/*
 * A thread that waits for exclusive access to an object that it holds shared. A second one must be
 * refused at once. The monitor would find that circle too, but perhaps late, or refuse the first.
 */
struct upgrader {
    struct link link;
    os_thread_id thread;
    const struct link *holders;
};

static struct client_lock *lock_of(struct link *in_object)
{
    return CONTAINER_OF(in_object, struct client_lock, holder.link);
}

static bool is_held_by(const struct link *holders, os_thread_id thread)
{
    for (struct link *at = holders->next; at != holders; at = at->next) {
        if (lock_of(at)->holder.thread == thread)
            return true;
    }
    return false;
}

static bool has_upgrader(const struct table *table, const struct link *holders)
{
    const struct link *upgraders = &table->upgraders;

    for (const struct link *at = upgraders->next; at != upgraders; at = at->next) {
        const struct upgrader *upgrader = CONST_CONTAINER_OF(at, struct upgrader, link);

        if (upgrader->holders == holders && is_held_by(holders, upgrader->thread))
            return true;
    }
    return false;
}

NOINLINE enum status lock_await(struct table *table, const struct link *holders,
                                enum lock_mode mode)
{
    const struct lock_holder *barring = barring_holder(holders, mode);

    ASSERT_LOCKED(table);
    if (!barring)
        return STATUS_OK;
    if (observe_wait(table, CONST_CONTAINER_OF(barring, struct client_lock, holder)))
        return STATUS_AGAIN;

    struct upgrader upgrader = {.thread = os_thread_self(), .holders = holders};

    if (is_held_by(holders, upgrader.thread)) {
        if (has_upgrader(table, holders))
            return STATUS_DEADLOCK;
        list_append(&table->upgraders, &upgrader.link);
    }

    const bool waited = monitor_wait(
        &table->monitor, (struct wait_terms){.blocker = barring->thread, .can_fail = true});

    list_remove(&upgrader.link);
    return waited ? STATUS_AGAIN : STATUS_DEADLOCK;
}

struct link *lock_holders(struct lock_target target)
{
    if (target.hop)
        return &target.hop->holders;
    return target.dest->extra ? &dest_extra(target.dest)->holders : NULL;
}

struct client_lock *lock_find(const struct entity *entity, struct lock_target target,
                              enum lock_mode mode)
{
    const struct link *holders = lock_holders(target);
    struct client_lock *found = NULL;
    uint32_t found_likeness = 0;

    if (!holders)
        return NULL;
    for (struct link *at = holders->next; at != holders; at = at->next) {
        struct client_lock *lock = lock_of(at);
        const uint32_t likeness =
            2U * (lock->target.route == target.route) + (lock->entity == entity);

        if (lock->holder.thread == os_thread_self() && lock->holder.mode == mode &&
            likeness >= found_likeness) {
            found = lock;
            found_likeness = likeness;
        }
    }
    return found;
}

/* Unlocking commits edits and must not fail, so an exclusive lock makes room for any of them. */
static bool reserve(struct table *table, struct lock_target target, enum lock_mode mode)
{
    if (target.route &&
        (!route_make_exposed(table, target.route) ||
         (mode == LOCK_MODE_EXCLUSIVE && !route_reserve(table, target.route, NULL))))
        return false;
    return target.hop || dest_make_extra(table, target.dest);
}

static void pin(struct lock_target target)
{
    if (target.hop)
        target.hop->pins++;
    else
        target.dest->pins++;
    if (target.route)
        route_exposed(target.route)->pins++;
}

static void unpin(struct table *table, struct lock_target target)
{
    if (target.route) {
        route_exposed(target.route)->pins--;
        route_collect(table, target.route);
    }
    if (target.hop) {
        hop_unpin(table, target.hop);
    } else {
        dest_trim_extra(table, target.dest);
        dest_unpin(table, target.dest);
    }
}

enum status lock_take(struct table *table, struct entity *entity, struct lock_target target,
                      enum lock_mode mode)
{
    const struct link *holders = lock_holders(target);
    const enum status status = holders ? lock_await(table, holders, mode) : STATUS_OK;

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;

    struct client_lock *lock = lock_find(entity, target, mode);

    if (lock && lock->entity == entity && lock->target.route == target.route) {
        lock->depth++;
        return STATUS_OK;
    }
    lock = reserve(table, target, mode) ? os_alloc(sizeof *lock) : NULL;
    if (!lock)
        return STATUS_OUT_OF_MEMORY;
    lock->holder.thread = os_thread_self();
    lock->entity = entity;
    lock->target = target;
    lock->holder.mode = mode;
    lock->depth = 1;
    list_append(lock_holders(target), &lock->holder.link);
    list_append(&entity->locks, &lock->in_entity);
    pin(target);
    if (target.route && mode == LOCK_MODE_EXCLUSIVE)
        edit_refs_open(table, &lock->edit_refs, target.route);
    return STATUS_OK;
}

static void destroy(struct table *table, struct client_lock *lock)
{
    edit_refs_discard(&lock->edit_refs);
    list_remove(&lock->holder.link);
    list_remove(&lock->in_entity);
    unpin(table, lock->target);
    os_free(lock);
    monitor_wake(&table->monitor);
}

void lock_drop(struct table *table, struct client_lock *lock)
{
    ASSERT_LOCKED(table);
    if (--lock->depth > 0)
        return;
    edit_refs_close(table, &lock->edit_refs);
    destroy(table, lock);
}

void locks_drop_all(struct table *table, struct entity *entity)
{
    ASSERT_LOCKED(table);
    for (struct link *at = entity->locks.next; at != &entity->locks;) {
        struct client_lock *lock = CONTAINER_OF(at, struct client_lock, in_entity);

        at = at->next;
        destroy(table, lock);
    }
}
