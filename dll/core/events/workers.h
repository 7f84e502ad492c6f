/*
 * Workers are a table's own threads, which run its timers and its expiry and change callbacks. They
 * know nothing of that work: whoever has some hands them a job for its kind of timer.
 *
 * The first starts when something needs it, and all end with the table. Before a thread enters a
 * callback it sees to it that another is free, so a callback that blocks stalls neither the timers
 * nor other entities. Each entity has a queue of due callbacks, which one thread at a time serves.
 */
#ifndef CORE_EVENTS_WORKERS_H
#define CORE_EVENTS_WORKERS_H

#include "core/base/thread_group.h"
#include "core/base/wheel.h"
#include "core/table/entity.h"
#include "core/table/observer.h"

enum timer_purpose {
    TIMER_EXPIRY,
    TIMER_HOLD_DOWN,
    TIMER_NOTIFICATION,
    TIMER_LAYER,
    TIMER_PURPOSES,
};

struct timer_job {
    enum timer_purpose purpose;
    /* Runs when the time has come. It must not step out. */
    void (*due)(struct table *table, struct timer *timer);
    /* Runs for a timer that was posted. True if the client seems to follow a stream of changes. */
    bool (*call_back)(struct table *table, struct timer *timer);
};

struct workers {
    const struct timer_job *jobs[TIMER_PURPOSES];
    uint64_t latest_wakeup; /* no thread sleeps past this */
    struct os_recent_time clock;
    struct timer turn; /* armed while one follower of a stream is called, and the others wait */
    struct link ready; /* entities with callbacks due and none running */
    struct thread_group threads; /* one that is in a callback does not count as running */
    struct observer observer;
    bool started; /* since the table was opened */
    struct table *table;
    struct wheel wheel;
};

static inline bool workers_have(const struct table *table, const struct timer_job *job)
{
    return table->workers && table->workers->jobs[job->purpose];
}

/* Comes before a timer of that job is armed or posted. May step out, with STATUS_AGAIN. */
enum status workers_require(struct table *table, const struct timer_job *job);

void workers_arm(struct table *table, struct timer *timer, uint32_t delay_ms);
/* Arms a timer again that could not do its work just now. */
void workers_retry(struct table *table, struct timer *timer);
/* Queues the callback that an idle timer stands for. Cancelling the timer withdraws it. */
void workers_post(struct table *table, struct entity *entity, struct timer *timer);

/* Runs the entity's callback on this thread, and steps out. True if it declined the event. */
bool event_deliver(struct table *table, const struct entity *entity, enum event_type type,
                   object_handle subject, uintptr_t context);

#endif
