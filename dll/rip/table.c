/*
 * Registers with rtm.dll, and converts between our routes and its RTM_ROUTE_INFO. A route in no
 * view competes with none, so an offer's preference is free to hold the time when it was heard.
 */
#include "rip.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_BATCH = 32
};

struct table table;

UINT table_delivered(DWORD status, UINT count)
{
    return status == NO_ERROR || status == ERROR_NO_MORE_ITEMS ? count : 0;
}

RTM_NET_ADDRESS net_address_of(struct prefix prefix)
{
    RTM_NET_ADDRESS result = {.AddressFamily = AF_INET, .NumBits = prefix.length};
    const u_long bits = htonl(prefix.address);

    memcpy(result.AddrBits, &bits, sizeof bits);
    return result;
}

struct prefix prefix_of(const RTM_NET_ADDRESS *address)
{
    u_long bits;

    memcpy(&bits, address->AddrBits, sizeof bits);
    return (struct prefix){ntohl(bits), (uint8_t)address->NumBits};
}

RTM_NEXTHOP_HANDLE *hops_of(RTM_ROUTE_INFO *route)
{
    return (RTM_NEXTHOP_HANDLE *)((BYTE *)route + offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops));
}

struct hop hop_read(RTM_NEXTHOP_HANDLE handle)
{
    RTM_NEXTHOP_INFO info;

    if (RtmGetNextHopInfo(table.entity, handle, &info))
        return (struct hop){0};
    const struct hop hop = {info.InterfaceIndex, prefix_of(&info.NextHopAddress).address};
    RtmReleaseNextHopInfo(table.entity, &info);
    return hop;
}

RTM_NEXTHOP_INFO hop_describe(struct network *network, ip4_addr address)
{
    return (RTM_NEXTHOP_INFO){
        .NextHopAddress = net_address_of((struct prefix){address, 32}),
        .InterfaceIndex = network->local.iface_index,
        .EntitySpecificInfo = network,
    };
}

static DWORD WINAPI on_event(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID subject,
                             PVOID detail)
{
    RTM_NET_ADDRESS destination;

    (void)detail;
    if (type == RTM_CHANGE_NOTIFICATION) {
        /* The event only says that changes wait. The worker fetches them when it may send them. */
        SetEvent(router.wake);
        return NO_ERROR;
    }
    if (type == RTM_ROUTE_EXPIRED && !RtmGetRouteInfo(entity, subject, NULL, &destination))
        log_line(LOG_ROUTES, "%s timed out", prefix_text(prefix_of(&destination)).text);

    /* For an expired route, this answer has the table delete it and release its handle. */
    return ERROR_NOT_SUPPORTED;
}

DWORD table_open(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = MS_IP_RIP};
    RTM_REGN_PROFILE profile;

    table = (struct table){0};
    /* TRUE reserves a pointer of our own in every destination, for announce.c. */
    DWORD error = RtmRegisterEntity(&identity, NULL, on_event, TRUE, &profile, &table.entity);
    if (error)
        return error;

    table.batch = min(profile.MaxHandlesInEnum, MAX_BATCH);
    table.max_hops = profile.MaxNextHopsInRoute;
    /* RTM_SIZE_OF_ROUTE_INFO counts one handle too few. */
    table.route = malloc(RTM_SIZE_OF_ROUTE_INFO(profile.MaxNextHopsInRoute + 1));
    error = table.route
                ? RtmRegisterForChangeNotification(table.entity, RTM_VIEW_MASK_UCAST,
                                                   RTM_CHANGE_TYPE_BEST, NULL, &table.changes)
                : ERROR_NOT_ENOUGH_MEMORY;
    if (!error)
        error = RtmRegisterForChangeNotification(table.entity, RTM_VIEW_MASK_ANY,
                                                 RTM_CHANGE_TYPE_ALL, NULL, &table.any_changes);
    if (error)
        table_close();
    return error;
}

void table_close(void)
{
    if (table.changes)
        RtmDeregisterFromChangeNotification(table.entity, table.changes);
    if (table.any_changes)
        RtmDeregisterFromChangeNotification(table.entity, table.any_changes);
    RtmDeregisterEntity(table.entity); /* waits for a callback that is running */
    free(table.route);
}

RTM_ENUM_HANDLE walk_begin(void)
{
    RTM_ENUM_HANDLE walk;

    /* Only "any view" includes what is held down. The records then describe no view at all. */
    const DWORD error = RtmCreateDestEnum(table.entity, RTM_VIEW_MASK_ANY, RTM_ENUM_START, NULL,
                                          RTM_BEST_PROTOCOL, &walk);
    return error ? NULL : walk;
}

void walk_end(RTM_ENUM_HANDLE *walk)
{
    if (*walk)
        RtmDeleteEnumHandle(table.entity, *walk);
    *walk = NULL;
}

/* Passes the reference on to `dest`, or releases it. */
static void note_route(RTM_ROUTE_HANDLE handle, struct dest *dest)
{
    RTM_ROUTE_INFO *route = table.route;

    if (RtmGetRouteInfo(table.entity, handle, route, NULL)) {
        RtmReleaseRoutes(table.entity, 1, &handle);
        return;
    }
    const bool live = route->State == RTM_ROUTE_STATE_CREATED; /* and not held down */
    if (live && route->BelongsToViews != 0) {
        dest->best = (struct best){
            .handle = handle,
            .neighbour = route->Neighbour,
            .metric = route->PrefInfo.Metric,
            .tag = PtrToUshort(route->EntitySpecificInfo),
            .path_count = route->NextHopsList.NumNextHops,
        };
        memcpy(dest->best.gateways, hops_of(route), dest->best.path_count * sizeof(HANDLE));
    } else if (live && dest->offer_count < MAX_OFFERS) {
        dest->offers[dest->offer_count++] = (struct offer){
            .handle = handle,
            .neighbour = route->Neighbour,
            .gateway = route->NextHopsList.NextHops[0],
            .metric = route->PrefInfo.Metric,
            .advertised = route->Flags1,
            .tag = PtrToUshort(route->EntitySpecificInfo),
            .heard = route->PrefInfo.Preference,
        };
    } else {
        RtmReleaseRoutes(table.entity, 1, &handle);
    }
    RtmReleaseRouteInfo(table.entity, route);
}

void dest_read(struct prefix prefix, struct dest *dest)
{
    RTM_NET_ADDRESS address = net_address_of(prefix);
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    RTM_ENUM_HANDLE cursor = NULL;
    RTM_DEST_INFO record;

    dest->prefix = prefix;
    dest->best = (struct best){.metric = RIP_INFINITY};
    dest->offer_count = 0;
    if (RtmGetExactMatchDestination(table.entity, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_ANY,
                                    &record))
        return;
    DWORD status = RtmCreateRouteEnum(table.entity, record.DestHandle, RTM_VIEW_MASK_ANY,
                                      RTM_ENUM_OWN_ROUTES, NULL, RTM_MATCH_NONE, NULL, 0, &cursor);
    while (status == NO_ERROR) {
        UINT count = table.batch;

        status = RtmGetEnumRoutes(table.entity, cursor, &count, routes);
        for (UINT i = 0; i < table_delivered(status, count); i++)
            note_route(routes[i], dest);
    }
    walk_end(&cursor);
    RtmReleaseDestInfo(table.entity, &record);
}

void dest_release(struct dest *dest)
{
    for (size_t i = 0; i < dest->offer_count; i++) {
        if (dest->offers[i].handle)
            RtmReleaseRoutes(table.entity, 1, &dest->offers[i].handle);
    }
    if (dest->best.handle)
        RtmReleaseRoutes(table.entity, 1, &dest->best.handle);
}

/*
 * Left to itself, the table would update any route of ours from that neighbour, and an offer and
 * the best route have the same neighbour. A new route is added with no handle to release.
 */
static DWORD store(RTM_ROUTE_HANDLE handle, RTM_NET_ADDRESS *destination, RTM_ROUTE_INFO *route,
                   ULONG time_to_live, RTM_ROUTE_LIST_HANDLE list)
{
    RTM_ROUTE_CHANGE_FLAGS change = handle ? 0 : RTM_ROUTE_CHANGE_NEW;

    return RtmAddRouteToDest(table.entity, handle ? &handle : NULL, destination, route,
                             time_to_live, list, 0, NULL, &change);
}

DWORD offer_store(struct prefix prefix, const struct offer *offer, RTM_ROUTE_LIST_HANDLE list)
{
    const ULONG timeout = router.settings.timeout_ms;
    RTM_NET_ADDRESS address = net_address_of(prefix);
    RTM_ROUTE_INFO route = {
        .Neighbour = offer->neighbour,
        .Flags1 = offer->advertised,
        .Flags = RTM_ROUTE_FLAGS_REMOTE | RTM_ROUTE_FLAGS_INACTIVE,
        .PrefInfo = {.Metric = offer->metric, .Preference = offer->heard},
        .EntitySpecificInfo = UlongToPtr(offer->tag),
        .NextHopsList = {1, {offer->gateway}},
    };

    const DWORD error = store(offer->handle, &address, &route, timeout, list);
    if (error == ERROR_INVALID_HANDLE && offer->handle) /* the offer expired after it was read */
        return store(NULL, &address, &route, timeout, list);
    return error;
}

DWORD best_store(struct prefix prefix, const struct best *best)
{
    RTM_NET_ADDRESS address = net_address_of(prefix);
    RTM_ROUTE_INFO *route = table.route;

    *route = (RTM_ROUTE_INFO){
        .Neighbour = best->neighbour,
        .Flags = RTM_ROUTE_FLAGS_REMOTE,
        .PrefInfo.Metric = best->metric,
        .BelongsToViews = RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST,
        .EntitySpecificInfo = UlongToPtr(best->tag),
        .NextHopsList.NumNextHops = best->path_count,
    };
    memcpy(hops_of(route), best->gateways, best->path_count * sizeof *best->gateways);

    /* The manager fills in the preference: how RIP ranks among the protocols. */
    const DWORD error = router.manager.ValidateRoute(MS_IP_RIP, route, &address);
    return error ? error : store(best->handle, &address, route, INFINITE, NULL);
}

/* Deleting uses up our reference, unless it fails: the route may have just expired. */
void route_delete(RTM_ROUTE_HANDLE *route)
{
    RTM_ROUTE_CHANGE_FLAGS change;

    if (RtmDeleteRouteToDest(table.entity, *route, &change))
        RtmReleaseRoutes(table.entity, 1, route);
    *route = NULL;
}

uint32_t list_count(RTM_ROUTE_LIST_HANDLE list, uint32_t most)
{
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    RTM_ENUM_HANDLE cursor;
    uint32_t total = 0;

    if (RtmCreateRouteListEnum(table.entity, list, &cursor))
        return most;
    while (total < most) {
        UINT count = min(table.batch, most - total);

        if (RtmGetListEnumRoutes(table.entity, cursor, &count, routes) || count == 0)
            break;
        RtmReleaseRoutes(table.entity, count, routes);
        total += count;
    }
    RtmDeleteEnumHandle(table.entity, cursor);
    return total;
}

/* An offer that cannot be enumerated is left to time out. */
static void delete_offers(RTM_ROUTE_LIST_HANDLE list)
{
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    RTM_ENUM_HANDLE cursor;
    UINT count;

    if (RtmCreateRouteListEnum(table.entity, list, &cursor))
        return;
    /* A list, unlike the other enumerations, ends with an empty batch and no error. */
    do {
        count = table.batch;
        if (RtmGetListEnumRoutes(table.entity, cursor, &count, routes))
            break;
        for (UINT i = 0; i < count; i++)
            route_delete(&routes[i]);
    } while (count > 0);
    RtmDeleteEnumHandle(table.entity, cursor);
}

void list_delete(RTM_ROUTE_LIST_HANDLE list)
{
    delete_offers(list);
    RtmDeleteRouteList(table.entity, list);
}

void hops_delete(const struct network *network)
{
    RTM_NEXTHOP_HANDLE hops[MAX_BATCH];
    RTM_ENUM_HANDLE cursor = NULL;
    RTM_NEXTHOP_INFO *info;

    DWORD status = RtmCreateNextHopEnum(table.entity, RTM_ENUM_START, NULL, &cursor);
    while (status == NO_ERROR) {
        UINT count = table.batch;

        status = RtmGetEnumNextHops(table.entity, cursor, &count, hops);
        for (UINT i = 0; i < table_delivered(status, count); i++) {
            /* Deleting a hop uses up our reference. Every other hop must be released. */
            if (RtmGetNextHopPointer(table.entity, hops[i], &info) ||
                info->EntitySpecificInfo != network ||
                RtmDeleteNextHop(table.entity, hops[i], NULL))
                RtmReleaseNextHops(table.entity, 1, &hops[i]);
        }
    }
    walk_end(&cursor);
}
