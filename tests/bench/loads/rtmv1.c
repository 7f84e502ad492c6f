/* RTMv1's calls on one network with many routes. */
#include <string.h>

#include "bench/loads/loads.h"

#include <rtm.h>

enum {
    PROTOCOL = 8,
};

union any_route {
    RTM_IP_ROUTE ip;
    RTM_IPX_ROUTE ipx;
};

/* The routes cost the same, and differ in their interface. */
static union any_route route_over(DWORD family, DWORD interface_id)
{
    union any_route route;

    memset(&route, 0, sizeof route);
    route.ip.RR_RoutingProtocol = PROTOCOL;
    route.ip.RR_InterfaceID = interface_id;
    if (family == RTM_PROTOCOL_FAMILY_IP)
        route.ip.RR_Network = (IP_NETWORK){10, 0xff};
    else
        route.ipx.RR_Network.N_NetNumber = 10;
    return route;
}

static void walk(DWORD family, uint32_t count)
{
    union any_route route = route_over(family, 0);
    uint32_t seen = 0;

    for (DWORD status = RtmGetFirstRoute(family, 0, &route); status == NO_ERROR;
         status = RtmGetNextRoute(family, 0, &route))
        must_hold(route.ip.RR_InterfaceID == seen++, "the order of the routes");
    must_hold(seen == count, "the number of routes");
}

static void time_family(DWORD family, const char *row, uint32_t count)
{
    HANDLE client = RtmRegisterClient(family, PROTOCOL, NULL, 0);
    union any_route route;
    double start = seconds_now();

    must_hold(client != NULL, "RtmRegisterClient");
    for (uint32_t i = 0; i < count; i++) {
        route = route_over(family, count - 1 - i);
        must_succeed(RtmAddRoute(client, &route, INFINITE, NULL, NULL, NULL), "RtmAddRoute");
    }
    print_figure(row, "add ns", lap(&start, count));
    walk(family, count);
    print_figure(row, "next route ns", lap(&start, count));
    for (uint32_t i = 0; i < count; i++) {
        route = route_over(family, i);
        must_succeed(RtmGetSpecificRoute(family, &route), "RtmGetSpecificRoute");
    }
    print_figure(row, "specific route ns", lap(&start, count));
    for (uint32_t i = 0; i < count; i++) {
        must_succeed(RtmGetFirstRoute(family, 0, &route), "RtmGetFirstRoute");
        must_succeed(RtmDeleteRoute(client, &route, NULL, NULL), "RtmDeleteRoute");
    }
    print_figure(row, "delete first ns", lap(&start, count));
    must_succeed(RtmDeregisterClient(client), "RtmDeregisterClient");
}

void load_crowded_ip_network(const char *row, uint32_t count)
{
    time_family(RTM_PROTOCOL_FAMILY_IP, row, count);
}

void load_crowded_ipx_network(const char *row, uint32_t count)
{
    time_family(RTM_PROTOCOL_FAMILY_IPX, row, count);
}
