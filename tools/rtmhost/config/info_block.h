/* The router's info blocks as lists of entries. dll/lib/router/block.h has the format. */
#ifndef RTMHOST_CONFIG_INFO_BLOCK_H
#define RTMHOST_CONFIG_INFO_BLOCK_H

#include "lib/base/array.h"
#include "lib/router/block.h"
#include "lib/text/text.h"

struct info_entries {
    ARRAY_OF(struct info_entry);
};

/* An empty `block` is sound. */
bool info_block_check(const struct bytes *block, struct problem *problem);

/* The block must be sound, and the entries point into it. */
struct info_entries info_block_entries(const struct bytes *block);

struct bytes info_block_build(const struct info_entries *entries);

/* Puts `entries`, which may be none, in the place of all those of their type in a sound block. */
void info_block_replace(struct bytes *block, uint32_t type, const struct info_entry entries[],
                        size_t count);

size_t info_entry_size(const struct info_entry *entry);

/* A protocol's data is the entry's first item. */
struct bytes info_entry_data(const struct info_entry *entry);

/* Whether the type is one of the manager's own, and so not a protocol id. */
bool is_manager_type(uint32_t type);

#endif
