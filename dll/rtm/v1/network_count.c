#include "rtm/v1/census.h"

#include "core/table/observer.h"
#include "rtm/v1/scan.h"

struct census {
    struct observer observer;
    struct v1_scan scan;
    uint32_t count; /* among the networks that the scan has passed */
};

static struct census *census_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct census, observer) : NULL;
}

static bool is_counted(const struct census *census, const struct table *table,
                       const struct dest *dest)
{
    return dest_best_route(dest, V1_VIEW) && v1_scan_has_passed(&census->scan, table, dest);
}

static void subtract(struct observer *observer, struct table *table, struct dest *dest)
{
    census_of(observer)->count -= is_counted(census_of(observer), table, dest);
}

static void add(struct observer *observer, struct table *table, struct dest *dest,
                struct route *changed)
{
    (void)changed;
    census_of(observer)->count += is_counted(census_of(observer), table, dest);
}

static void free_census(struct observer *observer, struct table *table)
{
    (void)table;
    os_free(census_of(observer));
}

static const struct observer_calls census_calls = {
    .before = subtract,
    .after = add,
    .table_ended = free_census,
};

static void count_batch(struct census *census, const struct table *table)
{
    struct v1_batch batch;

    v1_scan_next(&census->scan, table, V1_BATCH, &batch);
    for (uint32_t i = 0; i < batch.count; i++)
        census->count += dest_best_route(batch.dests[i], V1_VIEW) != NULL;
}

static uint32_t count_unobserved(const struct table *table)
{
    struct census census = {0};

    while (!census.scan.finished)
        count_batch(&census, table);
    return census.count;
}

uint32_t v1_count_networks(struct table *table)
{
    struct census *census = census_of(observer_find(table, &census_calls));

    if (!census) {
        census = os_alloc(sizeof *census);
        if (!census)
            return count_unobserved(table);
        observer_attach(table, &census->observer, &census_calls);
    }
    for (uint32_t batches = 0; !census->scan.finished; v1_scan_pace(table, &batches))
        count_batch(census, table);
    return census->count;
}
