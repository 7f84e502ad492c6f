#include "core/events/workers.h"

#include "core/base/callout.h"

enum {
    RETRY_MS = 10,
    /* One for a callback and one for the timers; any more end after idling this long. */
    THREADS_KEPT = 2,
    SURPLUS_IDLE_MS = 2000,
    TURN_MS = 1,
};

void workers_arm(struct table *table, struct timer *timer, uint32_t delay_ms)
{
    struct workers *workers = table->workers;
    /* The clock rounds down, and a timer must not be early. */
    const uint64_t deadline = os_monotonic_ms_ceiling(&workers->clock) + delay_ms + 1;

    ASSERT_LOCKED(table);
    assert(timer == &workers->turn || workers->jobs[timer->purpose]);
    wheel_arm(&workers->wheel, timer, deadline);
    if (deadline < workers->latest_wakeup) {
        workers->latest_wakeup = 0;
        os_condition_wake_all(&workers->threads.work);
    }
}

void workers_retry(struct table *table, struct timer *timer)
{
    workers_arm(table, timer, RETRY_MS);
}

static struct entity *first_ready(const struct workers *workers)
{
    return list_is_empty(&workers->ready)
               ? NULL
               : CONTAINER_OF(workers->ready.next, struct entity, in_ready);
}

/*
 * The entity that a free thread should call now, or NULL. Followers of a stream are called in turn,
 * by one thread: side by side they would only fight the writer and each other for the lock. One
 * that takes longer than a turn holds nobody up.
 */
static struct entity *next_to_call(const struct workers *workers)
{
    struct entity *first = first_ready(workers);

    return first && first->follows_stream && workers->turn.state == TIMER_ARMED ? NULL : first;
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
    struct workers *workers = table->workers;

    ASSERT_LOCKED(table);
    assert(workers->jobs[timer->purpose] && timer->state == TIMER_IDLE);
    timer->state = TIMER_QUEUED;
    list_append(&entity->due_callbacks, &timer->link);
    if (make_ready(workers, entity) && next_to_call(workers) &&
        workers->threads.work.sleepers >= workers->threads.running)
        os_condition_wake_one(&workers->threads.work);
}

/* Does one turn's worth. True if more may be due. */
static bool run_timers(struct table *table, uint64_t now)
{
    struct timer *due = NULL;
    uint32_t steps = 0;

    while (steps < STEPS_PER_TURN && wheel_step(&table->workers->wheel, now, &due)) {
        if (due && due != &table->workers->turn)
            table->workers->jobs[due->purpose]->due(table, due);
        table_pace(table, &steps);
    }
    return steps == STEPS_PER_TURN;
}

static void run_callback(struct table *table, struct entity *entity)
{
    struct workers *workers = table->workers;

    list_remove(&entity->in_ready);
    if (list_is_empty(&entity->due_callbacks))
        return;

    struct timer *timer = CONTAINER_OF(entity->due_callbacks.next, struct timer, link);

    timer_cancel(timer);
    entity->pins++;
    entity->in_callback = true;
    workers->threads.running--;
    if (entity->follows_stream && first_ready(workers)) {
        workers->turn.subject = entity->slot.id;
        workers_arm(table, &workers->turn, TURN_MS);
    }
    if (next_to_call(workers))
        os_condition_wake_one(&workers->threads.work);
    entity->follows_stream = workers->jobs[timer->purpose]->call_back(table, timer);

    /* Let the next changes gather: small batches would hold the writer up for longer. */
    if (entity->follows_stream && (!first_ready(workers) || first_ready(workers)->follows_stream)) {
        table_step_out(table);
        os_thread_linger();
        table_step_in(table);
    }
    if (workers->turn.subject == entity->slot.id)
        timer_cancel(&workers->turn);
    workers->threads.running++;
    entity->in_callback = false;
    make_ready(workers, entity);
    entity_unpin(table, entity);
}

/* False if no callback was due. */
static bool run_next_callback(struct table *table)
{
    struct workers *workers = table->workers;

    if (!next_to_call(workers))
        return false;
    /* A new spare may take a callback itself before we are back. With none to be had, go on. */
    while (next_to_call(workers) && workers->threads.running == 1) {
        if (!thread_group_start(&workers->threads, &table->monitor))
            break;
    }
    if (next_to_call(workers))
        run_callback(table, next_to_call(workers));
    return true;
}

static void sleep_until_work(struct table *table, uint64_t now)
{
    struct workers *workers = table->workers;
    uint64_t wakeup = wheel_next_time(&workers->wheel);

    if (workers->threads.work.sleepers >= THREADS_KEPT && wakeup > now + SURPLUS_IDLE_MS)
        wakeup = now + SURPLUS_IDLE_MS;
    if (wakeup <= now || table->state != TABLE_OPEN)
        return;
    if (wakeup > workers->latest_wakeup)
        workers->latest_wakeup = wakeup;

    const uint32_t longest = wakeup == WHEEL_NEVER ? OS_FOREVER : OS_FOREVER - 1;

    os_condition_wait(&workers->threads.work, &table->monitor.lock,
                      wakeup - now < longest ? (uint32_t)(wakeup - now) : longest);
}

static void serve(struct os_thread_task *task)
{
    struct workers *workers = CONTAINER_OF(task, struct workers, threads.task);
    struct table *table = workers->table;
    uint64_t last_needed = os_monotonic_ms();

    os_lock_acquire(&table->monitor.lock);
    /* A thread that was late in ending may find the table opened again, with a stale wheel. */
    while (table->state == TABLE_OPEN && link_is_listed(&workers->observer.link)) {
        const uint64_t now = os_monotonic_ms();
        const bool more_timers = run_timers(table, now);

        if (run_next_callback(table))
            last_needed = now;
        else if (workers->threads.work.sleepers >= THREADS_KEPT &&
                 now - last_needed >= SURPLUS_IDLE_MS)
            break;
        else if (!more_timers)
            sleep_until_work(table, now);
    }
    thread_group_leave(&workers->threads);
    table_unlock(table);
}

static void stop_threads(struct observer *observer, struct table *table)
{
    (void)observer;
    thread_group_stop(&table->workers->threads, &table->monitor);
}

static void forget_jobs(struct observer *observer, struct table *table)
{
    (void)observer;
    for (enum timer_purpose purpose = 0; purpose < TIMER_PURPOSES; purpose++)
        table->workers->jobs[purpose] = NULL;
    table->workers->started = false;
}

NOINLINE static enum status take_job(struct table *table, const struct timer_job *job)
{
    static const struct observer_calls calls = {.table_closed = stop_threads,
                                                .table_ended = forget_jobs};
    struct workers *workers = table->workers ? table->workers : os_alloc(sizeof *workers);

    if (!workers)
        return STATUS_OUT_OF_MEMORY;
    if (!table->workers) {
        table->workers = workers;
        workers->table = table;
        workers->threads.task.run = serve;
        list_init(&workers->ready);
    }
    if (!link_is_listed(&workers->observer.link)) {
        wheel_init(&workers->wheel);
        workers->turn = (struct timer){0};
        observer_attach(table, &workers->observer, &calls);
    }

    const bool was_started = workers->started;

    if (!was_started && !thread_group_start(&workers->threads, &table->monitor))
        return STATUS_OUT_OF_MEMORY;
    workers->started = true;
    workers->jobs[job->purpose] = job;
    return was_started ? STATUS_OK : STATUS_AGAIN;
}

enum status workers_require(struct table *table, const struct timer_job *job)
{
    ASSERT_LOCKED(table);
    return likely(workers_have(table, job)) ? STATUS_OK : take_job(table, job);
}

bool event_deliver(struct table *table, const struct entity *entity, enum event_type type,
                   object_handle subject, uintptr_t context)
{
    const struct event event = {type, slot_handle(&entity->slot), subject, context};
    const struct event_listener listener = entity->listener;
    const object_id subscription = type == EVENT_CHANGE ? (object_id)subject : 0;
    struct callout callout;

    ASSERT_LOCKED(table);
    callout_begin(&table->monitor, &callout,
                  (struct callout_subject){entity->serial, subscription, false});
    const bool declined = listener.deliver(listener.callback, &event);
    callout_end(&table->monitor, &callout);
    return declined;
}
