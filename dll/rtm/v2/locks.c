/*
 * Clients' locks on destinations, routes and next hops, and the edits that are made in place under
 * them. Dropping an exclusive lock commits valid edits, and undoes invalid ones.
 */
#include "core/events/route_change.h"
#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

static const char undone[] = "all edits are undone, since";

DEBUG_COLD static const char *how_it_is_held(const struct entity *caller, struct lock_target target,
                                             enum lock_mode wanted)
{
    const bool exclusive = wanted == LOCK_MODE_EXCLUSIVE;
    const struct link *holders = lock_holders(target);
    const struct lock_holder *other = holders ? barring_holder(holders, LOCK_MODE_EXCLUSIVE) : NULL;

    if (lock_find(caller, target, exclusive ? LOCK_MODE_SHARED : LOCK_MODE_EXCLUSIVE))
        return debug_phrase(exclusive ? "locked shared, not exclusive"
                                      : "locked exclusive, not shared");
    if (other)
        return debug_phrase("locked by thread %04x, not by this one", (uint32_t)other->thread);
    return debug_phrase("not locked");
}

static struct client_lock *call_held_lock(struct call *call, const char *name,
                                          struct lock_target target, enum lock_mode mode)
{
    struct client_lock *lock = lock_find(call->caller, target, mode);

    CALL_CHECK(call, lock, STATUS_NOT_LOCKED, "%s: %s is %s", name,
               debug_lock_target(call->table, target).chars,
               how_it_is_held(call->caller, target, mode));
    return lock;
}

/* Reads the record as the client left it. The caller of `call` is the route's owner. */
static void read_edits(struct call *call, const struct route *route, struct route_value *value,
                       struct hop_moves *moves)
{
    static const char name[] = "the edited route's ";
    struct route_record edited = {0}; /* a copy, safe from further writes */

    if (route_exposed(route))
        edited = route_exposed(route)->record;
    else
        route_write_record(route, &edited);
    read_route_values(call, name, &edited, read_route_handles(call, name, &edited, value), value);
    edit_refs_compare(route, &edited, moves);
    if (DEBUG_IS_ON() && call_ok(call) && route_is_edited(route))
        doubt_route(call->table, name, &edited);
}

/* An unlock cannot fail, so these two check the edits in a frame of their own. */
NOINLINE static void commit_route(struct table *table, struct route *route)
{
    struct call trial = {.table = table, .caller = entity_at(route->owner)};
    struct route_value value;
    struct hop_moves moves;

    read_edits(&trial, route, &value, &moves);
    if (DEBUG_IS_ON() && !call_ok(&trial))
        debug_cause_to_doubt(undone);
    if (route->state == ROUTE_LIVE && call_ok(&trial) && route_reserve(table, route, &value))
        route_commit(table, route, &value);
    else
        route_refresh_exposed(route);
    edit_refs_settle(table, &moves);
}

NOINLINE static void commit_hop(struct table *table, struct hop *hop)
{
    struct call trial = {.table = table};
    struct hop_value value;

    read_hop_value(&trial, "", &hop->exposed, &value);
    if (DEBUG_IS_ON() && !call_ok(&trial))
        debug_cause_to_doubt(undone);
    DOUBT(call_ok(&trial) && !hop_has_identity(hop, &hop->exposed),
          "next hop %s keeps its address and interface: they cannot be edited",
          debug_hop(hop).chars);
    if (hop->live && call_ok(&trial))
        hop_update(table, hop, &value);
    else
        hop_write_record(hop, &hop->exposed);
}

/* A lock is on the destination, so it may be dropped through another route than it was taken by. */
static void finish_lock(struct table *table, struct client_lock *lock,
                        const struct route *committed)
{
    const struct lock_target taken = lock->target;

    if (lock->holder.mode == LOCK_MODE_EXCLUSIVE && taken.hop)
        commit_hop(table, taken.hop);
    if (lock->holder.mode == LOCK_MODE_EXCLUSIVE && taken.route && taken.route != committed)
        commit_route(table, taken.route);
    lock_drop(table, lock);
}

NOINLINE FLATTEN static void lock_or_unlock(struct call *call, const char *name,
                                            struct lock_target target, BOOL exclusive, BOOL take)
{
    const enum lock_mode mode = exclusive ? LOCK_MODE_EXCLUSIVE : LOCK_MODE_SHARED;

    if (take) {
        call->status = lock_take(call->table, call->caller, target, mode);
        return;
    }

    struct client_lock *lock = call_held_lock(call, name, target, mode);

    if (!lock)
        return;
    if (exclusive && target.route)
        commit_route(call->table, target.route);
    if (DEBUG_IS_ON() && !lock_find(call->caller, target, LOCK_MODE_EXCLUSIVE))
        doubt_unlocked_edits(call->table, target.route ? target.route : lock->target.route);
    finish_lock(call->table, lock, target.route);
}

DWORD WINAPI RtmLockDestination(RTM_ENTITY_HANDLE RtmRegHandle, RTM_DEST_HANDLE DestHandle,
                                BOOL Exclusive, BOOL LockDest)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, DestHandle), ARG(bool, Exclusive),
               ARG(bool, LockDest));
    struct call call = call_begin(RtmRegHandle);

    do {
        const struct lock_target target = {.dest = call_dest(&call, DestHandle)};

        if (call_ok(&call))
            lock_or_unlock(&call, "DestHandle", target, Exclusive, LockDest);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmLockRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                          BOOL Exclusive, BOOL LockRoute, PRTM_ROUTE_INFO *RoutePointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle), ARG(bool, Exclusive),
               ARG(bool, LockRoute), ARG(pointer, RoutePointer));
    struct call call = call_begin(RtmRegHandle);
    struct route *route;

    do {
        route = call_own_route(&call, RouteHandle);
        if (call_ok(&call)) {
            const struct lock_target target = {.dest = route_dest(route), .route = route};

            lock_or_unlock(&call, "RouteHandle", target, Exclusive, LockRoute);
        }
    } while (call_again(&call));
    if (call_ok(&call) && LockRoute && RoutePointer)
        *RoutePointer = as_route_info(&route_exposed(route)->record);
    return call_end(&call);
}

DWORD WINAPI RtmLockNextHop(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                            BOOL Exclusive, BOOL LockNextHop, PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NextHopHandle), ARG(bool, Exclusive),
               ARG(bool, LockNextHop), ARG(pointer, NextHopPointer));
    struct call call = call_begin(RtmRegHandle);
    struct hop *hop;

    do {
        hop = call_own_hop(&call, NextHopHandle);
        if (LockNextHop)
            call_check_live_hop(&call, "NextHopHandle", hop, STATUS_NOT_FOUND);
        if (call_ok(&call))
            lock_or_unlock(&call, "NextHopHandle", (struct lock_target){.hop = hop}, Exclusive,
                           LockNextHop);
    } while (call_again(&call));
    if (call_ok(&call) && LockNextHop && NextHopPointer)
        *NextHopPointer = as_hop_info(&hop->exposed);
    return call_end(&call);
}

/* On failure the lock and the edits stay. */
static void update_and_unlock(struct call *call, struct route *route,
                              const struct route_terms *terms, struct route_outcome *outcome)
{
    const struct lock_target target = {.dest = route_dest(route), .route = route};
    struct client_lock *lock = call_held_lock(call, "RouteHandle", target, LOCK_MODE_EXCLUSIVE);
    struct route_value value;
    struct hop_moves moves;

    call_check_live_route(call, "RouteHandle", route, STATUS_NOT_FOUND);
    if (call_ok(call))
        read_edits(call, route, &value, &moves);
    if (call_ok(call))
        call->status = route_update(call->table, route, &value, terms, outcome);
    if (call_ok(call)) {
        edit_refs_settle(call->table, &moves);
        finish_lock(call->table, lock, route);
    }
}

DWORD WINAPI RtmUpdateAndUnlockRoute(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ROUTE_HANDLE RouteHandle,
                                     ULONG TimeToLive, RTM_ROUTE_LIST_HANDLE RouteListHandle,
                                     RTM_NOTIFY_FLAGS NotifyType, RTM_NOTIFY_HANDLE NotifyHandle,
                                     PRTM_ROUTE_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, RouteHandle), ARG(time, TimeToLive),
               ARG(handle, RouteListHandle), ARG(hex, NotifyType), ARG(pointer, NotifyHandle),
               OUT_ARG(route_change, ChangeFlags));
    struct call call = call_begin(RtmRegHandle);
    struct route_outcome outcome = {0};

    doubt_lifetime(TimeToLive);
    do {
        const struct route_terms terms = {TimeToLive, call_optional_list(&call, RouteListHandle)};
        struct route *route = call_own_route(&call, RouteHandle);

        if (call_ok(&call))
            update_and_unlock(&call, route, &terms, &outcome);
    } while (call_again(&call));
    if (call_ok(&call))
        write_change_flags(ChangeFlags, false, outcome.best);
    return call_end(&call);
}
