/* The exports that add, find, read and delete next hops. */
#include "rtm/v2/doubts.h"
#include "rtm/v2/infos.h"

static FLAGS_TYPE(hop_change, {RTM_NEXTHOP_CHANGE_NEW, "NEW"});

/* Reads the identity from the structure, and gives the caller's hop that has it, if any. */
static struct hop *find_by_info(struct call *call, const RTM_NEXTHOP_INFO *info,
                                struct hop_key *key)
{
    call_require(call, "NextHopInfo", info);
    if (!call_ok(call))
        return NULL;
    *key = (struct hop_key){.interface_index = info->InterfaceIndex};
    call_hop_address(call, "NextHopInfo->NextHopAddress", &info->NextHopAddress, &key->address);
    return call_ok(call) ? hop_find(call->caller, key) : NULL;
}

static struct hop *call_hop_by_info(struct call *call, const RTM_NEXTHOP_INFO *info)
{
    struct hop_key key;
    struct hop *hop = find_by_info(call, info, &key);

    call_expect(call, hop != NULL, STATUS_NOT_FOUND);
    return hop;
}

/* Checks an add's arguments, and gives the hop to be updated by handle, if any. */
static struct hop *check_add(struct call *call, const RTM_NEXTHOP_HANDLE *variable,
                             RTM_NEXTHOP_INFO *info, struct hop_value *value)
{
    if (!call_ok(call))
        return NULL;

    /* An uninitialised variable counts as NULL. */
    struct hop *named =
        variable ? table_resolve(call->table, KIND_HOP, from_handle(*variable)) : NULL;

    if (info)
        read_hop_value(call, "NextHopInfo->", as_hop_record(info), value);
    if (named) {
        call_check_owner(call, "*NextHopHandle", *variable, named->owner, STATUS_NOT_OWNER);
        call_check_live_hop(call, "*NextHopHandle", named, STATUS_BAD_HANDLE);
    }
    call_require(call, "NextHopInfo", info);
    if (DEBUG_IS_ON() && call_ok(call))
        doubt_added_hop(call->table, named, info);
    return named;
}

FLATTEN DWORD WINAPI RtmAddNextHop(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo,
                                   PRTM_NEXTHOP_HANDLE NextHopHandle,
                                   PRTM_NEXTHOP_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(hop_info, NextHopInfo),
               IN_OUT_ARG(handle, NextHopHandle), OUT_ARG(hop_change, ChangeFlags));
    struct call call = call_begin(RtmRegHandle);
    struct hop *named;
    struct hop *hop;
    bool created = false;

    do {
        struct hop_value value;
        struct hop_key key;

        named = check_add(&call, NextHopHandle, NextHopInfo, &value);
        hop = named ? named : find_by_info(&call, NextHopInfo, &key);
        if (call_ok(&call) && hop) {
            call.status = lock_await_hop(call.table, hop);
            if (call_ok(&call))
                hop_update(call.table, hop, &value);
        } else if (call_ok(&call)) {
            hop = hop_create(call.table, call.caller, &key, &value);
            created = hop != NULL;
            call_expect(&call, created, STATUS_OUT_OF_MEMORY);
        }
    } while (call_again(&call));
    if (call_ok(&call) && NextHopHandle && !named)
        *NextHopHandle = hand_out_hop(hop);
    if (call_ok(&call) && ChangeFlags)
        *ChangeFlags = created ? RTM_NEXTHOP_CHANGE_NEW : 0;
    return call_end(&call);
}

FLATTEN DWORD WINAPI RtmFindNextHop(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo,
                                    PRTM_NEXTHOP_HANDLE NextHopHandle,
                                    PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(hop_info, NextHopInfo),
               OUT_ARG(handle, NextHopHandle), ARG(pointer, NextHopPointer));
    struct call call = call_begin(RtmRegHandle);
    struct hop *hop = call_hop_by_info(&call, NextHopInfo);

    if (call_ok(&call) && NextHopHandle)
        *NextHopHandle = hand_out_hop(hop);
    if (call_ok(&call) && NextHopPointer)
        *NextHopPointer = as_hop_info(&hop->exposed);
    return call_end(&call);
}

DWORD WINAPI RtmDeleteNextHop(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                              PRTM_NEXTHOP_INFO NextHopInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NextHopHandle), ARG(hop_info, NextHopInfo));
    struct call call = call_begin(RtmRegHandle);

    do {
        struct hop *hop = NextHopHandle ? call_own_hop(&call, NextHopHandle)
                                        : call_hop_by_info(&call, NextHopInfo);

        call_check_live_hop(&call, "NextHopHandle", hop, STATUS_NOT_FOUND);
        if (call_ok(&call))
            call.status = lock_await_hop(call.table, hop);
        /* A deletion by handle takes a reference with it. */
        if (call_ok(&call) && NextHopHandle)
            refs_drop(&hop->refs);
        if (call_ok(&call))
            hop_delete(call.table, hop);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmGetNextHopInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                               PRTM_NEXTHOP_INFO NextHopInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NextHopHandle),
               OUT_ARG(hop_info, NextHopInfo));
    struct call call = call_begin(RtmRegHandle);
    const struct hop *hop = call_object(&call, KIND_HOP, NAMED(NextHopHandle));

    call_require(&call, NAMED(NextHopInfo));
    if (call_ok(&call))
        write_hop_info(hop, NextHopInfo);
    return call_end(&call);
}

DWORD WINAPI RtmGetNextHopPointer(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                                  PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, NextHopHandle), ARG(pointer, NextHopPointer));
    struct call call = call_begin(RtmRegHandle);
    struct hop *hop = call_own_hop(&call, NextHopHandle);

    call_require(&call, NAMED(NextHopPointer));
    if (call_ok(&call))
        *NextHopPointer = as_hop_info(&hop->exposed);
    return call_end(&call);
}
