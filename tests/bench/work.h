/* The work that every table is given. It is laid out in the order of use, so that the driver adds
 * no cache misses of its own. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "harness/networks.h"

enum {
    LOOKUPS = 1000000,
};

struct lookup {
    struct network address;
    uint8_t answer;
};

struct deletion {
    struct network network;
    uint32_t added_as;
};

struct work {
    struct networks networks;
    uint32_t count;
    struct network *adds;       /* every network, in a random order */
    struct deletion *deletions; /* in another */
    struct lookup *lookups;     /* NULL until planned */
    uint64_t total_length;
};

/* Of one family of a route file, or with NULL of a synthetic table. The count may be 0. */
struct work work_plan(uint32_t address_bits, const char *path);
/* Random addresses inside random networks, with the oracle's answers. */
void work_plan_lookups(struct work *work);
void work_free(struct work *work);

#endif
