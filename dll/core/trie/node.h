/*
 * What all nodes of the trie have in common.
 *
 * A node covers one byte of the address, and maps keys to non-zero values. A key is a value of that
 * byte and how many of its bits count: 1 to 8 for a prefix that ends in this node, or KEY_CHILD for
 * the node below. Keys in numeric order are prefixes in the order of a walk.
 *
 * A node changes form as it fills: it is sparse up to 42 entries, and dense above. A link to it
 * holds its page, offset and form, so that a search knows which cache lines it needs before it has
 * read any. Every form begins with its count of entries.
 */
#ifndef CORE_TRIE_NODE_H
#define CORE_TRIE_NODE_H

#include <stdbool.h>
#include <stddef.h>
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

/* 0 is the empty node. */
typedef uint32_t node_link;

enum node_form {
    FORM_NONE,
    FORM_SPARSE_32, /* bytes */
    FORM_SPARSE_64,
    FORM_SPARSE_128,
    FORM_SPARSE_256,
    FORM_DENSE_LEAF,   /* a place for every prefix */
    FORM_DENSE_BRANCH, /* and for every child */
    NODE_FORMS,
};

enum {
    NODE_PAGE_SHIFT = 16,
    NODE_PAGE_BYTES = 1 << NODE_PAGE_SHIFT,
    NODE_FORM_MASK = 15,
};

/* Empty when zeroed. */
struct node_pool {
    uint8_t **pages;
    uint32_t page_count;
    uint32_t page_capacity;
    node_link freed[NODE_FORMS];
    node_link fresh[NODE_FORMS];
};

static inline enum node_form node_form(node_link node)
{
    return (enum node_form)(node & NODE_FORM_MASK);
}

static inline void *node_memory(const struct node_pool *pool, node_link node)
{
    return pool->pages[node >> NODE_PAGE_SHIFT] + (node & (NODE_PAGE_BYTES - 1 - NODE_FORM_MASK));
}

static inline uint32_t *node_count(const struct node_pool *pool, node_link node)
{
    return node_memory(pool, node);
}

#endif
