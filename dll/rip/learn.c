/*
 * Adds and withdraws offers. Each link keeps its offers in a route list, so that they can all be
 * deleted when it closes.
 */
#include "learn.h"

#include "candidates.h"
#include "log.h"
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

static Offer *offer_from(Candidates *candidates, RTM_NEXTHOP_HANDLE neighbour)
{
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->offers[i].neighbour == neighbour)
            return &candidates->offers[i];
    }
    return NULL;
}

/* Among too many offers, a new one takes the place of the worst, if it is better. */
static bool make_room(Candidates *candidates, uint32_t metric)
{
    Offer *worst = candidates->offers;

    if (candidates->count < MAX_OFFERS)
        return true;
    for (size_t i = 1; i < candidates->count; i++) {
        if (candidates->offers[i].metric > worst->metric)
            worst = &candidates->offers[i];
    }
    if (worst->metric <= metric)
        return false;
    candidates_delete(&worst->handle);
    return true;
}

static DWORD store_offer(const Link *link, Candidates *candidates, Offer *offer)
{
    const Offer *before = offer_from(candidates, offer->neighbour);

    if (before)
        offer->handle = before->handle;
    else if (!make_room(candidates, offer->metric))
        return NO_ERROR;
    return candidates_store_offer(candidates->destination, offer, link->routes);
}

static DWORD add_offer(Link *link, const LearnedRoute *learned, Candidates *candidates)
{
    Offer offer = {
        .metric = learned->metric + link->settings.cost,
        .advertised = learned->metric,
        .tag = learned->tag,
        .heard = GetTickCount(),
    };

    DWORD error = take_hop(link, learned->neighbour, &offer.neighbour);
    if (error)
        return error;

    error = take_hop(link, learned->gateway, &offer.gateway);
    if (!error) {
        error = store_offer(link, candidates, &offer);
        RtmReleaseNextHops(table.entity, 1, &offer.gateway);
    }
    RtmReleaseNextHops(table.entity, 1, &offer.neighbour);
    return error;
}

static void withdraw_offer(Link *link, const LearnedRoute *learned, Candidates *candidates)
{
    RTM_NEXTHOP_INFO wanted = describe_hop(link, learned->neighbour);
    RTM_NEXTHOP_HANDLE neighbour = NULL;

    if (RtmFindNextHop(table.entity, &wanted, &neighbour, NULL))
        return;

    Offer *offer = offer_from(candidates, neighbour);
    if (offer) {
        candidates_delete(&offer->handle);
        log_line(LOG_ROUTES, "%s withdrawn by %s", prefix_text(learned->destination).text,
                 address_text(learned->neighbour).text);
    }
    RtmReleaseNextHops(table.entity, 1, &neighbour);
}

void learn_route(Link *link, const LearnedRoute *learned)
{
    Candidates candidates;
    DWORD error = NO_ERROR;

    candidates_read(learned->destination, &candidates);
    if (learned->metric + link->settings.cost >= RIP_INFINITY)
        withdraw_offer(link, learned, &candidates);
    else
        error = add_offer(link, learned, &candidates);
    candidates_release(&candidates);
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
            candidates_delete(&routes[i]);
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
