/* Allocation for the growing arrays of list.h. */
#include "list.h"

#include <string.h>

#include "../common/output.h"

static void *or_exit(void *memory)
{
    if (!memory) {
        message("rtmhost: out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate_zeroed(size_t size)
{
    return or_exit(calloc(1, size));
}

/* A list always has room up to the next power of two, so it need not store its capacity. */
void *list_grow(void *items, size_t count, size_t item_size)
{
    if (count == 0)
        items = or_exit(realloc(items, item_size));
    else if ((count & (count - 1)) == 0)
        items = or_exit(count < SIZE_MAX / 2 / item_size ? realloc(items, 2 * count * item_size)
                                                         : NULL);
    memset((uint8_t *)items + count * item_size, 0, item_size);
    return items;
}

void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    const uint8_t *source = data;

    for (size_t i = 0; i < size; i++)
        *LIST_ADD(bytes) = source[i];
}

bool bytes_equal(const struct bytes *a, const struct bytes *b)
{
    return a->count == b->count && (a->count == 0 || memcmp(a->at, b->at, a->count) == 0);
}
