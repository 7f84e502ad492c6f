#include "api/limits/native/inside.h"

#include "core/table/table.h"

struct census take_census(RTM_ENTITY_HANDLE entity)
{
    struct table *table = table_lock_by_entity((object_handle)entity);
    struct census census = {0};

    for (enum object_kind kind = 0; kind < KIND_COUNT; kind++)
        *(kind < KIND_FIRST_PART ? &census.with_handles : &census.parts) += table->slabs[kind].live;
    table_unlock(table);
    return census;
}

void forget_tables(void)
{
    tables_destroy();
}

void use_up_handle_space(void)
{
    static struct slab hog = {.kind = KIND_FIRST_PART};

    /* Each object takes a chunk, of which only the first page is touched. */
    while (slab_alloc(&hog, 40000)) {
    }
}
