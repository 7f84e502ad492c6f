#define _GNU_SOURCE
#include "api/model/clock.h"

#include <errno.h>
#include <semaphore.h>
#include <time.h>

#include "api/model/trace.h"
#include "lib/os/os.h"

#define NEVER UINT64_MAX
#define UTC_AT_ZERO_MS UINT64_C(1700000000000)
#define MS_FROM_1601_TO_1970 UINT64_C(11644473600000)

enum {
    MAX_THREADS = 32,
    COARSE_TICK_MS = 4,
};

enum thread_state {
    THREAD_ABSENT,
    THREAD_READY,
    THREAD_ASLEEP,
};

struct thread {
    struct os_thread_task start; /* first, so that it leads back here */
    struct os_thread_task *task;
    enum thread_state state;
    const atomic_uint *word; /* what it sleeps on */
    uint64_t wakeup;
    sem_t turn;
};

/* Only the thread whose turn it is touches any of this. */
static struct thread threads[MAX_THREADS] = {{.state = THREAD_READY}};
static struct thread *const test_thread = &threads[0];
static struct thread *running = &threads[0];
static uint64_t now;

__attribute__((constructor)) static void make_turns(void)
{
    for (uint32_t i = 0; i < MAX_THREADS; i++)
        sem_init(&threads[i].turn, 0, 0);
}

static bool can_run(const struct thread *thread)
{
    return thread->state == THREAD_READY ||
           (thread->state == THREAD_ASLEEP && thread->wakeup <= now);
}

/* The library's threads go in rotation, and the test's own when none of them can. */
static struct thread *next_to_run(void)
{
    for (uint32_t i = 1; i <= MAX_THREADS; i++) {
        struct thread *thread = &threads[(running - threads + i) % MAX_THREADS];

        if (thread != test_thread && can_run(thread))
            return thread;
    }
    if (!can_run(test_thread))
        fail("the call waits, and no thread is left to wake it");
    return test_thread;
}

static void hand_over(struct thread *next)
{
    running = next;
    next->state = THREAD_READY;
    sem_post(&next->turn);
}

static void await_turn(struct thread *self)
{
    while (sem_wait(&self->turn) != 0)
        HOLDS(errno == EINTR);
}

void clock_run_threads(void)
{
    struct thread *self = running;

    hand_over(next_to_run());
    await_turn(self);
}

static void run_in_turns(struct os_thread_task *start)
{
    struct thread *self = (struct thread *)start;

    await_turn(self);
    self->task->run(self->task);
    self->state = THREAD_ABSENT;
    hand_over(next_to_run());
}

uint32_t clock_library_threads(void)
{
    uint32_t count = 0;

    for (uint32_t i = 1; i < MAX_THREADS; i++)
        count += threads[i].state != THREAD_ABSENT;
    return count;
}

bool clock_on_library_thread(void)
{
    return running != test_thread;
}

uint64_t clock_now(void)
{
    return now;
}

void clock_set(uint64_t time)
{
    now = time;
}

uint64_t clock_filetime(uint64_t time)
{
    return (MS_FROM_1601_TO_1970 + UTC_AT_ZERO_MS + time) * 10000;
}

static void wake(const atomic_uint *word, uint32_t most)
{
    for (uint32_t i = 0; i < MAX_THREADS && most > 0; i++) {
        if (threads[i].state == THREAD_ASLEEP && threads[i].word == word) {
            threads[i].state = THREAD_READY;
            most--;
        }
    }
}

/* The linker sends the library's calls to what follows. Every clock in os.h reads this one. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    const bool coarse = clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_REALTIME_COARSE;
    const bool utc = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    const uint64_t ms = now - (coarse ? now % COARSE_TICK_MS : 0) + (utc ? UTC_AT_ZERO_MS : 0);

    *time = (struct timespec){(time_t)(ms / 1000), (long)(ms % 1000) * 1000000};
    return 0;
}

bool __real_os_thread_start(struct os_thread_task *task);

bool __wrap_os_thread_start(struct os_thread_task *task)
{
    struct thread *thread = &threads[1];

    while (thread->state != THREAD_ABSENT) {
        if (++thread == threads + MAX_THREADS)
            fail("the library starts ever more threads");
    }
    thread->start.run = run_in_turns;
    thread->task = task;
    thread->state = THREAD_READY;
    if (!__real_os_thread_start(&thread->start))
        fail("the system has no more threads");
    return true;
}

void __wrap_os_word_wait(atomic_uint *word, uint32_t expected, uint32_t timeout_ms)
{
    if (atomic_load(word) != expected)
        return;
    running->state = THREAD_ASLEEP;
    running->word = word;
    running->wakeup = timeout_ms == OS_FOREVER ? NEVER : now + timeout_ms;
    clock_run_threads();
}

void __wrap_os_word_wake_one(const atomic_uint *word)
{
    wake(word, 1);
}

void __wrap_os_word_wake_all(const atomic_uint *word)
{
    wake(word, MAX_THREADS);
}
