/* Subscribing, and fetching what changed. */
#include "harness/suite.h"

static DWORD try_subscribe(RTM_ENTITY_HANDLE entity, RTM_VIEW_SET views, RTM_NOTIFY_FLAGS flags)
{
    stage.notify = NULL;
    return RtmRegisterForChangeNotification(entity, views, flags, NULL, &stage.notify);
}

DOCUMENTED(subscribing_to_an_unsupported_view_is_refused)
{
    FAILS(try_subscribe(self, UCAST | UNKNOWN_VIEW, RTM_CHANGE_TYPE_ALL), ERROR_NOT_SUPPORTED);
}

DOCUMENTED(subscriptions_are_limited)
{
    DWORD result = NO_ERROR;

    for (int i = 0; i < 10000 && result == NO_ERROR; i++)
        result = try_subscribe(self, UCAST, RTM_CHANGE_TYPE_ALL);
    EXPECT_EQ(result, ERROR_NO_SYSTEM_RESOURCES);
}

INFERRED(a_table_has_32_subscriptions_which_are_reused)
{
    for (int i = 0; i < 31; i++)
        OK(try_subscribe(peer, UCAST, RTM_CHANGE_TYPE_ALL));
    RTM_NOTIFY_HANDLE last = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    FAILS(try_subscribe(self, UCAST, RTM_CHANGE_TYPE_ALL), ERROR_NO_SYSTEM_RESOURCES);
    OK(try_subscribe(JOIN(THIRD_PROTOCOL, .instance = 1), UCAST, RTM_CHANGE_TYPE_ALL));

    OK(RtmDeregisterFromChangeNotification(self, last));
    OK(try_subscribe(self, UCAST, RTM_CHANGE_TYPE_ALL));
    OK(leave(peer));
    for (int i = 0; i < 31; i++)
        OK(try_subscribe(self, UCAST, RTM_CHANGE_TYPE_ALL));
}

INFERRED(a_subscription_needs_a_known_flag_and_ignores_the_rest)
{
    FAILS(try_subscribe(self, UCAST, 0), ERROR_INVALID_PARAMETER);
    FAILS(try_subscribe(self, UCAST, 0x100), ERROR_INVALID_PARAMETER);
    OK(try_subscribe(self, UCAST, 0x80000100 | RTM_CHANGE_TYPE_BEST));
    ADD(HERE);
    EXPECT_CHANGES(stage.notify, HERE);
}

DOCUMENTED(several_changes_give_one_record_of_the_latest_state)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = peer, .metric = 9);
    RTM_DEST_INFO record = {0};
    UINT count = 1;

    UPDATE(route, .owner = peer, .metric = 8);
    ADD_ANOTHER(HERE, .owner = peer, .metric = 7);
    AWAIT(is_pending(notify, dest_of(route)));
    RtmGetChangedDests(self, notify, &count, &record);
    EXPECT_EQ(count, 1);
    EXPECT_TEXT(prefix_text(&record.DestAddress), HERE);
    EXPECT_EQ(view_in(&record, 0).route_count, 2);
    EXPECT_EQ(metric_of(view_in(&record, 0).route), 7);
    OK(RtmReleaseChangedDests(self, notify, 1, &record));
    FAILS(RtmGetChangedDests(self, notify, &count, &record), ERROR_NO_MORE_ITEMS);
}

DOCUMENTED(a_batch_of_changes_above_the_profile_is_refused)
{
    static union dest_batch batch;
    UINT count = profile.MaxHandlesInEnum + 1;

    FAILS(RtmGetChangedDests(self, subscribe(UCAST, RTM_CHANGE_TYPE_ALL), &count, &batch.first),
          ERROR_INVALID_PARAMETER);
}

DOCUMENTED(an_entity_without_a_callback_may_subscribe_and_unsubscribe)
{
    RTM_ENTITY_HANDLE poller = JOIN(THIRD_PROTOCOL, .no_callback = true);

    OK(try_subscribe(poller, UCAST, RTM_CHANGE_TYPE_BEST));
    OK(RtmDeregisterFromChangeNotification(poller, stage.notify));
}

INFERRED(an_entity_without_a_callback_polls)
{
    OK(leave(self));
    self = JOIN(SELF_PROTOCOL, .no_callback = true);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);

    touch(HERE);
    EXPECT_CHANGES(notify, HERE);
}

INFERRED(existing_routes_are_not_replayed)
{
    ADD(HERE);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    EXPECT_CHANGES(notify, "");
    ADD(THERE);
    EXPECT_CHANGES(notify, THERE);
}

INFERRED(the_oldest_pending_comes_first_however_often_it_changes)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    touch(YONDER);
    touch(HERE);
    touch(THERE);
    touch(YONDER);
    EXPECT_TEXT(next_changes(notify, 1), YONDER);
    touch(YONDER);
    EXPECT_CHANGES(notify, HERE " " THERE " " YONDER);
}

INFERRED(a_record_shows_the_best_route_of_any_owner)
{
    RTM_ROUTE_HANDLE best = ADD(HERE, .owner = peer, .flags = RTM_ROUTE_FLAGS_REMOTE);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    ADD(HERE, .metric = 2);
    struct view view = take_changed_view(notify);
    EXPECT_SAME(view.route, best);
    EXPECT_SAME(view.owner, peer);
    EXPECT_EQ(view.route_count, 2);
    EXPECT_EQ(view.flags, RTM_ROUTE_FLAGS_REMOTE);
}

INFERRED(a_route_that_came_and_went_is_reported_and_then_freed)
{
    RTM_NOTIFY_HANDLE first = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);
    RTM_NOTIFY_HANDLE second = subscribe(UCAST, RTM_CHANGE_TYPE_BEST);
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = read_route(route).DestHandle;

    delete_route(self, route);
    EXPECT_EQ(take_changed_view(first).route_count, 0);
    EXPECT(exists(dest));
    EXPECT_CHANGES(second, HERE);
    EXPECT(!exists(dest));
}

INFERRED(unsubscribing_frees_what_is_pending_but_not_what_was_fetched)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_DEST_INFO record;
    UINT count = 1;

    delete_route(self, ADD(HERE));
    RTM_ROUTE_HANDLE route = ADD(THERE);
    RTM_DEST_HANDLE unfetched = read_route(route).DestHandle;
    delete_route(self, route);
    OK(RtmGetChangedDests(self, notify, &count, &record));
    OK(RtmDeregisterFromChangeNotification(self, notify));
    EXPECT(!exists(unfetched));
    EXPECT(exists(record.DestHandle));
}

INFERRED(an_ended_subscription_does_not_keep_its_entity)
{
    OK(try_subscribe(peer, UCAST, RTM_CHANGE_TYPE_ALL));
    OK(RtmDeregisterFromChangeNotification(peer, stage.notify));
    OK(leave(peer));
    EXPECT(!exists(peer));
}

INFERRED(batches_are_filled_and_step_by_the_views_subscribed_to)
{
    static const RTM_VIEW_SET views[] = {ANY_VIEW, MCAST, BOTH_VIEWS, RTM_VIEW_MASK_ALL};
    static const size_t view_counts[] = {0, 1, 2, 2};
    static union dest_batch batch;
    RTM_NOTIFY_HANDLE notifies[COUNT_OF(views)];

    for (size_t i = 0; i < COUNT_OF(views); i++)
        notifies[i] = subscribe(views[i], RTM_CHANGE_TYPE_ALL);
    for (unsigned i = 0; i < MAX_BATCH + 3; i++)
        ADD(numbered_prefix(i).chars, .views = MCAST);
    for (size_t turn = 0; turn < 2 * COUNT_OF(views); turn++) {
        size_t view_count = view_counts[turn / 2];
        size_t first = turn % 2 * MAX_BATCH;
        UINT count = MAX_BATCH;

        POISON(batch);
        OK(RtmGetChangedDests(self, notifies[turn / 2], &count, &batch.first));
        EXPECT_EQ(count, first == 0 ? MAX_BATCH : 3);
        EXPECT(UNTOUCHED_FROM(batch, count * RTM_SIZE_OF_DEST_INFO(view_count)));
        for (size_t i = 0; i < count; i++) {
            EXPECT_EQ(number_of_prefix(&record_in(&batch, i, view_count)->DestAddress), first + i);
            EXPECT_EQ(record_in(&batch, i, view_count)->NumberOfViews, view_count);
        }
        OK(RtmReleaseChangedDests(self, notifies[turn / 2], count, &batch.first));
        EXPECT_EQ(count_references(record_in(&batch, count - 1, view_count)->DestHandle), 0);
    }
}

INFERRED(a_refused_fetch_takes_nothing)
{
    static const UINT capacities[] = {0, MAX_BATCH + 1};
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_DEST_INFO record;

    ADD(HERE);
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        UINT count = capacities[i];
        FAILS(RtmGetChangedDests(self, notify, &count, &record), ERROR_INVALID_PARAMETER);
        EXPECT_EQ(count, 0);
    }
    EXPECT_CHANGES(notify, HERE);
}
