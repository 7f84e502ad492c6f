/* A destination's live routes: a list from best to worst, indexed by a crowd once it is long. */
#include "core/table/crowd.h"
#include "core/table/dest.h"

static struct route *listed_route(const struct dest *dest, object_id id)
{
    /* The only inner route in the list is the destination's own, and that needs no looking up. */
    if (USUALLY(id & ID_TWIN))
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

    if (crowd_of(dest))
        return crowd_admit(table, dest, route);
    for (const struct route *each = NULL; (each = dest_next_route(dest, each)) != NULL;)
        count++;
    return count < CROWD_GATHERS_AT || crowd_admit(table, dest, route);
}

static object_id *place_after(struct dest *dest, struct route *route)
{
    return route ? &route->next : &dest->first_route;
}

void dest_link_route(struct dest *dest, struct route *route)
{
    struct crowd *crowd = crowd_of(dest);
    object_id *place = &dest->first_route;

    if (crowd) {
        crowd_file(crowd, route, false);
        place = place_after(dest, crowd_previous(crowd, route));
    } else {
        while (*place && route_cost(listed_route(dest, *place)) <= route_cost(route))
            place = &listed_route(dest, *place)->next;
    }
    route->next = *place;
    *place = route_id(route);
}

static void take_out(struct dest *dest, struct route *route)
{
    struct crowd *crowd = crowd_of(dest);
    object_id *place = &dest->first_route;

    if (crowd) {
        place = place_after(dest, crowd_previous(crowd, route));
        crowd_unfile(crowd, route);
    } else {
        while (*place != route_id(route))
            place = &listed_route(dest, *place)->next;
    }
    *place = route->next;
}

void dest_relink_route(struct dest *dest, struct route *route, bool cost_changed)
{
    struct crowd *crowd = crowd_of(dest);

    if (cost_changed) {
        take_out(dest, route);
        dest_link_route(dest, route);
    } else if (crowd) {
        crowd_unfile(crowd, route);
        crowd_file(crowd, route, true);
    }
}

void dest_unlink_route(struct table *table, struct dest *dest, struct route *route)
{
    take_out(dest, route);
    if (crowd_of(dest))
        crowd_dismiss(table, dest, route);
}

OUT_OF_LINE static struct route *search_best(const struct dest *dest, view_set filter)
{
    const struct crowd *crowd = crowd_of(dest);
    struct route *route = dest_next_route(dest, NULL);

    if (crowd)
        return crowd_best(crowd, filter);
    while (route && !route_is_in(route, filter))
        route = dest_next_route(dest, route);
    return route;
}

struct route *dest_best_route(const struct dest *dest, view_set filter)
{
    struct route *first = dest_next_route(dest, NULL);

    return USUALLY(!first || route_is_in(first, filter)) ? first : search_best(dest, filter);
}

struct route *dest_owned_route(const struct dest *dest, const struct entity *owner,
                               const object_id *neighbour)
{
    const struct crowd *crowd = crowd_of(dest);

    if (crowd)
        return crowd_find(crowd, owner, neighbour);
    for (struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (route->owner == owner->slot.id && (!neighbour || route_neighbour(route) == *neighbour))
            return route;
    }
    return NULL;
}

view_set dest_views_won(const struct dest *dest, const struct route *route)
{
    view_set won = route->state == ROUTE_LIVE ? route->views : 0;

    if (USUALLY(dest_next_route(dest, NULL) == route))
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
    const struct crowd *crowd = crowd_of(dest);
    struct dest_summary summary = {0};

    if (crowd)
        return crowd_summarize(crowd, selector);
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
