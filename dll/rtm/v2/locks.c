/* Clients' locks on destinations, routes and next hops. */
#include "core/access/unlock.h"
#include "rtm/v2/infos.h"

static enum status lock_or_unlock(const struct call *call, struct lock_target target,
                                  BOOL exclusive, BOOL take)
{
    const enum lock_mode mode = exclusive ? LOCK_MODE_EXCLUSIVE : LOCK_MODE_SHARED;

    return take ? lock_take(call->table, call->caller, target, mode)
                : unlock(call->table, call->caller, target, mode);
}

DWORD WINAPI RtmLockDestination(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                BOOL Exclusive, BOOL LockDest)
{
    TRACE_CALL(RtmLockDestination, RtmRegHandle, DestHandle, Exclusive, LockDest);
    struct call call = call_begin(RtmRegHandle);

    do {
        const struct lock_target target = {.dest = call_dest(&call, DestHandle)};

        if (call_ok(&call))
            call.status = lock_or_unlock(&call, target, Exclusive, LockDest);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmLockRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                          BOOL Exclusive, BOOL LockRoute, PRTM_ROUTE_INFO *RoutePointer)
{
    TRACE_CALL(RtmLockRoute, RtmRegHandle, RouteHandle, Exclusive, LockRoute, RoutePointer);
    struct call call = call_begin(RtmRegHandle);
    struct route *route;

    do {
        route = call_own_route(&call, RouteHandle);
        if (call_ok(&call)) {
            const struct lock_target target = {.dest = route_dest(route), .route = route};

            call.status = lock_or_unlock(&call, target, Exclusive, LockRoute);
        }
    } while (call_again(&call));
    if (call_ok(&call) && LockRoute && RoutePointer)
        *RoutePointer = as_route_info(&route_exposed(route)->record);
    return call_end(&call);
}

DWORD WINAPI RtmLockNextHop(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                            BOOL Exclusive, BOOL LockNextHop, PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(RtmLockNextHop, RtmRegHandle, NextHopHandle, Exclusive, LockNextHop, NextHopPointer);
    struct call call = call_begin(RtmRegHandle);
    struct hop *hop;

    do {
        hop = call_own_hop(&call, NextHopHandle);
        if (call_ok(&call))
            call_check(&call, hop->live || !LockNextHop, STATUS_NOT_FOUND);
        if (call_ok(&call))
            call.status =
                lock_or_unlock(&call, (struct lock_target){.hop = hop}, Exclusive, LockNextHop);
    } while (call_again(&call));
    if (call_ok(&call) && LockNextHop && NextHopPointer)
        *NextHopPointer = as_hop_info(&hop->exposed);
    return call_end(&call);
}
