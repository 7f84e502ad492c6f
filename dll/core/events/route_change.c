#include "core/events/route_change.h"

#include "core/events/expiry.h"
#include "core/events/hold_down.h"
#include "core/events/subscription.h"
#include "core/table/observer.h"
#include "core/table/route_list.h"

static bool same_cost(const struct route_value *a, const struct route_value *b)
{
    return a->preference == b->preference && a->metric == b->metric;
}

static bool same_hops(const struct route_value *a, const struct route_value *b)
{
    if (a->hop_count != b->hop_count)
        return false;
    for (uint32_t i = 0; i < a->hop_count; i++) {
        if (a->hops[i] != b->hops[i])
            return false;
    }
    return true;
}

/* Which subscribers hear of an update, given the views that the route won before and after it. */
static struct change classify(const struct route_value *before, view_set won_before,
                              const struct route_value *after, view_set won_after)
{
    const uint32_t flags_changed = (uint32_t)before->flags ^ after->flags;
    const bool forwarding_changed = !same_cost(before, after) || !same_hops(before, after) ||
                                    (flags_changed & ROUTE_FLAGS_FORWARDING);
    const bool best_changed = forwarding_changed || flags_changed;
    const bool any_changed =
        best_changed || before->views != after->views || before->flags1 != after->flags1 ||
        before->neighbour != after->neighbour || before->client_data != after->client_data;
    const view_set changed_hands = won_before ^ won_after;

    return (struct change){
        .any = any_changed ? before->views | after->views | VIEWS_ANY : 0,
        .best = changed_hands | (best_changed ? won_after : 0),
        .forwarding = changed_hands | (forwarding_changed ? won_after : 0),
    };
}

/* Of a route that comes or goes. */
static struct change arrival_or_departure(const struct route *route, view_set won)
{
    return (struct change){route->views | (view_set)VIEWS_ANY, won, won};
}

bool route_commit(struct table *table, struct route *route, const struct route_value *value)
{
    struct dest *dest = route_dest(route);
    const view_set won_before = dest_views_won(dest, route);
    struct route_value before;

    ASSERT_LOCKED(table);
    assert(route->state == ROUTE_LIVE);
    observe_before(table, dest);
    route_load(route, &before);
    route_store(table, route, value);
    dest_relink_route(dest, route, !same_cost(&before, value), before.views);

    const view_set won_after = dest_views_won(dest, route);
    const struct change change = classify(&before, won_before, value, won_after);

    if (change.any) {
        dest_touch(table, dest);
        subscriptions_publish(table, dest, change);
    }
    observe_after(table, dest, route);
    return (won_before | won_after) != 0;
}

static enum status prepare(struct table *table, const struct route_terms *terms)
{
    return terms->lifetime_ms == LIFETIME_FOREVER ? STATUS_OK : workers_require(table, &expiry_job);
}

static bool reserve(struct table *table, struct route *route, const struct route_value *value,
                    const struct route_terms *terms)
{
    return route_reserve(table, route, value) &&
           (terms->lifetime_ms == LIFETIME_FOREVER || route_make_extra(table, route)) &&
           (!terms->list || route_list_reserve(table, route));
}

static void apply_terms(struct table *table, struct route *route, const struct route_terms *terms)
{
    if (terms->lifetime_ms == LIFETIME_FOREVER)
        expiry_cancel(route);
    else
        expiry_arm(table, route, terms->lifetime_ms);
    if (terms->list)
        route_list_move(table, terms->list, route);
    dest_touch(table, route_dest(route));
}

enum status route_update(struct table *table, struct route *route, const struct route_value *value,
                         const struct route_terms *terms, struct route_outcome *outcome)
{
    const enum status status = prepare(table, terms);

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;
    if (!reserve(table, route, value, terms))
        return STATUS_OUT_OF_MEMORY;
    *outcome = (struct route_outcome){route, false, route_commit(table, route, value)};
    apply_terms(table, route, terms);
    return STATUS_OK;
}

/* Makes the route, and its destination if that is NULL. */
static struct route *create(struct table *table, struct entity *owner, struct dest *dest,
                            const struct trie_prefix *prefix)
{
    if (dest)
        return route_create(table, dest, false, owner);
    dest = dest_allocate(table);
    /* Only a new slot can lack room. Were it freed, it would be refused again on its reuse. */
    if (dest && !subscriptions_reserve(table, dest)) {
        slab_take_back(&table->slabs[KIND_DEST], &dest->slot);
        return NULL;
    }
    return dest && dest_insert(table, dest, prefix) ? route_create(table, dest, true, owner) : NULL;
}

/* True if it is best in some view. */
static bool bring_to_life(struct table *table, struct route *route, const struct route_value *value)
{
    struct dest *dest = route_dest(route);

    observe_before(table, dest);
    route->state = ROUTE_LIVE;
    route_store(table, route, value);
    dest_link_route(dest, route);

    const view_set won = dest_views_won(dest, route);

    subscriptions_publish(table, dest, arrival_or_departure(route, won));
    observe_after(table, dest, route);
    return won != 0;
}

enum status route_add(struct table *table, struct entity *owner, struct dest *dest,
                      const struct trie_prefix *prefix, const struct route_value *value,
                      const struct route_terms *terms, struct route_outcome *outcome)
{
    const enum status status = prepare(table, terms);

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;

    struct route *route = create(table, owner, dest, prefix);

    if (!route)
        return STATUS_OUT_OF_MEMORY;
    if (!reserve(table, route, value, terms) || !id_set_add(&owner->routes, route_id(route)) ||
        (dest && !dest_make_room(table, dest, route))) {
        id_set_remove(&owner->routes, route_id(route));
        route_collect(table, route);
        return STATUS_OUT_OF_MEMORY;
    }
    *outcome = (struct route_outcome){route, true, bring_to_life(table, route, value)};
    apply_terms(table, route, terms);
    return STATUS_OK;
}

bool route_delete(struct table *table, struct route *route)
{
    struct dest *dest = route_dest(route);
    const view_set won = dest_views_won(dest, route);
    struct exposed_route *exposed = route_exposed(route);

    ASSERT_LOCKED(table);
    assert(route->state == ROUTE_LIVE);
    observe_before(table, dest);
    dest_unlink_route(table, dest, route);
    route->state = ROUTE_DELETED;
    if (exposed)
        exposed->record.state = ROUTE_RECORD_DELETED;
    expiry_cancel(route);
    route_list_move(table, NULL, route);
    hold_down_offer(table, dest, route);
    if (route->state != ROUTE_HELD)
        id_set_remove(&entity_at(route->owner)->routes, route_id(route));
    dest_touch(table, dest);
    subscriptions_publish(table, dest, arrival_or_departure(route, won));
    observe_after(table, dest, route);
    route_collect(table, route);
    return won != 0;
}
