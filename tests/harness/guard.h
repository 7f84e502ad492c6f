/* Buffers that end where an inaccessible page begins, so that touching one byte more is a crash. */
#ifndef HARNESS_GUARD_H
#define HARNESS_GUARD_H

#include <stddef.h>

/* Filled with 0xcc, and aligned only as far as `size` is. Aborts if there is no memory. */
void *guarded_alloc(size_t size);
void *guarded_copy(const void *bytes, size_t size);
void guarded_free(void *buffer, size_t size);

#endif
