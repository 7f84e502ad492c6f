#include "core/base/id_queue.h"

enum {
    SEGMENT_CHUNKS = 8,
    SEGMENT_COUNT = CHUNK_COUNT / SEGMENT_CHUNKS,
    SEGMENT_IDS = SEGMENT_CHUNKS * CHUNK_MAX_SLOTS,
    WORD_BITS = 32,
    /* Removing a member may move them all into the list, which must not take long. */
    RING_IDS = 8192,
};

/* Zero outside the list, and at its ends. */
struct id_link {
    object_id older;
    object_id newer;
};

struct id_segment {
    uint32_t members[SEGMENT_IDS / WORD_BITS];
    struct id_link links[SEGMENT_IDS];
};

struct id_queue_store {
    struct id_segment *segments[SEGMENT_COUNT];
    object_id ring[RING_IDS];
};

static struct id_segment *segment_of(const struct id_queue *queue, object_id id)
{
    return queue->store->segments[id_chunk(id) / SEGMENT_CHUNKS];
}

static uint32_t place_of(object_id id)
{
    return (id >> ID_SLOT_SHIFT) % SEGMENT_IDS;
}

static struct id_link *link_of(const struct id_queue *queue, object_id id)
{
    return &segment_of(queue, id)->links[place_of(id)];
}

static uint32_t *word_of(const struct id_queue *queue, object_id id)
{
    return &segment_of(queue, id)->members[place_of(id) / WORD_BITS];
}

static uint32_t bit_of(object_id id)
{
    return UINT32_C(1) << place_of(id) % WORD_BITS;
}

NOINLINE static bool reserve_chunk(struct id_queue *queue, uint32_t chunk)
{
    if (!queue->store)
        queue->store = os_pages_alloc(sizeof *queue->store);
    if (!queue->store)
        return false;

    struct id_segment **segment = &queue->store->segments[chunk / SEGMENT_CHUNKS];

    if (!*segment)
        *segment = os_pages_alloc(sizeof **segment);
    return *segment != NULL;
}

bool id_queue_reserve(struct id_queue *queue, object_id id)
{
    return (queue->store && segment_of(queue, id)) || reserve_chunk(queue, id_chunk(id));
}

bool id_queue_reserve_slab(struct id_queue *queue, const struct slab *slab)
{
    for (uint32_t chunk = slab->first_chunk; chunk != 0; chunk = chunk_directory[chunk].next) {
        if (chunk_directory[chunk].slots_used > 0 && !reserve_chunk(queue, chunk))
            return false;
    }
    return true;
}

bool id_queue_contains(const struct id_queue *queue, object_id id)
{
    return (*word_of(queue, id) & bit_of(id)) != 0;
}

/* An empty ring begins again, so that a short queue touches little memory. */
static object_id leave_ring(struct id_queue *queue)
{
    const object_id id = queue->store->ring[queue->ring_start];

    queue->ring_start = --queue->ring_count > 0 ? (queue->ring_start + 1) % RING_IDS : 0;
    return id;
}

NOINLINE static void move_one_to_list(struct id_queue *queue)
{
    const object_id id = leave_ring(queue);

    link_of(queue, id)->older = queue->newest;
    if (queue->newest)
        link_of(queue, queue->newest)->newer = id;
    else
        queue->oldest = id;
    queue->newest = id;
}

static object_id leave_list(struct id_queue *queue, object_id id)
{
    struct id_link *link = link_of(queue, id);

    if (link->older)
        link_of(queue, link->older)->newer = link->newer;
    else
        queue->oldest = link->newer;
    if (link->newer)
        link_of(queue, link->newer)->older = link->older;
    else
        queue->newest = link->older;
    *link = (struct id_link){0};
    return id;
}

void id_queue_append(struct id_queue *queue, object_id id)
{
    assert(!id_queue_contains(queue, id));
    if (unlikely(queue->ring_count == RING_IDS))
        move_one_to_list(queue);
    queue->store->ring[(queue->ring_start + queue->ring_count++) % RING_IDS] = id;
    *word_of(queue, id) |= bit_of(id);
}

void id_queue_remove(struct id_queue *queue, object_id id)
{
    assert(id_queue_contains(queue, id));
    while (queue->oldest != id && !link_of(queue, id)->older)
        move_one_to_list(queue);
    *word_of(queue, leave_list(queue, id)) &= ~bit_of(id);
}

object_id id_queue_take(struct id_queue *queue)
{
    if (id_queue_is_empty(queue))
        return 0;

    const object_id id = queue->oldest ? leave_list(queue, queue->oldest) : leave_ring(queue);

    *word_of(queue, id) &= ~bit_of(id);
    return id;
}

void id_queue_clear(struct id_queue *queue)
{
    if (queue->store) {
        for (uint32_t i = 0; i < SEGMENT_COUNT; i++)
            os_pages_free(queue->store->segments[i], sizeof(struct id_segment));
        os_pages_free(queue->store, sizeof *queue->store);
    }
    *queue = (struct id_queue){0};
}
