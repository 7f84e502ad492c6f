/*
 * The prefix index: a multibit trie with a stride of one byte, from prefixes to distinct, non-zero
 * values. It serves both families, and is changed in place. No node is empty.
 */
#ifndef CORE_TRIE_TRIE_H
#define CORE_TRIE_TRIE_H

#include "core/trie/node.h"
#include "core/trie/prefix.h"

/* Empty when zeroed. */
struct trie {
    struct node_pool pool;
    node_link root;
    uint32_t default_value; /* of the prefix of length 0, which ends in no node */
};

/* A walk in order of address, then length. Any change to the trie ends its validity. */
struct trie_walk {
    const struct trie *trie;
    bool at_default;
    uint32_t depth;
    node_link nodes[IPV6_BYTES];
    node_position positions[IPV6_BYTES];
};

/* Searches give 0 when they find nothing. */
uint32_t trie_find(const struct trie *trie, const struct trie_prefix *prefix);
/* The longest prefix of at most `length` bits that covers the address. */
uint32_t trie_longest(const struct trie *trie, const uint8_t *address, uint32_t length);

/* The prefix must be absent. False, with nothing changed, if memory ran out. */
bool trie_insert(struct trie *trie, const struct trie_prefix *prefix, uint32_t value);
/* The prefix must be present. */
void trie_remove(struct trie *trie, const struct trie_prefix *prefix);
void trie_clear(struct trie *trie);

/* Starts after `from`, or at it if `inclusive`. It need not be present. */
void trie_walk_start(struct trie_walk *walk, const struct trie *trie,
                     const struct trie_prefix *from, bool inclusive);
/* Gives the next values, and how many: less than `room`, which is not 0, only at the end. */
uint32_t trie_walk_read(struct trie_walk *walk, uint32_t *values, uint32_t room);

#endif
