/* The exports for subscriptions, their pending changes and their marks. */
#include "rtm/v2/doubts.h"

enum {
    CHANGE_TYPES = RTM_CHANGE_TYPE_ALL | RTM_CHANGE_TYPE_BEST | RTM_CHANGE_TYPE_FORWARDING,
    NOTIFY_FLAGS = CHANGE_TYPES | RTM_NOTIFY_ONLY_MARKED_DESTS,
};

static FLAGS_TYPE(notify_flags, {RTM_CHANGE_TYPE_ALL, "ALL"}, {RTM_CHANGE_TYPE_BEST, "BEST"},
                  {RTM_CHANGE_TYPE_FORWARDING, "FORWARDING"},
                  {RTM_NOTIFY_ONLY_MARKED_DESTS, "ONLY_MARKED_DESTS"});

static struct subscription_request request_for(RTM_VIEW_SET views, RTM_NOTIFY_FLAGS flags,
                                               PVOID context)
{
    /* Marks report changes to the best route, so their flag alone asks for those. */
    const RTM_NOTIFY_FLAGS types = flags & CHANGE_TYPES ? flags : RTM_CHANGE_TYPE_BEST;
    const view_set filter = views_filter(views);

    return (struct subscription_request){
        .filter = filter,
        .wanted.any = types & RTM_CHANGE_TYPE_ALL ? filter : 0,
        .wanted.best = types & RTM_CHANGE_TYPE_BEST ? filter : 0,
        .wanted.forwarding = types & RTM_CHANGE_TYPE_FORWARDING ? filter : 0,
        .only_marked = (flags & RTM_NOTIFY_ONLY_MARKED_DESTS) != 0,
        .context = (uintptr_t)context,
    };
}

DWORD WINAPI RtmRegisterForChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                              RTM_VIEW_SET TargetViews,
                                              RTM_NOTIFY_FLAGS NotifyFlags, PVOID NotifyContext,
                                              PRTM_NOTIFY_HANDLE NotifyHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(views, TargetViews), ARG(notify_flags, NotifyFlags),
               ARG(pointer, NotifyContext), OUT_ARG(handle, NotifyHandle));
    const struct subscription_request request =
        request_for(TargetViews, NotifyFlags, NotifyContext);
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = NULL;

    call_require(&call, NAMED(NotifyHandle));
    call_check_views(&call, TargetViews);
    CALL_CHECK(&call, NotifyFlags & NOTIFY_FLAGS, STATUS_BAD_VALUE,
               "NotifyFlags 0x%x asks for no type of change", (uint32_t)NotifyFlags);
    doubt_flags(NAMED(NotifyFlags), NOTIFY_FLAGS, &arg_notify_flags);
    do {
        CALL_CHECK(&call, call.table->subscription_count < MAX_SUBSCRIPTIONS, STATUS_LIMIT,
                   "the table has its limit of %d subscriptions", MAX_SUBSCRIPTIONS);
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
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle));
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);

    CALL_CHECK(&call, !subscription->ending, STATUS_BAD_HANDLE,
               "NotifyHandle is already being deregistered by another call");
    if (call_ok(&call))
        subscription_end(call.table, subscription);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetChangedDests(RTM_ENTITY_HANDLE RtmRegHandle,
                                        RTM_NOTIFY_HANDLE NotifyHandle, PUINT NumDests,
                                        PRTM_DEST_INFO ChangedDests)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), IN_OUT_ARG(number, NumDests),
               OUT_ARG(dest_infos, ChangedDests));
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const uint32_t capacity = call_batch_capacity(&call, NAMED(NumDests), NAMED(ChangedDests));
    struct dest *dests[MAX_BATCH];
    const uint32_t count = call_ok(&call) ? subscription_take(subscription, dests, capacity) : 0;

    for (uint32_t i = 0; i < count; i++) {
        ChangedDests = write_dest_info(call.table, dests[i], (struct route_selector){0},
                                       subscription->request.filter, ChangedDests);
        dest_unpin(call.table, dests[i]);
    }
    call_expect(&call, count > 0, STATUS_END);
    return call_end_batch(&call, NumDests, count);
}

DWORD WINAPI RtmIgnoreChangedDests(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NOTIFY_HANDLE NotifyHandle,
                                   UINT NumDests, PRTM_DEST_HANDLE ChangedDests)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), ARG(number, NumDests),
               ARG(handles, ChangedDests));
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);

    call_require_array(&call, NAMED(ChangedDests), NAMED(NumDests));
    for (UINT i = 0; i < NumDests && call_ok(&call); i++)
        CALL_CHECK(&call, table_resolve(call.table, KIND_DEST, from_handle(ChangedDests[i])),
                   STATUS_BAD_HANDLE, "ChangedDests[%u] %s", i,
                   FAULT(&call, KIND_DEST, ChangedDests[i]));
    for (UINT i = 0; i < NumDests && call_ok(&call); i++) {
        /* A destination that is named twice may have been kept only by its pending change. */
        struct dest *dest = table_resolve(call.table, KIND_DEST, from_handle(ChangedDests[i]));

        if (dest)
            subscription_ignore(call.table, subscription, dest);
    }
    return call_end(&call);
}

DWORD WINAPI RtmGetChangeStatus(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NOTIFY_HANDLE NotifyHandle,
                                RTM_DEST_HANDLE DestHandle, PBOOL ChangeStatus)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), ARG(handle, DestHandle),
               OUT_ARG(number, ChangeStatus));
    struct call call = call_begin(RtmRegHandle);
    const struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, NAMED(ChangeStatus));
    if (call_ok(&call))
        *ChangeStatus = subscription_is_pending(subscription, dest);
    return call_end(&call);
}

DWORD WINAPI RtmMarkDestForChangeNotification(RTM_ENTITY_HANDLE RtmRegHandle,
                                              RTM_NOTIFY_HANDLE NotifyHandle,
                                              RTM_DEST_HANDLE DestHandle, BOOL MarkDest)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), ARG(handle, DestHandle),
               ARG(bool, MarkDest));
    struct call call = call_begin(RtmRegHandle);
    struct subscription *subscription = call_subscription(&call, NotifyHandle);
    struct dest *dest = call_dest(&call, DestHandle);

    DOUBT(call_ok(&call) && MarkDest && !subscription->request.only_marked,
          "the mark filters nothing: NotifyHandle was registered without "
          "RTM_NOTIFY_ONLY_MARKED_DESTS");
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
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), ARG(handle, DestHandle),
               OUT_ARG(number, DestMarked));
    struct call call = call_begin(RtmRegHandle);
    const struct subscription *subscription = call_subscription(&call, NotifyHandle);
    const struct dest *dest = call_dest(&call, DestHandle);

    call_require(&call, NAMED(DestMarked));
    if (call_ok(&call))
        *DestMarked = subscription_is_marked(subscription, dest);
    return call_end(&call);
}
