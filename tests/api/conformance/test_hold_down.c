/* Keeping the last route of a destination for a while after its deletion. */
#include "harness/suite.h"

static void hold(RTM_VIEW_SET views, ULONG duration)
{
    OK(RtmHoldDestination(self, stage.dest, views, duration));
}

static void stage_route(RTM_VIEW_SET views)
{
    stage.route = ADD(HERE, .metric = 7, .views = views);
    stage.dest = dest_of(stage.route);
}

static void stage_held_route(RTM_VIEW_SET views, ULONG duration)
{
    stage_route(views);
    hold(views, duration);
    delete_route(self, stage.route);
}

DOCUMENTED(a_hold_time_of_0_is_refused)
{
    FAILS(RtmHoldDestination(self, dest_of(ADD(HERE)), UCAST, 0), ERROR_INVALID_PARAMETER);
}

DOCUMENTED(holding_changes_nothing_until_the_last_route_is_deleted)
{
    stage_route(UCAST);
    RTM_ROUTE_HANDLE best = ADD(HERE, .owner = peer, .metric = 1);

    hold(UCAST, AN_HOUR);
    EXPECT(best_metric(stage.dest, RTM_BEST_PROTOCOL, UCAST) == 1 &&
           !held_metric(stage.dest, UCAST));
    delete_route(peer, best);
    EXPECT(best_metric(stage.dest, RTM_BEST_PROTOCOL, UCAST) == 7 &&
           !held_metric(stage.dest, UCAST));
    delete_route(self, stage.route);
    EXPECT_EQ(best_metric(stage.dest, RTM_BEST_PROTOCOL, UCAST), 0);
    EXPECT_EQ(held_metric(stage.dest, UCAST), 7);
}

DOCUMENTED(a_route_is_held_for_the_hold_time)
{
    uint64_t began = monotonic_ms();

    stage_held_route(UCAST, 100);
    AWAIT(held_metric(stage.dest, UCAST) == 0);
    EXPECT_ELAPSED(began, 100);
}

DOCUMENTED(a_new_route_is_used_and_does_not_end_the_hold)
{
    stage_held_route(UCAST, AN_HOUR);
    ADD(HERE, .owner = peer, .metric = 9);
    EXPECT_EQ(best_metric(stage.dest, RTM_BEST_PROTOCOL, UCAST), 9);
    EXPECT_EQ(held_metric(stage.dest, UCAST), 7);
}

DOCUMENTED(the_largest_hold_time_serves_every_view)
{
    stage_route(BOTH_VIEWS);
    hold(UCAST, 1);
    hold(MCAST, AN_HOUR);
    hold(UCAST, 2);
    delete_route(self, stage.route);
    settle();
    settle();
    EXPECT(held_metric(stage.dest, UCAST) == 7 && held_metric(stage.dest, MCAST) == 7);
}

DOCUMENTED(held_routes_and_their_destinations_are_enumerated_only_with_any_view)
{
    stage_held_route(UCAST, AN_HOUR);
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_START, NULL), HERE);
    EXPECT_TEXT(list_dests(BOTH_VIEWS, RTM_ENUM_START, NULL), "");
    EXPECT_TEXT(all_routes(), "7");
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_START, NULL), "");
}

INFERRED(a_held_route_is_deleted_uncounted_never_best_and_shown_to_every_protocol)
{
    stage_held_route(UCAST, AN_HOUR);
    struct view view = view_of(stage.dest, PEER_PROTOCOL, UCAST);

    EXPECT(view.held == stage.route && !view.route && !view.owner);
    EXPECT_EQ(view_of(stage.dest, RTM_BEST_PROTOCOL, UCAST).route_count, 0);
    EXPECT(is_deleted(stage.route) && best_in(stage.route) == 0);
    FAILS(RtmDeleteRouteToDest(self, stage.route, NULL), ERROR_NOT_FOUND);
    FAILS(RtmReleaseRoutes(self, 1, &stage.route), ERROR_INVALID_HANDLE);
}

INFERRED(only_an_exact_match_finds_a_destination_that_is_merely_held)
{
    stage_held_route(UCAST, AN_HOUR);
    EXPECT_TEXT(exact_match(HERE, UCAST), HERE);
    EXPECT_TEXT(exact_match(HERE, ANY_VIEW), HERE);
    EXPECT_TEXT(exact_match(HERE, MCAST), "none");
    EXPECT_TEXT(longest_match(HERE, ANY_VIEW), "none");
    EXPECT_TEXT(less_specific(dest_of(ADD("10.0.0.0/9")), ANY_VIEW), "none");
    EXPECT_TEXT(list_dests(RTM_VIEW_MASK_ALL, RTM_ENUM_START, NULL), "10.0.0.0/9");
}

INFERRED(held_routes_are_enumerated_last_and_once)
{
    stage_held_route(BOTH_VIEWS, AN_HOUR);
    ADD(HERE, .owner = peer, .metric = 9);
    EXPECT_TEXT(all_routes(), "9 7");
    EXPECT_TEXT(list_routes(stage.dest, ANY_VIEW, RTM_ENUM_OWN_ROUTES, NULL), "7");
}

INFERRED(each_armed_view_holds_the_route_that_emptied_it)
{
    stage_route(BOTH_VIEWS);
    RTM_ROUTE_HANDLE multicast = ADD(HERE, .owner = peer, .views = MCAST, .metric = 8);

    hold(ANY_VIEW, AN_HOUR);
    delete_route(self, stage.route);
    EXPECT(held_metric(stage.dest, UCAST) == 7 && held_metric(stage.dest, MCAST) == 0);
    delete_route(peer, multicast);
    delete_route(self, ADD(HERE, .metric = 9, .views = BOTH_VIEWS));
    EXPECT(held_metric(stage.dest, UCAST) == 7 && held_metric(stage.dest, MCAST) == 8);
    EXPECT_TEXT(all_routes(), "7 8");
}

INFERRED(a_view_that_is_not_armed_holds_nothing)
{
    stage_route(BOTH_VIEWS);
    hold(UNKNOWN_VIEW, AN_HOUR);
    hold(MCAST | UNKNOWN_VIEW, AN_HOUR);
    delete_route(self, stage.route);
    EXPECT(held_metric(stage.dest, UCAST) == 0 && held_metric(stage.dest, MCAST) == 7);
}

INFERRED(expiry_and_deregistration_start_a_hold_and_an_update_does_not)
{
    stage_route(UCAST);
    ADD(HERE, .owner = peer, .views = MCAST, .metric = 8);
    hold(RTM_VIEW_MASK_ALL, AN_HOUR);
    UPDATE(stage.route, .no_views = true);
    EXPECT_EQ(held_metric(stage.dest, UCAST), 0);
    UPDATE(stage.route, .metric = 6, .lifetime = 1);
    AWAIT(held_metric(stage.dest, UCAST) == 6);
    OK(leave(peer));
    EXPECT_EQ(held_metric(stage.dest, MCAST), 8);
}

INFERRED(the_end_of_a_hold_frees_the_route_and_the_destination)
{
    stage_held_route(BOTH_VIEWS, 1);
    release(stage.dest);
    AWAIT(!exists(stage.dest));
    EXPECT(!exists(stage.route));
}

INFERRED(the_end_of_a_hold_clears_the_arming)
{
    stage_held_route(UCAST, 1);
    AWAIT(held_metric(stage.dest, UCAST) == 0);
    hold(MCAST, AN_HOUR);
    delete_route(self, ADD(HERE));
    EXPECT_EQ(held_metric(stage.dest, UCAST), 0);
}

INFERRED(a_lock_puts_off_the_end_of_a_hold)
{
    stage_route(UCAST);
    OK(RtmLockDestination(self, stage.dest, FALSE, TRUE));
    hold(UCAST, 1);
    delete_route(self, stage.route);
    settle();
    EXPECT_EQ(held_metric(stage.dest, UCAST), 7);
    OK(RtmLockDestination(self, stage.dest, FALSE, FALSE));
    AWAIT(held_metric(stage.dest, UCAST) == 0);
}

/*
 * Runs steps that must fit inside a hold, and waits for its end. If the machine was too slow for
 * that, tries again with a longer one. Gives the hold time that was enough.
 */
static ULONG run_inside_a_hold(void (*steps)(ULONG duration))
{
    for (ULONG duration = 120;; duration *= 2) {
        stage_route(UCAST);
        hold(BOTH_VIEWS, duration);
        delete_route(self, stage.route);
        steps(duration);
        bool in_time = held_metric(stage.dest, UCAST) != 0;
        AWAIT(!held_metric(stage.dest, UCAST) && !held_metric(stage.dest, MCAST));
        if (in_time)
            return duration;
        EXPECT(duration < 5000);
    }
}

static uint64_t second_hold_began;

static void hold_the_other_view_later(ULONG duration)
{
    sleep_ms(duration / 2);
    second_hold_began = monotonic_ms();
    delete_route(self, ADD(HERE, .views = MCAST));
}

INFERRED(holding_another_view_restarts_the_timer)
{
    ULONG duration = run_inside_a_hold(hold_the_other_view_later);

    EXPECT_ELAPSED(second_hold_began, duration);
}

static RTM_NOTIFY_HANDLE subscribers[4];

static void ignore_the_deletion(ULONG duration)
{
    (void)duration;
    for (size_t i = 0; i < COUNT_OF(subscribers); i++)
        ignore(subscribers[i], stage.dest);
}

INFERRED(the_end_of_a_hold_is_told_to_all_and_best_subscribers_of_its_view)
{
    subscribers[0] = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    subscribers[1] = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);
    subscribers[2] = subscribe(UCAST, RTM_CHANGE_TYPE_FORWARDING);
    subscribers[3] = subscribe(MCAST, RTM_CHANGE_TYPE_ALL);
    run_inside_a_hold(ignore_the_deletion);
    for (size_t i = 0; i < COUNT_OF(subscribers); i++)
        EXPECT_CHANGES(subscribers[i], i < 2 ? HERE : "");
}

INFERRED(the_change_that_starts_a_hold_shows_the_held_route)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_FORWARDING);

    stage_held_route(UCAST, AN_HOUR);
    struct view view = take_changed_view(notify);
    EXPECT(view.held == stage.route && view.route_count == 0);
}
