/* Adding, changing, deleting and reading routes. */
#include "core/access/unlock.h"
#include "rtm/v2/addresses.h"
#include "rtm/v2/infos.h"

static void write_change_flags(RTM_ROUTE_CHANGE_FLAGS *flags, bool created, bool best)
{
    if (flags)
        *flags = (created ? RTM_ROUTE_CHANGE_NEW : 0U) | (best ? RTM_ROUTE_CHANGE_BEST : 0U);
}

static enum route_placement placement_for(const RTM_ROUTE_CHANGE_FLAGS *flags)
{
    if (flags && (*flags & RTM_ROUTE_CHANGE_NEW))
        return REPLACE_NONE;
    return flags && (*flags & RTM_ROUTE_CHANGE_FIRST) ? REPLACE_FIRST : REPLACE_SAME_NEIGHBOUR;
}

static bool leads_to(const struct table *table, const struct route *route,
                     const struct prefix *prefix)
{
    struct prefix actual;

    dest_prefix(table, route_dest(route), &actual);
    return prefix_equal(&actual, prefix);
}

/*
 * Checks an add's arguments, and gives the route to be updated by handle, if any. Callers leave
 * the in/out variable uninitialised, or naming the route they added before: both count as NULL.
 */
static struct route *check_add(struct call *call, const RTM_ROUTE_HANDLE *variable,
                               const RTM_NET_ADDRESS *address, RTM_ROUTE_INFO *info,
                               struct prefix *prefix, struct route_value *value)
{
    if (!call_ok(call))
        return NULL;

    struct route *named = variable ? route_resolve(call->table, from_handle(*variable)) : NULL;
    const enum status parsed =
        info ? route_value_parse(call->table, call->caller, as_route_record(info), value)
             : STATUS_NULL_POINTER;

    call_check(call, parsed != STATUS_BAD_HANDLE, parsed);
    if (named)
        call_check_owner(call, named->owner, STATUS_NOT_OWNER);
    if (address || !named)
        call_prefix(call, address, prefix);
    if (call_ok(call) && named && address && !leads_to(call->table, named, prefix))
        named = NULL;
    call_check(call, !named || named->state == ROUTE_LIVE, STATUS_DELETED_OBJECT);
    call_fail(call, parsed);
    return named;
}

FLATTEN DWORD WINAPI RtmAddRouteToDest(RTM_ENTITY_HANDLE RtmRegHandle,
                                       PRTM_ROUTE_HANDLE RouteHandle, PRTM_NET_ADDRESS DestAddress,
                                       PRTM_ROUTE_INFO RouteInfo, ULONG TimeToLive,
                                       RTM_ROUTE_LIST_HANDLE RouteListHandle,
                                       RTM_NOTIFY_FLAGS NotifyType, RTM_NOTIFY_HANDLE NotifyHandle,
                                       PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(RtmAddRouteToDest, RtmRegHandle, RouteHandle, DestAddress, RouteInfo, TimeToLive,
               RouteListHandle, NotifyType, NotifyHandle, ChangeFlags);
    struct call call = call_begin(RtmRegHandle);
    struct route_outcome outcome = {0};
    struct route *named;

    (void)NotifyType;
    (void)NotifyHandle;
    do {
        const struct route_terms terms = {TimeToLive, call_optional_list(&call, RouteListHandle)};
        struct route_value value = {0};
        struct prefix prefix = {0};

        named = check_add(&call, RouteHandle, DestAddress, RouteInfo, &prefix, &value);
        if (call_ok(&call) && named)
            call.status = route_update(call.table, named, &value, &terms, &outcome);
        else if (call_ok(&call))
            call.status = route_add(call.table, call.caller, &prefix, placement_for(ChangeFlags),
                                    &value, &terms, &outcome);
    } while (call_again(&call));
    if (call_ok(&call)) {
        if (RouteHandle && !named)
            *RouteHandle = hand_out_route(outcome.route);
        write_change_flags(ChangeFlags, outcome.created, outcome.best);
    }
    return call_end(&call);
}

DWORD WINAPI RtmUpdateAndUnlockRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                                     ULONG TimeToLive, RTM_ROUTE_LIST_HANDLE RouteListHandle,
                                     RTM_NOTIFY_FLAGS NotifyType, RTM_NOTIFY_HANDLE NotifyHandle,
                                     PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(RtmUpdateAndUnlockRoute, RtmRegHandle, RouteHandle, TimeToLive, RouteListHandle,
               NotifyType, NotifyHandle, ChangeFlags);
    struct call call = call_begin(RtmRegHandle);
    struct route_outcome outcome = {0};

    (void)NotifyType;
    (void)NotifyHandle;
    do {
        const struct route_terms terms = {TimeToLive, call_optional_list(&call, RouteListHandle)};
        struct route *route = call_own_route(&call, RouteHandle);

        if (call_ok(&call))
            call.status = unlock_with_update(call.table, route, &terms, &outcome);
    } while (call_again(&call));
    if (call_ok(&call))
        write_change_flags(ChangeFlags, false, outcome.best);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmDeleteRouteToDest(RTM_ENTITY_HANDLE RtmRegHandle,
                                          RTM_ROUTE_HANDLE RouteHandle,
                                          PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(RtmDeleteRouteToDest, RtmRegHandle, RouteHandle, ChangeFlags);
    struct call call = call_begin(RtmRegHandle);
    bool was_best = false;

    do {
        struct route *route = call_own_route(&call, RouteHandle);

        if (call_ok(&call))
            call.status = route_withdraw(call.table, route, &was_best);
    } while (call_again(&call));
    if (call_ok(&call))
        write_change_flags(ChangeFlags, false, was_best);
    return call_end(&call);
}

DWORD WINAPI RtmGetRouteInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                             PRTM_ROUTE_INFO RouteInfo, PRTM_NET_ADDRESS DestAddress)
{
    TRACE_CALL(RtmGetRouteInfo, RtmRegHandle, RouteHandle, RouteInfo, DestAddress);
    struct call call = call_begin(RtmRegHandle);
    const struct route *route = call_route(&call, RouteHandle);

    if (call_ok(&call) && RouteInfo)
        write_route_info(route, RouteInfo);
    if (call_ok(&call) && DestAddress)
        write_dest_address(call.table, route_dest(route), DestAddress);
    return call_end(&call);
}

DWORD WINAPI RtmGetRoutePointer(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                                PRTM_ROUTE_INFO *RoutePointer)
{
    TRACE_CALL(RtmGetRoutePointer, RtmRegHandle, RouteHandle, RoutePointer);
    struct call call = call_begin(RtmRegHandle);
    struct route *route = call_own_route(&call, RouteHandle);

    call_require(&call, RoutePointer);
    if (call_ok(&call))
        call_check(&call, route_make_exposed(call.table, route) != NULL, STATUS_OUT_OF_MEMORY);
    if (call_ok(&call))
        *RoutePointer = as_route_info(&route_exposed(route)->record);
    return call_end(&call);
}

DWORD WINAPI RtmGetExactMatchRoute(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NET_ADDRESS DestAddress,
                                   RTM_MATCH_FLAGS MatchingFlags, PRTM_ROUTE_INFO RouteInfo,
                                   ULONG InterfaceIndex, RTM_VIEW_SET TargetViews,
                                   PRTM_ROUTE_HANDLE RouteHandle)
{
    TRACE_CALL(RtmGetExactMatchRoute, RtmRegHandle, DestAddress, MatchingFlags, RouteInfo,
               InterfaceIndex, TargetViews, RouteHandle);
    struct call call = call_begin(RtmRegHandle);
    struct route_filter filter = {.views = views_filter(TargetViews),
                                  .tests = MatchingFlags,
                                  .interface_index = InterfaceIndex};
    struct prefix prefix;

    call_require(&call, RouteInfo);
    if (call_ok(&call))
        call.status =
            filter_take_criteria(call.table, call.caller, &filter, as_route_record(RouteInfo));
    call_prefix(&call, DestAddress, &prefix);
    if (!call_ok(&call))
        return call_end(&call);

    const struct dest *dest = dest_find(call.table, &prefix);
    struct route *route = dest ? filter_next_route(&filter, dest, NULL) : NULL;

    call_check(&call, route != NULL, STATUS_NOT_FOUND);
    if (route)
        write_route_info(route, RouteInfo);
    if (route && RouteHandle)
        *RouteHandle = hand_out_route(route);
    return call_end(&call);
}

DWORD WINAPI RtmIsBestRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                            PRTM_VIEW_SET BestInViews)
{
    TRACE_CALL(RtmIsBestRoute, RtmRegHandle, RouteHandle, BestInViews);
    struct call call = call_begin(RtmRegHandle);
    const struct route *route = call_route(&call, RouteHandle);

    call_require(&call, BestInViews);
    if (call_ok(&call))
        *BestInViews = dest_views_won(route_dest(route), route);
    return call_end(&call);
}
