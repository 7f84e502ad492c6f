#include "lib/base/tree.h"

#include <assert.h>
#include <stddef.h>

/* Enough for 2^32 nodes. */
enum {
    MAX_HEIGHT = 48,
};

/* The links that lead from the root to a node. */
struct path {
    struct tree_node **links[MAX_HEIGHT];
    uint32_t length;
};

static int32_t height(const struct tree_node *node)
{
    return node ? node->height : 0;
}

static void measure(struct tree_node *node)
{
    const int32_t left = height(node->child[0]);
    const int32_t right = height(node->child[1]);

    node->height = 1 + (left > right ? left : right);
}

/* Lifts the child on `side` into its parent's place. */
static void rotate(struct tree_node **link, bool side)
{
    struct tree_node *parent = *link;
    struct tree_node *child = parent->child[side];

    assert(child);
    parent->child[side] = child->child[!side];
    child->child[!side] = parent;
    measure(parent);
    measure(child);
    *link = child;
}

static void rebalance(struct path *path)
{
    while (path->length > 0) {
        struct tree_node **link = path->links[--path->length];
        struct tree_node *node = *link;
        const bool tall = height(node->child[1]) > height(node->child[0]);
        const struct tree_node *child = node->child[tall];

        if (height(child) - height(node->child[!tall]) < 2) {
            const int32_t before = node->height;

            measure(node);
            if (node->height == before)
                return;
            continue;
        }
        if (height(child->child[!tall]) > height(child->child[tall]))
            rotate(&node->child[tall], !tall);
        rotate(link, tall);
    }
}

/* The link that holds `node`, or where it belongs. The path ends just above it. */
static struct tree_node **descend(struct tree *tree, const struct tree_node *node,
                                  struct path *path)
{
    struct tree_node **link = &tree->root;

    path->length = 0;
    while (*link && *link != node) {
        path->links[path->length++] = link;
        link = &(*link)->child[tree->order(node, *link) > 0];
    }
    return link;
}

struct tree_node *tree_next(const struct tree *tree, const struct tree_node *key, bool inclusive)
{
    struct tree_node *found = NULL;

    for (struct tree_node *node = tree->root; node;) {
        const int32_t order = tree->order(node, key);

        if (order == 0 && inclusive)
            return node;
        if (order > 0)
            found = node;
        node = node->child[order <= 0];
    }
    return found;
}

struct tree_node *tree_previous(const struct tree *tree, const struct tree_node *key)
{
    struct tree_node *found = NULL;

    for (struct tree_node *node = tree->root; node;) {
        const bool before = tree->order(node, key) < 0;

        if (before)
            found = node;
        node = node->child[before];
    }
    return found;
}

struct tree_node *tree_find(const struct tree *tree, const struct tree_node *key)
{
    struct tree_node *node = tree_next(tree, key, true);

    return node && tree->order(node, key) == 0 ? node : NULL;
}

void tree_insert(struct tree *tree, struct tree_node *node)
{
    struct path path;

    *node = (struct tree_node){.height = 1};
    *descend(tree, node, &path) = node;
    rebalance(&path);
}

void tree_remove(struct tree *tree, struct tree_node *node)
{
    struct path path;
    struct tree_node **link = descend(tree, node, &path);

    assert(*link == node);
    if (!node->child[1]) {
        *link = node->child[0];
        rebalance(&path);
        return;
    }

    /* The node's successor takes its place. */
    path.links[path.length++] = link;
    const uint32_t below = path.length;
    struct tree_node **least = &node->child[1];

    while ((*least)->child[0]) {
        path.links[path.length++] = least;
        least = &(*least)->child[0];
    }
    struct tree_node *successor = *least;

    *least = successor->child[1];
    *successor = *node;
    *link = successor;
    if (path.length > below)
        path.links[below] = &successor->child[1];
    rebalance(&path);
}
