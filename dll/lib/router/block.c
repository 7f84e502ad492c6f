/* Takes info blocks apart and builds them. They come from other programs, so no size is trusted. */
#include "lib/router/block.h"

#include <string.h>

enum {
    VERSION = 1,
    ALIGNMENT = 8,
};

/* RTR_INFO_BLOCK_HEADER, without its first entry. */
struct header {
    uint32_t version;
    uint32_t size;
    uint32_t entry_count;
};

/* RTR_TOC_ENTRY */
struct toc_entry {
    uint32_t type;
    uint32_t item_size;
    uint32_t item_count;
    uint32_t offset;
};

static uint64_t aligned(uint64_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static uint64_t toc_offset(uint64_t index)
{
    return sizeof(struct header) + index * sizeof(struct toc_entry);
}

static uint64_t data_size(uint32_t item_size, uint32_t item_count)
{
    return (uint64_t)item_size * item_count;
}

static struct header read_header(const uint8_t *block)
{
    struct header header;
    memcpy(&header, block, sizeof header);
    return header;
}

static struct toc_entry read_toc_entry(const uint8_t *block, uint32_t index)
{
    struct toc_entry entry;
    memcpy(&entry, &block[toc_offset(index)], sizeof entry);
    return entry;
}

enum block_fault block_check(const uint8_t *block, size_t available)
{
    if (available < sizeof(struct header))
        return BLOCK_NO_HEADER;

    const struct header header = read_header(block);
    if (header.version != VERSION)
        return BLOCK_OTHER_VERSION;
    if (header.size > available)
        return BLOCK_CUT_SHORT;
    if (toc_offset(header.entry_count) > header.size)
        return BLOCK_CONTENTS_OVERRUN;
    for (uint32_t i = 0; i < header.entry_count; i++) {
        const struct toc_entry entry = read_toc_entry(block, i);
        const uint64_t size = data_size(entry.item_size, entry.item_count);

        if (size > 0 && entry.offset + size > header.size)
            return BLOCK_ENTRY_OVERRUN;
    }
    return BLOCK_SOUND;
}

uint32_t block_size(const uint8_t *block)
{
    return read_header(block).size;
}

uint32_t block_entry_count(const uint8_t *block)
{
    return read_header(block).entry_count;
}

struct info_entry block_entry(const uint8_t *block, uint32_t index)
{
    const struct toc_entry entry = read_toc_entry(block, index);

    /* An entry of no bytes may have any offset. */
    const uint32_t offset = entry.offset <= block_size(block) ? entry.offset : 0;
    return (struct info_entry){entry.type, entry.item_size, entry.item_count, &block[offset]};
}

uint32_t block_measure(const struct info_entry entries[], size_t count)
{
    uint64_t size = aligned(toc_offset(count));

    for (size_t i = 0; i < count && size <= UINT32_MAX; i++)
        size += aligned(data_size(entries[i].item_size, entries[i].item_count));
    return size <= UINT32_MAX ? (uint32_t)size : 0;
}

void block_write(const struct info_entry entries[], size_t count, uint8_t *block)
{
    const struct header header = {VERSION, block_measure(entries, count), (uint32_t)count};
    uint32_t offset = (uint32_t)aligned(toc_offset(count));

    memset(block, 0, header.size);
    memcpy(block, &header, sizeof header);
    for (size_t i = 0; i < count; i++) {
        const struct info_entry *entry = &entries[i];
        const struct toc_entry listed = {entry->type, entry->item_size, entry->item_count, offset};
        const size_t size = (size_t)data_size(entry->item_size, entry->item_count);

        memcpy(&block[toc_offset(i)], &listed, sizeof listed);
        if (size > 0)
            memcpy(&block[offset], entry->data, size);
        offset += (uint32_t)aligned(size);
    }
}
