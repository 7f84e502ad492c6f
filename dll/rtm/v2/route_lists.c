/* Route lists. */
#include "rtm/call/call.h"

DWORD WINAPI RtmCreateRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                PRTM_ROUTE_LIST_HANDLE RouteListHandle)
{
    TRACE_CALL(RtmCreateRouteList, RtmRegHandle, RouteListHandle);
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, RouteListHandle);
    if (call_ok(&call)) {
        const struct route_list *list = route_list_create(call.table, call.caller);

        if (list)
            *RouteListHandle = to_handle(slot_handle(&list->slot));
        else
            call_fail(&call, STATUS_OUT_OF_MEMORY);
    }
    return call_end(&call);
}

static struct route *call_listable_route(struct call *call, RTM_ROUTE_HANDLE handle)
{
    struct route *route = call_route(call, handle);

    if (call_ok(call)) {
        call_check_owner(call, route->owner, STATUS_FOREIGN_HANDLE);
        call_check(call, route->state == ROUTE_LIVE, STATUS_DELETED_OBJECT);
    }
    return route;
}

DWORD WINAPI RtmInsertInRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                  RTM_ROUTE_LIST_HANDLE RouteListHandle, UINT NumRoutes,
                                  PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(RtmInsertInRouteList, RtmRegHandle, RouteListHandle, NumRoutes, RouteHandles);
    struct call call = call_begin(RtmRegHandle);
    struct route_list *list = call_optional_list(&call, RouteListHandle);

    call_require_array(&call, RouteHandles, NumRoutes);
    for (UINT i = 0; i < NumRoutes && call_ok(&call); i++) {
        struct route *route = call_listable_route(&call, RouteHandles[i]);

        if (call_ok(&call) && list)
            call_check(&call, route_list_reserve(call.table, route), STATUS_OUT_OF_MEMORY);
    }
    for (UINT i = 0; i < NumRoutes && call_ok(&call); i++) {
        struct route *route = call_listable_route(&call, RouteHandles[i]);

        if (call_ok(&call))
            route_list_move(call.table, list, route);
    }
    return call_end(&call);
}

DWORD WINAPI RtmDeleteRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                RTM_ROUTE_LIST_HANDLE RouteListHandle)
{
    TRACE_CALL(RtmDeleteRouteList, RtmRegHandle, RouteListHandle);
    struct call call = call_begin(RtmRegHandle);
    struct route_list *list = call_list(&call, RouteListHandle);

    if (call_ok(&call))
        route_list_delete(call.table, list);
    return call_end(&call);
}
