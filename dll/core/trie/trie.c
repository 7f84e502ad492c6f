/*
 * The trie, from the bottom up: its nodes' memory, then a node of either form, then the paths
 * through the nodes.
 */
#include "core/trie/trie.h"

#include "core/base/pages.h"
#include "core/trie/dense.h"
#include "core/trie/sparse.h"
#include "lib/os/os.h"

enum {
    MAX_PAGES = 1 << (32 - NODE_PAGE_SHIFT),
};

static_assert((uint32_t)NODE_PAGE_BYTES == PAGE_BYTES, "a link has the place in a page");

static const uint16_t form_bytes[NODE_FORMS] = {0, 32, 64, 128, 256, 2048, 3072};

static bool add_page(struct node_pool *pool)
{
    if (pool->page_count == MAX_PAGES)
        return false;
    if (pool->page_count == pool->page_capacity) {
        const uint32_t capacity = pool->page_capacity ? 2 * pool->page_capacity : 8;
        uint8_t **pages = os_alloc(capacity * sizeof *pages);

        if (!pages)
            return false;
        for (uint32_t i = 0; i < pool->page_count; i++)
            pages[i] = pool->pages[i];
        os_free(pool->pages);
        pool->pages = pages;
        pool->page_capacity = capacity;
    }
    pool->pages[pool->page_count] = page_alloc(
        pool->page_count, pool->page_count > 0 ? pool->pages[pool->page_count - 1] : NULL);
    if (!pool->pages[pool->page_count])
        return false;
    pool->page_count++;
    return true;
}

/* A zeroed node, or 0. Each page holds one form, which keeps nodes aligned to cache lines. */
static node_link node_allocate(struct node_pool *pool, enum node_form form)
{
    const uint32_t bytes = form_bytes[form];
    node_link node = pool->freed[form];

    if (node) {
        OS_UNPOISON(node_memory(pool, node), bytes);
        pool->freed[form] = *node_count(pool, node);
        memset(node_memory(pool, node), 0, bytes);
        return node;
    }
    node = pool->fresh[form];
    if (!node) {
        if (!add_page(pool))
            return 0;
        node = (pool->page_count - 1) << NODE_PAGE_SHIFT | form;
    }
    pool->fresh[form] =
        node % NODE_PAGE_BYTES - form + 2 * bytes <= NODE_PAGE_BYTES ? node + bytes : 0;
    /* Were a new page read first, it would fault twice: to share zeros, and then to copy them. */
    *(volatile uint32_t *)node_count(pool, node) = 0;
    return node;
}

/* A freed node's count links it to the next. */
static void node_release(struct node_pool *pool, node_link node)
{
    *node_count(pool, node) = pool->freed[node_form(node)];
    pool->freed[node_form(node)] = node;
    OS_POISON(node_memory(pool, node), form_bytes[node_form(node)]);
}

static void node_pool_clear(struct node_pool *pool)
{
    for (uint32_t i = 0; i < pool->page_count; i++)
        page_free(i, pool->pages[i]);
    os_free(pool->pages);
    *pool = (struct node_pool){0};
}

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

/* Where the key's value is kept, until the node is next changed; NULL if the key is absent. */
static uint32_t *node_find(const struct node_pool *pool, node_link node, node_key key)
{
    if (is_dense(node))
        return dense_find(as_dense(pool, node), key);
    return node ? sparse_find(as_sparse(pool, node), key) : NULL;
}

/* The longest prefix that covers the key, and the child if the key is one's. The node exists. */
static struct node_match node_match(const struct node_pool *pool, node_link node, node_key key)
{
    if (likely(is_dense(node)))
        return dense_match(as_dense(pool, node), key);
    return sparse_match(as_sparse(pool, node), key);
}

/* The position after the key, or at it if `inclusive`. Key 0, inclusive, is the node's start. */
static node_position node_seek(const struct node_pool *pool, node_link node, node_key key,
                               bool inclusive)
{
    if (is_dense(node))
        return dense_seek(as_dense(pool, node), key, inclusive);
    return sparse_seek(as_sparse(pool, node), key, inclusive);
}

/* Reads prefixes' values until it passes a child, which it gives, or sink or node is at an end. */
static node_link node_read(const struct node_pool *pool, node_link node, node_position *position,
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

/* The key must be absent. May move the node, and fails only for memory. */
static bool node_add(struct node_pool *pool, node_link *node, node_key key, uint32_t value)
{
    const enum node_form form = form_with(pool, *node, key);

    assert(value != 0 && !node_find(pool, *node, key));
    if (form != node_form(*node) && !change_form(pool, node, form))
        return false;
    put(pool, *node, key, value);
    return true;
}

static void node_remove(struct node_pool *pool, node_link *node, node_key key)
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

/* The depth of the node in which a prefix of this length, at least 1, ends. */
static uint32_t last_depth(uint32_t length)
{
    return (length - 1) / 8;
}

/* The key by which a prefix leaves the node at `depth`, or ends in it. */
static node_key key_at(const struct trie_prefix *prefix, uint32_t depth)
{
    const uint32_t bits = prefix->length - depth * 8;

    return key_make(prefix->bytes[depth], bits <= 8 ? bits : KEY_CHILD);
}

static node_key last_key(const struct trie_prefix *prefix)
{
    return key_make(prefix->bytes[last_depth(prefix->length)], (prefix->length - 1U) % 8 + 1);
}

static node_link *child_at(const struct trie *trie, node_link node, uint32_t octet)
{
    return node_find(&trie->pool, node, key_make(octet, KEY_CHILD));
}

uint32_t trie_find(const struct trie *trie, const struct trie_prefix *prefix)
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
    const uint8_t *last = address + (length > 0 ? last_depth(length) : 0);
    uint32_t longest = trie->default_value;
    node_link node = length > 0 ? trie->root : 0;

    /* The top of a large table is all of one form, and has a loop of its own. */
    for (; node_form(node) == FORM_DENSE_BRANCH && address != last; address++) {
        const struct node_match match =
            dense_match(as_dense(&trie->pool, node), key_make(*address, KEY_CHILD));

        longest = match.longest ? match.longest : longest;
        node = match.child;
    }
    for (; node; address++) {
        const uint32_t bits = likely(address != last) ? KEY_CHILD : (length - 1) % 8 + 1;
        const struct node_match match =
            likely(bits == KEY_CHILD) ? node_match(&trie->pool, node, key_make(*address, KEY_CHILD))
                                      : node_match(&trie->pool, node, key_make(*address, bits));

        longest = match.longest ? match.longest : longest;
        node = match.child;
    }
    return longest;
}

/* Takes the prefix out of the subtrie at *top, with every node that this empties. */
static void remove_below(struct trie *trie, node_link *top, uint32_t top_depth,
                         const struct trie_prefix *prefix)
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
                                  const struct trie_prefix *prefix, uint32_t value)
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

bool trie_insert(struct trie *trie, const struct trie_prefix *prefix, uint32_t value)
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

void trie_remove(struct trie *trie, const struct trie_prefix *prefix)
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

void trie_walk_start(struct trie_walk *walk, const struct trie *trie,
                     const struct trie_prefix *from, bool inclusive)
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
