/* Adding, updating and deleting routes, by call and in place. */
#include <stdio.h>
#include <string.h>

#include "api/model/steps.h"

/* The arguments of RtmAddRouteToDest. */
struct addition {
    uint64_t tag;
    struct entity *caller;
    bool with_handle, with_address;
    struct route *given;
    RTM_NET_ADDRESS address;
    struct values values;
    ULONG time_to_live;
    struct list *list;
    DWORD flags;
};

static struct route *route_updated_by(const struct addition *call, const struct dest *dest)
{
    if (!dest || (call->flags & RTM_ROUTE_CHANGE_NEW))
        return NULL;
    for (uint32_t i = 0; i < dest->route_count; i++) {
        struct route *route = dest->routes[i];

        if (route->is.owner == call->caller && ((call->flags & RTM_ROUTE_CHANGE_FIRST) ||
                                                route->values.neighbour == call->values.neighbour))
            return route;
    }
    return NULL;
}

static struct dest *adopt_dest(const struct addition *call)
{
    RTM_NET_ADDRESS prefix = masked(&call->address, call->address.NumBits);
    uint64_t tag = prefix.NumBits;
    RTM_DEST_INFO info;

    for (uint32_t i = 0; i < sizeof prefix.AddrBits; i++)
        tag = tag * 1000003 + prefix.AddrBits[i];
    SUCCEEDS(RtmGetExactMatchDestination(call->caller->is.handle, &prefix, 0, 0, &info));

    struct dest *dest = (struct dest *)object_new(DEST, NULL, info.DestHandle, tag);

    SUCCEEDS(RtmReleaseDestInfo(call->caller->is.handle, &info));
    snprintf(dest->is.name, sizeof dest->is.name, "%s", address_text(&prefix));
    dest->prefix = prefix;
    dest->hold_deadline = NO_DEADLINE;
    return dest;
}

static struct route *adopt_route(const struct addition *call, struct dest *dest)
{
    HANDLE routes[MAX_ROUTES_ON_DEST + VIEWS];

    for (uint32_t i = routes_in_library(dest->is.handle, routes); i > 0; i--) {
        if (!object_with(ROUTE, routes[i - 1])) {
            struct route *route =
                (struct route *)object_new(ROUTE, call->caller, routes[i - 1], call->tag);

            route->dest = dest;
            return route;
        }
    }
    fail("%s has no new route", dest->is.name);
}

static DWORD judge_addition(const struct addition *call, const struct route *by_handle)
{
    if (call->given && call->given->is.owner != call->caller)
        return ERROR_ACCESS_DENIED;
    if (by_handle && !by_handle->is.live)
        return ERROR_INVALID_HANDLE;
    return judge_values(call->caller, &call->values);
}

static void add(struct addition *call)
{
    struct dest *dest = dest_of(&call->address);
    struct route *by_handle = call->given && call->given->dest == dest ? call->given : NULL;
    struct route *route = by_handle ? by_handle : route_updated_by(call, dest);
    HANDLE handle =
        !call->given && call->tag % 4 == 0 ? model.stale[ROUTE] : handle_of(call->given);
    DWORD flags = call->flags;
    union route_record record;

    if (!route && dest && dest->route_count == MAX_ROUTES_ON_DEST)
        return;
    memset(&record, UNWRITTEN, sizeof record);
    write_values(&record.info, &call->values);
    SAY("RtmAddRouteToDest(%s, %s, %s, %s, ttl %d, list %s, flags %#x)", call->caller->is.name,
        call->with_handle ? text("&%s", name_of(call->given)) : "NULL",
        address_text(call->with_address ? &call->address : NULL), values_text(&call->values),
        (int)call->time_to_live, name_of(call->list), flags);
    if (!GIVES(judge_addition(call, by_handle),
               RtmAddRouteToDest(call->caller->is.handle, call->with_handle ? &handle : NULL,
                                 call->with_address ? &call->address : NULL, &record.info,
                                 call->time_to_live, handle_of(call->list), 0, NULL, &flags)))
        return;

    const DWORD added = route ? 0 : RTM_ROUTE_CHANGE_NEW;

    if (!route)
        route = adopt_route(call, dest ? dest : adopt_dest(call));
    SAME(flags, added | route_store(route, &call->values));
    route_set_timer(route, call->time_to_live);
    if (call->list)
        route_move(route, call->list);
    if (call->with_handle)
        IS(handle, route);
    if (call->with_handle && !by_handle)
        receive(call->caller, &route->is);
}

static struct list *list_or_none(const struct entity *owner)
{
    struct list *list = (struct list *)any_live(LIST, owner);

    return one_in(4) ? list : NULL;
}

static struct addition any_addition(struct entity *caller, const struct route *like)
{
    struct addition call = {.tag = roll(), .caller = caller, .with_address = true};

    call.with_handle = !one_in(3);
    call.address = like ? like->dest->prefix : fresh_prefix();
    call.time_to_live = any_time_to_live(like);
    call.list = list_or_none(caller);
    call.flags = one_in(3) ? below(4) : 0;
    call.values = any_values(caller, like);
    return call;
}

void step_add_route(void)
{
    struct addition call = any_addition(any_caller(), NULL);

    if (one_in(2))
        call.flags = RTM_ROUTE_CHANGE_NEW;
    /* As a program does that never clears its variable. */
    if (one_in(10) && call.with_handle)
        call.given = any_route(call.caller);
    add(&call);
}

void step_update_route(void)
{
    struct route *route = any_route(NULL);

    if (!route)
        return;

    const bool by_handle = one_in(2);
    const bool with_address = one_in(2);
    struct addition call = any_addition(caller_for(&route->is), route);

    /* With a bad hop as well as a bad route, either might be reported. */
    if (by_handle && judge_values(call.caller, &call.values) != ERROR_INVALID_HANDLE) {
        call.with_handle = true;
        call.with_address = with_address;
        call.given = route;
    }
    add(&call);
}

void refresh_route(struct route *route, ULONG time_to_live)
{
    add(&(struct addition){.caller = route->is.owner,
                           .with_handle = true,
                           .given = route,
                           .address = route->dest->prefix,
                           .values = route->values,
                           .time_to_live = time_to_live});
}

void delete_route(const struct entity *caller, struct route *route)
{
    DWORD result = route->is.live ? NO_ERROR : ERROR_NOT_FOUND;
    DWORD flags = UNWRITTEN;

    if (route->is.owner != caller)
        result = ERROR_ACCESS_DENIED;
    SAY("RtmDeleteRouteToDest(%s, %s)", caller->is.name, route->is.name);
    if (!GIVES(result, RtmDeleteRouteToDest(caller->is.handle, route->is.handle, &flags)))
        return;
    SAME(flags, route_delete(route));
    if (route->is.references > 0)
        route->is.references--;
}

void step_delete_route(void)
{
    struct route *route = any_route(NULL);

    if (route)
        delete_route(caller_for(&route->is), route);
}

static void note_pointer(struct route *route, const RTM_ROUTE_INFO *stored)
{
    HOLDS(!route->stored || route->stored == stored);
    check_route_info(stored, route);
    route->stored = stored;
}

static bool uses(const struct values *values, const struct hop *hop)
{
    bool found = values->neighbour == hop;

    for (uint32_t i = 0; i < values->hop_count; i++)
        found = found || values->hops[i] == hop;
    return found;
}

/* Microsoft's sample references the hop that it stores, and releases the one that it takes out. */
static void count_hops_as_the_sample_does(const struct route *route, const struct values *edit)
{
    const struct values *old = &route->values;
    HANDLE owner = route->is.owner->is.handle;

    if (old->hop_count != 1 || edit->hop_count != 1 || uses(old, edit->hops[0]) ||
        uses(edit, old->hops[0]))
        return;
    SAY("  RtmReferenceHandles(%s), RtmReleaseNextHops(%s)", name_of(edit->hops[0]),
        name_of(old->hops[0]));
    SUCCEEDS(RtmReferenceHandles(owner, 1, &edit->hops[0]->is.handle));
    SUCCEEDS(RtmReleaseNextHops(owner, 1, &old->hops[0]->is.handle));
}

/* False if the lock is still held. */
static bool commit(struct route *route, const struct addition *call, DWORD result)
{
    DWORD flags = UNWRITTEN;

    SAY("  RtmUpdateAndUnlockRoute(ttl %d, list %s)", (int)call->time_to_live, name_of(call->list));
    if (!GIVES(result,
               RtmUpdateAndUnlockRoute(call->caller->is.handle, route->is.handle,
                                       call->time_to_live, handle_of(call->list), 0, NULL, &flags)))
        return false;
    SAME(flags, route_store(route, &call->values));
    route_set_timer(route, call->time_to_live);
    if (call->list)
        route_move(route, call->list);
    return true;
}

void step_edit_route(void)
{
    struct route *route = any_route(NULL);
    RTM_ROUTE_INFO *stored = NULL;
    union route_record seen;

    if (!route)
        return;

    const bool commits = !one_in(4);
    const bool as_sample = one_in(2);
    struct addition call = any_addition(caller_for(&route->is), route);
    HANDLE caller = call.caller->is.handle;

    if (call.values.hop_count > MAX_HOPS)
        call.values.hop_count = MAX_HOPS; /* the stored structure has room for no more */
    SAY("RtmLockRoute(%s, %s), write %s", call.caller->is.name, route->is.name,
        values_text(&call.values));
    if (!GIVES(route->is.owner == call.caller ? NO_ERROR : ERROR_ACCESS_DENIED,
               RtmLockRoute(caller, route->is.handle, TRUE, TRUE, &stored)))
        return;

    const DWORD validity = judge_values(call.caller, &call.values);

    note_pointer(route, stored);
    write_values(stored, &call.values);
    if (as_sample && validity == NO_ERROR && route->is.live)
        count_hops_as_the_sample_does(route, &call.values);
    SUCCEEDS(RtmGetRouteInfo(caller, route->is.handle, &seen.info, NULL));
    check_route_info(&seen.info, route);
    SUCCEEDS(RtmReleaseRouteInfo(caller, &seen.info));

    if (!commits || (!route->is.live && validity != NO_ERROR) ||
        !commit(route, &call, route->is.live ? validity : ERROR_NOT_FOUND)) {
        SAY("  RtmLockRoute(unlock)");
        SUCCEEDS(RtmLockRoute(caller, route->is.handle, TRUE, FALSE, NULL));
        if (validity == NO_ERROR && route->is.live)
            route_store(route, &call.values);
    }
    audit_route(route);
}

void step_point_at_route(void)
{
    struct route *route = any_route(NULL);
    RTM_ROUTE_INFO *stored = NULL;

    if (!route)
        return;

    const struct entity *caller = caller_for(&route->is);
    const DWORD result = route->is.owner == caller ? NO_ERROR : ERROR_ACCESS_DENIED;
    HANDLE entity = caller->is.handle;

    if (one_in(2)) {
        SAY("RtmGetRoutePointer(%s, %s)", caller->is.name, route->is.name);
        if (GIVES(result, RtmGetRoutePointer(entity, route->is.handle, &stored)))
            note_pointer(route, stored);
        return;
    }
    SAY("RtmLockRoute(%s, %s, shared), unlock", caller->is.name, route->is.name);
    if (!GIVES(result, RtmLockRoute(entity, route->is.handle, FALSE, TRUE, &stored)))
        return;
    note_pointer(route, stored);
    if (route->dest->lock_count == 0 && route->is.live)
        GIVES(ERROR_NOT_LOCKED,
              RtmUpdateAndUnlockRoute(entity, route->is.handle, 0, NULL, 0, NULL, NULL));
    SUCCEEDS(RtmLockRoute(entity, route->is.handle, FALSE, FALSE, NULL));
}
