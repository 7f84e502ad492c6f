/*
 * A first-in, first-out queue of distinct objects, with constant-time membership and removal.
 *
 * Its links lie in pages of their own, at places given by the ids, and are reserved ahead. So
 * queueing an object cannot fail, and objects that are never queued cost only address space.
 */
#ifndef CORE_BASE_ID_QUEUE_H
#define CORE_BASE_ID_QUEUE_H

#include "core/base/slab.h"

/* Empty when zeroed. */
struct id_queue {
    struct id_link **segments;
    object_id oldest; /* 0 if empty */
    object_id newest;
};

/* The other calls take only ids that were reserved. These two are false if memory ran out. */
bool id_queue_reserve(struct id_queue *queue, object_id id);
bool id_queue_reserve_slab(struct id_queue *queue, const struct slab *slab);

bool id_queue_contains(const struct id_queue *queue, object_id id);
void id_queue_append(struct id_queue *queue, object_id id);
void id_queue_remove(struct id_queue *queue, object_id id);
void id_queue_clear(struct id_queue *queue);

#endif
