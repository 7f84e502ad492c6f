#include "rtm/v1/scan.h"

#include <string.h>

enum {
    KEY_FLAGS = RTM_ONLY_THIS_INTERFACE | RTM_ONLY_THIS_PROTOCOL,
    CRITERIA_FLAGS = KEY_FLAGS | RTM_ONLY_THIS_NETWORK,
    KNOWN_FLAGS = CRITERIA_FLAGS | RTM_ONLY_BEST_ROUTES,
};

FLAGS_TYPE(filter, {RTM_ONLY_THIS_NETWORK, "THIS_NETWORK"},
           {RTM_ONLY_THIS_INTERFACE, "THIS_INTERFACE"}, {RTM_ONLY_THIS_PROTOCOL, "THIS_PROTOCOL"},
           {RTM_ONLY_BEST_ROUTES, "BEST_ROUTES"});

void v1_scan_start(struct call *call, struct v1_scan *scan, const struct v1_family *family,
                   DWORD flags, const void *criteria)
{
    const uint32_t unknown = flags & ~(DWORD)KNOWN_FLAGS;
    union v1_route route;

    *scan = (struct v1_scan){.family = family, .flags = flags};
    CALL_CHECK(call, unknown == 0, STATUS_BAD_VALUE, "EnumerationFlags has unknown bits 0x%x",
               unknown);
    CALL_CHECK(call, criteria || !(flags & CRITERIA_FLAGS), STATUS_BAD_VALUE,
               "CriteriaRoute is NULL, but an RTM_ONLY_THIS_ flag needs it");
    if (!call_ok(call) || !(flags & CRITERIA_FLAGS))
        return;
    v1_copy_in(family, "criteria", criteria, &route);
    scan->criteria = v1_key_of(family, &route);
    if (flags & RTM_ONLY_THIS_NETWORK)
        call->status = v1_network_of(family, &route, &scan->rest.from);
}

void v1_scan_next(struct v1_scan *scan, const struct table *table, uint32_t limit,
                  struct v1_batch *batch)
{
    ASSERT_LOCKED(table);
    if (scan->flags & RTM_ONLY_THIS_NETWORK) {
        batch->dests[0] = dest_find(table, &scan->rest.from);
        batch->count = batch->dests[0] != NULL;
        scan->finished = true;
        return;
    }

    /* Not a dest_walk, which looks further ahead than a single step can pay for. */
    struct trie_walk walk;
    object_id ids[V1_BATCH];

    trie_walk_start(&walk, &table->index, &scan->rest.from, !scan->rest.past_from);
    batch->count = trie_walk_read(&walk, ids, limit);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->dests[i] = dest_at(ids[i]);
        __builtin_prefetch(batch->dests[i]);
    }
    if (batch->count < limit)
        scan->finished = true;
    else
        span_move_past(&scan->rest, table, batch->dests[limit - 1]);
}

void v1_scan_pace(struct table *table, uint32_t *batches)
{
    if (++*batches % (WALK_MAX_STEPS / V1_BATCH) == 0)
        table_yield(table);
}

bool v1_scan_has_passed(const struct v1_scan *scan, const struct table *table,
                        const struct dest *dest)
{
    if (scan->finished || !scan->rest.past_from)
        return scan->finished;

    struct trie_prefix network;

    dest_prefix(table, dest, &network);

    const int order = memcmp(network.bytes, scan->rest.from.bytes, sizeof network.bytes);

    return order != 0 ? order < 0 : network.length <= scan->rest.from.length;
}

static bool meets_criteria(const struct v1_scan *scan, const struct route *route)
{
    if (!(scan->flags & KEY_FLAGS))
        return true;

    const struct v1_key key = v1_key_in_table(scan->family, route);

    return (!(scan->flags & RTM_ONLY_THIS_PROTOCOL) || key.protocol == scan->criteria.protocol) &&
           (!(scan->flags & RTM_ONLY_THIS_INTERFACE) ||
            key.interface_index == scan->criteria.interface_index);
}

struct route *v1_scan_next_route(const struct v1_scan *scan, struct v1_view view,
                                 const struct dest *dest, const struct route *after)
{
    if (scan->flags & RTM_ONLY_BEST_ROUTES) {
        struct route *best = after ? NULL : v1_best(view, dest);

        return best && meets_criteria(scan, best) ? best : NULL;
    }

    struct route *route = dest_next_route(dest, after);

    while (route && !(route_is_in(route, V1_VIEW) && meets_criteria(scan, route)))
        route = dest_next_route(dest, route);
    return route;
}
