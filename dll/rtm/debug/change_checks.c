/* What can be wrong with a call that changes or locks a route, a hop or a destination. */
#include <string.h>

#include "core/access/lock.h"
#include "rtm/debug/leaks.h"
#include "rtm/debug/types.h"

static struct debug_word target_name(const struct table *table, struct lock_target target)
{
    if (target.hop)
        return debug_word("next hop %s", debug_hop(target.hop).chars);
    return debug_word("destination %s", debug_dest(table, target.dest).chars);
}

/* A lock on the target that this thread has, or else that another has; NULL if there is none. */
static const struct lock_holder *find_holder(struct lock_target target, bool own)
{
    const struct dest_extra *extra = target.dest ? dest_extra(target.dest) : NULL;
    const struct link *holders = extra ? &extra->holders : NULL;

    if (target.hop)
        holders = &target.hop->holders;
    for (const struct link *at = holders ? holders->next : NULL; at != holders; at = at->next) {
        const struct lock_holder *holder = CONST_CONTAINER_OF(at, struct lock_holder, in_object);

        if ((holder->thread == os_thread_self()) == own)
            return holder;
    }
    return NULL;
}

static void check_wait(struct debug_call *call, struct lock_target target)
{
    const struct lock_holder *other = find_holder(target, false);

    if (!other)
        return;

    const struct debug_word lock = debug_word(
        "the lock on %s that thread %04x took as entity %s", target_name(call->table, target).chars,
        (uint32_t)other->thread, debug_entity(other->entity->slot.id).chars);

    debug_finding(call, STATUS_DEADLOCK,
                  "waiting for %s would deadlock: that thread is waiting for this one", lock.chars);
    debug_may_wait(call, lock.chars);
}

static void check_held(struct debug_call *call, const char *name, struct lock_target target,
                       enum lock_mode mode)
{
    static const char *const modes[] = {
        [LOCK_MODE_SHARED] = "shared", [LOCK_MODE_EXCLUSIVE] = "exclusive"};
    const struct lock_holder *own = find_holder(target, true);
    const struct lock_holder *other = find_holder(target, false);
    const struct debug_word what =
        debug_word("%s: %s", name, target_name(call->table, target).chars);

    if (own)
        debug_finding(call, STATUS_NOT_LOCKED, "%s is locked %s, not %s", what.chars,
                      modes[own->mode], modes[mode]);
    else if (other)
        debug_finding(call, STATUS_NOT_LOCKED, "%s is locked by thread %04x, not by this one",
                      what.chars, (uint32_t)other->thread);
    else
        debug_finding(call, STATUS_NOT_LOCKED, "%s is not locked", what.chars);
}

static void check_live(struct debug_call *call, const char *name, object_handle handle, bool live,
                       enum status otherwise)
{
    if (!live)
        debug_finding(call, otherwise, "%s %s was already deleted%s", name,
                      debug_handle(call->table, handle).chars,
                      debug_resolve(call->table, KIND_ROUTE, handle) ? ", or has expired" : "");
}

/* The object that the second argument is, or with `pointed_at` points to; or NULL. */
static void *subject_of(const struct debug_call *call, enum object_kind kind, bool pointed_at)
{
    object_handle handle = call->arguments[1].value;

    if (pointed_at && !os_peek(&handle, handle, sizeof handle))
        return NULL;
    return debug_resolve(call->table, kind, handle);
}

static struct dest *dest_named(const struct table *table, uintptr_t pointer)
{
    const uint32_t size = table->name.address_size;
    RTM_NET_ADDRESS address;
    struct prefix prefix;

    if (!debug_peek_address(&address, pointer) || address.NumBits > size * 8)
        return NULL;
    prefix_make(&prefix, address.AddrBits, size, address.NumBits);
    return dest_find(table, &prefix);
}

/* BEST is only ever an output, so with it NEW is hardly meant as an input. */
static void doubt_stale_flags(struct debug_call *call, const struct dest *dest)
{
    const RTM_ROUTE_CHANGE_FLAGS outputs = RTM_ROUTE_CHANGE_NEW | RTM_ROUTE_CHANGE_BEST;
    RTM_ROUTE_CHANGE_FLAGS flags;
    struct route_record record;

    if (!os_peek(&flags, call->arguments[8].value, sizeof flags) || (flags & outputs) != outputs ||
        !debug_peek_route(&record, call->arguments[3].value))
        return;
    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (route->owner == call->caller->slot.id &&
            id_handle(route_neighbour(route)) == record.neighbour) {
            debug_finding(call, STATUS_OK,
                          "*ChangeFlags has NEW|BEST, as an earlier add leaves it: a second route "
                          "to %s is added, where 0 would update the first",
                          debug_dest(call->table, dest).chars);
            return;
        }
    }
}

void debug_check_add_route(struct debug_call *call)
{
    const struct debug_argument *address = &call->arguments[2];
    const struct route *named = subject_of(call, KIND_ROUTE, true);
    struct dest *dest =
        named && !address->value ? route_dest(named) : dest_named(call->table, address->value);

    if (address->value || !named)
        debug_check_address(call, address->name, address->value, ADDRESS_OF_DEST);
    if (!dest)
        return;
    if (named && route_dest(named) == dest)
        check_live(call, "*RouteHandle", route_handle(named), named->state == ROUTE_LIVE,
                   STATUS_DELETED_OBJECT);
    else
        doubt_stale_flags(call, dest);
    check_wait(call, (struct lock_target){.dest = dest});
}

/* Whether the client wrote to the record that it has a pointer to. */
static bool is_edited(const struct route *route)
{
    const struct exposed_route *exposed = route_exposed(route);
    struct route_record stored;
    struct route_record seen;

    if (!exposed || !debug_peek_route(&seen, (uintptr_t)&exposed->record))
        return false;
    route_write_record(route, &stored);
    return seen.metric != stored.metric || seen.preference != stored.preference ||
           seen.views != stored.views || seen.flags != stored.flags ||
           seen.neighbour != stored.neighbour || seen.hop_count != stored.hop_count ||
           memcmp(seen.hops, stored.hops, stored.hop_count * sizeof *stored.hops) != 0;
}

static void doubt_unlocked_edits(struct debug_call *call, const struct route *route)
{
    if (is_edited(route))
        debug_finding(call, STATUS_OK,
                      "the route to %s was edited through its pointer without an exclusive lock, "
                      "which changes nothing",
                      debug_dest(call->table, route_dest(route)).chars);
}

void debug_check_delete_route(struct debug_call *call)
{
    const struct route *route = subject_of(call, KIND_ROUTE, false);

    if (!route)
        return;

    const struct lock_target target = {.dest = route_dest(route)};

    check_live(call, "RouteHandle", route_handle(route), route->state == ROUTE_LIVE,
               STATUS_NOT_FOUND);
    check_wait(call, target);
    if (!find_holder(target, true) && !find_holder(target, false))
        doubt_unlocked_edits(call, route);
}

static void check_edits(struct debug_call *call, const struct route *route)
{
    if (is_edited(route))
        debug_check_route(call, "the edited route's ", &route_exposed(route)->record);
}

void debug_check_update_route(struct debug_call *call)
{
    struct route *route = subject_of(call, KIND_ROUTE, false);

    if (!route)
        return;

    const struct lock_target target = {.dest = route_dest(route), .route = route};

    if (!lock_find(call->caller, target, LOCK_MODE_EXCLUSIVE)) {
        check_held(call, "RouteHandle", target, LOCK_MODE_EXCLUSIVE);
        return;
    }
    check_live(call, "RouteHandle", route_handle(route), route->state == ROUTE_LIVE,
               STATUS_NOT_FOUND);
    check_edits(call, route);
}

void debug_check_hold(struct debug_call *call)
{
    check_wait(call, (struct lock_target){.dest = subject_of(call, KIND_DEST, false)});
}

static void check_waits_to_leave(struct debug_call *call, const struct entity *holder)
{
    for (const struct link *at = holder->holders.next; at != &holder->holders; at = at->next) {
        struct dest *dest = CONST_CONTAINER_OF(at, struct lock_holder, in_entity)->target.dest;

        if (dest && dest_owned_route(dest, call->caller, NULL))
            check_wait(call, (struct lock_target){.dest = dest});
    }
}

/* The caller's own locks are dropped, but its routes wait for those of the other entities. */
void debug_check_deregister(struct debug_call *call)
{
    const struct link *entities = &call->table->entities;

    if (call->returned || call->caller->state != ENTITY_ACTIVE)
        return;
    debug_report_possessions(call->table, call->caller);
    for (const struct link *at = entities->next; at != entities; at = at->next) {
        if (at != &call->caller->in_table)
            check_waits_to_leave(call, CONST_CONTAINER_OF(at, struct entity, in_table));
    }
}

static bool has_identity(const struct hop *hop, const RTM_NEXTHOP_INFO *info)
{
    const struct address_record *address = &hop->key.address;

    return info->InterfaceIndex == hop->key.interface_index &&
           info->NextHopAddress.AddressFamily == address->family &&
           memcmp(info->NextHopAddress.AddrBits, address->bytes,
                  debug_address_size(address->family)) == 0;
}

static void check_hop_identity(const struct debug_argument *info)
{
    debug_check_address(info->call, info->value ? "NextHopInfo->NextHopAddress" : info->name,
                        info->value, ADDRESS_OF_HOP);
}

/* The caller's hop that has the identity in the structure, or NULL. */
static struct hop *hop_identified(const struct debug_argument *argument)
{
    RTM_NEXTHOP_INFO info;

    if (!os_peek(&info, argument->value, sizeof info))
        return NULL;

    const RTM_NET_ADDRESS *address = &info.NextHopAddress;
    struct hop_key key = {.address = {address->AddressFamily, address->NumBits, {0}},
                          .interface_index = info.InterfaceIndex};

    memcpy(key.address.bytes, address->AddrBits, debug_address_size(address->AddressFamily));
    return hop_find(argument->call->caller, &key);
}

void debug_check_find_hop(struct debug_call *call)
{
    check_hop_identity(&call->arguments[1]);
}

void debug_check_add_hop(struct debug_call *call)
{
    object_handle handle = 0;
    RTM_NEXTHOP_INFO info;

    os_peek(&handle, call->arguments[2].value, sizeof handle);

    struct hop *named = debug_resolve(call->table, KIND_HOP, handle);

    if (!named || !call->arguments[1].value)
        check_hop_identity(&call->arguments[1]);
    if (named)
        check_live(call, "*NextHopHandle", handle, named->live, STATUS_DELETED_OBJECT);
    check_wait(call,
               (struct lock_target){.hop = named ? named : hop_identified(&call->arguments[1])});
    if (!os_peek(&info, call->arguments[1].value, sizeof info))
        return;
    if ((info.Flags & RTM_NEXTHOP_FLAGS_REMOTE) && info.RemoteNextHop)
        debug_check_handle(call, "NextHopInfo->RemoteNextHop", KIND_DEST,
                           (object_handle)info.RemoteNextHop);
    else if (debug_resolve(call->table, KIND_DEST, (object_handle)info.RemoteNextHop))
        debug_finding(call, STATUS_OK,
                      "NextHopInfo->RemoteNextHop is ignored without RTM_NEXTHOP_FLAGS_REMOTE");
    if (named && info.NextHopAddress.AddressFamily != 0 && !has_identity(named, &info))
        debug_finding(call, STATUS_OK,
                      "*NextHopHandle still names %s, which is updated and keeps its address: to "
                      "add %s if %u, set it to NULL first",
                      debug_hop(named).chars, debug_net_address(&info.NextHopAddress).chars,
                      (uint32_t)info.InterfaceIndex);
}

void debug_check_delete_hop(struct debug_call *call)
{
    struct hop *hop = subject_of(call, KIND_HOP, false);

    if (hop)
        check_live(call, "NextHopHandle", call->arguments[1].value, hop->live, STATUS_NOT_FOUND);
    if (!call->arguments[1].value) {
        check_hop_identity(&call->arguments[2]);
        hop = hop_identified(&call->arguments[2]);
    }
    check_wait(call, (struct lock_target){.hop = hop});
}

/* A plain unlock cannot fail, so what would have refused the edits becomes a warning. */
static void doubt_route_edits(struct debug_call *call, const struct route *route)
{
    if (call->finding != STATUS_OK)
        return;
    check_edits(call, route);
    if (call->finding != STATUS_OK)
        debug_finding(call, STATUS_OK, "all edits are undone, since %s", call->cause);
}

static void doubt_hop_edits(struct debug_call *call, const struct hop *hop)
{
    const RTM_NEXTHOP_INFO *edited = (const void *)&hop->exposed;
    const object_handle remote = (object_handle)edited->RemoteNextHop;

    if ((edited->Flags & RTM_NEXTHOP_FLAGS_REMOTE) && remote &&
        !debug_resolve(call->table, KIND_DEST, remote))
        debug_finding(call, STATUS_OK, "all edits are undone, since RemoteNextHop %s",
                      debug_handle_fault(call->table, KIND_DEST, remote).chars);
    else if (!has_identity(hop, edited))
        debug_finding(call, STATUS_OK,
                      "next hop %s keeps its address and interface: they cannot be edited",
                      debug_hop(hop).chars);
}

static void check_unlock(struct debug_call *call, struct lock_target target, enum lock_mode mode)
{
    const struct lock_holder *holder = lock_find(call->caller, target, mode);

    if (!holder) {
        check_held(call, call->arguments[1].name, target, mode);
        return;
    }

    const struct route *route = target.route ? target.route : holder->target.route;

    if (mode == LOCK_MODE_EXCLUSIVE && target.hop)
        doubt_hop_edits(call, target.hop);
    else if (mode == LOCK_MODE_EXCLUSIVE && route)
        doubt_route_edits(call, route);
    else if (route && !lock_find(call->caller, target, LOCK_MODE_EXCLUSIVE))
        doubt_unlocked_edits(call, route);
}

void debug_check_lock(struct debug_call *call)
{
    const enum object_kind kind = call->arguments[1].type->detail;
    void *object = subject_of(call, kind, false);
    struct lock_target target = {.dest = object};

    if (!object)
        return;
    if (kind == KIND_ROUTE)
        target = (struct lock_target){.dest = route_dest(object), .route = object};
    else if (kind == KIND_HOP)
        target = (struct lock_target){.hop = object};
    if (!call->arguments[3].value) {
        check_unlock(call, target,
                     call->arguments[2].value ? LOCK_MODE_EXCLUSIVE : LOCK_MODE_SHARED);
        return;
    }
    if (target.hop)
        check_live(call, "NextHopHandle", call->arguments[1].value, target.hop->live,
                   STATUS_NOT_FOUND);
    check_wait(call, target);
}
