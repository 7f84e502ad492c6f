/* The criteria of RtmGetExactMatchRoute and RtmCreateRouteEnum, which each test puts to both. */
#include "harness/suite.h"

static RTM_NEXTHOP_HANDLE hops[3];
static union route_buffer criteria;

/* The criteria select nothing until a test fills them in. Rubbish shows what is read needlessly. */
static void add_four_routes(void)
{
    for (ULONG i = 1; i < COUNT_OF(hops); i++)
        hops[i] = add_hop(self, i);
    ADD(HERE, .metric = 1, .owner = peer, .hops = {add_hop(peer, 9)});
    ADD(HERE, .metric = 2, .hops = {hops[1]});
    ADD(HERE, .metric = 3, .hops = {hops[2]}, .neighbour = hops[1]);
    ADD(HERE, .metric = 4, .hops = {hops[1], hops[2]}, .neighbour = hops[2], .preference = 200);
    memset(&criteria, running_inferred_test() ? POISON_BYTE : 0, sizeof criteria);
}

static DWORD try_enumerate(RTM_MATCH_FLAGS flags, RTM_ROUTE_INFO *info, ULONG interface_index,
                           RTM_ENUM_HANDLE *cursor)
{
    return RtmCreateRouteEnum(self, NULL, UCAST, RTM_ENUM_START, NULL, flags, info, interface_index,
                              cursor);
}

/* The metrics that an enumeration gives. The search must give one of them: if inferred, the first.
 */
static struct text matches(RTM_MATCH_FLAGS flags, ULONG interface_index)
{
    union route_buffer found = criteria;
    RTM_ENUM_HANDLE cursor = NULL;

    OK(try_enumerate(flags, &criteria.info, interface_index, &cursor));
    struct text metrics = next_routes(cursor, TO_THE_END);
    OK(RtmDeleteEnumHandle(self, cursor));

    FAILS(RtmGetExactMatchRoute(self, NET(HERE), flags, &found.info, interface_index, UCAST, NULL),
          metrics.chars[0] ? NO_ERROR : ERROR_NOT_FOUND);
    if (metrics.chars[0]) {
        const char *place = strchr(metrics.chars, '0' + (int)found.info.PrefInfo.Metric);
        EXPECT(running_inferred_test() ? place == metrics.chars : place != NULL);
        OK(RtmReleaseRouteInfo(self, &found.info));
    }
    return metrics;
}

static void want_hops(RTM_NEXTHOP_HANDLE first, RTM_NEXTHOP_HANDLE second)
{
    criteria.info.NextHopsList.NumNextHops = (USHORT)((first != NULL) + (second != NULL));
    hops_of(&criteria.info)[0] = first;
    hops_of(&criteria.info)[1] = second;
}

DOCUMENTED(routes_are_matched_by_nothing_owner_neighbour_or_preference)
{
    add_four_routes();
    EXPECT_TEXT(matches(RTM_MATCH_NONE, 0), "1 2 3 4");
    criteria.info.RouteOwner = peer;
    EXPECT_TEXT(matches(RTM_MATCH_OWNER, 0), "1");
    criteria.info.Neighbour = hops[1];
    EXPECT_TEXT(matches(RTM_MATCH_NEIGHBOUR, 0), "3");
    criteria.info.PrefInfo = (RTM_PREF_INFO){.Preference = 200, .Metric = 4};
    EXPECT_TEXT(matches(RTM_MATCH_PREF, 0), "4");
    EXPECT_TEXT(matches(RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR, 0), "");
}

DOCUMENTED(routes_are_matched_by_hops_or_interface)
{
    add_four_routes();
    want_hops(hops[1], hops[2]);
    EXPECT_TEXT(matches(RTM_MATCH_NEXTHOP, 9), "4");
    EXPECT_TEXT(matches(RTM_MATCH_INTERFACE, 2), "3 4");
    EXPECT_TEXT(matches(RTM_MATCH_INTERFACE, 5), "");
}

DOCUMENTED(an_enumeration_by_interface_needs_no_criteria_route)
{
    RTM_ENUM_HANDLE cursor = NULL;

    add_four_routes();
    OK(try_enumerate(RTM_MATCH_INTERFACE, NULL, 1, &cursor));
    EXPECT_TEXT(next_routes(cursor, TO_THE_END), "2 4");
}

DOCUMENTED(the_search_overwrites_the_criteria_with_the_route_and_gives_its_handle)
{
    add_four_routes();
    criteria.info.Neighbour = hops[2];
    OK(RtmGetExactMatchRoute(self, NET(HERE), RTM_MATCH_NEIGHBOUR, &criteria.info, 0, UCAST,
                             &stage.route));
    EXPECT(criteria.info.PrefInfo.Metric == 4 && criteria.info.NextHopsList.NumNextHops == 2);
    EXPECT_EQ(metric_of(stage.route), 4);
    OK(RtmReleaseRouteInfo(self, &criteria.info));
    OK(RtmReleaseRoutes(self, 1, &stage.route));
    FAILS(RtmGetExactMatchRoute(self, NET("10.0.0.0/9"), RTM_MATCH_NONE, &criteria.info, 0, UCAST,
                                NULL),
          ERROR_NOT_FOUND);
}

INFERRED(a_null_owner_is_the_caller_and_a_null_neighbour_matches_none_set)
{
    add_four_routes();
    criteria.info.RouteOwner = NULL;
    EXPECT_TEXT(matches(RTM_MATCH_OWNER, 0), "2 3 4");
    criteria.info.Neighbour = NULL;
    EXPECT_TEXT(matches(RTM_MATCH_NEIGHBOUR, 0), "1 2");
}

INFERRED(matching_preference_compares_the_metric_too)
{
    add_four_routes();
    criteria.info.PrefInfo = (RTM_PREF_INFO){.Preference = DEFAULT_PREFERENCE, .Metric = 3};
    EXPECT_TEXT(matches(RTM_MATCH_PREF, 0), "3");
    criteria.info.PrefInfo.Metric = 4;
    EXPECT_TEXT(matches(RTM_MATCH_PREF, 0), "");
}

INFERRED(each_hop_of_the_criteria_must_be_in_the_route_and_none_matches_none)
{
    RTM_ROUTE_INFO hopless = {.PrefInfo = {.Metric = 5, .Preference = 300},
                              .BelongsToViews = UCAST};

    add_four_routes();
    OK(RtmAddRouteToDest(self, NULL, NET(HERE), &hopless, INFINITE, NULL, 0, NULL,
                         &(RTM_ROUTE_CHANGE_FLAGS){RTM_ROUTE_CHANGE_NEW}));
    want_hops(hops[2], NULL);
    EXPECT_TEXT(matches(RTM_MATCH_NEXTHOP, 0), "3 4");
    want_hops(hops[2], hops[1]);
    EXPECT_TEXT(matches(RTM_MATCH_NEXTHOP, 0), "4");
    want_hops(NULL, NULL);
    EXPECT_TEXT(matches(RTM_MATCH_NEXTHOP, 0), "5");
}

INFERRED(a_full_match_includes_the_interface_and_unknown_bits_select_nothing)
{
    add_four_routes();
    EXPECT_TEXT(matches(0x80000100, 0), "1 2 3 4");
    criteria.info = (RTM_ROUTE_INFO){.Neighbour = hops[1],
                                     .PrefInfo = {.Preference = DEFAULT_PREFERENCE, .Metric = 3}};
    want_hops(hops[2], NULL);
    EXPECT_TEXT(matches(RTM_MATCH_FULL, 2), "3");
    EXPECT_TEXT(matches(RTM_MATCH_FULL, 1), "");
}

INFERRED(an_enumeration_copies_its_criteria_and_outlives_their_hops)
{
    RTM_ENUM_HANDLE cursor = NULL;

    add_four_routes();
    want_hops(hops[1], NULL);
    OK(try_enumerate(RTM_MATCH_NEXTHOP, &criteria.info, 0, &cursor));
    POISON(criteria);
    EXPECT_TEXT(next_routes(cursor, TO_THE_END), "2 4");

    want_hops(add_hop(self, 3), NULL);
    OK(try_enumerate(RTM_MATCH_NEXTHOP, &criteria.info, 0, &cursor));
    OK(RtmDeleteNextHop(self, hops_of(&criteria.info)[0], NULL));
    ADD(THERE, .hops = {add_hop(self, 4)});
    EXPECT_TEXT(next_routes(cursor, TO_THE_END), "");
}

INFERRED(missing_oversized_or_stale_criteria_are_refused)
{
    RTM_ENUM_HANDLE cursor = NULL;

    for (RTM_MATCH_FLAGS flag = RTM_MATCH_OWNER; flag <= RTM_MATCH_NEXTHOP; flag <<= 1)
        FAILS(try_enumerate(flag, NULL, 0, &cursor), ERROR_INVALID_PARAMETER);
    criteria.info.NextHopsList.NumNextHops = MAX_HOPS + 1;
    for (ULONG i = 0; i <= MAX_HOPS; i++)
        hops_of(&criteria.info)[i] = add_hop(self, i);
    FAILS(try_enumerate(RTM_MATCH_NEXTHOP, &criteria.info, 0, &cursor), ERROR_INVALID_PARAMETER);
    want_hops(add_hop(self, 0), &stage);
    FAILS(try_enumerate(RTM_MATCH_NEXTHOP, &criteria.info, 0, &cursor), ERROR_INVALID_HANDLE);
}

static DWORD search_views(RTM_VIEW_SET views)
{
    POISON(criteria);
    return RtmGetExactMatchRoute(self, NET(HERE), RTM_MATCH_NONE, &criteria.info, 0, views, NULL);
}

INFERRED(the_search_gives_the_first_live_route_in_a_requested_view)
{
    RTM_ROUTE_HANDLE held = ADD(HERE, .metric = 1, .views = UCAST);

    ADD_ANOTHER(HERE, .metric = 2, .no_views = true);
    ADD_ANOTHER(HERE, .metric = 3, .views = MCAST);
    OK(RtmHoldDestination(self, dest_of(held), UCAST, AN_HOUR));
    delete_route(self, held);
    FAILS(search_views(UCAST), ERROR_NOT_FOUND);
    FAILS(search_views(UNKNOWN_VIEW), ERROR_NOT_FOUND);
    EXPECT(UNTOUCHED(criteria));
    OK(search_views(ANY_VIEW));
    EXPECT_EQ(criteria.info.PrefInfo.Metric, 2);
    OK(search_views(RTM_VIEW_MASK_ALL));
    EXPECT_EQ(criteria.info.PrefInfo.Metric, 3);
    EXPECT(UNTOUCHED_FROM(criteria, sizeof(RTM_ROUTE_INFO)));
}
