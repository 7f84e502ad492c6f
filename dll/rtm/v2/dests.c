/* Destinations: the searches, and the calls on one of them. */
#include "core/events/hold_down.h"
#include "core/table/opaque.h"
#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

static void answer(struct call *call, struct dest *found, ULONG protocol, view_set filter,
                   RTM_DEST_INFO *info)
{
    if (likely(found))
        write_dest_info(call->table, found, selector_for(call->caller, protocol), filter, info);
    else
        call_expect(call, false, STATUS_NOT_FOUND);
}

DWORD WINAPI RtmGetDestInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                            ULONG ProtocolId, RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct call call = call_begin(RtmRegHandle);
    struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, NAMED(DestInfo));
    doubt_views(TargetViews);
    if (call_ok(&call))
        answer(&call, dest, ProtocolId, views_filter(TargetViews), DestInfo);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetExactMatchDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                 PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                 RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(address, DestAddress), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    struct trie_prefix prefix;

    call_prefix(&call, NAMED(DestAddress), &prefix);
    call_require(&call, NAMED(DestInfo));
    if (DEBUG_IS_ON() && call_ok(&call))
        doubt_search(call.table, DestAddress, TargetViews, true);
    if (call_ok(&call)) {
        struct dest *dest = dest_find(call.table, &prefix);
        const bool shown = dest && (dest_best_route(dest, filter) || hold_down_holds(dest, filter));

        answer(&call, shown ? dest : NULL, ProtocolId, filter, DestInfo);
    }
    return call_end(&call);
}

NOINLINE FLATTEN static DWORD WINAPI find_most_specific(RTM_ENTITY_HANDLE RtmRegHandle,
                                                        PRTM_NET_ADDRESS DestAddress,
                                                        ULONG ProtocolId, RTM_VIEW_SET TargetViews,
                                                        PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL_OF("RtmGetMostSpecificDestination", ARG(caller, RtmRegHandle),
                  ARG(address, DestAddress), ARG(protocol, ProtocolId), ARG(views, TargetViews),
                  OUT_ARG(dest_info, DestInfo));
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    const uint32_t length = call_address(&call, NAMED(DestAddress));

    call_require(&call, NAMED(DestInfo));
    if (DEBUG_IS_ON() && call_ok(&call))
        doubt_search(call.table, DestAddress, TargetViews, false);
    if (call_ok(&call))
        answer(&call, dest_longest(call.table, DestAddress->AddrBits, length, filter), ProtocolId,
               filter, DestInfo);
    shortcut_allow(&call);
    return call_end(&call);
}

/* Ends a short cut that has found something other than a plain destination in the view. */
NOINLINE FLATTEN static DWORD answer_in_full(struct table *table, struct dest *longest,
                                             RTM_DEST_INFO *info)
{
    struct call call = {.table = table};

    answer(&call, dest_longest_from(table, longest, RTM_VIEW_MASK_UCAST), RTM_BEST_PROTOCOL,
           RTM_VIEW_MASK_UCAST, info);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetMostSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                   PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                   RTM_VIEW_SET TargetViews,
                                                   PRTM_DEST_INFO DestInfo)
{
    const bool is_usual = ProtocolId == RTM_BEST_PROTOCOL && TargetViews == RTM_VIEW_MASK_UCAST &&
                          DestAddress && DestInfo;
    struct table *table = likely(is_usual) ? shortcut_begin(RtmRegHandle) : NULL;

    if (likely(table)) {
        const uint32_t length = DestAddress->NumBits;

        if (likely(DestAddress->AddressFamily == table->name.family &&
                   length <= table->name.address_size * 8)) {
            struct dest *dest = dest_covering(table, DestAddress->AddrBits, length);

            if (unlikely(!dest || !dest_is_plain(dest) ||
                         !route_is_in(&dest->inner_route, RTM_VIEW_MASK_UCAST)))
                return answer_in_full(table, dest, DestInfo);
            write_plain_dest_info(table, dest, RTM_VIEW_MASK_UCAST, DestInfo);
            shortcut_end(table);
            return NO_ERROR;
        }
        shortcut_end(table);
    }
    return find_most_specific(RtmRegHandle, DestAddress, ProtocolId, TargetViews, DestInfo);
}

FLATTEN DWORD WINAPI RtmGetLessSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                   RTM_DEST_HANDLE DestHandle, ULONG ProtocolId,
                                                   RTM_VIEW_SET TargetViews,
                                                   PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(protocol, ProtocolId),
               ARG(views, TargetViews), OUT_ARG(dest_info, DestInfo));
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, NAMED(DestInfo));
    doubt_views(TargetViews);
    call_expect(&call, dest && dest->length > 0, STATUS_NOT_FOUND);
    if (call_ok(&call))
        answer(&call, dest_longest(call.table, dest->address, dest->length - 1U, filter),
               ProtocolId, filter, DestInfo);
    return call_end(&call);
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
