/* Sizes at which this DLL takes another way than it does in a small table. */
#include "harness/suite.h"

enum {
    MANY = 12000,
    OWN_EVERY = 80,
};

/* Reads in batches of that size, and expects two routes at each of self's prefixes, in order. */
static void expect_own_routes(RTM_VIEW_SET views, UINT batch_size)
{
    RTM_ENUM_HANDLE cursor = open_routes(NULL, views, RTM_ENUM_OWN_ROUTES, NULL);
    RTM_ROUTE_HANDLE routes[MAX_BATCH];
    unsigned seen = 0;

    for (UINT count = batch_size; RtmGetEnumRoutes(self, cursor, &count, routes) == NO_ERROR;
         count = batch_size) {
        for (UINT i = 0; i < count; i++, seen++)
            EXPECT_EQ(metric_of(routes[i]), seen + 1);
    }
    EXPECT_EQ(seen, 2 * MANY / OWN_EVERY);
}

INFERRED(few_own_routes_among_many_come_in_order_and_once_each)
{
    for (unsigned i = 0; i < MANY; i++)
        ADD(numbered_prefix(i).chars, .owner = peer);
    for (unsigned step = 0; step < MANY / OWN_EVERY; step++) {
        const unsigned own = step * 7 % (MANY / OWN_EVERY);

        ADD(numbered_prefix(own * OWN_EVERY).chars, .metric = 2 * own + 2);
        ADD_ANOTHER(numbered_prefix(own * OWN_EVERY).chars, .metric = 2 * own + 1);
    }
    expect_own_routes(UCAST, MAX_BATCH);
    expect_own_routes(RTM_VIEW_MASK_ANY, 33);
}

INFERRED(few_own_destinations_are_found_past_hundreds_of_own_routes_that_lose)
{
    const unsigned own_every = 16;
    const unsigned win_every = 50 * own_every;
    union dest_batch batch;
    UINT count = MAX_BATCH;

    for (unsigned i = 0; i < MANY; i++)
        ADD(numbered_prefix(i).chars, .owner = peer, .metric = 2);
    for (unsigned i = 0; i < MANY; i += own_every)
        ADD(numbered_prefix(i).chars, .metric = i % win_every == 0 ? 1 : 3);
    OK(RtmGetEnumDests(self, open_dests(UCAST, RTM_ENUM_OWN_DESTS, NULL), &count, &batch.first));
    EXPECT_EQ(count, MANY / win_every);
    for (UINT i = 0; i < count; i++)
        EXPECT_EQ(number_of_prefix(&record_in(&batch, i, 1)->DestAddress), i * win_every);
}

INFERRED(few_own_routes_among_many_include_a_held_one)
{
    for (unsigned i = 1; i < 500; i++)
        ADD(numbered_prefix(i).chars, .owner = peer);

    RTM_ROUTE_HANDLE route = ADD(numbered_prefix(0).chars, .metric = 7);

    OK(RtmHoldDestination(self, dest_of(route), UCAST, AN_HOUR));
    delete_route(self, route);
    EXPECT_TEXT(list_routes(NULL, RTM_VIEW_MASK_ANY, RTM_ENUM_OWN_ROUTES, NULL), "7");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_OWN_ROUTES, NULL), "");
}

INFERRED(a_held_route_is_still_matched_by_its_owner_when_that_has_left)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = peer, .metric = 7);
    RTM_ROUTE_INFO criteria = {.RouteOwner = peer};
    RTM_ENUM_HANDLE cursor;

    OK(RtmHoldDestination(self, dest_of(route), UCAST, AN_HOUR));
    OK(leave(peer));
    OK(RtmCreateRouteEnum(self, NULL, RTM_VIEW_MASK_ANY, RTM_ENUM_START, NULL, RTM_MATCH_OWNER,
                          &criteria, 0, &cursor));
    EXPECT_TEXT(next_routes(cursor, TO_THE_END), "7");
}

INFERRED(a_destination_counts_its_routes_as_they_grow_to_hundreds_and_shrink_again)
{
    RTM_ROUTE_HANDLE routes[600];
    const unsigned most = sizeof routes / sizeof *routes;

    for (unsigned i = 0; i < most; i++)
        routes[i] = ADD_ANOTHER(HERE, .metric = most - i, .views = i % 2 ? UCAST : UCAST | MCAST);

    RTM_DEST_HANDLE dest = dest_of(routes[0]);
    unsigned in_both = most / 2;

    /* Not in the reverse order, in which counts that were left behind would be right again. */
    for (unsigned gone = 0; gone < most; gone++) {
        const unsigned next = gone * 7 % most;

        EXPECT_EQ(view_of(dest, RTM_BEST_PROTOCOL, UCAST).route_count, most - gone);
        EXPECT_EQ(view_of(dest, RTM_BEST_PROTOCOL, MCAST).route_count, in_both);
        delete_route(self, routes[next]);
        in_both -= next % 2 == 0;
    }
}

INFERRED(changes_keep_their_order_in_a_long_queue_from_which_one_is_ignored)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    union dest_batch batch;
    unsigned next = 0;

    for (unsigned i = 0; i < MANY; i++) {
        RTM_ROUTE_HANDLE route = ADD(numbered_prefix(i).chars);

        if (i == MANY - 100)
            ignore(notify, dest_of(route));
    }
    for (UINT count = MAX_BATCH; RtmGetChangedDests(self, notify, &count, &batch.first) == NO_ERROR;
         count = MAX_BATCH) {
        for (UINT i = 0; i < count; i++, next += 1 + (next + 1 == MANY - 100))
            EXPECT_EQ(number_of_prefix(&record_in(&batch, i, 1)->DestAddress), next);
    }
    EXPECT_EQ(next, MANY);
}

enum {
    FOLLOWERS = 4,
    BURST = 10,
};

static atomic_bool burst_is_over;

/* The first call fetches a whole burst, which marks a follower of a stream. It is then due again.
 */
static DWORD fetch_burst_then_block(const struct event *event)
{
    union dest_batch batch;
    UINT count = MAX_BATCH;

    if (count_events(event->recipient, RTM_CHANGE_NOTIFICATION) > 1)
        return block_at_gate(event);
    AWAIT(burst_is_over);
    OK(RtmGetChangedDests(event->recipient, event->context1, &count, &batch.first));
    EXPECT_EQ(count, BURST);
    stage.done++;
    AWAIT(stage.done >= FOLLOWERS);
    return NO_ERROR;
}

INFERRED(a_follower_of_a_stream_that_blocks_stalls_no_other_follower)
{
    burst_is_over = false;
    react(NULL, RTM_CHANGE_NOTIFICATION, fetch_burst_then_block);
    for (ULONG i = 0; i < FOLLOWERS; i++)
        OK(RtmRegisterForChangeNotification(JOIN(THIRD_PROTOCOL, .protocol_instance = i), UCAST,
                                            RTM_CHANGE_TYPE_ALL, NULL, &stage.notify));
    add_numbered_routes(BURST, NULL);
    burst_is_over = true;
    AWAIT(stage.done >= FOLLOWERS);
    /* Only followers that are due together take turns, so all must have returned. */
    settle();
    touch(HERE);
    AWAIT(stage.arrived == FOLLOWERS);
}

static RTM_ROUTE_LIST_HANDLE long_list;

static DWORD delete_long_list(void)
{
    /* A sleep here would outlast the other thread's call. */
    stage.arrived++;
    while (stage.arrived % 2 != 0) {
    }
    return RtmDeleteRouteList(self, long_list);
}

INFERRED(of_two_threads_that_delete_a_long_list_one_succeeds)
{
    /* The two calls do not overlap every time. */
    for (unsigned round = 0; round < 8; round++) {
        long_list = create_list(self);
        add_numbered_routes(MANY, long_list);

        RTM_ENUM_HANDLE cursor = open_list(long_list);
        struct task *first = start_task(delete_long_list);
        struct task *second = start_task(delete_long_list);
        const DWORD result = finish_task(first);

        EXPECT_EQ(result + finish_task(second), NO_ERROR + ERROR_INVALID_HANDLE);
        EXPECT_TEXT(next_members(cursor, TO_THE_END), "");
    }
}
