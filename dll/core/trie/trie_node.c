#include "core/trie/trie_node.h"

#include <assert.h>
#include <stddef.h>

#include "core/base/hints.h"
#include "core/trie/node_dense.h"
#include "core/trie/node_sparse.h"

static const uint16_t capacities[NODE_FORMS] = {0, 4, 10, 20, 42, 510, 766};

static bool is_dense(node_link node)
{
    return node_form(node) >= FORM_DENSE_LEAF;
}

static struct dense_node as_dense(const struct node_pool *pool, node_link node)
{
    return (struct dense_node){node_memory(pool, node), node_form(node) == FORM_DENSE_BRANCH};
}

static struct sparse_node as_sparse(const struct node_pool *pool, node_link node)
{
    return (struct sparse_node){node_memory(pool, node), capacities[node_form(node)]};
}

uint32_t *node_find(const struct node_pool *pool, node_link node, node_key key)
{
    if (is_dense(node))
        return dense_find(as_dense(pool, node), key);
    return node ? sparse_find(as_sparse(pool, node), key) : NULL;
}

struct node_match node_match(const struct node_pool *pool, node_link node, node_key key)
{
    if (likely(is_dense(node)))
        return dense_match(as_dense(pool, node), key);
    return sparse_match(as_sparse(pool, node), key);
}

node_position node_seek(const struct node_pool *pool, node_link node, node_key key, bool inclusive)
{
    if (is_dense(node))
        return dense_seek(as_dense(pool, node), key, inclusive);
    return sparse_seek(as_sparse(pool, node), key, inclusive);
}

node_link node_read(const struct node_pool *pool, node_link node, node_position *position,
                    struct value_sink *sink)
{
    if (is_dense(node))
        return dense_read(as_dense(pool, node), position, sink);
    return sparse_read(as_sparse(pool, node), position, sink);
}

static uint32_t next_entry(const struct node_pool *pool, node_link node, node_position *position,
                           node_key *key)
{
    if (is_dense(node))
        return dense_entry(as_dense(pool, node), position, key);
    return sparse_entry(as_sparse(pool, node), position, key);
}

/* The node must have room. */
static void put(const struct node_pool *pool, node_link node, node_key key, uint32_t value)
{
    if (is_dense(node))
        dense_add(as_dense(pool, node), key, value);
    else
        sparse_add(as_sparse(pool, node), key, value);
}

NOINLINE FLATTEN static bool change_form(struct node_pool *pool, node_link *node,
                                         enum node_form form)
{
    const node_link reformed = node_allocate(pool, form);

    if (reformed && *node) {
        node_position position = node_seek(pool, *node, 0, true);
        node_key key = 0;

        for (uint32_t value; (value = next_entry(pool, *node, &position, &key)) != 0;)
            put(pool, reformed, key, value);
        node_release(pool, *node);
    }
    if (reformed)
        *node = reformed;
    return reformed != 0;
}

/* The form that the node needs in order to take the key. */
static enum node_form form_with(const struct node_pool *pool, node_link node, node_key key)
{
    const enum node_form form = node_form(node);

    if (is_dense(node))
        return key_bits(key) == KEY_CHILD ? FORM_DENSE_BRANCH : form;
    if (node && *node_count(pool, node) < capacities[form])
        return form;
    if (form < FORM_SPARSE_256)
        return (enum node_form)(form + 1);
    return key_bits(key) == KEY_CHILD || sparse_has_children(as_sparse(pool, node))
               ? FORM_DENSE_BRANCH
               : FORM_DENSE_LEAF;
}

bool node_add(struct node_pool *pool, node_link *node, node_key key, uint32_t value)
{
    const enum node_form form = form_with(pool, *node, key);

    assert(value != 0 && !node_find(pool, *node, key));
    if (form != node_form(*node) && !change_form(pool, node, form))
        return false;
    put(pool, *node, key, value);
    return true;
}

void node_remove(struct node_pool *pool, node_link *node, node_key key)
{
    assert(node_find(pool, *node, key));
    if (is_dense(*node))
        dense_remove(as_dense(pool, *node), key);
    else
        sparse_remove(as_sparse(pool, *node), key);

    const uint32_t count = *node_count(pool, *node);
    const enum node_form smaller =
        is_dense(*node) ? FORM_SPARSE_256 : (enum node_form)(node_form(*node) - 1);

    if (count == 0) {
        node_release(pool, *node);
        *node = 0;
    } else if (count <= capacities[smaller] / 4U) {
        /* Without memory the node simply stays as large as it is. */
        change_form(pool, node, smaller);
    }
}
