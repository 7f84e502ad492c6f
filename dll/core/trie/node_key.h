/*
 * What the forms of trie node have in common. A node covers one byte of the address, and maps keys
 * to non-zero values. A key is a value of that byte and how many of its bits count: 1 to 8 for a
 * prefix that ends in this node, KEY_CHILD for the node below. Keys in numeric order are prefixes
 * in the order of a walk.
 */
#ifndef CORE_TRIE_NODE_KEY_H
#define CORE_TRIE_NODE_KEY_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t node_key;
/* Where a walk stands in a node. Each form counts in its own way, from what its seek gives. */
typedef uint32_t node_position;

enum {
    KEY_CHILD = 9,
};

/* What a search finds in one node. Either may be 0. */
struct node_match {
    uint32_t longest;
    uint32_t child;
};

/* The unwritten part of an array that a walk fills. */
struct value_sink {
    uint32_t *next;
    const uint32_t *end;
};

static inline node_key key_make(uint32_t octet, uint32_t bits)
{
    return octet << 4 | bits;
}

static inline uint32_t key_octet(node_key key)
{
    return key >> 4;
}

static inline uint32_t key_bits(node_key key)
{
    return key & 15;
}

static inline bool sink_is_full(const struct value_sink *sink)
{
    return sink->next == sink->end;
}

#endif
