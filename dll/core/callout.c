#include "core/callout.h"

void callout_begin(struct table *table, struct callout *callout, struct callout_subject subject)
{
    callout->thread = os_thread_self();
    callout->subject = subject;
    subject.entity->pins++;
    list_append(&table->callouts, &callout->link);
    table_step_out(table);
}

void callout_end(struct table *table, struct callout *callout)
{
    table_step_in(table);
    list_remove(&callout->link);
    entity_unpin(table, callout->subject.entity);
    table_signal(table);
}

bool callout_event(struct table *table, struct entity *entity, enum event_type type,
                   object_handle subject, uintptr_t context)
{
    const struct event event = {type, slot_handle(&entity->slot), subject, context};
    const struct event_listener listener = entity->listener;
    const object_id subscription = type == EVENT_CHANGE ? (object_id)subject : 0;
    struct callout callout;

    callout_begin(table, &callout, (struct callout_subject){entity, subscription, false});
    const bool declined = listener.deliver(listener.callback, &event);
    callout_end(table, &callout);
    return declined;
}

static bool is_meant(const struct callout *callout, const struct callout_subject *meant)
{
    return callout->subject.entity == meant->entity &&
           (!meant->subscription || callout->subject.subscription == meant->subscription) &&
           (!meant->method || callout->subject.method);
}

bool callout_runs_on_this_thread(const struct table *table, struct callout_subject subject)
{
    for (const struct link *at = table->callouts.next; at != &table->callouts; at = at->next) {
        const struct callout *callout = CONST_CONTAINER_OF(at, struct callout, link);

        if (callout->thread == os_thread_self() && is_meant(callout, &subject))
            return true;
    }
    return false;
}

/* Two callouts that each wait for the other would wait for ever, so the second does not. */
static bool waits_for_this_thread(const struct table *table, os_thread_id thread)
{
    const struct link *waiters = &table->callout_waiters;

    for (const struct link *at = waiters->next; at != waiters; at = at->next) {
        const struct callout *waiter = CONST_CONTAINER_OF(at, struct callout, link);

        if (waiter->thread == thread)
            return callout_runs_on_this_thread(table, waiter->subject);
    }
    return false;
}

static bool must_wait(const struct table *table, const struct callout *waiter)
{
    for (const struct link *at = table->callouts.next; at != &table->callouts; at = at->next) {
        const struct callout *callout = CONST_CONTAINER_OF(at, struct callout, link);

        if (callout->thread != waiter->thread && is_meant(callout, &waiter->subject) &&
            !waits_for_this_thread(table, callout->thread))
            return true;
    }
    return false;
}

void callouts_await(struct table *table, struct callout_subject subject)
{
    struct callout waiter = {.thread = os_thread_self(), .subject = subject};

    list_append(&table->callout_waiters, &waiter.link);
    while (must_wait(table, &waiter))
        table_wait(table, OS_FOREVER);
    list_remove(&waiter.link);
}
