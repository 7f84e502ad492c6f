#include "rtm/mirror/mirror.h"

#include <string.h>

#include "core/base/thread_group.h"
#include "core/table/hop.h"
#include "core/table/observer.h"
#include "rtm/debug/channel.h"
#include "rtm/mirror/outbox.h"
#include "wire/connect.h"

/* Guarded by the table's lock. The table and the thread each hold it, and the last one frees it. */
struct mirror {
    struct observer observer;
    struct thread_group thread;
    struct table *table;
    bool held_by_table;
    bool unheard; /* rtm-run has gone */
    atomic_bool ended;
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
    if (mirror->thread.running == 0 && !mirror->held_by_table)
        os_pages_free(mirror, sizeof *mirror);
}

/* Returns when the table has ended, or rtm-run has. */
static void send_until_end(struct mirror *mirror, const struct os_fifo *fifo)
{
    struct os_lock *lock = &mirror->table->monitor.lock;

    os_lock_acquire(lock);
    for (bool more = true; more;) {
        while (!mirror->ended && outbox_is_empty(&mirror->outbox))
            os_condition_wait(&mirror->thread.work, lock, OS_FOREVER);
        while (!mirror->ended && outbox_resync(&mirror->outbox, mirror->table))
            os_lock_yield(lock);

        const struct outbox_batch *batch = outbox_take(&mirror->outbox);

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
    struct mirror *mirror = CONTAINER_OF(task, struct mirror, thread.task);
    struct os_lock *lock = &mirror->table->monitor.lock;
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
        os_condition_wait(&mirror->thread.work, lock, OS_FOREVER);
    thread_group_leave(&mirror->thread);
    collect(mirror);
    os_lock_release(lock);
}

/* Call it before adding to the outbox. */
static void wake_if_idle(struct mirror *mirror)
{
    if (outbox_is_empty(&mirror->outbox))
        os_condition_wake_one(&mirror->thread.work);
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

static void table_ended(struct observer *observer, struct table *table)
{
    struct mirror *mirror = mirror_of(observer);

    mirror->ended = true;
    thread_group_stop(&mirror->thread, &table->monitor);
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
    mirror->thread.task.run = serve;
    mirror->table = table;
    mirror->held_by_table = true;
    memcpy(mirror->folder, folder, sizeof mirror->folder);
    observer_attach(table, &mirror->observer, &calls);
    return mirror;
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
        struct mirror *mirror = find_or_attach(table, folder);
        const bool mirrored = mirror && (mirror->thread.running > 0 ||
                                         thread_group_start(&mirror->thread, &table->monitor));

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
