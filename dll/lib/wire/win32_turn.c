#include "lib/wire/turn.h"

enum {
    TICK_MS = 50,
    /*
     * The watchdog ends when there has been no call for so long. 32-bit Wine 8 can crash if a
     * thread ends as the process exits, so this is no time for which a program would sleep.
     */
    IDLE_MS = 7300,
};

static struct {
    struct os_lock lock;
    struct os_condition changed; /* where threads wait for their turn */
    bool is_taken;
    bool has_stalled;
    struct wire_search search;
    uint64_t connection_id;

    uint64_t waits; /* that have begun */
    bool is_waiting;
    bool is_hasty;
    atomic_bool is_broken_off;

    bool has_watchdog;
    struct os_condition roused; /* where an idle watchdog sleeps */
} turn;

bool turn_begin(bool is_hasty)
{
    if (!os_lock_acquire_unless_dead(&turn.lock))
        return false;
    while (turn.is_taken && !(is_hasty && turn.has_stalled) && !os_process_is_exiting())
        os_condition_wait(&turn.changed, &turn.lock, OS_FOREVER);

    const bool is_free = !turn.is_taken;

    turn.is_taken = true;
    os_lock_release(&turn.lock);
    return is_free;
}

void turn_end(void)
{
    os_lock_acquire(&turn.lock);
    turn.is_taken = false;
    os_condition_wake_one(&turn.changed);
    os_lock_release(&turn.lock);
}

bool turn_run_has_stalled(void)
{
    os_lock_acquire(&turn.lock);

    const bool has_stalled = turn.has_stalled;

    os_lock_release(&turn.lock);
    return has_stalled;
}

static void set_stalled(bool has_stalled)
{
    turn.has_stalled = has_stalled;
    if (has_stalled)
        os_condition_wake_all(&turn.changed);
}

void turn_set_stalled(bool has_stalled)
{
    os_lock_acquire(&turn.lock);
    set_stalled(has_stalled);
    os_lock_release(&turn.lock);
}

void turn_use(const struct wire_search *search, const struct wire_connection *connection)
{
    os_lock_acquire(&turn.lock);
    turn.search = *search;
    turn.connection_id = connection->id;
    os_lock_release(&turn.lock);
}

static bool goes_on(uint64_t wait)
{
    return turn.is_waiting && turn.waits == wait && !turn.is_broken_off;
}

static void sleep_a_tick(void)
{
    atomic_uint never_woken = 0;

    os_lock_release(&turn.lock);
    os_word_wait(&never_woken, 0, TICK_MS);
    os_lock_acquire(&turn.lock);
}

static bool is_stalled(struct wire_search *search)
{
    const struct greeting greeting = greeting_for(WIRE_HELPER);
    static const atomic_bool never = false;
    struct wire_connection probe = {0};

    os_lock_release(&turn.lock);

    const enum wire_outcome outcome = wire_connect(search, &greeting, STALL_MS, &never, &probe);

    if (outcome == WIRE_CONNECTED)
        wire_disconnect(&probe);
    os_lock_acquire(&turn.lock);
    return outcome == WIRE_UNANSWERED;
}

static void watch_long_wait(uint64_t wait)
{
    struct wire_search search = turn.search;

    while (goes_on(wait)) {
        const bool has_stalled = is_stalled(&search);

        if (!goes_on(wait))
            return;
        set_stalled(has_stalled);
        if (has_stalled && turn.is_hasty) {
            turn.is_broken_off = true;
            wire_interrupt(&search, turn.connection_id);
        }
        sleep_a_tick();
    }
}

static void be_watchdog(struct os_thread_task *task)
{
    (void)task;
    os_lock_acquire(&turn.lock);
    for (uint64_t wait = turn.waits - 1; wait != turn.waits;) {
        wait = turn.waits;
        sleep_a_tick();
        if (goes_on(wait))
            watch_long_wait(wait);
        if (wait == turn.waits)
            os_condition_wait(&turn.roused, &turn.lock, IDLE_MS);
    }
    turn.has_watchdog = false;
    os_lock_release(&turn.lock);
}

static void start_watchdog(void)
{
    static struct os_thread_task task = {be_watchdog};

    turn.has_watchdog = true;
    os_lock_release(&turn.lock);

    const bool has_started = os_thread_start(&task);

    os_lock_acquire(&turn.lock);
    turn.has_watchdog = has_started;
}

void turn_begin_wait(bool is_hasty)
{
    os_lock_acquire(&turn.lock);
    if (!turn.has_watchdog && !os_process_is_exiting())
        start_watchdog();
    turn.waits++;
    turn.is_waiting = true;
    turn.is_hasty = is_hasty;
    atomic_store_explicit(&turn.is_broken_off, false, memory_order_relaxed);
    os_condition_wake_one(&turn.roused);
    os_lock_release(&turn.lock);
}

void turn_end_wait(void)
{
    os_lock_acquire(&turn.lock);
    turn.is_waiting = false;
    turn.has_stalled = turn.is_broken_off;
    os_lock_release(&turn.lock);
}

bool turn_is_broken_off(void)
{
    return turn.is_broken_off;
}
