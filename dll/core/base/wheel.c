#include "core/base/wheel.h"

void wheel_init(struct wheel *wheel)
{
    wheel->time = 0;
    list_init(&wheel->loose);
    for (uint32_t level = 0; level < WHEEL_LEVELS; level++)
        wheel->opened[level] = 0;
}

static struct link *bucket_for(struct wheel *wheel, uint64_t deadline)
{
    if (deadline <= wheel->time)
        return &wheel->loose;

    const uint32_t level =
        (63 - (uint32_t)__builtin_clzll(deadline ^ wheel->time)) / WHEEL_DIGIT_BITS;
    const uint32_t digit = (deadline >> level * WHEEL_DIGIT_BITS) % WHEEL_BUCKETS;

    if ((wheel->opened[level] >> digit & 1) == 0) {
        wheel->opened[level] |= UINT64_C(1) << digit;
        list_init(&wheel->buckets[level][digit]);
    }
    return &wheel->buckets[level][digit];
}

void wheel_arm(struct wheel *wheel, struct timer *timer, uint64_t deadline)
{
    /* A refresh leaves the timer where it is, to be filed anew when its old bucket comes up. */
    if (timer->state != TIMER_ARMED || deadline < timer->deadline) {
        list_remove(&timer->link);
        list_append(bucket_for(wheel, deadline), &timer->link);
    }
    timer->deadline = deadline;
    timer->state = TIMER_ARMED;
}

void timer_cancel(struct timer *timer)
{
    list_remove(&timer->link);
    timer->state = TIMER_IDLE;
}

/* The lowest level with an open bucket has the earliest one. WHEEL_LEVELS if none is open. */
static uint32_t earliest_level(const struct wheel *wheel)
{
    uint32_t level = 0;

    while (level < WHEEL_LEVELS && wheel->opened[level] == 0)
        level++;
    return level;
}

static uint32_t earliest_digit(const struct wheel *wheel, uint32_t level)
{
    return (uint32_t)__builtin_ctzll(wheel->opened[level]);
}

uint64_t wheel_next_time(const struct wheel *wheel)
{
    if (!list_is_empty(&wheel->loose))
        return wheel->time;

    const uint32_t level = earliest_level(wheel);

    if (level == WHEEL_LEVELS)
        return WHEEL_NEVER;

    const uint32_t shift = level * WHEEL_DIGIT_BITS;
    const uint64_t higher_digits = (wheel->time >> shift) / WHEEL_BUCKETS * WHEEL_BUCKETS;

    return (higher_digits + earliest_digit(wheel, level)) << shift;
}

bool wheel_step(struct wheel *wheel, uint64_t now, struct timer **due)
{
    *due = NULL;
    if (!list_is_empty(&wheel->loose)) {
        struct timer *timer = CONTAINER_OF(wheel->loose.next, struct timer, link);

        timer_cancel(timer);
        if (timer->deadline <= wheel->time)
            *due = timer;
        else
            wheel_arm(wheel, timer, timer->deadline);
        return true;
    }

    const uint64_t next = wheel_next_time(wheel);

    if (next > now)
        return false;

    const uint32_t level = earliest_level(wheel);

    list_splice(&wheel->loose, &wheel->buckets[level][earliest_digit(wheel, level)]);
    wheel->opened[level] &= wheel->opened[level] - 1;
    wheel->time = next;
    return true;
}
