/*
 * A stale handle must stay invalid for at least a million later creations, and a 32-bit handle has
 * only 64 generations. So freed slots queue up, oldest first, and none is reused until the queue is
 * longer than the quarantine: each round of a slot then takes that many creations.
 */
#include "core/base/slab.h"

#include <string.h>

#include "core/base/pages.h"

enum {
    ID_GENERATIONS = 1 << ID_SLOT_SHIFT,
    NARROW_QUARANTINE = 18000,
    WIDE_QUARANTINE = 1024,
    /*
     * A cleared slab of this many slots gives its memory back. That lets each slot skip the queue
     * once, but growing so large again takes more creations than the queue would have.
     */
    SLOTS_WORTH_RETURNING = 4 * NARROW_QUARANTINE,
    /* Handles start far from the small numbers and addresses that lie about on a stack. */
    FIRST_CHUNK_NUMBER = 0x5b00,
};

struct free_slot {
    struct slot slot;
    object_id next;
};

struct chunk chunk_directory[CHUNK_COUNT];
static atomic_uint chunks_numbered;

static uint32_t quarantine(const struct slab *slab)
{
    if (slab->kind >= KIND_FIRST_PART)
        return 0;
    return sizeof(object_handle) > sizeof(object_id) ? WIDE_QUARANTINE : NARROW_QUARANTINE;
}

static uint32_t chunk_capacity(const struct chunk *chunk)
{
    const uint32_t fitting = (uint32_t)PAGE_BYTES / chunk->slot_size;

    return fitting < CHUNK_MAX_SLOTS ? fitting : CHUNK_MAX_SLOTS;
}

static object_id make_id(uint32_t chunk, uint32_t slot)
{
    return chunk << ID_CHUNK_SHIFT | slot << ID_SLOT_SHIFT;
}

static uint32_t get_generation(const struct slot *slot)
{
    return (uint32_t)(slot->epoch % EPOCH_IN_USE) * ID_GENERATIONS + slot->id % ID_GENERATIONS;
}

/* Leaves the slot marked as free. */
static void set_generation(struct slot *slot, uint32_t generation)
{
    slot->id = slot->id - slot->id % ID_GENERATIONS + generation % ID_GENERATIONS;
    slot->epoch = (uint16_t)(generation / ID_GENERATIONS % EPOCH_IN_USE);
}

/* 0 when all are taken. Chunk 0 is never used, so no handle is below 0x10000. */
static uint16_t take_chunk_number(void)
{
    unsigned taken = atomic_load(&chunks_numbered);

    do {
        if (taken == CHUNK_COUNT - 1)
            return 0;
    } while (!atomic_compare_exchange_weak(&chunks_numbered, &taken, taken + 1));
    return (uint16_t)(1 + (FIRST_CHUNK_NUMBER + taken) % (CHUNK_COUNT - 1));
}

bool slab_chunks_are_used_up(void)
{
    return atomic_load(&chunks_numbered) == CHUNK_COUNT - 1;
}

/* Moves on to the slab's next chunk, which is a new one unless the slab was once larger. */
NOINLINE static bool grow(struct slab *slab, size_t slot_size)
{
    uint16_t *next =
        slab->fresh_chunk ? &chunk_directory[slab->fresh_chunk].next : &slab->first_chunk;

    if (*next == 0) {
        *next = take_chunk_number();
        if (*next == 0)
            return false;
        chunk_directory[*next].slot_size = (uint16_t)slot_size;
        atomic_store_explicit(&chunk_directory[*next].slab, slab, memory_order_release);
    }
    chunk_directory[*next].memory =
        page_alloc(slab->page_count, chunk_directory[slab->fresh_chunk].memory);
    if (!chunk_directory[*next].memory)
        return false;
    slab->fresh_chunk = *next;
    slab->page_count++;
    return true;
}

static struct slot *take_fresh(struct slab *slab, size_t slot_size)
{
    struct chunk *chunk = &chunk_directory[slab->fresh_chunk];

    if (slab->fresh_chunk == 0 || chunk->slots_used == chunk_capacity(chunk)) {
        if (!grow(slab, slot_size))
            return NULL;
        chunk = &chunk_directory[slab->fresh_chunk];
    }
    assert(chunk->slot_size == slot_size);

    const uint32_t index = chunk->slots_used++;
    const object_id id = make_id(slab->fresh_chunk, index);
    struct slot *slot = object_at(id);

    slot->id = id;
    if (chunk->saved_generations)
        set_generation(slot, chunk->saved_generations[index]);
    return slot;
}

static struct slot *take_oldest(struct slab *slab, size_t slot_size)
{
    struct free_slot *oldest = object_at(slab->oldest_free);

    slab->oldest_free = oldest->next;
    slab->free_count--;
    OS_UNPOISON(oldest, slot_size);
    memset((uint8_t *)oldest + sizeof(struct slot), 0, slot_size - sizeof(struct slot));
    return &oldest->slot;
}

void *slab_alloc(struct slab *slab, size_t size)
{
    const size_t slot_size = (size + 7) / 8 * 8;
    struct slot *slot = slab->free_count > quarantine(slab) ? take_oldest(slab, slot_size)
                                                            : take_fresh(slab, slot_size);

    ASSERT_SLAB_LOCKED(slab);
    if (slot) {
        slot->epoch |= EPOCH_IN_USE;
        slab->live++;
    }
    return slot;
}

void slab_free(struct slab *slab, struct slot *slot)
{
    struct free_slot *freed = object_at(slot->id);

    assert(slab_resolve(slab, slot_handle(slot)) == slot);
    set_generation(slot, get_generation(slot) + 1);
    OS_POISON(freed + 1, chunk_directory[id_chunk(slot->id)].slot_size - sizeof *freed);
    if (slab->free_count++ == 0)
        slab->oldest_free = slot->id;
    else
        ((struct free_slot *)object_at(slab->newest_free))->next = slot->id;
    slab->newest_free = slot->id;
    slab->live--;
}

void slab_take_back(struct slab *slab, struct slot *slot)
{
    struct chunk *chunk = &chunk_directory[slab->fresh_chunk];

    assert(id_chunk(slot->id) == slab->fresh_chunk && id_slot(slot->id) + 1 == chunk->slots_used);
    *slot = (struct slot){0};
    chunk->slots_used--;
    slab->live--;
}

void *slab_part(struct slab *slab, object_id *id, size_t size)
{
    struct slot *part = *id ? object_at(*id) : slab_alloc(slab, size);

    if (part)
        *id = part->id;
    return part;
}

void slab_free_part(struct slab *slab, object_id *id)
{
    if (*id)
        slab_free(slab, object_at(*id));
    *id = 0;
}

void *slab_next(const struct slab *slab, const struct slot *after)
{
    uint32_t number = after ? id_chunk(after->id) : slab->first_chunk;
    uint32_t index = after ? id_slot(after->id) + 1 : 0;

    ASSERT_SLAB_LOCKED(slab);
    for (; number != 0; number = chunk_directory[number].next, index = 0) {
        for (; index < chunk_directory[number].slots_used; index++) {
            struct slot *slot = object_at(make_id(number, index));

            if (slot->epoch & EPOCH_IN_USE)
                return slot;
        }
    }
    return NULL;
}

static bool save_generations(const struct slab *slab)
{
    for (uint32_t number = slab->first_chunk; number != 0; number = chunk_directory[number].next) {
        struct chunk *chunk = &chunk_directory[number];

        if (!chunk->saved_generations)
            chunk->saved_generations = os_alloc(chunk_capacity(chunk) * sizeof(uint32_t));
        if (!chunk->saved_generations)
            return false;
        for (uint32_t index = 0; index < chunk->slots_used; index++)
            chunk->saved_generations[index] = get_generation(object_at(make_id(number, index)));
    }
    return true;
}

static void return_memory(struct slab *slab)
{
    uint32_t page = 0;

    for (uint32_t number = slab->first_chunk; number != 0; number = chunk_directory[number].next) {
        struct chunk *chunk = &chunk_directory[number];

        page_free(page++, chunk->memory);
        chunk->memory = NULL;
        chunk->slots_used = 0;
    }
    slab->fresh_chunk = 0;
    slab->page_count = 0;
    slab->free_count = 0;
}

void slab_clear(struct slab *slab)
{
    struct slot *slot = NULL;

    while (slab->live > 0) {
        slot = slab_next(slab, slot);
        slab_free(slab, slot);
    }
    if (slab->free_count >= SLOTS_WORTH_RETURNING && save_generations(slab))
        return_memory(slab);
}

void slab_destroy(struct slab *slab)
{
    return_memory(slab);
    for (uint32_t number = slab->first_chunk; number != 0; number = chunk_directory[number].next) {
        os_free(chunk_directory[number].saved_generations);
        chunk_directory[number].saved_generations = NULL;
        atomic_store(&chunk_directory[number].slab, NULL);
    }
}
