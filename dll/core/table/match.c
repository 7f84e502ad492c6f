#include "core/table/match.h"

#include "core/table/dest.h"
#include "core/table/hop.h"
#include "core/table/route_index.h"

static bool uses_hop(const struct route_value *value, object_handle hop)
{
    for (uint32_t i = 0; i < value->hop_count; i++) {
        if (id_handle(value->hops[i]) == hop)
            return true;
    }
    return false;
}

static bool has_hops(const struct route_value *value, const struct route_filter *filter)
{
    for (uint32_t i = 0; i < filter->hop_count; i++) {
        if (!uses_hop(value, filter->hops[i]))
            return false;
    }
    return filter->hop_count > 0 || value->hop_count == 0;
}

static bool uses_interface(const struct route_value *value, uint32_t interface_index)
{
    for (uint32_t i = 0; i < value->hop_count; i++) {
        if (hop_at(value->hops[i])->key.interface_index == interface_index)
            return true;
    }
    return false;
}

bool filter_accepts(const struct route_filter *filter, const struct route *route)
{
    const uint32_t tests = filter->tests;
    struct route_value value;

    if (!route_is_in(route, filter->views) ||
        (filter->only_owner && route->owner != filter->only_owner))
        return false;
    if (tests == 0)
        return true;
    route_load(route, &value);
    return (!(tests & MATCH_OWNER) || id_handle(route->owner) == filter->owner) &&
           (!(tests & MATCH_NEIGHBOUR) || id_handle(value.neighbour) == filter->neighbour) &&
           (!(tests & MATCH_COST) ||
            (value.preference == filter->preference && value.metric == filter->metric)) &&
           (!(tests & MATCH_HOPS) || has_hops(&value, filter)) &&
           (!(tests & MATCH_INTERFACE) || uses_interface(&value, filter->interface_index));
}

struct route *filter_next_route(const struct route_filter *filter, const struct dest *dest,
                                const struct route *after)
{
    struct route *route = dest_next_route(dest, after);

    while (route && !filter_accepts(filter, route))
        route = dest_next_route(dest, route);
    return route;
}

/* The index has an owner's routes side by side, and those from one neighbour, in the order of their
 * cost. */
struct route *filter_best_route(const struct route_filter *filter, const struct dest *dest)
{
    struct route_index *index = filter->tests & MATCH_OWNER ? route_index_of(dest) : NULL;

    if (!index)
        return filter_next_route(filter, dest, NULL);

    const struct entity *owner = entity_at((object_id)filter->owner);
    const object_id hop = (object_id)filter->neighbour;
    const object_id *neighbour = filter->tests & MATCH_NEIGHBOUR ? &hop : NULL;
    const bool by_cost = filter->tests & MATCH_COST;
    const uint64_t cost = by_cost ? (uint64_t)filter->preference << 32 | filter->metric : 0;
    struct route *route = NULL;

    while ((route = route_index_next(index, owner, neighbour, cost, route)) &&
           (!by_cost || route_cost(route) == cost)) {
        if (filter_accepts(filter, route))
            return route;
    }
    return NULL;
}
