#include "rtm/v1/network_count.h"

#include "core/table/observer.h"
#include "rtm/v1/scan.h"

struct network_count {
    struct observer observer;
    struct v1_scan scan;
    uint32_t count; /* among the networks that the scan has passed */
};

static struct network_count *counter_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct network_count, observer) : NULL;
}

static bool is_counted(const struct network_count *counter, const struct table *table,
                       const struct dest *dest)
{
    return dest_best_route(dest, V1_VIEW) && v1_scan_has_passed(&counter->scan, table, dest);
}

static void subtract(struct observer *observer, struct table *table, struct dest *dest)
{
    counter_of(observer)->count -= is_counted(counter_of(observer), table, dest);
}

static void add(struct observer *observer, struct table *table, struct dest *dest,
                struct route *changed)
{
    (void)changed;
    counter_of(observer)->count += is_counted(counter_of(observer), table, dest);
}

static void free_counter(struct observer *observer, struct table *table)
{
    (void)table;
    os_free(counter_of(observer));
}

static const struct observer_calls counter_calls = {
    .before = subtract,
    .after = add,
    .table_ended = free_counter,
};

static void count_batch(struct network_count *counter, const struct table *table)
{
    struct v1_batch batch;

    v1_scan_next(&counter->scan, table, V1_BATCH, &batch);
    for (uint32_t i = 0; i < batch.count; i++)
        counter->count += dest_best_route(batch.dests[i], V1_VIEW) != NULL;
}

static uint32_t count_unobserved(const struct table *table)
{
    struct network_count counter = {0};

    while (!counter.scan.finished)
        count_batch(&counter, table);
    return counter.count;
}

uint32_t v1_count_networks(struct table *table)
{
    struct network_count *counter = counter_of(observer_find(table, &counter_calls));

    ASSERT_LOCKED(table);
    if (!counter) {
        counter = os_alloc(sizeof *counter);
        if (!counter)
            return count_unobserved(table);
        observer_attach(table, &counter->observer, &counter_calls);
    }
    for (uint32_t batches = 0; !counter->scan.finished; v1_scan_pace(table, &batches))
        count_batch(counter, table);
    return counter->count;
}
