#include "core/table/table.h"

#include "core/table/entity.h"
#include "core/table/observer.h"

/* Its lock is taken before a table's, never after. */
static struct {
    struct os_lock lock;
    uint32_t count;
    struct table *tables[MAX_TABLES];
} registry;

/* Returns it locked. */
static struct table *find_open(const struct table_name *name)
{
    for (uint32_t i = 0; i < registry.count; i++) {
        struct table *table = registry.tables[i];

        if (table->name.instance != name->instance || table->name.family != name->family)
            continue;
        os_lock_acquire(&table->monitor.lock);
        if (table->state == TABLE_OPEN)
            return table;
        os_lock_release(&table->monitor.lock);
    }
    return NULL;
}

static enum status find_vacant(uint32_t address_size, struct table **vacant)
{
    for (uint32_t i = 0; i < registry.count; i++) {
        *vacant = registry.tables[i];
        /* Its destinations' slab is cut for one size of address. */
        if ((*vacant)->state == TABLE_VACANT && (*vacant)->name.address_size == address_size)
            return STATUS_OK;
    }
    if (registry.count == MAX_TABLES)
        return STATUS_LIMIT;

    struct table *table = os_pages_alloc(sizeof *table);

    if (!table)
        return STATUS_OUT_OF_MEMORY;
    for (enum object_kind kind = 0; kind < KIND_COUNT; kind++)
        table->slabs[kind] = (struct slab){.kind = kind, .lock = &table->monitor.lock};
    table->monitor = (struct monitor){MONITOR_LISTS(table->monitor)};
    list_init(&table->entities);
    list_init(&table->listeners);
    list_init(&table->observers);
    list_init(&table->upgraders);
    list_init(&table->route_edits);
    registry.tables[registry.count++] = table;
    *vacant = table;
    return STATUS_OK;
}

enum status table_open(const struct table_name *name, struct table **opened)
{
    enum status status = STATUS_OK;

    os_lock_acquire(&registry.lock);
    struct table *table = find_open(name);
    if (!table) {
        status = find_vacant(name->address_size, &table);
        if (status == STATUS_OK) {
            os_lock_acquire(&table->monitor.lock);
            table->name = *name;
            table->state = TABLE_OPEN;
        }
    }
    os_lock_release(&registry.lock);
    *opened = table;
    return status;
}

struct table *table_lock_by_name(const struct table_name *name)
{
    if (os_process_is_exiting())
        return NULL;
    os_lock_acquire(&registry.lock);
    struct table *table = find_open(name);
    os_lock_release(&registry.lock);
    return table;
}

static void forget_imported_entities(struct table *table)
{
    while (!list_is_empty(&table->entities)) {
        struct entity *entity = CONTAINER_OF(table->entities.next, struct entity, in_table);

        id_set_clear(&entity->routes);
        list_remove(&entity->in_table);
    }
    table->imported_by_id.root = NULL;
}

/* All else that is left by now lies in the slabs: clients free the rest as they leave. */
NOINLINE void table_clear(struct table *table)
{
    observers_dismiss(table);
    forget_imported_entities(table);
    for (enum object_kind kind = 0; kind < KIND_COUNT; kind++)
        slab_clear(&table->slabs[kind]);
    trie_clear(&table->index);
    table->state = TABLE_VACANT;
}

void table_close(struct table *table)
{
    ASSERT_LOCKED(table);
    assert(!table_has_clients(table));
    table->state = TABLE_CLOSED;
    observe_close(table);
}

void table_yield(struct table *table)
{
    ASSERT_LOCKED(table);
    table->monitor.away++;
    os_lock_yield(&table->monitor.lock);
    table->monitor.away--;
}

void table_pace(struct table *table, uint32_t *steps)
{
    if (++*steps % STEPS_PER_TURN == 0)
        table_yield(table);
}

uint64_t table_utc_time(struct table *table)
{
    const uint64_t tick = os_coarse_tick();

    ASSERT_LOCKED(table);
    if (tick != table->clock_tick || table->clock_utc == 0) {
        table->clock_tick = tick;
        table->clock_utc = os_utc_time();
        table->clock_seconds = (uint32_t)(table->clock_utc / TIME_UNITS_PER_SECOND);
        table->clock_fraction =
            (uint8_t)(table->clock_utc % TIME_UNITS_PER_SECOND * 256 / TIME_UNITS_PER_SECOND);
    }
    return table->clock_utc;
}

struct table *table_numbered(uint32_t number)
{
    return number < registry.count ? registry.tables[number] : NULL;
}

void tables_destroy(void)
{
    while (registry.count > 0) {
        struct table *table = registry.tables[--registry.count];

        for (enum object_kind kind = 0; kind < KIND_COUNT; kind++)
            slab_destroy(&table->slabs[kind]);
        trie_clear(&table->index);
        os_free(table->workers);
        os_pages_free(table, sizeof *table);
    }
}
