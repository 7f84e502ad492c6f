/* The exports that read the table and keep no state. A table that nobody has opened is empty. */
#include <string.h>

#include "rtm/v1/clients.h"
#include "rtm/v1/network_count.h"
#include "rtm/v1/sorted.h"
#include "rtm/v1/time_stamp.h"

enum {
    /* Unless there is a filter, the answer is at the position's network or the next. */
    FIRST_BATCH = 2,
};

struct position {
    struct trie_prefix network;
    struct v1_key key;
};

static bool is_at(const struct table *table, const struct dest *dest,
                  const struct position *position)
{
    struct trie_prefix network;

    dest_prefix(table, dest, &network);
    return trie_prefix_equal(&network, &position->network);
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
            const struct route *route = v1_least_route(
                table, scan, view, dest, after && is_at(table, dest, after) ? &after->key : NULL);

            if (route) {
                v1_describe(view, dest, route, found);
                return true;
            }
        }
    }
    return false;
}

static DWORD get_route(DWORD family_number, DWORD flags, void *Route, bool from_start)
{
    struct call call = {0};
    const struct v1_family *family = call_family(&call, family_number);
    struct position position;
    union v1_route copy;
    struct v1_scan scan;

    call_require(&call, NAMED(Route));
    v1_scan_start(&call, &scan, family, flags, Route);
    if (call_ok(&call) && !from_start) {
        v1_copy_in(family, "position", Route, &copy);
        position.key = v1_key_of(family, &copy);
        call.status = v1_network_of(family, &copy, &scan.rest.from);
        position.network = scan.rest.from;
    }
    if (call_ok(&call))
        call.table = table_lock_by_name(&family->table);
    call_expect(&call,
                call.table && search(call.table, &scan, from_start ? NULL : &position, &copy),
                STATUS_END);
    if (call_ok(&call))
        v1_copy_out(family, "Route", &copy, Route);
    return call_end(&call);
}

DWORD WINAPI RtmGetFirstRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route)
{
    TRACE_CALL(ARG(family, ProtocolFamily), ARG(filter, EnumerationFlags), ARG(pointer, Route));
    return get_route(ProtocolFamily, EnumerationFlags, Route, true);
}

DWORD WINAPI RtmGetNextRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route)
{
    TRACE_CALL(ARG(family, ProtocolFamily), ARG(filter, EnumerationFlags), ARG(pointer, Route));
    return get_route(ProtocolFamily, EnumerationFlags, Route, false);
}

/* Copies out the best route of the destination, which may be NULL, and ends the call. */
static BOOL end_with_best(const struct call *call, const struct v1_family *family,
                          const struct dest *dest, void *best_route)
{
    const struct route *best = NULL;

    if (dest) {
        const struct v1_view view = v1_view_of(call->table, family);
        union v1_route described;

        best = v1_best(view, dest);
        if (best && best_route) {
            v1_describe(view, dest, best, &described);
            v1_copy_out(family, "BestRoute", &described, best_route);
        }
    }
    if (!best)
        os_set_last_error(NO_ERROR);
    return (BOOL)call_end_with(call, &arg_bool, best != NULL);
}

BOOL WINAPI RtmIsRoute(DWORD ProtocolFamily, PVOID Network, PVOID BestRoute)
{
    TRACE_CALL(ARG(family, ProtocolFamily), ARG(pointer, Network), ARG(pointer, BestRoute));
    struct call call = {0};
    const struct v1_family *family = call_family(&call, ProtocolFamily);
    struct trie_prefix network;

    call_require(&call, NAMED(Network));
    if (call_ok(&call))
        call.status = family->read_network(Network, &network);
    if (call_ok(&call))
        call.table = table_lock_by_name(&family->table);
    return end_with_best(&call, family, call.table ? dest_find(call.table, &network) : NULL,
                         BestRoute);
}

FLATTEN BOOL WINAPI RtmLookupIPDestination(DWORD Address, PRTM_IP_ROUTE BestRoute)
{
    TRACE_CALL(ARG(ipv4, Address), ARG(pointer, BestRoute));
    const struct call call = {.table = table_lock_by_name(&v1_ip.table)};
    uint8_t bytes[IPV6_BYTES] = {0};

    memcpy(bytes, &Address, sizeof Address);
    return end_with_best(
        &call, &v1_ip, call.table ? dest_longest(call.table, bytes, 32, V1_VIEW) : NULL, BestRoute);
}

ULONG WINAPI RtmGetNetworkCount(DWORD ProtocolFamily)
{
    TRACE_CALL(ARG(family, ProtocolFamily));
    struct call call = {0};
    const struct v1_family *family = call_family(&call, ProtocolFamily);

    if (call_ok(&call))
        call.table = table_lock_by_name(&family->table);

    const uint32_t count = call.table ? v1_count_networks(call.table) : 0;

    if (count == 0)
        os_set_last_error(NO_ERROR);
    return (ULONG)call_end_with(&call, &arg_number, count);
}

ULONG WINAPI RtmGetRouteAge(PVOID Route)
{
    TRACE_CALL(ARG(pointer, Route));
    struct call call = {0};
    FILETIME time_stamp = {0};

    call_require(&call, NAMED(Route));
    if (Route)
        memcpy(&time_stamp, Route, sizeof time_stamp);

    const uint64_t then = v1_ticks_of(time_stamp);
    const uint64_t now = v1_ticks_of(v1_time_stamp(os_utc_time()));
    const uint64_t seconds = (now - then) / V1_TICKS_PER_SECOND;

    /* Zero lies 400 years back, which is further than the result can tell. */
    CALL_CHECK(&call, then <= now && seconds < INFINITE, STATUS_BAD_VALUE,
               "RR_TimeStamp is in the future, or was not set by the table manager");
    return (ULONG)call_end_with(&call, &arg_number, call_ok(&call) ? (ULONG)seconds : INFINITE);
}
