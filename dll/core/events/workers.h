/*
 * A table's own threads, which run its timers and its expiry and change callbacks.
 *
 * The first starts when something needs it, and all end with the table. Before a thread enters a
 * callback it sees to it that another is free, so a callback that blocks stalls neither the timers
 * nor other entities. Each entity has a queue of due callbacks that one thread at a time serves.
 */
#ifndef CORE_EVENTS_WORKERS_H
#define CORE_EVENTS_WORKERS_H

#include "core/base/status.h"
#include "core/base/wheel.h"
#include "os/os.h"

struct entity;
struct table;

struct workers {
    struct os_thread_task task;
    bool started;
    uint32_t free_threads; /* starting, awake or asleep, but not in a callback */
    struct os_condition work;
    uint64_t latest_wakeup;    /* no thread sleeps past this */
    struct link ready;         /* entities with callbacks due and none running */
    struct farewell *farewell; /* while the closing call waits for the threads */
    struct os_recent_time clock;
    struct wheel wheel;
};

/* A timer whose purpose is TIMER_LAYER. `due` runs under the lock, and must not step out. */
struct layer_timer {
    struct timer timer;
    void (*due)(struct layer_timer *timer);
};

void workers_init(struct workers *workers);
/* When the table has closed: steps out until the threads that are in no callback have ended. */
void workers_dismiss(struct table *table);
/* When the table is cleared. */
void workers_reset(struct workers *workers);

/* Needed once before a timer is armed or posted. Steps out, with STATUS_AGAIN, to start a thread.
 */
enum status workers_require(struct table *table);

void workers_arm(struct table *table, struct timer *timer, uint32_t delay_ms);
/* Arms a timer again that could not do its work just now. */
void workers_retry(struct table *table, struct timer *timer);
/* Queues the callback that an idle timer stands for. Cancelling the timer withdraws it. */
void workers_post(struct table *table, struct entity *entity, struct timer *timer);

#endif
