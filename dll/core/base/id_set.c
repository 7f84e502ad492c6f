#include "core/base/id_set.h"

enum {
    BLOCK_MEMBERS = 32,
    BLOCK_SHIFT = ID_SLOT_SHIFT + 5,
    MIN_CAPACITY = 8,
};

/* An emptied block keeps its place, so that probes pass over it, until the table is rebuilt. */
struct id_block {
    uint32_t number; /* 0 if vacant */
    uint32_t members;
};

static uint32_t member_bit(object_id id)
{
    return UINT32_C(1) << (id >> ID_SLOT_SHIFT) % BLOCK_MEMBERS;
}

/* The block with this number, or the vacant one where it belongs. */
static struct id_block *probe(const struct id_set *set, uint32_t number)
{
    const uint32_t hash = number * UINT32_C(0x9e3779b1);
    uint32_t index = (uint32_t)((uint64_t)hash * set->capacity >> 32);

    while (set->blocks[index].number != number && set->blocks[index].number != 0)
        index = (index + 1) & (set->capacity - 1);
    return &set->blocks[index];
}

NOINLINE static bool rebuild(struct id_set *set)
{
    struct id_set rebuilt = {.capacity = MIN_CAPACITY, .size = set->size};

    for (uint32_t i = 0; i < set->capacity; i++)
        rebuilt.occupied += set->blocks[i].members != 0;
    while (rebuilt.capacity < 2 * rebuilt.occupied)
        rebuilt.capacity *= 2;
    rebuilt.blocks = os_alloc(rebuilt.capacity * sizeof *rebuilt.blocks);
    if (!rebuilt.blocks)
        return false;
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->blocks[i].members != 0)
            *probe(&rebuilt, set->blocks[i].number) = set->blocks[i];
    }
    os_free(set->blocks);
    *set = rebuilt;
    return true;
}

bool id_set_add(struct id_set *set, object_id id)
{
    if (set->occupied >= set->capacity / 4 * 3 && !rebuild(set))
        return false;

    struct id_block *block = probe(set, id >> BLOCK_SHIFT);

    set->occupied += block->number == 0;
    block->number = id >> BLOCK_SHIFT;
    set->size += (block->members & member_bit(id)) == 0;
    block->members |= member_bit(id);
    return true;
}

void id_set_remove(struct id_set *set, object_id id)
{
    if (set->capacity == 0)
        return;

    struct id_block *block = probe(set, id >> BLOCK_SHIFT);

    set->size -= (block->members & member_bit(id)) != 0;
    block->members &= ~member_bit(id);
}

bool id_set_contains(const struct id_set *set, object_id id)
{
    return set->capacity > 0 && (probe(set, id >> BLOCK_SHIFT)->members & member_bit(id)) != 0;
}

object_id id_set_pick(const struct id_set *set, uint32_t *position)
{
    for (; *position / BLOCK_MEMBERS < set->capacity;
         *position = (*position | (BLOCK_MEMBERS - 1)) + 1) {
        const struct id_block *block = &set->blocks[*position / BLOCK_MEMBERS];
        const uint32_t rest = block->members >> *position % BLOCK_MEMBERS;

        if (rest != 0) {
            *position += (uint32_t)__builtin_ctz(rest);
            return block->number << BLOCK_SHIFT | *position % BLOCK_MEMBERS << ID_SLOT_SHIFT;
        }
    }
    return 0;
}

void id_set_clear(struct id_set *set)
{
    os_free(set->blocks);
    *set = (struct id_set){0};
}
