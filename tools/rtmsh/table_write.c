/*
 * Changing the table. The table tells one protocol's routes to a destination apart by their
 * Neighbour, so that must stand for all of a route's paths. For one path it is that next hop.
 */
#include "table.h"

#include <string.h>

/* A route in the API's terms. It holds references to its next hops until draft_end. */
struct draft {
    RTM_ENTITY_HANDLE owner;
    RTM_NET_ADDRESS destination;
    union route_info route;
    bool neighbour_is_new;
    UINT held_count;
    RTM_NEXTHOP_HANDLE held[2 * MAX_NEXTHOPS];
};

/* Finds or adds a next hop, and makes it the Neighbour. */
static bool take_hop(struct draft *draft, const struct nexthop *path, struct problem *problem)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = to_net_address(&path->gateway),
                             .InterfaceIndex = path->interface_index};
    RTM_NEXTHOP_CHANGE_FLAGS change = 0;
    RTM_NEXTHOP_HANDLE hop = NULL;

    if (!succeeded(RtmAddNextHop(draft->owner, &info, &hop, &change), "RtmAddNextHop", problem))
        return false;
    draft->neighbour_is_new = change & RTM_NEXTHOP_CHANGE_NEW;
    draft->route.info.Neighbour = draft->held[draft->held_count++] = hop;
    return true;
}

/*
 * Makes the Neighbour a next hop that only stands for a pair of values: its address holds them, and
 * has a length that no gateway has. A hop lasts as long as its owner, so equal pairs find it again.
 */
static bool take_pair(struct draft *draft, uint64_t first, uint64_t second, struct problem *problem)
{
    const uint64_t pair[] = {first, second};
    struct nexthop name = {.gateway = {.family = FAMILY_IPV6, .length = 1}};

    memcpy(name.gateway.bytes, pair, sizeof pair);
    return take_hop(draft, &name, problem);
}

static bool take_paths(struct draft *draft, const struct route *route, struct problem *problem)
{
    RTM_ROUTE_INFO *info = &draft->route.info;

    if (route->discard) {
        info->Flags = route->discard == DISCARD_BLACKHOLE ? RTM_ROUTE_FLAGS_BLACKHOLE
                                                          : RTM_ROUTE_FLAGS_DISCARD;
        return take_pair(draft, 0, route->discard, problem);
    }
    for (size_t i = 0; i <= route->last_path && !path_is_empty(&route->paths[i]); i++) {
        const uintptr_t earlier = (uintptr_t)info->Neighbour;
        struct nexthop path = route->paths[i];

        /* With no gateway the hop's address has no bits, which sets it apart from `via 0.0.0.0`. */
        if (path.gateway.length == 0)
            path.gateway.family = route->prefix.family;
        if (!take_hop(draft, &path, problem))
            return false;
        hops_of(&draft->route)[info->NextHopsList.NumNextHops++] = info->Neighbour;
        if (earlier && !take_pair(draft, earlier, (uintptr_t)info->Neighbour, problem))
            return false;
    }
    return true;
}

static void draft_end(struct draft *draft)
{
    if (draft->held_count > 0)
        RtmReleaseNextHops(draft->owner, draft->held_count, draft->held);
}

static bool draft_begin(struct table *table, const struct route *route, struct draft *draft,
                        struct problem *problem)
{
    *draft = (struct draft){
        .destination = to_net_address(&route->prefix),
        .route.info = {.PrefInfo = {.Metric = route->metric, .Preference = route->preference},
                       .BelongsToViews = RTM_VIEW_MASK_UCAST},
    };
    note_given_zeros(&draft->route.info, route);
    if (table_owner(table, route, &draft->owner, problem) && take_paths(draft, route, problem))
        return true;
    draft_end(draft);
    return false;
}

static bool draft_add(struct draft *draft, RTM_ROUTE_HANDLE *handle, struct problem *problem)
{
    RTM_ROUTE_CHANGE_FLAGS change = *handle ? 0 : RTM_ROUTE_CHANGE_NEW;

    return succeeded(RtmAddRouteToDest(draft->owner, handle, &draft->destination,
                                       &draft->route.info, INFINITE, NULL, 0, NULL, &change),
                     "RtmAddRouteToDest", problem);
}

static DWORD find_route(struct draft *draft, RTM_MATCH_FLAGS also, RTM_ROUTE_HANDLE *handle)
{
    union route_info criteria = draft->route;

    criteria.info.RouteOwner = draft->owner;
    const DWORD status = RtmGetExactMatchRoute(draft->owner, &draft->destination,
                                               RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR | also,
                                               &criteria.info, 0, RTM_VIEW_MASK_UCAST, handle);
    if (status == NO_ERROR)
        RtmReleaseRouteInfo(draft->owner, &criteria.info);
    return status;
}

/* Unless the route is new, `*twin` gets a reference to the route it repeats, or its best twin. */
static bool find_twin(struct draft *draft, enum comparison *comparison, RTM_ROUTE_HANDLE *twin,
                      struct problem *problem)
{
    RTM_ROUTE_HANDLE repeated = NULL;
    const DWORD status = draft->neighbour_is_new ? ERROR_NOT_FOUND : find_route(draft, 0, twin);

    *comparison = ROUTE_IS_NEW;
    if (status != NO_ERROR)
        return status == ERROR_NOT_FOUND || succeeded(status, "RtmGetExactMatchRoute", problem);

    *comparison = ROUTE_HAS_TWIN;
    if (find_route(draft, RTM_MATCH_PREF, &repeated) == NO_ERROR) {
        RtmReleaseRoutes(draft->owner, 1, twin);
        *twin = repeated;
        *comparison = ROUTE_IS_DUPLICATE;
    }
    return true;
}

bool table_set(struct table *table, const struct route *route, enum comparison *comparison,
               struct table_entry *replaced, struct problem *problem)
{
    RTM_ROUTE_HANDLE handle = NULL;
    struct draft draft;

    if (!draft_begin(table, route, &draft, problem))
        return false;

    const bool added =
        find_twin(&draft, comparison, &handle, problem) &&
        (!handle || table_read_route(table, route->prefix.family, handle, replaced, problem)) &&
        draft_add(&draft, &handle, problem);
    if (handle)
        RtmReleaseRoutes(draft.owner, 1, &handle);
    draft_end(&draft);
    return added;
}

bool table_insert(struct table *table, const struct route *route, enum comparison *comparison,
                  RTM_ROUTE_HANDLE *handle, struct problem *problem)
{
    RTM_ROUTE_HANDLE twin = NULL;
    struct draft draft;

    *handle = NULL;
    if (!draft_begin(table, route, &draft, problem))
        return false;

    const bool added = find_twin(&draft, comparison, &twin, problem) &&
                       (*comparison == ROUTE_IS_DUPLICATE || draft_add(&draft, handle, problem));
    if (twin)
        RtmReleaseRoutes(draft.owner, 1, &twin);
    draft_end(&draft);
    return added;
}

void table_keep(const struct table *table, enum family family, RTM_ROUTE_HANDLE handle)
{
    RtmReleaseRoutes(table->observer[family], 1, &handle);
}

bool table_undo_insert(struct table *table, const struct route *route, RTM_ROUTE_HANDLE handle,
                       struct problem *problem)
{
    RTM_ENTITY_HANDLE owner = NULL;
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    return table_owner(table, route, &owner, problem) &&
           succeeded(RtmDeleteRouteToDest(owner, handle, &change), "RtmDeleteRouteToDest", problem);
}

struct deletion {
    struct route_visitor visitor;
    struct table *table;
    const struct route *pattern;
    bool deleted_any;
    bool has_near_miss;
    bool spared_imported;
    struct route near_miss;
};

static bool delete_if_matching(struct route_visitor *visitor, const struct table_entry *entry,
                               struct problem *problem)
{
    struct deletion *deletion = (struct deletion *)visitor;
    const struct route *route = &entry->route;
    RTM_ROUTE_HANDLE handle = entry->handle;

    if (!route_matches(route, deletion->pattern)) {
        if (!deletion->has_near_miss)
            deletion->near_miss = *route;
        deletion->has_near_miss = true;
        return true;
    }
    if (entry->is_imported) {
        deletion->spared_imported = true;
        return true;
    }
    deletion->deleted_any = true;
    /* Deleting releases a reference, so take one more: the walk still has to release its own. */
    return succeeded(
               RtmReferenceHandles(deletion->table->observer[route->prefix.family], 1, &handle),
               "RtmReferenceHandles", problem) &&
           table_undo_insert(deletion->table, route, handle, problem);
}

bool table_delete(struct table *table, const struct route *pattern, struct problem *problem)
{
    struct deletion deletion = {
        .visitor = {delete_if_matching}, .table = table, .pattern = pattern};

    if (!table_walk_prefix(table, &pattern->prefix, &deletion.visitor, problem))
        return false;
    if (deletion.deleted_any)
        return true;

    const struct prefix_text prefix = prefix_to_text(&pattern->prefix);
    if (deletion.spared_imported)
        return fail(problem, "the route to %s is imported, and only its source can delete it",
                    prefix.text);
    if (!deletion.has_near_miss)
        return fail(problem, "there is no route to %s", prefix.text);

    deletion.near_miss.given |= ATTRIBUTE_PROTOCOL;
    return fail(problem, "there is no route '%s'; the best there is '%s'",
                route_to_text(pattern).text, route_to_text(&deletion.near_miss).text);
}

bool table_hold(const struct table *table, const struct prefix *prefix, uint32_t milliseconds,
                struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[prefix->family];
    RTM_DEST_INFO destination;

    DWORD status = table_find_destination(table, prefix, RTM_VIEW_MASK_UCAST, &destination);
    if (status == ERROR_NOT_FOUND)
        return fail(problem, "there is no route to %s to hold", prefix_to_text(prefix).text);
    if (!succeeded(status, "RtmGetExactMatchDestination", problem))
        return false;
    status =
        RtmHoldDestination(observer, destination.DestHandle, RTM_VIEW_MASK_UCAST, milliseconds);
    RtmReleaseDestInfo(observer, &destination);
    return succeeded(status, "RtmHoldDestination", problem);
}

bool table_get_destination(const struct table *table, const struct prefix *prefix,
                           RTM_DEST_INFO *destination, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[prefix->family];
    DWORD status = table_find_destination(table, prefix, RTM_VIEW_MASK_UCAST, destination);

    if (status == ERROR_NOT_FOUND) {
        /*
         * Only adding a route creates a destination. So add one for a moment, in the multicast
         * view, which no watcher looks at.
         */
        struct draft draft = {.owner = observer,
                              .destination = to_net_address(prefix),
                              .route.info = {.BelongsToViews = RTM_VIEW_MASK_MCAST}};
        RTM_ROUTE_HANDLE scaffold = NULL;
        RTM_ROUTE_CHANGE_FLAGS change = 0;
        RTM_DEST_INFO found;

        if (!draft_add(&draft, &scaffold, problem))
            return false;
        status = table_find_destination(table, prefix, RTM_VIEW_MASK_ANY, &found);
        RtmDeleteRouteToDest(observer, scaffold, &change);
        if (status == NO_ERROR) {
            status = RtmGetDestInfo(observer, found.DestHandle, RTM_BEST_PROTOCOL,
                                    RTM_VIEW_MASK_UCAST, destination);
            RtmReleaseDestInfo(observer, &found);
        }
    }
    return succeeded(status, "RtmGetExactMatchDestination", problem);
}
