/* Reads routes out of rtm.dll's table, and resolves gateways by them. */
#include "rtmhost/routes/lookup.h"

#include <rtmimport.h>
#include <string.h>

#include "lib/net/net_address.h"

/* Stands for every owner but the manager. No protocol can have this id. */
#define ANY_LEARNER ((uint32_t)IPRTRMGR_PID)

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
    RTM_ROUTE_INFO *info =
        allocate_zeroed(sizeof *info + table_max_hops() * sizeof(RTM_NEXTHOP_HANDLE));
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
                                                 .hop.gateway = zero_address(prefix.family)},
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

/* Whether the list has all the routes of an address above `first`, now that `next` has come. */
static bool has_passed(const struct table_routes *routes, const struct prefix *first,
                       const RTM_DEST_INFO *next)
{
    const uint8_t *last =
        routes->count > 0 ? routes->at[routes->count - 1].dest.bytes : first->bytes;
    const size_t size = address_size(first->family);

    return memcmp(last, first->bytes, size) > 0 &&
           memcmp(last, next->DestAddress.AddrBits, size) != 0;
}

static bool list_from(const struct prefix *first, uint32_t protocol, bool to_the_end,
                      struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = table_entity(first->family, PROTO_IP_LOCAL);
    RTM_NET_ADDRESS start = to_net_address(first);
    RTM_ENUM_HANDLE walk = NULL;
    DWORD status = RtmCreateDestEnum(entity, RTM_VIEW_MASK_UCAST,
                                     RTM_ENUM_ALL_DESTS | RTM_ENUM_NEXT, &start, protocol, &walk);

    *routes = (struct table_routes){0};
    if (status != NO_ERROR)
        return false;
    while (status == NO_ERROR) {
        RTM_DEST_INFO dest;
        UINT count = 1;

        status = RtmGetEnumDests(entity, walk, &count, &dest);
        if (count != 1 || (status != NO_ERROR && status != ERROR_NO_MORE_ITEMS))
            continue;
        if (to_the_end || !has_passed(routes, first, &dest)) {
            append_best(entity, &dest, protocol, routes);
        } else {
            RtmReleaseDestInfo(entity, &dest);
            status = ERROR_NO_MORE_ITEMS;
        }
    }
    RtmDeleteEnumHandle(entity, walk);
    return status == ERROR_NO_MORE_ITEMS;
}

bool lookup_all(enum family family, uint32_t protocol, struct table_routes *routes)
{
    return list_from(&(struct prefix){.family = (uint8_t)family}, protocol, true, routes);
}

bool lookup_around(const struct prefix *address, struct table_routes *routes)
{
    struct prefix first = *address;

    /* Of the destinations with one address, the shortest comes first. */
    while (first.length > 0 &&
           !(first.bytes[(first.length - 1) / 8] & 0x80 >> (first.length - 1) % 8))
        first.length--;
    return list_from(&first, RTM_BEST_PROTOCOL, false, routes);
}

void lookup_address(const struct prefix *address, struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = table_entity(address->family, PROTO_IP_LOCAL);
    RTM_NET_ADDRESS wanted = to_net_address(address);
    RTM_DEST_INFO dest;

    *routes = (struct table_routes){0};
    if (RtmGetMostSpecificDestination(entity, &wanted, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                      &dest) == NO_ERROR)
        append_best(entity, &dest, RTM_BEST_PROTOCOL, routes);
}

/*
 * The longest match among the routes that are not the manager's own, so that no static route can
 * come to rely on itself. A default route does not count.
 */
static void lookup_learned(const struct prefix *address, struct table_routes *routes)
{
    RTM_ENTITY_HANDLE entity = table_entity(address->family, PROTO_IP_LOCAL);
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
        wanted = prefix_cut(wanted, (uint8_t)(dest.DestAddress.NumBits - 1));
        append_best(entity, &dest, ANY_LEARNER, routes);
    }
}

/* A struct gateway begins with its address, so this function compares gateways too. */
static int compare_addresses(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct prefix));
}

static struct table_hops resolve(const struct prefix *address)
{
    struct table_routes routes;
    struct table_hops hops = {0};

    lookup_learned(address, &routes);
    for (size_t i = 0; i < routes.count; i++) {
        struct table_hop hop = routes.at[i].hop;
        const bool is_on_link = prefix_is_zero(&hop.gateway);

        if ((routes.at[i].flags & RTM_ROUTE_FLAGS_FORWARDING) ||
            (hop.flags & RTM_NEXTHOP_FLAGS_DOWN) || (is_on_link && hop.interface_index == 0))
            continue;
        if (is_on_link)
            hop.gateway = *address;
        table_hops_add(&hops, &hop);
    }
    ARRAY_CLEAR(&routes);
    return hops;
}

bool gateways_resolve(struct gateways *gateways)
{
    bool changed = false;

    for (size_t i = 0; i < gateways->count; i++) {
        const struct table_hops hops = resolve(&gateways->at[i].address);

        changed |= memcmp(&hops, &gateways->at[i].hops, sizeof hops) != 0;
        gateways->at[i].hops = hops;
    }
    return changed;
}

void gateways_set(struct gateways *gateways, struct addresses *addresses)
{
    ARRAY_CLEAR(gateways);
    if (addresses->count > 0)
        qsort(addresses->at, addresses->count, sizeof *addresses->at, compare_addresses);
    for (size_t i = 0; i < addresses->count; i++) {
        if (i == 0 || !prefix_equal(&addresses->at[i - 1], &addresses->at[i]))
            ARRAY_ADD(gateways)->address = addresses->at[i];
    }
    gateways_resolve(gateways);
}

void gateways_add_hops(const struct gateways *gateways, const struct prefix *address,
                       struct table_hops *hops)
{
    const struct gateway *gateway =
        gateways->count > 0
            ? bsearch(address, gateways->at, gateways->count, sizeof *gateway, compare_addresses)
            : NULL;

    for (size_t i = 0; gateway && i < gateway->hops.count; i++)
        table_hops_add(hops, &gateway->hops.at[i]);
}
