/* An intrusive AVL tree, for ordered sets whose keys are not prefixes. It never allocates. */
#ifndef LIB_BASE_TREE_H
#define LIB_BASE_TREE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/container.h"
#include "lib/base/order.h"

struct tree_node {
    struct tree_node *child[2];
    int32_t height;
};

/* Negative, zero or positive as `a` comes before, with or after `b`. */
typedef int32_t tree_order(const struct tree_node *a, const struct tree_node *b);

struct tree {
    struct tree_node *root;
    tree_order *order;
};

/* A key is a node that carries what the order needs; it need not be in the tree. */
struct tree_node *tree_find(const struct tree *tree, const struct tree_node *key);
/* The first node after the key, or at it if `inclusive`; NULL if there is none. */
struct tree_node *tree_next(const struct tree *tree, const struct tree_node *key, bool inclusive);
/* The last node before the key, or NULL. */
struct tree_node *tree_previous(const struct tree *tree, const struct tree_node *key);
/* No equal node may be in the tree. */
void tree_insert(struct tree *tree, struct tree_node *node);
void tree_remove(struct tree *tree, struct tree_node *node);

#endif
