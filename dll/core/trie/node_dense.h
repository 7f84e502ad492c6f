/*
 * The dense form of trie node: an allotment table, after Knuth and Hariguchi.
 *
 * The prefixes of a byte are numbered as a binary heap: the two of one bit from 2, those of eight
 * bits from 256. Each place holds the value of the longest prefix that covers it, so a longest
 * match is a single read. Values differ, so a prefix is present just where a place differs from its
 * parent.
 */
#ifndef CORE_TRIE_NODE_DENSE_H
#define CORE_TRIE_NODE_DENSE_H

#include "core/trie/node_key.h"

enum {
    DENSE_FIRST_LEAF = 256,
    DENSE_FIRST_CHILD = 512,
};

/* The count takes place 0, and place 1 stays empty. Only a branch has the children's places. */
struct dense_node {
    uint32_t *places;
    bool is_branch;
};

struct node_match dense_match(struct dense_node node, node_key key);
uint32_t *dense_find(struct dense_node node, node_key key);
void dense_add(struct dense_node node, node_key key, uint32_t value);
void dense_remove(struct dense_node node, node_key key);
node_position dense_seek(struct dense_node node, node_key key, bool inclusive);
uint32_t dense_read(struct dense_node node, node_position *position, struct value_sink *sink);
/* The value at the first position from *position on that has one, and its key; 0 at the end. */
uint32_t dense_entry(struct dense_node node, node_position *position, node_key *key);

#endif
