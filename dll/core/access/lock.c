#include "core/access/lock.h"

#include "core/access/wait.h"

/*
 * A thread that waits for exclusive access to an object that it holds shared. A second one must be
 * refused at once. wait.c would find that circle too, but perhaps late, or refuse the first.
 */
struct upgrader {
    struct link link;
    os_thread_id thread;
    const struct link *holders;
};

static struct lock_holder *holder_of(struct link *in_object)
{
    return CONTAINER_OF(in_object, struct lock_holder, in_object);
}

/* Another thread whose holder bars this access, or 0. */
static os_thread_id barring_thread(const struct link *holders, enum lock_mode mode)
{
    for (struct link *at = holders->next; at != holders; at = at->next) {
        const struct lock_holder *holder = holder_of(at);

        if (holder->thread != os_thread_self() &&
            (mode == LOCK_MODE_EXCLUSIVE || holder->mode == LOCK_MODE_EXCLUSIVE))
            return holder->thread;
    }
    return 0;
}

static bool is_held_by(const struct link *holders, os_thread_id thread)
{
    for (struct link *at = holders->next; at != holders; at = at->next) {
        if (holder_of(at)->thread == thread)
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
    const os_thread_id blocker = barring_thread(holders, mode);

    if (!blocker)
        return STATUS_OK;

    struct upgrader upgrader = {.thread = os_thread_self(), .holders = holders};

    if (is_held_by(holders, upgrader.thread)) {
        if (has_upgrader(table, holders))
            return STATUS_DEADLOCK;
        list_append(&table->upgraders, &upgrader.link);
    }

    const bool waited =
        wait_on_table(table, (struct wait_terms){.blocker = blocker, .can_fail = true});

    list_remove(&upgrader.link);
    return waited ? STATUS_AGAIN : STATUS_DEADLOCK;
}

enum status lock_await_dest(struct table *table, const struct dest *dest)
{
    return dest->extra ? lock_await(table, &dest_extra(dest)->holders, LOCK_MODE_EXCLUSIVE)
                       : STATUS_OK;
}

bool lock_bars_dest(const struct dest *dest)
{
    return dest->extra && barring_thread(&dest_extra(dest)->holders, LOCK_MODE_EXCLUSIVE) != 0;
}

/* NULL for a destination that has no room for holders yet. */
static struct link *holders_of(struct lock_target target)
{
    if (target.hop)
        return &target.hop->holders;
    return target.dest->extra ? &dest_extra(target.dest)->holders : NULL;
}

struct lock_holder *lock_find(const struct entity *entity, struct lock_target target,
                              enum lock_mode mode)
{
    const struct link *holders = holders_of(target);
    struct lock_holder *found = NULL;
    uint32_t found_likeness = 0;

    if (!holders)
        return NULL;
    for (struct link *at = holders->next; at != holders; at = at->next) {
        struct lock_holder *holder = holder_of(at);
        const uint32_t likeness =
            2U * (holder->target.route == target.route) + (holder->entity == entity);

        if (holder->thread == os_thread_self() && holder->mode == mode &&
            likeness >= found_likeness) {
            found = holder;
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
    const struct link *holders = holders_of(target);
    const enum status status = holders ? lock_await(table, holders, mode) : STATUS_OK;

    if (status != STATUS_OK)
        return status;

    struct lock_holder *holder = lock_find(entity, target, mode);

    if (holder && holder->entity == entity && holder->target.route == target.route) {
        holder->depth++;
        return STATUS_OK;
    }
    holder = reserve(table, target, mode) ? os_alloc(sizeof *holder) : NULL;
    if (!holder)
        return STATUS_OUT_OF_MEMORY;
    holder->thread = os_thread_self();
    holder->entity = entity;
    holder->target = target;
    holder->mode = mode;
    holder->depth = 1;
    list_append(holders_of(target), &holder->in_object);
    list_append(&entity->holders, &holder->in_entity);
    pin(target);
    if (target.route && mode == LOCK_MODE_EXCLUSIVE)
        edit_refs_open(table, &holder->edit_refs, target.route);
    return STATUS_OK;
}

static void destroy(struct table *table, struct lock_holder *holder)
{
    edit_refs_discard(&holder->edit_refs);
    list_remove(&holder->in_object);
    list_remove(&holder->in_entity);
    unpin(table, holder->target);
    os_free(holder);
    wake_waiters(table);
}

void lock_drop(struct table *table, struct lock_holder *holder)
{
    if (--holder->depth > 0)
        return;
    edit_refs_close(table, &holder->edit_refs);
    destroy(table, holder);
}

void locks_drop_all(struct table *table, struct entity *entity)
{
    for (struct link *at = entity->holders.next; at != &entity->holders;) {
        struct lock_holder *holder = CONTAINER_OF(at, struct lock_holder, in_entity);

        at = at->next;
        destroy(table, holder);
    }
}
