/*
 * Timers, in a hierarchical wheel: arming and cancelling take constant time and no memory.
 *
 * A time in milliseconds is read as digits of six bits. A timer is filed under the highest digit
 * in which its deadline differs from the wheel's time. When the wheel reaches a bucket, its timers
 * come loose, and are taken one by one to fire or to be filed again lower down. So no single step
 * is long, however many timers share a deadline.
 */
#ifndef CORE_BASE_WHEEL_H
#define CORE_BASE_WHEEL_H

#include "core/base/list.h"
#include "core/base/slab.h"

#define WHEEL_NEVER UINT64_MAX

enum {
    WHEEL_DIGIT_BITS = 6,
    WHEEL_BUCKETS = 1 << WHEEL_DIGIT_BITS,
    WHEEL_LEVELS = 11,
};

enum timer_state {
    TIMER_IDLE,
    TIMER_ARMED,  /* in the wheel */
    TIMER_QUEUED, /* due, and in an entity's queue of callbacks */
    TIMER_FIRING, /* its callback runs, and nobody has armed or cancelled it since */
};

struct timer {
    struct link link;
    uint64_t deadline;
    uint8_t state; /* enum timer_state */
    /* The rest means nothing to the wheel. */
    uint8_t purpose;
    bool answered; /* its callback has had its turn */
    object_id subject;
};

struct wheel {
    uint64_t time;
    struct link loose;
    uint64_t opened[WHEEL_LEVELS]; /* a bucket's list is valid only while its bit is set */
    struct link buckets[WHEEL_LEVELS][WHEEL_BUCKETS];
};

/* Forgets any timers. */
void wheel_init(struct wheel *wheel);
/* Replaces whatever the timer was set for. */
void wheel_arm(struct wheel *wheel, struct timer *timer, uint64_t deadline);
void timer_cancel(struct timer *timer);

/* No timer is due before this time; WHEEL_NEVER if the wheel is known to be empty. */
uint64_t wheel_next_time(const struct wheel *wheel);
/* Does one step of the work that is due by `now`; false if there was none. *due may be NULL. */
bool wheel_step(struct wheel *wheel, uint64_t now, struct timer **due);

#endif
