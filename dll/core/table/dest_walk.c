#include "core/table/dest_walk.h"

#include <string.h>

enum {
    /* Searching more than these takes too long for other threads. */
    MOST_SEARCHED = 4 * WALK_MAX_STEPS,
    /* A range may be short, which makes the trie cheaper than all but the smallest search. */
    MOST_SEARCHED_IN_RANGE = 256,
};

void dest_walk_start(struct dest_walk *walk, const struct table *table, struct span *span)
{
    ASSERT_LOCKED(table);
    trie_walk_start(&walk->trie, &table->index, &span->from, !span->past_from);
    walk->table = table;
    walk->span = span;
    walk->owner = NULL;
    walk->steps = 0;
    walk->paused = false;
    walk->next = 0;
    walk->count = 0;
}

static uint32_t steps_of_search(const struct entity *owner)
{
    return owner->routes.capacity + owner->routes.size;
}

/* The trie would take a step for each destination between one of the owner's and its next. */
void dest_walk_start_for(struct dest_walk *walk, const struct table *table, struct span *span,
                         const struct entity *owner, uint32_t wanted)
{
    const uint64_t steps = owner ? steps_of_search(owner) : 0;

    dest_walk_start(walk, table, span);
    if (owner && steps <= (span->within.length > 0 ? MOST_SEARCHED_IN_RANGE : MOST_SEARCHED) &&
        steps * owner->routes.size <= (uint64_t)wanted * table->slabs[KIND_DEST].live)
        walk->owner = owner;
}

static int32_t order_of(const struct dest_walk *walk, const struct dest *dest,
                        const uint8_t *address, uint32_t length)
{
    const int32_t order = memcmp(dest->address, address, walk->table->name.address_size);

    return order ? order : order_numbers(dest->length, length);
}

/* `ahead` stays sorted, with the first of all that were offered. */
static void offer(struct dest_walk *walk, struct dest *dest)
{
    uint32_t place = walk->count;

    while (place > 0 && order_of(walk, walk->ahead[place - 1], dest->address, dest->length) > 0)
        place--;
    if (place == WALK_LOOKAHEAD || (place > 0 && walk->ahead[place - 1] == dest))
        return;
    walk->count += walk->count < WALK_LOOKAHEAD;
    for (uint32_t i = walk->count - 1; i > place; i--)
        walk->ahead[i] = walk->ahead[i - 1];
    walk->ahead[place] = dest;
}

NOINLINE static void search_ahead(struct dest_walk *walk)
{
    struct span rest = *walk->span;
    uint32_t position = 0;

    if (walk->count > 0)
        span_move_past(&rest, walk->table, walk->ahead[walk->count - 1]);
    walk->count = 0;
    walk->steps += steps_of_search(walk->owner);
    for (object_id id; (id = id_set_pick(&walk->owner->routes, &position)) != 0; position++) {
        struct dest *dest = route_dest(route_at(id));

        if (order_of(walk, dest, rest.from.bytes, rest.from.length) >= rest.past_from)
            offer(walk, dest);
    }
}

/* Neighbours in the order lie anywhere in memory, so several are fetched at once. */
static void look_ahead(struct dest_walk *walk)
{
    object_id ids[WALK_LOOKAHEAD];

    walk->steps += WALK_LOOKAHEAD;
    walk->count = trie_walk_read(&walk->trie, ids, WALK_LOOKAHEAD);
    for (uint32_t i = 0; i < walk->count; i++) {
        walk->ahead[i] = dest_at(ids[i]);
        __builtin_prefetch(walk->ahead[i]);
        __builtin_prefetch(walk->ahead[i]->address);
    }
}

/* False at the end, and for a pause. */
static bool refill(struct dest_walk *walk)
{
    if (walk->steps > 0 && walk->count < WALK_LOOKAHEAD)
        return false;
    if (walk->steps >= WALK_MAX_STEPS) {
        span_move_past(walk->span, walk->table, walk->ahead[walk->count - 1]);
        walk->paused = true;
        return false;
    }
    walk->next = 0;
    if (walk->owner)
        search_ahead(walk);
    else
        look_ahead(walk);
    return walk->count > 0;
}

struct dest *dest_walk_next(struct dest_walk *walk)
{
    if (walk->next == walk->count && !refill(walk))
        return NULL;

    struct dest *dest = walk->ahead[walk->next++];

    /* What lies inside a prefix follows it without a gap, so the first outsider is the end. */
    return trie_prefix_covers(&walk->span->within, dest->address) ? dest : NULL;
}

void span_move_past(struct span *span, const struct table *table, const struct dest *dest)
{
    dest_prefix(table, dest, &span->from);
    span->past_from = true;
}
