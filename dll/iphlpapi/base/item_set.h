/* Routes, interfaces or addresses, with at most one for each key. */
#ifndef IPHLPAPI_BASE_ITEM_SET_H
#define IPHLPAPI_BASE_ITEM_SET_H

#include "rows.h"

/* The rows are in the order in which they were added, until one is removed. */
struct item_set {
    struct rows rows;
    uint32_t *slots;     /* a hash table of positions in the rows, each plus one */
    uint32_t slot_count; /* 0, or a power of two */
};

/* A row begins with its item. What follows that, up to `row_size`, is the caller's. */
struct item_set item_set_of(enum helper_kind kind, size_t row_size);
/* A freed set can be filled again. */
void item_set_free(struct item_set *set);

/* The row that has the item's key, or NULL. It stays where it is until the set changes. */
void *item_set_find(const struct item_set *set, const void *item);
/* Copies the row, unless its key is taken. Without memory for it, the rows become incomplete. */
void item_set_add(struct item_set *set, const void *row);
/* Takes a row of the set. The last row moves into its place. */
void item_set_remove(struct item_set *set, void *row);

#endif
