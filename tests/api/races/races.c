#include "api/races/races.h"

#include <stdlib.h>

#include "harness/thread_count.h"

/* ThreadSanitizer has threads of its own: two in a forked process. */
#ifdef __SANITIZE_THREAD__
#define THREADS_AT_REST 3
#else
#define THREADS_AT_REST 1
#endif

struct race {
    void (*body)(uint32_t number);
    atomic_uint started;
};

uint32_t rounds(uint32_t quick)
{
    const char *soak = getenv("SOAK");

    return soak && *soak ? 3 * quick : quick;
}

static void run_racer(void *argument)
{
    struct race *race = argument;
    const uint32_t number = race->started++;

    AWAIT(race->started == RACERS);
    race->body(number);
}

void run_threads(void (*body)(uint32_t number))
{
    struct race race = {.body = body};
    struct thread *threads[RACERS];

    for (size_t i = 0; i < RACERS; i++)
        threads[i] = thread_start(run_racer, &race);
    for (size_t i = 0; i < RACERS; i++)
        thread_join(threads[i]);
}

void expect_no_thread_left(void)
{
    fixture_teardown();
    AWAIT(count_threads() <= THREADS_AT_REST);
}
