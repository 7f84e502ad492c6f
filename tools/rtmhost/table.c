/*
 * Keeps the manager's routes in rtm.dll by comparing two sorted lists, and reads routes for the
 * MIB.
 */
#include "table.h"

#include <rtmimport.h>
#include <string.h>

#include "../common/net_address.h"
#include "../common/output.h"
#include "../common/wide.h"
#include "addresses.h"

static const uint32_t own_protocols[] = {PROTO_IP_LOCAL, PROTO_IP_NETMGMT, PROTO_IP_NT_AUTOSTATIC,
                                         PROTO_IP_NT_STATIC, PROTO_IP_NT_STATIC_NON_DOD};

/* All are registered before any protocol loads, because registering calls other entities. */
static RTM_ENTITY_HANDLE entities[FAMILY_COUNT][COUNT_OF(own_protocols)];
static UINT max_hops;
static struct table_routes installed; /* sorted */

static RTM_ENTITY_HANDLE entity_of(enum family family, uint32_t protocol)
{
    size_t i = COUNT_OF(own_protocols) - 1;

    while (i > 0 && own_protocols[i] != protocol)
        i--;
    return entities[family][i];
}

static bool register_entity(enum family family, uint32_t protocol, uint32_t instance,
                            RTM_ENTITY_HANDLE *entity, struct problem *problem)
{
    RTM_ENTITY_INFO info = {.AddressFamily = address_family(family),
                            .EntityId.EntityProtocolId = protocol,
                            .EntityId.EntityInstanceId = instance};
    RTM_REGN_PROFILE profile;

    if (!succeeded(RtmRegisterEntity(&info, NULL, NULL, FALSE, &profile, entity),
                   "RtmRegisterEntity", problem))
        return false;
    if (profile.MaxNextHopsInRoute > max_hops)
        max_hops = profile.MaxNextHopsInRoute;
    return true;
}

bool table_open(struct problem *problem)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        /* Its id keeps the kernel's connected routes out of the table. No protocol sees it. */
        RTM_ENTITY_HANDLE opener;

        if (!register_entity(family, PROTO_IP_LOCAL, RTM_ROUTER_MANAGER_INSTANCE, &opener, problem))
            return false;
        for (size_t i = 0; i < COUNT_OF(own_protocols); i++) {
            if (!register_entity(family, own_protocols[i], 0, &entities[family][i], problem))
                return false;
        }
        RtmDeregisterEntity(opener);
    }
    return true;
}

void table_close(void)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (size_t i = 0; i < COUNT_OF(own_protocols); i++)
            RtmDeregisterEntity(entities[family][i]);
    }
}

static int compare_numbers(const uint32_t a[], const uint32_t b[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

static int compare_hops(const void *first, const void *second)
{
    const struct table_route *a = first;
    const struct table_route *b = second;
    const int order = compare_numbers((uint32_t[]){a->protocol, a->interface_index},
                                      (uint32_t[]){b->protocol, b->interface_index}, 2);

    return order != 0 ? order : memcmp(&a->gateway, &b->gateway, sizeof a->gateway);
}

/* By next hop first, so that a sorted list can also be searched for the users of one. */
static int compare_routes(const void *first, const void *second)
{
    const struct table_route *a = first;
    const struct table_route *b = second;
    int order = compare_hops(a, b);

    if (order == 0)
        order = memcmp(&a->dest, &b->dest, sizeof a->dest);
    return order != 0
               ? order
               : compare_numbers((uint32_t[]){a->metric, a->preference, a->views, a->flags},
                                 (uint32_t[]){b->metric, b->preference, b->views, b->flags}, 4);
}

static struct table_route *search(const struct table_routes *routes, const struct table_route *key,
                                  int (*compare)(const void *, const void *))
{
    return routes->count > 0 ? bsearch(key, routes->at, routes->count, sizeof *key, compare) : NULL;
}

static RTM_NEXTHOP_INFO hop_of(const struct table_route *route)
{
    return (RTM_NEXTHOP_INFO){.NextHopAddress = to_net_address(&route->gateway),
                              .InterfaceIndex = route->interface_index};
}

static DWORD install(struct table_route *route)
{
    RTM_ENTITY_HANDLE entity = entity_of(route->dest.family, route->protocol);
    RTM_NET_ADDRESS dest = to_net_address(&route->dest);
    RTM_ROUTE_CHANGE_FLAGS change = RTM_ROUTE_CHANGE_NEW;
    RTM_ROUTE_INFO info = {.Flags = route->flags,
                           .PrefInfo = {route->metric, route->preference},
                           .BelongsToViews = route->views};

    if (route->interface_index != 0) {
        RTM_NEXTHOP_INFO hop = hop_of(route);
        RTM_NEXTHOP_CHANGE_FLAGS hop_change = 0;
        const DWORD status = RtmAddNextHop(entity, &hop, &info.Neighbour, &hop_change);

        if (status != NO_ERROR)
            return status;
        info.NextHopsList = (RTM_NEXTHOP_LIST){1, {info.Neighbour}};
    }

    const DWORD status =
        RtmAddRouteToDest(entity, &route->handle, &dest, &info, INFINITE, NULL, 0, NULL, &change);
    if (info.Neighbour)
        RtmReleaseNextHops(entity, 1, &info.Neighbour);
    return status;
}

static void withdraw(const struct table_route *route, const struct table_routes *remaining)
{
    RTM_ENTITY_HANDLE entity = entity_of(route->dest.family, route->protocol);
    RTM_ROUTE_CHANGE_FLAGS change = 0;
    RTM_NEXTHOP_INFO hop = hop_of(route);

    RtmDeleteRouteToDest(entity, route->handle, &change);
    if (route->interface_index != 0 && !search(remaining, route, compare_hops))
        RtmDeleteNextHop(entity, NULL, &hop);
}

void table_replace(struct table_routes *wanted)
{
    struct table_routes kept = {0};

    if (wanted->count > 0)
        qsort(wanted->at, wanted->count, sizeof *wanted->at, compare_routes);
    for (size_t i = 0; i < wanted->count; i++) {
        struct table_route route = wanted->at[i];
        const struct table_route *existing = search(&installed, &route, compare_routes);

        if (i > 0 && compare_routes(&wanted->at[i - 1], &route) == 0)
            continue;

        const DWORD status = existing ? NO_ERROR : install(&route);
        if (status == NO_ERROR) {
            *LIST_ADD(&kept) = existing ? *existing : route;
        } else {
            const struct prefix_text dest = prefix_to_text(&route.dest);
            const struct narrow reason = error_text(status);
            message("rtmhost: rtm.dll refused the route to %s (%s)", dest.text, reason.text);
        }
    }
    for (size_t i = 0; i < installed.count; i++) {
        if (!search(&kept, &installed.at[i], compare_routes))
            withdraw(&installed.at[i], &kept);
    }
    LIST_CLEAR(&installed);
    LIST_CLEAR(wanted);
    installed = kept;
}

static void append_hops(RTM_ENTITY_HANDLE entity, const RTM_ROUTE_INFO *info,
                        struct table_route route, struct table_routes *routes)
{
    const RTM_NEXTHOP_HANDLE *hops = info->NextHopsList.NextHops;

    if (info->NextHopsList.NumNextHops == 0)
        *LIST_ADD(routes) = route;
    for (size_t i = 0; i < info->NextHopsList.NumNextHops; i++) {
        RTM_NEXTHOP_INFO hop;

        if (RtmGetNextHopInfo(entity, hops[i], &hop) != NO_ERROR)
            continue;
        route.gateway = host_of(from_net_address(&hop.NextHopAddress));
        route.interface_index = hop.InterfaceIndex;
        *LIST_ADD(routes) = route;
        RtmReleaseNextHopInfo(entity, &hop);
    }
}

/* Unless `protocol` is RTM_BEST_PROTOCOL, only if the route is that protocol's in this process. */
static bool append_route(RTM_ENTITY_HANDLE entity, RTM_ROUTE_HANDLE route, uint32_t protocol,
                         struct table_routes *routes)
{
    RTM_ROUTE_INFO *info = allocate_zeroed(sizeof *info + max_hops * sizeof(RTM_NEXTHOP_HANDLE));
    RTM_NET_ADDRESS address;
    RTM_ENTITY_INFO owner;
    bool chosen = false;

    if (RtmGetRouteInfo(entity, route, info, &address) == NO_ERROR) {
        if (RtmGetEntityInfo(entity, info->RouteOwner, &owner) == NO_ERROR) {
            const struct prefix prefix = from_net_address(&address);

            chosen = protocol == RTM_BEST_PROTOCOL ||
                     (owner.EntityId.EntityProtocolId == protocol &&
                      !RTM_IS_IMPORTED(owner.EntityId.EntityInstanceId));
            if (chosen)
                append_hops(entity, info,
                            (struct table_route){.protocol = owner.EntityId.EntityProtocolId,
                                                 .gateway = unspecified_address(prefix.family),
                                                 .dest = prefix,
                                                 .metric = info->PrefInfo.Metric,
                                                 .preference = info->PrefInfo.Preference,
                                                 .views = info->BelongsToViews,
                                                 .flags = info->Flags},
                            routes);
            RtmReleaseEntityInfo(entity, &owner);
        }
        RtmReleaseRouteInfo(entity, info);
    }
    free(info);
    return chosen;
}

/* A destination's routes are enumerated from best to worst. */
static void append_first_of(RTM_ENTITY_HANDLE entity, RTM_DEST_HANDLE dest, uint32_t protocol,
                            struct table_routes *routes)
{
    RTM_ENUM_HANDLE walk;

    if (RtmCreateRouteEnum(entity, dest, RTM_VIEW_MASK_UCAST, RTM_ENUM_ALL_ROUTES, NULL,
                           RTM_MATCH_NONE, NULL, 0, &walk) != NO_ERROR)
        return;
    for (bool done = false; !done;) {
        RTM_ROUTE_HANDLE route;
        UINT count = 1;
        const DWORD status = RtmGetEnumRoutes(entity, walk, &count, &route);

        if (count == 0 || (status != NO_ERROR && status != ERROR_NO_MORE_ITEMS))
            break;
        done = append_route(entity, route, protocol, routes);
        RtmReleaseRoutes(entity, 1, &route);
    }
    RtmDeleteEnumHandle(entity, walk);
}

/* Releases `dest`. The table's choice for a protocol may be an imported route with the same id. */
static void append_best(RTM_ENTITY_HANDLE entity, RTM_DEST_INFO *dest, uint32_t protocol,
                        struct table_routes *routes)
{
    if (dest->ViewInfo[0].Route && !append_route(entity, dest->ViewInfo[0].Route, protocol, routes))
        append_first_of(entity, dest->DestHandle, protocol, routes);
    RtmReleaseDestInfo(entity, dest);
}

bool table_read(enum family family, uint32_t protocol, struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = entity_of(family, PROTO_IP_LOCAL);
    RTM_ENUM_HANDLE walk = NULL;
    DWORD status =
        RtmCreateDestEnum(entity, RTM_VIEW_MASK_UCAST, RTM_ENUM_ALL_DESTS, NULL, protocol, &walk);

    *routes = (struct table_routes){0};
    if (status != NO_ERROR)
        return false;
    while (status == NO_ERROR) {
        RTM_DEST_INFO dest;
        UINT count = 1;

        status = RtmGetEnumDests(entity, walk, &count, &dest);
        if (count == 1 && (status == NO_ERROR || status == ERROR_NO_MORE_ITEMS))
            append_best(entity, &dest, protocol, routes);
    }
    RtmDeleteEnumHandle(entity, walk);
    return status == ERROR_NO_MORE_ITEMS;
}

void table_look_up(const struct prefix *address, struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = entity_of(address->family, PROTO_IP_LOCAL);
    RTM_NET_ADDRESS wanted = to_net_address(address);
    RTM_DEST_INFO dest;

    *routes = (struct table_routes){0};
    if (RtmGetMostSpecificDestination(entity, &wanted, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                      &dest) == NO_ERROR)
        append_best(entity, &dest, RTM_BEST_PROTOCOL, routes);
}
