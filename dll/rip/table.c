/* Registers with rtm.dll, and receives its callbacks for changes and for expired routes. */
#include "table.h"

#include "log.h"
#include "router.h"

#include <stdlib.h>
#include <string.h>

Table table;

UINT table_delivered(DWORD status, UINT count)
{
    return status == NO_ERROR || status == ERROR_NO_MORE_ITEMS ? count : 0;
}

RTM_NET_ADDRESS net_address_of(Prefix prefix)
{
    RTM_NET_ADDRESS result = {.AddressFamily = AF_INET, .NumBits = prefix.length};
    const u_long bits = htonl(prefix.address);

    memcpy(result.AddrBits, &bits, sizeof bits);
    return result;
}

Prefix prefix_of(const RTM_NET_ADDRESS *address)
{
    u_long bits;

    memcpy(&bits, address->AddrBits, sizeof bits);
    return (Prefix){ntohl(bits), (uint8_t)address->NumBits};
}

RTM_NEXTHOP_HANDLE *table_hops(RTM_ROUTE_INFO *route)
{
    return (RTM_NEXTHOP_HANDLE *)((BYTE *)route + offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops));
}

Hop table_read_hop(RTM_NEXTHOP_HANDLE handle)
{
    RTM_NEXTHOP_INFO info;

    if (RtmGetNextHopInfo(table.entity, handle, &info))
        return (Hop){0};
    const Hop hop = {info.InterfaceIndex, prefix_of(&info.NextHopAddress).address};
    RtmReleaseNextHopInfo(table.entity, &info);
    return hop;
}

static DWORD WINAPI on_event(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID subject,
                             PVOID detail)
{
    RTM_NET_ADDRESS destination;

    (void)detail;
    if (type == RTM_CHANGE_NOTIFICATION) {
        /* This only says that changes wait. The worker fetches them when it may send them. */
        SetEvent(router.wake);
        return NO_ERROR;
    }
    if (type == RTM_ROUTE_EXPIRED && !RtmGetRouteInfo(entity, subject, NULL, &destination))
        log_line(LOG_ROUTES, "%s timed out", prefix_text(prefix_of(&destination)).text);

    /* For an expired route, this answer has the table delete it and release its handle. */
    return ERROR_NOT_SUPPORTED;
}

DWORD table_open(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = MS_IP_RIP};
    RTM_REGN_PROFILE profile;

    table = (Table){0};
    /* TRUE reserves a pointer of our own in every destination, for announce.c. */
    DWORD error = RtmRegisterEntity(&identity, NULL, on_event, TRUE, &profile, &table.entity);
    if (error)
        return error;

    table.batch = min(profile.MaxHandlesInEnum, TABLE_MAX_BATCH);
    table.max_hops = profile.MaxNextHopsInRoute;
    /* The macro counts one handle too few. */
    table.route = malloc(RTM_SIZE_OF_ROUTE_INFO(profile.MaxNextHopsInRoute + 1));
    error = table.route
                ? RtmRegisterForChangeNotification(table.entity, RTM_VIEW_MASK_UCAST,
                                                   RTM_CHANGE_TYPE_BEST, NULL, &table.changes)
                : ERROR_NOT_ENOUGH_MEMORY;
    if (!error)
        error = RtmRegisterForChangeNotification(table.entity, RTM_VIEW_MASK_ANY,
                                                 RTM_CHANGE_TYPE_ALL, NULL, &table.any_changes);
    if (error)
        table_close();
    return error;
}

void table_close(void)
{
    if (table.changes)
        RtmDeregisterFromChangeNotification(table.entity, table.changes);
    if (table.any_changes)
        RtmDeregisterFromChangeNotification(table.entity, table.any_changes);
    RtmDeregisterEntity(table.entity); /* waits for a callback that is running */
    free(table.route);
}
