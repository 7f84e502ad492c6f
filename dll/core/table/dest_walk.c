#include "core/table/dest_walk.h"

void dest_walk_start(struct dest_walk *walk, const struct table *table, struct span *span)
{
    ASSERT_LOCKED(table);
    trie_walk_start(&walk->trie, &table->index, &span->from, !span->past_from);
    walk->table = table;
    walk->span = span;
    walk->steps = 0;
    walk->paused = false;
    walk->next = 0;
    walk->count = 0;
}

/* Neighbours in the order lie anywhere in memory, so several are fetched at once. */
static void look_ahead(struct dest_walk *walk)
{
    object_id ids[WALK_LOOKAHEAD];

    walk->next = 0;
    walk->count = trie_walk_read(&walk->trie, ids, WALK_LOOKAHEAD);
    for (uint32_t i = 0; i < walk->count; i++) {
        walk->ahead[i] = dest_at(ids[i]);
        __builtin_prefetch(walk->ahead[i]);
        __builtin_prefetch(walk->ahead[i]->address);
    }
}

struct dest *dest_walk_next(struct dest_walk *walk)
{
    if (walk->steps++ == WALK_MAX_STEPS) {
        span_move_past(walk->span, walk->table, walk->ahead[walk->next - 1]);
        walk->paused = true;
        return NULL;
    }
    if (walk->next == walk->count)
        look_ahead(walk);
    if (walk->count == 0)
        return NULL;

    struct dest *dest = walk->ahead[walk->next++];

    /* What lies inside a prefix follows it without a gap, so the first outsider is the end. */
    return prefix_covers(&walk->span->within, dest->address) ? dest : NULL;
}

void span_move_past(struct span *span, const struct table *table, const struct dest *dest)
{
    dest_prefix(table, dest, &span->from);
    span->past_from = true;
}
