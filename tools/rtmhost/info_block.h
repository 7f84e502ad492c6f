/* The router's info blocks (rtinfo.h): a table of contents, then each entry's data. */
#ifndef RTMHOST_INFO_BLOCK_H
#define RTMHOST_INFO_BLOCK_H

#include "../common/text.h"
#include "list.h"

struct info_entry {
    uint32_t type; /* a protocol id, or one of the manager's types in ipinfoid.h */
    uint32_t item_size;
    uint32_t item_count;
    const uint8_t *data; /* borrowed, and perhaps not aligned */
};

struct info_entries {
    LIST_OF(struct info_entry);
};

/* An empty `block` has no entries. Leaves `entries` empty if the block is malformed. */
bool info_block_parse(const struct bytes *block, struct info_entries *entries,
                      struct problem *problem);

struct bytes info_block_build(const struct info_entries *entries);

size_t info_entry_size(const struct info_entry *entry);

#endif
