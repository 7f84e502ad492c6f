/*
 * Growing arrays of any type. A struct gets its members `at` and `count` from ARRAY_OF. Running out
 * of memory ends the process, so these are for programs: a DLL must report that to its caller.
 */
#ifndef LIB_BASE_ARRAY_H
#define LIB_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The members of an array, which is empty when zeroed. */
#define ARRAY_OF(type)                                 \
    type *at; /* NOLINT(bugprone-macro-parentheses) */ \
    size_t count

/* Appends a zeroed item and points at it. Earlier items may move. */
#define ARRAY_ADD(array)                                                         \
    ((array)->at = array_grow((array)->at, (array)->count, sizeof *(array)->at), \
     &(array)->at[(array)->count++])

/* Makes `array` a new array with the items of `source`, which are copied as they are. */
#define ARRAY_COPY(array, source)                                                  \
    ((array)->at = array_copy((source)->at, (source)->count, sizeof *(array)->at), \
     (array)->count = (source)->count)

#define ARRAY_CLEAR(array) (free((array)->at), (array)->at = NULL, (array)->count = 0)

struct bytes {
    ARRAY_OF(uint8_t);
};

void *array_grow(void *items, size_t count, size_t item_size);
void *array_copy(const void *items, size_t count, size_t item_size);

/* Returns what an allocation gave, or ends the process if that is NULL. */
void *or_exit(void *memory);
void *allocate_zeroed(size_t size);

/* Appends `size` bytes for the caller to fill, and points at them. */
uint8_t *bytes_extend(struct bytes *bytes, size_t size);
struct bytes bytes_copy(const struct bytes *bytes);
void bytes_append(struct bytes *bytes, const void *data, size_t size);
bool bytes_equal(const struct bytes *a, const struct bytes *b);

#endif
