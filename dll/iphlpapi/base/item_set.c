#include "item_set.h"

#include <string.h>

#include "lib/os/os.h"

enum {
    FIRST_SLOT_COUNT = 64
};

/* It has no hidden padding, so that its bytes can be hashed and compared. */
struct key {
    struct nexthop nexthop;
    struct prefix prefix;
    uint8_t unused[2];
};

static struct key key_of(const struct item_set *set, const union helper_item *item)
{
    if (set->rows.answer.kind == HELPER_ROUTE)
        return (struct key){.nexthop = item->route.nexthop, .prefix = item->route.prefix};
    if (set->rows.answer.kind == HELPER_ADDRESS)
        return (struct key){.nexthop.interface_index = item->address.interface_index,
                            .prefix = item->address.address};
    return (struct key){.nexthop.interface_index = item->interface.index,
                        .prefix.family = item->interface.family};
}

static struct key key_in(const struct item_set *set, uint32_t slot)
{
    return key_of(set, rows_at(&set->rows, set->slots[slot] - 1));
}

static uint32_t first_slot(const struct item_set *set, const struct key *key)
{
    uint32_t words[sizeof *key / sizeof(uint32_t)];
    uint32_t hash = 0;

    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        hash = (hash ^ words[i]) * 0x9E3779B1U;
        hash ^= hash >> 15;
    }
    return hash & (set->slot_count - 1);
}

static uint32_t next_slot(const struct item_set *set, uint32_t slot)
{
    return (slot + 1) & (set->slot_count - 1);
}

/* The slot that has the item's key, or else the empty one that would get it. */
static uint32_t slot_of(const struct item_set *set, const void *item)
{
    const struct key key = key_of(set, item);
    uint32_t slot = first_slot(set, &key);

    for (; set->slots[slot] != 0; slot = next_slot(set, slot)) {
        const struct key other = key_in(set, slot);

        if (memcmp(&key, &other, sizeof key) == 0)
            break;
    }
    return slot;
}

static bool grow(struct item_set *set)
{
    const uint32_t count = set->slot_count == 0 ? FIRST_SLOT_COUNT : 4 * set->slot_count;
    uint32_t *slots = os_alloc(count * sizeof *slots);

    if (!slots)
        return false;
    os_free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    for (uint32_t i = 0; i < set->rows.count; i++)
        slots[slot_of(set, rows_at(&set->rows, i))] = i + 1;
    return true;
}

struct item_set item_set_of(enum helper_kind kind, size_t row_size)
{
    return (struct item_set){.rows =
                                 rows_with_format(kind, (struct row_format){.row_size = row_size})};
}

void item_set_free(struct item_set *set)
{
    rows_free(&set->rows);
    os_free(set->slots);
    *set = (struct item_set){.rows = set->rows};
}

void *item_set_find(const struct item_set *set, const void *item)
{
    const uint32_t found = set->slot_count == 0 ? 0 : set->slots[slot_of(set, item)];

    return found == 0 ? NULL : rows_at(&set->rows, found - 1);
}

void item_set_add(struct item_set *set, const void *row)
{
    const uint32_t position = set->rows.count;

    if (position >= set->slot_count / 2 && !grow(set)) {
        set->rows.incomplete = true;
        return;
    }

    uint32_t *slot = &set->slots[slot_of(set, row)];

    if (*slot == 0)
        rows_add(&set->rows, row);
    if (set->rows.count > position)
        *slot = position + 1;
}

/* A search ends at an empty slot, so the entries that follow one are placed again. */
static void empty_slot(struct item_set *set, uint32_t slot)
{
    set->slots[slot] = 0;
    for (slot = next_slot(set, slot); set->slots[slot] != 0; slot = next_slot(set, slot)) {
        const uint32_t entry = set->slots[slot];

        set->slots[slot] = 0;
        set->slots[slot_of(set, rows_at(&set->rows, entry - 1))] = entry;
    }
}

void item_set_remove(struct item_set *set, void *row)
{
    const uint32_t slot = slot_of(set, row);
    const uint32_t entry = set->slots[slot];
    const void *last = rows_at(&set->rows, set->rows.count - 1);

    empty_slot(set, slot);
    if (row != last) {
        set->slots[slot_of(set, last)] = entry;
        memcpy(row, last, set->rows.format.row_size);
    }
    set->rows.count--;
}
