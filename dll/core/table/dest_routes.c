/*
 * A destination's live routes: a list from best to worst, with an index once it is long.
 *
 * Describing a destination must not read every route, and the destination has no room for their
 * number. So the first route of the list that lies outside it keeps a byte for each view, with the
 * number of routes in that view. A long list makes the bytes overflow, which does no harm: its
 * index has the numbers, and the bytes are right again when it has shrunk.
 */
#include "core/table/dest.h"
#include "core/table/route_index.h"

static struct route *listed_route(const struct dest *dest, object_id id)
{
    /* The only inner route in the list is the destination's own, and that needs no looking up. */
    if (likely(id & ID_TWIN))
        return (struct route *)(uintptr_t)&dest->inner_route;
    return id ? route_at(id) : NULL;
}

struct route *dest_next_route(const struct dest *dest, const struct route *after)
{
    return listed_route(dest, after ? after->next : dest->first_route);
}

static uint16_t counts_for(view_set views)
{
    return (uint16_t)((views & 1) | (views & 2) << 7);
}

static struct further_route *keeper_of_counts(const struct dest *dest)
{
    const object_id id = (dest->first_route & ID_TWIN) ? dest->inner_route.next : dest->first_route;

    return id ? object_at(id) : NULL;
}

void dest_prefetch_routes(const struct dest *dest)
{
    const struct further_route *keeper = keeper_of_counts(dest);

    if (keeper) {
        __builtin_prefetch(keeper);
        __builtin_prefetch(&keeper->route.flags);
    }
}

static uint16_t view_counts(const struct dest *dest)
{
    const struct further_route *keeper = keeper_of_counts(dest);

    if (keeper)
        return keeper->view_counts;
    return dest->first_route ? counts_for(dest->inner_route.views) : 0;
}

static void set_view_counts(const struct dest *dest, int32_t counts)
{
    struct further_route *keeper = keeper_of_counts(dest);

    if (keeper)
        keeper->view_counts = (uint16_t)counts;
}

bool dest_make_room(struct table *table, struct dest *dest, struct route *route)
{
    uint32_t count = 1;

    ASSERT_LOCKED(table);
    if (route_index_of(dest))
        return route_index_reserve(table, dest, route);
    for (const struct route *each = NULL; (each = dest_next_route(dest, each)) != NULL;)
        count++;
    return count < ROUTE_INDEX_BUILT_AT || route_index_reserve(table, dest, route);
}

static object_id *place_after(struct dest *dest, struct route *route)
{
    return route ? &route->next : &dest->first_route;
}

static void put_in(struct dest *dest, struct route *route)
{
    struct route_index *index = route_index_of(dest);
    object_id *place = &dest->first_route;

    if (index) {
        route_index_insert(index, route, false);
        place = place_after(dest, route_index_previous(index, route));
    } else {
        while (*place && route_cost(listed_route(dest, *place)) <= route_cost(route))
            place = &listed_route(dest, *place)->next;
    }
    route->next = *place;
    *place = route_id(route);
}

static void take_out(struct dest *dest, struct route *route)
{
    struct route_index *index = route_index_of(dest);
    object_id *place = &dest->first_route;

    if (index) {
        place = place_after(dest, route_index_previous(index, route));
        route_index_remove(index, route);
    } else {
        while (*place != route_id(route))
            place = &listed_route(dest, *place)->next;
    }
    *place = route->next;
}

void dest_link_route(struct dest *dest, struct route *route)
{
    const int32_t counts = view_counts(dest) + counts_for(route->views);

    put_in(dest, route);
    set_view_counts(dest, counts);
}

void dest_relink_route(struct dest *dest, struct route *route, bool cost_changed,
                       view_set views_before)
{
    const int32_t counts = view_counts(dest) + counts_for(route->views) - counts_for(views_before);
    struct route_index *index = route_index_of(dest);

    if (cost_changed) {
        take_out(dest, route);
        put_in(dest, route);
    } else if (index) {
        route_index_remove(index, route);
        route_index_insert(index, route, true);
    }
    set_view_counts(dest, counts);
}

void dest_unlink_route(struct table *table, struct dest *dest, struct route *route)
{
    const int32_t counts = view_counts(dest) - counts_for(route->views);

    ASSERT_LOCKED(table);
    take_out(dest, route);
    set_view_counts(dest, counts);
    if (route_index_of(dest))
        route_index_release(table, dest, route);
}

NOINLINE static struct route *search_best(const struct dest *dest, view_set filter)
{
    const struct route_index *index = route_index_of(dest);
    struct route *route = dest_next_route(dest, NULL);

    if (index)
        return route_index_best(index, filter);
    while (route && !route_is_in(route, filter))
        route = dest_next_route(dest, route);
    return route;
}

struct route *dest_best_route(const struct dest *dest, view_set filter)
{
    struct route *first = dest_next_route(dest, NULL);

    return likely(!first || route_is_in(first, filter)) ? first : search_best(dest, filter);
}

struct route *dest_owned_route(const struct dest *dest, const struct entity *owner,
                               const object_id *neighbour)
{
    struct route_index *index = route_index_of(dest);

    if (index)
        return route_index_next(index, owner, neighbour, 0, NULL);
    for (struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (route->owner == owner->slot.id && (!neighbour || route_neighbour(route) == *neighbour))
            return route;
    }
    return NULL;
}

view_set dest_views_won(const struct dest *dest, const struct route *route)
{
    view_set won = route->state == ROUTE_LIVE ? route->views : 0;

    if (likely(dest_next_route(dest, NULL) == route))
        return won;
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if ((won & view_bit(view)) && dest_best_route(dest, view_bit(view)) != route)
            won &= ~view_bit(view);
    }
    return won;
}

static bool is_selected(const struct route *route, struct route_selector selector)
{
    if (selector.entity)
        return route->owner == selector.entity;
    return entity_at(route->owner)->protocol == selector.protocol;
}

static struct dest_summary summarize_all(const struct dest *dest)
{
    const uint32_t counts = view_counts(dest);
    struct dest_summary summary = {0};

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        const uint8_t count = (uint8_t)(counts >> 8 * view);

        if (count > 0) {
            summary.views |= view_bit(view);
            summary.view[view] =
                (struct view_summary){dest_best_route(dest, view_bit(view)), count};
        }
    }
    return summary;
}

struct dest_summary dest_summarize(const struct dest *dest, struct route_selector selector)
{
    const struct route_index *index = route_index_of(dest);
    struct dest_summary summary = {0};

    if (index)
        return route_index_summarize(index, selector);
    if (selects_everyone(selector))
        return summarize_all(dest);
    for (struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        summary.views |= route->views;
        if (!is_selected(route, selector))
            continue;
        for (uint32_t view = 0; view < VIEW_COUNT; view++) {
            if (route_is_in(route, view_bit(view)) && summary.view[view].route_count++ == 0)
                summary.view[view].best = route;
        }
    }
    return summary;
}
