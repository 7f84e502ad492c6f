#include "core/base/id_queue.h"

/* Zero outside the queue, and at its ends. */
struct id_link {
    object_id older;
    object_id newer;
};

enum {
    SEGMENT_CHUNKS = 8,
    SEGMENT_COUNT = CHUNK_COUNT / SEGMENT_CHUNKS,
};

#define SEGMENT_BYTES (sizeof(struct id_link) * SEGMENT_CHUNKS * CHUNK_MAX_SLOTS)
#define DIRECTORY_BYTES (sizeof(struct id_link *) * SEGMENT_COUNT)

static struct id_link *link_of(const struct id_queue *queue, object_id id)
{
    struct id_link *segment = queue->segments[id_chunk(id) / SEGMENT_CHUNKS];

    return &segment[id_chunk(id) % SEGMENT_CHUNKS * CHUNK_MAX_SLOTS + id_slot(id)];
}

NOINLINE static bool reserve_chunk(struct id_queue *queue, uint32_t chunk)
{
    if (!queue->segments)
        queue->segments = os_pages_alloc(DIRECTORY_BYTES);
    if (!queue->segments)
        return false;

    struct id_link **segment = &queue->segments[chunk / SEGMENT_CHUNKS];

    if (!*segment)
        *segment = os_pages_alloc(SEGMENT_BYTES);
    return *segment != NULL;
}

bool id_queue_reserve(struct id_queue *queue, object_id id)
{
    return (queue->segments && queue->segments[id_chunk(id) / SEGMENT_CHUNKS]) ||
           reserve_chunk(queue, id_chunk(id));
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
    return queue->oldest == id || link_of(queue, id)->older != 0;
}

void id_queue_append(struct id_queue *queue, object_id id)
{
    assert(!id_queue_contains(queue, id));
    link_of(queue, id)->older = queue->newest;
    if (queue->newest)
        link_of(queue, queue->newest)->newer = id;
    else
        queue->oldest = id;
    queue->newest = id;
}

void id_queue_remove(struct id_queue *queue, object_id id)
{
    struct id_link *link = link_of(queue, id);

    assert(id_queue_contains(queue, id));
    if (link->older)
        link_of(queue, link->older)->newer = link->newer;
    else
        queue->oldest = link->newer;
    if (link->newer)
        link_of(queue, link->newer)->older = link->older;
    else
        queue->newest = link->older;
    *link = (struct id_link){0};
}

void id_queue_clear(struct id_queue *queue)
{
    if (queue->segments) {
        for (uint32_t i = 0; i < SEGMENT_COUNT; i++)
            os_pages_free(queue->segments[i], SEGMENT_BYTES);
        os_pages_free(queue->segments, DIRECTORY_BYTES);
    }
    *queue = (struct id_queue){0};
}
