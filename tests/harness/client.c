#include "harness/client.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void fail_call(DWORD result, const char *call)
{
    fprintf(stderr, "%s failed with error %lu\n", call, (unsigned long)result);
    exit(EXIT_FAILURE);
}

struct client client_register(uint32_t address_bits)
{
    struct client client = {.family = address_bits == 32 ? AF_INET : AF_INET6};
    RTM_ENTITY_INFO identity = {.AddressFamily = client.family, .EntityId.EntityProtocolId = 14};
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 1}}, .InterfaceIndex = 1};
    RTM_REGN_PROFILE profile;

    must_succeed(RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &client.entity),
                 "RtmRegisterEntity");
    must_succeed(RtmAddNextHop(client.entity, &hop, &client.hop, NULL), "RtmAddNextHop");
    return client;
}

RTM_ROUTE_HANDLE client_add(const struct client *client, const struct network *network)
{
    RTM_NET_ADDRESS address = client_address(client, network);
    RTM_ROUTE_INFO info = {.Neighbour = client->hop,
                           .PrefInfo = {.Metric = 1, .Preference = 20},
                           .BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {client->hop}}};
    RTM_ROUTE_CHANGE_FLAGS flags = 0;
    RTM_ROUTE_HANDLE route = NULL;

    must_succeed(
        RtmAddRouteToDest(client->entity, &route, &address, &info, INFINITE, NULL, 0, NULL, &flags),
        "RtmAddRouteToDest");
    return route;
}
