#include "api/rtmv1/clients.h"

#include <stdlib.h>

enum {
    MAX_LISTED = 100,
};

DWORD tested_family;
struct client alice;
struct client bob;

struct client client_join(DWORD protocol, DWORD flags)
{
    struct client client = {.signal = signal_create()};

    client.handle = RtmRegisterClient(tested_family, protocol, client.signal, flags);
    EXPECT(client.handle != NULL);
    return client;
}

void client_leave(struct client *client)
{
    if (client->handle)
        OK(RtmDeregisterClient(client->handle));
    if (client->signal)
        signal_close(client->signal);
    *client = (struct client){0};
}

void clients_setup(DWORD protocol_family)
{
    tested_family = protocol_family;
    alice = client_join(ALICE_PROTOCOL, 0);
    bob = client_join(BOB_PROTOCOL, 0);
}

void clients_teardown(void)
{
    client_leave(&alice);
    client_leave(&bob);
}

DWORD ipv4(uint8_t a, uint8_t b, uint8_t c, uint8_t d)
{
    return (DWORD)d << 24 | (DWORD)c << 16 | (DWORD)b << 8 | a;
}

union any_route route_from(const struct sketch *sketch)
{
    union any_route route;

    memset(&route, 0, sizeof route);
    route.ip.RR_RoutingProtocol = sketch->protocol;
    route.ip.RR_InterfaceID = sketch->interface_id;
    if (tested_family == IP) {
        route.ip.RR_Network =
            (IP_NETWORK){__builtin_bswap32(sketch->network << 8), ipv4(255, 255, 255, 0)};
        route.ip.RR_NextHopAddress.N_NetNumber = ipv4(192, 0, 2, sketch->next_hop);
        route.ip.RR_FamilySpecificData.FSD_Metric = sketch->cost;
    } else {
        route.ipx.RR_Network.N_NetNumber = sketch->network;
        route.ipx.RR_NextHopAddress = (IPX_NEXT_HOP_ADDRESS){{2, 0, 0, 0, 0, sketch->next_hop}};
        route.ipx.RR_FamilySpecificData.FSD_TickCount = sketch->cost;
    }
    return route;
}

size_t route_size(void)
{
    return tested_family == IP ? sizeof(RTM_IP_ROUTE) : sizeof(RTM_IPX_ROUTE);
}

uint32_t network_of(const union any_route *route)
{
    return tested_family == IP ? __builtin_bswap32(route->ip.RR_Network.N_NetNumber) >> 8
                               : route->ipx.RR_Network.N_NetNumber;
}

uint32_t cost_of(const union any_route *route)
{
    return tested_family == IP ? route->ip.RR_FamilySpecificData.FSD_Metric
                               : route->ipx.RR_FamilySpecificData.FSD_TickCount;
}

struct outcome {
    DWORD flags;
    union any_route current;
    union any_route previous;
};

static void append_outcome(struct text *text, const struct outcome *outcome)
{
    const bool has_previous = !UNTOUCHED(outcome->previous);

    EXPECT_EQ(!UNTOUCHED(outcome->current), (outcome->flags & RTM_CURRENT_BEST_ROUTE) != 0);
    EXPECT(!has_previous || (outcome->flags & RTM_PREVIOUS_BEST_ROUTE));
    if (outcome->flags == RTM_NO_CHANGE)
        append_word(text, "=");
    else if (outcome->flags == RTM_ROUTE_ADDED)
        append_word(text, "+%u", cost_of(&outcome->current));
    else if (outcome->flags == RTM_ROUTE_DELETED && has_previous)
        append_word(text, "-%u", cost_of(&outcome->previous));
    else if (outcome->flags == RTM_ROUTE_DELETED)
        append_word(text, "-");
    else if (has_previous)
        append_word(text, "%u>%u", cost_of(&outcome->previous), cost_of(&outcome->current));
    else
        append_word(text, ">%u", cost_of(&outcome->current));
    EXPECT(outcome->flags <= RTM_ROUTE_CHANGED);
}

struct text put_route(HANDLE client, union any_route *route, DWORD time_to_live)
{
    struct text text = {0};
    struct outcome outcome;

    POISON(outcome);
    OK(RtmAddRoute(client, route, time_to_live, &outcome.flags, &outcome.current,
                   &outcome.previous));
    append_outcome(&text, &outcome);
    return text;
}

struct text drop_route(HANDLE client, union any_route *route)
{
    struct text text = {0};
    struct outcome outcome;

    POISON(outcome);
    OK(RtmDeleteRoute(client, route, &outcome.flags, &outcome.current));
    append_outcome(&text, &outcome);
    return text;
}

struct text messages_of(struct client client)
{
    struct text text = {0};
    DWORD result;

    do {
        struct outcome outcome;

        POISON(outcome);
        result = RtmDequeueRouteChangeMessage(client.handle, &outcome.flags, &outcome.current,
                                              &outcome.previous);
        if (result == ERROR_NO_MESSAGES && text.chars[0] == '\0')
            break;
        EXPECT(result == NO_ERROR || result == ERROR_MORE_MESSAGES);
        append_outcome(&text, &outcome);
    } while (result == ERROR_MORE_MESSAGES);
    return text;
}

union any_route best_route(uint32_t network)
{
    union any_route best;

    POISON(best);
    EXPECT(RtmIsRoute(tested_family, &SKETCH(network)->ip.RR_Network, &best));
    return best;
}

static int by_value(const void *left, const void *right)
{
    return (int)*(const uint32_t *)left - (int)*(const uint32_t *)right;
}

struct text rest_of(HANDLE enumeration)
{
    uint32_t costs[MAX_LISTED] = {0};
    struct text text = {0};
    union any_route route;
    size_t count = 0;

    while (count < MAX_LISTED && RtmEnumerateGetNextRoute(enumeration, &route) == NO_ERROR)
        costs[count++] = cost_of(&route);
    FAILS(RtmEnumerateGetNextRoute(enumeration, &route), ERROR_NO_MORE_ROUTES);
    OK(RtmCloseEnumerationHandle(enumeration));
    qsort(costs, count, sizeof costs[0], by_value);
    for (size_t i = 0; i < count; i++)
        append_word(&text, "%u", costs[i]);
    return text;
}

struct text enumerate(DWORD flags, union any_route *criteria)
{
    HANDLE enumeration = RtmCreateEnumerationHandle(tested_family, flags, criteria);

    if (!enumeration) {
        EXPECT_EQ(GetLastError(), ERROR_NO_ROUTES);
        return (struct text){0};
    }

    const struct text text = rest_of(enumeration);

    EXPECT(text.chars[0] != '\0');
    return text;
}

struct text in_order(DWORD flags, union any_route *criteria)
{
    union any_route route = criteria ? *criteria : *SKETCH(0);
    struct text text = {0};
    DWORD result = RtmGetFirstRoute(tested_family, flags, &route);

    for (; result == NO_ERROR; result = RtmGetNextRoute(tested_family, flags, &route))
        append_word(&text, "%u", cost_of(&route));
    EXPECT_EQ(result, ERROR_NO_ROUTES);
    return text;
}
