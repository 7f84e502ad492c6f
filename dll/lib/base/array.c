/* Allocation for the growing arrays of array.h. */
#include "lib/base/array.h"

#include <stdio.h>
#include <string.h>

void *or_exit(void *memory)
{
    if (!memory) {
        (void)fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate_zeroed(size_t size)
{
    return or_exit(calloc(1, size));
}

/* An array always has room up to the next power of two, so it need not store its capacity. */
void *array_grow(void *items, size_t count, size_t item_size)
{
    if (count == 0)
        items = or_exit(realloc(items, item_size));
    else if ((count & (count - 1)) == 0)
        items = or_exit(count < SIZE_MAX / 2 / item_size ? realloc(items, 2 * count * item_size)
                                                         : NULL);
    memset((uint8_t *)items + count * item_size, 0, item_size);
    return items;
}

static size_t room_for(size_t count)
{
    size_t room = 1;

    while (room < count)
        room *= 2;
    return room;
}

void *array_copy(const void *items, size_t count, size_t item_size)
{
    return count > 0 ? memcpy(or_exit(calloc(room_for(count), item_size)), items, count * item_size)
                     : NULL;
}

uint8_t *bytes_extend(struct bytes *bytes, size_t size)
{
    const size_t start = bytes->count;

    if (size > SIZE_MAX / 2 - start)
        or_exit(NULL);
    bytes->count += size;

    const size_t room = room_for(bytes->count);
    if (start <= room / 2)
        bytes->at = or_exit(realloc(bytes->at, room));
    return &bytes->at[start];
}

void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    if (size > 0)
        memcpy(bytes_extend(bytes, size), data, size);
}

struct bytes bytes_copy(const struct bytes *bytes)
{
    struct bytes copy = {0};

    bytes_append(&copy, bytes->at, bytes->count);
    return copy;
}

bool bytes_equal(const struct bytes *a, const struct bytes *b)
{
    return a->count == b->count && (a->count == 0 || memcmp(a->at, b->at, a->count) == 0);
}
