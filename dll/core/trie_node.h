/*
 * The nodes of the prefix trie. A node covers one byte of the address, and maps keys to non-zero
 * values. A key is a value of that byte and how many of its bits count: 1 to 8 for a prefix that
 * ends in this node, KEY_CHILD for the node below. Keys in numeric order are prefixes in the order
 * of a walk.
 *
 * A node changes form with its density. A sparse one is a sorted array of 16 to 256 bytes. A dense
 * one has a place for every key, so that a search knows its cache lines before it reads any. The
 * form is part of the link to the node, for the same reason.
 */
#ifndef CORE_TRIE_NODE_H
#define CORE_TRIE_NODE_H

#include <stdbool.h>
#include <stdint.h>

/* Page, offset and form; 0 is the empty node. */
typedef uint32_t node_link;
typedef uint32_t node_key;

enum {
    KEY_CHILD = 9,
    NODE_FORMS = 7,
};

/* The memory of one trie's nodes. Empty when zeroed. */
struct node_pool {
    uint8_t **pages;
    uint32_t page_count;
    uint32_t page_capacity;
    node_link freed[NODE_FORMS];
    node_link fresh[NODE_FORMS];
};

static inline node_key key_make(uint32_t octet, uint32_t bits)
{
    return octet << 4 | bits;
}

static inline uint32_t key_bits(node_key key)
{
    return key & 15;
}

/* Where the key's value is kept, until the node is next changed; NULL if the key is absent. */
uint32_t *node_find(const struct node_pool *pool, node_link node, node_key key);
/* The value of the longest prefix of at most `bits` that covers the octet, or 0. */
uint32_t node_longest(const struct node_pool *pool, node_link node, uint32_t octet, uint32_t bits);
/* The value of the first key from *key on, which is written back; 0 if there is none. */
uint32_t node_next(const struct node_pool *pool, node_link node, node_key *key);

/* These two may move the node. Adding an absent key fails only for memory; removing cannot fail. */
bool node_add(struct node_pool *pool, node_link *node, node_key key, uint32_t value);
void node_remove(struct node_pool *pool, node_link *node, node_key key);

void node_pool_clear(struct node_pool *pool);

#endif
