/* Takes info blocks apart, edits them, and says what is wrong with one. */
#include "rtmhost/config/info_block.h"

size_t info_entry_size(const struct info_entry *entry)
{
    return (size_t)entry->item_size * entry->item_count;
}

struct bytes info_entry_data(const struct info_entry *entry)
{
    struct bytes data = {0};

    bytes_append(&data, entry->data, entry->item_count > 0 ? entry->item_size : 0);
    return data;
}

bool is_manager_type(uint32_t type)
{
    return type >> 16 == 0xFFFF;
}

bool info_block_check(const struct bytes *block, struct problem *problem)
{
    static const char *const faults[] = {
        [BLOCK_NO_HEADER] = "it is shorter than a block's header",
        [BLOCK_OTHER_VERSION] = "its version is not 1",
        [BLOCK_CUT_SHORT] = "it is shorter than it claims to be",
        [BLOCK_CONTENTS_OVERRUN] = "its table of contents overruns its size",
        [BLOCK_ENTRY_OVERRUN] = "an entry overruns its size",
    };
    const enum block_fault fault =
        block->count > 0 ? block_check(block->at, block->count) : BLOCK_SOUND;

    return fault == BLOCK_SOUND || fail(problem, "%s", faults[fault]);
}

struct info_entries info_block_entries(const struct bytes *block)
{
    struct info_entries entries = {0};

    for (uint32_t i = 0; block->count > 0 && i < block_entry_count(block->at); i++)
        *ARRAY_ADD(&entries) = block_entry(block->at, i);
    return entries;
}

struct bytes info_block_build(const struct info_entries *entries)
{
    struct bytes block = {0};
    const uint32_t size = block_measure(entries->at, entries->count);

    /* Entries that overlap can add up to more than a block can hold. */
    if (size == 0)
        or_exit(NULL);
    block_write(entries->at, entries->count, bytes_extend(&block, size));
    return block;
}

void info_block_replace(struct bytes *block, uint32_t type, const struct info_entry entries[],
                        size_t count)
{
    struct info_entries before = info_block_entries(block);
    struct info_entries after = {0};
    size_t placed = 0;

    for (size_t i = 0; i <= before.count; i++) {
        if (i < before.count && before.at[i].type != type) {
            *ARRAY_ADD(&after) = before.at[i];
            continue;
        }
        while (placed < count)
            *ARRAY_ADD(&after) = entries[placed++];
    }

    const struct bytes built = info_block_build(&after);
    ARRAY_CLEAR(&before);
    ARRAY_CLEAR(&after);
    ARRAY_CLEAR(block);
    *block = built;
}
