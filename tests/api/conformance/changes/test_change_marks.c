/* RtmMarkDestForChangeNotification and RtmIsMarkedForChangeNotification. */
#include "harness/suite.h"

static RTM_NOTIFY_HANDLE subscribe_to_marked(RTM_VIEW_SET views)
{
    return subscribe(views, RTM_CHANGE_TYPE_ALL | RTM_NOTIFY_ONLY_MARKED_DESTS);
}

/* Puts a route to HERE and a marked-only subscription that has marked it on the stage. */
static void stage_marked_route(void)
{
    stage.route = ADD(HERE);
    stage.dest = dest_of(stage.route);
    stage.notify = subscribe_to_marked(UCAST);
    mark(stage.notify, stage.dest, TRUE);
}

/* Leaves the mark as all that keeps the staged destination. */
static void stage_marked_empty_dest(void)
{
    stage_marked_route();
    delete_route(self, stage.route);
    EXPECT_CHANGES(stage.notify, HERE);
    release(stage.dest);
}

DOCUMENTED(a_mark_is_set_read_and_cleared)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe_to_marked(UCAST);

    EXPECT(!is_marked(notify, dest));
    mark(notify, dest, TRUE);
    EXPECT(is_marked(notify, dest));
    mark(notify, dest, FALSE);
    EXPECT(!is_marked(notify, dest));
}

DOCUMENTED(only_marked_destinations_are_reported)
{
    stage_marked_route();
    ADD(THERE);
    touch(THERE);
    touch(YONDER);
    touch(HERE);
    EXPECT_CHANGES(stage.notify, HERE);
}

DOCUMENTED(a_mark_covers_neither_longer_nor_shorter_prefixes)
{
    stage_marked_route();
    touch("10.0.0.0/9");
    touch("10.0.0.0/7");
    EXPECT_CHANGES(stage.notify, "");
    touch(HERE);
    EXPECT_CHANGES(stage.notify, HERE);
}

DOCUMENTED(a_mark_outlasts_the_changes_it_reports)
{
    stage_marked_route();
    for (int round = 0; round < 3; round++) {
        touch(HERE);
        EXPECT_CHANGES(stage.notify, HERE);
        EXPECT(is_marked(stage.notify, stage.dest));
    }
}

DOCUMENTED(changes_after_unmarking_are_not_reported)
{
    stage_marked_route();
    mark(stage.notify, dest_of(ADD(THERE)), TRUE);
    mark(stage.notify, stage.dest, FALSE);
    touch(HERE);
    touch(THERE);
    EXPECT_CHANGES(stage.notify, THERE);
}

DOCUMENTED(each_subscription_has_its_own_marks)
{
    stage_marked_route();
    RTM_NOTIFY_HANDLE other = subscribe_to_marked(UCAST);
    RTM_DEST_HANDLE there = dest_of(ADD(THERE));

    mark(other, there, TRUE);
    mark(other, stage.dest, FALSE);
    EXPECT(is_marked(stage.notify, stage.dest) && !is_marked(stage.notify, there));
    EXPECT(!is_marked(other, stage.dest) && is_marked(other, there));
    touch(HERE);
    touch(THERE);
    EXPECT_CHANGES(stage.notify, HERE);
    EXPECT_CHANGES(other, THERE);
}

DOCUMENTED(a_mark_does_not_widen_the_types_or_views_asked_for)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify =
        subscribe(UCAST, RTM_CHANGE_TYPE_BEST | RTM_NOTIFY_ONLY_MARKED_DESTS);

    mark(notify, dest, TRUE);
    ADD_ANOTHER(HERE, .metric = 2);
    ADD_ANOTHER(HERE, .views = MCAST);
    EXPECT_CHANGES(notify, "");
    touch(HERE);
    EXPECT_CHANGES(notify, HERE);
}

DOCUMENTED(marks_do_not_narrow_a_subscription_to_all_destinations)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    mark(notify, dest, TRUE);
    EXPECT(is_marked(notify, dest));
    touch(HERE);
    touch(THERE);
    EXPECT_CHANGES(notify, HERE " " THERE);
    mark(notify, dest, FALSE);
    touch(HERE);
    EXPECT_CHANGES(notify, HERE);
}

DOCUMENTED(a_watcher_hears_a_marked_destination_fail_over)
{
    RTM_ROUTE_HANDLE best = ADD(HERE, .owner = peer, .preference = 1, .metric = 7);

    stage_marked_route();
    delete_route(peer, best);
    await_event(self, RTM_CHANGE_NOTIFICATION, 0);
    EXPECT_CHANGES(stage.notify, HERE);
    EXPECT_EQ(best_metric(stage.dest, RTM_BEST_PROTOCOL, UCAST), 1);
}

INFERRED(marking_queues_nothing_and_recalls_nothing)
{
    RTM_NOTIFY_HANDLE notify = subscribe_to_marked(UCAST);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));

    touch(HERE);
    mark(notify, dest, TRUE);
    EXPECT(!is_pending(notify, dest));
    EXPECT_CHANGES(notify, "");
    settle();
    EXPECT_EQ(count_events(self, RTM_CHANGE_NOTIFICATION), 0);
}

INFERRED(unmarking_cancels_nothing)
{
    stage_marked_route();
    touch(HERE);
    mark(stage.notify, stage.dest, FALSE);
    EXPECT(is_pending(stage.notify, stage.dest));
    EXPECT_CHANGES(stage.notify, HERE);
    EXPECT(!is_marked(stage.notify, stage.dest));
}

INFERRED(marks_do_not_nest)
{
    stage_marked_route();
    mark(stage.notify, stage.dest, TRUE);
    mark(stage.notify, stage.dest, FALSE);
    EXPECT(!is_marked(stage.notify, stage.dest));
    mark(stage.notify, stage.dest, FALSE);
    mark(stage.notify, stage.dest, TRUE);
    EXPECT(is_marked(stage.notify, stage.dest));
}

INFERRED(any_value_but_false_marks)
{
    static const BOOL truths[] = {2, 0x100, -1};

    stage_marked_route();
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        mark(stage.notify, stage.dest, FALSE);
        mark(stage.notify, stage.dest, truths[i]);
        EXPECT(is_marked(stage.notify, stage.dest));
    }
}

INFERRED(the_marked_flag_alone_asks_for_changes_to_the_best_route)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_NOTIFY_ONLY_MARKED_DESTS);

    mark(notify, dest, TRUE);
    touch(THERE);
    ADD(HERE, .owner = peer, .metric = 9);
    EXPECT_CHANGES(notify, "");
    /* This changes the best route, but not how it forwards. */
    ADD(HERE, .flags = RTM_ROUTE_FLAGS_LOCAL);
    EXPECT_CHANGES(notify, HERE);
}

INFERRED(a_destination_may_be_marked_before_it_is_in_the_view)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .views = UCAST));
    RTM_NOTIFY_HANDLE multicast = subscribe_to_marked(MCAST);
    RTM_NOTIFY_HANDLE any = subscribe_to_marked(ANY_VIEW);

    mark(multicast, dest, TRUE);
    mark(any, dest, TRUE);
    ADD(THERE, .views = MCAST);
    ADD_ANOTHER(HERE, .views = MCAST);
    EXPECT_CHANGES(multicast, HERE);
    EXPECT_CHANGES(any, HERE);
}

INFERRED(marking_moves_no_reference)
{
    stage_marked_route();
    EXPECT_EQ(count_references(stage.dest), 1);
    mark(stage.notify, stage.dest, FALSE);
    EXPECT_EQ(count_references(stage.dest), 1);
}

INFERRED(a_mark_keeps_an_empty_destination_to_hear_its_return)
{
    stage_marked_empty_dest();
    EXPECT_TEXT(exact_match(HERE, ANY_VIEW), "none");
    EXPECT_TEXT(list_dests(ANY_VIEW, RTM_ENUM_START, NULL), "");
    EXPECT(is_marked(stage.notify, stage.dest));
    EXPECT_SAME(dest_of(ADD(HERE, .owner = peer)), stage.dest);
    EXPECT_CHANGES(stage.notify, HERE);
}

INFERRED(an_empty_destination_may_be_marked)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = dest_of(route);
    RTM_NOTIFY_HANDLE notify = subscribe_to_marked(UCAST);

    delete_route(self, route);
    mark(notify, dest, TRUE);
    release(dest);
    ADD(HERE);
    EXPECT_CHANGES(notify, HERE);
}

INFERRED(an_empty_destination_goes_with_its_last_mark)
{
    stage_marked_empty_dest();
    RTM_NOTIFY_HANDLE other = subscribe_to_marked(UCAST);

    mark(other, stage.dest, TRUE);
    mark(other, stage.dest, TRUE);
    mark(stage.notify, stage.dest, FALSE);
    EXPECT(exists(stage.dest));
    mark(other, stage.dest, FALSE);
    FAILS(RtmMarkDestForChangeNotification(self, other, stage.dest, TRUE), ERROR_INVALID_HANDLE);
    EXPECT(!is_marked(other, dest_of(ADD(HERE))));
}

INFERRED(an_empty_destination_goes_with_the_subscription_that_marked_it)
{
    stage_marked_empty_dest();
    OK(RtmDeregisterFromChangeNotification(self, stage.notify));
    EXPECT(!exists(stage.dest));
}

INFERRED(an_empty_destination_goes_with_the_entity_that_marked_it)
{
    stage_marked_empty_dest();
    OK(leave(self));
    FAILS(RtmReferenceHandles(peer, 1, &stage.dest), ERROR_INVALID_HANDLE);
}

INFERRED(a_new_subscription_inherits_no_marks)
{
    stage_marked_route();
    for (int round = 0; round < 40; round++) {
        OK(RtmDeregisterFromChangeNotification(self, stage.notify));
        stage.notify = subscribe_to_marked(UCAST);
        touch(HERE);
        EXPECT(!is_marked(stage.notify, stage.dest));
        EXPECT_CHANGES(stage.notify, "");
        mark(stage.notify, stage.dest, TRUE);
        touch(HERE);
    }
}

INFERRED(each_of_32_subscriptions_keeps_its_mark_apart)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notifies[32];

    for (size_t i = 0; i < COUNT_OF(notifies); i++)
        notifies[i] = subscribe_to_marked(UCAST);
    for (size_t marker = 0; marker < COUNT_OF(notifies); marker++) {
        mark(notifies[marker], dest, TRUE);
        touch(HERE);
        for (size_t i = 0; i < COUNT_OF(notifies); i++) {
            EXPECT_EQ(is_marked(notifies[i], dest), i == marker);
            EXPECT_CHANGES(notifies[i], i == marker ? HERE : "");
        }
        mark(notifies[marker], dest, FALSE);
    }
}

INFERRED(thousands_of_marks_hold_and_are_freed_together)
{
    static RTM_DEST_HANDLE dests[3000];
    RTM_NOTIFY_HANDLE notify = subscribe_to_marked(UCAST);

    for (unsigned i = 0; i < COUNT_OF(dests); i++) {
        dests[i] = dest_of(ADD(numbered_prefix(i).chars, .owner = peer));
        mark(notify, dests[i], TRUE);
    }
    for (unsigned i = 0; i < COUNT_OF(dests); i += 3)
        mark(notify, dests[i], FALSE);
    stage.entity = JOIN(THIRD_PROTOCOL);
    for (unsigned i = 0; i < COUNT_OF(dests); i++) {
        ADD(numbered_prefix(i).chars, .owner = stage.entity);
        EXPECT_EQ(is_pending(notify, dests[i]), i % 3 != 0);
    }
    OK(RtmDeregisterFromChangeNotification(self, notify));
    notify = subscribe_to_marked(UCAST);
    for (unsigned i = 0; i < COUNT_OF(dests); i++)
        EXPECT(!is_marked(notify, dests[i]) && !is_pending(notify, dests[i]));
}

INFERRED(a_mark_survives_hold_down_and_hears_it_end)
{
    stage_marked_route();
    OK(RtmHoldDestination(self, stage.dest, UCAST, 1));
    delete_route(self, stage.route);
    release(stage.dest);
    AWAIT(held_metric(stage.dest, UCAST) == 0);
    EXPECT_CHANGES(stage.notify, HERE);
    EXPECT(is_marked(stage.notify, stage.dest));
}

INFERRED(another_entity_can_neither_set_nor_clear_a_mark)
{
    stage_marked_route();
    RTM_DEST_HANDLE there = dest_of(ADD(THERE));

    FAILS(RtmMarkDestForChangeNotification(peer, stage.notify, there, TRUE), ERROR_INVALID_HANDLE);
    FAILS(RtmMarkDestForChangeNotification(peer, stage.notify, stage.dest, FALSE),
          ERROR_INVALID_HANDLE);
    EXPECT(is_marked(stage.notify, stage.dest) && !is_marked(stage.notify, there));
}
