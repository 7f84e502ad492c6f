/* Linked into a copy of rtmsh in place of RtmAddRouteToDest: no memory for a route of metric 666.
 */
#include <winsock2.h>

#include <rtmv2.h>

DWORD WINAPI refusing_add(RTM_ENTITY_HANDLE owner, PRTM_ROUTE_HANDLE route,
                          PRTM_NET_ADDRESS destination, PRTM_ROUTE_INFO info, ULONG time_to_live,
                          RTM_ROUTE_LIST_HANDLE list, RTM_NOTIFY_FLAGS notify_type,
                          RTM_NOTIFY_HANDLE notify, PRTM_ROUTE_CHANGE_FLAGS change)
{
    if (info->PrefInfo.Metric == 666)
        return ERROR_NOT_ENOUGH_MEMORY;
    return RtmAddRouteToDest(owner, route, destination, info, time_to_live, list, notify_type,
                             notify, change);
}
