/* Searches in a network with so many routes that they are kept sorted. */
#include "api/rtmv1/clients.h"

enum {
    INTERFACES = 6,
    NEXT_HOPS = 8,
    /* A place is an owner, an interface and a next hop, in the order of RtmGetNextRoute. */
    PLACES = 2 * INTERFACES * NEXT_HOPS,
    NETWORKS = 2,
};

static uint16_t costs[NETWORKS][PLACES]; /* 0 where there is no route */

static union any_route route_at(uint32_t network, uint32_t place)
{
    return *SKETCH(network, costs[network][place], place / NEXT_HOPS % INTERFACES,
                   (uint8_t)(place % NEXT_HOPS),
                   place < PLACES / 2 ? ALICE_PROTOCOL : BOB_PROTOCOL);
}

static void set_cost(uint32_t network, uint32_t place, uint16_t cost)
{
    HANDLE owner = place < PLACES / 2 ? alice.handle : bob.handle;
    const bool was_there = costs[network][place] != 0;

    costs[network][place] = cost;

    union any_route route = route_at(network, place);

    if (cost != 0)
        OK(RtmAddRoute(owner, &route, INFINITE, NULL, NULL, NULL));
    else if (was_there)
        OK(RtmDeleteRoute(owner, &route, NULL, NULL));
}

static bool is_chosen(DWORD flags, const union any_route *route, const union any_route *criteria)
{
    return cost_of(route) != 0 &&
           (!(flags & THIS_NETWORK) || network_of(route) == network_of(criteria)) &&
           (!(flags & THIS_INTERFACE) || route->ip.RR_InterfaceID == criteria->ip.RR_InterfaceID) &&
           (!(flags & THIS_PROTOCOL) ||
            route->ip.RR_RoutingProtocol == criteria->ip.RR_RoutingProtocol);
}

/* `from` counts the places of all networks. */
static void expect_found(DWORD(WINAPI *search)(DWORD, DWORD, void *), DWORD flags,
                         union any_route criteria, uint32_t from)
{
    for (; from < NETWORKS * PLACES; from++) {
        const union any_route expected = route_at(from / PLACES, from % PLACES);

        if (is_chosen(flags, &expected, &criteria)) {
            OK(search(tested_family, flags, &criteria));
            EXPECT_EQ(cost_of(&criteria), cost_of(&expected));
            return;
        }
    }
    FAILS(search(tested_family, flags, &criteria), ERROR_NO_ROUTES);
}

FOR_BOTH(INFERRED, searches_follow_each_change_as_networks_fill_up_and_empty)
{
    static const DWORD filters[] = {0, THIS_INTERFACE, THIS_PROTOCOL,
                                    THIS_INTERFACE | THIS_PROTOCOL};
    struct random draws = {1};

    for (uint16_t step = 1; step < 4000; step++) {
        const uint32_t network = random_below(&draws, NETWORKS);
        const uint32_t place = random_below(&draws, PLACES);
        const DWORD flags = filters[step % COUNT_OF(filters)] | (step % 3 ? 0 : THIS_NETWORK);

        note_case("step %u", step);
        set_cost(random_below(&draws, NETWORKS), random_below(&draws, PLACES), step % 5 ? step : 0);
        for (uint32_t i = 0; step % 1000 == 0 && i < PLACES; i++)
            set_cost(network, i, 0);
        expect_found(RtmGetFirstRoute, flags, route_at(network, place), 0);
        expect_found(RtmGetNextRoute, flags, route_at(network, place),
                     network * PLACES + place + 1);
    }
    for (uint32_t i = 0; i < NETWORKS * PLACES; i++)
        set_cost(i / PLACES, i % PLACES, 0);
}

static uint32_t first_cost(void)
{
    union any_route route = *SKETCH(0);

    OK(RtmGetFirstRoute(IP, 0, &route));
    return cost_of(&route);
}

FOR_IP(INFERRED, of_a_crowds_rtmv2_routes_with_one_key_only_the_best_unicast_one_is_found)
{
    for (uint32_t i = 0; i < PLACES; i++)
        PUT(bob, 1, 100, 1, (uint8_t)i);

    RTM_ROUTE_HANDLE first = ADD_ANOTHER("0.0.1.0/24", .metric = 5);

    EXPECT_EQ(first_cost(), 5);

    RTM_ROUTE_HANDLE second = ADD_ANOTHER("0.0.1.0/24", .metric = 3);
    union any_route route = *SKETCH(0);

    EXPECT_EQ(first_cost(), 3);
    OK(RtmGetFirstRoute(IP, 0, &route));
    OK(RtmGetNextRoute(IP, 0, &route));
    EXPECT_EQ(cost_of(&route), 100);
    UPDATE(second, .metric = 7);
    EXPECT_EQ(first_cost(), 5);
    UPDATE(first, .metric = 5, .views = MCAST);
    EXPECT_EQ(first_cost(), 7);
    delete_route(self, second);
    EXPECT_EQ(first_cost(), 100);
}
