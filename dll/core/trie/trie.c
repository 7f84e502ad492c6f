#include "core/trie/trie.h"

#include <assert.h>
#include <stddef.h>

#include "core/base/hints.h"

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

static node_key last_key(const struct prefix *prefix)
{
    return key_make(prefix->bytes[last_depth(prefix->length)], (prefix->length - 1U) % 8 + 1);
}

static node_link *child_at(const struct trie *trie, node_link node, uint32_t octet)
{
    return node_find(&trie->pool, node, key_make(octet, KEY_CHILD));
}

uint32_t trie_find(const struct trie *trie, const struct prefix *prefix)
{
    if (prefix->length == 0)
        return trie->default_value;

    const uint32_t last = last_depth(prefix->length);
    const uint32_t *value = &trie->root;

    for (uint32_t depth = 0; value && depth < last; depth++)
        value = child_at(trie, *value, prefix->bytes[depth]);
    if (value)
        value = node_find(&trie->pool, *value, last_key(prefix));
    return value ? *value : 0;
}

uint32_t trie_longest(const struct trie *trie, const uint8_t *address, uint32_t length)
{
    struct node_match match = {0, trie->root};
    uint32_t longest = trie->default_value;

    for (; match.child && length > 8; length -= 8) {
        match = node_match(&trie->pool, match.child, key_make(*address++, KEY_CHILD));
        longest = match.longest ? match.longest : longest;
    }
    if (match.child && length > 0)
        match = node_match(&trie->pool, match.child, key_make(*address, length));
    return match.longest ? match.longest : longest;
}

/* Takes the prefix out of the subtrie at *top, with every node that this empties. */
static void remove_below(struct trie *trie, node_link *top, uint32_t top_depth,
                         const struct prefix *prefix)
{
    const uint32_t last = last_depth(prefix->length);
    node_link *path[IPV6_BYTES];
    node_link *link = top;
    node_key key = last_key(prefix);
    uint32_t depth = top_depth;

    for (; depth < last; depth++) {
        path[depth] = link;
        link = child_at(trie, *link, prefix->bytes[depth]);
        assert(link);
    }
    for (;;) {
        /* A parent must still hold the emptied node's key when it is told to remove it. */
        node_link node = *link;

        node_remove(&trie->pool, &node, key);
        if (node || depth == top_depth) {
            *link = node;
            return;
        }
        link = path[--depth];
        key = key_make(prefix->bytes[depth], KEY_CHILD);
    }
}

/* The missing nodes are made from the bottom up, and join the trie at *top in the last step. */
NOINLINE static bool insert_chain(struct trie *trie, node_link *top, uint32_t top_depth,
                                  const struct prefix *prefix, uint32_t value)
{
    const uint32_t last = last_depth(prefix->length);

    for (uint32_t depth = last;; depth--) {
        node_link made = 0;

        if (!node_add(&trie->pool, depth == top_depth ? top : &made, key_at(prefix, depth),
                      value)) {
            if (depth < last)
                remove_below(trie, &value, depth + 1, prefix);
            return false;
        }
        if (depth == top_depth)
            return true;
        value = made;
    }
}

bool trie_insert(struct trie *trie, const struct prefix *prefix, uint32_t value)
{
    if (prefix->length == 0) {
        trie->default_value = value;
        return true;
    }

    const uint32_t last = last_depth(prefix->length);
    node_link *link = &trie->root;

    for (uint32_t depth = 0; depth < last; depth++) {
        node_link *child = child_at(trie, *link, prefix->bytes[depth]);

        if (!child)
            return insert_chain(trie, link, depth, prefix, value);
        link = child;
    }
    return node_add(&trie->pool, link, last_key(prefix), value);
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

static void walk_enter(struct trie_walk *walk, node_link node, node_key key, bool inclusive)
{
    walk->nodes[walk->depth] = node;
    walk->positions[walk->depth] = node_seek(&walk->trie->pool, node, key, inclusive);
    walk->depth++;
}

void trie_walk_start(struct trie_walk *walk, const struct trie *trie, const struct prefix *from,
                     bool inclusive)
{
    walk->trie = trie;
    walk->at_default = from->length == 0 && inclusive && trie->default_value;
    walk->depth = 0;
    if (from->length == 0) {
        if (trie->root)
            walk_enter(walk, trie->root, 0, true);
        return;
    }
    for (node_link node = trie->root; node;) {
        const node_key key = key_at(from, walk->depth);
        const bool goes_on = key_bits(key) == KEY_CHILD;

        walk_enter(walk, node, key, inclusive && !goes_on);
        node = goes_on ? node_match(&trie->pool, node, key).child : 0;
    }
}

uint32_t trie_walk_read(struct trie_walk *walk, uint32_t *values, uint32_t room)
{
    struct value_sink sink = {values, values + room};

    if (walk->at_default)
        *sink.next++ = walk->trie->default_value;
    walk->at_default = false;
    while (walk->depth > 0 && !sink_is_full(&sink)) {
        const uint32_t top = walk->depth - 1;
        const node_link child =
            node_read(&walk->trie->pool, walk->nodes[top], &walk->positions[top], &sink);

        if (child)
            walk_enter(walk, child, 0, true);
        else if (!sink_is_full(&sink))
            walk->depth--;
    }
    return (uint32_t)(sink.next - values);
}
