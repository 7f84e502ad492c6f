/* A protocol's thread, and the orders that wait for it. */
#include "rtmhost/proto/thread.h"

#include "rtmhost/base/signals.h"
#include "rtmhost/proto/bindings.h"
#include "rtmhost/proto/messages.h"

enum {
    LOOK_MILLISECONDS = 100 /* between a waiter's looks at the call under way */
};

struct orders {
    uint64_t number;
    enum goal goal;
    bool has_plan;
    struct plan plan;
    bool reloaded;
    bool wants_info;
    uint32_t interface_index;
};

struct driver {
    HANDLE wake;
    SRWLOCK lock; /* guards the rest */
    CONDITION_VARIABLE progress;
    struct orders orders;
    uint64_t done; /* the number of the last orders carried out; the highest once it has ended */
    uint64_t followed; /* the same, of those that left the protocol live */
    uint64_t due;      /* the number of the orders that last changed its settings */
    DWORD info_status;
    struct bytes info;
};

/* A protocol never runs on an interface with other data than it was last given. */
static void follow_plan(struct protocol *protocol, const struct orders *orders)
{
    const struct data *data = &protocol->plan.config.data;
    const bool was_refused =
        protocol->refused.copy && lent_info_is_current(&protocol->refused, data);

    if (was_refused && !orders->reloaded)
        return;

    const DWORD status = protocol_set_info(protocol);
    if (status == NO_ERROR) {
        lent_info_free(&protocol->refused);
        bindings_update(protocol, orders->reloaded);
        return;
    }
    if (!was_refused)
        protocol->refusal = status;
    if (protocol->plan.on_trial)
        return;
    protocol_say(protocol, LOG_ERROR, "it loses its interfaces until it takes its data");
    lent_info_free(&protocol->refused);
    lent_info_set(&protocol->refused, data);
    protocol->incomplete = true;
    bindings_delete_all(protocol);
}

/* The wait is alertable, for I/O that the DLL began on this thread. */
static void stop(struct protocol *protocol)
{
    protocol_stop(protocol);

    const ULONGLONG deadline = GetTickCount64() + STOP_SECONDS * 1000ULL;
    for (ULONGLONG now; protocol->phase == PHASE_STOPPING && (now = GetTickCount64()) < deadline;) {
        if (WaitForSingleObjectEx(protocol->event, (DWORD)(deadline - now), TRUE) == WAIT_OBJECT_0)
            messages_drain(protocol);
    }
    if (protocol->phase == PHASE_STOPPING) {
        protocol_say(protocol, LOG_ERROR, "it did not stop within %d seconds", STOP_SECONDS);
        protocol->failed = true;
        protocol->phase = PHASE_STOPPED;
    }
}

static void wind_down(struct protocol *protocol, enum goal goal)
{
    if (protocol->phase == PHASE_IDLE)
        protocol->phase = PHASE_STOPPED;

    /* Data that it wants saved can be fetched only while it still has its interfaces. */
    if (protocol_is_live(protocol) && WaitForSingleObject(protocol->event, 0) == WAIT_OBJECT_0)
        messages_drain(protocol);
    if (protocol_is_live(protocol))
        bindings_delete_all(protocol);
    if (protocol_is_live(protocol) && goal == GOAL_STOPPED)
        stop(protocol);
}

static void advance(struct protocol *protocol, const struct orders *orders)
{
    if (orders->goal >= GOAL_STARTED && protocol->phase == PHASE_IDLE)
        protocol_start(protocol);
    if (!protocol_is_live(protocol))
        return;
    if (orders->goal >= GOAL_BOUND)
        follow_plan(protocol, orders);
    if (orders->goal >= GOAL_COMPLETE && protocol->phase == PHASE_STARTING)
        protocol_complete_start(protocol);
    if (orders->goal >= GOAL_RUNNING)
        bindings_ask_for_updates(protocol);
}

static DWORD get_info(struct protocol *protocol, uint32_t index, struct bytes *info)
{
    if (!protocol_is_live(protocol) || (index != 0 && !bindings_include(protocol, index)))
        return ERROR_NOT_FOUND;
    return protocol_get_info(
        protocol, index != 0 ? interfaces_find(&protocol->plan.interfaces, index) : NULL, info);
}

static void carry_out_orders(struct protocol *protocol)
{
    struct driver *driver = protocol->driver;
    struct bytes info = {0};

    AcquireSRWLockExclusive(&driver->lock);
    const struct orders orders = driver->orders;
    driver->orders = (struct orders){.number = orders.number, .goal = orders.goal};
    ReleaseSRWLockExclusive(&driver->lock);

    if (orders.has_plan) {
        plan_free(&protocol->plan);
        protocol->plan = orders.plan;
    }
    if (orders.goal >= GOAL_UNBOUND)
        wind_down(protocol, orders.goal);
    else
        advance(protocol, &orders);

    const DWORD status =
        orders.wants_info ? get_info(protocol, orders.interface_index, &info) : NO_ERROR;

    AcquireSRWLockExclusive(&driver->lock);
    if (orders.wants_info) {
        ARRAY_CLEAR(&driver->info);
        driver->info = info;
        driver->info_status = status;
    }
    driver->done = orders.number;
    if (protocol_is_live(protocol))
        driver->followed = orders.number;
    ReleaseSRWLockExclusive(&driver->lock);
    WakeAllConditionVariable(&driver->progress);
}

static void end(struct protocol *protocol)
{
    struct driver *driver = protocol->driver;

    plan_free(&protocol->plan);
    AcquireSRWLockExclusive(&driver->lock);
    driver->done = UINT64_MAX;
    driver->info_status = ERROR_NOT_FOUND;
    plan_free(&driver->orders.plan);
    ReleaseSRWLockExclusive(&driver->lock);
    WakeAllConditionVariable(&driver->progress);
}

static DWORD WINAPI drive(void *argument)
{
    struct protocol *protocol = argument;
    const HANDLE events[] = {protocol->driver->wake, protocol->event};

    while (protocol->phase != PHASE_STOPPED) {
        const DWORD count = protocol_is_live(protocol) ? 2 : 1;
        const DWORD result = WaitForMultipleObjectsEx(count, events, FALSE, INFINITE, TRUE);

        if (result == WAIT_OBJECT_0 + 1) {
            messages_drain(protocol);
        } else if (result == WAIT_OBJECT_0) {
            carry_out_orders(protocol);
        } else if (result == WAIT_FAILED) { /* the DLL has closed its event */
            WaitForSingleObject(events[0], INFINITE);
            carry_out_orders(protocol);
        }
    }
    end(protocol);
    return 0;
}

struct protocol *driver_create(const struct protocol_config *config)
{
    struct protocol *protocol = allocate_zeroed(sizeof *protocol);

    protocol->family = config->family;
    protocol->id = config->id;
    protocol->title = protocol_title(config);
    protocol->watch.title = protocol->title.text;
    protocol->driver = allocate_zeroed(sizeof *protocol->driver);
    protocol->driver->wake = CreateEventW(NULL, FALSE, FALSE, NULL);
    protocol->event = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (!protocol->driver->wake || !protocol->event ||
        !CloseHandle(CreateThread(NULL, 0, drive, protocol, 0, NULL))) {
        protocol_say(protocol, LOG_ERROR, "cannot set up its thread and events");
        protocol->failed = true;
        protocol->phase = PHASE_STOPPED;
        end(protocol);
    }
    return protocol;
}

static void unlock_and_wake(struct driver *driver)
{
    driver->orders.number++;
    if (driver->done == UINT64_MAX)
        plan_free(&driver->orders.plan);
    ReleaseSRWLockExclusive(&driver->lock);
    SetEvent(driver->wake);
}

void driver_post_plan(struct protocol *protocol, const struct plan *plan, bool reloaded)
{
    struct driver *driver = protocol->driver;

    AcquireSRWLockExclusive(&driver->lock);
    plan_free(&driver->orders.plan);
    driver->orders.plan = *plan;
    driver->orders.has_plan = true;
    driver->orders.reloaded |= reloaded;
    unlock_and_wake(driver);
}

void driver_post_goal(struct protocol *protocol, enum goal goal)
{
    AcquireSRWLockExclusive(&protocol->driver->lock);
    protocol->driver->orders.goal = goal;
    unlock_and_wake(protocol->driver);
}

void driver_note_change(struct protocol *protocol)
{
    struct driver *driver = protocol->driver;

    AcquireSRWLockExclusive(&driver->lock);
    driver->due = driver->orders.number + 1;
    unlock_and_wake(driver);
}

bool driver_is_behind(const struct protocol *protocol)
{
    struct driver *driver = protocol->driver;

    AcquireSRWLockShared(&driver->lock);
    const bool is_behind = driver->followed < driver->due;
    ReleaseSRWLockShared(&driver->lock);
    return is_behind;
}

bool driver_await(const struct protocol *protocol, uint32_t seconds)
{
    struct driver *driver = protocol->driver;

    AcquireSRWLockExclusive(&driver->lock);
    const uint64_t awaited = driver->orders.number;
    while (driver->done < awaited && !watch_exceeds(&protocol->watch, seconds)) {
        signals_note_progress();
        SleepConditionVariableSRW(&driver->progress, &driver->lock, LOOK_MILLISECONDS, 0);
    }

    const bool done = driver->done >= awaited;
    ReleaseSRWLockExclusive(&driver->lock);
    return done;
}

DWORD driver_get_info(struct protocol *protocol, uint32_t interface_index, struct bytes *info)
{
    struct driver *driver = protocol->driver;

    AcquireSRWLockExclusive(&driver->lock);
    driver->orders.wants_info = true;
    driver->orders.interface_index = interface_index;
    unlock_and_wake(driver);
    if (!driver_await(protocol, BLOCKED_SECONDS))
        return ERROR_TIMEOUT;

    AcquireSRWLockExclusive(&driver->lock);
    const DWORD status = driver->info_status;
    if (status == NO_ERROR)
        bytes_append(info, driver->info.at, driver->info.count);
    ReleaseSRWLockExclusive(&driver->lock);
    return status;
}
