/* Which changes reach which subscriptions: change types, views, and every cause of a change. */
#include "harness/suite.h"

enum {
    ALL = RTM_CHANGE_TYPE_ALL,
    BEST = RTM_CHANGE_TYPE_BEST,
    FORWARDING = RTM_CHANGE_TYPE_FORWARDING,
    EVERY_TYPE = ALL | BEST | FORWARDING
};

/* For each combination of types, one subscription of each kind. */
struct audience {
    RTM_NOTIFY_HANDLE open[EVERY_TYPE + 1];
    RTM_NOTIFY_HANDLE with_mark[EVERY_TYPE + 1];
    RTM_NOTIFY_HANDLE without_mark[EVERY_TYPE + 1];
    /* A documented test cannot count on room for many subscriptions, and makes only `open` ones. */
    bool full;
};

static bool is_in(const struct audience *audience, RTM_NOTIFY_FLAGS types)
{
    return audience->full || types == ALL || types == BEST || types == FORWARDING;
}

static struct audience gather(RTM_DEST_HANDLE dest)
{
    struct audience audience = {.full = running_inferred_test()};

    for (RTM_NOTIFY_FLAGS types = 1; types <= EVERY_TYPE; types++) {
        if (is_in(&audience, types))
            audience.open[types] = subscribe(UCAST, types);
        if (!audience.full)
            continue;
        audience.with_mark[types] = subscribe(UCAST, types | RTM_NOTIFY_ONLY_MARKED_DESTS);
        audience.without_mark[types] = subscribe(UCAST, types | RTM_NOTIFY_ONLY_MARKED_DESTS);
        mark(audience.with_mark[types], dest, TRUE);
    }
    return audience;
}

static void expect_heard_and_unsubscribe(RTM_NOTIFY_HANDLE notify, bool heard)
{
    if (!notify)
        return;
    EXPECT_CHANGES(notify, heard ? HERE : "");
    OK(RtmDeregisterFromChangeNotification(self, notify));
}

/* Expects that exactly those heard of HERE who asked for one of the types, and dismisses all. */
static void expect_heard_by(const struct audience *audience, RTM_NOTIFY_FLAGS change)
{
    for (RTM_NOTIFY_FLAGS types = 1; types <= EVERY_TYPE; types++) {
        expect_heard_and_unsubscribe(audience->open[types], types & change);
        expect_heard_and_unsubscribe(audience->with_mark[types], types & change);
        expect_heard_and_unsubscribe(audience->without_mark[types], false);
    }
}

/* Applies the edit to a route of the peer that is the best, and to one that stays behind another.
 */
static void expect_edit(struct route_spec edit, RTM_NOTIFY_FLAGS if_best,
                        RTM_NOTIFY_FLAGS if_behind)
{
    for (int behind = 0; behind <= 1; behind++) {
        RTM_ROUTE_HANDLE rival = ADD(HERE, .preference = behind ? 1 : 1000);
        edit.handle = ADD(HERE, .owner = peer);
        struct audience audience = gather(dest_of(edit.handle));

        note_case("%s", behind ? "behind a better route" : "the best route");
        update_route(&edit);
        edit.change = 0;
        expect_heard_by(&audience, behind ? if_behind : if_best);
        delete_route(peer, edit.handle);
        delete_route(self, rival);
    }
}
#define EDIT(...) ((struct route_spec){.owner = peer, __VA_ARGS__})

DOCUMENTED(a_new_preference_of_the_best_route_is_every_type_of_change)
{
    expect_edit(EDIT(.preference = DEFAULT_PREFERENCE + 1), EVERY_TYPE, ALL);
}

DOCUMENTED(another_hop_for_the_best_route_is_every_type_of_change)
{
    expect_edit(EDIT(.hops = {add_hop(peer, 1)}), EVERY_TYPE, ALL);
}

DOCUMENTED(forwarding_flags_of_the_best_route_are_every_type_of_change)
{
    for (USHORT flag = 1; flag & RTM_ROUTE_FLAGS_FORWARDING; flag <<= 1)
        expect_edit(EDIT(.flags = flag), EVERY_TYPE, ALL);
}

DOCUMENTED(other_flags_of_the_best_route_are_no_forwarding_change)
{
    expect_edit(EDIT(.flags = RTM_ROUTE_FLAGS_LOCAL), ALL | BEST, ALL);
    expect_edit(EDIT(.flags = RTM_ROUTE_FLAGS_ONES_SUBNETBC), ALL | BEST, ALL);
}

INFERRED(marked_and_combined_subscriptions_classify_changes_alike)
{
    expect_edit(EDIT(.preference = DEFAULT_PREFERENCE - 1), EVERY_TYPE, ALL);
    expect_edit(EDIT(.hops = {add_hop(peer, 1000), add_hop(peer, 2)}), EVERY_TYPE, ALL);
    expect_edit(EDIT(.flags = RTM_ROUTE_FLAGS_LOCAL | RTM_ROUTE_FLAGS_DISCARD), EVERY_TYPE, ALL);
    expect_edit(EDIT(.flags = RTM_ROUTE_FLAGS_REMOTE), ALL | BEST, ALL);
}

INFERRED(the_metric_counts_as_preference)
{
    expect_edit(EDIT(.metric = 2), EVERY_TYPE, ALL);
}

INFERRED(neighbour_flags1_and_private_data_count_for_all_only)
{
    expect_edit(EDIT(.neighbour = add_hop(peer, 1)), ALL, ALL);
    expect_edit(EDIT(.flags1 = 1), ALL, ALL);
    expect_edit(EDIT(.data = &stage), ALL, ALL);
}

INFERRED(an_identical_refresh_is_no_change_even_with_a_new_lifetime_or_list)
{
    expect_edit(EDIT(.metric = 1), 0, 0);
    expect_edit(EDIT(.lifetime = AN_HOUR), 0, 0);
    expect_edit(EDIT(.list = create_list(peer)), 0, 0);
}

INFERRED(leaving_a_view_is_a_change_in_it)
{
    expect_edit(EDIT(.views = MCAST), EVERY_TYPE, ALL);
    expect_edit(EDIT(.no_views = true), EVERY_TYPE, ALL);
}

INFERRED(joining_another_view_does_not_change_the_best_of_the_first)
{
    expect_edit(EDIT(.views = BOTH_VIEWS), ALL, ALL);
}

DOCUMENTED(a_new_best_route_is_every_type_of_change)
{
    struct audience audience = gather(dest_of(ADD(HERE, .metric = 5)));
    ADD(HERE, .owner = peer, .metric = 4);
    expect_heard_by(&audience, EVERY_TYPE);
}

DOCUMENTED(failing_over_is_every_type_of_change)
{
    RTM_ROUTE_HANDLE best = ADD(HERE, .owner = peer, .metric = 1);
    struct audience audience = gather(dest_of(ADD(HERE, .metric = 2)));
    delete_route(peer, best);
    expect_heard_by(&audience, EVERY_TYPE);
}

DOCUMENTED(a_worse_route_coming_and_going_counts_for_all_only)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    struct audience audience = gather(dest);
    RTM_ROUTE_HANDLE worse = ADD(HERE, .owner = peer, .metric = 9);
    expect_heard_by(&audience, ALL);

    audience = gather(dest);
    delete_route(peer, worse);
    expect_heard_by(&audience, ALL);
}

INFERRED(gaining_and_losing_the_only_route_change_the_best)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = dest_of(route);
    struct audience audience = gather(dest);
    delete_route(self, route);
    expect_heard_by(&audience, EVERY_TYPE);

    audience = gather(dest);
    ADD(HERE);
    expect_heard_by(&audience, EVERY_TYPE);
}

INFERRED(overtaking_the_best_route_is_every_type_of_change)
{
    ADD(HERE, .owner = peer, .metric = 5);
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 6);
    struct audience audience = gather(dest_of(route));
    UPDATE(route, .metric = 4);
    expect_heard_by(&audience, EVERY_TYPE);
}

INFERRED(an_identical_successor_is_still_another_best_route)
{
    RTM_ROUTE_HANDLE first = ADD(HERE);
    struct audience audience = gather(dest_of(first));
    RTM_ROUTE_HANDLE twin = ADD_ANOTHER(HERE);
    expect_heard_by(&audience, ALL);

    audience = gather(dest_of(twin));
    delete_route(self, first);
    expect_heard_by(&audience, EVERY_TYPE);
}

INFERRED(edits_in_place_are_classified_when_committed)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = dest_of(route);
    struct audience audience = gather(dest);
    begin_edit(route)->Flags = RTM_ROUTE_FLAGS_LOCAL;
    EXPECT(!is_pending(audience.open[ALL], dest));
    OK(commit_edit(route));
    expect_heard_by(&audience, ALL | BEST);

    audience = gather(dest);
    begin_edit(route)->PrefInfo.Metric++;
    OK(RtmLockRoute(self, route, TRUE, FALSE, NULL));
    expect_heard_by(&audience, EVERY_TYPE);

    audience = gather(dest);
    begin_edit(route);
    OK(commit_edit(route));
    expect_heard_by(&audience, 0);
}

INFERRED(expiry_is_a_change)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    struct audience audience = gather(dest_of(route));
    UPDATE(route, .lifetime = 1);
    AWAIT(is_deleted(route));
    expect_heard_by(&audience, EVERY_TYPE);
}

INFERRED(an_owner_deregistering_is_a_change)
{
    struct audience audience = gather(dest_of(ADD(HERE, .owner = peer)));
    OK(leave(peer));
    expect_heard_by(&audience, EVERY_TYPE);
}

INFERRED(next_hops_holds_lists_locks_and_failed_calls_are_no_change)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hop});
    RTM_NEXTHOP_INFO down = hop_info(GATEWAY, 1);
    stage.dest = dest_of(route);
    struct audience audience = gather(stage.dest);

    down.Flags = RTM_NEXTHOP_FLAGS_DOWN;
    OK(RtmAddNextHop(self, &down, NULL, NULL));
    OK(RtmDeleteNextHop(self, hop, NULL));
    OK(RtmHoldDestination(self, stage.dest, UCAST, AN_HOUR));
    OK(RtmInsertInRouteList(self, create_list(self), 1, &route));
    OK(lock_and_unlock_dest());
    FAILS(try_add(ROUTE(HERE, .metric = 2, .views = UNKNOWN_VIEW)), ERROR_INVALID_PARAMETER);
    FAILS(RtmDeleteRouteToDest(peer, route, NULL), ERROR_ACCESS_DENIED);
    expect_heard_by(&audience, 0);
}

DOCUMENTED(a_subscription_hears_only_its_views)
{
    RTM_NOTIFY_HANDLE unicast = subscribe(UCAST, ALL);
    RTM_NOTIFY_HANDLE multicast = subscribe(MCAST, ALL);
    RTM_NOTIFY_HANDLE both = subscribe(BOTH_VIEWS, ALL);

    ADD(HERE, .owner = peer, .views = UCAST);
    ADD(THERE, .owner = peer, .views = MCAST);
    ADD(YONDER, .owner = peer, .views = BOTH_VIEWS);
    EXPECT_CHANGES(unicast, HERE " " YONDER);
    EXPECT_CHANGES(multicast, THERE " " YONDER);
    EXPECT_CHANGES(both, HERE " " THERE " " YONDER);
}

DOCUMENTED(the_best_route_changes_in_each_view_apart)
{
    ADD(HERE, .views = UCAST, .metric = 1);
    ADD_ANOTHER(HERE, .views = MCAST, .metric = 3);
    RTM_NOTIFY_HANDLE unicast = subscribe(UCAST, BEST);
    RTM_NOTIFY_HANDLE multicast = subscribe(MCAST, BEST);

    ADD(HERE, .owner = peer, .views = BOTH_VIEWS, .metric = 2);
    EXPECT_CHANGES(multicast, HERE);
    EXPECT_CHANGES(unicast, "");
}

INFERRED(moving_between_views_is_heard_in_both)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .views = UCAST);
    RTM_NOTIFY_HANDLE unicast = subscribe(UCAST, FORWARDING);
    RTM_NOTIFY_HANDLE multicast = subscribe(MCAST, FORWARDING);

    UPDATE(route, .views = MCAST);
    EXPECT_EQ(take_changed_view(unicast).route_count, 0);
    EXPECT_SAME(take_changed_view(multicast).route, route);
}

INFERRED(only_views_any_hears_of_a_route_in_no_view)
{
    RTM_NOTIFY_HANDLE any = subscribe(ANY_VIEW, ALL);
    RTM_NOTIFY_HANDLE both = subscribe(RTM_VIEW_MASK_ALL, ALL);

    ADD(HERE, .no_views = true);
    ADD(THERE, .views = MCAST);
    ADD(YONDER, .views = UCAST);
    EXPECT_CHANGES(any, HERE " " THERE " " YONDER);
    EXPECT_CHANGES(both, THERE " " YONDER);
}

INFERRED(views_any_is_still_filtered_by_type)
{
    RTM_ROUTE_HANDLE best = ADD(HERE, .views = MCAST);
    RTM_NOTIFY_HANDLE any_best = subscribe(ANY_VIEW, BEST);
    RTM_NOTIFY_HANDLE any_forwarding = subscribe(ANY_VIEW, FORWARDING);

    ADD(HERE, .owner = peer, .views = MCAST, .metric = 2);
    EXPECT_CHANGES(any_best, "");
    UPDATE(best, .views = MCAST, .flags = RTM_ROUTE_FLAGS_LOCAL);
    EXPECT_CHANGES(any_best, HERE);
    EXPECT_CHANGES(any_forwarding, "");
    delete_route(self, best);
    EXPECT_CHANGES(any_forwarding, HERE);
}

INFERRED(changes_stay_within_their_table)
{
    RTM_NOTIFY_HANDLE notify = subscribe(ANY_VIEW, ALL);

    ADD(HERE, .owner = JOIN(THIRD_PROTOCOL, .instance = 1));
    ADD(THERE);
    EXPECT_CHANGES(notify, THERE);
}
