#include "core/trie_node.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

#include "os/os.h"

enum {
    PAGE_SHIFT = 16,
    PAGE_BYTES = 1 << PAGE_SHIFT,
    MAX_PAGES = 1 << (32 - PAGE_SHIFT),
    FORM_MASK = 15,
    FORM_DENSE = NODE_FORMS - 1,
    CACHE_LINE = 64,
};

/* Both forms begin with their count. The values follow the room for keys. */
struct sparse_node {
    uint32_t count;
    uint16_t keys[];
};

/* Prefixes are laid out as a binary heap: the two of one bit from 2, those of eight from 256. */
struct dense_node {
    uint32_t count;
    uint32_t unused;
    uint32_t prefixes[510];
    uint32_t children[256];
};

static const struct {
    uint16_t capacity;
    uint16_t bytes;
} forms[NODE_FORMS] = {
    {0, 0}, {2, 16}, {4, 32}, {10, 64}, {20, 128}, {42, 256}, {766, sizeof(struct dense_node)},
};

static uint32_t form_of(node_link node)
{
    return node & FORM_MASK;
}

static void *memory_of(const struct node_pool *pool, node_link node)
{
    return pool->pages[node >> PAGE_SHIFT] + (node % PAGE_BYTES - form_of(node));
}

static uint32_t *count_of(const struct node_pool *pool, node_link node)
{
    return memory_of(pool, node);
}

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
    pool->pages[pool->page_count] = os_pages_alloc(PAGE_BYTES);
    if (!pool->pages[pool->page_count])
        return false;
    pool->page_count++;
    return true;
}

/* An empty node, or 0. Each page holds one form, which keeps nodes aligned to cache lines. */
static node_link allocate(struct node_pool *pool, uint32_t form)
{
    const uint32_t bytes = forms[form].bytes;
    node_link node = pool->freed[form];

    if (node) {
        OS_UNPOISON(memory_of(pool, node), bytes);
        pool->freed[form] = *count_of(pool, node);
        *count_of(pool, node) = 0;
        if (form == FORM_DENSE)
            memset(memory_of(pool, node), 0, sizeof(struct dense_node));
        return node;
    }
    node = pool->fresh[form];
    if (!node) {
        if (!add_page(pool))
            return 0;
        node = (pool->page_count - 1) << PAGE_SHIFT | form;
    }
    pool->fresh[form] = node % PAGE_BYTES - form + 2 * bytes <= PAGE_BYTES ? node + bytes : 0;
    return node;
}

/* A freed node's count links it to the next. */
static void release(struct node_pool *pool, node_link node)
{
    *count_of(pool, node) = pool->freed[form_of(node)];
    pool->freed[form_of(node)] = node;
    OS_POISON(memory_of(pool, node), forms[form_of(node)].bytes);
}

void node_pool_clear(struct node_pool *pool)
{
    for (uint32_t i = 0; i < pool->page_count; i++)
        os_pages_free(pool->pages[i], PAGE_BYTES);
    os_free(pool->pages);
    *pool = (struct node_pool){0};
}

static uint32_t key_octet(node_key key)
{
    return key >> 4;
}

static uint32_t *dense_prefix(struct dense_node *dense, uint32_t octet, uint32_t bits)
{
    return &dense->prefixes[((256 + octet) >> (8 - bits)) - 2];
}

static uint32_t *dense_place(struct dense_node *dense, node_key key)
{
    if (key_bits(key) == KEY_CHILD)
        return &dense->children[key_octet(key)];
    return dense_prefix(dense, key_octet(key), key_bits(key));
}

static uint32_t dense_longest(struct dense_node *dense, uint32_t octet, uint32_t bits)
{
    /* Each of these lies in a line of its own; fetch them together, not one miss after another. */
    __builtin_prefetch(dense_prefix(dense, octet, 7));
    __builtin_prefetch(dense_prefix(dense, octet, 6));
    __builtin_prefetch(dense_prefix(dense, octet, 5));
    __builtin_prefetch(dense_prefix(dense, octet, 4));
    for (; bits > 0; bits--) {
        const uint32_t value = *dense_prefix(dense, octet, bits);

        if (value)
            return value;
    }
    return 0;
}

static uint32_t dense_next(struct dense_node *dense, node_key *key)
{
    uint32_t bits = key_bits(*key);

    for (uint32_t octet = key_octet(*key); octet < 256; octet++, bits = 0) {
        /* No shorter prefix can begin at this octet. */
        const uint32_t shortest = 8 - (uint32_t)__builtin_ctz(octet | 0x80);

        for (bits = bits > shortest ? bits : shortest; bits <= KEY_CHILD; bits++) {
            const uint32_t value = *dense_place(dense, key_make(octet, bits));

            if (value) {
                *key = key_make(octet, bits);
                return value;
            }
        }
    }
    return 0;
}

static uint32_t *sparse_values(struct sparse_node *sparse, node_link node)
{
    return (uint32_t *)(void *)&sparse->keys[forms[form_of(node)].capacity];
}

/* How many keys are below `key`. It has no branch that depends on them. */
static uint32_t sparse_rank(const struct sparse_node *sparse, node_link node, node_key key)
{
    const uint32_t last_line = (forms[form_of(node)].bytes - 1U) / CACHE_LINE;
    uint32_t low = 0;
    uint32_t span = sparse->count;

    for (uint32_t line = 1; line < 4; line++)
        __builtin_prefetch((const uint8_t *)sparse + (size_t)(line & last_line) * CACHE_LINE);
    if (span == 0)
        return 0;
    while (span > 1) {
        const uint32_t half = span / 2;

        low += sparse->keys[low + half - 1] < key ? half : 0;
        span -= half;
    }
    return low + (sparse->keys[low] < key);
}

uint32_t *node_find(const struct node_pool *pool, node_link node, node_key key)
{
    if (!node)
        return NULL;
    if (form_of(node) == FORM_DENSE) {
        uint32_t *place = dense_place(memory_of(pool, node), key);

        return *place ? place : NULL;
    }

    struct sparse_node *sparse = memory_of(pool, node);
    const uint32_t rank = sparse_rank(sparse, node, key);

    if (rank == sparse->count || sparse->keys[rank] != key)
        return NULL;
    return &sparse_values(sparse, node)[rank];
}

uint32_t node_longest(const struct node_pool *pool, node_link node, uint32_t octet, uint32_t bits)
{
    if (form_of(node) == FORM_DENSE)
        return dense_longest(memory_of(pool, node), octet, bits);

    struct sparse_node *sparse = memory_of(pool, node);

    /* Of the prefixes that cover one octet, the longer comes later. */
    for (uint32_t rank = sparse_rank(sparse, node, key_make(octet, bits) + 1); rank-- > 0;) {
        const node_key key = sparse->keys[rank];

        if (key_bits(key) <= bits && (key_octet(key) ^ octet) >> (8 - key_bits(key)) == 0)
            return sparse_values(sparse, node)[rank];
    }
    return 0;
}

uint32_t node_next(const struct node_pool *pool, node_link node, node_key *key)
{
    if (!node)
        return 0;
    if (form_of(node) == FORM_DENSE)
        return dense_next(memory_of(pool, node), key);

    struct sparse_node *sparse = memory_of(pool, node);
    const uint32_t rank = sparse_rank(sparse, node, *key);

    if (rank == sparse->count)
        return 0;
    *key = sparse->keys[rank];
    return sparse_values(sparse, node)[rank];
}

/* The node must have room. */
static void put(const struct node_pool *pool, node_link node, node_key key, uint32_t value)
{
    if (form_of(node) == FORM_DENSE) {
        *dense_place(memory_of(pool, node), key) = value;
    } else {
        struct sparse_node *sparse = memory_of(pool, node);
        uint32_t *values = sparse_values(sparse, node);
        uint32_t rank = sparse->count;

        for (; rank > 0 && sparse->keys[rank - 1] > key; rank--) {
            sparse->keys[rank] = sparse->keys[rank - 1];
            values[rank] = values[rank - 1];
        }
        sparse->keys[rank] = (uint16_t)key;
        values[rank] = value;
    }
    ++*count_of(pool, node);
}

static bool change_form(struct node_pool *pool, node_link *node, uint32_t form)
{
    const node_link reformed = allocate(pool, form);
    node_key key = 0;

    if (!reformed)
        return false;
    for (uint32_t value; (value = node_next(pool, *node, &key)) != 0; key++)
        put(pool, reformed, key, value);
    if (*node)
        release(pool, *node);
    *node = reformed;
    return true;
}

bool node_add(struct node_pool *pool, node_link *node, node_key key, uint32_t value)
{
    const bool full = !*node || *count_of(pool, *node) == forms[form_of(*node)].capacity;

    assert(value != 0 && !node_find(pool, *node, key));
    if (full && !change_form(pool, node, form_of(*node) + 1))
        return false;
    put(pool, *node, key, value);
    return true;
}

void node_remove(struct node_pool *pool, node_link *node, node_key key)
{
    const uint32_t form = form_of(*node);

    assert(node_find(pool, *node, key));
    if (form == FORM_DENSE) {
        *dense_place(memory_of(pool, *node), key) = 0;
    } else {
        struct sparse_node *sparse = memory_of(pool, *node);
        uint32_t *values = sparse_values(sparse, *node);

        for (uint32_t rank = sparse_rank(sparse, *node, key); rank + 1 < sparse->count; rank++) {
            sparse->keys[rank] = sparse->keys[rank + 1];
            values[rank] = values[rank + 1];
        }
    }

    const uint32_t count = --*count_of(pool, *node);

    if (count == 0) {
        release(pool, *node);
        *node = 0;
    } else if (count <= forms[form - 1].capacity / 2U) {
        /* Without memory the node simply stays as large as it is. */
        change_form(pool, node, form - 1);
    }
}
