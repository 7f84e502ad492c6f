/*
 * Which destinations have to be described again when a hop changes, or the route to an address.
 *
 * Whatever a description relied on has a set of the destinations that relied on it. When that thing
 * changes, its whole set moves to a queue, and describing those destinations again makes new sets.
 * So a change costs the same however many routes it bears on, and the work that follows is in
 * proportion to them.
 *
 * Nothing is pinned. A set may name a destination that has gone or no longer belongs there, which
 * costs one needless description at most.
 */
#ifndef RTM_MIRROR_DEPENDENTS_H
#define RTM_MIRROR_DEPENDENTS_H

#include "core/table/dest.h"

/* Used under the table's lock. */
struct dependents {
    struct tree by_hop;
    struct tree by_lookup;
    uint32_t lookup_count;
    uint32_t lookups_at[IPV6_BYTES * 8 + 1]; /* by the length that matched */
    struct link queue;
    uint32_t position; /* in the queue's first set */
    bool incomplete;   /* memory ran out, so any change may bear on any destination */
};

void dependents_init(struct dependents *dependents);
void dependents_clear(struct dependents *dependents);

void dependents_add_hop(struct dependents *dependents, object_id hop, const struct dest *dest);
void dependents_remove_hop(struct dependents *dependents, object_id hop, const struct dest *dest);
void dependents_forget_hop(struct dependents *dependents, object_id hop);
/* `matched` is the length of the prefix that was found for the address, or 0 if none was. */
void dependents_add_lookup(struct dependents *dependents, const uint8_t address[IPV6_BYTES],
                           uint32_t matched, const struct dest *dest);

/* These two queue the destinations concerned. */
void dependents_hop_changed(struct dependents *dependents, object_id hop);
void dependents_prefix_changed(struct dependents *dependents, const struct trie_prefix *prefix);
/* Takes one step through a queue that is not empty. NULL if that yields no destination. */
const struct dest *dependents_take(struct dependents *dependents);

#endif
