/* The exports that add, delete and list memberships. */
#include "rtm/mgm/batch.h"
#include "rtm/mgm/group_enum.h"
#include "rtm/mgm/joins.h"
#include "rtm/mgm/request.h"

enum {
    MEMBERSHIP_FLAGS = MGM_JOIN_STATE_FLAG | MGM_FORWARD_STATE_FLAG,
};

static void check_membership(struct request *request, struct flow flow, uint32_t flags)
{
    REQUEST_CHECK(request, flow.group || !flow.source, STATUS_BAD_VALUE,
                  "dwSourceAddr is given, but dwGroupAddr is the wildcard");
    REQUEST_CHECK(request, !flow.group || address_is_multicast(flow.group), STATUS_BAD_VALUE,
                  "dwGroupAddr %s is no multicast address", debug_ipv4(flow.group).chars);
    REQUEST_CHECK(request, flags != 0 && flags <= MEMBERSHIP_FLAGS, STATUS_BAD_VALUE,
                  "dwFlags 0x%x is not MGM_JOIN_STATE_FLAG, MGM_FORWARD_STATE_FLAG or both", flags);
}

static struct iface *request_own_iface(struct request *request, const struct client *client,
                                       struct iface_name name)
{
    if (!request_ok(request))
        return NULL;

    struct iface *iface = iface_find(name);

    if (iface && iface_has(iface, client))
        return iface;
    iface_blame(name, iface ? iface_owner(iface) : NULL);
    request->status = iface ? STATUS_NOT_OWNER : STATUS_NOT_FOUND;
    return NULL;
}

DWORD WINAPI MgmAddGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                        DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                        DWORD dwIfNextHopIPAddr, DWORD dwFlags)
{
    TRACE_CALL(MgmAddGroupMembershipEntry, hProtocol, dwSourceAddr, dwSourceMask, dwGroupAddr,
               dwGroupMask, dwIfIndex, dwIfNextHopIPAddr, dwFlags);
    struct request request = request_begin();
    const struct client *client = request_client(&request, hProtocol);
    const struct flow flow = {dwSourceAddr, dwGroupAddr};

    check_membership(&request, flow, dwFlags);

    struct iface *iface =
        request_own_iface(&request, client, (struct iface_name){dwIfIndex, dwIfNextHopIPAddr});

    if (iface)
        request.status = dwFlags & MGM_JOIN_STATE_FLAG
                             ? membership_join(flow, iface, client->role)
                             : forwarding_start(flow, iface, client->role);
    return request_end(&request);
}

DWORD WINAPI MgmDeleteGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                           DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                           DWORD dwIfNextHopIPAddr, DWORD dwFlags)
{
    TRACE_CALL(MgmDeleteGroupMembershipEntry, hProtocol, dwSourceAddr, dwSourceMask, dwGroupAddr,
               dwGroupMask, dwIfIndex, dwIfNextHopIPAddr, dwFlags);
    struct request request = request_begin();
    const struct client *client = request_client(&request, hProtocol);
    const struct flow flow = {dwSourceAddr, dwGroupAddr};

    check_membership(&request, flow, dwFlags);

    const struct iface *iface =
        request_own_iface(&request, client, (struct iface_name){dwIfIndex, dwIfNextHopIPAddr});

    if (iface && dwFlags & MGM_JOIN_STATE_FLAG)
        membership_leave(flow, iface, client->role);
    else if (iface)
        forwarding_stop(flow, iface, client->role);
    return request_end(&request);
}

DWORD WINAPI MgmGroupEnumerationStart(HANDLE hProtocol, MGM_ENUM_TYPES metEnumType,
                                      HANDLE *phEnumHandle)
{
    TRACE_CALL(MgmGroupEnumerationStart, hProtocol, metEnumType, phEnumHandle);
    struct request request = request_begin();
    struct client *client = request_client(&request, hProtocol);

    REQUEST_CHECK(&request, metEnumType == ANY_SOURCE || metEnumType == ALL_SOURCES,
                  STATUS_BAD_VALUE, "metEnumType is neither ANY_SOURCE nor ALL_SOURCES");
    REQUEST_REQUIRE(&request, phEnumHandle);
    if (!request_ok(&request))
        return request_end(&request);

    const struct group_enum *group_enum = group_enum_start(client, metEnumType == ALL_SOURCES);

    if (group_enum)
        *phEnumHandle = (HANDLE)slot_handle(&group_enum->slot);
    else
        request.status = STATUS_OUT_OF_MEMORY;
    return request_end(&request);
}

DWORD WINAPI MgmGroupEnumerationGetNext(HANDLE hEnum, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                        PDWORD pdwNumEntries)
{
    TRACE_CALL(MgmGroupEnumerationGetNext, hEnum, pdwBufferSize, pbBuffer, pdwNumEntries);
    struct request request = request_begin();
    struct group_enum *group_enum = request_group_enum(&request, hEnum);
    struct batch batch = request_batch(&request, pdwBufferSize, pbBuffer);

    REQUEST_REQUIRE(&request, pdwNumEntries);
    for (; request_ok(&request) && group_enum->delivered < group_enum->count;
         group_enum->delivered++) {
        const struct flow flow = group_enum->flows[group_enum->delivered];
        const SOURCE_GROUP_ENTRY entry = {flow.source, address_mask(flow.source), flow.group,
                                          address_mask(flow.group)};
        uint8_t *record = batch_reserve(&request, &batch, sizeof entry);

        if (!record)
            break;
        memcpy(record, &entry, sizeof entry);
    }
    return request_end_batch(&request, &batch, pdwNumEntries);
}

DWORD WINAPI MgmGroupEnumerationEnd(HANDLE hEnum)
{
    TRACE_CALL(MgmGroupEnumerationEnd, hEnum);
    struct request request = request_begin();
    struct group_enum *group_enum = request_group_enum(&request, hEnum);

    if (request_ok(&request))
        group_enum_end(group_enum);
    return request_end(&request);
}
