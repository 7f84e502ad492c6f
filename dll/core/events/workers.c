#include "core/events/service.h"

#include <assert.h>

#include "core/access/wait.h"
#include "core/events/changes.h"
#include "core/events/expiry.h"
#include "core/events/hold_down.h"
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

OUT_OF_LINE static bool start_thread(struct table *table)
{
    table->service.free_threads++;
    /* The loader's lock is needed, and its holder may be waiting for ours. */
    table_step_out(table);
    const bool started = os_thread_start(&table->service.task);
    table_step_in(table);
    if (!started)
        table->service.free_threads--;
    return started;
}

enum status service_require(struct table *table)
{
    if (table->service.staffed)
        return STATUS_OK;
    if (!start_thread(table))
        return STATUS_OUT_OF_MEMORY;
    table->service.staffed = true;
    return STATUS_AGAIN;
}

void service_arm(struct table *table, struct timer *timer, uint32_t delay_ms)
{
    struct service *service = &table->service;
    /* The clock rounds down, and a timer must not be early. */
    const uint64_t deadline = os_monotonic_ms_ceiling(&service->clock) + delay_ms + 1;

    assert(service->staffed);
    wheel_arm(&service->wheel, timer, deadline);
    if (deadline < service->latest_wakeup) {
        service->latest_wakeup = 0;
        os_condition_wake_all(&service->work);
    }
}

void service_retry(struct table *table, struct timer *timer)
{
    service_arm(table, timer, RETRY_MS);
}

/* True if the entity was not ready before, and now is. */
static bool make_ready(struct service *service, struct entity *entity)
{
    if (entity->state != ENTITY_ACTIVE || entity->in_callback ||
        link_is_listed(&entity->in_ready) || list_is_empty(&entity->due_callbacks))
        return false;
    list_append(&service->ready, &entity->in_ready);
    return true;
}

void service_post(struct table *table, struct entity *entity, struct timer *timer)
{
    struct service *service = &table->service;

    assert(service->staffed && timer->state == TIMER_IDLE);
    timer->state = TIMER_QUEUED;
    list_append(&entity->due_callbacks, &timer->link);
    if (make_ready(service, entity) && service->work.sleepers >= service->free_threads)
        os_condition_wake_one(&service->work);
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
        changes_due(table, timer);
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

    while (steps < STEPS_PER_TURN && wheel_step(&table->service.wheel, now, &due)) {
        if (due)
            fire(table, due);
        table_pace(table, &steps);
    }
    return steps == STEPS_PER_TURN;
}

static void run_callback(struct table *table, struct entity *entity)
{
    struct service *service = &table->service;

    list_remove(&entity->in_ready);
    if (list_is_empty(&entity->due_callbacks))
        return;

    struct timer *timer = CONTAINER_OF(entity->due_callbacks.next, struct timer, link);
    bool follows_stream = false;

    timer_cancel(timer);
    entity->pins++;
    entity->in_callback = true;
    service->free_threads--;
    if (!list_is_empty(&service->ready))
        os_condition_wake_one(&service->work);

    if (timer->purpose == TIMER_NOTIFICATION)
        follows_stream = changes_call_back(table, timer);
    else
        expiry_call_back(table, timer);

    /* Let the next changes gather: small batches would hold the writer up for longer. */
    if (follows_stream && list_is_empty(&service->ready)) {
        table_step_out(table);
        os_thread_linger();
        table_step_in(table);
    }
    service->free_threads++;
    entity->in_callback = false;
    make_ready(service, entity);
    entity_unpin(table, entity);
}

/* False if no callback was due. */
static bool run_next_callback(struct table *table)
{
    struct service *service = &table->service;

    if (list_is_empty(&service->ready))
        return false;
    /* A new spare may take a callback itself before we are back. With none to be had, go on. */
    while (!list_is_empty(&service->ready) && service->free_threads == 1) {
        if (!start_thread(table))
            break;
    }
    if (!list_is_empty(&service->ready))
        run_callback(table, CONTAINER_OF(service->ready.next, struct entity, in_ready));
    return true;
}

static void sleep_until_work(struct table *table, uint64_t now)
{
    struct service *service = &table->service;
    uint64_t wakeup = wheel_next_time(&service->wheel);

    if (service->work.sleepers >= THREADS_KEPT && wakeup > now + SURPLUS_IDLE_MS)
        wakeup = now + SURPLUS_IDLE_MS;
    if (wakeup <= now || table->state != TABLE_OPEN)
        return;
    if (wakeup > service->latest_wakeup)
        service->latest_wakeup = wakeup;

    const uint32_t longest = wakeup == WHEEL_NEVER ? OS_FOREVER : OS_FOREVER - 1;

    os_condition_wait(&service->work, &table->lock,
                      wakeup - now < longest ? (uint32_t)(wakeup - now) : longest);
}

static void serve(struct os_thread_task *task)
{
    struct table *table = CONTAINER_OF(task, struct table, service.task);
    struct service *service = &table->service;
    uint64_t last_needed = os_monotonic_ms();

    os_lock_acquire(&table->lock);
    while (table->state == TABLE_OPEN) {
        const uint64_t now = os_monotonic_ms();
        const bool more_timers = run_timers(table, now);

        if (run_next_callback(table))
            last_needed = now;
        else if (service->work.sleepers >= THREADS_KEPT && now - last_needed >= SURPLUS_IDLE_MS)
            break;
        else if (!more_timers)
            sleep_until_work(table, now);
    }
    service->free_threads--;
    if (service->farewell && service->farewell->count < FAREWELL_THREADS)
        service->farewell->tickets[service->farewell->count++] = os_thread_offer_join();
    wake_waiters(table);
    table_unlock(table);
}

void service_init(struct service *service)
{
    service->task.run = serve;
    list_init(&service->ready);
    service_reset(service);
}

static uint32_t time_until(uint64_t deadline)
{
    const uint64_t now = os_monotonic_ms();

    return now < deadline ? (uint32_t)(deadline - now) : 0;
}

void service_dismiss(struct table *table)
{
    struct service *service = &table->service;

    if (service->free_threads == 0)
        return;

    const uint64_t deadline = os_monotonic_ms() + FAREWELL_MS;
    struct farewell farewell = {0};

    service->farewell = &farewell;
    os_condition_wake_all(&service->work);
    for (uint32_t left; service->free_threads > 0 && (left = time_until(deadline)) > 0;) {
        if (!wait_on_table(table, (struct wait_terms){.timeout_ms = left}))
            break;
    }
    service->farewell = NULL;
    table_step_out(table);
    for (uint32_t i = 0; i < farewell.count; i++)
        os_thread_join(farewell.tickets[i], time_until(deadline));
    table_step_in(table);
}

void service_reset(struct service *service)
{
    service->staffed = false;
    wheel_init(&service->wheel);
}
