/* A destination's live routes: a list from best to worst, with an index once it is long. */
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

void dest_link_route(struct dest *dest, struct route *route)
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

void dest_relink_route(struct dest *dest, struct route *route, bool cost_changed)
{
    struct route_index *index = route_index_of(dest);

    if (cost_changed) {
        take_out(dest, route);
        dest_link_route(dest, route);
    } else if (index) {
        route_index_remove(index, route);
        route_index_insert(index, route, true);
    }
}

void dest_unlink_route(struct table *table, struct dest *dest, struct route *route)
{
    ASSERT_LOCKED(table);
    take_out(dest, route);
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
    const struct route_index *index = route_index_of(dest);

    if (index)
        return route_index_find(index, owner, neighbour);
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
    return selector.protocol == 0 || entity_at(route->owner)->protocol == selector.protocol;
}

struct dest_summary dest_summarize(const struct dest *dest, struct route_selector selector)
{
    const struct route_index *index = route_index_of(dest);
    struct dest_summary summary = {0};

    if (index)
        return route_index_summarize(index, selector);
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
