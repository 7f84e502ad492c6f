/* Tables that are awkward to write to a snapshot. */
#include "api/debug/scenario.h"

void varied_tables(void)
{
    RTM_ENTITY_HANDLE entities[] = {enter(0, AF_INET, 8, NULL), enter(0, AF_INET, UINT32_MAX, NULL),
                                    enter(5, AF_INET6, 14, NULL)};
    RTM_NEXTHOP_HANDLE hop = add_hop(entities[0], "192.0.2.1/32", 3);
    RTM_ROUTE_INFO info[2] = {route_via(hop)};
    RTM_NEXTHOP_HANDLE *hops = info->NextHopsList.NextHops;

    add_route(entities[0], "0.0.0.0/0", hop);
    add_route(entities[0], "192.0.2.0/24", add_hop(entities[0], "0.0.0.0/32", 3));
    add_route(entities[1], "192.0.2.0/24", NULL);
    add_route(entities[2], "::/0", add_hop(entities[2], "fe80::1/128", 0));
    add_route(entities[2], "2001:db8:0:1::/64", add_hop(entities[2], "192.0.2.7/32", 4));
    add_route(entities[2], "1:0:0:2:0:0:0:3/128", NULL);
    info->NextHopsList.NumNextHops = 2;
    hops[info->NextHopsList.NumNextHops - 1] = add_hop(entities[0], "192.0.2.2/32", 3);
    info->PrefInfo.Metric = UINT32_MAX;
    OK(try_route(entities[0], "10.0.0.0/8", info));
    info->Flags = RTM_ROUTE_FLAGS_BLACKHOLE;
    OK(try_route(entities[0], "10.1.0.0/16", info));
    info->Flags = RTM_ROUTE_FLAGS_DISCARD;
    OK(try_route(entities[0], "10.2.0.0/16", info));
    info->Flags = 0;
    hops[0] = add_hop(entities[0], "0.0.0.0/32", 4);
    OK(try_route(entities[0], "10.3.0.0/16", info));
    info[0] = route_via(NULL);
    info->BelongsToViews = RTM_VIEW_MASK_MCAST;
    OK(try_route(entities[0], "11.0.0.0/8", info));
    info->BelongsToViews = 0;
    OK(try_route(entities[0], "12.0.0.0/8", info));
    SetLastError(12345);
    for (size_t i = 0; i < sizeof entities / sizeof *entities; i++)
        OK(RtmDeregisterEntity(entities[i]));
    HOLD(GetLastError() == 12345);
}

/* More protocols than rtmsh can name, and more routes to one prefix than the writer can buffer. */
void crowded_table(void)
{
    RTM_ENTITY_HANDLE entities[300];
    RTM_ROUTE_INFO info = route_via(NULL);

    for (ULONG i = 0; i < 300; i++)
        entities[i] = enter(0, AF_INET, 1000 + i, NULL);
    for (ULONG i = 0; i < 9000; i++) {
        RTM_ROUTE_CHANGE_FLAGS flags = RTM_ROUTE_CHANGE_NEW;

        info.PrefInfo.Metric = i;
        OK(RtmAddRouteToDest(entities[i % 300], NULL, net("10.0.0.0/8"), &info, INFINITE, NULL, 0,
                             NULL, &flags));
    }
    for (ULONG i = 0; i < 300; i++)
        OK(RtmDeregisterEntity(entities[i]));
}
