#include "core/base/callout.h"

void callout_begin(struct monitor *monitor, struct callout *callout, struct callout_subject subject)
{
    callout->thread = os_thread_self();
    callout->subject = subject;
    list_append(&monitor->callouts, &callout->link);
    monitor_step_out(monitor);
}

void callout_end(struct monitor *monitor, struct callout *callout)
{
    monitor_step_in(monitor);
    list_remove(&callout->link);
    monitor_wake(monitor);
}

static bool is_meant(const struct callout *callout, const struct callout_subject *meant)
{
    return callout->subject.client == meant->client &&
           (!meant->subscription || callout->subject.subscription == meant->subscription) &&
           (!meant->method || callout->subject.method);
}

bool callout_runs_on_this_thread(const struct monitor *monitor, struct callout_subject subject)
{
    for (const struct link *at = monitor->callouts.next; at != &monitor->callouts; at = at->next) {
        const struct callout *callout = CONST_CONTAINER_OF(at, struct callout, link);

        if (callout->thread == os_thread_self() && is_meant(callout, &subject))
            return true;
    }
    return false;
}

void callouts_await(struct monitor *monitor, struct callout_subject subject)
{
    assert(os_lock_is_held(&monitor->lock));
    for (const struct link *at = monitor->callouts.next; at != &monitor->callouts;) {
        const struct callout *callout = CONST_CONTAINER_OF(at, struct callout, link);
        const bool waited = callout->thread != os_thread_self() && is_meant(callout, &subject) &&
                            monitor_wait(monitor, (struct wait_terms){.blocker = callout->thread});

        at = waited ? monitor->callouts.next : at->next;
    }
}
