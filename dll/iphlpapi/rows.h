/*
 * The rows of an answer, converted as they arrive. They lie in one block of the process's heap, so
 * that it can be handed to the caller as a table, which Wine's FreeMibTable can free too.
 */
#ifndef IPHLPAPI_ROWS_H
#define IPHLPAPI_ROWS_H

#include "item.h"

struct row_format {
    size_t header_size; /* the block starts with the count, if this is not 0 */
    size_t row_size;
    void (*convert)(const union item *item, void *row); /* NULL keeps the item as it is */
};

struct rows {
    enum helper_kind kind;
    struct row_format format;
    uint8_t *block;
    uint32_t count;
    uint32_t capacity;
    bool incomplete; /* for want of memory */
};

static inline struct rows rows_of(enum helper_kind kind)
{
    return (struct rows){.kind = kind, .format.row_size = item_size(kind)};
}

static inline void *rows_at(const struct rows *rows, uint32_t position)
{
    return rows->block + rows->format.header_size + position * rows->format.row_size;
}

/* The bytes that the header and the rows take. */
size_t rows_size(const struct rows *rows);
void rows_add(struct rows *rows, const union item *item);
void rows_sort(struct rows *rows, int (*order)(const void *first, const void *second));
/* Writes the header, and gives the block back what it does not need. False if it is incomplete. */
bool rows_finish(struct rows *rows);
/* They can be filled again. */
void rows_free(struct rows *rows);

#endif
