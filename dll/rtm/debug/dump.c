#include "rtm/debug/dump.h"

#include "lib/debug/channel.h"
#include "rtm/debug/snapshot.h"
#include "rtm/debug/tables.h"

enum {
    LEAST_PAUSE_MS = 500,
    /* After a snapshot the watchdog rests this many times as long as it took. */
    REST_FACTOR = 19,
    /* But a snapshot that a loaded machine drew out must not leave the file stale for minutes. */
    LONGEST_PAUSE_MS = 15000,
    /* Deregistrations write out of turn until the rest owed for doing so has grown to this. */
    MOST_REST_OWED_MS = 60000,
    /* A program that is still there so long after a deregistration is not on its way out. */
    DEPARTURE_MS = 1000,
    /* A reader that keeps the file open is reported after so many tries. */
    BUSY_TRIES = 20,
};

static bool wanted;
static atomic_uint writing_process; /* tells a forked child, which lacks our thread */

/* Since the latest snapshot began. The first replaces what an earlier run left. */
static atomic_bool changed = true;
static atomic_bool departed; /* only by deregistrations */
static atomic_uint departures_running;
static _Atomic uint64_t departure_ended_ms;

/* The lock is held for the whole of a snapshot, and is taken before a table's. */
static struct {
    struct os_lock lock;
    uint64_t rested_ms; /* when the watchdog may write again */
    uint64_t departures_rested_ms;
    uint64_t ended_ms;
    uint32_t failures; /* in a row */
    bool reported;
    bool closed;
} writer;

__attribute__((constructor(101), cold)) static void read_setting(void)
{
    const uint32_t last_error = os_last_error();

    wanted = os_atomic_file_choose("RTM_DUMP");
    os_set_last_error(last_error);
}

bool debug_dump_is_on(void)
{
    return wanted;
}

void debug_dump_note_change(bool by_departure)
{
    atomic_store_explicit(by_departure ? &departed : &changed, true, memory_order_relaxed);
}

bool debug_dump_is_pending(void)
{
    return changed;
}

void debug_dump_note_table(void)
{
    writing_process = os_process_id();
}

/* A failed snapshot is tried again, in case the folder appears or the reader lets go. */
static void note_outcome(enum atomic_file_outcome outcome, bool last_try)
{
    if (outcome == ATOMIC_FILE_DONE) {
        writer.failures = 0;
        writer.reported = false;
        return;
    }
    changed = true;
    if (writer.reported ||
        (outcome == ATOMIC_FILE_BUSY && !last_try && ++writer.failures < BUSY_TRIES))
        return;
    writer.reported = true;
    debug_log(LOG_CLASS_ERR, "RTM_DUMP", "cannot write %.600s: %s", os_atomic_file_name(),
              os_atomic_file_failure());
}

enum occasion {
    ON_SCHEDULE,
    ON_DEPARTURE,
    ON_EXIT,
};

static void write_snapshot(enum occasion occasion)
{
    const uint32_t last_error = os_last_error();
    const uint64_t began_ms = os_monotonic_ms();

    changed = false;
    departed = false;
    note_outcome(debug_snapshot_write(occasion == ON_EXIT), occasion != ON_SCHEDULE);
    writer.ended_ms = os_monotonic_ms();

    const uint64_t cost_ms = (writer.ended_ms - began_ms) * (1 + REST_FACTOR);

    if (occasion == ON_DEPARTURE && writer.departures_rested_ms < began_ms)
        writer.departures_rested_ms = began_ms;
    if (occasion == ON_DEPARTURE)
        writer.departures_rested_ms += cost_ms;
    writer.rested_ms = began_ms + cost_ms;
    os_set_last_error(last_error);
}

static bool is_due(void)
{
    const uint64_t now = os_monotonic_ms();
    const uint64_t paused_ms = now - writer.ended_ms;

    if (departures_running > 0 || paused_ms < LEAST_PAUSE_MS ||
        (now < writer.rested_ms && paused_ms < LONGEST_PAUSE_MS))
        return false;
    return changed || (departed && now >= departure_ended_ms + DEPARTURE_MS);
}

void debug_dump_tick(void)
{
    if (!wanted || !debug_any_table_is_open())
        return;
    os_lock_acquire(&writer.lock);
    if (!writer.closed && is_due())
        write_snapshot(ON_SCHEDULE);
    os_lock_release(&writer.lock);
}

static void write_last_snapshot(void)
{
    const bool locked = debug_lock_at_exit(&writer.lock);

    /* Under Windows the watchdog has been killed by now, perhaps in the middle of a snapshot. */
    if (!locked && !os_process_is_exiting())
        return;
    if (!writer.closed && (changed || !locked) && debug_any_table_is_open())
        write_snapshot(ON_EXIT);
    writer.closed = true;
    if (locked)
        os_lock_release(&writer.lock);
}

/* Many programs never deregister. If the library is only being unloaded, it has no tables left. */
__attribute__((destructor(102), cold)) static void finish(void)
{
    if (wanted && writing_process == os_process_id() && table_numbered(0))
        write_last_snapshot();
}

void debug_dump_before_departure(void)
{
    if (!wanted)
        return;
    departures_running++;
    if (os_process_is_exiting()) {
        write_last_snapshot();
        return;
    }
    os_lock_acquire(&writer.lock);
    if (changed && !writer.closed && debug_any_table_is_open() &&
        writer.departures_rested_ms < os_monotonic_ms() + MOST_REST_OWED_MS)
        write_snapshot(ON_DEPARTURE);
    os_lock_release(&writer.lock);
}

void debug_dump_after_departure(void)
{
    if (!wanted)
        return;
    departure_ended_ms = os_monotonic_ms();
    departures_running--;
}
