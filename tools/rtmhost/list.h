/* Growing arrays. rtmhost's own data is small, so running out of memory for it ends the program. */
#ifndef RTMHOST_LIST_H
#define RTMHOST_LIST_H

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

#define LIST_CLEAR(list) (free((list)->at), (list)->at = NULL, (list)->count = 0)

struct bytes {
    LIST_OF(uint8_t);
};

void *list_grow(void *items, size_t count, size_t item_size);
void *allocate_zeroed(size_t size);

void bytes_append(struct bytes *bytes, const void *data, size_t size);
bool bytes_equal(const struct bytes *a, const struct bytes *b);

#endif
