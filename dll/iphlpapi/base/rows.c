#include "rows.h"

#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "lib/os/os.h"

enum {
    /* Untouched pages cost nothing, whereas copying a large table costs as much as making it. */
    GROWTH = 32,
    FIRST_CAPACITY = 2,
    MOST_BYTES = INT32_MAX,
};

size_t rows_size(const struct rows *rows)
{
    return rows->format.header_size + rows->count * rows->format.row_size;
}

static bool resize(struct rows *rows, uint64_t capacity)
{
    const uint64_t size = rows->format.header_size + capacity * rows->format.row_size;
    uint8_t *block = size <= MOST_BYTES ? HeapAlloc(GetProcessHeap(), 0, (size_t)size) : NULL;

    if (!block)
        return false;
    if (rows->block)
        memcpy(block, rows->block, rows_size(rows));
    os_free(rows->block);
    rows->block = block;
    rows->capacity = (uint32_t)capacity;
    return true;
}

static bool grow(struct rows *rows)
{
    uint64_t more = rows->block ? (uint64_t)rows->capacity * (GROWTH - 1) : FIRST_CAPACITY;

    for (; !rows->incomplete && !resize(rows, rows->capacity + more); more /= 2)
        rows->incomplete = more <= rows->capacity / 4;
    return !rows->incomplete;
}

void rows_add(struct rows *rows, const void *item)
{
    if (rows->count == rows->capacity && !grow(rows))
        return;

    void *row = rows_at(rows, rows->count++);

    if (rows->format.convert)
        rows->format.convert(item, row);
    else
        memcpy(row, item, rows->format.row_size);
}

void rows_sort(struct rows *rows, int (*order)(const void *first, const void *second))
{
    if (rows->count > 1)
        qsort(rows_at(rows, 0), rows->count, rows->format.row_size, order);
}

bool rows_finish(struct rows *rows)
{
    if (rows->incomplete || rows->format.header_size == 0)
        return !rows->incomplete;
    if (!rows->block && !grow(rows))
        return false;
    memset(rows->block, 0, rows->format.header_size);
    memcpy(rows->block, &rows->count, sizeof rows->count);
    /* An empty table keeps room for the one row that its type declares. */
    if (rows->count > 0) {
        /* cppcheck-suppress leakReturnValNotUsed ; the block stays where it is */
        HeapReAlloc(GetProcessHeap(), HEAP_REALLOC_IN_PLACE_ONLY, rows->block, rows_size(rows));
        rows->capacity = rows->count;
    }
    return true;
}

void rows_free(struct rows *rows)
{
    os_free(rows->block);
    *rows = rows_with_format(rows->answer.kind, rows->format);
}

static void add_item(struct answer *answer, const union helper_item *item)
{
    rows_add((struct rows *)answer, item);
}

static void clear_items(struct answer *answer)
{
    rows_free((struct rows *)answer);
}

struct rows rows_with_format(enum helper_kind kind, struct row_format format)
{
    return (struct rows){.answer = {kind, add_item, clear_items}, .format = format};
}

struct rows rows_of(enum helper_kind kind)
{
    return rows_with_format(kind, (struct row_format){.row_size = helper_item_size(kind)});
}
