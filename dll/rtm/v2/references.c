/* Taking and giving back references. */
#include "core/table/references.h"

#include "core/access/hop_edit_refs.h"
#include "rtm/v2/infos.h"

static enum status release_one(struct table *table, enum object_kind kind, object_handle handle)
{
    struct hop *hop = kind == KIND_HOP ? table_resolve(table, KIND_HOP, handle) : NULL;

    if (hop)
        return edit_refs_release(table, hop) ? STATUS_OK : STATUS_SURPLUS_RELEASE;
    return reference_release(table, kind, handle);
}

/* Gaps in an array are skipped, but nothing but NULL is a bad handle like any other. */
static DWORD release_handles(RTM_ENTITY_HANDLE registration, enum object_kind kind, UINT count,
                             const HANDLE *handles)
{
    struct call call = call_begin(registration);
    bool any_named = count == 0;

    call_require_array(&call, handles, count);
    if (!call_ok(&call))
        return call_end(&call);
    for (UINT i = 0; i < count; i++) {
        if (handles[i]) {
            any_named = true;
            call_fail(&call, release_one(call.table, kind, from_handle(handles[i])));
        }
    }
    call_check(&call, any_named, STATUS_BAD_HANDLE);
    return call_end(&call);
}

DWORD WINAPI RtmReleaseEntities(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumEntities,
                                PRTM_ENTITY_HANDLE EntityHandles)
{
    TRACE_CALL(RtmReleaseEntities, RtmRegHandle, NumEntities, EntityHandles);
    return release_handles(RtmRegHandle, KIND_ENTITY, NumEntities, EntityHandles);
}

DWORD WINAPI RtmReleaseRoutes(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumRoutes,
                              PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(RtmReleaseRoutes, RtmRegHandle, NumRoutes, RouteHandles);
    return release_handles(RtmRegHandle, KIND_ROUTE, NumRoutes, RouteHandles);
}

DWORD WINAPI RtmReleaseNextHops(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumNextHops,
                                PRTM_NEXTHOP_HANDLE NextHopHandles)
{
    TRACE_CALL(RtmReleaseNextHops, RtmRegHandle, NumNextHops, NextHopHandles);
    return release_handles(RtmRegHandle, KIND_HOP, NumNextHops, NextHopHandles);
}

/* The structure holds no handle, so there is nothing to give back. */
DWORD WINAPI RtmReleaseEntityInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_ENTITY_INFO EntityInfo)
{
    TRACE_CALL(RtmReleaseEntityInfo, RtmRegHandle, EntityInfo);
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, EntityInfo);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmReleaseDestInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_DEST_INFO DestInfo)
{
    TRACE_CALL(RtmReleaseDestInfo, RtmRegHandle, DestInfo);
    struct call call = call_begin(RtmRegHandle);

    release_dest_infos(&call, 1, DestInfo);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmReleaseDests(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumDests,
                                     PRTM_DEST_INFO DestInfos)
{
    TRACE_CALL(RtmReleaseDests, RtmRegHandle, NumDests, DestInfos);
    struct call call = call_begin(RtmRegHandle);

    release_dest_infos(&call, NumDests, DestInfos);
    return call_end(&call);
}

DWORD WINAPI RtmReleaseRouteInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_ROUTE_INFO RouteInfo)
{
    TRACE_CALL(RtmReleaseRouteInfo, RtmRegHandle, RouteInfo);
    struct call call = call_begin(RtmRegHandle);

    release_route_info(&call, RouteInfo);
    return call_end(&call);
}

DWORD WINAPI RtmReleaseNextHopInfo(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo)
{
    TRACE_CALL(RtmReleaseNextHopInfo, RtmRegHandle, NextHopInfo);
    struct call call = call_begin(RtmRegHandle);

    release_hop_info(&call, NextHopInfo);
    return call_end(&call);
}

static void call_counted_handles(struct call *call, UINT count, const HANDLE *handles)
{
    call_require_array(call, handles, count);
    for (UINT i = 0; i < count && call_ok(call); i++)
        call_check(call, references_to(call->table, from_handle(handles[i])) != NULL,
                   STATUS_BAD_HANDLE);
}

static void add_references(const struct table *table, UINT count, const HANDLE *handles)
{
    for (UINT i = 0; i < count; i++)
        refs_add(references_to(table, from_handle(handles[i])));
}

DWORD WINAPI RtmReferenceHandles(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumHandles,
                                 HANDLE *RtmHandles)
{
    TRACE_CALL(RtmReferenceHandles, RtmRegHandle, NumHandles, RtmHandles);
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
    TRACE_CALL(RtmDereferenceHandles, RtmRegHandle, NumHandles, RtmHandles);
    struct call call = call_begin(RtmRegHandle);

    call_counted_handles(&call, NumHandles, RtmHandles);
    /* Nothing is freed until all are known to be due, so that a surplus can be undone. */
    for (UINT i = 0; i < NumHandles && call_ok(&call); i++) {
        if (!refs_drop(references_to(call.table, from_handle(RtmHandles[i])))) {
            add_references(call.table, i, RtmHandles);
            call_fail(&call, STATUS_SURPLUS_RELEASE);
        }
    }
    for (UINT i = 0; i < NumHandles && call_ok(&call); i++)
        reference_collect(call.table, from_handle(RtmHandles[i]));
    return call_end(&call);
}
