/*
 * A callout is the time for which a client's code, a callback or a method, runs on the library's
 * behalf. The thread steps out of its monitor meanwhile. Callouts are recorded so that whoever ends
 * a client or a subscription can wait for them.
 */
#ifndef CORE_BASE_CALLOUT_H
#define CORE_BASE_CALLOUT_H

#include "core/base/monitor.h"
#include "core/base/slab.h"

/* What a callout is for; or, to wait, which callouts are meant: zero fields then match any. */
struct callout_subject {
    uint64_t client; /* its place in the order of registration, which no other ever has */
    object_id subscription;
    bool method;
};

/* Lives on the stack of the thread that makes it. */
struct callout {
    struct link link;
    os_thread_id thread;
    struct callout_subject subject;
};

/* These step out and back in. */
void callout_begin(struct monitor *monitor, struct callout *callout,
                   struct callout_subject subject);
void callout_end(struct monitor *monitor, struct callout *callout);

bool callout_runs_on_this_thread(const struct monitor *monitor, struct callout_subject subject);
/* Steps out until other threads have left such callouts, unless they wait for this one. */
void callouts_await(struct monitor *monitor, struct callout_subject subject);

#endif
