/*
 * Keeps the manager's routes in rtm.dll by comparing two sorted lists, and reads routes for the
 * MIB.
 */
#include "rtmhost/routes/table.h"

#include <rtmimport.h>
#include <string.h>

#include "lib/net/net_address.h"
#include "lib/text/wide.h"
#include "rtmhost/base/addresses.h"
#include "rtmhost/base/log.h"

/* Stands for every owner but the manager. No protocol can have this id. */
#define ANY_LEARNER ((uint32_t)IPRTRMGR_PID)

/* A next hop belongs to one entity, which knows it by its gateway and interface. */
struct owned_hop {
    uint32_t protocol;
    uint32_t family;
    struct table_hop hop; /* with no flags */
};

struct owned_hops {
    ARRAY_OF(struct owned_hop);
};

static const uint32_t own_protocols[] = {PROTO_IP_LOCAL, PROTO_IP_NETMGMT, PROTO_IP_NT_AUTOSTATIC,
                                         PROTO_IP_NT_STATIC, PROTO_IP_NT_STATIC_NON_DOD};

/* All are registered before any protocol loads, because registering calls other entities. */
static RTM_ENTITY_HANDLE entities[FAMILY_COUNT][COUNT_OF(own_protocols)];
static UINT max_hops;
static struct own_routes installed; /* sorted */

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

void table_hops_add(struct table_hops *hops, const struct table_hop *hop)
{
    for (size_t i = 0; i < hops->count; i++) {
        if (hops->at[i].interface_index == hop->interface_index &&
            prefix_equal(&hops->at[i].gateway, &hop->gateway))
            return;
    }
    if (hops->count < MAX_PATHS)
        hops->at[hops->count++] = *hop;
}

static int compare_hops(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct owned_hop));
}

static int compare_routes(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct own_route, hops) + sizeof(struct table_hops));
}

static const struct own_route *search(const struct own_routes *routes, const struct own_route *key)
{
    return routes->count > 0 ? bsearch(key, routes->at, routes->count, sizeof *key, compare_routes)
                             : NULL;
}

static RTM_NEXTHOP_INFO hop_info(const struct table_hop *hop)
{
    return (RTM_NEXTHOP_INFO){.NextHopAddress = to_net_address(&hop->gateway),
                              .InterfaceIndex = hop->interface_index,
                              .Flags = hop->flags};
}

static DWORD install(struct own_route *route)
{
    RTM_ENTITY_HANDLE entity = entity_of(route->dest.family, route->protocol);
    RTM_NET_ADDRESS dest = to_net_address(&route->dest);
    RTM_ROUTE_CHANGE_FLAGS change = RTM_ROUTE_CHANGE_NEW;
    RTM_ROUTE_INFO *info = allocate_zeroed(sizeof *info + MAX_PATHS * sizeof(RTM_NEXTHOP_HANDLE));
    RTM_NEXTHOP_HANDLE *handles = info->NextHopsList.NextHops;
    USHORT count = 0;
    DWORD status = NO_ERROR;

    while (count < route->hops.count && status == NO_ERROR) {
        RTM_NEXTHOP_INFO hop = hop_info(&route->hops.at[count]);
        RTM_NEXTHOP_CHANGE_FLAGS hop_change = 0;

        status = RtmAddNextHop(entity, &hop, &handles[count], &hop_change);
        if (status == NO_ERROR)
            count++;
    }
    info->Flags = route->flags;
    info->PrefInfo = (RTM_PREF_INFO){route->metric, route->preference};
    info->BelongsToViews = route->views;
    info->Neighbour = handles[0];
    info->NextHopsList.NumNextHops = count;
    if (status == NO_ERROR)
        status = RtmAddRouteToDest(entity, &route->handle, &dest, info, INFINITE, NULL, 0, NULL,
                                   &change);
    if (count > 0)
        RtmReleaseNextHops(entity, count, handles);
    free(info);
    return status;
}

/* Sorted, and with repeats. */
static struct owned_hops hops_of(const struct own_routes *routes)
{
    struct owned_hops hops = {0};

    for (size_t i = 0; i < routes->count; i++) {
        const struct own_route *route = &routes->at[i];

        for (size_t j = 0; j < route->hops.count; j++) {
            struct owned_hop owned = {route->protocol, route->dest.family, route->hops.at[j]};

            owned.hop.flags = 0;
            *ARRAY_ADD(&hops) = owned;
        }
    }
    if (hops.count > 0)
        qsort(hops.at, hops.count, sizeof *hops.at, compare_hops);
    return hops;
}

static void delete_unused_hops(const struct own_routes *before, const struct own_routes *after)
{
    struct owned_hops old = hops_of(before);
    struct owned_hops used = hops_of(after);

    for (size_t i = 0; i < old.count; i++) {
        const struct owned_hop *owned = &old.at[i];
        RTM_NEXTHOP_INFO hop = hop_info(&owned->hop);

        if ((i == 0 || compare_hops(owned - 1, owned) != 0) &&
            (used.count == 0 || !bsearch(owned, used.at, used.count, sizeof *owned, compare_hops)))
            RtmDeleteNextHop(entity_of(owned->family, owned->protocol), NULL, &hop);
    }
    ARRAY_CLEAR(&old);
    ARRAY_CLEAR(&used);
}

void table_replace(struct own_routes *wanted)
{
    struct own_routes kept = {0};

    if (wanted->count > 0)
        qsort(wanted->at, wanted->count, sizeof *wanted->at, compare_routes);
    for (size_t i = 0; i < wanted->count; i++) {
        struct own_route route = wanted->at[i];
        const struct own_route *existing = search(&installed, &route);

        if (i > 0 && compare_routes(&wanted->at[i - 1], &route) == 0)
            continue;

        const DWORD status = existing ? NO_ERROR : install(&route);
        if (status == NO_ERROR)
            *ARRAY_ADD(&kept) = existing ? *existing : route;
        else
            log_error("rtm.dll refused the route to %s (%s)", prefix_to_text(&route.dest).text,
                      error_text(status).text);
    }
    for (size_t i = 0; i < installed.count; i++) {
        const struct own_route *route = &installed.at[i];
        RTM_ROUTE_CHANGE_FLAGS change = 0;

        if (!search(&kept, route))
            RtmDeleteRouteToDest(entity_of(route->dest.family, route->protocol), route->handle,
                                 &change);
    }
    delete_unused_hops(&installed, &kept);
    ARRAY_CLEAR(&installed);
    ARRAY_CLEAR(wanted);
    installed = kept;
}

static void append_hops(RTM_ENTITY_HANDLE entity, const RTM_ROUTE_INFO *info,
                        struct table_route route, struct table_routes *routes)
{
    const RTM_NEXTHOP_HANDLE *hops = info->NextHopsList.NextHops;

    if (info->NextHopsList.NumNextHops == 0)
        *ARRAY_ADD(routes) = route;
    for (size_t i = 0; i < info->NextHopsList.NumNextHops; i++) {
        RTM_NEXTHOP_INFO hop;

        if (RtmGetNextHopInfo(entity, hops[i], &hop) != NO_ERROR)
            continue;
        route.hop = (struct table_hop){host_of(from_net_address(&hop.NextHopAddress)), hop.Flags,
                                       hop.InterfaceIndex};
        *ARRAY_ADD(routes) = route;
        RtmReleaseNextHopInfo(entity, &hop);
    }
}

/* `protocol` is RTM_BEST_PROTOCOL for any owner, ANY_LEARNER, or a protocol of this process. */
static bool owner_is(const RTM_ENTITY_ID *owner, uint32_t protocol)
{
    if (protocol == ANY_LEARNER)
        return owner->EntityInstanceId != 0 || (owner->EntityProtocolId != PROTO_IP_LOCAL &&
                                                !is_static_protocol(owner->EntityProtocolId));
    return protocol == RTM_BEST_PROTOCOL ||
           (owner->EntityProtocolId == protocol && !RTM_IS_IMPORTED(owner->EntityInstanceId));
}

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

            chosen = owner_is(&owner.EntityId, protocol);
            if (chosen)
                append_hops(entity, info,
                            (struct table_route){.protocol = owner.EntityId.EntityProtocolId,
                                                 .dest = prefix,
                                                 .flags = info->Flags,
                                                 .metric = info->PrefInfo.Metric,
                                                 .hop.gateway = unspecified_address(prefix.family)},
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

void table_look_up_learned(const struct prefix *address, struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = entity_of(address->family, PROTO_IP_LOCAL);
    struct prefix wanted = *address;
    RTM_DEST_INFO dest;

    *routes = (struct table_routes){0};
    while (routes->count == 0) {
        RTM_NET_ADDRESS key = to_net_address(&wanted);

        if (RtmGetMostSpecificDestination(entity, &key, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                          &dest) != NO_ERROR)
            return;
        if (dest.DestAddress.NumBits == 0) {
            RtmReleaseDestInfo(entity, &dest);
            return;
        }
        wanted.length = (uint8_t)(dest.DestAddress.NumBits - 1);
        wanted = without_host_bits(wanted);
        append_best(entity, &dest, ANY_LEARNER, routes);
    }
}
