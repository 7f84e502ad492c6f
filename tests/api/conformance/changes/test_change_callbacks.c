/* When, where and how often the change callback runs. */
#include "harness/suite.h"

static unsigned change_callbacks(void)
{
    return count_events(self, RTM_CHANGE_NOTIFICATION);
}

static void expect_change_callbacks(unsigned count)
{
    AWAIT(change_callbacks() >= count);
    settle();
    EXPECT_EQ(change_callbacks(), count);
}

static DWORD drain(const struct event *event)
{
    while (next_changes(event->context1, 1).chars[0])
        stage.done++;
    return NO_ERROR;
}

static DWORD unsubscribe(void)
{
    return RtmDeregisterFromChangeNotification(self, stage.notify);
}

DOCUMENTED(the_callback_gets_the_subscription_and_its_context)
{
    OK(RtmRegisterForChangeNotification(self, UCAST, RTM_CHANGE_TYPE_ALL, &profile, &stage.notify));
    touch(HERE);
    struct event event = await_event(self, RTM_CHANGE_NOTIFICATION, 0);
    EXPECT(event.context1 == stage.notify);
    EXPECT(event.context2 == &profile);
    EXPECT_EQ(count_events(peer, RTM_CHANGE_NOTIFICATION), 0);
}

DOCUMENTED(a_callback_that_drains_hears_every_change)
{
    react(self, RTM_CHANGE_NOTIFICATION, drain);
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    for (unsigned i = 0; i < 100; i++)
        ADD(numbered_prefix(i).chars, .owner = peer);
    AWAIT(stage.done == 100);
}

INFERRED(the_callback_runs_on_another_thread_which_the_change_does_not_wait_for)
{
    stall_callbacks();
    EXPECT(await_event(self, RTM_CHANGE_NOTIFICATION, 0).thread != thread_id());
    EXPECT_EQ(stage.done, 0);
}

INFERRED(each_change_calls_back_though_older_ones_are_undrained)
{
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    touch(HERE);
    expect_change_callbacks(1);
    touch(THERE);
    expect_change_callbacks(2);
    touch(HERE);
    expect_change_callbacks(3);
}

INFERRED(a_change_that_does_not_qualify_does_not_call_back)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify =
        subscribe(UCAST, RTM_CHANGE_TYPE_BEST | RTM_NOTIFY_ONLY_MARKED_DESTS);

    mark(notify, dest, TRUE);
    touch(HERE);
    expect_change_callbacks(1);
    touch(THERE);
    ADD_ANOTHER(HERE, .metric = 9);
    mark(notify, dest, FALSE);
    touch(HERE);
    expect_change_callbacks(1);
}

INFERRED(changes_during_a_callback_share_one_more)
{
    stall_callbacks();
    for (unsigned i = 0; i < 10; i++)
        ADD(numbered_prefix(i).chars, .views = MCAST);
    open_gate();
    expect_change_callbacks(2);
}

static DWORD take_one(const struct event *event)
{
    if (next_changes(event->context1, 1).chars[0])
        stage.done++;
    return NO_ERROR;
}

INFERRED(a_callback_that_takes_some_and_leaves_some_is_called_again)
{
    stall_callbacks();
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    add_numbered_routes(10, NULL);
    react(self, RTM_CHANGE_NOTIFICATION, take_one);
    open_gate();
    AWAIT(stage.done == 1 + 10);
    expect_change_callbacks(1 + 10);
}

INFERRED(records_taken_before_a_callback_do_not_call_it_again)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    touch(HERE);
    expect_change_callbacks(1);
    EXPECT_CHANGES(notify, HERE);
    touch(THERE);
    expect_change_callbacks(2);
}

INFERRED(a_change_after_ignoring_calls_back_again)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));

    expect_change_callbacks(1);
    ignore(notify, dest);
    touch(HERE);
    expect_change_callbacks(2);
}

INFERRED(callbacks_of_one_entity_run_one_at_a_time)
{
    stall_callbacks();
    RTM_NOTIFY_HANDLE second = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    ADD(HERE, .lifetime = 1);
    expect_change_callbacks(1);
    EXPECT_EQ(count_events(self, RTM_ROUTE_EXPIRED), 0);
    open_gate();
    EXPECT_SAME(await_event(self, RTM_CHANGE_NOTIFICATION, 1).context1, second);
    await_event(self, RTM_ROUTE_EXPIRED, 0);
}

INFERRED(any_number_of_blocked_entities_stalls_no_other)
{
    const unsigned blocked = 20;

    react(NULL, RTM_CHANGE_NOTIFICATION, block_at_gate);
    for (ULONG i = 0; i < blocked; i++)
        OK(RtmRegisterForChangeNotification(JOIN(THIRD_PROTOCOL, .protocol_instance = i), UCAST,
                                            RTM_CHANGE_TYPE_ALL, NULL, &stage.notify));
    RTM_ROUTE_HANDLE route = ADD(HERE);
    AWAIT(stage.arrived == blocked);
    UPDATE(route, .lifetime = 1);
    AWAIT(is_deleted(route));
}

static DWORD mark_ignore_and_subscribe(const struct event *event)
{
    react(self, RTM_CHANGE_NOTIFICATION, NULL);
    mark(event->context1, stage.dest, TRUE);
    ignore(event->context1, stage.dest);
    stage.notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    OK(leave(JOIN(THIRD_PROTOCOL)));
    ADD(THERE);
    stage.done++;
    return NO_ERROR;
}

INFERRED(a_callback_may_mark_ignore_subscribe_register_and_add)
{
    stage.dest = dest_of(ADD(HERE));
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    react(self, RTM_CHANGE_NOTIFICATION, mark_ignore_and_subscribe);
    touch(HERE);
    AWAIT(stage.done == 1);
    expect_change_callbacks(3);
    EXPECT(is_marked(notify, stage.dest));
    EXPECT_CHANGES(notify, THERE);
    EXPECT_CHANGES(stage.notify, THERE);
}

/* The change that it makes would call back again, were the subscription to go on. */
static DWORD change_then_end(DWORD (*end)(void))
{
    touch(THERE);
    OK(end());
    stage.done++;
    return NO_ERROR;
}

static DWORD unsubscribe_inside(const struct event *event)
{
    (void)event;
    return change_then_end(unsubscribe);
}

static DWORD deregister_inside(const struct event *event)
{
    (void)event;
    return change_then_end(deregister_self);
}

static DWORD deregister_everyone(void)
{
    OK(leave(peer));
    return leave(self);
}

static DWORD end_the_table_inside(const struct event *event)
{
    (void)event;
    wait_at_gate();
    return change_then_end(deregister_everyone);
}

static void expect_one_last_callback(reaction *last)
{
    stage.notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    react(self, RTM_CHANGE_NOTIFICATION, last);
    touch(HERE);
    open_gate();
    AWAIT(stage.done == 1);
    expect_change_callbacks(1);
    FAILS(unsubscribe(), ERROR_INVALID_HANDLE);
}

INFERRED(a_callback_may_end_its_own_subscription)
{
    expect_one_last_callback(unsubscribe_inside);
}

INFERRED(a_callback_may_deregister_its_own_entity)
{
    expect_one_last_callback(deregister_inside);
}

INFERRED(a_callback_may_deregister_the_last_entity_of_the_table)
{
    expect_one_last_callback(end_the_table_inside);
}

static DWORD block_then_fetch(const struct event *event)
{
    wait_at_gate();
    EXPECT_CHANGES(event->context1, HERE);
    stage.done++;
    return NO_ERROR;
}

static void expect_to_wait_for_the_callback(DWORD (*end)(void))
{
    stage.notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    react(self, RTM_CHANGE_NOTIFICATION, block_then_fetch);
    touch(HERE);
    AWAIT(stage.arrived == 1);
    struct task *ending = start_task(end);
    EXPECT(is_blocked(ending));
    open_gate();
    EXPECT_EQ(finish_task(ending), NO_ERROR);
    EXPECT_EQ(stage.done, 1);
    touch(THERE);
    expect_change_callbacks(1);
}

INFERRED(unsubscribing_waits_for_the_callback_whose_handles_stay_valid)
{
    expect_to_wait_for_the_callback(unsubscribe);
}

INFERRED(deregistering_waits_for_the_callback_whose_handles_stay_valid)
{
    expect_to_wait_for_the_callback(deregister_self);
}

static void expect_one_of_two_to_succeed(DWORD (*end)(void))
{
    stage.notify = stall_callbacks();
    struct task *first = start_task(end);
    struct task *second = start_task(end);

    settle();
    open_gate();
    DWORD results = finish_task(first);
    EXPECT_EQ(results + finish_task(second), NO_ERROR + ERROR_INVALID_HANDLE);
}

INFERRED(of_two_threads_that_end_a_subscription_one_succeeds)
{
    expect_one_of_two_to_succeed(unsubscribe);
}

INFERRED(of_two_threads_that_deregister_an_entity_one_succeeds)
{
    expect_one_of_two_to_succeed(deregister_self);
}

static DWORD deregister_the_other(const struct event *event)
{
    wait_at_gate();
    OK(leave(event->recipient == self ? peer : self));
    stage.done++;
    return NO_ERROR;
}

INFERRED(two_callbacks_may_deregister_each_other)
{
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    OK(RtmRegisterForChangeNotification(peer, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &stage.notify));
    react(NULL, RTM_CHANGE_NOTIFICATION, deregister_the_other);
    ADD(HERE, .owner = JOIN(THIRD_PROTOCOL));
    AWAIT(stage.arrived == 2);
    open_gate();
    AWAIT(stage.done == 2);
}

INFERRED(unsubscribing_cancels_a_scheduled_callback_and_waits_for_no_other)
{
    stall_callbacks();
    stage.notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    touch(HERE);
    EXPECT_EQ(on_another_thread(unsubscribe), NO_ERROR);
    open_gate();
    expect_change_callbacks(1);
}

static DWORD lock_inside(const struct event *event)
{
    (void)event;
    stage.arrived++;
    OK(lock_and_unlock_dest());
    stage.done++;
    return NO_ERROR;
}

INFERRED(deregistering_drops_its_locks_before_it_waits_for_the_callback)
{
    stage.dest = dest_of(ADD(HERE, .owner = peer));
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    react(self, RTM_CHANGE_NOTIFICATION, lock_inside);
    OK(RtmLockDestination(self, stage.dest, TRUE, TRUE));
    touch(THERE);
    AWAIT(stage.arrived == 1);
    OK(leave(self));
    EXPECT_EQ(stage.done, 1);
}

static RTM_NOTIFY_HANDLE subscribe_with_delay(const char *delay)
{
    set_environment("RTM_NOTIFY_DELAY_MS", delay);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    set_environment("RTM_NOTIFY_DELAY_MS", "");
    return notify;
}

INFERRED(the_environment_sets_a_minimum_delay_for_each_callback)
{
    subscribe_with_delay("100");
    for (unsigned round = 0; round < 2; round++) {
        uint64_t changed = monotonic_ms();
        touch(HERE);
        await_event(self, RTM_CHANGE_NOTIFICATION, round);
        EXPECT_ELAPSED(changed, 100);
    }
}

INFERRED(the_delay_belongs_to_the_subscription_and_postpones_only_its_callback)
{
    RTM_NOTIFY_HANDLE delayed = subscribe_with_delay("3600000");
    RTM_NOTIFY_HANDLE prompt = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    set_environment("RTM_NOTIFY_DELAY_MS", "3600000");
    touch(HERE);
    EXPECT_CHANGES(delayed, HERE);
    expect_change_callbacks(1);
    EXPECT_SAME(await_event(self, RTM_CHANGE_NOTIFICATION, 0).context1, prompt);
    OK(RtmDeregisterFromChangeNotification(self, delayed));
}

INFERRED(no_delayed_callback_starts_after_deregistering)
{
    subscribe_with_delay("10");
    touch(HERE);
    OK(leave(self));
    unsigned before = change_callbacks();
    settle();
    expect_change_callbacks(before);
}

INFERRED(a_delayed_callback_is_not_put_off_by_a_stream_of_changes)
{
    subscribe_with_delay("50");
    AWAIT((touch(HERE), change_callbacks() > 0));
}

INFERRED(a_delay_that_is_no_number_is_no_delay)
{
    subscribe_with_delay("soon");
    subscribe_with_delay("-1");
    touch(HERE);
    expect_change_callbacks(2);
}
