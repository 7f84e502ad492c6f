/* Change notification. */
#include "rtm/v2/infos.h"

static struct subscription_request request_for(RTM_VIEW_SET views, RTM_NOTIFY_FLAGS flags,
                                               PVOID context)
{
    const RTM_NOTIFY_FLAGS types =
        flags & (RTM_CHANGE_TYPE_ALL | RTM_CHANGE_TYPE_BEST | RTM_CHANGE_TYPE_FORWARDING);
    const bool only_marked = (flags & RTM_NOTIFY_ONLY_MARKED_DESTS) != 0;
    const view_set filter = views_filter(views);

    return (struct subscription_request){
        .filter = filter,
        .wanted.any = (types & RTM_CHANGE_TYPE_ALL) || (only_marked && !types) ? filter : 0,
        .wanted.best = types & RTM_CHANGE_TYPE_BEST ? filter : 0,
        .wanted.forwarding = types & RTM_CHANGE_TYPE_FORWARDING ? filter : 0,
        .only_marked = only_marked,
        .context = (uintptr_t)context,
    };
}

DWORD WINAPI RtmRegisterForChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                              RTM_VIEW_SET TargetViews,
                                              RTM_NOTIFY_FLAGS NotifyFlags, PVOID NotifyContext,
                                              PRTM_NOTIFY_HANDLE NotifyHandle)
{
    TRACE_CALL(RtmRegisterForChangeNotification, RtmRegHandle, TargetViews, NotifyFlags,
               NotifyContext, NotifyHandle);
    const struct subscription_request request =
        request_for(TargetViews, NotifyFlags, NotifyContext);
    const struct change *wanted = &request.wanted;
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = NULL;

    do {
        call_require(&call, NotifyHandle);
        call_check(&call, views_are_known(TargetViews), STATUS_UNKNOWN_VIEW);
        call_check(&call, wanted->any || wanted->best || wanted->forwarding, STATUS_BAD_VALUE);
        if (call_ok(&call))
            call.status = subscription_create(call.table, call.caller, &request, &subscription);
    } while (call_again(&call));
    if (call_ok(&call))
        *NotifyHandle = to_handle(slot_handle(&subscription->slot));
    return call_end(&call);
}

DWORD WINAPI RtmDeregisterFromChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                                 RTM_NOTIFY_HANDLE NotifyHandle)
{
    TRACE_CALL(RtmDeregisterFromChangeNotification, RtmRegHandle, NotifyHandle);
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);

    if (call_ok(&call))
        call.status = subscription_end(call.table, subscription);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetChangedDests(RTM_ENTITY_HANDLE RtmRegHandle,
                                        RTM_NOTIFY_HANDLE NotifyHandle, PUINT NumDests,
                                        PRTM_DEST_INFO ChangedDests)
{
    TRACE_CALL(RtmGetChangedDests, RtmRegHandle, NotifyHandle, NumDests, ChangedDests);
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const uint32_t capacity = call_batch_capacity(&call, NumDests, ChangedDests);
    struct dest *dests[MAX_BATCH];
    const uint32_t count = call_ok(&call) ? subscription_take(subscription, dests, capacity) : 0;

    for (uint32_t i = 0; i < count; i++) {
        ChangedDests = write_dest_info(call.table, dests[i], (struct route_selector){0},
                                       subscription->request.filter, ChangedDests);
        dest_unpin(call.table, dests[i]);
    }
    call_check(&call, count > 0, STATUS_END);
    return call_end_batch(&call, NumDests, count);
}

FLATTEN DWORD WINAPI RtmReleaseChangedDests(RTM_ENTITY_HANDLE RtmRegHandle,
                                            RTM_NOTIFY_HANDLE NotifyHandle, UINT NumDests,
                                            PRTM_DEST_INFO ChangedDests)
{
    TRACE_CALL(RtmReleaseChangedDests, RtmRegHandle, NotifyHandle, NumDests, ChangedDests);
    struct call call = call_begin(RtmRegHandle);

    call_subscription(&call, NotifyHandle);
    release_dest_infos(&call, NumDests, ChangedDests);
    return call_end(&call);
}

DWORD WINAPI RtmIgnoreChangedDests(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NOTIFY_HANDLE NotifyHandle,
                                   UINT NumDests, PRTM_DEST_HANDLE ChangedDests)
{
    TRACE_CALL(RtmIgnoreChangedDests, RtmRegHandle, NotifyHandle, NumDests, ChangedDests);
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);

    call_require_array(&call, ChangedDests, NumDests);
    for (UINT i = 0; i < NumDests && call_ok(&call); i++)
        call_dest(&call, ChangedDests[i]);
    for (UINT i = 0; i < NumDests && call_ok(&call); i++) {
        /* One that is named twice may have been kept only by its pending change. */
        struct dest *dest = table_resolve(call.table, KIND_DEST, from_handle(ChangedDests[i]));

        if (dest)
            subscription_ignore(call.table, subscription, dest);
    }
    return call_end(&call);
}

DWORD WINAPI RtmGetChangeStatus(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NOTIFY_HANDLE NotifyHandle,
                                RTM_DEST_HANDLE DestHandle, PBOOL ChangeStatus)
{
    TRACE_CALL(RtmGetChangeStatus, RtmRegHandle, NotifyHandle, DestHandle, ChangeStatus);
    struct call call = call_begin(RtmRegHandle);
    const struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, ChangeStatus);
    if (call_ok(&call))
        *ChangeStatus = subscription_is_pending(subscription, dest);
    return call_end(&call);
}

DWORD WINAPI RtmMarkDestForChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                              RTM_NOTIFY_HANDLE NotifyHandle,
                                              RTM_DEST_HANDLE DestHandle, BOOL MarkDest)
{
    TRACE_CALL(RtmMarkDestForChangeNotification, RtmRegHandle, NotifyHandle, DestHandle, MarkDest);
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);
    struct dest *dest = call_dest(&call, DestHandle);

    if (call_ok(&call) && MarkDest)
        call.status = subscription_mark(subscription, dest);
    else if (call_ok(&call))
        subscription_unmark(call.table, subscription, dest);
    return call_end(&call);
}

DWORD WINAPI RtmIsMarkedForChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                              RTM_NOTIFY_HANDLE NotifyHandle,
                                              RTM_DEST_HANDLE DestHandle, PBOOL DestMarked)
{
    TRACE_CALL(RtmIsMarkedForChangeNotification, RtmRegHandle, NotifyHandle, DestHandle,
               DestMarked);
    struct call call = call_begin(RtmRegHandle);
    const struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, DestMarked);
    if (call_ok(&call))
        *DestMarked = subscription_is_marked(subscription, dest);
    return call_end(&call);
}
