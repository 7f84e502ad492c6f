/* Enumerations and look-ups. */
#include "api/rtmv1/clients.h"

/* Their costs are 2 6 4 1 3 5 7 in the table's order. */
static void add_seven_routes(void)
{
    PUT(bob, 256, 7, 1, 1);
    PUT(bob, 1, 1, 1, 1);
    PUT(alice, 2, 3, 256, 1);
    PUT(alice, 1, 4, 256, 0);
    PUT(bob, 2, 5, 256, 1);
    PUT(alice, 1, 6, 1, 200);
    PUT(alice, 1, 2, 1, 1);
}

FOR_BOTH(DOCUMENTED, routes_come_by_network_protocol_interface_and_next_hop)
{
    add_seven_routes();
    EXPECT_TEXT(in_order(0, NULL), "2 6 4 1 3 5 7");
    EXPECT_TEXT(enumerate(0, SKETCH(0)), "1 2 3 4 5 6 7");
}

static void expect_chosen(DWORD flags, const char *sorted, const char *ordered)
{
    union any_route criteria = *SKETCH(1, .interface_id = 256, .protocol = ALICE_PROTOCOL);

    note_case("flags %u", (unsigned)flags);
    EXPECT_TEXT(enumerate(flags, &criteria), sorted);
    EXPECT_TEXT(in_order(flags, &criteria), ordered);
}

FOR_BOTH(DOCUMENTED, each_filter_keeps_its_routes)
{
    add_seven_routes();
    expect_chosen(THIS_NETWORK, "1 2 4 6", "2 6 4 1");
    expect_chosen(THIS_INTERFACE, "3 4 5", "4 3 5");
    expect_chosen(THIS_PROTOCOL, "2 3 4 6", "2 6 4 3");
    expect_chosen(BEST_ROUTES, "1 3 7", "1 3 7");
}

FOR_BOTH(INFERRED, all_filters_must_hold_and_best_means_in_the_whole_table)
{
    union any_route route = *SKETCH(2, .interface_id = 256, .protocol = BOB_PROTOCOL);

    add_seven_routes();
    expect_chosen(THIS_INTERFACE | THIS_PROTOCOL, "3 4", "4 3");
    expect_chosen(THIS_PROTOCOL | BEST_ROUTES, "3", "3");
    expect_chosen(THIS_NETWORK | THIS_PROTOCOL | BEST_ROUTES, "", "");
    OK(RtmGetSpecificRoute(tested_family, &route));
    EXPECT_EQ(cost_of(&route), 5);
}

FOR_IP(INFERRED, networks_sort_by_address_as_written_and_then_shorter_mask_first)
{
    const IP_NETWORK sorted[] = {
        {0, 0},
        {ipv4(9, 200, 0, 0), ipv4(255, 255, 0, 0)},
        {ipv4(10, 0, 0, 0), ipv4(254, 0, 0, 0)},
        {ipv4(10, 0, 0, 0), ipv4(255, 255, 128, 0)},
        {ipv4(10, 0, 0, 1), UINT32_MAX},
        {ipv4(200, 1, 0, 0), ipv4(255, 255, 0, 0)},
        {UINT32_MAX, UINT32_MAX},
    };

    for (uint16_t i = COUNT_OF(sorted); i-- > 0;) {
        union any_route route = *SKETCH(0, i);

        route.ip.RR_Network = sorted[i];
        put_route(alice.handle, &route, INFINITE);
    }
    EXPECT_TEXT(in_order(0, NULL), "0 1 2 3 4 5 6");
}

FOR_BOTH(INFERRED, the_next_route_follows_a_position_that_is_not_in_the_table)
{
    union any_route route = *SKETCH(1, 0, 1, 100, ALICE_PROTOCOL);

    add_seven_routes();
    OK(RtmGetNextRoute(tested_family, 0, &route));
    EXPECT_EQ(cost_of(&route), 6);
    route = *SKETCH(100, .protocol = CAROL_PROTOCOL);
    OK(RtmGetNextRoute(tested_family, 0, &route));
    EXPECT_EQ(cost_of(&route), 7);
    DROP(bob, 256, 7, 1, 1);
    FAILS(RtmGetNextRoute(tested_family, 0, &route), ERROR_NO_ROUTES);
    EXPECT_EQ(cost_of(&route), 7);
}

FOR_BOTH(DOCUMENTED, only_exactly_that_network_is_a_route_and_networks_are_counted_once)
{
    union any_route best;

    GIVES(RtmGetNetworkCount(tested_family), 0, NO_ERROR);
    add_seven_routes();
    best = best_route(2);
    EXPECT_EQ(cost_of(&best), 3);
    GIVES(RtmIsRoute(tested_family, &SKETCH(3)->ip.RR_Network, &best), FALSE, NO_ERROR);
    EXPECT_EQ(RtmGetNetworkCount(tested_family), 3);
    client_leave(&bob);
    EXPECT_EQ(RtmGetNetworkCount(tested_family), 2);
}

FOR_IP(INFERRED, a_look_up_gives_the_best_route_of_the_longest_network)
{
    union any_route route = *SKETCH(0, 9);

    route.ip.RR_Network.N_NetMask = ipv4(255, 0, 0, 0);
    put_route(alice.handle, &route, INFINITE);
    add_seven_routes();
    EXPECT(RtmLookupIPDestination(ipv4(0, 0, 2, 77), &route.ip));
    EXPECT_EQ(cost_of(&route), 3);
    EXPECT(RtmLookupIPDestination(ipv4(0, 0, 3, 77), &route.ip));
    EXPECT_EQ(cost_of(&route), 9);
    POISON(route);
    GIVES(RtmLookupIPDestination(ipv4(1, 0, 2, 77), &route.ip), FALSE, NO_ERROR);
    GIVES(RtmIsRoute(IP, &SKETCH(3)->ip.RR_Network, &route), FALSE, NO_ERROR);
    EXPECT(UNTOUCHED(route));
}

FOR_BOTH(INFERRED, a_table_that_nobody_is_in_reads_as_empty)
{
    union any_route route = *SKETCH(1);

    PUT(alice, 1, 5);
    EXPECT_EQ(RtmGetNetworkCount(tested_family), 1);
    clients_teardown();
    fixture_teardown();
    GIVES(RtmGetNetworkCount(tested_family), 0, NO_ERROR);
    GIVES(RtmIsRoute(tested_family, &route.ip.RR_Network, NULL), FALSE, NO_ERROR);
    GIVES(RtmLookupIPDestination(ipv4(0, 0, 1, 1), NULL), FALSE, NO_ERROR);
    GIVES(RtmCreateEnumerationHandle(tested_family, 0, NULL), NULL, ERROR_NO_ROUTES);
    FAILS(RtmGetFirstRoute(tested_family, 0, &route), ERROR_NO_ROUTES);
    FAILS(RtmGetNextRoute(tested_family, 0, &route), ERROR_NO_ROUTES);
}

FOR_BOTH(INFERRED, an_enumeration_does_not_see_later_changes)
{
    add_seven_routes();

    HANDLE enumeration = RtmCreateEnumerationHandle(tested_family, BEST_ROUTES, NULL);

    PUT(bob, 2, 0, 256, 1);
    DROP(bob, 256, 7, 1, 1);
    PUT(bob, 300, 8);
    EXPECT_TEXT(rest_of(enumeration), "1 3 7");
}

FOR_BOTH(INFERRED, an_enumeration_outlives_its_table_and_ignores_the_next_one)
{
    enum {
        COUNT = 1000
    };
    bool seen[COUNT] = {false};
    union any_route route;

    for (uint32_t network = 0; network < COUNT; network++)
        PUT(alice, network, (uint16_t)network);

    HANDLE enumeration = RtmCreateEnumerationHandle(tested_family, 0, NULL);
    HANDLE unread = RtmCreateEnumerationHandle(tested_family, 0, NULL);

    clients_teardown();
    fixture_teardown();
    clients_setup(tested_family);
    PUT(bob, COUNT - 1, 5);
    for (unsigned i = 0; i < COUNT; i++) {
        OK(RtmEnumerateGetNextRoute(enumeration, &route));
        EXPECT_EQ(network_of(&route), cost_of(&route));
        EXPECT(!seen[cost_of(&route)]);
        seen[cost_of(&route)] = true;
    }
    EXPECT_TEXT(rest_of(enumeration), "");
    OK(RtmCloseEnumerationHandle(unread));
}

FOR_IP(INFERRED, filters_counts_and_block_deletes_cross_a_long_table)
{
    enum {
        COUNT = 10000
    };

    client_leave(&bob);
    for (uint32_t network = 0; network < COUNT; network++)
        PUT(alice, network, 1, .interface_id = 1);
    PUT(alice, COUNT, 2, .interface_id = 2);
    EXPECT_EQ(RtmGetNetworkCount(IP), COUNT + 1);
    EXPECT_TEXT(enumerate(THIS_INTERFACE, SKETCH(0, .interface_id = 2)), "2");
    EXPECT_TEXT(in_order(THIS_INTERFACE, SKETCH(0, .interface_id = 2)), "2");
    OK(RtmBlockDeleteRoutes(alice.handle, THIS_INTERFACE, SKETCH(0, .interface_id = 1)));
    EXPECT_TEXT(enumerate(0, NULL), "2");
    EXPECT_EQ(RtmGetNetworkCount(IP), 1);
}
