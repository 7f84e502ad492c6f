/*
 * Whole tables of prefixes for tests and the benchmark, and an oracle over them. The oracle is a
 * sorted array searched once for each length, and shares no code with the library.
 */
#ifndef HARNESS_NETWORKS_H
#define HARNESS_NETWORKS_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/random.h"

struct network {
    uint8_t bytes[16];
    uint8_t length;
};

/* Sorted by address and then length, without duplicates. */
struct networks {
    uint32_t address_bits; /* 32 or 128 */
    uint32_t count;
    struct network *items;
    bool has_length[129];
};

/* Zeroed. Ends the program if there is no memory. */
void *must_allocate(size_t count, size_t size);

int network_compare(const struct network *a, const struct network *b);
/* The network of that length around an address. */
struct network network_around(const struct network *address, uint32_t length);
/* An address inside the network, with its host bits taken from `host`. */
struct network network_address(const struct network *network, uint32_t address_bits,
                               const uint8_t host[16]);
struct network network_random_address(const struct network *network, uint32_t address_bits,
                                      struct random *random);

/* Restores the order after `items` was filled or thinned. */
void networks_settle(struct networks *networks);
/* Roughly the Internet's mix of lengths and nesting. A few of `count` are lost as duplicates. */
struct networks networks_generate(uint32_t address_bits, uint32_t count, uint64_t seed);
/* The prefixes of one family that begin the file's lines. Ends the program on a bad file. */
struct networks networks_read(const char *path, uint32_t address_bits);
/* The numbers below `count` in a random order. The caller frees them. */
uint32_t *shuffled_indexes(uint32_t count, struct random *random);

/* The longest network of at most `length` bits around the address, or NULL. */
const struct network *oracle_longest(const struct networks *networks, const struct network *address,
                                     uint32_t length);

#endif
