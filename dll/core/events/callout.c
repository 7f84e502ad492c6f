#include "core/events/callout.h"

#include "core/access/wait.h"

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
    wake_waiters(table);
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

/* False if there was nobody to wait for, or only threads that wait for this one. */
static bool wait_for_one(struct table *table, const struct callout_subject *meant)
{
    for (const struct link *at = table->callouts.next; at != &table->callouts; at = at->next) {
        const struct callout *callout = CONST_CONTAINER_OF(at, struct callout, link);

        if (callout->thread != os_thread_self() && is_meant(callout, meant) &&
            wait_on_table(table, (struct wait_terms){.blocker = callout->thread}))
            return true;
    }
    return false;
}

void callouts_await(struct table *table, struct callout_subject subject)
{
    while (wait_for_one(table, &subject)) {
    }
}
