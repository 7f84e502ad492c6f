/* Next hops. */
#include "rtm/v2/addresses.h"
#include "rtm/v2/infos.h"

/* Reads the identity from the structure, and gives the caller's hop that has it, if any. */
static struct hop *find_by_info(struct call *call, const RTM_NEXTHOP_INFO *info,
                                struct hop_key *key)
{
    call_require(call, info);
    if (!call_ok(call))
        return NULL;
    *key = (struct hop_key){.interface_index = info->InterfaceIndex};
    call_hop_address(call, &info->NextHopAddress, &key->address);
    return call_ok(call) ? hop_find(call->caller, key) : NULL;
}

static struct hop *call_hop_by_info(struct call *call, const RTM_NEXTHOP_INFO *info)
{
    struct hop_key key;
    struct hop *hop = find_by_info(call, info, &key);

    call_check(call, hop != NULL, STATUS_NOT_FOUND);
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
        call->status = hop_value_parse(call->table, as_hop_record(info), value);
    if (named) {
        call_check_owner(call, named->owner, STATUS_NOT_OWNER);
        call_check(call, named->live, STATUS_DELETED_OBJECT);
    }
    call_require(call, info);
    return named;
}

DWORD WINAPI RtmAddNextHop(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo,
                           PRTM_NEXTHOP_HANDLE NextHopHandle, PRTM_NEXTHOP_CHANGE_FLAGS ChangeFlags)
{
    TRACE_CALL(RtmAddNextHop, RtmRegHandle, NextHopInfo, NextHopHandle, ChangeFlags);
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
            call.status = hop_update(call.table, hop, &value);
        } else if (call_ok(&call)) {
            hop = hop_create(call.table, call.caller, &key, &value);
            created = hop != NULL;
            call_check(&call, created, STATUS_OUT_OF_MEMORY);
        }
    } while (call_again(&call));
    if (call_ok(&call) && NextHopHandle && !named)
        *NextHopHandle = hand_out_hop(hop);
    if (call_ok(&call) && ChangeFlags)
        *ChangeFlags = created ? RTM_NEXTHOP_CHANGE_NEW : 0;
    return call_end(&call);
}

DWORD WINAPI RtmFindNextHop(RTM_ENTITY_HANDLE RtmRegHandle, PRTM_NEXTHOP_INFO NextHopInfo,
                            PRTM_NEXTHOP_HANDLE NextHopHandle, PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(RtmFindNextHop, RtmRegHandle, NextHopInfo, NextHopHandle, NextHopPointer);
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
    TRACE_CALL(RtmDeleteNextHop, RtmRegHandle, NextHopHandle, NextHopInfo);
    struct call call = call_begin(RtmRegHandle);

    do {
        struct hop *hop = NextHopHandle ? call_own_hop(&call, NextHopHandle)
                                        : call_hop_by_info(&call, NextHopInfo);

        if (call_ok(&call))
            call.status = hop_withdraw(call.table, hop, NextHopHandle != NULL);
    } while (call_again(&call));
    return call_end(&call);
}

DWORD WINAPI RtmGetNextHopInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                               PRTM_NEXTHOP_INFO NextHopInfo)
{
    TRACE_CALL(RtmGetNextHopInfo, RtmRegHandle, NextHopHandle, NextHopInfo);
    struct call call = call_begin(RtmRegHandle);
    const struct hop *hop = call_hop(&call, NextHopHandle);

    call_require(&call, NextHopInfo);
    if (call_ok(&call))
        write_hop_info(hop, NextHopInfo);
    return call_end(&call);
}

DWORD WINAPI RtmGetNextHopPointer(RTM_ENTITY_HANDLE RtmRegHandle, RTM_NEXTHOP_HANDLE NextHopHandle,
                                  PRTM_NEXTHOP_INFO *NextHopPointer)
{
    TRACE_CALL(RtmGetNextHopPointer, RtmRegHandle, NextHopHandle, NextHopPointer);
    struct call call = call_begin(RtmRegHandle);
    struct hop *hop = call_own_hop(&call, NextHopHandle);

    call_require(&call, NextHopPointer);
    if (call_ok(&call))
        *NextHopPointer = as_hop_info(&hop->exposed);
    return call_end(&call);
}
