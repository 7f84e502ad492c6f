/*
 * A queue of distinct objects, from which any member can be taken in constant time. The members
 * need no links of their own: room is reserved by id, as address space that costs nothing until it
 * is touched.
 *
 * The newest members lie in a ring, and the older ones in a list that is linked by id. Each step in
 * the list misses the cache, and a reader that keeps up never needs it.
 */
#ifndef CORE_BASE_ID_QUEUE_H
#define CORE_BASE_ID_QUEUE_H

#include "core/base/slab.h"

/* Empty when zeroed. */
struct id_queue {
    struct id_queue_store *store;
    object_id oldest; /* of the list */
    object_id newest;
    uint32_t ring_start;
    uint32_t ring_count;
};

/* These two make room for one object, or for all that a slab has. False if memory ran out. */
bool id_queue_reserve(struct id_queue *queue, object_id id);
bool id_queue_reserve_slab(struct id_queue *queue, const struct slab *slab);

/* These take only objects for which there is room. */
bool id_queue_contains(const struct id_queue *queue, object_id id);
void id_queue_append(struct id_queue *queue, object_id id);
void id_queue_remove(struct id_queue *queue, object_id id);
/* Removes the oldest, and gives it; 0 if there is none. */
object_id id_queue_take(struct id_queue *queue);
void id_queue_clear(struct id_queue *queue);

static inline bool id_queue_is_empty(const struct id_queue *queue)
{
    return !queue->oldest && queue->ring_count == 0;
}

#endif
