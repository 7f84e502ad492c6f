/* Which interface a new forwarding entry comes in by. */
#include "api/mgm/router.h"

MGM_INFERRED(an_entry_names_the_longest_route_of_the_multicast_view)
{
    ADD("10.1.0.0/24", .views = UCAST, .hops = {add_hop(self, 2)});
    ADD("10.0.0.0/8", .views = MCAST, .hops = {add_hop(self, 2)});
    ADD("10.1.0.0/16", .owner = peer, .views = BOTH_VIEWS, .preference = 1,
        .hops = {add_hop_at(peer, "192.0.2.2/32", 3)});
    send_packet(S, G, 3);
    EXPECT_TEXT(heard(), "C:rpf(S,G)@3 C:mfe-prune(S,G)@3");

    const MIB_IPMCAST_MFE mfe = read_mfe(S, G);

    EXPECT_EQ(mfe.dwSource, S);
    EXPECT_EQ(mfe.dwSrcMask, HOST_MASK);
    EXPECT_EQ(mfe.dwGroup, G);
    EXPECT_EQ(mfe.dwInIfIndex, 3);
    EXPECT_EQ(mfe.dwInIfProtocol, protocol_ids[C]);
    EXPECT_EQ(mfe.dwUpStrmNgbr, OTHER_NEIGHBOUR);
    EXPECT_EQ(mfe.dwRouteProtocol, PEER_PROTOCOL);
    EXPECT_EQ(mfe.dwRouteNetwork, IP(10, 1, 0, 0));
    EXPECT_EQ(mfe.dwRouteMask, IP(255, 255, 0, 0));
    EXPECT_EQ(mfe.fFlags | mfe.dwReserved, 0);
}

MGM_INFERRED(a_packet_makes_nothing_without_a_route_an_owner_or_a_table)
{
    RTM_ENTITY_HANDLE elsewhere = JOIN(THIRD_PROTOCOL, .instance = 1);

    ADD("10.9.0.0/16", .owner = elsewhere, .views = MCAST, .hops = {add_hop(elsewhere, 1)});
    FAILS(try_packet(UNROUTED, G, 1), ERROR_NOT_FOUND);
    ADD("10.9.0.0/16", .views = MCAST, .hops = {add_hop(self, 9)});
    FAILS(try_packet(UNROUTED, G, 1), ERROR_NOT_FOUND);
    OK(leave(self));
    OK(leave(peer));
    FAILS(try_packet(S, G, 1), ERROR_NOT_FOUND);
    EXPECT(!has_mfe(S, G) && !has_mfe(UNROUTED, G));
    EXPECT_TEXT(heard(), "");
}

MGM_INFERRED(the_routes_interface_is_asked_and_not_the_one_of_arrival)
{
    send_packet(S, G, 2);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:mfe-prune(S,G)@1");
}

MGM_INFERRED(a_link_to_the_routes_next_hop_goes_before_the_whole_interface)
{
    BYTE header[HEADER_SIZE];

    OK(MgmTakeInterfaceOwnership(clients[B], 1, NEIGHBOUR));
    add_member(A, ANY, G, 1);
    forget_alerts();
    write_header(header, S, G);
    OK(MgmReportPacket(1, NEIGHBOUR, sizeof header, header));
    EXPECT_TEXT(heard(), "B:rpf(S,G)@1/N A:creation(S,G)@1/N >1");
    send_packet(S, G, 1);
    EXPECT_TEXT(packets_out(S, G), "1=1");
}

MGM_INFERRED(the_first_next_hop_with_an_owner_is_used)
{
    ADD("10.1.0.0/24", .views = MCAST, .hops = {add_hop(self, 9), add_hop(self, 2)});
    ADD("10.1.1.0/24", .views = MCAST, .hops = {add_hop(self, 3), add_hop(self, 2)});
    send_packet(S, G, 2);
    send_packet(T, G, 2);
    EXPECT_EQ(read_mfe(S, G).dwInIfIndex, 2);
    EXPECT_EQ(read_mfe(T, G).dwInIfIndex, 3);
}

MGM_INFERRED(an_ipv6_next_hop_gives_an_interface_but_no_neighbour)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = {AF_INET6, 128, {0xfe, 0x80}}, .InterfaceIndex = 2};
    RTM_NEXTHOP_HANDLE hop = NULL;
    RTM_NEXTHOP_CHANGE_FLAGS change = 0;

    OK(RtmAddNextHop(self, &info, &hop, &change));
    ADD("10.1.0.0/24", .views = MCAST, .hops = {hop});
    send_packet(S, G, 2);
    EXPECT_EQ(read_mfe(S, G).dwInIfIndex, 2);
    EXPECT_EQ(read_mfe(S, G).dwUpStrmNgbr, 0);
}

static void examine_arguments(const struct alert *alert)
{
    BYTE header[HEADER_SIZE];

    write_header(header, S, G);
    EXPECT_EQ(alert->count, sizeof header);
    EXPECT(memcmp(alert->packet, header, sizeof header) == 0);
    EXPECT_EQ(*alert->neighbour, NEIGHBOUR);
    EXPECT_TEXT(prefix_text(&alert->route->DestAddress), "10.1.0.0/16");
    EXPECT_EQ(alert->route->NumberOfViews, 1);
    EXPECT_EQ(view_in(alert->route, 0).id, RTM_VIEW_ID_MCAST);
    EXPECT_TEXT(interfaces_of(view_in(alert->route, 0).route), "1");
    EXPECT(!has_mfe(S, G));
}

MGM_INFERRED(the_callback_gets_the_packet_and_the_route_which_the_library_releases)
{
    RTM_DEST_HANDLE dest = dest_of(source_route);
    const unsigned before[] = {count_references(dest), count_references(source_route),
                               count_references(self)};

    react_once(A, RPF, examine_arguments);
    send_packet(S, G, 1);
    EXPECT_EQ(alert_count(RPF), 1);
    EXPECT_EQ(count_references(dest), before[0]);
    EXPECT_EQ(count_references(source_route), before[1]);
    EXPECT_EQ(count_references(self), before[2]);
}

static void choose_another_way(const struct alert *alert)
{
    RTM_NET_ADDRESS wider = parse_prefix("10.0.0.0/9");

    *alert->new_index = 5;
    *alert->new_next_hop = OTHER_NEIGHBOUR;
    *alert->neighbour = OTHER_NEIGHBOUR;
    OK(RtmGetExactMatchDestination(self, &wider, RTM_BEST_PROTOCOL, BOTH_VIEWS, alert->route));
    OK(RtmReleaseDestInfo(self, alert->route));
}

MGM_INFERRED(the_callback_may_name_another_interface_neighbour_and_route)
{
    ADD("10.0.0.0/9", .owner = peer);
    OK(MgmTakeInterfaceOwnership(clients[B], 5, OTHER_NEIGHBOUR));
    react_once(A, RPF, choose_another_way);
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 B:mfe-prune(S,G)@5/O");

    const MIB_IPMCAST_MFE mfe = read_mfe(S, G);

    EXPECT_EQ(mfe.dwInIfIndex, 5);
    EXPECT_EQ(mfe.dwInIfProtocol, protocol_ids[B]);
    EXPECT_EQ(mfe.dwUpStrmNgbr, OTHER_NEIGHBOUR);
    EXPECT_EQ(mfe.dwRouteProtocol, PEER_PROTOCOL);
    EXPECT_EQ(mfe.dwRouteNetwork, IP(10, 0, 0, 0));
    EXPECT_EQ(mfe.dwRouteMask, IP(255, 128, 0, 0));
}

static void choose_nobodys_interface(const struct alert *alert)
{
    *alert->new_index = 9;
}

MGM_INFERRED(naming_an_interface_without_an_owner_makes_nothing)
{
    react_once(A, RPF, choose_nobodys_interface);
    FAILS(try_packet(S, G, 1), ERROR_NOT_FOUND);
    EXPECT(!has_mfe(S, G));
}

static void scribble_on_the_route(const struct alert *alert)
{
    POISON(*alert->route);
    if (alert->group == H)
        alert->route->DestAddress.AddressFamily = AF_INET;
}

MGM_INFERRED(rubbish_in_the_route_is_ignored)
{
    const unsigned before = count_references(source_route);

    react_always(A, RPF, scribble_on_the_route);
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    EXPECT_EQ(read_mfe(S, G).dwRouteProtocol, SELF_PROTOCOL);
    EXPECT_EQ(read_mfe(S, G).dwRouteNetwork, IP(10, 1, 0, 0));
    EXPECT_EQ(read_mfe(S, H).dwRouteMask, IP(255, 255, 0, 0));
    EXPECT_EQ(count_references(source_route), before);
}

static void end_the_table(const struct alert *alert)
{
    (void)alert;
    OK(leave(self));
    OK(leave(peer));
}

MGM_INFERRED(the_table_may_end_during_the_callback)
{
    react_once(A, RPF, end_the_table);
    send_packet(S, G, 1);
    EXPECT_EQ(read_mfe(S, G).dwRouteProtocol, SELF_PROTOCOL);
    FAILS(try_packet(T, G, 1), ERROR_NOT_FOUND);
}

MGM_DOCUMENTED(setting_an_entry_changes_only_its_upstream_neighbour)
{
    MIB_IPMCAST_MFE change = {
        .dwGroup = G, .dwSource = S, .dwUpStrmNgbr = OTHER_NEIGHBOUR, .dwInIfIndex = 2};

    FAILS(MgmSetMfe(clients[A], &change), ERROR_NOT_FOUND);
    send_packet(S, G, 1);
    OK(MgmSetMfe(clients[A], &change));
    EXPECT_EQ(read_mfe(S, G).dwUpStrmNgbr, OTHER_NEIGHBOUR);
    EXPECT_EQ(read_mfe(S, G).dwInIfIndex, 1);
}
