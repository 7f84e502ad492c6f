/*
 * A node of the prefix trie, whatever its form. It changes form with its density: sparse up to 42
 * entries, dense above. No two prefixes in a node have the same value.
 */
#ifndef CORE_TRIE_TRIE_NODE_H
#define CORE_TRIE_TRIE_NODE_H

#include "core/trie/node_key.h"
#include "core/trie/node_pool.h"

/* Where the key's value is kept, until the node is next changed; NULL if the key is absent. */
uint32_t *node_find(const struct node_pool *pool, node_link node, node_key key);
/* The longest prefix that covers the key, and the child if the key is one's. The node exists. */
struct node_match node_match(const struct node_pool *pool, node_link node, node_key key);

/* These two may move the node. Adding an absent key fails only for memory; removing cannot fail. */
bool node_add(struct node_pool *pool, node_link *node, node_key key, uint32_t value);
void node_remove(struct node_pool *pool, node_link *node, node_key key);

/* The position after the key, or at it if `inclusive`. Key 0, inclusive, is the node's start. */
node_position node_seek(const struct node_pool *pool, node_link node, node_key key, bool inclusive);
/* Reads prefixes' values until it passes a child, which it gives, or sink or node is at an end. */
node_link node_read(const struct node_pool *pool, node_link node, node_position *position,
                    struct value_sink *sink);

#endif
