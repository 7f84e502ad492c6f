/* A prefix is an address and the number of its bits that count. One type serves both families. */
#ifndef CORE_TRIE_PREFIX_H
#define CORE_TRIE_PREFIX_H

#include <stdbool.h>
#include <stdint.h>

enum {
    IPV4_BYTES = 4,
    IPV6_BYTES = 16,
};

/* In network order. Every bit past `length` is zero. */
struct prefix {
    uint8_t bytes[IPV6_BYTES];
    uint8_t length;
};

/* Reads `size` bytes, and clears the bits past `length`. */
void prefix_make(struct prefix *prefix, const uint8_t *address, uint32_t size, uint32_t length);
bool prefix_covers(const struct prefix *prefix, const uint8_t *address);
bool prefix_equal(const struct prefix *a, const struct prefix *b);

#endif
