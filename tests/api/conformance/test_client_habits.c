/* What open-source clients and Microsoft's samples do, tidy or not. */
#include "harness/suite.h"

static DWORD add_plainly(RTM_ENTITY_HANDLE owner, RTM_ROUTE_HANDLE *route, RTM_NET_ADDRESS *address)
{
    RTM_ROUTE_INFO info = {.PrefInfo.Metric = 1, .BelongsToViews = UCAST};
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    return RtmAddRouteToDest(owner, route, address, &info, INFINITE, NULL, 0, NULL, &change);
}

static RTM_NET_ADDRESS with_rubbish(const char *prefix, UCHAR rubbish)
{
    RTM_NET_ADDRESS address = parse_prefix(prefix);

    memset(address.AddrBits + 4, rubbish, sizeof address.AddrBits - 4);
    return address;
}

INFERRED_IPV4(rubbish_after_the_four_bytes_of_an_address_does_not_matter)
{
    RTM_ROUTE_HANDLE route = ADD("10.1.2.3/32");
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);

    for (UCHAR rubbish = 1; rubbish <= 2; rubbish++) {
        RTM_NET_ADDRESS address = with_rubbish("10.1.2.3/32", rubbish);
        RTM_NEXTHOP_INFO info = {with_rubbish(GATEWAY, rubbish), .InterfaceIndex = 1};
        HANDLE again[3] = {NULL};
        RTM_DEST_INFO record;

        OK(add_plainly(self, &again[0], &address));
        OK(RtmAddNextHop(self, &info, &again[1], NULL));
        OK(RtmFindNextHop(self, &info, &again[2], NULL));
        EXPECT(again[0] == route && again[1] == hop && again[2] == hop);
        OK(RtmGetExactMatchDestination(self, &address, RTM_BEST_PROTOCOL, UCAST, &record));
        EXPECT(memcmp(&record.DestAddress, NET("10.1.2.3/32"), sizeof address) == 0);
    }
}

INFERRED_IPV4(an_address_in_the_last_four_bytes_gives_a_route_to_zero)
{
    RTM_NET_ADDRESS address = {AF_INET, 24, {[12] = 130, 1, 2, 3}};

    OK(add_plainly(self, NULL, &address));
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_START, NULL), "0.0.0.0/24");
}

INFERRED_IPV6(an_ipv6_route_may_go_through_an_ipv4_hop)
{
    RTM_NEXTHOP_INFO info = {{AF_INET, 32, {192, 0, 2, 1}}, .InterfaceIndex = 4};

    OK(RtmAddNextHop(self, &info, &stage.hop, NULL));
    EXPECT_TEXT(interfaces_of(ADD(HERE, .hops = {stage.hop})), "4");
    EXPECT_EQ(read_hop(stage.hop).NextHopAddress.AddressFamily, AF_INET);
}

INFERRED(uninitialised_flags_and_handles_give_plain_adds)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);
    RTM_NEXTHOP_CHANGE_FLAGS change;

    POISON(change);
    POISON(stage.hop);
    OK(RtmAddNextHop(self, &info, &stage.hop, &change));
    EXPECT_EQ(change, RTM_NEXTHOP_CHANGE_NEW);

    /* After the first round the variable still names the previous route. */
    POISON(stage.route);
    for (unsigned i = 0; i < 3; i++)
        OK(add_plainly(self, &stage.route, NET(numbered_prefix(i).chars)));
    EXPECT_TEXT(all_routes(), "1 1 1");
}

INFERRED(a_client_needs_no_callback_methods_or_route_handle)
{
    OK(add_plainly(JOIN(THIRD_PROTOCOL, .no_callback = true, .methods = NULL), NULL, NET(HERE)));
    EXPECT_TEXT(exact_match(HERE, UCAST), HERE);
}

INFERRED(the_last_error_stands_in_for_the_result)
{
    add_plainly(self, NULL, NULL);
    EXPECT_EQ(GetLastError(), ERROR_INVALID_PARAMETER);
}

INFERRED(a_route_and_hop_released_at_once_stay_in_the_table)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hop});

    OK(RtmReleaseRoutes(self, 1, &route));
    OK(RtmReleaseNextHops(self, 1, &hop));
    EXPECT_TEXT(all_routes(), "1");
    EXPECT_TEXT(list_hops(RTM_ENUM_START, NULL), "1");
}

INFERRED(deleting_through_a_record_that_is_never_released_removes_the_route)
{
    RTM_DEST_INFO record;

    OK(add_plainly(self, NULL, NET(HERE)));
    OK(RtmGetExactMatchDestination(self, NET(HERE), RTM_THIS_PROTOCOL, UCAST, &record));
    EXPECT_EQ(view_in(&record, 0).route_count, 1);
    delete_route(self, view_in(&record, 0).route);
    EXPECT_TEXT(exact_match(HERE, ANY_VIEW), "none");
    EXPECT_TEXT(longest_match(HERE, ANY_VIEW), "none");
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_START, NULL), "");

    fixture_teardown();
    self = JOIN(SELF_PROTOCOL);
    EXPECT(!exists(record.DestHandle));
}

INFERRED(a_restart_under_the_same_id_is_a_clean_start)
{
    ADD(HERE, .list = create_list(self), .lifetime = AN_HOUR);
    open_routes(NULL, UCAST, RTM_ENUM_START, NULL);
    OK(leave(self));
    self = JOIN(SELF_PROTOCOL);
    EXPECT_TEXT(all_routes(), "");
    EXPECT_TEXT(list_hops(RTM_ENUM_START, NULL), "");
    EXPECT(update_route(ROUTE(HERE)) & RTM_ROUTE_CHANGE_NEW);
}

INFERRED(a_withdrawal_fits_one_plain_record_as_a_unicast_view_without_routes)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = peer, .views = BOTH_VIEWS);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_DEST_INFO records[2];
    UINT count = 1;

    delete_route(peer, route);
    touch(THERE);
    POISON(records);
    OK(RtmGetChangedDests(self, notify, &count, records));
    EXPECT(count == 1 && records[0].NumberOfViews == 1 && UNTOUCHED(records[1]));
    EXPECT_TEXT(prefix_text(&records[0].DestAddress), HERE);
    struct view view = view_in(&records[0], 0);
    EXPECT(view.id == RTM_VIEW_ID_UCAST && view.route_count == 0 && view.route == NULL);
}

static DWORD drain_once_unlocked(const struct event *event)
{
    wait_at_gate();
    while (next_changes(event->context1, 1).chars[0])
        stage.done++;
    return NO_ERROR;
}

/* The gate stands for a lock of the client, which it holds while it adds routes. */
INFERRED(a_callback_blocked_on_the_lock_of_its_client_stops_nobody)
{
    react(self, RTM_CHANGE_NOTIFICATION, drain_once_unlocked);
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    OK(RtmRegisterForChangeNotification(peer, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &stage.notify));
    ADD(HERE);
    AWAIT(stage.arrived == 1);
    add_numbered_routes(300, NULL);
    await_event(peer, RTM_CHANGE_NOTIFICATION, 0);
    open_gate();
    AWAIT(stage.done == 1 + 300);
}

static DWORD drain_lock_update_and_release(const struct event *event)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    while (RtmGetChangedDests(self, event->context1, &count, &record) == NO_ERROR) {
        RTM_ROUTE_HANDLE route = view_in(&record, 0).route;

        OK(RtmLockDestination(self, record.DestHandle, TRUE, TRUE));
        begin_edit(route)->PrefInfo.Metric = 5;
        OK(commit_edit(route));
        OK(RtmLockDestination(self, record.DestHandle, TRUE, FALSE));
        OK(RtmReleaseChangedDests(self, event->context1, count, &record));
    }
    return NO_ERROR;
}

INFERRED(a_callback_may_drain_lock_update_and_release)
{
    react(self, RTM_CHANGE_NOTIFICATION, drain_lock_update_and_release);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);

    add_numbered_routes(3, NULL);
    AWAIT(strcmp(all_routes().chars, "5 5 5") == 0);
    OK(RtmDeregisterFromChangeNotification(self, notify));
}

INFERRED(an_empty_table_gives_count_0_each_time_and_that_may_be_released)
{
    RTM_ENUM_HANDLE cursor = open_routes(NULL, ANY_VIEW, RTM_ENUM_START, NULL);
    RTM_ROUTE_HANDLE routes[MAX_BATCH];

    POISON(routes);
    for (int round = 0; round < 3; round++) {
        UINT count = MAX_BATCH;
        FAILS(RtmGetEnumRoutes(self, cursor, &count, routes), ERROR_NO_MORE_ITEMS);
        EXPECT_EQ(count, 0);
        OK(RtmReleaseRoutes(self, count, routes));
    }
}

INFERRED(a_large_instance_id_and_preference_0_are_stored_as_given)
{
    RTM_ENTITY_HANDLE client = JOIN(THIRD_PROTOCOL, .protocol_instance = 0x3FFF0008);
    RTM_ENTITY_INFO info;

    ADD(HERE, .preference = 1);
    OK(add_plainly(client, &stage.route, NET(HERE)));
    OK(RtmGetEntityInfo(self, client, &info));
    EXPECT_EQ(info.EntityId.EntityInstanceId, 0x3FFF0008);
    EXPECT(read_route(stage.route).PrefInfo.Preference == 0 && best_in(stage.route) == UCAST);
}
