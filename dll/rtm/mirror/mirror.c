#include "rtm/mirror/mirror.h"

#include <string.h>

#include "core/table/hop.h"
#include "core/table/observer.h"
#include "rtm/debug/channel.h"
#include "rtm/mirror/outbox.h"
#include "wire/connect.h"

/* No thread can end while the table is closed from a DllMain, so the wait for it is bounded. */
enum {
    FAREWELL_MS = 500
};

/* Guarded by the table's lock. The table and the thread each hold it, and the last one frees it. */
struct mirror {
    struct observer observer;
    struct os_thread_task task;
    struct table *table;
    bool has_thread;
    bool held_by_table;
    bool unheard; /* rtm-run has gone */
    atomic_bool ended;
    struct os_condition work;
    struct os_condition thread_left;
    os_thread_ticket ticket;
    struct forwarding before;
    char folder[MIRROR_MAX_FOLDER];
    struct outbox outbox;
};

static struct mirror *mirror_of(struct observer *observer)
{
    return CONTAINER_OF(observer, struct mirror, observer);
}

static void collect(struct mirror *mirror)
{
    if (!mirror->has_thread && !mirror->held_by_table)
        os_pages_free(mirror, sizeof *mirror);
}

/* Returns when the table has ended, or rtm-run has. */
static void send_until_end(struct mirror *mirror, const struct os_fifo *fifo)
{
    struct os_lock *lock = &mirror->table->lock;

    os_lock_acquire(lock);
    for (bool more = true; more;) {
        while (!mirror->ended && outbox_is_empty(&mirror->outbox))
            os_condition_wait(&mirror->work, lock, OS_FOREVER);
        while (!mirror->ended && outbox_resync(&mirror->outbox, mirror->table))
            os_lock_yield(lock);

        const struct batch *batch = outbox_take(&mirror->outbox);

        /* The last batch goes too, so that a dry run shows what a brief program did. */
        more = !mirror->ended;
        os_lock_release(lock);
        if (batch->size > 0 && !os_fifo_write(fifo, batch->bytes, batch->size, &mirror->ended))
            more = false;
        os_lock_acquire(lock);
    }
    os_lock_release(lock);
}

static void serve(struct os_thread_task *task)
{
    struct mirror *mirror = CONTAINER_OF(task, struct mirror, task);
    struct os_lock *lock = &mirror->table->lock;
    struct os_fifo fifo;

    if (wire_connect(mirror->folder, &mirror->ended, &fifo)) {
        send_until_end(mirror, &fifo);
        os_fifo_close(&fifo);
    }
    if (!mirror->ended)
        debug_log(LOG_CLASS_ERR, "mirror",
                  "no rtm-run listens in %s: routes will not reach the kernel", mirror->folder);
    os_lock_acquire(lock);
    mirror->unheard = true;
    /* It ends only when it is waited for: 32-bit Wine 8 can crash if a thread ends at exit. */
    while (!mirror->ended)
        os_condition_wait(&mirror->work, lock, OS_FOREVER);
    if (mirror->held_by_table)
        mirror->ticket = os_thread_offer_join();
    mirror->has_thread = false;
    os_condition_wake_one(&mirror->thread_left);
    collect(mirror);
    os_lock_release(lock);
}

/* Call it before adding to the outbox. */
static void wake_if_idle(struct mirror *mirror)
{
    if (outbox_is_empty(&mirror->outbox))
        os_condition_wake_one(&mirror->work);
}

static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    (void)table;
    forwarding_load(dest, &mirror_of(observer)->before);
}

static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         struct route *changed)
{
    struct mirror *mirror = mirror_of(observer);
    struct forwarding after;

    (void)changed;
    forwarding_load(dest, &after);
    if (mirror->unheard || forwarding_equal(&mirror->before, &after))
        return;
    wake_if_idle(mirror);
    outbox_add_change(&mirror->outbox, table, dest, &after);
}

/* A deleted hop goes on serving its routes: clients are told to release a hop by deleting it. */
static void hop_changed(struct observer *observer, struct table *table, struct hop *hop)
{
    struct mirror *mirror = mirror_of(observer);

    (void)table;
    if (!hop->live)
        return;
    wake_if_idle(mirror);
    outbox_ask_resync(&mirror->outbox);
}

/* Nothing can open a closed table, or clear one that has a visitor, so the lock may be let go. */
static void see_thread_off(struct mirror *mirror, struct table *table)
{
    const uint64_t deadline = os_monotonic_ms() + FAREWELL_MS;

    os_condition_wake_one(&mirror->work);
    table->visitors++;
    for (uint64_t now; mirror->has_thread && (now = os_monotonic_ms()) < deadline;)
        os_condition_wait(&mirror->thread_left, &table->lock, (uint32_t)(deadline - now));
    table->visitors--;
    if (mirror->ticket) {
        table_step_out(table);
        os_thread_join(mirror->ticket, FAREWELL_MS);
        table_step_in(table);
    }
}

static void table_ended(struct observer *observer, struct table *table)
{
    struct mirror *mirror = mirror_of(observer);

    mirror->ended = true;
    if (!os_process_is_exiting())
        see_thread_off(mirror, table);
    mirror->held_by_table = false;
    collect(mirror);
}

static const struct observer_calls calls = {
    .before = before_change,
    .after = after_change,
    .hop_changed = hop_changed,
    .table_ended = table_ended,
};

static struct mirror *find_or_attach(struct table *table, const char folder[MIRROR_MAX_FOLDER])
{
    struct observer *observer = observer_find(table, &calls);

    if (observer)
        return mirror_of(observer);

    struct mirror *mirror = os_pages_alloc(sizeof *mirror);

    if (!mirror)
        return NULL;
    mirror->task.run = serve;
    mirror->table = table;
    mirror->held_by_table = true;
    memcpy(mirror->folder, folder, sizeof mirror->folder);
    observer_attach(table, &mirror->observer, &calls);
    return mirror;
}

/* May step out. False if there is no memory for the mirror or its thread. */
static bool ensure_mirrored(struct table *table, const char folder[MIRROR_MAX_FOLDER])
{
    struct mirror *mirror = find_or_attach(table, folder);

    if (!mirror || mirror->has_thread)
        return mirror != NULL;
    mirror->has_thread = true;
    /* The loader's lock is needed, and its holder may be waiting for ours. */
    table_step_out(table);
    const bool started = os_thread_start(&mirror->task);
    table_step_in(table);
    mirror->has_thread = started;
    return started;
}

enum status mirror_open_table(const struct table_name *name, struct table **opened)
{
    char folder[MIRROR_MAX_FOLDER] = "";

    if (name->instance != 0 || !os_environment(MIRROR_VARIABLE, folder, sizeof folder))
        return table_open(name, opened);
    for (;;) {
        const enum status status = table_open(name, opened);

        if (status != STATUS_OK)
            return status;

        struct table *table = *opened;
        const bool mirrored = ensure_mirrored(table, folder);

        /* Another thread may have come and gone meanwhile, and closed it. */
        if (mirrored && table->state == TABLE_OPEN)
            return STATUS_OK;
        if (table->state == TABLE_OPEN && list_is_empty(&table->entities))
            table_close(table);
        table_unlock(table);
        if (!mirrored)
            return STATUS_OUT_OF_MEMORY;
    }
}
