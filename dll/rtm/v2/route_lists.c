/* The exports for route lists. */
#include "rtm/v2/checks.h"

DWORD WINAPI RtmCreateRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                PRTM_ROUTE_LIST_HANDLE RouteListHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), OUT_ARG(handle, RouteListHandle));
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, NAMED(RouteListHandle));
    if (call_ok(&call)) {
        const struct route_list *list = route_list_create(call.table, call.caller);

        if (list)
            *RouteListHandle = to_handle(slot_handle(&list->slot));
        else
            call_expect(&call, false, STATUS_OUT_OF_MEMORY);
    }
    return call_end(&call);
}

static struct route *call_listable_route(struct call *call, const RTM_ROUTE_HANDLE *handles, UINT i)
{
    const object_handle handle = from_handle(handles[i]);
    struct route *route = route_resolve(call->table, handle);

    CALL_CHECK(call, route, STATUS_BAD_HANDLE, "RouteHandles[%u] %s", i,
               FAULT(call, KIND_ROUTE, handle));
    CALL_CHECK(call, route->owner == call->caller->slot.id, STATUS_BAD_HANDLE,
               "RouteHandles[%u] %s", i,
               debug_foreign_handle(call->table, handle, route->owner, call->caller));
    CALL_CHECK(call, route->state == ROUTE_LIVE, STATUS_BAD_HANDLE,
               "RouteHandles[%u] %s was deleted, or has expired", i, SHOWN(call, handle));
    return route;
}

DWORD WINAPI RtmInsertInRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                  RTM_ROUTE_LIST_HANDLE RouteListHandle, UINT NumRoutes,
                                  PRTM_ROUTE_HANDLE RouteHandles)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteListHandle), ARG(number, NumRoutes),
               ARG(handles, RouteHandles));
    struct call call = call_begin(RtmRegHandle);
    struct route_list *list = call_optional_list(&call, RouteListHandle);

    call_require_array(&call, NAMED(RouteHandles), NAMED(NumRoutes));
    for (UINT i = 0; i < NumRoutes && call_ok(&call); i++) {
        struct route *route = call_listable_route(&call, RouteHandles, i);

        if (call_ok(&call) && list)
            call_expect(&call, route_list_reserve(call.table, route), STATUS_OUT_OF_MEMORY);
    }
    for (UINT i = 0; i < NumRoutes && call_ok(&call); i++) {
        struct route *route = call_listable_route(&call, RouteHandles, i);

        if (call_ok(&call))
            route_list_move(call.table, list, route);
    }
    return call_end(&call);
}

DWORD WINAPI RtmDeleteRouteList(RTM_ENTITY_HANDLE RtmRegHandle,
                                RTM_ROUTE_LIST_HANDLE RouteListHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteListHandle));
    struct call call = call_begin(RtmRegHandle);
    struct route_list *list = call_list(&call, RouteListHandle);

    if (call_ok(&call))
        route_list_delete(call.table, list);
    return call_end(&call);
}
