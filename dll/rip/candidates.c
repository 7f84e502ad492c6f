/*
 * Converts between our routes and RTM_ROUTE_INFO. A route in no view competes with none, so an
 * offer's preference is free to hold when it was heard.
 */
#include "candidates.h"

#include "router.h"
#include "table.h"

#include <string.h>

static void note_chosen(RTM_ROUTE_HANDLE handle, RTM_ROUTE_INFO *route, Chosen *chosen)
{
    *chosen = (Chosen){
        .handle = handle,
        .neighbour = route->Neighbour,
        .metric = route->PrefInfo.Metric,
        .tag = PtrToUshort(route->EntitySpecificInfo),
        .path_count = route->NextHopsList.NumNextHops,
    };
    memcpy(chosen->gateways, table_hops(route), chosen->path_count * sizeof *chosen->gateways);
}

/* Takes over the reference. */
static void note_route(RTM_ROUTE_HANDLE handle, Candidates *candidates)
{
    RTM_ROUTE_INFO *route = table.route;

    if (RtmGetRouteInfo(table.entity, handle, route, NULL)) {
        RtmReleaseRoutes(table.entity, 1, &handle);
        return;
    }
    const bool live = route->State == RTM_ROUTE_STATE_CREATED; /* and not one that is held down */
    if (live && route->BelongsToViews != 0) {
        note_chosen(handle, route, &candidates->chosen);
    } else if (live && candidates->count < MAX_OFFERS) {
        candidates->offers[candidates->count++] = (Offer){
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

static void read_routes(RTM_DEST_HANDLE destination, Candidates *candidates)
{
    RTM_ROUTE_HANDLE routes[TABLE_MAX_BATCH];
    RTM_ENUM_HANDLE cursor;
    DWORD status;

    if (RtmCreateRouteEnum(table.entity, destination, RTM_VIEW_MASK_ANY, RTM_ENUM_OWN_ROUTES, NULL,
                           RTM_MATCH_NONE, NULL, 0, &cursor))
        return;
    do {
        UINT count = table.batch;

        status = RtmGetEnumRoutes(table.entity, cursor, &count, routes);
        for (UINT i = 0; i < table_delivered(status, count); i++)
            note_route(routes[i], candidates);
    } while (status == NO_ERROR);
    RtmDeleteEnumHandle(table.entity, cursor);
}

void candidates_read(Prefix destination, Candidates *candidates)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_DEST_INFO record;

    candidates->destination = destination;
    candidates->chosen = (Chosen){.metric = RIP_INFINITY};
    candidates->count = 0;
    if (RtmGetExactMatchDestination(table.entity, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_ANY,
                                    &record))
        return;
    read_routes(record.DestHandle, candidates);
    RtmReleaseDestInfo(table.entity, &record);
}

void candidates_release(Candidates *candidates)
{
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->offers[i].handle)
            RtmReleaseRoutes(table.entity, 1, &candidates->offers[i].handle);
    }
    if (candidates->chosen.handle)
        RtmReleaseRoutes(table.entity, 1, &candidates->chosen.handle);
}

/*
 * Left to itself the table would update any route of ours from that neighbour, and an offer and the
 * chosen route have the same one. For a new route we ask for no handle, so have none to release.
 */
static DWORD store(RTM_ROUTE_HANDLE handle, RTM_NET_ADDRESS *destination, RTM_ROUTE_INFO *route,
                   ULONG time_to_live, RTM_ROUTE_LIST_HANDLE list)
{
    RTM_ROUTE_CHANGE_FLAGS change = handle ? 0 : RTM_ROUTE_CHANGE_NEW;

    return RtmAddRouteToDest(table.entity, handle ? &handle : NULL, destination, route,
                             time_to_live, list, 0, NULL, &change);
}

DWORD candidates_store_offer(Prefix destination, const Offer *offer, RTM_ROUTE_LIST_HANDLE list)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_ROUTE_INFO route = {
        .Neighbour = offer->neighbour,
        .Flags1 = offer->advertised,
        .Flags = RTM_ROUTE_FLAGS_REMOTE | RTM_ROUTE_FLAGS_INACTIVE,
        .PrefInfo = {.Metric = offer->metric, .Preference = offer->heard},
        .EntitySpecificInfo = UlongToPtr(offer->tag),
        .NextHopsList = {1, {offer->gateway}},
    };

    const DWORD error = store(offer->handle, &address, &route, router.settings.timeout_ms, list);
    if (error == ERROR_INVALID_HANDLE && offer->handle) /* it has expired since it was read */
        return store(NULL, &address, &route, router.settings.timeout_ms, list);
    return error;
}

DWORD candidates_store_chosen(Prefix destination, const Chosen *chosen)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_ROUTE_INFO *route = table.route;

    *route = (RTM_ROUTE_INFO){
        .Neighbour = chosen->neighbour,
        .Flags = RTM_ROUTE_FLAGS_REMOTE,
        .PrefInfo.Metric = chosen->metric,
        .BelongsToViews = RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST,
        .EntitySpecificInfo = UlongToPtr(chosen->tag),
        .NextHopsList.NumNextHops = chosen->path_count,
    };
    memcpy(table_hops(route), chosen->gateways, chosen->path_count * sizeof *chosen->gateways);

    /* The manager fills in the preference: how RIP ranks among the protocols. */
    const DWORD error = router.manager.ValidateRoute(MS_IP_RIP, route, &address);
    return error ? error : store(chosen->handle, &address, route, INFINITE, NULL);
}

/* Deleting uses up our reference, unless it fails: the route may have just expired. */
void candidates_delete(RTM_ROUTE_HANDLE *route)
{
    RTM_ROUTE_CHANGE_FLAGS change;

    if (RtmDeleteRouteToDest(table.entity, *route, &change))
        RtmReleaseRoutes(table.entity, 1, route);
    *route = NULL;
}
