/*
 * A client as written for the stock header, valid as C and as C++. It adds 10.1.0.0/16, looks
 * 10.1.2.3 up, and prints the prefix that it finds.
 */
#ifdef _WIN32
#include <winsock2.h>

#include <windows.h>
#endif

#include <rtmv2.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(DWORD result, const char *call)
{
    if (result != NO_ERROR) {
        printf("%s: error %lu\n", call, (unsigned long)result);
        exit(EXIT_FAILURE);
    }
}

static RTM_ENTITY_HANDLE join_ipv4_table(void)
{
    RTM_ENTITY_INFO info;
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity = NULL;

    memset(&info, 0, sizeof info);
    info.AddressFamily = AF_INET;
    info.EntityId.EntityProtocolId = 1;
    require(RtmRegisterEntity(&info, NULL, NULL, FALSE, &profile, &entity), "register");
    return entity;
}

static void add_route(RTM_ENTITY_HANDLE entity)
{
    RTM_NET_ADDRESS prefix;
    RTM_ROUTE_INFO route;
    RTM_ROUTE_CHANGE_FLAGS changes = 0;

    memset(&route, 0, sizeof route);
    route.BelongsToViews = RTM_VIEW_MASK_UCAST;
    RTM_IPV4_SET_ADDR_AND_MASK(&prefix, htonl(0x0A010000), htonl(0xFFFF0000));
    require(RtmAddRouteToDest(entity, NULL, &prefix, &route, INFINITE, NULL, 0, NULL, &changes),
            "add");
}

static void look_up(RTM_ENTITY_HANDLE entity)
{
    RTM_NET_ADDRESS host;
    RTM_DEST_INFO found;
    ULONG address;
    ULONG mask;

    RTM_IPV4_MAKE_NET_ADDRESS(&host, htonl(0x0A010203), 32);
    require(RtmGetMostSpecificDestination(entity, &host, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                          &found),
            "look up");
    RTM_IPV4_GET_ADDR_AND_MASK(address, mask, &found.DestAddress);
    printf("%08lx/%08lx\n", (unsigned long)ntohl(address), (unsigned long)ntohl(mask));
    require(RtmReleaseDestInfo(entity, &found), "release");
}

int main(void)
{
    RTM_ENTITY_HANDLE entity = join_ipv4_table();

    add_route(entity);
    look_up(entity);
    require(RtmDeregisterEntity(entity), "deregister");
    return EXIT_SUCCESS;
}
