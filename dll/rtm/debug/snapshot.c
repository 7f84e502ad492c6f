#include "rtm/debug/snapshot.h"

#include <rtmv2.h>
#include <stdio.h>
#include <string.h>

#include "core/table/dest_walk.h"
#include "rtm/debug/objects.h"
#include "rtm/debug/tables.h"

enum {
    BUFFER_SIZE = 256 * 1024,
    /* Once so much is gathered, it is written with the table unlocked. */
    WRITE_SIZE = 64 * 1024,
    LONGEST_LINE = 1024,
    /* What rtmsh has room for, less its own and "other". */
    PROTOCOLS_NAMED = 254,
    ROUTES_FINGERPRINTED = 8,
    EXIT_PATIENCE_MS = 5000,
    EXIT_POLL_MS = 1,
    SILENT_FLAGS = RTM_ROUTE_FLAGS_BLACKHOLE | RTM_ROUTE_FLAGS_MARTIAN,
};

static struct {
    char *end;
    uint32_t protocol_count;
    uint32_t protocols[PROTOCOLS_NAMED];
    char buffer[BUFFER_SIZE];
} draft;

static size_t gathered(void)
{
    return (size_t)(draft.end - draft.buffer);
}

static void flush(void)
{
    os_atomic_file_write(draft.buffer, gathered());
    draft.end = draft.buffer;
}

DEBUG_PRINTF(1, 2) static void put(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    draft.end += vsnprintf(draft.end, BUFFER_SIZE - gathered(), format, values);
    va_end(values);
}

static void put_protocol(uint32_t protocol)
{
    uint32_t i = 0;

    while (i < draft.protocol_count && draft.protocols[i] != protocol)
        i++;
    if (i == PROTOCOLS_NAMED) {
        put(" protocol other");
        return;
    }
    if (i == draft.protocol_count)
        draft.protocols[draft.protocol_count++] = protocol;
    put(" protocol p%u", protocol);
}

/* Where there are several paths, each starts with `via`, even one that is on the link. */
static void put_hop(const struct hop *hop, bool one_of_several)
{
    static const uint8_t on_link[IPV6_BYTES];
    const struct address_record *address = &hop->key.address;

    if (one_of_several || memcmp(address->bytes, on_link, sizeof on_link) != 0)
        put(" via %s", debug_address(address->bytes, family_address_size(address->family)).chars);
    if (hop->key.interface_index != 0)
        put(" if %u", hop->key.interface_index);
}

static void put_paths(const struct route_value *value)
{
    if (value->flags & SILENT_FLAGS) {
        put(" blackhole");
    } else if (value->flags & RTM_ROUTE_FLAGS_DISCARD) {
        put(" unreachable");
    } else {
        for (uint32_t i = 0; i < value->hop_count; i++)
            put_hop(hop_at(value->hops[i]), value->hop_count > 1);
    }
}

/* rtmsh has only the unicast view. */
static void put_route(const char *prefix, const struct route *route)
{
    struct route_value value;

    route_load(route, &value);

    const char *excuse = value.views ? "# multicast only: " : "# in no view: ";

    /* Except at exit, only a destination with thousands of routes gets written under the lock. */
    if (gathered() > BUFFER_SIZE - LONGEST_LINE)
        flush();
    put("%s%s", value.views & RTM_VIEW_MASK_UCAST ? "" : excuse, prefix);
    put_paths(&value);
    put(" metric %u preference %u", value.metric, value.preference);
    put_protocol(entity_at(route->owner)->protocol);
    put("%s\n", entity_at(route->owner)->imported ? " # imported" : "");
}

/* One turn with the lock. False at the end of the table. */
static bool put_some_dests(const struct table *table, struct span *span)
{
    const struct dest *dest = NULL;
    struct dest_walk walk;

    dest_walk_start(&walk, table, span);
    for (uint32_t steps = 0; steps < STEPS_PER_TURN; steps++) {
        dest = dest_walk_next(&walk);
        if (!dest)
            return walk.paused;

        const struct debug_word prefix = debug_dest(table, dest);

        for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;)
            put_route(prefix.chars, route);
    }
    span_move_past(span, table, dest);
    return true;
}

/* At exit it keeps the lock: to take it again would wait for a search that may never end. */
static void put_table(struct table *table, bool at_exit)
{
    struct span span = {0};

    put("# Routes in %s\n", debug_table(&table->name).chars);
    while (table->state == TABLE_OPEN && put_some_dests(table, &span)) {
        if (at_exit)
            continue;
        table_yield(table);
        if (gathered() >= WRITE_SIZE) {
            table_step_out(table);
            flush();
            table_step_in(table);
        }
    }
}

bool debug_lock_at_exit(struct os_lock *lock)
{
    const uint64_t deadline = os_monotonic_ms() + EXIT_PATIENCE_MS;
    atomic_uint never_woken = 0;

    while (!os_lock_try_beside_readers(lock)) {
        if (os_process_is_exiting() || os_monotonic_ms() >= deadline)
            return false;
        os_word_wait(&never_woken, 0, EXIT_POLL_MS);
    }
    return true;
}

enum atomic_file_outcome debug_snapshot_write(bool at_exit)
{
    struct table *table;

    if (!os_atomic_file_begin())
        return os_atomic_file_end(false);
    draft.end = draft.buffer;
    draft.protocol_count = 0;
    for (uint32_t number = 0; (table = debug_table_numbered(number)) != NULL; number++) {
        if (!at_exit)
            os_lock_acquire(&table->monitor.lock);
        else if (!debug_lock_at_exit(&table->monitor.lock))
            return os_atomic_file_end(false);
        if (table->state == TABLE_OPEN)
            put_table(table, at_exit);
        table_unlock(table);
        flush();
    }
    return os_atomic_file_end(true);
}

static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t debug_snapshot_fingerprint(const struct dest *dest)
{
    uint64_t hash = 1;
    uint32_t count = 0;

    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        struct route_value value;

        if (++count > ROUTES_FINGERPRINTED)
            return 0;
        route_load(route, &value);
        hash = mix(mix(mix(mix(hash, route->owner), value.metric), value.preference), value.views);
        hash = mix(hash, value.flags & (SILENT_FLAGS | RTM_ROUTE_FLAGS_DISCARD));
        for (uint32_t i = 0; i < value.hop_count; i++)
            hash = mix(hash, value.hops[i]);
    }
    return hash;
}
