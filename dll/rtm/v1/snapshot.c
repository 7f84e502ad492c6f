#include "rtm/v1/snapshot.h"

#include "rtm/v1/clients.h"

static void give_up(struct v1_snapshot *snapshot)
{
    snapshot->out_of_memory = true;
    snapshot->scan.finished = true;
}

static void copy_routes(struct v1_snapshot *snapshot, struct v1_view view, const struct dest *dest,
                        struct v1_fifo *to)
{
    for (const struct route *route = NULL;
         (route = v1_scan_next_route(&snapshot->scan, view, dest, route)) != NULL;) {
        if (v1_fifo_reserve(to, 1))
            v1_describe(view, dest, route, &v1_fifo_push(to)->route);
        else
            give_up(snapshot);
    }
}

static void preserve(struct observer *observer, struct table *table, struct dest *dest)
{
    struct v1_snapshot *snapshot = CONTAINER_OF(observer, struct v1_snapshot, observer);

    if (v1_scan_has_passed(&snapshot->scan, table, dest) ||
        id_set_contains(&snapshot->skipped, dest->slot.id))
        return;
    if (id_set_add(&snapshot->skipped, dest->slot.id))
        copy_routes(snapshot, v1_view_of(table, snapshot->scan.family), dest, &snapshot->preserved);
    else
        give_up(snapshot);
}

/* Its routes were deleted one by one, and so are preserved. */
static void lose_table(struct observer *observer, struct table *table)
{
    (void)table;
    CONTAINER_OF(observer, struct v1_snapshot, observer)->scan.finished = true;
}

static const struct observer_calls snapshot_calls = {.before = preserve, .table_ended = lose_table};

static void copy_batch(struct v1_snapshot *snapshot)
{
    const struct v1_view view = v1_view_of(snapshot->table, snapshot->scan.family);
    struct v1_batch batch;

    v1_scan_next(&snapshot->scan, snapshot->table, V1_BATCH, &batch);
    for (uint32_t i = 0; i < batch.count && view.store; i++) {
        const struct route *first = dest_next_route(batch.dests[i], NULL);

        if (first)
            __builtin_prefetch(v1_details_of(view.store, first));
    }
    for (uint32_t i = 0; i < batch.count; i++) {
        if (!id_set_contains(&snapshot->skipped, batch.dests[i]->slot.id))
            copy_routes(snapshot, view, batch.dests[i], &snapshot->ready);
    }
}

static void leave_table(struct v1_snapshot *snapshot)
{
    observer_detach(snapshot->table, &snapshot->observer);
    v1_fifo_clear(&snapshot->preserved);
    id_set_clear(&snapshot->skipped);
    snapshot->end = snapshot->out_of_memory ? STATUS_OUT_OF_MEMORY : STATUS_END;
    snapshot->table = NULL;
}

/* Gets some routes ready if any are left, and unlocks the table. */
static enum status fetch_and_unlock(struct v1_snapshot *snapshot)
{
    struct table *table = snapshot->table;

    for (uint32_t batches = 0; snapshot->ready.count == 0;) {
        if (snapshot->preserved.count > 0) {
            const struct v1_fifo emptied = snapshot->ready;

            snapshot->ready = snapshot->preserved;
            snapshot->preserved = emptied;
        } else if (snapshot->scan.finished) {
            break;
        } else {
            copy_batch(snapshot);
            v1_scan_pace(table, &batches);
        }
    }
    if (snapshot->scan.finished && snapshot->preserved.count == 0)
        leave_table(snapshot);
    table_unlock(table);
    return snapshot->ready.count > 0 ? STATUS_OK : snapshot->end;
}

enum status v1_snapshot_open(struct v1_snapshot *snapshot, const struct v1_scan *scan)
{
    snapshot->table = table_lock_by_name(&scan->family->table);
    if (!snapshot->table)
        return STATUS_END;
    snapshot->scan = *scan;
    observer_attach(snapshot->table, &snapshot->observer, &snapshot_calls);

    const enum status status = fetch_and_unlock(snapshot);

    return !snapshot->table && snapshot->out_of_memory ? STATUS_OUT_OF_MEMORY : status;
}

static enum status dead_table(void)
{
    return REFUSE(
        STATUS_BAD_HANDLE,
        "EnumerationHandle is of a table that a thread had locked when the exit killed it");
}

enum status v1_snapshot_next(struct v1_snapshot *snapshot, const union v1_route **route)
{
    enum status status = STATUS_OK;

    if (snapshot->ready.count == 0 && !snapshot->table)
        status = snapshot->end;
    else if (snapshot->ready.count == 0)
        status = os_lock_acquire_unless_dead(&snapshot->table->monitor.lock)
                     ? fetch_and_unlock(snapshot)
                     : dead_table();
    if (status == STATUS_OK)
        *route = &v1_fifo_pop(&snapshot->ready)->route;
    return status;
}

enum status v1_snapshot_close(struct v1_snapshot *snapshot)
{
    struct table *table = snapshot->table;

    if (table) {
        if (!os_lock_acquire_unless_dead(&table->monitor.lock))
            return dead_table();
        leave_table(snapshot);
        table_unlock(table);
    }
    v1_fifo_clear(&snapshot->ready);
    return STATUS_OK;
}
