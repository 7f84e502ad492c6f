#include "api/model/steps.h"

static struct hop *hop_named_by(const struct entity *owner, const RTM_NEXTHOP_INFO *info)
{
    for (uint32_t i = 0; i < model.counts[HOP]; i++) {
        struct hop *hop = hop_at(i);

        if (hop->is.live && hop->is.owner == owner && hop->interface == info->InterfaceIndex &&
            address_order(&hop->address, &info->NextHopAddress) == 0)
            return hop;
    }
    return NULL;
}

/* Often with the identity of one of the caller's hops. */
static RTM_NEXTHOP_INFO any_hop_info(const struct entity *caller)
{
    const struct hop *known = any_hop(caller);
    RTM_NEXTHOP_INFO info = {.NextHopAddress = any_hop_address(), .State = UNWRITTEN};

    info.InterfaceIndex = any_interface();
    info.Flags = (USHORT)below(4);
    info.EntitySpecificInfo = (PVOID)(uintptr_t)below(3);
    info.RemoteNextHop = one_in(2) ? handle_of(any_dest()) : NULL;
    if (one_in(3) && known) {
        info.NextHopAddress = known->address;
        info.InterfaceIndex = known->interface;
    }
    return info;
}

static const char *hop_text(const RTM_NEXTHOP_INFO *info)
{
    return text("{%s, interface %u, flags %#x, info %p, remote %s}",
                address_text(&info->NextHopAddress), info->InterfaceIndex, info->Flags,
                info->EntitySpecificInfo, name_of(object_with(DEST, info->RemoteNextHop)));
}

static void hop_store(struct hop *hop, const RTM_NEXTHOP_INFO *info)
{
    HANDLE remote = info->Flags & RTM_NEXTHOP_FLAGS_REMOTE ? info->RemoteNextHop : NULL;

    hop->flags = info->Flags;
    hop->specific = info->EntitySpecificInfo;
    hop->remote = (struct dest *)object_with(DEST, remote);
}

static DWORD judge_access(const struct entity *caller, const struct hop *hop, DWORD if_deleted)
{
    if (hop->is.owner != caller)
        return ERROR_ACCESS_DENIED;
    return hop->is.live ? NO_ERROR : if_deleted;
}

void step_add_hop(void)
{
    const uint64_t tag = roll();
    struct entity *caller = any_caller();
    RTM_NEXTHOP_INFO info = any_hop_info(caller);
    struct hop *given = one_in(5) ? any_hop(one_in(4) ? NULL : caller) : NULL;
    struct hop *hop = given ? given : hop_named_by(caller, &info);
    HANDLE handle = one_in(4) && !given ? model.stale[HOP] : handle_of(given);
    DWORD flags = UNWRITTEN;

    SAY("RtmAddNextHop(%s, %s, %s)", caller->is.name, hop_text(&info), name_of(given));
    if (!GIVES(given ? judge_access(caller, given, ERROR_INVALID_HANDLE) : NO_ERROR,
               RtmAddNextHop(caller->is.handle, &info, &handle, &flags)))
        return;
    SAME(flags, hop ? 0 : RTM_NEXTHOP_CHANGE_NEW);
    if (!hop) {
        hop = (struct hop *)object_new(HOP, caller, handle, tag);
        hop->address = info.NextHopAddress;
        hop->interface = info.InterfaceIndex;
    }
    IS(handle, hop);
    hop_store(hop, &info);
    if (!given)
        receive(caller, &hop->is);
    audit_hop(hop);
}

static void note_pointer(struct hop *hop, const RTM_NEXTHOP_INFO *stored)
{
    HOLDS(!hop->stored || hop->stored == stored);
    check_hop_info(stored, hop);
    hop->stored = stored;
}

void step_find_hop(void)
{
    const struct entity *caller = any_caller();
    RTM_NEXTHOP_INFO info = any_hop_info(caller);
    struct hop *hop = hop_named_by(caller, &info);
    const bool with_pointer = one_in(3);
    RTM_NEXTHOP_INFO *stored = NULL;
    HANDLE handle = NULL;

    SAY("RtmFindNextHop(%s, %s, pointer %d)", caller->is.name, hop_text(&info), with_pointer);
    GIVES(hop ? NO_ERROR : ERROR_NOT_FOUND,
          RtmFindNextHop(caller->is.handle, &info, &handle, with_pointer ? &stored : NULL));
    IS(handle, hop);
    if (!hop)
        return;
    if (with_pointer)
        note_pointer(hop, stored);
    receive(caller, &hop->is);
}

void step_delete_hop(void)
{
    struct hop *given = one_in(2) ? any_hop(NULL) : NULL;
    const struct entity *caller = given ? caller_for(&given->is) : any_caller();
    RTM_NEXTHOP_INFO info = any_hop_info(caller);
    struct hop *hop = given ? given : hop_named_by(caller, &info);

    SAY("RtmDeleteNextHop(%s, %s, %s)", caller->is.name, name_of(given), hop_text(&info));
    if (!GIVES(hop ? judge_access(caller, hop, ERROR_NOT_FOUND) : ERROR_NOT_FOUND,
               RtmDeleteNextHop(caller->is.handle, handle_of(given), &info)) ||
        !hop)
        return;
    hop->is.live = false;
    if (given && hop->is.references > 0)
        hop->is.references--;
}

void step_edit_hop(void)
{
    struct hop *hop = any_hop(NULL);
    RTM_NEXTHOP_INFO *stored = NULL;
    RTM_NEXTHOP_INFO seen;

    if (!hop)
        return;

    const struct entity *caller = caller_for(&hop->is);
    const RTM_NEXTHOP_INFO edit = any_hop_info(caller);

    SAY("RtmLockNextHop(%s, %s), write %s, unlock", caller->is.name, hop->is.name, hop_text(&edit));
    if (!GIVES(judge_access(caller, hop, ERROR_NOT_FOUND),
               RtmLockNextHop(caller->is.handle, hop->is.handle, TRUE, TRUE, &stored)))
        return;
    note_pointer(hop, stored);
    stored->Flags = edit.Flags;
    stored->EntitySpecificInfo = edit.EntitySpecificInfo;
    stored->RemoteNextHop = edit.RemoteNextHop;
    SUCCEEDS(RtmGetNextHopInfo(caller->is.handle, hop->is.handle, &seen));
    check_hop_info(&seen, hop);
    SUCCEEDS(RtmReleaseNextHopInfo(caller->is.handle, &seen));
    SUCCEEDS(RtmLockNextHop(caller->is.handle, hop->is.handle, TRUE, FALSE, NULL));
    hop_store(hop, &edit);
    audit_hop(hop);
}

void step_lock_hop(void)
{
    struct hop *hop = any_hop(NULL);
    RTM_NEXTHOP_INFO *stored = NULL;

    if (!hop)
        return;

    const struct entity *caller = caller_for(&hop->is);
    const bool lock = one_in(3);
    DWORD result = judge_access(caller, hop, lock ? ERROR_NOT_FOUND : NO_ERROR);

    if (result == NO_ERROR && !lock && hop->shared_locks == 0)
        result = ERROR_NOT_LOCKED;
    SAY("RtmLockNextHop(%s, %s, shared, lock %d)", caller->is.name, hop->is.name, lock);
    if (GIVES(result, RtmLockNextHop(caller->is.handle, hop->is.handle, FALSE, lock, NULL)))
        hop->shared_locks += lock ? 1 : -1;
    if (!one_in(3) || !hop->is.live)
        return;
    SAY("RtmGetNextHopPointer(%s, %s)", caller->is.name, hop->is.name);
    if (GIVES(judge_access(caller, hop, NO_ERROR),
              RtmGetNextHopPointer(caller->is.handle, hop->is.handle, &stored)))
        note_pointer(hop, stored);
}
