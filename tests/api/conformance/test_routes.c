/* Adding, updating, reading and deleting routes, and which of them is best. */
#include "harness/suite.h"

enum {
    NEW = RTM_ROUTE_CHANGE_NEW,
    FIRST = RTM_ROUTE_CHANGE_FIRST,
    BEST = RTM_ROUTE_CHANGE_BEST
};

#define ADD_FOR_FLAGS(...) update_route(ROUTE(__VA_ARGS__))

static DWORD add_raw(RTM_ROUTE_HANDLE *route, RTM_NET_ADDRESS *address, RTM_ROUTE_INFO *info)
{
    return RtmAddRouteToDest(self, route, address, info, INFINITE, NULL, 0, NULL, NULL);
}

DOCUMENTED(any_entity_reads_a_route_as_it_was_added)
{
    RTM_ROUTE_HANDLE route =
        ADD(HERE, .owner = peer, .preference = 3, .metric = 4, .views = BOTH_VIEWS, .flags1 = 5,
            .flags = RTM_ROUTE_FLAGS_REMOTE, .data = &stage, .neighbour = add_hop(peer, 6),
            .hops = {add_hop(peer, 7)});
    union route_buffer read = {0};
    RTM_NET_ADDRESS address = {0};

    OK(RtmGetRouteInfo(self, route, &read.info, &address));
    EXPECT_TEXT(prefix_text(&address), HERE);
    EXPECT_EQ(protocol_of(read.info.RouteOwner), PEER_PROTOCOL);
    EXPECT_EQ(read.info.State, RTM_ROUTE_STATE_CREATED);
    EXPECT(read.info.PrefInfo.Preference == 3 && read.info.PrefInfo.Metric == 4);
    EXPECT(read.info.Flags == RTM_ROUTE_FLAGS_REMOTE && read.info.Flags1 == 5);
    EXPECT(read.info.BelongsToViews == BOTH_VIEWS && read.info.EntitySpecificInfo == &stage);
    EXPECT_EQ(read_hop(read.info.Neighbour).InterfaceIndex, 6);
    EXPECT_TEXT(interfaces_of(route), "7");
    OK(RtmReleaseRouteInfo(self, &read.info));
}

DOCUMENTED(a_route_is_identified_by_destination_owner_and_neighbour)
{
    RTM_NEXTHOP_HANDLE neighbour = add_hop(self, 1);

    EXPECT(ADD_FOR_FLAGS(HERE, .metric = 9, .neighbour = neighbour) & NEW);
    EXPECT(!(ADD_FOR_FLAGS(HERE, .metric = 1, .neighbour = neighbour) & NEW));
    EXPECT(ADD_FOR_FLAGS(HERE, .metric = 2, .neighbour = add_hop(self, 2)) & NEW);
    EXPECT(ADD_FOR_FLAGS(HERE, .metric = 3, .owner = peer) & NEW);
    EXPECT(ADD_FOR_FLAGS("10.0.0.0/9", .metric = 4, .neighbour = neighbour) & NEW);
    EXPECT_TEXT(all_routes(), "1 2 3 4");
}

DOCUMENTED(the_new_flag_always_adds)
{
    ADD(HERE, .metric = 1);
    EXPECT(ADD_FOR_FLAGS(HERE, .metric = 2, .change = NEW) & NEW);
    EXPECT_TEXT(all_routes(), "1 2");
}

DOCUMENTED(the_first_flag_updates_a_route_of_the_caller_whatever_its_neighbour)
{
    ADD(HERE, .owner = peer, .metric = 1);
    ADD(HERE, .metric = 2, .neighbour = add_hop(self, 1));
    EXPECT(!(ADD_FOR_FLAGS(HERE, .metric = 3, .change = FIRST) & NEW));
    EXPECT_TEXT(all_routes(), "1 3");
}

DOCUMENTED(a_handle_updates_its_route_and_is_left_alone)
{
    ADD(HERE, .metric = 1);
    RTM_ROUTE_HANDLE route = ADD_ANOTHER(HERE, .metric = 2);

    EXPECT(ADD(HERE, .handle = route, .metric = 3) == route);
    EXPECT_TEXT(all_routes(), "1 3");
}

DOCUMENTED(only_the_owner_changes_deletes_locks_or_points_at_a_route)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = peer);
    RTM_ROUTE_CHANGE_FLAGS change = 0;
    RTM_ROUTE_INFO *stored = NULL;

    FAILS(try_add(ROUTE(HERE, .handle = route, .metric = 2)), ERROR_ACCESS_DENIED);
    FAILS(RtmDeleteRouteToDest(self, route, &change), ERROR_ACCESS_DENIED);
    FAILS(RtmGetRoutePointer(self, route, &stored), ERROR_ACCESS_DENIED);
    FAILS(RtmLockRoute(self, route, TRUE, TRUE, &stored), ERROR_ACCESS_DENIED);
    FAILS(commit_edit(route), ERROR_ACCESS_DENIED);
    EXPECT_TEXT(all_routes(), "1");
}

DOCUMENTED(lower_preference_wins_and_then_lower_metric)
{
    RTM_ROUTE_HANDLE nearest = ADD(HERE, .preference = 20, .metric = 1);
    RTM_ROUTE_HANDLE preferred = ADD_ANOTHER(HERE, .preference = 10, .metric = 9);
    EXPECT(best_in(nearest) == 0 && best_in(preferred) == UCAST);

    RTM_ROUTE_HANDLE both = ADD(HERE, .owner = peer, .preference = 10, .metric = 8);
    EXPECT(best_in(preferred) == 0 && best_in(both) == UCAST);
    EXPECT_TEXT(all_routes(), "8 9 1");
}

DOCUMENTED(each_view_has_its_own_best_route)
{
    RTM_ROUTE_HANDLE general = ADD(HERE, .views = BOTH_VIEWS, .metric = 2);
    EXPECT_EQ(best_in(general), BOTH_VIEWS);

    RTM_ROUTE_HANDLE multicast = ADD(HERE, .owner = peer, .views = MCAST, .metric = 1);
    EXPECT(best_in(general) == UCAST && best_in(multicast) == MCAST);
}

DOCUMENTED(adding_and_deleting_report_a_change_of_best_route)
{
    RTM_ROUTE_HANDLE middle = ADD(HERE, .metric = 5);
    RTM_ROUTE_HANDLE worst = ADD_ANOTHER(HERE, .metric = 9);

    EXPECT_EQ(UPDATE(worst, .metric = 8), 0);
    EXPECT_EQ(ADD_FOR_FLAGS(HERE, .metric = 7, .change = NEW), NEW);
    EXPECT_EQ(delete_route(self, worst), 0);
    EXPECT_EQ(delete_route(self, middle), BEST);
    EXPECT_EQ(ADD_FOR_FLAGS(HERE, .metric = 1, .change = NEW), NEW | BEST);
    EXPECT_TEXT(all_routes(), "1 7");
}

DOCUMENTED(the_owner_reads_the_stored_route_through_a_pointer)
{
    RTM_ROUTE_INFO *stored = NULL;

    OK(RtmGetRoutePointer(self, ADD(HERE, .metric = 7), &stored));
    EXPECT_EQ(stored->PrefInfo.Metric, 7);
}

INFERRED(the_best_flag_means_best_before_or_after)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 1);

    ADD(HERE, .owner = peer, .metric = 5);
    EXPECT_EQ(UPDATE(route, .metric = 1), BEST);
    EXPECT_EQ(UPDATE(route, .metric = 9), BEST);
    EXPECT_EQ(UPDATE(route, .metric = 8, .change = ~0U), 0);
    EXPECT_EQ(UPDATE(route, .metric = 8, .views = MCAST), BEST);
    EXPECT_EQ(ADD_FOR_FLAGS(THERE, .no_views = true), NEW);
}

INFERRED(a_handle_outranks_new_which_outranks_first)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 1, .change = FIRST);

    UPDATE(route, .metric = 2, .change = NEW);
    ADD(HERE, .metric = 3, .change = NEW | FIRST);
    EXPECT_TEXT(all_routes(), "2 3");
}

INFERRED(among_duplicates_the_first_in_route_order_is_updated)
{
    RTM_ROUTE_HANDLE older = ADD(HERE, .metric = 5);
    RTM_ROUTE_HANDLE better = ADD_ANOTHER(HERE, .metric = 4);

    EXPECT_SAME(ADD(HERE, .metric = 6), better);
    EXPECT_SAME(ADD(HERE, .metric = 7, .change = FIRST, .neighbour = add_hop(self, 1)), older);
    EXPECT_TEXT(all_routes(), "6 7");
}

INFERRED(a_variable_that_names_no_route_to_the_destination_counts_as_null)
{
    RTM_ROUTE_HANDLE freed = ADD(YONDER);
    HANDLE values[] = {&stage, add_hop(self, 1), freed, ADD(THERE, .metric = 9),
                       ADD(HERE, .owner = JOIN(THIRD_PROTOCOL, .instance = 1))};

    delete_route(self, freed);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        RTM_ROUTE_HANDLE route = ADD(HERE, .handle = values[i]);
        EXPECT(route != values[i]);
        EXPECT_TEXT(all_routes(), "1 9");
        delete_route(self, route);
    }
}

INFERRED(the_variable_is_judged_by_owner_then_destination_then_state)
{
    RTM_ROUTE_HANDLE deleted = ADD(HERE);
    RTM_ROUTE_HANDLE foreign = ADD(YONDER, .owner = peer);

    OK(RtmReferenceHandles(self, 1, &deleted));
    delete_route(self, deleted);
    FAILS(try_add(ROUTE(THERE, .handle = foreign)), ERROR_ACCESS_DENIED);
    FAILS(try_add(ROUTE(HERE, .handle = deleted)), ERROR_INVALID_HANDLE);
    FAILS(try_add(ROUTE(HERE, .handle = deleted, .owner = peer)), ERROR_ACCESS_DENIED);
    EXPECT(ADD(THERE, .handle = deleted) != deleted);
}

INFERRED(an_update_by_handle_needs_no_address)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);

    OK(add_raw(&route, NULL, &(RTM_ROUTE_INFO){.PrefInfo.Metric = 2}));
    EXPECT_TEXT(all_routes(), "2");
    EXPECT_TEXT(interfaces_of(route), "");
}

INFERRED(managed_members_and_reserved_arguments_are_ignored)
{
    RTM_ROUTE_HANDLE route = NULL;
    RTM_ROUTE_INFO info = {.DestHandle = &stage,
                           .RouteOwner = peer,
                           .State = RTM_ROUTE_STATE_DELETED,
                           .BelongsToViews = RTM_VIEW_MASK_ALL};

    OK(RtmAddRouteToDest(self, &route, NET(HERE), &info, INFINITE, NULL, ~0U, &stage, NULL));
    EXPECT(info.DestHandle == &stage && info.RouteOwner == peer);
    EXPECT_SAME(read_route(route).RouteOwner, self);
    EXPECT_EQ(read_route(route).BelongsToViews, BOTH_VIEWS);
    EXPECT(!is_deleted(route));
    EXPECT_EQ(best_in(route), BOTH_VIEWS);
}

INFERRED(a_route_takes_up_to_8_hops_and_is_written_only_up_to_its_last)
{
    union route_buffer given = {0};
    union route_buffer read;
    RTM_ROUTE_HANDLE route = NULL;

    for (unsigned count = 0; count <= MAX_HOPS; count++) {
        given.info.NextHopsList.NumNextHops = (USHORT)count;
        hops_of(&given.info)[count] = add_hop(self, MAX_HOPS - count);
        OK(add_raw(&route, NET(HERE), &given.info));
        POISON(read);
        OK(RtmGetRouteInfo(self, route, &read.info, NULL));
        EXPECT(UNTOUCHED_FROM(read, RTM_SIZE_OF_ROUTE_INFO(count + 1)));
        EXPECT_EQ(read.info.NextHopsList.NumNextHops, count);
        OK(RtmReleaseRouteInfo(self, &read.info));
    }
    given.info.NextHopsList.NumNextHops = MAX_HOPS + 1;
    FAILS(add_raw(&route, NET(HERE), &given.info), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(interfaces_of(route), "8 7 6 5 4 3 2 1");
    UPDATE(route, .hops = {hops_of(&given.info)[2]});
    EXPECT_TEXT(interfaces_of(route), "6");
}

INFERRED(a_neighbour_may_also_be_a_hop_and_either_use_keeps_it)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .neighbour = hop, .hops = {hop});

    OK(RtmDeleteNextHop(self, hop, NULL));
    EXPECT_SAME(read_route(route).Neighbour, hop);
    EXPECT_SAME(ADD(HERE, .neighbour = hop), route);
    EXPECT_SAME(read_route(route).Neighbour, hop);
    UPDATE(route, .hops = {hop});
    EXPECT(read_route(route).Neighbour == NULL && exists(hop));
    UPDATE(route, .metric = 2);
    EXPECT(!exists(hop));
}

INFERRED(a_route_with_bad_hops_or_views_is_refused_and_changes_nothing)
{
    RTM_NEXTHOP_HANDLE own = add_hop(self, 1);
    RTM_NEXTHOP_HANDLE foreign = add_hop(peer, 1);
    RTM_NEXTHOP_HANDLE stranger = add_hop(JOIN(THIRD_PROTOCOL, .instance = 1), 1);
    static const char *const targets[] = {HERE, THERE};

    ADD(HERE, .metric = 5);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const char *to = targets[i];
        FAILS(try_add(ROUTE(to, .hops = {own, foreign})), ERROR_INVALID_PARAMETER);
        FAILS(try_add(ROUTE(to, .neighbour = foreign)), ERROR_INVALID_PARAMETER);
        FAILS(try_add(ROUTE(to, .views = UCAST | 4)), ERROR_INVALID_PARAMETER);
        FAILS(try_add(ROUTE(to, .hops = {own, &stage})), ERROR_INVALID_HANDLE);
        FAILS(try_add(ROUTE(to, .hops = {stranger})), ERROR_INVALID_HANDLE);
        FAILS(try_add(ROUTE(to, .neighbour = self)), ERROR_INVALID_HANDLE);
    }
    EXPECT_TEXT(all_routes(), "5");
    OK(RtmDeleteNextHop(self, own, NULL));
    EXPECT(!exists(own));
}

INFERRED(handles_are_checked_before_ownership_and_ownership_before_values)
{
    RTM_ROUTE_HANDLE foreign = ADD(HERE, .owner = peer);

    FAILS(try_add(ROUTE(HERE, .handle = foreign, .list = &stage)), ERROR_INVALID_HANDLE);
    FAILS(try_add(ROUTE(HERE, .handle = foreign, .views = UNKNOWN_VIEW)), ERROR_ACCESS_DENIED);
    FAILS(try_add(ROUTE(HERE, .hops = {&stage}, .views = UNKNOWN_VIEW)), ERROR_INVALID_HANDLE);
    FAILS(RtmGetRoutePointer(self, foreign, NULL), ERROR_ACCESS_DENIED);
    FAILS(RtmGetRoutePointer(self, NULL, NULL), ERROR_INVALID_HANDLE);
}

INFERRED(preference_and_metric_compare_unsigned)
{
    ADD(HERE, .preference = 0x80000000, .metric = 1);
    ADD_ANOTHER(HERE, .preference = 1, .metric = 0xffffffff);
    ADD_ANOTHER(HERE, .preference = 1, .metric = 2);
    EXPECT_TEXT(all_routes(), "2 4294967295 1");
}

INFERRED(among_equals_the_longest_at_that_preference_is_best)
{
    RTM_ROUTE_HANDLE first = ADD(HERE, .metric = 5, .flags = RTM_ROUTE_FLAGS_INACTIVE);
    RTM_ROUTE_HANDLE second = ADD(HERE, .owner = peer, .metric = 5);
    EXPECT_EQ(best_in(first), UCAST);

    UPDATE(second, .owner = peer, .metric = 5, .data = &stage);
    UPDATE(first, .metric = 5, .hops = {add_hop(self, 1)});
    EXPECT_EQ(best_in(first), UCAST);

    UPDATE(first, .metric = 4);
    UPDATE(first, .metric = 5);
    EXPECT(best_in(first) == 0 && best_in(second) == UCAST);
}

INFERRED(a_deleted_route_stays_readable_while_referenced_and_cannot_be_deleted_again)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 7);
    RTM_NET_ADDRESS address;

    OK(RtmReferenceHandles(self, 1, &route));
    OK(RtmDeleteRouteToDest(self, route, NULL));
    FAILS(RtmDeleteRouteToDest(self, route, NULL), ERROR_NOT_FOUND);
    OK(RtmGetRouteInfo(self, route, NULL, &address));
    EXPECT_TEXT(prefix_text(&address), HERE);
    EXPECT(is_deleted(route) && metric_of(route) == 7 && best_in(route) == 0);
    EXPECT(ADD(HERE) != route);
    OK(RtmReleaseRoutes(self, 1, &route));
    EXPECT(!exists(route));
}

INFERRED(a_stored_route_stays_put_and_current)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 2);
    RTM_ROUTE_INFO *stored = NULL;

    OK(RtmGetRoutePointer(self, route, &stored));
    EXPECT(stored->RouteOwner == self && stored->DestHandle == dest_of(route));
    add_numbered_routes(500, NULL);
    UPDATE(route, .metric = 2, .hops = {add_hop(self, 1), hop});
    EXPECT(stored->PrefInfo.Metric == 2 && hops_of(stored)[1] == hop);
    EXPECT_SAME(begin_edit(route), stored);
    OK(commit_edit(route));
    OK(RtmReferenceHandles(self, 1, &route));
    delete_route(self, route);
    EXPECT_EQ(stored->State, RTM_ROUTE_STATE_DELETED);
}
