/*
 * Objects of one size, of which there may be millions. Compared with malloc, a pool saves a header
 * on each, keeps each within its own cache lines, and lets a large table have huge pages.
 */
#ifndef RTM_RUN_BASE_POOL_H
#define RTM_RUN_BASE_POOL_H

#include "rtm-run/base/common.h"

/* Empty when zeroed. Its memory is reused, and never given back. */
struct pool {
    struct free_object *free;
    uint8_t *unused;
    size_t unused_bytes;
    size_t total_bytes;
};

/* Gives a zeroed object. The size must be the same in every call. */
__attribute__((returns_nonnull)) void *pool_take(struct pool *pool, size_t size);
void pool_give(struct pool *pool, void *object);

#endif
