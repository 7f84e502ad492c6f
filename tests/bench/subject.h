/* A routing table under measurement. Each benchmark program is linked with one. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "harness/networks.h"

enum {
    WALK_BATCH = 64,
};

struct subject_traits {
    const char *name;
    bool only_looks_up; /* it is neither walked nor emptied */
};

extern const struct subject_traits subject_traits;

/* What comes before there is a table. Memory that is touched here is not the table's. */
void subject_start(const struct networks *networks);
void subject_open(const struct networks *networks);
/* `index` tells the network's place in the order of adding. */
void subject_add(uint32_t index, const struct network *network);
void subject_delete(uint32_t index, const struct network *network);
/* The length of the longest match. */
uint32_t subject_lookup(const struct network *address);
/* Visits every prefix in the table's own order, and gives the sum of their lengths. A table that
 * hands out batches is asked for `batch_size` at a time, which is at most WALK_BATCH. */
uint64_t subject_walk(uint32_t batch_size);
void subject_close(void);

#endif
