/* RTMv1 and RTMv2 in one table. `self` and `peer` are RTMv2's. */
#include "api/rtmv1/clients.h"

#define NETWORK_1 "0.0.1.0/24"

enum {
    RIP = 8,
    RIP_PREFERENCE = 120,
    UNLISTED_PREFERENCE = 255,
};

static RTM_ROUTE_HANDLE best_for_rtmv2(const char *prefix)
{
    RTM_DEST_INFO found;

    OK(RtmGetExactMatchDestination(self, NET(prefix), RTM_BEST_PROTOCOL, UCAST, &found));
    return found.ViewInfo[0].Route;
}

FOR_IP(INFERRED, clients_of_both_versions_compete_for_a_network_and_hear_of_each_other)
{
    struct client rip = client_join(RIP, 0);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);

    EXPECT_TEXT(PUT(rip, 1, 5), "+5");
    await_event(self, RTM_CHANGE_NOTIFICATION, 0);
    EXPECT_EQ(protocol_of(take_changed_view(notify).owner), RIP);

    RTM_ROUTE_HANDLE rival = ADD(NETWORK_1, .preference = RIP_PREFERENCE, .metric = 3);

    EXPECT(signal_wait(rip.signal, 0));
    EXPECT_TEXT(messages_of(rip), "5>3");
    EXPECT_CHANGES(notify, NETWORK_1);
    EXPECT_TEXT(PUT(rip, 1, 2), "3>2");
    EXPECT_EQ(metric_of(take_changed_view(notify).route), 2);
    UPDATE(rival, .preference = RIP_PREFERENCE - 1, .metric = 9);
    delete_route(self, rival);
    EXPECT_TEXT(messages_of(rip), "2>9 9>2");
    EXPECT_CHANGES(notify, NETWORK_1);
    client_leave(&rip);
    EXPECT_EQ(take_changed_view(notify).route_count, 0);
}

FOR_IP(INFERRED, rtmv2_sees_a_unicast_route_with_one_next_hop_and_a_registered_owner)
{
    PUT(alice, 1, 5, 3, 4);

    const RTM_ROUTE_INFO route = read_route(best_for_rtmv2(NETWORK_1));
    const RTM_NEXTHOP_INFO hop = read_hop(route.NextHopsList.NextHops[0]);

    EXPECT_EQ(route.PrefInfo.Preference, UNLISTED_PREFERENCE);
    EXPECT_EQ(route.BelongsToViews, UCAST);
    EXPECT_EQ(route.NextHopsList.NumNextHops, 1);
    EXPECT_TEXT(prefix_text(&hop.NextHopAddress), "192.0.2.4/32");
    EXPECT_EQ(hop.InterfaceIndex, 3);
    EXPECT_EQ(hop.State, RTM_NEXTHOP_STATE_CREATED);
    EXPECT_EQ(await_event(peer, RTM_ENTITY_REGISTERED, 0).entity.EntityId.EntityProtocolId,
              ALICE_PROTOCOL);
    client_leave(&alice);
    EXPECT_SAME(await_event(peer, RTM_ENTITY_DEREGISTERED, 0).context1, route.RouteOwner);
}

FOR_IP(INFERRED, a_next_hop_goes_with_its_last_route_and_reference)
{
    RTM_DEST_INFO found;
    RTM_ROUTE_INFO route;

    PUT(alice, 1, 5);
    PUT(alice, 2, 5);
    OK(RtmGetExactMatchDestination(self, NET(NETWORK_1), RTM_BEST_PROTOCOL, UCAST, &found));
    OK(RtmGetRouteInfo(self, found.ViewInfo[0].Route, &route, NULL));
    OK(RtmReleaseDestInfo(self, &found));
    DROP(alice, 1);
    DROP(alice, 2);
    EXPECT_EQ(read_hop(route.Neighbour).State, RTM_NEXTHOP_STATE_CREATED);

    RTM_NEXTHOP_HANDLE hop = route.Neighbour;

    OK(RtmReleaseRouteInfo(self, &route));
    EXPECT(!exists(hop));
    EXPECT_TEXT(PUT(alice, 1, 6), "+6");
}

FOR_IP(INFERRED, rtmv1_sees_the_first_next_hop_a_valid_flag_and_zero_elsewhere_with_no_client)
{
    RTM_IP_ROUTE wanted = {
        .RR_RoutingProtocol = SELF_PROTOCOL,
        .RR_InterfaceID = 3,
        .RR_Network = SKETCH(1)->ip.RR_Network,
        .RR_NextHopAddress = {ipv4(192, 0, 2, 1), UINT32_MAX},
        .RR_FamilySpecificData = {.FSD_Priority = 7, .FSD_Metric = 8, .FSD_Flags = IP_VALID_ROUTE},
    };
    RTM_IP_ROUTE heard;

    ADD(NETWORK_1, .preference = 7, .metric = 8, .hops = {add_hop(self, 3), add_hop(self, 4)});
    OK(RtmDequeueRouteChangeMessage(alice.handle, NULL, &heard, NULL));
    EXPECT(RtmGetRouteAge(&heard) < HANG_SECONDS);
    clients_teardown();

    RTM_IP_ROUTE seen = best_route(1).ip;

    EXPECT(RtmGetRouteAge(&seen) < HANG_SECONDS);
    wanted.RR_TimeStamp = heard.RR_TimeStamp = seen.RR_TimeStamp;
    EXPECT(memcmp(&seen, &wanted, route_size()) == 0);
    EXPECT(memcmp(&heard, &wanted, route_size()) == 0);
    EXPECT_TEXT(enumerate(0, NULL), "8");
}

FOR_IP(INFERRED, a_route_without_an_ipv4_next_hop_shows_zero_for_one)
{
    RTM_ROUTE_INFO bare = {.PrefInfo.Metric = 4, .BelongsToViews = UCAST};
    RTM_NEXTHOP_INFO ipv6_hop = {.NextHopAddress = {AF_INET6, 128, {0xfe, 0x80}},
                                 .InterfaceIndex = 3};
    RTM_NEXTHOP_HANDLE hop = NULL;

    OK(RtmAddRouteToDest(self, NULL, NET(NETWORK_1), &bare, INFINITE, NULL, 0, NULL, NULL));
    OK(RtmAddNextHop(self, &ipv6_hop, &hop, NULL));
    ADD("0.0.2.0/24", .metric = 5, .hops = {hop});
    EXPECT_EQ(best_route(1).ip.RR_InterfaceID, 0);
    EXPECT_EQ(best_route(2).ip.RR_InterfaceID, 3);
    EXPECT_EQ(best_route(2).ip.RR_NextHopAddress.N_NetNumber, 0);
    EXPECT_TEXT(in_order(0, NULL), "4 5");
}

FOR_IP(INFERRED, other_views_and_instances_are_not_seen)
{
    RTM_ROUTE_HANDLE multicast = ADD(NETWORK_1, .metric = 4, .views = MCAST);

    ADD(NETWORK_1, .owner = JOIN(THIRD_PROTOCOL, .instance = 1));
    GIVES(RtmGetNetworkCount(IP), 0, NO_ERROR);
    GIVES(RtmIsRoute(IP, &SKETCH(1)->ip.RR_Network, NULL), FALSE, NO_ERROR);
    EXPECT_TEXT(enumerate(0, NULL), "");
    UPDATE(multicast, .metric = 4, .views = BOTH_VIEWS);
    EXPECT_EQ(RtmGetNetworkCount(IP), 1);
    UPDATE(multicast, .metric = 4, .views = MCAST);
    EXPECT_TEXT(messages_of(alice), "+4 -4");
}

FOR_IP(INFERRED, edits_in_place_expiries_and_departures_in_rtmv2_are_heard)
{
    RTM_ROUTE_HANDLE route = ADD(NETWORK_1, .metric = 4);

    begin_edit(route)->PrefInfo.Metric = 5;
    OK(commit_edit(route));
    UPDATE(route, .metric = 5, .lifetime = 1);
    AWAIT(is_deleted(route));
    ADD(NETWORK_1, .owner = peer, .metric = 6);
    OK(leave(peer));
    EXPECT_TEXT(messages_of(alice), "+4 4>5 -5 +6 -6");
}

FOR_IP(INFERRED, an_entity_may_have_a_clients_protocol_and_keeps_its_own_routes)
{
    ADD(NETWORK_1, .owner = JOIN(ALICE_PROTOCOL), .metric = 4, .hops = {NULL});
    PUT(alice, 1, 5, 1000, 1);
    EXPECT_TEXT(enumerate(THIS_PROTOCOL, SKETCH(0, .protocol = ALICE_PROTOCOL)), "4 5");
    EXPECT_TEXT(in_order(0, NULL), "4");
    OK(RtmBlockDeleteRoutes(alice.handle, 0, NULL));
    EXPECT_TEXT(enumerate(0, NULL), "4");
}

FOR_IP(INFERRED, a_client_whose_entity_rtmv2_deregistered_can_only_listen_and_leave)
{
    PUT(alice, 1, 5);
    OK(RtmDeregisterEntity(read_route(best_for_rtmv2(NETWORK_1)).RouteOwner));
    FAILS(RtmAddRoute(alice.handle, SKETCH(1), INFINITE, NULL, NULL, NULL), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(messages_of(alice), "-5");
}

FOR_IP(INFERRED, such_a_client_ends_with_the_table)
{
    PUT(alice, 1, 5);
    OK(RtmDeregisterEntity(read_route(best_for_rtmv2(NETWORK_1)).RouteOwner));
    client_leave(&bob);
    fixture_teardown();
    FAILS(RtmDeregisterClient(alice.handle), ERROR_INVALID_HANDLE);
    alice.handle = NULL;
}

typedef DWORD change_call(void);

static DWORD update_network_1(void)
{
    return RtmAddRoute(alice.handle, SKETCH(1, 6), INFINITE, NULL, NULL, NULL);
}

static DWORD delete_network_1(void)
{
    return RtmDeleteRoute(alice.handle, SKETCH(1), NULL, NULL);
}

static DWORD delete_block(void)
{
    return RtmBlockDeleteRoutes(alice.handle, 0, NULL);
}

static DWORD deregister_alice(void)
{
    return RtmDeregisterClient(alice.handle);
}

FOR_IP(INFERRED, every_change_waits_for_an_rtmv2_clients_lock_and_reading_does_not)
{
    change_call *const changes[] = {update_network_1, delete_network_1, delete_block,
                                    deregister_alice};

    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        note_case("change %u", (unsigned)i);
        PUT(alice, 1, 5);
        messages_of(bob);

        RTM_DEST_HANDLE dest = dest_of(best_for_rtmv2(NETWORK_1));

        OK(RtmLockDestination(self, dest, TRUE, TRUE));

        struct task *task = start_task(changes[i]);

        EXPECT(is_blocked(task));
        EXPECT_TEXT(enumerate(0, NULL), "5");
        OK(RtmLockDestination(self, dest, TRUE, FALSE));
        EXPECT_EQ(finish_task(task), NO_ERROR);
        EXPECT_TEXT(messages_of(bob), i == 0 ? "5>6" : "-5");
    }
    alice.handle = NULL;
}

FOR_IP(INFERRED, a_waiting_change_fails_if_its_client_is_deregistered_meanwhile)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(NETWORK_1, .metric = 4));

    OK(RtmLockDestination(self, dest, TRUE, TRUE));

    struct task *task = start_task(update_network_1);

    EXPECT(is_blocked(task));
    OK(deregister_alice());
    OK(RtmLockDestination(self, dest, TRUE, FALSE));
    EXPECT_EQ(finish_task(task), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(enumerate(0, NULL), "4");
    alice.handle = NULL;
}
