/*
 * The dense form of trie node: an allotment table, after Knuth and Hariguchi.
 *
 * The prefixes of a byte are numbered as a binary heap: the two of one bit from 2, those of eight
 * bits from 256. Each place holds the value of the longest prefix that covers it, so a longest
 * match is a single read. Values differ, so a prefix is present just where a place differs from its
 * parent.
 */
#ifndef CORE_TRIE_DENSE_H
#define CORE_TRIE_DENSE_H

#include "core/trie/node.h"

enum {
    DENSE_FIRST_LEAF = 256,
    DENSE_FIRST_CHILD = 512,
};

/* The count takes place 0, and place 1 stays empty. Only a branch has the children's places. */
struct dense_node {
    uint32_t *places;
    bool is_branch;
};

/* A position is a place. The heap's root holds no prefix, and stands for the end. */
enum {
    POSITION_END = 1,
    POSITION_FIRST = 2,
};

static inline uint32_t *count_of(struct dense_node node)
{
    return node.places;
}

static inline uint32_t prefix_place(uint32_t octet, uint32_t bits)
{
    return (DENSE_FIRST_LEAF + octet) >> (8 - bits);
}

static inline uint32_t place_of(node_key key)
{
    if (key_bits(key) == KEY_CHILD)
        return DENSE_FIRST_CHILD + key_octet(key);
    return prefix_place(key_octet(key), key_bits(key));
}

static inline node_key key_of(uint32_t place)
{
    const uint32_t bits = 31 - (uint32_t)__builtin_clz(place);

    return bits == KEY_CHILD ? key_make(place - DENSE_FIRST_CHILD, KEY_CHILD)
                             : key_make((place << (8 - bits)) - DENSE_FIRST_LEAF, bits);
}

/* What follows a place and all that it covers. */
static inline uint32_t place_beyond(uint32_t place)
{
    return (place + 1) >> __builtin_ctz(place + 1);
}

static inline uint32_t place_after(struct dense_node node, uint32_t place)
{
    if (place < DENSE_FIRST_LEAF)
        return 2 * place;
    if (place >= DENSE_FIRST_CHILD)
        return place_beyond(place - DENSE_FIRST_LEAF);
    return node.is_branch ? place + DENSE_FIRST_LEAF : place_beyond(place);
}

static inline bool is_present(struct dense_node node, uint32_t place)
{
    if (place >= DENSE_FIRST_CHILD)
        return node.is_branch && node.places[place] != 0;
    return node.places[place] != node.places[place / 2];
}

static inline struct node_match dense_match(struct dense_node node, node_key key)
{
    if (key_bits(key) != KEY_CHILD)
        return (struct node_match){node.places[place_of(key)], 0};
    return (struct node_match){node.places[prefix_place(key_octet(key), 8)],
                               node.is_branch ? node.places[place_of(key)] : 0};
}

static inline uint32_t *dense_find(struct dense_node node, node_key key)
{
    return is_present(node, place_of(key)) ? &node.places[place_of(key)] : NULL;
}

/* Gives a prefix's place a new value, and with it each place below that had the same. */
static inline void allot(struct dense_node node, uint32_t place, uint32_t value)
{
    const uint32_t replaced = node.places[place];

    node.places[place] = value;
    for (uint32_t first = 2 * place, count = 2; first < DENSE_FIRST_CHILD; first *= 2, count *= 2) {
        for (uint32_t at = first; at < first + count; at++)
            node.places[at] = node.places[at] == replaced ? value : node.places[at];
    }
}

static inline void dense_add(struct dense_node node, node_key key, uint32_t value)
{
    allot(node, place_of(key), value);
    ++*count_of(node);
}

static inline void dense_remove(struct dense_node node, node_key key)
{
    const uint32_t place = place_of(key);

    allot(node, place, place < DENSE_FIRST_CHILD ? node.places[place / 2] : 0);
    --*count_of(node);
}

static inline node_position dense_seek(struct dense_node node, node_key key, bool inclusive)
{
    if (key == 0)
        return POSITION_FIRST;
    return inclusive ? place_of(key) : place_after(node, place_of(key));
}

/* The value is always written, and kept only if present: a branch would be a coin toss. */
static inline uint32_t *read_prefix(struct dense_node node, uint32_t place, uint32_t *next)
{
    const uint32_t value = node.places[place];
    const uint32_t inherited = node.places[place / 2];

    *next = value;
    return next + (value != inherited);
}

/* A prefix of six bits and the six that it covers, which are most of all places. */
static inline uint32_t *read_seven(struct dense_node node, uint32_t place, uint32_t *next)
{
    next = read_prefix(node, place, next);
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 2; half++) {
        next = read_prefix(node, 2 * place + half, next);
        next = read_prefix(node, 4 * place + 2 * half, next);
        next = read_prefix(node, 4 * place + 2 * half + 1, next);
    }
    return next;
}

static inline uint32_t dense_read(struct dense_node node, node_position *position,
                                  struct value_sink *sink)
{
    uint32_t *next = sink->next;
    uint32_t place = *position;
    uint32_t child = 0;

    while (place != POSITION_END && next != sink->end && !child) {
        if (place / 64 == 1 && !node.is_branch && sink->end - next >= 7) {
            next = read_seven(node, place, next);
            place = place_beyond(place);
            continue;
        }
        if (place >= DENSE_FIRST_CHILD)
            child = node.places[place];
        else
            next = read_prefix(node, place, next);
        place = place_after(node, place);
    }
    sink->next = next;
    *position = place;
    return child;
}

/* The value at the first position from *position on that has one, and its key; 0 at the end. */
static inline uint32_t dense_entry(struct dense_node node, node_position *position, node_key *key)
{
    while (*position != POSITION_END) {
        const uint32_t place = *position;

        *position = place_after(node, place);
        if (is_present(node, place)) {
            *key = key_of(place);
            return node.places[place];
        }
    }
    return 0;
}

#endif
