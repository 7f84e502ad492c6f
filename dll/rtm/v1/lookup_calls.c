/* The exports that read the table and keep no state. A table that nobody has opened is empty. */
#include <string.h>

#include "rtm/call/call.h"
#include "rtm/debug/trace.h"
#include "rtm/v1/clients.h"
#include "rtm/v1/network_count.h"
#include "rtm/v1/scan.h"
#include "rtm/v1/time_stamp.h"

enum {
    /* Unless there is a filter, the answer is at the position's network or the next. */
    FIRST_BATCH = 2,
};

struct position {
    struct prefix network;
    struct v1_key key;
};

/* The first chosen route of the network in sorted order, after the key if there is one. */
static const struct route *least_route(const struct v1_scan *scan, struct v1_view view,
                                       const struct dest *dest, const struct v1_key *after)
{
    const struct route *least = NULL;
    struct v1_key least_key = {0};

    for (const struct route *route = NULL;
         (route = v1_scan_next_route(scan, view, dest, route)) != NULL;) {
        const struct v1_key key = v1_key_in_table(view.family, route);

        if ((!after || v1_key_order(&key, after) > 0) &&
            (!least || v1_key_order(&key, &least_key) < 0)) {
            least = route;
            least_key = key;
        }
    }
    return least;
}

static bool is_at(const struct table *table, const struct dest *dest,
                  const struct position *position)
{
    struct prefix network;

    dest_prefix(table, dest, &network);
    return prefix_equal(&network, &position->network);
}

/* Steps out. `after` may be NULL. */
static bool search(struct table *table, struct v1_scan *scan, const struct position *after,
                   union v1_route *found)
{
    for (uint32_t batches = 0; !scan->finished; v1_scan_pace(table, &batches)) {
        const struct v1_view view = v1_view_of(table, scan->family);
        struct v1_batch batch;

        v1_scan_next(scan, table, batches == 0 ? FIRST_BATCH : V1_BATCH, &batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            const struct dest *dest = batch.dests[i];
            const struct route *route = least_route(
                scan, view, dest, after && is_at(table, dest, after) ? &after->key : NULL);

            if (route) {
                v1_describe(view, dest, route, found);
                return true;
            }
        }
    }
    return false;
}

static enum status get_route(DWORD family_number, DWORD flags, void *route, bool from_start)
{
    const struct v1_family *family = v1_family_numbered(family_number);
    struct position position;
    union v1_route copy;
    struct v1_scan scan;

    if (!route)
        return STATUS_NULL_POINTER;

    const enum status status = v1_scan_start(&scan, family, flags, route);

    if (status != STATUS_OK)
        return status;
    if (!from_start) {
        v1_copy_in(family, "position", route, &copy);
        if (!v1_network_of(family, &copy, &position.network))
            return STATUS_BAD_VALUE;
        position.key = v1_key_of(family, &copy);
        scan.rest.from = position.network;
    }

    struct table *table = table_lock_by_name(&family->table);

    if (!table)
        return STATUS_END;

    const bool found = search(table, &scan, from_start ? NULL : &position, &copy);

    table_unlock(table);
    if (found)
        v1_copy_out(family, "Route", &copy, route);
    return found ? STATUS_OK : STATUS_END;
}

DWORD WINAPI RtmGetFirstRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route)
{
    TRACE_CALL(RtmGetFirstRoute, ProtocolFamily, EnumerationFlags, Route);
    return report(get_route(ProtocolFamily, EnumerationFlags, Route, true));
}

DWORD WINAPI RtmGetNextRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route)
{
    TRACE_CALL(RtmGetNextRoute, ProtocolFamily, EnumerationFlags, Route);
    return report(get_route(ProtocolFamily, EnumerationFlags, Route, false));
}

/* Copies out the best route of the destination, and unlocks the table. Any of them may be NULL. */
static BOOL answer_with_best(struct table *table, const struct v1_family *family,
                             const struct dest *dest, void *best_route)
{
    const struct route *best = NULL;

    if (dest) {
        const struct v1_view view = v1_view_of(table, family);
        union v1_route described;

        best = v1_best(view, dest);
        if (best && best_route) {
            v1_describe(view, dest, best, &described);
            v1_copy_out(family, "BestRoute", &described, best_route);
        }
    }
    if (table)
        table_unlock(table);
    if (!best)
        os_set_last_error(NO_ERROR);
    return best != NULL;
}

BOOL WINAPI RtmIsRoute(DWORD ProtocolFamily, PVOID Network, PVOID BestRoute)
{
    TRACE_CALL(RtmIsRoute, ProtocolFamily, Network, BestRoute);

    const struct v1_family *family = v1_family_numbered(ProtocolFamily);
    struct prefix network;

    if (!family || !Network || !family->read_network(Network, &network)) {
        report(Network ? STATUS_BAD_VALUE : STATUS_NULL_POINTER);
        return FALSE;
    }

    struct table *table = table_lock_by_name(&family->table);

    return answer_with_best(table, family, table ? dest_find(table, &network) : NULL, BestRoute);
}

BOOL WINAPI RtmLookupIPDestination(DWORD Address, PRTM_IP_ROUTE BestRoute)
{
    TRACE_CALL(RtmLookupIPDestination, Address, BestRoute);

    struct table *table = table_lock_by_name(&v1_ip.table);
    uint8_t bytes[IPV6_BYTES] = {0};

    memcpy(bytes, &Address, sizeof Address);
    return answer_with_best(table, &v1_ip, table ? dest_longest(table, bytes, 32, V1_VIEW) : NULL,
                            BestRoute);
}

ULONG WINAPI RtmGetNetworkCount(DWORD ProtocolFamily)
{
    TRACE_CALL(RtmGetNetworkCount, ProtocolFamily);

    const struct v1_family *family = v1_family_numbered(ProtocolFamily);

    if (!family) {
        report(STATUS_BAD_FAMILY);
        return 0;
    }

    struct table *table = table_lock_by_name(&family->table);
    uint32_t count = 0;

    if (table) {
        count = v1_count_networks(table);
        table_unlock(table);
    }
    if (count == 0)
        os_set_last_error(NO_ERROR);
    return count;
}

ULONG WINAPI RtmGetRouteAge(PVOID Route)
{
    TRACE_CALL(RtmGetRouteAge, Route);

    FILETIME time_stamp;

    if (!Route) {
        report(STATUS_NULL_POINTER);
        return INFINITE;
    }
    memcpy(&time_stamp, Route, sizeof time_stamp);

    const uint64_t then = v1_ticks_of(time_stamp);
    const uint64_t now = v1_ticks_of(v1_time_stamp(os_utc_time()));
    const uint64_t seconds = (now - then) / V1_TICKS_PER_SECOND;

    /* Zero lies 400 years back, which is further than the result can tell. */
    if (then > now || seconds >= INFINITE) {
        DEBUG_MISUSE("RR_TimeStamp is in the future, or was not set by the table manager");
        report(STATUS_BAD_VALUE);
        return INFINITE;
    }
    return (ULONG)seconds;
}
