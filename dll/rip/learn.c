/*
 * Adds and withdraws learned routes. Each link keeps its routes in a route list, so that they can
 * all be deleted when it closes.
 */
#include "learn.h"

#include "log.h"
#include "router.h"
#include "table.h"

/* A next hop is known by its address and interface. We note in it which link made it. */
static RTM_NEXTHOP_INFO describe_hop(Link *link, Address address)
{
    return (RTM_NEXTHOP_INFO){
        .NextHopAddress = net_address_of((Prefix){address, 32}),
        .InterfaceIndex = link->local.interface_index,
        .EntitySpecificInfo = link,
    };
}

/* Finds or adds the hop. The caller releases the handle. */
static DWORD take_hop(Link *link, Address address, RTM_NEXTHOP_HANDLE *hop)
{
    RTM_NEXTHOP_INFO info = describe_hop(link, address);
    RTM_NEXTHOP_CHANGE_FLAGS change;

    *hop = NULL; /* a handle here would mean "update this one" */
    return RtmAddNextHop(table.entity, &info, hop, &change);
}

static DWORD store_route(const Link *link, const LearnedRoute *learned,
                         RTM_NEXTHOP_HANDLE neighbour, RTM_NEXTHOP_HANDLE gateway)
{
    RTM_NET_ADDRESS destination = net_address_of(learned->destination);
    RTM_ROUTE_CHANGE_FLAGS change = 0;
    RTM_ROUTE_INFO route = {
        .Neighbour = neighbour,
        .Flags = RTM_ROUTE_FLAGS_REMOTE,
        .PrefInfo.Metric = learned->metric,
        .BelongsToViews = RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST,
        .EntitySpecificInfo = UlongToPtr(learned->tag),
        .NextHopsList = {1, {gateway}},
    };

    /* The manager fills in the preference: how RIP ranks among the protocols. */
    DWORD error = router.manager.ValidateRoute(MS_IP_RIP, &route, &destination);
    if (error)
        return error;

    /* We ask for no handle, so there is none to release. The route stays all the same. */
    error = RtmAddRouteToDest(table.entity, NULL, &destination, &route, router.settings.timeout_ms,
                              link->routes, 0, NULL, &change);
    if (!error && (change & RTM_ROUTE_CHANGE_NEW))
        log_line(LOG_ROUTES, "%s via %s, metric %u", prefix_text(learned->destination).text,
                 address_text(learned->gateway).text, learned->metric);
    return error;
}

static DWORD add_route(Link *link, const LearnedRoute *learned)
{
    RTM_NEXTHOP_HANDLE neighbour, gateway;

    DWORD error = take_hop(link, learned->neighbour, &neighbour);
    if (error)
        return error;

    error = take_hop(link, learned->gateway, &gateway);
    if (!error) {
        error = store_route(link, learned, neighbour, gateway);
        RtmReleaseNextHops(table.entity, 1, &gateway);
    }
    RtmReleaseNextHops(table.entity, 1, &neighbour);
    return error;
}

/* Deleting uses up our reference, unless it fails: the route may have just expired. */
static void delete_route(RTM_ROUTE_HANDLE route)
{
    RTM_ROUTE_CHANGE_FLAGS change;

    if (RtmDeleteRouteToDest(table.entity, route, &change))
        RtmReleaseRoutes(table.entity, 1, &route);
}

static void withdraw_route(Link *link, const LearnedRoute *learned)
{
    RTM_NET_ADDRESS destination = net_address_of(learned->destination);
    RTM_NEXTHOP_INFO wanted = describe_hop(link, learned->neighbour);
    RTM_NEXTHOP_HANDLE neighbour = NULL;
    RTM_ROUTE_HANDLE route = NULL;

    if (RtmFindNextHop(table.entity, &wanted, &neighbour, NULL))
        return;

    /* The criteria going in, and the route found coming out. */
    *table.route = (RTM_ROUTE_INFO){.RouteOwner = table.entity, .Neighbour = neighbour};
    if (!RtmGetExactMatchRoute(table.entity, &destination, RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR,
                               table.route, 0, RTM_VIEW_MASK_UCAST, &route)) {
        RtmReleaseRouteInfo(table.entity, table.route);
        delete_route(route);
        log_line(LOG_ROUTES, "%s withdrawn by %s", prefix_text(learned->destination).text,
                 address_text(learned->neighbour).text);
    }
    RtmReleaseNextHops(table.entity, 1, &neighbour);
}

void learn_route(Link *link, const LearnedRoute *learned)
{
    if (learned->metric >= RIP_INFINITY) {
        withdraw_route(link, learned);
        return;
    }
    const DWORD error = add_route(link, learned);
    if (error)
        log_rate_limited("cannot store %s: error %lu", prefix_text(learned->destination).text,
                         error);
}

DWORD learn_begin(Link *link)
{
    return RtmCreateRouteList(table.entity, &link->routes);
}

static void delete_routes(const Link *link)
{
    RTM_ROUTE_HANDLE routes[TABLE_MAX_BATCH];
    RTM_ENUM_HANDLE cursor;
    UINT count;

    if (RtmCreateRouteListEnum(table.entity, link->routes, &cursor))
        return; /* they will time out */
    /* A list, unlike the other enumerations, ends with an empty batch and no error. */
    do {
        count = table.batch;
        if (RtmGetListEnumRoutes(table.entity, cursor, &count, routes))
            break;
        for (UINT i = 0; i < count; i++)
            delete_route(routes[i]);
    } while (count > 0);
    RtmDeleteEnumHandle(table.entity, cursor);
}

/* Either way our reference is gone afterwards. */
static void delete_hop_if_of(const Link *link, RTM_NEXTHOP_HANDLE hop)
{
    RTM_NEXTHOP_INFO *stored;

    if (RtmGetNextHopPointer(table.entity, hop, &stored) || stored->EntitySpecificInfo != link ||
        RtmDeleteNextHop(table.entity, hop, NULL))
        RtmReleaseNextHops(table.entity, 1, &hop);
}

static void delete_hops(const Link *link)
{
    RTM_NEXTHOP_HANDLE hops[TABLE_MAX_BATCH];
    RTM_ENUM_HANDLE cursor;
    DWORD status;

    if (RtmCreateNextHopEnum(table.entity, RTM_ENUM_START, NULL, &cursor))
        return;
    do {
        UINT count = table.batch;

        status = RtmGetEnumNextHops(table.entity, cursor, &count, hops);
        for (UINT i = 0; i < table_delivered(status, count); i++)
            delete_hop_if_of(link, hops[i]);
    } while (status == NO_ERROR);
    RtmDeleteEnumHandle(table.entity, cursor);
}

void learn_end(Link *link)
{
    delete_routes(link);
    RtmDeleteRouteList(table.entity, link->routes);
    delete_hops(link);
}
