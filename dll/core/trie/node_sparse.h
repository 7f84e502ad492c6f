/*
 * The sparse forms of trie node: a count, then arrays of octets, masks and values, in the order of
 * the keys. A search compares sixteen entries at a time, with no branch that depends on them.
 */
#ifndef CORE_TRIE_NODE_SPARSE_H
#define CORE_TRIE_NODE_SPARSE_H

#include "core/trie/node_key.h"

/* The capacity is even and at least 4, so values are aligned and a search stays inside the node. */
struct sparse_node {
    uint32_t *count;
    uint32_t capacity;
};

struct node_match sparse_match(struct sparse_node node, node_key key);
uint32_t *sparse_find(struct sparse_node node, node_key key);
void sparse_add(struct sparse_node node, node_key key, uint32_t value);
void sparse_remove(struct sparse_node node, node_key key);
node_position sparse_seek(struct sparse_node node, node_key key, bool inclusive);
uint32_t sparse_read(struct sparse_node node, node_position *position, struct value_sink *sink);
/* The value at *position, which moves on, and its key; 0 at the end. */
uint32_t sparse_entry(struct sparse_node node, node_position *position, node_key *key);
bool sparse_has_children(struct sparse_node node);

#endif
