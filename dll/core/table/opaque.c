#include "core/table/opaque.h"

struct opaque_block {
    struct slot slot;
    uintptr_t values[MAX_OPAQUE_SLOTS];
};

bool opaque_slot_is_free(const struct table *table)
{
    ASSERT_LOCKED(table);
    return table->opaque_slots_taken != (1U << MAX_OPAQUE_SLOTS) - 1;
}

void opaque_take_slot(struct table *table, struct entity *entity)
{
    ASSERT_LOCKED(table);
    entity->opaque_slot_bit = 1U << __builtin_ctz(~table->opaque_slots_taken);
    table->opaque_slots_taken |= entity->opaque_slot_bit;
}

static uintptr_t *value_in(struct opaque_block *block, const struct entity *entity)
{
    return &block->values[__builtin_ctz(entity->opaque_slot_bit)];
}

void opaque_return_slot(struct table *table, struct entity *entity)
{
    const struct slab *blocks = &table->slabs[KIND_OPAQUE_BLOCK];
    uint32_t steps = 0;

    ASSERT_LOCKED(table);
    if (!entity->opaque_slot_bit)
        return;
    for (struct opaque_block *block = slab_next(blocks, NULL); block;
         block = slab_next(blocks, &block->slot)) {
        *value_in(block, entity) = 0;
        /* Should the block be freed meanwhile, its slot still tells the place. */
        table_pace(table, &steps);
    }
    table->opaque_slots_taken &= ~entity->opaque_slot_bit;
    entity->opaque_slot_bit = 0;
}

uintptr_t *opaque_address(struct table *table, const struct entity *entity, struct dest *dest)
{
    struct dest_extra *extra = dest_make_extra(table, dest);
    struct opaque_block *block =
        extra ? slab_part(&table->slabs[KIND_OPAQUE_BLOCK], &extra->opaque_block, sizeof *block)
              : NULL;

    ASSERT_LOCKED(table);
    return block ? value_in(block, entity) : NULL;
}
