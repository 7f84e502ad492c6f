/* Growing arrays. rtmhost's own data is small, so running out of memory for it ends the program. */
#ifndef LIB_BASE_ARRAY_H
#define LIB_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The members of a list, which is empty when zeroed. */
#define LIST_OF(type)                                  \
    type *at; /* NOLINT(bugprone-macro-parentheses) */ \
    size_t count

/* Appends a zeroed item and points at it. Earlier items may move. */
#define LIST_ADD(list)                                                      \
    ((list)->at = list_grow((list)->at, (list)->count, sizeof *(list)->at), \
     &(list)->at[(list)->count++])

/* Makes `list` a new list with the items of `source`, which are copied as they are. */
#define LIST_COPY(list, source)                                                 \
    ((list)->at = list_copy((source)->at, (source)->count, sizeof *(list)->at), \
     (list)->count = (source)->count)

#define LIST_CLEAR(list) (free((list)->at), (list)->at = NULL, (list)->count = 0)

struct bytes {
    LIST_OF(uint8_t);
};

void *list_grow(void *items, size_t count, size_t item_size);
void *list_copy(const void *items, size_t count, size_t item_size);
void *allocate_zeroed(size_t size);

_Noreturn void exit_for_lack_of_memory(void);

/* Appends `size` bytes for the caller to fill, and points at them. */
uint8_t *bytes_extend(struct bytes *bytes, size_t size);
struct bytes bytes_copy(const struct bytes *bytes);
void bytes_append(struct bytes *bytes, const void *data, size_t size);
bool bytes_equal(const struct bytes *a, const struct bytes *b);

#endif
