/*
 * The memory of one trie's nodes. A link is a node's page, offset and form, so that a search knows
 * which cache lines it needs before it has read any. Every form begins with its count of entries.
 */
#ifndef CORE_TRIE_NODE_POOL_H
#define CORE_TRIE_NODE_POOL_H

#include <stdint.h>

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

/* A zeroed node, or 0. */
node_link node_allocate(struct node_pool *pool, enum node_form form);
void node_release(struct node_pool *pool, node_link node);
void node_pool_clear(struct node_pool *pool);

#endif
