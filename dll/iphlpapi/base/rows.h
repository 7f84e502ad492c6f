/*
 * The rows of an answer, converted as they arrive. They lie in one block of the process's heap, so
 * that it can be handed to the caller as a table, which Wine's FreeMibTable can free too.
 */
#ifndef IPHLPAPI_BASE_ROWS_H
#define IPHLPAPI_BASE_ROWS_H

#include "lib/base/order.h"
#include "lib/wire/client.h"

struct row_format {
    size_t header_size; /* the block starts with the count, if this is not 0 */
    size_t row_size;
    void (*convert)(const union helper_item *item, void *row); /* NULL keeps the item as it is */
};

struct rows {
    struct answer answer; /* first, so that the two have one address */
    struct row_format format;
    uint8_t *block;
    uint32_t count;
    uint32_t capacity;
    bool incomplete; /* for want of memory */
};

struct rows rows_with_format(enum helper_kind kind, struct row_format format);
/* Rows that are the items themselves. */
struct rows rows_of(enum helper_kind kind);

static inline void *rows_at(const struct rows *rows, uint32_t position)
{
    return rows->block + rows->format.header_size + position * rows->format.row_size;
}

/* The bytes that the header and the rows take. */
size_t rows_size(const struct rows *rows);
/* The item need only be as large as its kind. */
void rows_add(struct rows *rows, const void *item);
void rows_sort(struct rows *rows, int (*order)(const void *first, const void *second));
/* Writes the header, and frees the spare room. False if the rows are incomplete. */
bool rows_finish(struct rows *rows);
/* Freed rows can be filled again. */
void rows_free(struct rows *rows);

#endif
