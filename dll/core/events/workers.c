#include "core/events/workers.h"

#include <assert.h>

#include "core/access/wait.h"
#include "core/events/expiry.h"
#include "core/events/hold_down.h"
#include "core/events/subscription.h"
#include "core/table/entity.h"

enum {
    RETRY_MS = 10,
    /* One for a callback and one for the timers; any more end after idling this long. */
    THREADS_KEPT = 2,
    SURPLUS_IDLE_MS = 2000,
    /* No thread can end while the closing call is made from a DllMain, so it gives up. */
    FAREWELL_MS = 500,
    FAREWELL_THREADS = 64,
};

/*
 * Programs exit right after they deregister, and 32-bit Wine 8 can crash if a thread is ending at
 * that moment. So the call that closes a table sees its threads off.
 */
struct farewell {
    uint32_t count;
    os_thread_ticket tickets[FAREWELL_THREADS];
};

NOINLINE static bool start_thread(struct table *table)
{
    table->workers.free_threads++;
    /* The loader's lock is needed, and its holder may be waiting for ours. */
    table_step_out(table);
    const bool started = os_thread_start(&table->workers.task);
    table_step_in(table);
    if (!started)
        table->workers.free_threads--;
    return started;
}

enum status workers_require(struct table *table)
{
    if (table->workers.started)
        return STATUS_OK;
    if (!start_thread(table))
        return STATUS_OUT_OF_MEMORY;
    table->workers.started = true;
    return STATUS_AGAIN;
}

void workers_arm(struct table *table, struct timer *timer, uint32_t delay_ms)
{
    struct workers *workers = &table->workers;
    /* The clock rounds down, and a timer must not be early. */
    const uint64_t deadline = os_monotonic_ms_ceiling(&workers->clock) + delay_ms + 1;

    assert(workers->started);
    wheel_arm(&workers->wheel, timer, deadline);
    if (deadline < workers->latest_wakeup) {
        workers->latest_wakeup = 0;
        os_condition_wake_all(&workers->work);
    }
}

void workers_retry(struct table *table, struct timer *timer)
{
    workers_arm(table, timer, RETRY_MS);
}

/* True if the entity was not ready before, and now is. */
static bool make_ready(struct workers *workers, struct entity *entity)
{
    if (entity->state != ENTITY_ACTIVE || entity->in_callback ||
        link_is_listed(&entity->in_ready) || list_is_empty(&entity->due_callbacks))
        return false;
    list_append(&workers->ready, &entity->in_ready);
    return true;
}

void workers_post(struct table *table, struct entity *entity, struct timer *timer)
{
    struct workers *workers = &table->workers;

    assert(workers->started && timer->state == TIMER_IDLE);
    timer->state = TIMER_QUEUED;
    list_append(&entity->due_callbacks, &timer->link);
    if (make_ready(workers, entity) && workers->work.sleepers >= workers->free_threads)
        os_condition_wake_one(&workers->work);
}

static void fire_for_layer(struct layer_timer *timer)
{
    timer->due(timer);
}

static void fire(struct table *table, struct timer *timer)
{
    switch ((enum timer_purpose)timer->purpose) {
    case TIMER_ROUTE_EXPIRY:
    case TIMER_ROUTE_REMOVAL:
        expiry_due(table, timer);
        break;
    case TIMER_HOLD_DOWN:
        hold_down_due(table, timer);
        break;
    case TIMER_NOTIFICATION:
        subscription_due(table, timer);
        break;
    case TIMER_LAYER:
        fire_for_layer(CONTAINER_OF(timer, struct layer_timer, timer));
        break;
    }
}

/* Does one turn's worth. True if more may be due. */
static bool run_timers(struct table *table, uint64_t now)
{
    struct timer *due = NULL;
    uint32_t steps = 0;

    while (steps < STEPS_PER_TURN && wheel_step(&table->workers.wheel, now, &due)) {
        if (due)
            fire(table, due);
        table_pace(table, &steps);
    }
    return steps == STEPS_PER_TURN;
}

static void run_callback(struct table *table, struct entity *entity)
{
    struct workers *workers = &table->workers;

    list_remove(&entity->in_ready);
    if (list_is_empty(&entity->due_callbacks))
        return;

    struct timer *timer = CONTAINER_OF(entity->due_callbacks.next, struct timer, link);
    bool follows_stream = false;

    timer_cancel(timer);
    entity->pins++;
    entity->in_callback = true;
    workers->free_threads--;
    if (!list_is_empty(&workers->ready))
        os_condition_wake_one(&workers->work);

    if (timer->purpose == TIMER_NOTIFICATION)
        follows_stream = subscription_call_back(table, timer);
    else
        expiry_call_back(table, timer);

    /* Let the next changes gather: small batches would hold the writer up for longer. */
    if (follows_stream && list_is_empty(&workers->ready)) {
        table_step_out(table);
        os_thread_linger();
        table_step_in(table);
    }
    workers->free_threads++;
    entity->in_callback = false;
    make_ready(workers, entity);
    entity_unpin(table, entity);
}

/* False if no callback was due. */
static bool run_next_callback(struct table *table)
{
    struct workers *workers = &table->workers;

    if (list_is_empty(&workers->ready))
        return false;
    /* A new spare may take a callback itself before we are back. With none to be had, go on. */
    while (!list_is_empty(&workers->ready) && workers->free_threads == 1) {
        if (!start_thread(table))
            break;
    }
    if (!list_is_empty(&workers->ready))
        run_callback(table, CONTAINER_OF(workers->ready.next, struct entity, in_ready));
    return true;
}

static void sleep_until_work(struct table *table, uint64_t now)
{
    struct workers *workers = &table->workers;
    uint64_t wakeup = wheel_next_time(&workers->wheel);

    if (workers->work.sleepers >= THREADS_KEPT && wakeup > now + SURPLUS_IDLE_MS)
        wakeup = now + SURPLUS_IDLE_MS;
    if (wakeup <= now || table->state != TABLE_OPEN)
        return;
    if (wakeup > workers->latest_wakeup)
        workers->latest_wakeup = wakeup;

    const uint32_t longest = wakeup == WHEEL_NEVER ? OS_FOREVER : OS_FOREVER - 1;

    os_condition_wait(&workers->work, &table->lock,
                      wakeup - now < longest ? (uint32_t)(wakeup - now) : longest);
}

static void serve(struct os_thread_task *task)
{
    struct table *table = CONTAINER_OF(task, struct table, workers.task);
    struct workers *workers = &table->workers;
    uint64_t last_needed = os_monotonic_ms();

    os_lock_acquire(&table->lock);
    while (table->state == TABLE_OPEN) {
        const uint64_t now = os_monotonic_ms();
        const bool more_timers = run_timers(table, now);

        if (run_next_callback(table))
            last_needed = now;
        else if (workers->work.sleepers >= THREADS_KEPT && now - last_needed >= SURPLUS_IDLE_MS)
            break;
        else if (!more_timers)
            sleep_until_work(table, now);
    }
    workers->free_threads--;
    if (workers->farewell && workers->farewell->count < FAREWELL_THREADS)
        workers->farewell->tickets[workers->farewell->count++] = os_thread_offer_join();
    wake_waiters(table);
    table_unlock(table);
}

void workers_init(struct workers *workers)
{
    workers->task.run = serve;
    list_init(&workers->ready);
    workers_reset(workers);
}

static uint32_t time_until(uint64_t deadline)
{
    const uint64_t now = os_monotonic_ms();

    return now < deadline ? (uint32_t)(deadline - now) : 0;
}

void workers_dismiss(struct table *table)
{
    struct workers *workers = &table->workers;

    if (workers->free_threads == 0)
        return;

    const uint64_t deadline = os_monotonic_ms() + FAREWELL_MS;
    struct farewell farewell = {0};

    workers->farewell = &farewell;
    os_condition_wake_all(&workers->work);
    for (uint32_t left; workers->free_threads > 0 && (left = time_until(deadline)) > 0;) {
        if (!wait_on_table(table, (struct wait_terms){.timeout_ms = left}))
            break;
    }
    workers->farewell = NULL;
    table_step_out(table);
    for (uint32_t i = 0; i < farewell.count; i++)
        os_thread_join(farewell.tickets[i], time_until(deadline));
    table_step_in(table);
}

void workers_reset(struct workers *workers)
{
    workers->started = false;
    wheel_init(&workers->wheel);
}
