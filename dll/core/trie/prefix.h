/* The key of a trie. Its table knows the family, so unlike `struct prefix` it does not hold one. */
#ifndef CORE_TRIE_PREFIX_H
#define CORE_TRIE_PREFIX_H

#include "lib/net/prefix.h"

/* In network order. Every bit past `length` is zero. */
struct trie_prefix {
    uint8_t bytes[IPV6_BYTES];
    uint8_t length;
};

/* Reads `size` bytes, and clears the bits past `length`. */
void trie_prefix_make(struct trie_prefix *prefix, const uint8_t *address, uint32_t size,
                      uint32_t length);
bool trie_prefix_covers(const struct trie_prefix *prefix, const uint8_t *address);
bool trie_prefix_equal(const struct trie_prefix *a, const struct trie_prefix *b);

#endif
