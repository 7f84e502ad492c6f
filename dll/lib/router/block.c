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

static struct header read_header(const uint8_t *block)
{
    struct header header = {0};

    if (block)
        memcpy(&header, block, sizeof header);
    return header;
}

static struct toc_entry read_toc_entry(const uint8_t *block, uint32_t index)
{
    struct toc_entry entry;
    memcpy(&entry, &block[toc_offset(index)], sizeof entry);
    return entry;
}

const char *block_fault(const uint8_t *block, size_t available)
{
    if (available < sizeof(struct header))
        return "it is shorter than a block's header";

    const struct header header = read_header(block);
    if (header.version != VERSION)
        return "its version is not 1";
    if (header.size > available)
        return "it is shorter than it claims to be";
    if (toc_offset(header.entry_count) > header.size)
        return "its table of contents overruns its size";
    for (uint32_t i = 0; i < header.entry_count; i++) {
        const struct toc_entry entry = read_toc_entry(block, i);
        const uint64_t size = (uint64_t)entry.item_size * entry.item_count;

        if (size > 0 && entry.offset + size > header.size)
            return "an entry overruns its size";
    }
    return NULL;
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

bool block_find(const uint8_t *block, uint32_t type, struct info_entry *entry)
{
    for (uint32_t i = 0; i < block_entry_count(block); i++) {
        if (read_toc_entry(block, i).type == type) {
            *entry = block_entry(block, i);
            return true;
        }
    }
    return false;
}

/* How much of a block is laid out. With no `block` nothing is written, and only counted. */
struct layout {
    uint8_t *block;
    uint64_t entry_count;
    uint64_t data_end;
};

static void lay_entry(struct layout *layout, struct info_entry entry)
{
    const struct toc_entry listed = {entry.type, entry.item_size, entry.item_count,
                                     (uint32_t)layout->data_end};
    const uint64_t size = info_entry_size(&entry);

    if (layout->block)
        memcpy(&layout->block[toc_offset(layout->entry_count)], &listed, sizeof listed);
    if (layout->block && size > 0)
        memcpy(&layout->block[layout->data_end], entry.data, (size_t)size);
    layout->entry_count++;
    if (layout->data_end <= UINT32_MAX) /* so that the sum cannot wrap round */
        layout->data_end += aligned(size);
}

static struct layout lay_out(const struct block_edit *edit, struct layout layout)
{
    const uint32_t count = block_entry_count(edit->base);
    size_t placed = 0;
    bool replaces = true;

    for (uint32_t i = 0; i <= count; i++) {
        if (i < count && !(replaces && block_entry(edit->base, i).type == edit->type)) {
            lay_entry(&layout, block_entry(edit->base, i));
            continue;
        }
        while (placed < edit->count)
            lay_entry(&layout, edit->entries[placed++]);
        replaces = !edit->only_first;
    }
    return layout;
}

uint32_t block_measure(const struct block_edit *edit)
{
    const struct layout counted = lay_out(edit, (struct layout){0});
    const uint64_t size = aligned(toc_offset(counted.entry_count)) + counted.data_end;

    return counted.data_end <= UINT32_MAX && size <= UINT32_MAX ? (uint32_t)size : 0;
}

void block_write(const struct block_edit *edit, uint8_t *block)
{
    const uint64_t count = lay_out(edit, (struct layout){0}).entry_count;
    const struct header header = {VERSION, block_measure(edit), (uint32_t)count};

    memset(block, 0, header.size);
    memcpy(block, &header, sizeof header);
    lay_out(edit, (struct layout){block, 0, aligned(toc_offset(count))});
}
