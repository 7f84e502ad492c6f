#include "core/trie.h"

#include <assert.h>
#include <stddef.h>

/* The depth of the node in which a prefix of this length, at least 1, ends. */
static uint32_t last_depth(uint32_t length)
{
    return (length - 1) / 8;
}

/* The key by which a prefix leaves the node at `depth`, or ends in it. */
static node_key key_at(const struct prefix *prefix, uint32_t depth)
{
    const uint32_t bits = prefix->length - depth * 8;

    return key_make(prefix->bytes[depth], bits <= 8 ? bits : KEY_CHILD);
}

static uint32_t value_at(const struct trie *trie, node_link node, node_key key)
{
    const uint32_t *value = node_find(&trie->pool, node, key);

    return value ? *value : 0;
}

uint32_t trie_find(const struct trie *trie, const struct prefix *prefix)
{
    if (prefix->length == 0)
        return trie->default_value;

    uint32_t value = trie->root;

    for (uint32_t depth = 0; value && depth <= last_depth(prefix->length); depth++)
        value = value_at(trie, value, key_at(prefix, depth));
    return value;
}

uint32_t trie_longest(const struct trie *trie, const uint8_t *address, uint32_t length)
{
    node_link path[IPV6_BYTES];
    uint32_t depth = 0;

    if (length == 0)
        return trie->default_value;
    /* Down by the children alone; the deepest node usually has the answer. */
    for (node_link node = trie->root; node;) {
        path[depth++] = node;
        if (depth * 8 >= length)
            break;
        node = value_at(trie, node, key_make(address[depth - 1], KEY_CHILD));
    }
    while (depth-- > 0) {
        const uint32_t bits = length - depth * 8;
        const uint32_t value =
            node_longest(&trie->pool, path[depth], address[depth], bits < 8 ? bits : 8);

        if (value)
            return value;
    }
    return trie->default_value;
}

/* Takes the prefix out of the subtrie at *top, with every node that this empties. */
static void remove_below(struct trie *trie, node_link *top, uint32_t top_depth,
                         const struct prefix *prefix)
{
    node_link *path[IPV6_BYTES];
    node_link *link = top;
    uint32_t depth = top_depth;

    for (; depth < last_depth(prefix->length); depth++) {
        path[depth] = link;
        link = node_find(&trie->pool, *link, key_at(prefix, depth));
        assert(link);
    }
    for (;;) {
        /* A parent must still hold the emptied node's key when it is told to remove it. */
        node_link node = *link;

        node_remove(&trie->pool, &node, key_at(prefix, depth));
        if (node || depth == top_depth) {
            *link = node;
            return;
        }
        link = path[--depth];
    }
}

bool trie_insert(struct trie *trie, const struct prefix *prefix, uint32_t value)
{
    if (prefix->length == 0) {
        trie->default_value = value;
        return true;
    }

    const uint32_t last = last_depth(prefix->length);
    node_link *deepest = &trie->root;
    uint32_t deepest_depth = 0;

    for (; deepest_depth < last; deepest_depth++) {
        node_link *child = node_find(&trie->pool, *deepest, key_at(prefix, deepest_depth));

        if (!child)
            break;
        deepest = child;
    }
    /* The missing nodes are made from the bottom up, and join the trie in the last step. */
    for (uint32_t depth = last;; depth--) {
        node_link made = 0;
        node_link *node = depth == deepest_depth ? deepest : &made;

        if (!node_add(&trie->pool, node, key_at(prefix, depth), value)) {
            if (depth < last)
                remove_below(trie, &value, depth + 1, prefix);
            return false;
        }
        if (depth == deepest_depth)
            return true;
        value = made;
    }
}

void trie_remove(struct trie *trie, const struct prefix *prefix)
{
    if (prefix->length == 0)
        trie->default_value = 0;
    else
        remove_below(trie, &trie->root, 0, prefix);
}

void trie_clear(struct trie *trie)
{
    node_pool_clear(&trie->pool);
    *trie = (struct trie){0};
}

static void walk_enter(struct trie_walk *walk, node_link node, node_key from)
{
    walk->nodes[walk->depth] = node;
    walk->next_keys[walk->depth] = from;
    walk->depth++;
}

void trie_walk_start(struct trie_walk *walk, const struct trie *trie, const struct prefix *from,
                     bool inclusive)
{
    walk->trie = trie;
    walk->at_default = from->length == 0 && inclusive;
    walk->depth = 0;
    if (from->length == 0) {
        walk_enter(walk, trie->root, 0);
        return;
    }
    for (node_link node = trie->root; node;) {
        const node_key key = key_at(from, walk->depth);

        if (key_bits(key) != KEY_CHILD) {
            walk_enter(walk, node, inclusive ? key : key + 1);
            return;
        }
        walk_enter(walk, node, key + 1);
        node = value_at(trie, node, key);
    }
}

uint32_t trie_walk_next(struct trie_walk *walk)
{
    if (walk->at_default) {
        walk->at_default = false;
        if (walk->trie->default_value)
            return walk->trie->default_value;
    }
    while (walk->depth > 0) {
        node_key *next_key = &walk->next_keys[walk->depth - 1];
        const uint32_t value = node_next(&walk->trie->pool, walk->nodes[walk->depth - 1], next_key);

        if (!value)
            walk->depth--;
        else if (key_bits((*next_key)++) == KEY_CHILD)
            walk_enter(walk, value, 0);
        else
            return value;
    }
    return 0;
}
