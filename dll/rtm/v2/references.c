/* Taking and giving back references. */
#include "rtm/v2/infos.h"

DEBUG_COLD static const char *release_fault(const struct table *table, enum object_kind kind,
                                            HANDLE given)
{
    const object_handle handle = from_handle(given);

    if (kind != KIND_COUNTED && !object_resolve(table, kind, handle))
        return debug_handle_fault(table, kind, handle);
    return debug_phrase("%s was already released: no reference to it is outstanding",
                        debug_handle(table, handle).chars);
}

/* A release carries on past a fault, and skips NULL. The format and the rest name the handle. */
#define RELEASE(call, kind, handle, format, ...)                                      \
    do {                                                                              \
        const bool released =                                                         \
            !(handle) || reference_release((call)->table, kind, from_handle(handle)); \
        CALL_CHECK(call, released, STATUS_BAD_HANDLE, format " %s", __VA_ARGS__,      \
                   release_fault((call)->table, kind, handle));                       \
    } while (0)

/* Gaps in an array are skipped, but nothing but NULL is a bad handle like any other. */
static DWORD release_handles(RTM_ENTITY_HANDLE registration, enum object_kind kind,
                             const char *count_name, UINT count, const char *name,
                             const HANDLE *handles)
{
    struct call call = call_begin(registration);
    bool any_named = count == 0;

    call_require_array(&call, name, handles, count_name, count);
    if (!call_ok(&call))
        return call_end(&call);
    for (UINT i = 0; i < count; i++) {
        const struct hop *hop = kind == KIND_HOP && !list_is_empty(&call.table->route_edits)
                                    ? table_resolve(call.table, KIND_HOP, from_handle(handles[i]))
                                    : NULL;

        any_named |= handles[i] != NULL;
        if (!hop || !edit_refs_put_off(call.table, hop))
            RELEASE(&call, kind, handles[i], "%s[%u]", name, i);
    }
    CALL_CHECK(&call, any_named, STATUS_BAD_HANDLE, "%s holds nothing but NULL", name);
    return call_end(&call);
}

DWORD WINAPI RtmReleaseEntities(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumEntities,
                                PRTM_ENTITY_HANDLE EntityHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumEntities), ARG(handles, EntityHandles));
    return release_handles(RtmRegHandle, KIND_ENTITY, NAMED(NumEntities), NAMED(EntityHandles));
}

DWORD WINAPI RtmReleaseRoutes(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumRoutes,
                              PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumRoutes), ARG(handles, RouteHandles));
    return release_handles(RtmRegHandle, KIND_ROUTE, NAMED(NumRoutes), NAMED(RouteHandles));
}

DWORD WINAPI RtmReleaseNextHops(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumNextHops,
                                PRTM_NEXTHOP_HANDLE NextHopHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumNextHops), ARG(handles, NextHopHandles));
    return release_handles(RtmRegHandle, KIND_HOP, NAMED(NumNextHops), NAMED(NextHopHandles));
}

/* The structure holds no handle, so there is nothing to give back. */
DWORD WINAPI RtmReleaseEntityInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_ENTITY_INFO EntityInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(entity_info, EntityInfo));
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, NAMED(EntityInfo));
    return call_end(&call);
}

static const RTM_DEST_INFO *next_dest_info(const RTM_DEST_INFO *info)
{
    const view_info *views = info->ViewInfo;

    return (const RTM_DEST_INFO *)(const void *)&views[info->NumberOfViews];
}

/* What a record's members follow in a cause. `array` is NULL for RtmReleaseDestInfo's only one. */
DEBUG_COLD static const char *record_name(const char *array, UINT index)
{
    return array ? debug_phrase("%s[%u].", array, index) : debug_phrase("DestInfo->");
}

/* This function has a frame of its own, so that the export's can stay in registers. */
NOINLINE FLATTEN static bool release_dest_members(struct table *table, const char *array,
                                                  UINT index, const RTM_DEST_INFO *info)
{
    const view_info *views = info->ViewInfo;
    struct call call = {.table = table};

    for (UINT i = 0; i < info->NumberOfViews; i++) {
        RELEASE(&call, KIND_ROUTE, views[i].Route, "%sViewInfo[%u].Route",
                record_name(array, index), i);
        RELEASE(&call, KIND_ENTITY, views[i].Owner, "%sViewInfo[%u].Owner",
                record_name(array, index), i);
        RELEASE(&call, KIND_ROUTE, views[i].HoldRoute, "%sViewInfo[%u].HoldRoute",
                record_name(array, index), i);
    }
    RELEASE(&call, KIND_DEST, info->DestHandle, "%sDestHandle", record_name(array, index));
    return call_ok(&call);
}

static bool release_usual_dest_info(const struct table *table, const RTM_DEST_INFO *info)
{
    const view_info *view = info->ViewInfo;

    return info->NumberOfViews == 1 && !view->HoldRoute &&
           references_release_usual(table, from_handle(info->DestHandle), from_handle(view->Route),
                                    from_handle(view->Owner));
}

static void release_dest_infos(struct call *call, UINT count, const char *array,
                               const RTM_DEST_INFO *infos)
{
    const RTM_DEST_INFO *info = infos;

    /* A record that we cannot have written would lead outside the caller's buffer. */
    for (UINT i = 0; i < count && call_ok(call); i++) {
        CALL_CHECK(call, info->NumberOfViews <= VIEW_COUNT, STATUS_BAD_VALUE,
                   "%sNumberOfViews is %u, but there are %d views: no call wrote this record",
                   record_name(array, i), info->NumberOfViews, VIEW_COUNT);
        if (call_ok(call))
            info = next_dest_info(info);
    }
    if (!call_ok(call))
        return;
    for (UINT i = 0; i < count; i++, infos = next_dest_info(infos)) {
        if (unlikely(!release_usual_dest_info(call->table, infos)) &&
            !release_dest_members(call->table, array, i, infos))
            call->status = STATUS_BAD_HANDLE;
    }
}

NOINLINE FLATTEN static DWORD release_counted(RTM_ENTITY_HANDLE RtmRegHandle,
                                              PRTM_DEST_INFO DestInfo, struct table *table,
                                              const struct lender *lender)
{
    TRACE_CALL_OF("RtmReleaseDestInfo", ARG(caller, RtmRegHandle), ARG(dest_info, DestInfo));
    struct call call = call_begin_beside_lenders(RtmRegHandle, table, lender);

    call_require(&call, NAMED(DestInfo));
    release_dest_infos(&call, 1, NULL, DestInfo);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmReleaseDestInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_DEST_INFO DestInfo)
{
    struct table *table = table_of_entity(from_handle(RtmRegHandle));
    struct lender *lender = likely(table) ? table_lender(table) : NULL;

    if (likely(table && DestInfo && return_lent_dest_info(lender, RtmRegHandle, DestInfo)))
        return NO_ERROR;
    return release_counted(RtmRegHandle, DestInfo, table, lender);
}

FLATTEN DWORD WINAPI RtmReleaseDests(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumDests,
                                     PRTM_DEST_INFO DestInfos)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumDests), ARG(dest_infos, DestInfos));
    struct call call = call_begin(RtmRegHandle);

    call_require_array(&call, NAMED(DestInfos), NAMED(NumDests));
    release_dest_infos(&call, NumDests, NAMED(DestInfos));
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmReleaseChangedDests(RTM_ENTITY_HANDLE RtmRegHandle,
                                            RTM_NOTIFY_HANDLE NotifyHandle, UINT NumDests,
                                            PRTM_DEST_INFO ChangedDests)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NotifyHandle), ARG(number, NumDests),
               ARG(dest_infos, ChangedDests));
    struct call call = call_begin(RtmRegHandle);

    call_subscription(&call, NotifyHandle);
    call_require_array(&call, NAMED(ChangedDests), NAMED(NumDests));
    release_dest_infos(&call, NumDests, NAMED(ChangedDests));
    return call_end(&call);
}

DWORD WINAPI RtmReleaseRouteInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_ROUTE_INFO RouteInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(route_info, RouteInfo));
    struct call call = call_begin(RtmRegHandle);
    const struct route_record *record = as_route_record(RouteInfo);

    call_require(&call, NAMED(RouteInfo));
    if (call_ok(&call))
        call_check_hop_count(&call, "RouteInfo->", record->hop_count);
    if (!call_ok(&call))
        return call_end(&call);
    RELEASE(&call, KIND_DEST, RouteInfo->DestHandle, "%s", "RouteInfo->DestHandle");
    RELEASE(&call, KIND_ENTITY, RouteInfo->RouteOwner, "%s", "RouteInfo->RouteOwner");
    RELEASE(&call, KIND_HOP, RouteInfo->Neighbour, "%s", "RouteInfo->Neighbour");
    for (uint32_t i = 0; i < record->hop_count; i++)
        RELEASE(&call, KIND_HOP, to_handle(record->hops[i]), "%s", hop_member("RouteInfo->", i));
    return call_end(&call);
}

DWORD WINAPI RtmReleaseNextHopInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(hop_info, NextHopInfo));
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, NAMED(NextHopInfo));
    if (!call_ok(&call))
        return call_end(&call);
    RELEASE(&call, KIND_ENTITY, NextHopInfo->NextHopOwner, "%s", "NextHopInfo->NextHopOwner");
    RELEASE(&call, KIND_DEST, NextHopInfo->RemoteNextHop, "%s", "NextHopInfo->RemoteNextHop");
    return call_end(&call);
}

static void call_counted_handles(struct call *call, UINT count, const HANDLE *handles)
{
    call_require_array(call, "RtmHandles", handles, "NumHandles", count);
    for (UINT i = 0; i < count && call_ok(call); i++)
        CALL_CHECK(call, references_to(call->table, from_handle(handles[i])), STATUS_BAD_HANDLE,
                   "RtmHandles[%u] %s", i, FAULT(call, KIND_COUNTED, handles[i]));
}

static void add_references(const struct table *table, UINT count, const HANDLE *handles)
{
    for (UINT i = 0; i < count; i++)
        refs_add(references_to(table, from_handle(handles[i])));
}

DWORD WINAPI RtmReferenceHandles(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumHandles,
                                 HANDLE *RtmHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumHandles), ARG(handles, RtmHandles));
    struct call call = call_begin(RtmRegHandle);

    call_counted_handles(&call, NumHandles, RtmHandles);
    if (!call_ok(&call))
        return call_end(&call);
    add_references(call.table, NumHandles, RtmHandles);
    for (UINT i = 0; i < NumHandles; i++) {
        const struct hop *hop = table_resolve(call.table, KIND_HOP, from_handle(RtmHandles[i]));

        if (hop)
            edit_refs_note_reference(call.table, hop);
    }
    return call_end(&call);
}

DWORD WINAPI RtmDereferenceHandles(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumHandles,
                                   HANDLE *RtmHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(number, NumHandles), ARG(handles, RtmHandles));
    struct call call = call_begin(RtmRegHandle);

    call_counted_handles(&call, NumHandles, RtmHandles);
    /* Nothing is freed until all are known to be due, so that a surplus can be undone. */
    for (UINT i = 0; i < NumHandles && call_ok(&call); i++) {
        if (!refs_drop(references_to(call.table, from_handle(RtmHandles[i])))) {
            add_references(call.table, i, RtmHandles);
            call.status = REFUSE(STATUS_BAD_HANDLE, "RtmHandles[%u] %s", i,
                                 release_fault(call.table, KIND_COUNTED, RtmHandles[i]));
        }
    }
    for (UINT i = 0; i < NumHandles && call_ok(&call); i++)
        reference_collect(call.table, from_handle(RtmHandles[i]));
    return call_end(&call);
}
