/*
 * A walk visits a stretch of the table's destinations in order of address. It lasts only while the
 * table stays locked. Its span records how far it got, so that a new walk can go on from there
 * after other threads have had their turn.
 *
 * A walk for an entity that has few of the table's routes leaves the trie alone. It searches that
 * entity's routes for the next destinations instead.
 */
#ifndef CORE_TABLE_DEST_WALK_H
#define CORE_TABLE_DEST_WALK_H

#include "core/table/dest.h"

enum {
    WALK_LOOKAHEAD = 64,
    /* A filter may pass over the whole table, and other threads must not wait for all of that. */
    WALK_MAX_STEPS = 4096,
};

/* What is left of a stretch. Being only a place in the order, it survives any change. */
struct span {
    struct trie_prefix from;
    bool past_from;
    struct trie_prefix within; /* covers `from`; 0/0 to run to the end */
};

/* Valid while the table stays locked and unchanged. */
struct dest_walk {
    struct trie_walk trie;
    const struct table *table;
    struct span *span;
    const struct entity *owner; /* NULL in a walk of the trie */
    uint32_t steps;
    bool paused;
    uint32_t next;
    uint32_t count;
    struct dest *ahead[WALK_LOOKAHEAD];
};

void dest_walk_start(struct dest_walk *walk, const struct table *table, struct span *span);
/* Likewise, but it may pass over destinations at which the entity has no route. About `wanted` will
 * be read. */
void dest_walk_start_for(struct dest_walk *walk, const struct table *table, struct span *span,
                         const struct entity *owner, uint32_t wanted);
/* NULL at the end of the span; or after a long way, with `paused` set and the span moved there. */
struct dest *dest_walk_next(struct dest_walk *walk);
void span_move_past(struct span *span, const struct table *table, const struct dest *dest);

#endif
