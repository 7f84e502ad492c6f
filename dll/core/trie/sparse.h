/*
 * The sparse forms of trie node: a count, then arrays of octets, masks and values, in the order of
 * the keys. A search compares sixteen entries at a time, with no branch that depends on them.
 */
#ifndef CORE_TRIE_SPARSE_H
#define CORE_TRIE_SPARSE_H

#include <string.h>

#include "core/base/hints.h"
#include "core/trie/node.h"

/* The capacity is even and at least 4, so values are aligned and a search stays inside the node. */
struct sparse_node {
    uint32_t *count;
    uint32_t capacity;
};

enum {
    LANES = 16,
    /* Every prefix has its first bit, so in a mask that bit is free to mark a child. */
    MASK_CHILD = 0x80,
    CACHE_LINE = 64,
    ENTRY_BYTES = 6,
};

typedef uint8_t lanes __attribute__((vector_size(LANES)));
/* Bit i stands for entry i. */
typedef uint64_t entry_set;

/* By a key's bits. They rise with it, so that entries sort by octet and mask. */
static const uint8_t mask_for[] = {0, 0x00, 0x40, 0x60, 0x70, 0x78, 0x7c, 0x7e, 0x7f, 0xff};

static inline uint8_t *octets_of(struct sparse_node node)
{
    return (uint8_t *)(node.count + 1);
}

static inline uint8_t *masks_of(struct sparse_node node)
{
    return octets_of(node) + node.capacity;
}

static inline uint32_t *values_of(struct sparse_node node)
{
    return node.count + 1 + node.capacity / 2;
}

static inline lanes load_lanes(const uint8_t *bytes)
{
    lanes loaded;

    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* Bit i is the top bit of lane i. */
static inline entry_set top_bits(lanes bytes)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(LANES))))bytes);
#else
    entry_set bits = 0;

    for (uint32_t lane = 0; lane < LANES; lane++)
        bits |= (entry_set)(bytes[lane] >> 7) << lane;
    return bits;
#endif
}

static inline entry_set in_use(struct sparse_node node)
{
    return ((entry_set)1 << *node.count) - 1;
}

/* The set must not be empty. */
static inline uint32_t last_of(entry_set entries)
{
    return 63 ^ (uint32_t)__builtin_clzll(entries);
}

/* The value that a search will want may lie in any line: fetch them together. Left as a
 * function, this would be dropped as having no effect. */
static ALWAYS_INLINE void prefetch_values(struct sparse_node node)
{
    const uint32_t last_line = node.capacity * ENTRY_BYTES / CACHE_LINE;

#pragma GCC unroll 3
    for (uint32_t line = 1; line < 4; line++)
        __builtin_prefetch((uint8_t *)node.count + (size_t)(line & last_line) * CACHE_LINE);
}

/* Adds those of the sixteen entries from `first` on that cover the key, and that are children. */
static ALWAYS_INLINE void match_lanes(struct sparse_node node, node_key key, uint32_t first,
                                      entry_set *covering, entry_set *children)
{
    const uint8_t octet = (uint8_t)key_octet(key);
    const uint8_t too_long = (uint8_t)~mask_for[key_bits(key)];
    const lanes masks = load_lanes(masks_of(node) + first);
    const lanes differing = (load_lanes(octets_of(node) + first) ^ octet) & (masks | MASK_CHILD);

    *covering |= top_bits((lanes)((differing | (masks & too_long)) == 0)) << first;
    *children |= top_bits(masks) << first;
}

static inline struct node_match sparse_match(struct sparse_node node, node_key key)
{
    entry_set covering = 0;
    entry_set children = 0;

    match_lanes(node, key, 0, &covering, &children);
    if (node.capacity > LANES) {
        __builtin_prefetch((uint8_t *)node.count + CACHE_LINE);
        match_lanes(node, key, LANES, &covering, &children);
    }
    if (node.capacity > 2 * LANES) {
        __builtin_prefetch((uint8_t *)node.count + 2 * CACHE_LINE);
        __builtin_prefetch((uint8_t *)node.count + 3 * CACHE_LINE);
        match_lanes(node, key, 2 * LANES, &covering, &children);
    }
    covering &= in_use(node);

    /* Of the prefixes that cover one octet, the longer comes later, and the child last. */
    const entry_set prefixes = covering & ~children;
    const uint32_t longest = values_of(node)[last_of(prefixes | 1)];

    return (struct node_match){prefixes ? longest : 0,
                               (covering & children) ? values_of(node)[last_of(covering)] : 0};
}

/* The key's entry, or none. */
static inline entry_set entry_for(struct sparse_node node, node_key key)
{
    const uint8_t octet = (uint8_t)key_octet(key);
    const uint8_t mask = mask_for[key_bits(key)];
    entry_set equal = 0;
    uint32_t first = 0;

    prefetch_values(node);
    do {
        equal |= top_bits((lanes)((load_lanes(octets_of(node) + first) == octet) &
                                  (load_lanes(masks_of(node) + first) == mask)))
                 << first;
    } while ((first += LANES) < node.capacity);
    return equal & in_use(node);
}

static inline uint32_t *sparse_find(struct sparse_node node, node_key key)
{
    const entry_set entry = entry_for(node, key);

    return entry ? &values_of(node)[last_of(entry)] : NULL;
}

static inline uint32_t order_of_key(node_key key)
{
    return key_octet(key) << 8 | mask_for[key_bits(key)];
}

static inline uint32_t order_of_entry(struct sparse_node node, uint32_t entry)
{
    return (uint32_t)octets_of(node)[entry] << 8 | masks_of(node)[entry];
}

static inline void copy_entry(struct sparse_node node, uint32_t to, uint32_t from)
{
    octets_of(node)[to] = octets_of(node)[from];
    masks_of(node)[to] = masks_of(node)[from];
    values_of(node)[to] = values_of(node)[from];
}

static inline void sparse_add(struct sparse_node node, node_key key, uint32_t value)
{
    const uint32_t order = order_of_key(key);
    uint32_t entry = (*node.count)++;

    for (; entry > 0 && order_of_entry(node, entry - 1) > order; entry--)
        copy_entry(node, entry, entry - 1);
    octets_of(node)[entry] = (uint8_t)key_octet(key);
    masks_of(node)[entry] = mask_for[key_bits(key)];
    values_of(node)[entry] = value;
}

static inline void sparse_remove(struct sparse_node node, node_key key)
{
    const uint32_t removed = last_of(entry_for(node, key));
    const uint32_t count = --*node.count;

    for (uint32_t entry = removed; entry < count; entry++)
        copy_entry(node, entry, entry + 1);
}

static inline node_position sparse_seek(struct sparse_node node, node_key key, bool inclusive)
{
    const uint32_t least = order_of_key(key) + !inclusive;
    uint32_t entry = 0;

    while (entry < *node.count && order_of_entry(node, entry) < least)
        entry++;
    return entry;
}

static inline uint32_t sparse_read(struct sparse_node node, node_position *position,
                                   struct value_sink *sink)
{
    while (*position < *node.count && !sink_is_full(sink)) {
        const uint32_t entry = (*position)++;

        if (masks_of(node)[entry] & MASK_CHILD)
            return values_of(node)[entry];
        *sink->next++ = values_of(node)[entry];
    }
    return 0;
}

/* The value at *position, which moves on, and its key; 0 at the end. */
static inline uint32_t sparse_entry(struct sparse_node node, node_position *position, node_key *key)
{
    if (*position == *node.count)
        return 0;

    const uint32_t entry = (*position)++;
    uint32_t bits = KEY_CHILD;

    while (mask_for[bits] != masks_of(node)[entry])
        bits--;
    *key = key_make(octets_of(node)[entry], bits);
    return values_of(node)[entry];
}

static inline bool sparse_has_children(struct sparse_node node)
{
    uint8_t masks = 0;

    for (uint32_t entry = 0; entry < *node.count; entry++)
        masks |= masks_of(node)[entry];
    return masks & MASK_CHILD;
}

#endif
