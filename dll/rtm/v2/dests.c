/* Destinations: the searches, and the calls on one of them. */
#include "core/events/hold_down.h"
#include "core/table/opaque.h"
#include "rtm/v2/addresses.h"
#include "rtm/v2/infos.h"

static void answer(struct call *call, struct dest *found, ULONG protocol, view_set filter,
                   RTM_DEST_INFO *info)
{
    if (likely(found))
        write_dest_info(call->table, found, selector_for(call->caller, protocol), filter, info);
    else
        call_fail(call, STATUS_NOT_FOUND);
}

DWORD WINAPI RtmGetDestInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                            ULONG ProtocolId, RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(RtmGetDestInfo, RtmRegHandle, DestHandle, ProtocolId, TargetViews, DestInfo);
    struct call call = call_begin(RtmRegHandle);
    struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, DestInfo);
    if (call_ok(&call))
        answer(&call, dest, ProtocolId, views_filter(TargetViews), DestInfo);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetExactMatchDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                 PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                 RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(RtmGetExactMatchDestination, RtmRegHandle, DestAddress, ProtocolId, TargetViews,
               DestInfo);
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    struct prefix prefix;

    call_prefix(&call, DestAddress, &prefix);
    call_require(&call, DestInfo);
    if (call_ok(&call)) {
        struct dest *dest = dest_find(call.table, &prefix);
        const bool shown = dest && (dest_best_route(dest, filter) || hold_down_holds(dest, filter));

        answer(&call, shown ? dest : NULL, ProtocolId, filter, DestInfo);
    }
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetMostSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                                   PRTM_NET_ADDRESS DestAddress, ULONG ProtocolId,
                                                   RTM_VIEW_SET TargetViews,
                                                   PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(RtmGetMostSpecificDestination, RtmRegHandle, DestAddress, ProtocolId, TargetViews,
               DestInfo);
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    uint32_t length = 0;

    call_address(&call, DestAddress, &length);
    call_require(&call, DestInfo);
    if (call_ok(&call))
        answer(&call, dest_longest(call.table, DestAddress->AddrBits, length, filter), ProtocolId,
               filter, DestInfo);
    return call_end(&call);
}

DWORD WINAPI RtmGetLessSpecificDestination(RTM_ENTITY_HANDLE RtmRegHandle,
                                           RTM_DEST_HANDLE DestHandle, ULONG ProtocolId,
                                           RTM_VIEW_SET TargetViews, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(RtmGetLessSpecificDestination, RtmRegHandle, DestHandle, ProtocolId, TargetViews,
               DestInfo);
    struct call call = call_begin(RtmRegHandle);
    const view_set filter = views_filter(TargetViews);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, DestInfo);
    if (call_ok(&call))
        call_check(&call, dest->length > 0, STATUS_NOT_FOUND);
    if (call_ok(&call))
        answer(&call, dest_longest(call.table, dest->address, dest->length - 1U, filter),
               ProtocolId, filter, DestInfo);
    return call_end(&call);
}

DWORD WINAPI RtmHoldDestination(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                RTM_VIEW_SET TargetViews, ULONG HoldTime)
{
    TRACE_CALL(RtmHoldDestination, RtmRegHandle, DestHandle, TargetViews, HoldTime);
    struct call call = call_begin(RtmRegHandle);

    do {
        struct dest *dest = call_dest(&call, DestHandle);

        call_check(&call, HoldTime > 0, STATUS_BAD_VALUE);
        if (call_ok(&call))
            call.status = hold_down_arm(call.table, dest, views_filter(TargetViews), HoldTime);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmGetOpaqueInformationPointer(RTM_ENTITY_HANDLE RtmRegHandle,
                                            RTM_DEST_HANDLE DestHandle, PVOID *OpaqueInfoPointer)
{
    TRACE_CALL(RtmGetOpaqueInformationPointer, RtmRegHandle, DestHandle, OpaqueInfoPointer);
    struct call call = call_begin(RtmRegHandle);
    struct dest *dest = call_dest(&call, DestHandle);
    uintptr_t *slot = NULL;

    call_require(&call, OpaqueInfoPointer);
    if (call_ok(&call))
        call.status = opaque_address(call.table, call.caller, dest, &slot);
    if (call_ok(&call))
        *OpaqueInfoPointer = slot;
    return call_end(&call);
}
