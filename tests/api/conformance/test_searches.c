/* The three searches for a destination, and the record that describes one. */
#include "harness/suite.h"

#include <time.h>

static void add_nested_prefixes(void)
{
    static const char *const prefixes[] = {"10.1.2.0/24", "0.0.0.0/0", "10.1.2.3/32", HERE,
                                           "10.1.0.0/17"};

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        ADD(prefixes[i]);
}

DOCUMENTED(an_exact_match_needs_the_same_address_and_length)
{
    add_nested_prefixes();
    EXPECT_TEXT(exact_match("10.1.2.0/24", UCAST), "10.1.2.0/24");
    EXPECT_TEXT(exact_match("0.0.0.0/0", UCAST), "0.0.0.0/0");
    EXPECT_TEXT(exact_match("10.1.2.0/25", UCAST), "none");
    EXPECT_TEXT(exact_match("10.1.3.0/24", UCAST), "none");
}

DOCUMENTED(the_most_specific_match_is_the_longest_prefix_that_contains_the_one_given)
{
    EXPECT_TEXT(longest_match("10.1.2.3/32", UCAST), "none");
    add_nested_prefixes();
    EXPECT_TEXT(longest_match("10.1.2.3/32", UCAST), "10.1.2.3/32");
    EXPECT_TEXT(longest_match("10.1.2.2/32", UCAST), "10.1.2.0/24");
    EXPECT_TEXT(longest_match("10.1.2.0/23", UCAST), "10.1.0.0/17");
    EXPECT_TEXT(longest_match("10.1.128.0/32", UCAST), HERE);
    EXPECT_TEXT(longest_match("11.0.0.0/32", UCAST), "0.0.0.0/0");
}

DOCUMENTED(less_specific_destinations_lead_to_the_default_route)
{
    add_nested_prefixes();
    EXPECT_TEXT(less_specific(dest_of(ADD("10.1.2.3/32")), UCAST), "10.1.2.0/24");
    EXPECT_TEXT(less_specific(dest_of(ADD("10.1.2.0/24")), UCAST), "10.1.0.0/17");
    EXPECT_TEXT(less_specific(dest_of(ADD(HERE)), UCAST), "0.0.0.0/0");
    EXPECT_TEXT(less_specific(dest_of(ADD("0.0.0.0/0")), UCAST), "none");
}

INFERRED(searches_pass_over_destinations_outside_the_views)
{
    RTM_DEST_HANDLE longest = dest_of(ADD("10.1.2.0/24", .no_views = true));

    ADD("10.1.0.0/16", .views = MCAST);
    ADD(HERE, .views = UCAST);
    EXPECT_TEXT(longest_match("10.1.2.3/32", UCAST), HERE);
    EXPECT_TEXT(longest_match("10.1.2.3/32", RTM_VIEW_MASK_ALL), "10.1.0.0/16");
    EXPECT_TEXT(longest_match("10.1.2.3/32", ANY_VIEW), "10.1.2.0/24");
    EXPECT_TEXT(less_specific(longest, UCAST), HERE);
    EXPECT_TEXT(less_specific(longest, MCAST), "10.1.0.0/16");
    EXPECT_TEXT(exact_match("10.1.0.0/16", UCAST), "none");
    EXPECT_TEXT(exact_match("10.1.2.0/24", BOTH_VIEWS), "none");
    EXPECT_TEXT(exact_match("10.1.2.0/24", ANY_VIEW), "10.1.2.0/24");
}

INFERRED(an_empty_destination_is_not_found_but_works_by_handle)
{
    RTM_ROUTE_HANDLE route = ADD("10.1.0.0/16");
    RTM_DEST_HANDLE empty = dest_of(route);

    ADD(HERE);
    delete_route(self, route);
    EXPECT_TEXT(exact_match("10.1.0.0/16", ANY_VIEW), "none");
    EXPECT_TEXT(longest_match("10.1.0.0/16", ANY_VIEW), HERE);
    EXPECT_TEXT(less_specific(dest_of(ADD("10.1.2.0/24")), ANY_VIEW), HERE);
    EXPECT_TEXT(less_specific(empty, UCAST), HERE);
    EXPECT_EQ(view_of(empty, RTM_BEST_PROTOCOL, UCAST).route_count, 0);
    EXPECT_SAME(dest_of(ADD("10.1.0.0/16")), empty);
}

INFERRED(a_default_route_outside_the_views_ends_the_search)
{
    ADD("0.0.0.0/0", .views = MCAST);
    EXPECT_TEXT(longest_match(HERE, UCAST), "none");
    EXPECT_TEXT(less_specific(dest_of(ADD(HERE)), UCAST), "none");
}

INFERRED(unknown_views_are_dropped_from_a_search)
{
    RTM_DEST_HANDLE inner = dest_of(ADD("10.1.0.0/16"));

    ADD(HERE);
    EXPECT_TEXT(exact_match(HERE, UCAST | UNKNOWN_VIEW), HERE);
    EXPECT_TEXT(exact_match(HERE, UNKNOWN_VIEW), "none");
    EXPECT_TEXT(longest_match(HERE, UNKNOWN_VIEW), "none");
    EXPECT_TEXT(less_specific(inner, UNKNOWN_VIEW), "none");
}

DOCUMENTED(a_record_describes_the_best_route_of_each_view)
{
    union dest_buffer found = {0};

    ADD(HERE, .views = BOTH_VIEWS, .metric = 2);
    ADD(HERE, .owner = peer, .views = MCAST, .metric = 1, .flags = RTM_ROUTE_FLAGS_DISCARD);
    OK(RtmGetExactMatchDestination(self, NET(HERE), RTM_BEST_PROTOCOL, BOTH_VIEWS, &found.info));
    EXPECT_EQ(found.info.BelongsToViews, BOTH_VIEWS);
    EXPECT_EQ(found.info.NumberOfViews, 2);
    for (size_t i = 0; i < 2; i++) {
        struct view view = view_in(&found.info, i);
        bool multicast = view.id == RTM_VIEW_ID_MCAST;

        EXPECT(view.id != view_in(&found.info, 1 - i).id && view.held == NULL);
        EXPECT_EQ(view.route_count, multicast ? 2 : 1);
        EXPECT_EQ(metric_of(view.route), multicast ? 1 : 2);
        EXPECT_EQ(protocol_of(view.owner), multicast ? PEER_PROTOCOL : SELF_PROTOCOL);
        EXPECT_EQ(view.flags, multicast ? RTM_ROUTE_FLAGS_DISCARD : 0);
    }
    OK(RtmReleaseDestInfo(self, &found.info));
}

DOCUMENTED(with_any_view_a_record_has_no_view_information)
{
    union dest_buffer read = {0};

    OK(RtmGetDestInfo(self, dest_of(ADD(HERE)), RTM_BEST_PROTOCOL, ANY_VIEW, &read.info));
    EXPECT_TEXT(prefix_text(&read.info.DestAddress), HERE);
    EXPECT_EQ(read.info.NumberOfViews, 0);
    OK(RtmReleaseDestInfo(self, &read.info));
}

DOCUMENTED(the_protocol_chooses_the_route_reported)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .metric = 4));

    ADD_ANOTHER(HERE, .metric = 3);
    ADD(HERE, .owner = peer, .metric = 2);
    ADD(HERE, .owner = JOIN(THIRD_PROTOCOL), .metric = 1);
    EXPECT_EQ(best_metric(dest, RTM_BEST_PROTOCOL, UCAST), 1);
    EXPECT_EQ(best_metric(dest, PEER_PROTOCOL, UCAST), 2);
    EXPECT_EQ(best_metric(dest, RTM_THIS_PROTOCOL, UCAST), 3);
}

DOCUMENTED(the_protocol_never_decides_whether_a_destination_is_found)
{
    RTM_DEST_HANDLE inner = dest_of(ADD("10.1.2.0/24", .owner = peer));
    RTM_DEST_INFO found[3] = {0};

    ADD("10.1.0.0/16", .owner = peer);
    ADD(HERE);
    OK(RtmGetExactMatchDestination(self, NET("10.1.0.0/16"), RTM_THIS_PROTOCOL, UCAST, &found[0]));
    OK(RtmGetMostSpecificDestination(self, NET("10.1.9.9/32"), SELF_PROTOCOL, UCAST, &found[1]));
    OK(RtmGetLessSpecificDestination(self, inner, RTM_THIS_PROTOCOL, UCAST, &found[2]));
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        EXPECT_TEXT(prefix_text(&found[i].DestAddress), "10.1.0.0/16");
        EXPECT(found[i].ViewInfo[0].Route == NULL);
    }
}

INFERRED(the_count_covers_the_calling_entity_or_every_entity_of_a_protocol)
{
    RTM_ENTITY_HANDLE sibling = JOIN(SELF_PROTOCOL, .protocol_instance = 1);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .metric = 3, .flags = RTM_ROUTE_FLAGS_LOCAL));

    ADD(HERE, .owner = sibling, .metric = 2);
    ADD(HERE, .owner = peer, .metric = 1);
    struct view own = view_of(dest, RTM_THIS_PROTOCOL, UCAST);
    EXPECT(own.route_count == 1 && own.owner == self && own.flags == RTM_ROUTE_FLAGS_LOCAL);
    struct view protocol = view_of(dest, SELF_PROTOCOL, UCAST);
    EXPECT(protocol.route_count == 2 && protocol.owner == sibling && protocol.flags == 0);
    EXPECT_EQ(view_of(dest, RTM_BEST_PROTOCOL, UCAST).route_count, 3);
    EXPECT_EQ(view_of(dest, THIRD_PROTOCOL, UCAST).route_count, 0);
}

INFERRED(a_record_has_exactly_the_views_asked_for_even_empty_ones)
{
    static const struct {
        RTM_VIEW_SET views;
        size_t count;
    } cases[] = {{ANY_VIEW, 0},   {UNKNOWN_VIEW, 0},     {UCAST, 1}, {UCAST | UNKNOWN_VIEW, 1},
                 {BOTH_VIEWS, 2}, {RTM_VIEW_MASK_ALL, 2}};
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .views = MCAST, .owner = peer));
    union dest_buffer read;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        POISON(read);
        OK(RtmGetDestInfo(self, dest, RTM_THIS_PROTOCOL, cases[i].views, &read.info));
        EXPECT_EQ(read.info.NumberOfViews, cases[i].count);
        EXPECT_EQ(read.info.BelongsToViews, MCAST);
        EXPECT(UNTOUCHED_FROM(read, RTM_SIZE_OF_DEST_INFO(cases[i].count)));
        for (size_t id = 0; id < cases[i].count; id++) {
            struct view view = view_in(&read.info, id);
            EXPECT_EQ(view.id, id);
            EXPECT(!view.route_count && !view.route && !view.owner && !view.flags && !view.held);
        }
    }
}

static int64_t last_changed_in_unix_time(RTM_DEST_HANDLE dest)
{
    const int64_t seconds_from_1601_to_1970 = 11644473600;
    RTM_DEST_INFO record;

    OK(RtmGetDestInfo(self, dest, RTM_BEST_PROTOCOL, ANY_VIEW, &record));
    uint64_t ticks =
        (uint64_t)record.LastChanged.dwHighDateTime << 32 | record.LastChanged.dwLowDateTime;
    OK(RtmReleaseDestInfo(self, &record));
    return (int64_t)(ticks / 10000000) - seconds_from_1601_to_1970;
}

INFERRED_IPV4(last_changed_is_the_utc_time_of_the_latest_update)
{
    /* One second of lag, and one of rounding. */
    int64_t earliest = time(NULL) - 2;
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_DEST_HANDLE idle = dest_of(ADD(THERE));
    int64_t added = last_changed_in_unix_time(idle);

    EXPECT(added >= earliest && added <= time(NULL) + 1);
    AWAIT((touch(HERE), last_changed_in_unix_time(dest) > added));
    EXPECT_EQ(last_changed_in_unix_time(idle), added);
}

INFERRED(a_caller_that_has_just_searched_cannot_once_it_has_left)
{
    union dest_buffer found;

    ADD(HERE, .owner = peer);
    for (unsigned i = 0; i < 2; i++)
        OK(RtmGetMostSpecificDestination(self, NET(HERE), RTM_BEST_PROTOCOL, UCAST, &found.info));
    OK(leave(self));
    FAILS(RtmReleaseDestInfo(self, &found.info), ERROR_INVALID_HANDLE);
    FAILS(RtmGetMostSpecificDestination(self, NET(HERE), RTM_BEST_PROTOCOL, UCAST, &found.info),
          ERROR_INVALID_HANDLE);
}

INFERRED(a_repeated_search_checks_its_arguments_and_its_release_as_the_first_did)
{
    RTM_NET_ADDRESS too_long = *NET(HERE);
    RTM_NET_ADDRESS foreign = too_long;
    union dest_buffer found;

    too_long.NumBits = family == AF_INET ? 33 : 129;
    foreign.AddressFamily = family == AF_INET ? AF_INET6 : AF_INET;
    ADD(HERE);
    OK(RtmGetMostSpecificDestination(self, NET(HERE), RTM_BEST_PROTOCOL, UCAST, &found.info));
    FAILS(RtmGetMostSpecificDestination(self, &too_long, RTM_BEST_PROTOCOL, UCAST, &found.info),
          ERROR_INVALID_PARAMETER);
    FAILS(RtmGetMostSpecificDestination(self, &foreign, RTM_BEST_PROTOCOL, UCAST, &found.info),
          ERROR_INVALID_PARAMETER);
    FAILS(RtmGetMostSpecificDestination(self, NET(THERE), RTM_BEST_PROTOCOL, UCAST, &found.info),
          ERROR_NOT_FOUND);
    OK(RtmReleaseDestInfo(self, &found.info));
    FAILS(RtmReleaseDestInfo(self, &found.info), ERROR_INVALID_HANDLE);
}
