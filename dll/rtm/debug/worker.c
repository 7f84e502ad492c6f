#include "rtm/debug/worker.h"

#include "rtm/debug/callbacks.h"
#include "rtm/debug/channel.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/tables.h"

enum {
    TICK_MS = 100,
    /* Callbacks come in bursts, and a thread for each would be dear. */
    IDLE_TICKS = 20,
    /* As for a table's own threads: none can end while the caller is in a DllMain. */
    FAREWELL_MS = 500,
};

/* On the stack of the thread that sees the worker off. */
struct farewell {
    bool answered;
    bool leaving;
    os_thread_ticket ticket;
};

static struct {
    struct os_lock lock;
    struct os_condition changed;
    bool running;
    bool required; /* since it last looked for work */
    struct farewell *farewell;
} worker;

/* False if it is time to end. */
static bool work_one_tick(uint32_t *idle_ticks)
{
    const bool dismissed = worker.farewell != NULL;

    worker.required = false;
    os_lock_release(&worker.lock);

    const bool dumping = debug_dump_tick();
    const bool watching = debug_watches_check();

    os_lock_acquire(&worker.lock);
    *idle_ticks = dumping || watching || worker.required ? 0 : *idle_ticks + 1;

    const bool leaving = *idle_ticks >= (dismissed ? 1 : IDLE_TICKS);

    if (worker.farewell && (dismissed || leaving)) {
        *worker.farewell = (struct farewell){true, leaving, leaving ? os_thread_offer_join() : 0};
        worker.farewell = NULL;
        os_condition_wake_all(&worker.changed);
    }
    return !leaving;
}

static void work(struct os_thread_task *task)
{
    uint32_t idle_ticks = 0;

    (void)task;
    os_lock_acquire(&worker.lock);
    while (work_one_tick(&idle_ticks)) {
        if (!worker.farewell)
            os_condition_wait(&worker.changed, &worker.lock, TICK_MS);
    }
    worker.running = false;
    os_lock_release(&worker.lock);
}

void debug_worker_require(void)
{
    static struct os_thread_task task = {work};

    os_lock_acquire(&worker.lock);

    const bool was_running = worker.running;

    worker.running = true;
    worker.required = true;
    os_lock_release(&worker.lock);
    if (was_running || os_thread_start(&task))
        return;
    os_lock_acquire(&worker.lock);
    worker.running = false;
    os_lock_release(&worker.lock);
}

/* A program may unload the library or exit next, and must find no thread of ours ending. */
static void see_off(void)
{
    const uint64_t deadline = os_monotonic_ms() + FAREWELL_MS;
    struct farewell farewell = {0};

    os_lock_acquire(&worker.lock);
    if (worker.running && !worker.farewell) {
        worker.farewell = &farewell;
        os_condition_wake_all(&worker.changed);
        while (!farewell.answered && os_monotonic_ms() < deadline)
            os_condition_wait(&worker.changed, &worker.lock, TICK_MS);
        if (!farewell.answered)
            worker.farewell = NULL;
    }
    os_lock_release(&worker.lock);
    if (farewell.leaving)
        os_thread_join(farewell.ticket, FAREWELL_MS);
}

void debug_worker_adjust(void)
{
    if ((!DEBUG_IS_ON() && !debug_dump_is_on()) || os_process_is_exiting())
        return;

    const uint32_t last_error = os_last_error();

    if (!debug_any_table_is_open())
        see_off();
    else if (debug_dump_is_on())
        debug_worker_require();
    os_set_last_error(last_error);
}
