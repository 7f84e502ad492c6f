#include "core/access/unlock.h"

/* A copy of the record as the client left it, safe from further writes. */
static struct route_record edited_record(const struct route *route)
{
    const struct exposed_route *exposed = route_exposed(route);
    struct route_record record = {0};

    if (exposed)
        record = exposed->record;
    else
        route_write_record(route, &record);
    return record;
}

static void commit_or_revert(struct table *table, struct route *route)
{
    const struct route_record edited = edited_record(route);
    struct route_value value;
    struct hop_moves moves;

    edit_refs_compare(route, &edited, &moves);
    if (route->state == ROUTE_LIVE &&
        route_value_parse(table, entity_at(route->owner), &edited, &value) == STATUS_OK &&
        route_reserve(table, route, &value))
        route_commit(table, route, &value);
    else
        route_refresh_exposed(route);
    edit_refs_settle(table, &moves);
}

/* A lock is on the destination, so it may be dropped through another route than it was taken by. */
static void finish_lock(struct table *table, struct lock_holder *holder,
                        const struct route *committed)
{
    if (holder->mode == LOCK_MODE_EXCLUSIVE && holder->target.hop)
        hop_commit_exposed(table, holder->target.hop);
    if (holder->mode == LOCK_MODE_EXCLUSIVE && holder->target.route &&
        holder->target.route != committed)
        commit_or_revert(table, holder->target.route);
    lock_drop(table, holder);
}

enum status unlock(struct table *table, const struct entity *entity, struct lock_target target,
                   enum lock_mode mode)
{
    struct lock_holder *holder = lock_find(entity, target, mode);

    if (!holder)
        return STATUS_NOT_LOCKED;
    if (mode == LOCK_MODE_EXCLUSIVE && target.route)
        commit_or_revert(table, target.route);
    finish_lock(table, holder, target.route);
    return STATUS_OK;
}

enum status unlock_with_update(struct table *table, struct route *route,
                               const struct route_terms *terms, struct route_outcome *outcome)
{
    const struct entity *owner = entity_at(route->owner);
    const struct lock_target target = {.dest = route_dest(route), .route = route};
    struct lock_holder *holder = lock_find(owner, target, LOCK_MODE_EXCLUSIVE);

    if (!holder)
        return STATUS_NOT_LOCKED;
    if (route->state != ROUTE_LIVE)
        return STATUS_NOT_FOUND;

    const struct route_record edited = edited_record(route);
    struct route_value value;
    struct hop_moves moves;
    enum status status = route_value_parse(table, owner, &edited, &value);

    edit_refs_compare(route, &edited, &moves);
    if (status == STATUS_OK)
        status = route_update(table, route, &value, terms, outcome);
    if (status != STATUS_OK)
        return status;
    edit_refs_settle(table, &moves);
    finish_lock(table, holder, route);
    return STATUS_OK;
}
