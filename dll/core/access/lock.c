#include "core/access/lock.h"

#include "core/access/wait.h"

/*
 * A thread that waits for exclusive access to an object that it holds shared. A second one must be
 * refused at once. wait.c would find that circle too, but perhaps late, or refuse the first.
 */
struct upgrader {
    struct link link;
    os_thread_id thread;
    const struct link *claims;
};

static struct claim *claim_of(struct link *in_object)
{
    return CONTAINER_OF(in_object, struct claim, in_object);
}

/* Another thread whose claim bars this access, or 0. */
static os_thread_id barring_thread(const struct link *claims, enum claim_mode mode)
{
    for (struct link *at = claims->next; at != claims; at = at->next) {
        const struct claim *claim = claim_of(at);

        if (claim->thread != os_thread_self() &&
            (mode == CLAIM_EXCLUSIVE || claim->mode == CLAIM_EXCLUSIVE))
            return claim->thread;
    }
    return 0;
}

static bool is_held_by(const struct link *claims, os_thread_id thread)
{
    for (struct link *at = claims->next; at != claims; at = at->next) {
        if (claim_of(at)->thread == thread)
            return true;
    }
    return false;
}

static bool has_upgrader(const struct table *table, const struct link *claims)
{
    const struct link *upgraders = &table->upgraders;

    for (const struct link *at = upgraders->next; at != upgraders; at = at->next) {
        const struct upgrader *upgrader = CONST_CONTAINER_OF(at, struct upgrader, link);

        if (upgrader->claims == claims && is_held_by(claims, upgrader->thread))
            return true;
    }
    return false;
}

OUT_OF_LINE enum status lock_await(struct table *table, const struct link *claims,
                                   enum claim_mode mode)
{
    const os_thread_id blocker = barring_thread(claims, mode);

    if (!blocker)
        return STATUS_OK;

    struct upgrader upgrader = {.thread = os_thread_self(), .claims = claims};

    if (is_held_by(claims, upgrader.thread)) {
        if (has_upgrader(table, claims))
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
    return dest->extra ? lock_await(table, &dest_extra(dest)->claims, CLAIM_EXCLUSIVE) : STATUS_OK;
}

bool lock_bars_dest(const struct dest *dest)
{
    return dest->extra && barring_thread(&dest_extra(dest)->claims, CLAIM_EXCLUSIVE) != 0;
}

/* NULL for a destination that has no room for claims yet. */
static struct link *claims_on(struct lock_target target)
{
    if (target.hop)
        return &target.hop->claims;
    return target.dest->extra ? &dest_extra(target.dest)->claims : NULL;
}

struct claim *lock_find(const struct entity *entity, struct lock_target target,
                        enum claim_mode mode)
{
    const struct link *claims = claims_on(target);
    struct claim *found = NULL;
    uint32_t found_likeness = 0;

    if (!claims)
        return NULL;
    for (struct link *at = claims->next; at != claims; at = at->next) {
        struct claim *claim = claim_of(at);
        const uint32_t likeness =
            2U * (claim->target.route == target.route) + (claim->entity == entity);

        if (claim->thread == os_thread_self() && claim->mode == mode &&
            likeness >= found_likeness) {
            found = claim;
            found_likeness = likeness;
        }
    }
    return found;
}

/* Unlocking commits edits and must not fail, so an exclusive lock makes room for any of them. */
static bool reserve(struct table *table, struct lock_target target, enum claim_mode mode)
{
    if (target.route && (!route_make_exposed(table, target.route) ||
                         (mode == CLAIM_EXCLUSIVE && !route_reserve(table, target.route, NULL))))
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
                      enum claim_mode mode)
{
    const struct link *claims = claims_on(target);
    const enum status status = claims ? lock_await(table, claims, mode) : STATUS_OK;

    if (status != STATUS_OK)
        return status;

    struct claim *claim = lock_find(entity, target, mode);

    if (claim && claim->entity == entity && claim->target.route == target.route) {
        claim->depth++;
        return STATUS_OK;
    }
    claim = reserve(table, target, mode) ? os_alloc(sizeof *claim) : NULL;
    if (!claim)
        return STATUS_OUT_OF_MEMORY;
    claim->thread = os_thread_self();
    claim->entity = entity;
    claim->target = target;
    claim->mode = mode;
    claim->depth = 1;
    list_append(claims_on(target), &claim->in_object);
    list_append(&entity->claims, &claim->in_entity);
    pin(target);
    if (target.route && mode == CLAIM_EXCLUSIVE)
        ledger_open(table, &claim->ledger, target.route);
    return STATUS_OK;
}

static void destroy(struct table *table, struct claim *claim)
{
    ledger_discard(&claim->ledger);
    list_remove(&claim->in_object);
    list_remove(&claim->in_entity);
    unpin(table, claim->target);
    os_free(claim);
    wake_waiters(table);
}

void lock_drop(struct table *table, struct claim *claim)
{
    if (--claim->depth > 0)
        return;
    ledger_close(table, &claim->ledger);
    destroy(table, claim);
}

void locks_drop_all(struct table *table, struct entity *entity)
{
    for (struct link *at = entity->claims.next; at != &entity->claims;) {
        struct claim *claim = CONTAINER_OF(at, struct claim, in_entity);

        at = at->next;
        destroy(table, claim);
    }
}
