/* Routes with a time to live. */
#include "harness/suite.h"

static unsigned expiries(void)
{
    return count_events(self, RTM_ROUTE_EXPIRED);
}

static DWORD keep_route(const struct event *event)
{
    RTM_ROUTE_HANDLE route = event->context1;

    EXPECT_EQ(((const RTM_ROUTE_INFO *)event->context2)->PrefInfo.Metric, 7);
    EXPECT_EQ(metric_of(route), 7);
    OK(RtmReleaseRoutes(self, 1, &route));
    stage.done++;
    return NO_ERROR;
}

/* Returns once a timer set now has run, and so any that was due earlier. */
static void let_timers_run(void)
{
    RTM_ROUTE_HANDLE marker = ADD(YONDER, .owner = peer, .lifetime = 10);

    AWAIT(is_deleted(marker));
    settle();
}

DOCUMENTED(a_route_is_deleted_after_its_lifetime_if_the_callback_declines)
{
    uint64_t added = monotonic_ms();

    ADD(HERE, .metric = 1, .lifetime = 100);
    ADD(THERE, .metric = 2, .lifetime = INFINITE);
    ADD(YONDER, .metric = 3, .lifetime = AN_HOUR);
    await_event(self, RTM_ROUTE_EXPIRED, 0);
    EXPECT_ELAPSED(added, 100);
    AWAIT(strcmp(all_routes().chars, "2 3") == 0);
}

DOCUMENTED(a_callback_that_handles_the_expiry_gets_the_route_and_its_reference)
{
    react(self, RTM_ROUTE_EXPIRED, keep_route);
    ADD(HERE, .metric = 7, .lifetime = 1);
    AWAIT(stage.done == 1);
    settle();
    EXPECT_TEXT(all_routes(), "7");
}

static DWORD demote_in_place(const struct event *event)
{
    RTM_ROUTE_HANDLE route = event->context1;

    begin_edit(route)->PrefInfo.Metric = 16;
    OK(commit_edit(route));
    OK(RtmReleaseRoutes(self, 1, &route));
    stage.done++;
    return NO_ERROR;
}

DOCUMENTED(a_callback_may_update_the_expired_route_in_place)
{
    react(self, RTM_ROUTE_EXPIRED, demote_in_place);
    ADD(HERE, .lifetime = 1);
    AWAIT(stage.done == 1);
    EXPECT_TEXT(all_routes(), "16");
}

DOCUMENTED(a_commit_sets_a_lifetime)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    begin_edit(route);
    OK(RtmUpdateAndUnlockRoute(self, route, 1, NULL, 0, NULL, &change));
    AWAIT(expiries() == 1);
}

INFERRED(the_owner_alone_gets_the_live_unlocked_route_and_its_stored_structure)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ROUTE_INFO *stored = NULL;

    stage.dest = dest_of(route);
    react(self, RTM_ROUTE_EXPIRED, block_at_gate);
    UPDATE(route, .lifetime = 1);
    struct event event = await_event(self, RTM_ROUTE_EXPIRED, 0);
    OK(RtmGetRoutePointer(self, route, &stored));
    EXPECT(event.context1 == route && event.context2 == stored && !is_deleted(route));
    EXPECT_EQ(count_references(route), 2);
    EXPECT_EQ(on_another_thread(lock_and_unlock_dest), NO_ERROR);

    open_gate();
    AWAIT(is_deleted(route));
    OK(RtmReleaseRoutes(self, 1, &route));
    AWAIT(!exists(route));
    EXPECT_EQ(count_events(peer, RTM_ROUTE_EXPIRED), 0);
}

INFERRED(without_a_callback_the_route_is_deleted_and_the_clients_reference_kept)
{
    RTM_ROUTE_HANDLE route =
        ADD(HERE, .owner = JOIN(THIRD_PROTOCOL, .no_callback = true), .lifetime = 1);

    AWAIT(is_deleted(route));
    OK(RtmReleaseRoutes(self, 1, &route));
    EXPECT(!exists(route));
}

INFERRED(a_lifetime_of_0_expires_on_a_library_thread)
{
    OK(RtmAddRouteToDest(self, NULL, NET(HERE), &(RTM_ROUTE_INFO){.BelongsToViews = UCAST}, 0, NULL,
                         0, NULL, NULL));
    EXPECT(await_event(self, RTM_ROUTE_EXPIRED, 0).thread != thread_id());
    AWAIT(all_routes().chars[0] == '\0');
}

INFERRED(the_longest_finite_lifetimes_do_not_wrap_round)
{
    ADD(HERE, .metric = 1, .lifetime = INFINITE - 1);
    ADD(THERE, .metric = 2, .lifetime = 0x80000000);
    let_timers_run();
    EXPECT_TEXT(all_routes(), "1 2");
}

INFERRED(a_handled_route_has_no_timer_until_it_is_updated)
{
    react(self, RTM_ROUTE_EXPIRED, keep_route);
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 7, .lifetime = 1);
    AWAIT(stage.done == 1);
    let_timers_run();
    EXPECT_EQ(expiries(), 1);
    EXPECT_EQ(count_references(route), 1);
    UPDATE(route, .metric = 7, .lifetime = 1);
    AWAIT(stage.done == 2);
}

INFERRED(an_update_or_deletion_cancels_an_expiry_not_yet_delivered)
{
    RTM_ROUTE_HANDLE routes[3];

    stall_callbacks();
    for (unsigned i = 0; i < COUNT_OF(routes); i++)
        routes[i] = ADD(numbered_prefix(i).chars, .lifetime = 1);
    let_timers_run();
    UPDATE(routes[0], .lifetime = AN_HOUR);
    begin_edit(routes[1]);
    OK(commit_edit(routes[1]));
    delete_route(self, routes[2]);
    open_gate();
    let_timers_run();
    EXPECT_EQ(expiries(), 0);
    EXPECT(!is_deleted(routes[0]) && !is_deleted(routes[1]) && !exists(routes[2]));
}

INFERRED(an_update_replaces_a_long_timer_with_a_short_one)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .lifetime = AN_HOUR);

    settle();
    ADD(HERE, .lifetime = 1);
    AWAIT(is_deleted(route));
}

INFERRED(a_route_updated_during_the_callback_survives_its_declining)
{
    react(self, RTM_ROUTE_EXPIRED, block_at_gate);
    RTM_ROUTE_HANDLE route = ADD(HERE, .lifetime = 1);
    AWAIT(stage.arrived == 1);
    UPDATE(route, .metric = 1);
    open_gate();

    /* Callbacks are serial, so this one shows that the first has been dealt with. */
    ADD(THERE, .lifetime = 1);
    AWAIT(stage.done == 2);
    EXPECT(!is_deleted(route));
    EXPECT_EQ(count_references(route), 1);
}

static DWORD delete_inside(const struct event *event)
{
    delete_route(self, event->context1);
    return stage.done++ == 0 ? ERROR_NOT_SUPPORTED : NO_ERROR;
}

INFERRED(deleting_in_the_callback_consumes_its_reference_whatever_it_returns)
{
    RTM_ROUTE_HANDLE routes[3];

    react(self, RTM_ROUTE_EXPIRED, delete_inside);
    for (unsigned i = 0; i < COUNT_OF(routes); i++) {
        routes[i] = ADD(HERE, .lifetime = 1);
        AWAIT(stage.done == i + 1);
    }
    OK(RtmReleaseRoutes(self, 2, routes));
    EXPECT(!exists(routes[0]) && !exists(routes[1]));
}

static DWORD deregister_inside(const struct event *event)
{
    wait_at_gate();
    OK(leave(event->recipient));
    stage.done++;
    return ERROR_NOT_SUPPORTED;
}

INFERRED(a_callback_may_deregister_with_more_expiries_due)
{
    react(peer, RTM_ROUTE_EXPIRED, deregister_inside);
    for (unsigned i = 0; i < 3; i++)
        ADD(numbered_prefix(i).chars, .owner = peer, .lifetime = 1);
    settle();
    open_gate();
    AWAIT(stage.done == 1);
    settle();
    EXPECT_EQ(count_events(peer, RTM_ROUTE_EXPIRED), 1);
    EXPECT_TEXT(all_routes(), "");
}

INFERRED(a_lock_puts_off_the_expiry_of_its_routes_and_of_no_others)
{
    RTM_ENTITY_HANDLE silent = JOIN(THIRD_PROTOCOL, .no_callback = true);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));

    OK(RtmLockDestination(self, dest, FALSE, TRUE));
    RTM_ROUTE_HANDLE declined = ADD(HERE, .lifetime = 1);
    RTM_ROUTE_HANDLE unasked = ADD(HERE, .owner = silent, .lifetime = 1);
    let_timers_run();
    EXPECT(!is_deleted(declined) && !is_deleted(unasked));
    EXPECT_EQ(expiries(), 0);
    OK(RtmLockDestination(self, dest, FALSE, FALSE));
    AWAIT(is_deleted(declined) && is_deleted(unasked));
}

/* Locks the destination while the callback runs, so that the route outlasts its declining. */
static void decline_under_a_lock(void)
{
    react(self, RTM_ROUTE_EXPIRED, block_at_gate);
    stage.route = ADD(HERE, .lifetime = 1);
    AWAIT(stage.arrived == 1);
    OK(RtmLockRoute(self, stage.route, FALSE, TRUE, NULL));
    open_gate();
    AWAIT(stage.done == 1);
    settle();
    EXPECT(!is_deleted(stage.route));
}

INFERRED(a_route_declined_under_a_lock_is_deleted_afterwards_without_asking_again)
{
    decline_under_a_lock();
    OK(RtmLockRoute(self, stage.route, FALSE, FALSE, NULL));
    AWAIT(is_deleted(stage.route));
    EXPECT_EQ(expiries(), 1);
}

INFERRED(updating_a_route_declined_under_a_lock_starts_its_expiry_afresh)
{
    decline_under_a_lock();
    UPDATE(stage.route, .lifetime = 1);
    OK(RtmLockRoute(self, stage.route, FALSE, FALSE, NULL));
    AWAIT(is_deleted(stage.route));
    EXPECT_EQ(expiries(), 2);
}

INFERRED(an_expired_route_that_nobody_references_is_freed)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .lifetime = 1);

    release(route);
    await_event(self, RTM_ROUTE_EXPIRED, 0);
    /* Callbacks are serial, so this one shows that the first has been dealt with. */
    ADD(THERE, .lifetime = 1);
    await_event(self, RTM_ROUTE_EXPIRED, 1);
    EXPECT(!exists(route));
}

static DWORD count_and_decline(const struct event *event)
{
    (void)event;
    stage.done++;
    return ERROR_NOT_SUPPORTED;
}

INFERRED(each_of_many_routes_expires_once)
{
    react(self, RTM_ROUTE_EXPIRED, count_and_decline);
    for (unsigned i = 0; i < 2000; i++)
        ADD(numbered_prefix(i).chars, .lifetime = 1 + i * 7 % 40);
    AWAIT(strcmp(next_dests(open_dests(UCAST, RTM_ENUM_START, NULL), 1).chars, "") == 0);
    EXPECT_EQ(stage.done, 2000);
}
