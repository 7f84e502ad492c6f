#include "core/base/wheel.h"

#include "harness/random.h"
#include "internals/unit/unit.h"

enum {
    TIMERS = 300,
};

static struct wheel wheel;
static struct timer timers[TIMERS];
static uint64_t expected[TIMERS]; /* deadlines; WHEEL_NEVER if not armed */

/* From a millisecond to weeks, all scales alike. */
static uint64_t random_span(struct random *random, uint32_t max_bits)
{
    return random_next(random) % (UINT64_C(2) << random_below(random, max_bits));
}

static void fire_all_due(uint64_t now)
{
    struct timer *due;

    while (wheel_step(&wheel, now, &due)) {
        if (!due)
            continue;
        ck_assert_uint_le(expected[due - timers], now);
        ck_assert_uint_eq(due->state, TIMER_IDLE);
        expected[due - timers] = WHEEL_NEVER;
    }

    uint64_t earliest = WHEEL_NEVER;

    for (uint32_t i = 0; i < TIMERS; i++)
        earliest = expected[i] < earliest ? expected[i] : earliest;
    ck_assert_uint_gt(wheel_next_time(&wheel), now);
    ck_assert_uint_le(wheel_next_time(&wheel), earliest);
}

START_TEST(each_timer_fires_once_and_neither_early_nor_late)
{
    static const uint64_t starts[] = {0, UINT32_MAX - 1000, (UINT64_C(1) << 60) - 1000};
    struct random random = {(uint64_t)_i};
    uint64_t now = starts[_i];

    wheel_init(&wheel);
    for (uint32_t i = 0; i < TIMERS; i++)
        expected[i] = WHEEL_NEVER;
    for (uint32_t step = 0; step < 20000; step++) {
        const uint32_t index = random_below(&random, TIMERS);

        if (random_below(&random, 8) == 0) {
            expected[index] = WHEEL_NEVER;
            timer_cancel(&timers[index]);
        } else {
            expected[index] = now + random_span(&random, 32);
            wheel_arm(&wheel, &timers[index], expected[index]);
        }
        now += random_span(&random, step % 1000 == 0 ? 32 : 8);
        fire_all_due(now);
    }
    fire_all_due(now + (UINT64_C(1) << 33));
    ck_assert_uint_eq(wheel_next_time(&wheel), WHEEL_NEVER);
}
END_TEST

TCase *wheel_tests(void)
{
    TCase *tests = tcase_create("wheel");

    tcase_add_loop_test(tests, each_timer_fires_once_and_neither_early_nor_late, 0, 3);
    return tests;
}
