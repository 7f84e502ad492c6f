/* Destinations: the searches, and the calls on one of them. */
#include "core/events/hold_down.h"
#include "core/table/opaque.h"
#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

/* A call that only reads the table, and gives one RTM_DEST_INFO. */
struct search {
    struct call call;
    struct lender *lender;
    bool lends; /* it has entered the lender, and does not have the lock */
};

static struct search search_lending(RTM_ENTITY_HANDLE registration, struct table *table,
                                    struct lender *lender)
{
    return (struct search){{.table = table, .registration = registration}, lender, true};
}

static struct search search_locking(RTM_ENTITY_HANDLE registration, struct table *table,
                                    struct lender *lender)
{
    return (struct search){call_begin_beside_lenders(registration, table, lender), lender, false};
}

static struct search search_begin(RTM_ENTITY_HANDLE registration)
{
    struct table *table = table_of_entity(from_handle(registration));
    struct lender *lender = likely(table) ? table_lender(table) : NULL;

    if (likely(table && lender_enter(lender, from_handle(registration), 0)))
        return search_lending(registration, table, lender);
    return search_locking(registration, table, lender);
}

static void answer(struct search *search, struct dest *found, ULONG protocol, view_set filter,
                   RTM_DEST_INFO *info)
{
    const struct route_selector selector = selector_for(search->call.registration, protocol);

    if (unlikely(!found))
        call_expect(&search->call, false, STATUS_NOT_FOUND);
    else if (likely(search->lends))
        lend_dest_info(search->call.table, search->lender, found, selector, filter, info);
    else
        write_dest_info(search->call.table, found, selector, filter, info);
}

static DWORD search_end(struct search *search)
{
    struct call *call = &search->call;

    if (likely(search->lends)) {
        lender_leave(search->lender);
        return call_ok(call) ? NO_ERROR : call_error(call->status, false);
    }
    /* The debug channel reads more of the table than a lender may, and traces every call. */
    if (!DEBUG_IS_ON() && search->lender && (call_ok(call) || call->status == STATUS_NOT_FOUND))
        lender_note_search(call->table, search->lender, from_handle(call->registration));
    return call_end(call);
}

FLATTEN DWORD WINAPI RtmGetDestInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                    ULONG ProtocolId, RTM_VIEW_SET TargetViews,
                                    PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct search search = search_begin(RtmRegHandle);
    struct dest *dest = call_dest(&search.call, DestHandle);

    call_require(&search.call, NAMED(DestInfo));
    doubt_views(TargetViews);
    if (call_ok(&search.call))
        answer(&search, dest, ProtocolId, views_filter(TargetViews), DestInfo);
    return search_end(&search);
}

FLATTEN DWORD WINAPI RtmGetExactMatchDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                 PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                 RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(address, DestAddress), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct search search = search_begin(RtmRegHandle);
    struct call *call = &search.call;
    const view_set filter = views_filter(TargetViews);
    struct trie_prefix prefix;

    call_prefix(call, NAMED(DestAddress), &prefix);
    call_require(call, NAMED(DestInfo));
    if (DEBUG_IS_ON() && call_ok(call))
        doubt_search(call->table, DestAddress, TargetViews, true);
    if (call_ok(call)) {
        struct dest *dest = dest_find(call->table, &prefix);
        const bool shown = dest && (dest_best_route(dest, filter) || hold_down_holds(dest, filter));

        answer(&search, shown ? dest : NULL, ProtocolId, filter, DestInfo);
    }
    return search_end(&search);
}

static DWORD find_most_specific(struct search search, PRTM_NET_ADDRESS DestAddress,
                                ULONG ProtocolId, RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    struct call *call = &search.call;
    const view_set filter = views_filter(TargetViews);
    const uint32_t length = call_address(call, NAMED(DestAddress));

    call_require(call, NAMED(DestInfo));
    if (DEBUG_IS_ON() && call_ok(call))
        doubt_search(call->table, DestAddress, TargetViews, false);
    if (call_ok(call))
        answer(&search, dest_longest(call->table, DestAddress->AddrBits, length, filter),
               ProtocolId, filter, DestInfo);
    return search_end(&search);
}

NOINLINE FLATTEN static DWORD WINAPI find_any_most_specific(RTM_ENTITY_HANDLE RtmRegHandle,
                                                            PRTM_NET_ADDRESS DestAddress,
                                                            ULONG ProtocolId,
                                                            RTM_VIEW_SET TargetViews,
                                                            PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL_OF("RtmGetMostSpecificDestination", ARG(caller, RtmRegHandle),
                  ARG(address, DestAddress), ARG(protocol, ProtocolId), ARG(views, TargetViews),
                  OUT_ARG(dest_info, DestInfo));
    return find_most_specific(search_begin(RtmRegHandle), DestAddress, ProtocolId, TargetViews,
                              DestInfo);
}

/* For the usual arguments, the compiler makes these two much shorter copies of the search. With
 * everyone's routes selected, a lender needs no registration. */
NOINLINE FLATTEN static DWORD find_usual_lending(struct table *table, PRTM_NET_ADDRESS address,
                                                 struct lender *lender, PRTM_DEST_INFO info)
{
    return find_most_specific(search_lending(NULL, table, lender), address, RTM_BEST_PROTOCOL,
                              RTM_VIEW_MASK_UCAST, info);
}

NOINLINE FLATTEN static DWORD find_usual_locking(RTM_ENTITY_HANDLE registration,
                                                 PRTM_NET_ADDRESS address, struct table *table,
                                                 struct lender *lender, PRTM_DEST_INFO info)
{
    return find_most_specific(search_locking(registration, table, lender), address,
                              RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, info);
}

FLATTEN DWORD WINAPI RtmGetMostSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                   PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                   RTM_VIEW_SET TargetViews,
                                                   PRTM_DEST_INFO DestInfo)
{
    const bool is_usual = ProtocolId == RTM_BEST_PROTOCOL && TargetViews == RTM_VIEW_MASK_UCAST;
    struct table *table = likely(is_usual) ? table_of_entity(from_handle(RtmRegHandle)) : NULL;

    if (unlikely(!table) || DEBUG_IS_ON())
        return find_any_most_specific(RtmRegHandle, DestAddress, ProtocolId, TargetViews, DestInfo);

    struct lender *lender = table_lender(table);

    if (likely(lender_enter(lender, from_handle(RtmRegHandle), 0)))
        return find_usual_lending(table, DestAddress, lender, DestInfo);
    return find_usual_locking(RtmRegHandle, DestAddress, table, lender, DestInfo);
}

FLATTEN DWORD WINAPI RtmGetLessSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                   RTM_DEST_HANDLE DestHandle, ULONG ProtocolId,
                                                   RTM_VIEW_SET TargetViews,
                                                   PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct search search = search_begin(RtmRegHandle);
    struct call *call = &search.call;
    const view_set filter = views_filter(TargetViews);
    const struct dest *dest = call_dest(call, DestHandle);

    call_require(call, NAMED(DestInfo));
    doubt_views(TargetViews);
    call_expect(call, dest && dest->length > 0, STATUS_NOT_FOUND);
    if (call_ok(call))
        answer(&search, dest_longest(call->table, dest->address, dest->length - 1U, filter),
               ProtocolId, filter, DestInfo);
    return search_end(&search);
}

DWORD WINAPI RtmHoldDestination(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                RTM_VIEW_SET TargetViews, ULONG HoldTime)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(views, TargetViews),
               ARG(time, HoldTime));
    struct call call = call_begin(RtmRegHandle);
    const view_set views = views_spelt_out(views_filter(TargetViews));

    doubt_views(TargetViews);
    do {
        struct dest *dest = call_dest(&call, DestHandle);

        CALL_CHECK(&call, HoldTime > 0, STATUS_BAD_VALUE, "HoldTime is 0");
        if (call_ok(&call) && views != 0)
            call.status = lock_await_dest(call.table, dest);
        if (call_ok(&call) && views != 0)
            call.status = hold_down_arm(call.table, dest, views, HoldTime);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmGetOpaqueInformationPointer(RTM_ENTITY_HANDLE RtmRegHandle,
                                            RTM_DEST_HANDLE DestHandle, PVOID *OpaqueInfoPointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), OUT_ARG(hex, OpaqueInfoPointer));
    struct call call = call_begin(RtmRegHandle);
    struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, NAMED(OpaqueInfoPointer));
    CALL_CHECK(&call, call.caller->opaque_slot_bit, STATUS_NOT_FOUND,
               "the caller has no opaque slot: it registered with ReserveOpaquePointer FALSE");

    uintptr_t *slot = call_ok(&call) ? opaque_address(call.table, call.caller, dest) : NULL;

    call_expect(&call, slot, STATUS_OUT_OF_MEMORY);
    if (slot)
        *OpaqueInfoPointer = slot;
    return call_end(&call);
}
