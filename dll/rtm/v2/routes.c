/* Adding, changing, deleting and reading routes. */
#include "core/events/expiry.h"
#include "core/events/route_change.h"
#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

/* The caller's route that an add with these flags replaces, if any. `dest` may be NULL. */
static struct route *find_replaced(const struct dest *dest, const struct entity *caller,
                                   const RTM_ROUTE_CHANGE_FLAGS *flags, object_id neighbour)
{
    if (!dest || (flags && (*flags & RTM_ROUTE_CHANGE_NEW)))
        return NULL;
    return dest_owned_route(dest, caller,
                            flags && (*flags & RTM_ROUTE_CHANGE_FIRST) ? NULL : &neighbour);
}

static bool leads_to(const struct table *table, const struct route *route,
                     const struct trie_prefix *prefix)
{
    struct trie_prefix actual;

    dest_prefix(table, route_dest(route), &actual);
    return trie_prefix_equal(&actual, prefix);
}

/*
 * Checks an add's arguments, and gives the route to be updated by handle, if any. Callers leave
 * the in/out variable uninitialised, or naming the route they added before: both count as NULL.
 */
static struct route *check_add(struct call *call, const RTM_ROUTE_HANDLE *variable,
                               const RTM_NET_ADDRESS *DestAddress, RTM_ROUTE_INFO *RouteInfo,
                               struct trie_prefix *prefix, struct route_value *value)
{
    if (!call_ok(call))
        return NULL;

    struct route *named = variable ? route_resolve(call->table, from_handle(*variable)) : NULL;
    const struct route_record *record = as_route_record(RouteInfo);
    const uint32_t foreign =
        record ? read_route_handles(call, "RouteInfo->", record, value) : PLACE_NONE;

    if (named)
        call_check_owner(call, "*RouteHandle", *variable, named->owner, STATUS_NOT_OWNER);
    if (DestAddress || !named)
        call_prefix(call, NAMED(DestAddress), prefix);
    if (call_ok(call) && named && DestAddress && !leads_to(call->table, named, prefix))
        named = NULL;
    if (named)
        call_check_live_route(call, "*RouteHandle", named, STATUS_BAD_HANDLE);
    call_require(call, NAMED(RouteInfo));
    if (call_ok(call))
        read_route_values(call, "RouteInfo->", record, foreign, value);
    return named;
}

FLATTEN DWORD WINAPI RtmAddRouteToDest(RTM_ENTITY_HANDLE RtmRegHandle,
                                       PRTM_ROUTE_HANDLE RouteHandle, PRTM_NET_ADDRESS DestAddress,
                                       PRTM_ROUTE_INFO RouteInfo, ULONG TimeToLive,
                                       RTM_ROUTE_LIST_HANDLE RouteListHandle,
                                       RTM_NOTIFY_FLAGS NotifyType, RTM_NOTIFY_HANDLE NotifyHandle,
                                       PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), IN_OUT_ARG(handle, RouteHandle),
               ARG(address, DestAddress), ARG(route_info, RouteInfo), ARG(time, TimeToLive),
               ARG(handle, RouteListHandle), ARG(hex, NotifyType), ARG(pointer, NotifyHandle),
               IN_OUT_ARG(route_change, ChangeFlags));
    struct call call = call_begin(RtmRegHandle);
    struct route_outcome outcome = {0};
    struct route *named;

    do {
        const struct route_terms terms = {TimeToLive, call_optional_list(&call, RouteListHandle)};
        struct route_value value = {0};
        struct trie_prefix prefix = {0};

        named = check_add(&call, RouteHandle, DestAddress, RouteInfo, &prefix, &value);
        if (!call_ok(&call))
            break;

        struct dest *dest = named ? route_dest(named) : dest_find(call.table, &prefix);
        struct route *route =
            named ? named : find_replaced(dest, call.caller, ChangeFlags, value.neighbour);

        if (DEBUG_IS_ON()) {
            doubt_route(call.table, "RouteInfo->", as_route_record(RouteInfo));
            doubt_lifetime(TimeToLive);
            doubt_address(NAMED(DestAddress), true);
            doubt_stale_flags(call.table, call.caller, named ? NULL : dest, value.neighbour,
                              ChangeFlags);
        }
        call.status = lock_await_dest(call.table, dest);
        if (call_ok(&call))
            call.status =
                route ? route_update(call.table, route, &value, &terms, &outcome)
                      : route_add(call.table, call.caller, dest, &prefix, &value, &terms, &outcome);
    } while (call_again(&call));
    if (call_ok(&call)) {
        if (RouteHandle && !named)
            *RouteHandle = hand_out_route(outcome.route);
        write_change_flags(ChangeFlags, outcome.created, outcome.best);
    }
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmDeleteRouteToDest(RTM_ENTITY_HANDLE RtmRegHandle,
                                          RTM_ROUTE_HANDLE RouteHandle,
                                          PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle),
               OUT_ARG(route_change, ChangeFlags));
    struct call call = call_begin(RtmRegHandle);
    struct route *route;

    do {
        route = call_own_route(&call, RouteHandle);
        call_check_live_route(&call, "RouteHandle", route, STATUS_NOT_FOUND);
        if (call_ok(&call))
            call.status = lock_await_dest(call.table, route_dest(route));
    } while (call_again(&call));
    if (!call_ok(&call))
        return call_end(&call);
    if (DEBUG_IS_ON() && !dest_is_locked(route_dest(route)))
        doubt_unlocked_edits(call.table, route);
    /* A client's deletion takes a reference with it. */
    refs_drop(&route->refs);
    expiry_note_withdrawal(route);
    write_change_flags(ChangeFlags, false, route_delete(call.table, route));
    return call_end(&call);
}

DWORD WINAPI RtmGetRouteInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                             PRTM_ROUTE_INFO RouteInfo, PRTM_NET_ADDRESS DestAddress)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle), OUT_ARG(route_info, RouteInfo),
               OUT_ARG(address, DestAddress));
    struct call call = call_begin(RtmRegHandle);
    const struct route *route = call_object(&call, KIND_ROUTE, NAMED(RouteHandle));

    if (call_ok(&call) && RouteInfo)
        write_route_info(route, RouteInfo);
    if (call_ok(&call) && DestAddress)
        write_dest_address(call.table, route_dest(route), DestAddress);
    return call_end(&call);
}

DWORD WINAPI RtmGetRoutePointer(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                                PRTM_ROUTE_INFO *RoutePointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle), ARG(pointer, RoutePointer));
    struct call call = call_begin(RtmRegHandle);
    struct route *route = call_own_route(&call, RouteHandle);

    call_require(&call, NAMED(RoutePointer));
    if (call_ok(&call))
        call_expect(&call, route_make_exposed(call.table, route) != NULL, STATUS_OUT_OF_MEMORY);
    if (call_ok(&call))
        *RoutePointer = as_route_info(&route_exposed(route)->record);
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmGetExactMatchRoute(RTM_ENTITY_HANDLE RtmRegHandle,
                                           PRTM_NET_ADDRESS DestAddress,
                                           RTM_MATCH_FLAGS MatchingFlags, PRTM_ROUTE_INFO RouteInfo,
                                           ULONG InterfaceIndex, RTM_VIEW_SET TargetViews,
                                           PRTM_ROUTE_HANDLE RouteHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(address, DestAddress),
               ARG(match_flags, MatchingFlags),
               DEBUG_ARGUMENT("RouteInfo", (uintptr_t)RouteInfo, &arg_route_info,
                              MatchingFlags & MATCH_BY_RECORD, true),
               ARG(number, InterfaceIndex), ARG(views, TargetViews), OUT_ARG(handle, RouteHandle));
    struct call call = call_begin(RtmRegHandle);
    struct route_filter filter = {.views = views_filter(TargetViews),
                                  .tests = MatchingFlags,
                                  .interface_index = InterfaceIndex};
    struct trie_prefix prefix;

    call_require(&call, NAMED(RouteInfo));
    read_criteria(&call, "RouteInfo->", as_route_record(RouteInfo), &filter);
    call_prefix(&call, NAMED(DestAddress), &prefix);
    if (!call_ok(&call))
        return call_end(&call);
    if (DEBUG_IS_ON())
        doubt_search(call.table, DestAddress, TargetViews, true);

    const struct dest *dest = dest_find(call.table, &prefix);
    struct route *route = dest ? filter_best_route(&filter, dest) : NULL;

    call_expect(&call, route != NULL, STATUS_NOT_FOUND);
    if (route)
        write_route_info(route, RouteInfo);
    if (route && RouteHandle)
        *RouteHandle = hand_out_route(route);
    return call_end(&call);
}

DWORD WINAPI RtmIsBestRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                            PRTM_VIEW_SET BestInViews)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle), OUT_ARG(view_set, BestInViews));
    struct call call = call_begin(RtmRegHandle);
    const struct route *route = call_object(&call, KIND_ROUTE, NAMED(RouteHandle));

    call_require(&call, NAMED(BestInViews));
    if (call_ok(&call))
        *BestInViews = dest_views_won(route_dest(route), route);
    return call_end(&call);
}
