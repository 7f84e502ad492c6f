/* Trees that are ordered by one number, which each node carries. */
#ifndef RTM_MGM_RANKED_H
#define RTM_MGM_RANKED_H

#include "lib/base/tree.h"

struct ranked {
    struct tree_node node;
    uint64_t rank;
};

int32_t ranked_order(const struct tree_node *a, const struct tree_node *b);
struct ranked *ranked_find(const struct tree *tree, uint64_t rank);
/* The first after that rank, or at it if `inclusive`. */
struct ranked *ranked_next(const struct tree *tree, uint64_t rank, bool inclusive);
void ranked_insert(struct tree *tree, struct ranked *ranked, uint64_t rank);

#endif
