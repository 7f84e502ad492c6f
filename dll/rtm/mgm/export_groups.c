/* The exports that add, delete and list memberships. */
#include "rtm/mgm/checks.h"
#include "rtm/mgm/joins.h"

enum {
    MEMBERSHIP_FLAGS = MGM_JOIN_STATE_FLAG | MGM_FORWARD_STATE_FLAG,
};

static FLAGS_TYPE(membership, {MGM_JOIN_STATE_FLAG, "MGM_JOIN_STATE_FLAG"},
                  {MGM_FORWARD_STATE_FLAG, "MGM_FORWARD_STATE_FLAG"});
static CHOICE_TYPE(enum_type, {ANY_SOURCE, "ANY_SOURCE"}, {ALL_SOURCES, "ALL_SOURCES"});

static void check_membership(struct call *call, struct flow flow, uint32_t flags)
{
    CALL_CHECK(call, flow.group || !flow.source, STATUS_BAD_VALUE,
               "dwSourceAddr is given, but dwGroupAddr is the wildcard");
    CALL_CHECK(call, !flow.group || address_is_multicast(flow.group), STATUS_BAD_VALUE,
               "dwGroupAddr %s is no multicast address", debug_ipv4(flow.group).chars);
    CALL_CHECK(call, flags != 0 && flags <= MEMBERSHIP_FLAGS, STATUS_BAD_VALUE,
               "dwFlags 0x%x is not MGM_JOIN_STATE_FLAG, MGM_FORWARD_STATE_FLAG or both", flags);
}

static struct iface *call_own_iface(struct call *call, const struct client *client,
                                    struct iface_name name)
{
    if (!call_ok(call))
        return NULL;

    struct iface *iface = iface_find(name);

    if (iface && iface_has(iface, client))
        return iface;
    call->status = iface_refuse(iface ? STATUS_NOT_OWNER : STATUS_NOT_FOUND, name,
                                iface ? iface_owner(iface) : NULL);
    return NULL;
}

DWORD WINAPI MgmAddGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                        DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                        DWORD dwIfNextHopIPAddr, DWORD dwFlags)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(ipv4, dwSourceAddr), ARG(ipv4, dwSourceMask),
               ARG(ipv4, dwGroupAddr), ARG(ipv4, dwGroupMask), ARG(number, dwIfIndex),
               ARG(ipv4, dwIfNextHopIPAddr), ARG(membership, dwFlags));
    struct call call = mgm_call_begin();
    const struct client *client = call_client(&call, hProtocol);
    const struct flow flow = {dwSourceAddr, dwGroupAddr};

    check_membership(&call, flow, dwFlags);

    struct iface *iface =
        call_own_iface(&call, client, (struct iface_name){dwIfIndex, dwIfNextHopIPAddr});

    if (iface)
        call.status = dwFlags & MGM_JOIN_STATE_FLAG ? membership_join(flow, iface, client->role)
                                                    : forwarding_start(flow, iface, client->role);
    return call_end(&call);
}

DWORD WINAPI MgmDeleteGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                           DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                           DWORD dwIfNextHopIPAddr, DWORD dwFlags)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(ipv4, dwSourceAddr), ARG(ipv4, dwSourceMask),
               ARG(ipv4, dwGroupAddr), ARG(ipv4, dwGroupMask), ARG(number, dwIfIndex),
               ARG(ipv4, dwIfNextHopIPAddr), ARG(membership, dwFlags));
    struct call call = mgm_call_begin();
    const struct client *client = call_client(&call, hProtocol);
    const struct flow flow = {dwSourceAddr, dwGroupAddr};

    check_membership(&call, flow, dwFlags);

    const struct iface *iface =
        call_own_iface(&call, client, (struct iface_name){dwIfIndex, dwIfNextHopIPAddr});

    if (iface && dwFlags & MGM_JOIN_STATE_FLAG)
        membership_leave(flow, iface, client->role);
    else if (iface)
        forwarding_stop(flow, iface, client->role);
    return call_end(&call);
}

DWORD WINAPI MgmGroupEnumerationStart(HANDLE hProtocol, MGM_ENUM_TYPES metEnumType,
                                      HANDLE *phEnumHandle)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(enum_type, metEnumType), OUT_ARG(hex, phEnumHandle));
    struct call call = mgm_call_begin();
    struct client *client = call_client(&call, hProtocol);

    CALL_CHECK(&call, metEnumType == ANY_SOURCE || metEnumType == ALL_SOURCES, STATUS_BAD_VALUE,
               "metEnumType is neither ANY_SOURCE nor ALL_SOURCES");
    call_require(&call, NAMED(phEnumHandle));
    if (!call_ok(&call))
        return call_end(&call);

    const struct group_enum *group_enum = group_enum_start(client, metEnumType == ALL_SOURCES);

    if (group_enum)
        *phEnumHandle = (HANDLE)slot_handle(&group_enum->slot);
    else
        call.status = STATUS_OUT_OF_MEMORY;
    return call_end(&call);
}

DWORD WINAPI MgmGroupEnumerationGetNext(HANDLE hEnum, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                        PDWORD pdwNumEntries)
{
    TRACE_CALL(ARG(hex, hEnum), IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               OUT_ARG(number, pdwNumEntries));
    struct call call = mgm_call_begin();
    struct group_enum *group_enum = call_group_enum(&call, hEnum);
    struct records records = call_records(&call, pdwBufferSize, pbBuffer);

    call_require(&call, NAMED(pdwNumEntries));
    for (; call_ok(&call) && group_enum->delivered < group_enum->count; group_enum->delivered++) {
        const struct flow flow = group_enum->flows[group_enum->delivered];
        const SOURCE_GROUP_ENTRY entry = {flow.source, address_mask(flow.source), flow.group,
                                          address_mask(flow.group)};
        uint8_t *record = records_reserve(&call, &records, sizeof entry);

        if (!record)
            break;
        memcpy(record, &entry, sizeof entry);
    }
    return call_end_records(&call, &records, pdwNumEntries);
}

DWORD WINAPI MgmGroupEnumerationEnd(HANDLE hEnum)
{
    TRACE_CALL(ARG(hex, hEnum));
    struct call call = mgm_call_begin();
    struct group_enum *group_enum = call_group_enum(&call, hEnum);

    if (call_ok(&call))
        group_enum_end(group_enum);
    return call_end(&call);
}
