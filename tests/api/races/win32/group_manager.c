#include "api/races/win32/group_manager.h"

#include <mgm.h>

#include "api/races/win32/loaded.h"

#define EXPORT(name) ((__typeof__(name) *)find_export(client.dll, #name))

void free_with_the_group_manager_in_use(void)
{
    BYTE packet[20] = {0x45, [12] = 10, [16] = 225};
    RTM_NET_ADDRESS everything = {.AddressFamily = AF_INET};
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {AF_INET, 32, {0}}, .InterfaceIndex = 1};
    RTM_ROUTE_INFO route = {.BelongsToViews = RTM_VIEW_MASK_MCAST, .NextHopsList.NumNextHops = 1};
    RTM_NEXTHOP_CHANGE_FLAGS change;
    struct loaded_client client;
    HANDLE protocol;
    HANDLE listing;

    client_start(&client, 1, NULL);
    REQUIRE(!CALL(&client, RtmAddNextHop, &hop, route.NextHopsList.NextHops, &change));
    REQUIRE(!CALL(&client, RtmAddRouteToDest, NULL, &everything, &route, INFINITE, NULL, 0, NULL,
                  NULL));
    REQUIRE(!EXPORT(MgmRegisterMProtocol)(&(ROUTING_PROTOCOL_CONFIG){0}, 1, 0, &protocol));
    REQUIRE(!EXPORT(MgmTakeInterfaceOwnership)(protocol, 1, 0));
    REQUIRE(!EXPORT(MgmTakeInterfaceOwnership)(protocol, 2, 0));
    REQUIRE(!EXPORT(MgmAddGroupMembershipEntry)(protocol, 0, 0, 0, 0, 2, 0, MGM_JOIN_STATE_FLAG));
    REQUIRE(!EXPORT(MgmReportPacket)(1, 0, sizeof packet, packet));
    REQUIRE(!EXPORT(MgmGroupEnumerationStart)(protocol, ALL_SOURCES, &listing));
    REQUIRE(FreeLibrary(client.dll));
}
