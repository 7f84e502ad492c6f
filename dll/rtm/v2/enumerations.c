/* Enumerating destinations, routes, next hops and route lists. */
#include <string.h>

#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

enum {
    EXTENT_FLAGS = RTM_ENUM_NEXT | RTM_ENUM_RANGE,
};

static FLAGS_TYPE(enum_flags, {RTM_ENUM_START, "START"}, {RTM_ENUM_NEXT, "NEXT"},
                  {RTM_ENUM_RANGE, "RANGE"}, {RTM_ENUM_OWN_ROUTES, "OWN_ROUTES"},
                  {RTM_ENUM_OWN_DESTS, "OWN_DESTS"});

/* RTM_ENUM_START, _NEXT or _RANGE. */
static RTM_ENUM_FLAGS call_extent(struct call *call, RTM_ENUM_FLAGS flags, const char *name,
                                  const RTM_NET_ADDRESS *address)
{
    const RTM_ENUM_FLAGS extent = flags & EXTENT_FLAGS;
    RTM_NET_ADDRESS copy;

    CALL_CHECK(call, extent != EXTENT_FLAGS, STATUS_BAD_VALUE, "EnumFlags has both NEXT and RANGE");
    DOUBT(call_ok(call) && extent == RTM_ENUM_START && peek_address(&copy, (uintptr_t)address) &&
              copy.NumBits > 0 && copy.AddressFamily == call->table->name.family,
          "%s %s is ignored, since EnumFlags has neither NEXT nor RANGE", name,
          debug_net_address(&copy).chars);
    return extent;
}

/* The span must be zeroed, which is the whole table. */
static void call_span(struct call *call, RTM_ENUM_FLAGS flags, const char *name,
                      const RTM_NET_ADDRESS *address, struct span *span)
{
    const RTM_ENUM_FLAGS extent = call_extent(call, flags, name, address);

    if (extent == RTM_ENUM_START)
        return;
    call_prefix(call, name, address, &span->from);
    if (DEBUG_IS_ON() && call_ok(call))
        doubt_address(name, address, true);
    if (extent == RTM_ENUM_RANGE)
        span->within = span->from;
}

/* As call_span, but the address may be of either family, as hops are. */
static void call_hop_span(struct call *call, RTM_ENUM_FLAGS flags,
                          const RTM_NET_ADDRESS *NetAddress, struct hop_cursor *hops)
{
    const RTM_ENUM_FLAGS extent = call_extent(call, flags, NAMED(NetAddress));
    struct address_record *from = &hops->from.address;
    struct trie_prefix masked;

    if (extent == RTM_ENUM_START)
        return;
    call_hop_address(call, NAMED(NetAddress), from);
    if (!call_ok(call))
        return;
    trie_prefix_make(&masked, from->bytes, IPV6_BYTES, from->length);
    memcpy(from->bytes, masked.bytes, IPV6_BYTES);
    if (extent == RTM_ENUM_RANGE) {
        hops->within = masked;
        hops->only_family = from->family;
    }
}

static void hand_out_cursor(struct call *call, const struct cursor *cursor, RTM_ENUM_HANDLE *handle)
{
    if (cursor)
        *handle = to_handle(slot_handle(&cursor->slot));
    else
        call_expect(call, false, STATUS_OUT_OF_MEMORY);
}

DWORD WINAPI RtmCreateDestEnum(RTM_ENTITY_HANDLE RtmRegHandle, RTM_VIEW_SET TargetViews,
                               RTM_ENUM_FLAGS EnumFlags, PRTM_NET_ADDRESS NetAddress,
                               ULONG ProtocolId, PRTM_ENUM_HANDLE RtmEnumHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(views, TargetViews), ARG(enum_flags, EnumFlags),
               ARG(address, NetAddress), ARG(protocol, ProtocolId), OUT_ARG(handle, RtmEnumHandle));
    struct call call = call_begin(RtmRegHandle);
    struct dest_cursor dests = {.views = views_filter(TargetViews)};

    call_require(&call, NAMED(RtmEnumHandle));
    doubt_flags(NAMED(EnumFlags), EXTENT_FLAGS | RTM_ENUM_OWN_DESTS, &arg_enum_flags);
    call_span(&call, EnumFlags, NAMED(NetAddress), &dests.span);
    call_check_views(&call, TargetViews);
    if (call_ok(&call)) {
        dests.only_winner = EnumFlags & RTM_ENUM_OWN_DESTS ? call.caller->slot.id : 0;
        dests.selector = selector_for(RtmRegHandle, ProtocolId);
        hand_out_cursor(&call, cursor_on_dests(call.table, call.caller, &dests), RtmEnumHandle);
    }
    return call_end(&call);
}

DWORD WINAPI RtmCreateRouteEnum(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                RTM_VIEW_SET TargetViews, RTM_ENUM_FLAGS EnumFlags,
                                PRTM_NET_ADDRESS StartDest, RTM_MATCH_FLAGS MatchingFlags,
                                PRTM_ROUTE_INFO CriteriaRoute, ULONG CriteriaInterface,
                                PRTM_ENUM_HANDLE RtmEnumHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(views, TargetViews),
               ARG(enum_flags, EnumFlags), ARG(address, StartDest), ARG(match_flags, MatchingFlags),
               DEBUG_ARGUMENT("CriteriaRoute", (uintptr_t)CriteriaRoute,
                              MatchingFlags & MATCH_BY_RECORD ? &arg_route_info : &arg_pointer,
                              false, false),
               ARG(number, CriteriaInterface), OUT_ARG(handle, RtmEnumHandle));
    struct call call = call_begin(RtmRegHandle);
    const struct dest *dest = DestHandle ? call_dest(&call, DestHandle) : NULL;
    struct route_cursor routes = {.filter = {.views = views_filter(TargetViews),
                                             .tests = MatchingFlags,
                                             .interface_index = CriteriaInterface}};

    doubt_flags(NAMED(EnumFlags), EXTENT_FLAGS | RTM_ENUM_OWN_ROUTES, &arg_enum_flags);
    CALL_CHECK(&call, CriteriaRoute || !(MatchingFlags & MATCH_BY_RECORD), STATUS_BAD_VALUE,
               "CriteriaRoute is NULL, though MatchingFlags compare with it");
    read_criteria(&call, "CriteriaRoute->", as_route_record(CriteriaRoute), &routes.filter);
    call_require(&call, NAMED(RtmEnumHandle));
    if (!dest)
        call_span(&call, EnumFlags, NAMED(StartDest), &routes.span);
    call_check_views(&call, TargetViews);
    if (call_ok(&call)) {
        routes.only_dest = dest ? dest->slot.id : 0;
        routes.filter.only_owner = EnumFlags & RTM_ENUM_OWN_ROUTES ? call.caller->slot.id : 0;
        hand_out_cursor(&call, cursor_on_routes(call.table, call.caller, &routes), RtmEnumHandle);
    }
    return call_end(&call);
}

DWORD WINAPI RtmCreateNextHopEnum(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_FLAGS EnumFlags,
                                  PRTM_NET_ADDRESS NetAddress, PRTM_ENUM_HANDLE RtmEnumHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(enum_flags, EnumFlags), ARG(address, NetAddress),
               OUT_ARG(handle, RtmEnumHandle));
    struct call call = call_begin(RtmRegHandle);
    struct hop_cursor hops = {0};

    call_require(&call, NAMED(RtmEnumHandle));
    doubt_flags(NAMED(EnumFlags), EXTENT_FLAGS, &arg_enum_flags);
    call_hop_span(&call, EnumFlags, NetAddress, &hops);
    if (call_ok(&call))
        hand_out_cursor(&call, cursor_on_hops(call.table, call.caller, &hops), RtmEnumHandle);
    return call_end(&call);
}

DWORD WINAPI RtmCreateRouteListEnum(RTM_ENTITY_HANDLE RtmRegHandle,
                                    RTM_ROUTE_LIST_HANDLE RouteListHandle,
                                    PRTM_ENUM_HANDLE RtmEnumHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteListHandle),
               OUT_ARG(handle, RtmEnumHandle));
    struct call call = call_begin(RtmRegHandle);
    struct route_list *list = call_list(&call, RouteListHandle);

    call_require(&call, NAMED(RtmEnumHandle));
    if (call_ok(&call))
        hand_out_cursor(&call, cursor_on_list(call.table, call.caller, list), RtmEnumHandle);
    return call_end(&call);
}

/* The unwritten part of the caller's array: records for destinations, handles for the rest. */
union output {
    RTM_DEST_INFO *infos;
    HANDLE *handles;
};

static void deliver(const struct table *table, const struct cursor *cursor,
                    const struct batch *batch, union output *output)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        if (cursor->kind == CURSOR_DESTS)
            output->infos = write_dest_info(table, batch->dests[i], cursor->dests.selector,
                                            cursor->dests.views, output->infos);
        else if (cursor->kind == CURSOR_HOPS)
            *output->handles++ = hand_out_hop(batch->hops[i]);
        else
            *output->handles++ = hand_out_route(batch->routes[i]);
    }
}

static struct cursor *call_cursor(struct call *call, RTM_ENUM_HANDLE EnumHandle)
{
    struct cursor *cursor = call_object(call, KIND_CURSOR, NAMED(EnumHandle));

    if (call_ok(call))
        call_check_owner(call, NAMED(EnumHandle), cursor->owner, STATUS_BAD_HANDLE);
    return cursor;
}

/* For each kind of cursor: what it gives, the export that reads it, and that one's parameters. */
static const struct {
    const char *items, *export, *count, *array;
} readers[] = {
    [CURSOR_DESTS] = {"destinations", "RtmGetEnumDests", "NumDests", "DestInfos"},
    [CURSOR_ROUTES] = {"routes", "RtmGetEnumRoutes", "NumRoutes", "RouteHandles"},
    [CURSOR_HOPS] = {"next hops", "RtmGetEnumNextHops", "NumNextHops", "NextHopHandles"},
    [CURSOR_LIST] = {"a route list", "RtmGetListEnumRoutes", "NumRoutes", "RouteHandles"},
};

static DWORD get_batch(RTM_ENTITY_HANDLE registration, RTM_ENUM_HANDLE handle,
                       enum cursor_kind kind, UINT *count, union output output)
{
    struct call call = call_begin(registration);
    uint32_t delivered = 0;
    struct batch batch;

    do {
        struct cursor *cursor = call_cursor(&call, handle);

        CALL_CHECK(&call, cursor->kind == kind, STATUS_BAD_HANDLE,
                   "EnumHandle %s enumerates %s, and is read with %s", SHOWN(&call, handle),
                   readers[cursor->kind].items, readers[cursor->kind].export);
        batch.capacity = call_batch_capacity(&call, readers[kind].count, count, readers[kind].array,
                                             output.handles) -
                         delivered;
        batch.continues = delivered > 0;
        if (call_ok(&call))
            call.status = cursor_fetch(call.table, cursor, &batch);
        if (!call_ok(&call))
            break;
        deliver(call.table, cursor, &batch, &output);
        delivered += batch.count;
        if (batch.paused) {
            table_yield(call.table);
            call.status = STATUS_AGAIN;
        }
    } while (call_again(&call));
    /* What was delivered carries references, whatever went wrong after it. */
    if (delivered > 0)
        call.status = STATUS_OK;
    return call_end_batch(&call, count, delivered);
}

FLATTEN DWORD WINAPI RtmGetEnumDests(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_HANDLE EnumHandle,
                                     PUINT NumDests, PRTM_DEST_INFO DestInfos)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EnumHandle), IN_OUT_ARG(number, NumDests),
               OUT_ARG(dest_infos, DestInfos));
    return get_batch(RtmRegHandle, EnumHandle, CURSOR_DESTS, NumDests,
                     (union output){.infos = DestInfos});
}

DWORD WINAPI RtmGetEnumRoutes(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_HANDLE EnumHandle,
                              PUINT NumRoutes, PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EnumHandle), IN_OUT_ARG(number, NumRoutes),
               OUT_ARG(handles, RouteHandles));
    return get_batch(RtmRegHandle, EnumHandle, CURSOR_ROUTES, NumRoutes,
                     (union output){.handles = RouteHandles});
}

DWORD WINAPI RtmGetListEnumRoutes(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_HANDLE EnumHandle,
                                  PUINT NumRoutes, PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EnumHandle), IN_OUT_ARG(number, NumRoutes),
               OUT_ARG(handles, RouteHandles));
    return get_batch(RtmRegHandle, EnumHandle, CURSOR_LIST, NumRoutes,
                     (union output){.handles = RouteHandles});
}

DWORD WINAPI RtmGetEnumNextHops(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_HANDLE EnumHandle,
                                PUINT NumNextHops, PRTM_NEXTHOP_HANDLE NextHopHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EnumHandle), IN_OUT_ARG(number, NumNextHops),
               OUT_ARG(handles, NextHopHandles));
    return get_batch(RtmRegHandle, EnumHandle, CURSOR_HOPS, NumNextHops,
                     (union output){.handles = NextHopHandles});
}

DWORD WINAPI RtmDeleteEnumHandle(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENUM_HANDLE EnumHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EnumHandle));
    struct call call = call_begin(RtmRegHandle);
    struct cursor *cursor = call_cursor(&call, EnumHandle);

    if (call_ok(&call))
        cursor_delete(call.table, cursor);
    return call_end(&call);
}
