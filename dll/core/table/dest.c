#include "core/table/dest.h"

#include <string.h>

static_assert(sizeof(struct dest) + IPV4_BYTES == 64, "an IPv4 destination is one cache line");

/* A size that the compiler knows turns into a move, not a call. */
static void copy_address(const struct table *table, uint8_t *to, const uint8_t *from)
{
    if (table->name.address_size == IPV4_BYTES)
        memcpy(to, from, IPV4_BYTES);
    else
        memcpy(to, from, IPV6_BYTES);
}

struct dest *dest_allocate(struct table *table)
{
    return slab_alloc(&table->slabs[KIND_DEST], sizeof(struct dest) + table->name.address_size);
}

bool dest_insert(struct table *table, struct dest *dest, const struct trie_prefix *prefix)
{
    ASSERT_LOCKED(table);
    if (!trie_insert(&table->index, prefix, dest->slot.id)) {
        slab_free(&table->slabs[KIND_DEST], &dest->slot);
        return false;
    }
    dest->length = prefix->length;
    copy_address(table, dest->address, prefix->bytes);
    return true;
}

NOINLINE FLATTEN static void destroy(struct table *table, struct dest *dest)
{
    struct dest_extra *extra = dest_extra(dest);
    struct trie_prefix prefix;

    if (extra) {
        assert(!link_is_listed(&extra->hold_down.timer.link) && list_is_empty(&extra->holders));
        slab_free_part(&table->slabs[KIND_OPAQUE_BLOCK], &extra->opaque_block);
        slab_free(&table->slabs[KIND_DEST_EXTRA], &extra->slot);
    }
    dest_prefix(table, dest, &prefix);
    trie_remove(&table->index, &prefix);
    slab_free(&table->slabs[KIND_DEST], &dest->slot);
}

void dest_collect(struct table *table, struct dest *dest)
{
    ASSERT_LOCKED(table);
    if (dest->pins == 0 && dest->refs == 0)
        destroy(table, dest);
}

void dest_unpin(struct table *table, struct dest *dest)
{
    ASSERT_LOCKED(table);
    dest->pins--;
    dest_collect(table, dest);
}

struct dest_extra *dest_make_extra(struct table *table, struct dest *dest)
{
    struct dest_extra *extra = dest_extra(dest);

    ASSERT_LOCKED(table);
    if (!extra) {
        extra = slab_part(&table->slabs[KIND_DEST_EXTRA], &dest->extra, sizeof *extra);
        if (extra)
            list_init(&extra->holders);
    }
    return extra;
}

void dest_trim_extra(struct table *table, struct dest *dest)
{
    const struct dest_extra *extra = dest_extra(dest);

    ASSERT_LOCKED(table);
    if (extra && !extra->opaque_block && !extra->route_index && !extra->hold_down.armed &&
        list_is_empty(&extra->holders))
        slab_free_part(&table->slabs[KIND_DEST_EXTRA], &dest->extra);
}

struct dest *dest_find(const struct table *table, const struct trie_prefix *prefix)
{
    const object_id id = trie_find(&table->index, prefix);

    ASSERT_READABLE(table);
    return id ? dest_at(id) : NULL;
}

/* The longest with a live route there, of those that are shorter than `dest` and cover it. */
NOINLINE static struct dest *longest_above(const struct table *table, struct dest *dest,
                                           view_set filter)
{
    do {
        const object_id id =
            dest->length > 0 ? trie_longest(&table->index, dest->address, dest->length - 1U) : 0;

        dest = id ? dest_at(id) : NULL;
    } while (dest && !dest_best_route(dest, filter));
    return dest;
}

struct dest *dest_longest(const struct table *table, const uint8_t *address, uint32_t length,
                          view_set filter)
{
    const object_id id = trie_longest(&table->index, address, length);

    ASSERT_READABLE(table);
    if (unlikely(!id))
        return NULL;

    struct dest *dest = dest_at(id);

    /* An IPv6 destination lies across two cache lines. */
    __builtin_prefetch(dest->address);
    return likely(dest_best_route(dest, filter)) ? dest : longest_above(table, dest, filter);
}

void dest_copy_address(const struct table *table, const struct dest *dest, uint8_t to[IPV6_BYTES])
{
    memset(to, 0, IPV6_BYTES);
    copy_address(table, to, dest->address);
}

void dest_prefix(const struct table *table, const struct dest *dest, struct trie_prefix *prefix)
{
    prefix->length = dest->length;
    dest_copy_address(table, dest, prefix->bytes);
}

void dest_touch(struct table *table, struct dest *dest)
{
    table_utc_time(table);
    dest->changed_seconds = table->clock_seconds;
    dest->changed_fraction = table->clock_fraction;
}

uint64_t dest_changed_time(const struct dest *dest)
{
    return dest->changed_seconds * TIME_UNITS_PER_SECOND +
           dest->changed_fraction * TIME_UNITS_PER_SECOND / 256;
}
