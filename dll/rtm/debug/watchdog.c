#include "rtm/debug/watchdog.h"

#include "core/base/thread_group.h"
#include "lib/debug/channel.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/tables.h"

enum {
    PATIENCE_MS = 2000,
    TICK_MS = 100,
    /* Callbacks come in bursts, and a thread for each would be dear. */
    IDLE_TICKS = 20,
};

static void patrol(struct os_thread_task *task);

static struct monitor monitor = {MONITOR_LISTS(monitor)};
static struct thread_group thread = {.task.run = patrol};
static struct link watches = LIST_INIT(watches);
static uint32_t ticks_left; /* until the thread ends, unless it finds work */

static void report_if_late(struct debug_watch *watch, const char *state)
{
    const uint64_t lasted_ms = os_monotonic_ms() - watch->started_ms;

    if (watch->reported || lasted_ms < PATIENCE_MS)
        return;
    watch->reported = true;
    debug_log(LOG_CLASS_WARN, watch->function, "%s has blocked for %u seconds%s",
              watch->subject.chars, (uint32_t)(lasted_ms / 1000), state);
}

static void patrol(struct os_thread_task *task)
{
    (void)task;
    os_lock_acquire(&monitor.lock);
    while (ticks_left > 0) {
        ticks_left--;
        monitor_step_out(&monitor);
        debug_dump_tick();
        monitor_step_in(&monitor);
        for (struct link *at = watches.next; at != &watches; at = at->next)
            report_if_late(CONTAINER_OF(at, struct debug_watch, link), " so far");
        if (!list_is_empty(&watches) || (debug_dump_is_on() && debug_any_table_is_open()))
            ticks_left = IDLE_TICKS;
        if (ticks_left > 0)
            os_condition_wait(&thread.work, &monitor.lock, TICK_MS);
    }
    thread_group_leave(&thread);
    os_lock_release(&monitor.lock);
}

static void require_thread(void)
{
    ticks_left = IDLE_TICKS;
    thread_group_keep(&thread);
    if (thread.running == 0)
        thread_group_start(&thread, &monitor);
}

void debug_watch_begin(struct debug_watch *watch, const char *function, struct debug_word subject)
{
    *watch = (struct debug_watch){.started_ms = os_monotonic_ms(), .subject = subject};
    /* The lock may have died with its thread. */
    if (os_process_is_exiting())
        return;
    watch->function = function;
    os_lock_acquire(&monitor.lock);
    list_append(&watches, &watch->link);
    require_thread();
    os_lock_release(&monitor.lock);
}

void debug_watch_end(struct debug_watch *watch)
{
    if (!watch->function)
        return;
    os_lock_acquire(&monitor.lock);
    list_remove(&watch->link);
    os_lock_release(&monitor.lock);
    report_if_late(watch, "");
}

void debug_watchdog_adjust(void)
{
    if ((!DEBUG_IS_ON() && !debug_dump_is_on()) || os_process_is_exiting())
        return;

    const uint32_t last_error = os_last_error();

    os_lock_acquire(&monitor.lock);
    if (debug_dump_is_on() && debug_any_table_is_open()) {
        require_thread();
    } else if (!debug_any_table_is_open() && list_is_empty(&watches)) {
        ticks_left = 0;
        thread_group_stop(&thread, &monitor);
    }
    os_lock_release(&monitor.lock);
    os_set_last_error(last_error);
}
