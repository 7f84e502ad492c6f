/* Enumerating destinations, routes and next hops: ranges, filters, batches and live cursors. */
#include "harness/suite.h"

/* Out of order; each metric, and each hop's interface, is the place in address order. */
static void add_scattered_routes(void)
{
    static const struct {
        const char *prefix;
        const char *host;
        ULONG place;
    } rows[] = {{"11.0.0.0/8", "11.0.0.0/32", 5},
                {"10.128.0.0/9", "10.128.0.0/32", 3},
                {"9.255.255.0/24", "9.255.255.255/32", 1},
                {"10.255.255.255/32", "10.255.255.255/32", 4},
                {HERE, "10.0.0.0/32", 2}};

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ADD(rows[i].prefix, .metric = rows[i].place,
            .hops = {add_hop_at(self, rows[i].host, rows[i].place)});
}

DOCUMENTED(start_covers_everything_in_address_order)
{
    add_scattered_routes();
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_START, NULL),
                "9.255.255.0/24 " HERE " 10.128.0.0/9 10.255.255.255/32 11.0.0.0/8");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_START, "11.0.0.0/8"), "1 2 3 4 5");
    EXPECT_TEXT(list_hops(RTM_ENUM_START, NULL), "1 2 3 4 5");
}

DOCUMENTED(a_range_covers_the_prefix_and_all_inside_it)
{
    add_scattered_routes();
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_RANGE, HERE), HERE " 10.128.0.0/9 10.255.255.255/32");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_RANGE, HERE), "2 3 4");
    EXPECT_TEXT(list_hops(RTM_ENUM_RANGE, HERE), "2 3 4");
}

DOCUMENTED(next_runs_from_the_prefix_to_the_end)
{
    add_scattered_routes();
    ADD("10.192.0.0/10", .views = MCAST);
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_NEXT, "10.192.0.0/10"), "10.255.255.255/32 11.0.0.0/8");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_NEXT, "10.192.0.0/10"), "4 5");
}

INFERRED(next_is_inclusive_and_neither_it_nor_a_range_needs_the_prefix_to_exist)
{
    add_scattered_routes();
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_NEXT, "11.0.0.0/8"), "11.0.0.0/8");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_NEXT, "10.0.0.0/7"), "2 3 4 5");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_NEXT, "10.0.0.0/9"), "3 4 5");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_NEXT, "12.0.0.0/8"), "");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_RANGE, "10.0.0.0/9"), "");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_RANGE, "0.0.0.0/0"), "1 2 3 4 5");
    EXPECT_TEXT(list_hops(RTM_ENUM_NEXT, "10.128.0.0/32"), "3 4 5");
    EXPECT_TEXT(list_hops(RTM_ENUM_NEXT, "10.1.0.0/16"), "3 4 5");
    EXPECT_TEXT(list_hops(RTM_ENUM_RANGE, "10.200.0.1/9"), "3 4");
}

INFERRED(at_one_address_the_shorter_prefix_and_then_the_lower_interface_come_first)
{
    add_hop_at(self, "10.0.0.0/32", 0x80000000);
    add_hop_at(self, "10.0.0.0/32", 2);
    add_hop_at(self, "10.0.0.0/24", 3);
    add_hop_at(peer, "10.0.0.0/32", 4);
    EXPECT_TEXT(list_hops(RTM_ENUM_START, NULL), "3 2 2147483648");

    ADD("10.0.0.0/32", .metric = 4);
    ADD("10.0.0.0/17", .metric = 3);
    ADD("0.0.0.0/0", .metric = 1);
    ADD(HERE, .metric = 2);
    EXPECT_TEXT(all_routes(), "1 2 3 4");
}

INFERRED(a_range_of_hops_keeps_to_the_family_of_its_prefix)
{
    RTM_NEXTHOP_INFO other = {.NextHopAddress = {other_family(), 32}, .InterfaceIndex = 2};

    add_hop(self, 1);
    OK(RtmAddNextHop(self, &other, NULL, NULL));
    EXPECT_EQ(strlen(list_hops(RTM_ENUM_START, NULL).chars), strlen("1 2"));
    EXPECT_TEXT(list_hops(RTM_ENUM_RANGE, "0.0.0.0/0"), "1");
}

INFERRED(a_range_flag_needs_an_address_and_excludes_the_other)
{
    RTM_ENUM_HANDLE cursor = NULL;

    for (RTM_ENUM_FLAGS flags = RTM_ENUM_NEXT; flags <= (RTM_ENUM_NEXT | RTM_ENUM_RANGE); flags++) {
        RTM_NET_ADDRESS *start = flags > RTM_ENUM_RANGE ? NET(HERE) : NULL;

        FAILS(RtmCreateDestEnum(self, UCAST, flags, start, RTM_BEST_PROTOCOL, &cursor),
              ERROR_INVALID_PARAMETER);
        FAILS(RtmCreateRouteEnum(self, NULL, UCAST, flags, start, 0, NULL, 0, &cursor),
              ERROR_INVALID_PARAMETER);
        FAILS(RtmCreateNextHopEnum(self, flags, start, &cursor), ERROR_INVALID_PARAMETER);
    }
    ADD(HERE);
    EXPECT_TEXT(list_dests(UCAST, 0x80000100, NULL), HERE);
}

DOCUMENTED(enumerating_an_unsupported_view_is_refused)
{
    RTM_ENUM_HANDLE cursor = NULL;

    FAILS(RtmCreateDestEnum(self, UCAST | UNKNOWN_VIEW, RTM_ENUM_START, NULL, 0, &cursor),
          ERROR_NOT_SUPPORTED);
    FAILS(RtmCreateRouteEnum(self, NULL, UNKNOWN_VIEW, RTM_ENUM_START, NULL, 0, NULL, 0, &cursor),
          ERROR_NOT_SUPPORTED);
}

DOCUMENTED(enumerations_keep_to_their_views)
{
    ADD(HERE, .views = UCAST, .metric = 1);
    ADD(THERE, .views = MCAST, .metric = 2);
    ADD_ANOTHER(THERE, .views = UCAST, .metric = 3);
    EXPECT_TEXT(list_dests(MCAST, RTM_ENUM_START, NULL), THERE);
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_START, NULL), HERE " " THERE);
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_START, NULL), "1 3");
}

INFERRED(a_route_in_two_views_comes_once_and_one_in_none_only_with_any)
{
    ADD(HERE, .views = BOTH_VIEWS, .metric = 1);
    ADD(THERE, .no_views = true, .metric = 2);
    EXPECT_TEXT(list_routes(NULL, RTM_VIEW_MASK_ALL, RTM_ENUM_START, NULL), "1");
    EXPECT_TEXT(list_dests(RTM_VIEW_MASK_ALL, RTM_ENUM_START, NULL), HERE);
    EXPECT_TEXT(all_routes(), "1 2");
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_START, NULL), HERE " " THERE);
}

DOCUMENTED(own_routes_are_the_callers_and_own_destinations_those_where_it_is_best)
{
    ADD(HERE, .metric = 1);
    ADD(THERE, .metric = 2, .owner = peer);
    ADD(THERE, .metric = 3, .views = BOTH_VIEWS);
    ADD(YONDER, .metric = 4, .owner = peer);
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_OWN_ROUTES, NULL), "1 3");
    EXPECT_TEXT(list_dests(UCAST, RTM_ENUM_OWN_DESTS, NULL), HERE);
    EXPECT_TEXT(list_dests(BOTH_VIEWS, RTM_ENUM_OWN_DESTS, NULL), HERE " " THERE);
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_OWN_DESTS | RTM_ENUM_RANGE, THERE), THERE);
}

DOCUMENTED(one_destinations_routes_come_by_preference_then_metric)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .preference = 2, .metric = 1));

    ADD_ANOTHER(HERE, .preference = 1, .metric = 3);
    ADD(HERE, .owner = peer, .preference = 1, .metric = 2);
    ADD(THERE, .metric = 9);
    /* The reference forbids a destination together with RTM_ENUM_START. */
    EXPECT_TEXT(list_routes(dest, UCAST, RTM_ENUM_RANGE, HERE), "2 3 1");
    EXPECT_TEXT(list_routes(dest, UCAST, RTM_ENUM_RANGE | RTM_ENUM_OWN_ROUTES, HERE), "3 1");
}

INFERRED(a_destination_overrides_the_range_flags)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .metric = 1));

    ADD("10.0.0.0/9", .metric = 2);
    EXPECT_TEXT(list_routes(dest, UCAST, RTM_ENUM_START, NULL), "1");
    EXPECT_TEXT(list_routes(dest, UCAST, RTM_ENUM_RANGE, THERE), "1");
    EXPECT_TEXT(list_routes(dest, UCAST, RTM_ENUM_NEXT | RTM_ENUM_RANGE, NULL), "1");
}

DOCUMENTED(an_enumeration_reports_the_route_of_the_protocol_asked_for)
{
    RTM_ENUM_HANDLE cursor = NULL;
    RTM_DEST_INFO records[2] = {0};
    UINT count = 2;

    ADD(HERE, .metric = 1);
    ADD(HERE, .metric = 2, .owner = peer);
    ADD(THERE);
    OK(RtmCreateDestEnum(self, UCAST, RTM_ENUM_START, NULL, PEER_PROTOCOL, &cursor));
    RtmGetEnumDests(self, cursor, &count, records);
    EXPECT_EQ(count, 2);
    EXPECT_EQ(metric_of(view_in(&records[0], 0).route), 2);
    EXPECT_TEXT(prefix_text(&records[1].DestAddress), THERE);
    OK(RtmReleaseDests(self, count, records));
}

static DWORD WINAPI get_enum_dests(HANDLE entity, HANDLE cursor, UINT *count, HANDLE *items)
{
    return RtmGetEnumDests(entity, cursor, count, (void *)items);
}

/* One enumeration of each kind that ends with ERROR_NO_MORE_ITEMS, then that of a list. */
enum {
    ENDING_KINDS = 3,
    KINDS = 4
};
static DWORD(WINAPI *const fetchers[KINDS])(HANDLE, HANDLE, UINT *, HANDLE *) = {
    get_enum_dests, RtmGetEnumRoutes, RtmGetEnumNextHops, RtmGetListEnumRoutes};
static const size_t item_sizes[KINDS] = {sizeof(RTM_DEST_INFO), sizeof(HANDLE), sizeof(HANDLE),
                                         sizeof(HANDLE)};
static RTM_ENUM_HANDLE cursors[KINDS];
static union dest_batch batch;

static void open_each_kind_on(unsigned item_count)
{
    RTM_ROUTE_LIST_HANDLE list = create_list(self);

    for (unsigned i = 0; i < item_count; i++)
        ADD(numbered_prefix(i).chars, .hops = {add_hop(self, i)}, .list = list);
    cursors[0] = open_dests(UCAST, RTM_ENUM_START, NULL);
    cursors[1] = open_routes(NULL, UCAST, RTM_ENUM_START, NULL);
    cursors[2] = open_hops(RTM_ENUM_START, NULL);
    cursors[3] = open_list(list);
}

static UINT fetch(size_t kind, UINT capacity, DWORD result)
{
    note_case("kind %d, capacity %u", (int)kind, capacity);
    POISON(batch);
    FAILS(fetchers[kind](self, cursors[kind], &capacity, (void *)&batch), result);
    return capacity;
}

DOCUMENTED(a_batch_above_the_profile_is_refused)
{
    open_each_kind_on(1);
    for (size_t kind = 0; kind < KINDS; kind++)
        fetch(kind, profile.MaxHandlesInEnum + 1, ERROR_INVALID_PARAMETER);
}

INFERRED(batches_are_filled_and_the_short_last_one_is_a_success)
{
    open_each_kind_on(MAX_BATCH + 5);
    for (size_t kind = 0; kind < KINDS; kind++) {
        EXPECT_EQ(fetch(kind, 0, ERROR_INVALID_PARAMETER), 0);
        EXPECT_EQ(fetch(kind, MAX_BATCH + 1, ERROR_INVALID_PARAMETER), 0);
        EXPECT_EQ(fetch(kind, MAX_BATCH, NO_ERROR), MAX_BATCH);
        EXPECT(UNTOUCHED_FROM(batch, MAX_BATCH * item_sizes[kind]));
        EXPECT_EQ(fetch(kind, MAX_BATCH, NO_ERROR), 5);
        EXPECT(UNTOUCHED_FROM(batch, 5 * item_sizes[kind]));
        EXPECT_EQ(fetch(kind, 1, kind < ENDING_KINDS ? ERROR_NO_MORE_ITEMS : NO_ERROR), 0);
        EXPECT(UNTOUCHED(batch));
    }
}

INFERRED(an_enumeration_that_has_ended_stays_ended)
{
    open_each_kind_on(0);
    for (size_t kind = 0; kind < ENDING_KINDS; kind++)
        fetch(kind, 1, ERROR_NO_MORE_ITEMS);
    ADD(HERE);
    for (size_t kind = 0; kind < ENDING_KINDS; kind++)
        EXPECT_EQ(fetch(kind, 1, ERROR_NO_MORE_ITEMS), 0);
}

INFERRED(a_short_batch_does_not_end_an_enumeration)
{
    open_each_kind_on(1);
    for (size_t kind = 0; kind < ENDING_KINDS; kind++)
        EXPECT_EQ(fetch(kind, 2, NO_ERROR), 1);
    ADD("200.0.0.0/8");
    for (size_t kind = 0; kind < ENDING_KINDS; kind++)
        EXPECT_EQ(fetch(kind, 2, NO_ERROR), 1);
}

INFERRED(records_step_by_the_views_asked_for)
{
    static const RTM_VIEW_SET views[] = {ANY_VIEW, UCAST, RTM_VIEW_MASK_ALL};

    add_numbered_routes(3, NULL);
    for (size_t view_count = 0; view_count < COUNT_OF(views); view_count++) {
        cursors[0] = open_dests(views[view_count], RTM_ENUM_START, NULL);
        EXPECT_EQ(fetch(0, 3, NO_ERROR), 3);
        EXPECT(UNTOUCHED_FROM(batch, 3 * RTM_SIZE_OF_DEST_INFO(view_count)));
        const RTM_DEST_INFO *last = record_in(&batch, 2, view_count);
        EXPECT(number_of_prefix(&last->DestAddress) == 2 && last->NumberOfViews == view_count);
        OK(RtmDeleteEnumHandle(self, cursors[0]));
        EXPECT_EQ(count_references(last->DestHandle), 1);
        OK(RtmReleaseDests(self, 3, &batch.first));
        EXPECT_EQ(count_references(last->DestHandle), 0);
    }
}

INFERRED(a_cursor_sees_changes_ahead_of_it_and_none_behind)
{
    RTM_ROUTE_HANDLE delivered = ADD(THERE, .metric = 2);
    RTM_ROUTE_HANDLE ahead = ADD(YONDER, .metric = 3);
    RTM_ENUM_HANDLE dests = open_dests(UCAST, RTM_ENUM_START, NULL);
    RTM_ENUM_HANDLE routes = open_routes(NULL, UCAST, RTM_ENUM_START, NULL);

    EXPECT_TEXT(next_dests(dests, 1), THERE);
    EXPECT_TEXT(next_routes(routes, 1), "2");
    delete_route(self, delivered);
    delete_route(self, ahead);
    ADD(HERE, .metric = 1);
    ADD(THERE, .metric = 2);
    ADD("20.0.0.0/9", .metric = 4);
    EXPECT_TEXT(next_dests(dests, TO_THE_END), "20.0.0.0/9");
    EXPECT_TEXT(next_routes(routes, TO_THE_END), "4");
}

INFERRED(a_cursor_over_hops_survives_their_deletion)
{
    RTM_NEXTHOP_HANDLE delivered = add_hop(self, 2);
    RTM_NEXTHOP_HANDLE ahead = add_hop(self, 4);
    RTM_ENUM_HANDLE cursor = open_hops(RTM_ENUM_START, NULL);

    EXPECT_TEXT(next_hops(cursor, 1), "2");
    OK(RtmDeleteNextHop(self, delivered, NULL));
    OK(RtmDeleteNextHop(self, ahead, NULL));
    for (ULONG i = 1; i <= 3; i++)
        add_hop(self, i);
    EXPECT_TEXT(next_hops(cursor, TO_THE_END), "3");
}

INFERRED(a_destinations_routes_are_fixed_on_reaching_it_less_those_deleted)
{
    RTM_ROUTE_HANDLE first = ADD(HERE, .metric = 1);
    RTM_ENUM_HANDLE table = open_routes(NULL, UCAST, RTM_ENUM_START, NULL);
    RTM_ENUM_HANDLE single = open_routes(dest_of(first), UCAST, RTM_ENUM_START, NULL);
    RTM_ROUTE_HANDLE second = ADD_ANOTHER(HERE, .metric = 2);

    ADD_ANOTHER(HERE, .metric = 3);
    EXPECT_TEXT(next_routes(table, 1), "1");
    EXPECT_TEXT(next_routes(single, 1), "1");
    UPDATE(first, .metric = 9);
    delete_route(self, second);
    ADD_ANOTHER(HERE, .metric = 4);
    EXPECT_TEXT(next_routes(table, TO_THE_END), "3");
    EXPECT_TEXT(next_routes(single, TO_THE_END), "3");
}

INFERRED(a_destination_with_more_routes_than_a_batch_gives_each_once_in_order)
{
    RTM_ENUM_HANDLE cursor = open_routes(NULL, UCAST, RTM_ENUM_START, NULL);
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    ULONG seen = 0;

    for (ULONG i = 0; i < 301; i++)
        ADD_ANOTHER(HERE, .metric = 1 + i * 100 % 301);
    for (UINT count = MAX_BATCH; RtmGetEnumRoutes(self, cursor, &count, routes) == NO_ERROR;) {
        for (size_t i = 0; i < count; i++) {
            EXPECT_EQ(metric_of(routes[i]), ++seen);
            delete_route(self, routes[i]);
        }
    }
    EXPECT_EQ(seen, 301);
}

INFERRED(an_enumeration_of_a_destination_that_has_gone_is_empty)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ENUM_HANDLE cursor = open_routes(read_route(route).DestHandle, UCAST, 0, NULL);

    delete_route(self, route);
    ADD(THERE);
    EXPECT_TEXT(next_routes(cursor, TO_THE_END), "");
}

INFERRED(a_batch_is_filled_however_far_apart_its_items_are)
{
    /* Around the multiples of 4,096, where this DLL pauses for other threads. */
    static const unsigned own[] = {0, 4095, 4096, 8192, 12300};
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    union dest_batch dests;
    unsigned next = 0;

    for (unsigned i = 0; i < 17000; i++) {
        const bool is_own = next < 5 && own[next] == i;

        ADD(numbered_prefix(i).chars, .owner = is_own ? self : peer, .metric = i + 1);
        next += is_own;
    }

    RTM_ENUM_HANDLE route_cursor = open_routes(NULL, UCAST, RTM_ENUM_OWN_ROUTES, NULL);
    RTM_ENUM_HANDLE dest_cursor = open_dests(UCAST, RTM_ENUM_OWN_DESTS, NULL);
    UINT route_count = MAX_BATCH;
    UINT dest_count = MAX_BATCH;

    OK(RtmGetEnumRoutes(self, route_cursor, &route_count, routes));
    OK(RtmGetEnumDests(self, dest_cursor, &dest_count, &dests.first));
    EXPECT_EQ(route_count, 5);
    EXPECT_EQ(dest_count, 5);
    for (unsigned i = 0; i < 5; i++) {
        EXPECT_EQ(metric_of(routes[i]), own[i] + 1);
        EXPECT_EQ(number_of_prefix(&record_in(&dests, i, 1)->DestAddress), own[i]);
    }
    EXPECT_EQ(RtmGetEnumRoutes(self, route_cursor, &route_count, routes), ERROR_NO_MORE_ITEMS);
    EXPECT_EQ(RtmGetEnumDests(self, dest_cursor, &dest_count, &dests.first), ERROR_NO_MORE_ITEMS);
}
