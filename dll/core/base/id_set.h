/*
 * A set of objects, as a hash table of small bitmaps. Objects made together have neighbouring ids,
 * so a large set costs a few bits a member, and the members need no links of their own.
 */
#ifndef CORE_BASE_ID_SET_H
#define CORE_BASE_ID_SET_H

#include "core/base/slab.h"

/* Empty when zeroed. */
struct id_set {
    struct id_block *blocks;
    uint32_t capacity; /* 0, or a power of two */
    uint32_t occupied;
    uint32_t size;
};

/* False if memory ran out. Nothing else here allocates. */
bool id_set_add(struct id_set *set, object_id id);
void id_set_remove(struct id_set *set, object_id id);
bool id_set_contains(const struct id_set *set, object_id id);
/*
 * The first member at *position or after it, without its generation; or 0 when there is none. To
 * visit them all, start *position at 0, remove each member or add 1 to *position, and add none
 * meanwhile.
 */
object_id id_set_pick(const struct id_set *set, uint32_t *position);
void id_set_clear(struct id_set *set);

#endif
