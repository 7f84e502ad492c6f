#include "rtm/mgm/ranked.h"

#include "rtm/mgm/manager.h"

int32_t ranked_order(const struct tree_node *a, const struct tree_node *b)
{
    return order_numbers(CONST_CONTAINER_OF(a, struct ranked, node)->rank,
                         CONST_CONTAINER_OF(b, struct ranked, node)->rank);
}

static struct ranked *ranked_of(struct tree_node *node)
{
    assert(os_lock_is_held(&mgm_monitor.lock));
    return node ? CONTAINER_OF(node, struct ranked, node) : NULL;
}

struct ranked *ranked_find(const struct tree *tree, uint64_t rank)
{
    const struct ranked key = {.rank = rank};

    return ranked_of(tree_find(tree, &key.node));
}

struct ranked *ranked_next(const struct tree *tree, uint64_t rank, bool inclusive)
{
    const struct ranked key = {.rank = rank};

    return ranked_of(tree_next(tree, &key.node, inclusive));
}

void ranked_insert(struct tree *tree, struct ranked *ranked, uint64_t rank)
{
    ranked->rank = rank;
    tree_insert(tree, &ranked->node);
}
