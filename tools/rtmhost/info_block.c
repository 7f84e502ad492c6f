/* Takes info blocks apart and builds them. They come from the registry, so no size is trusted. */
#include "info_block.h"

#include <string.h>
#include <windows.h>

#include <rtinfo.h>

enum {
    HEADER_SIZE = offsetof(RTR_INFO_BLOCK_HEADER, TocEntry)
};

size_t info_entry_size(const struct info_entry *entry)
{
    return (size_t)entry->item_size * entry->item_count;
}

bool info_block_parse(const struct bytes *block, struct info_entries *entries,
                      struct problem *problem)
{
    RTR_INFO_BLOCK_HEADER header = {0};

    *entries = (struct info_entries){0};
    if (block->count == 0)
        return true;
    if (block->count < HEADER_SIZE)
        return fail(problem, "it is shorter than a block's header");
    memcpy(&header, block->at, HEADER_SIZE);
    if (header.Version != RTR_INFO_BLOCK_VERSION)
        return fail(problem, "its version is %lu, not 1", header.Version);
    if (header.Size > block->count)
        return fail(problem, "it is shorter than the %lu bytes that it claims", header.Size);
    if (HEADER_SIZE + (uint64_t)header.TocEntriesCount * sizeof(RTR_TOC_ENTRY) > header.Size)
        return fail(problem, "its table of contents overruns its size");

    for (size_t i = 0; i < header.TocEntriesCount; i++) {
        RTR_TOC_ENTRY entry;
        memcpy(&entry, &block->at[HEADER_SIZE + i * sizeof entry], sizeof entry);

        const uint64_t size = (uint64_t)entry.InfoSize * entry.Count;
        if (size > 0 && entry.Offset + size > header.Size) {
            LIST_CLEAR(entries);
            return fail(problem, "its entry of type 0x%lx overruns its size", entry.InfoType);
        }
        *LIST_ADD(entries) = (struct info_entry){entry.InfoType, entry.InfoSize, entry.Count,
                                                 &block->at[size > 0 ? entry.Offset : 0]};
    }
    return true;
}

static void pad(struct bytes *block)
{
    while (block->count % ALIGN_SIZE != 0)
        *LIST_ADD(block) = 0;
}

struct bytes info_block_build(const struct info_entries *entries)
{
    struct bytes block = {0};

    do
        *LIST_ADD(&block) = 0;
    while (block.count < HEADER_SIZE + entries->count * sizeof(RTR_TOC_ENTRY));
    pad(&block);
    for (size_t i = 0; i < entries->count; i++) {
        const struct info_entry *entry = &entries->at[i];
        const RTR_TOC_ENTRY contents = {entry->type, entry->item_size, entry->item_count,
                                        (ULONG)block.count};

        memcpy(&block.at[HEADER_SIZE + i * sizeof contents], &contents, sizeof contents);
        bytes_append(&block, entry->data, info_entry_size(entry));
        pad(&block);
    }

    const RTR_INFO_BLOCK_HEADER header = {.Version = RTR_INFO_BLOCK_VERSION,
                                          .Size = (ULONG)block.count,
                                          .TocEntriesCount = (ULONG)entries->count};
    memcpy(block.at, &header, HEADER_SIZE);
    return block;
}
