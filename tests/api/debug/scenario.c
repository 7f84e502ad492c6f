#include "api/debug/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

void hold(bool condition, const char *file, int line)
{
    if (condition)
        return;
    fprintf(stderr, "%s:%d does not hold\n", file, line);
    exit(EXIT_FAILURE);
}

void expect(const char *pattern, const char *file, int line)
{
    fprintf(stderr, "expect %s:%d %s\n", file, line, pattern);
    fflush(stderr);
}

RTM_ENTITY_INFO entity_info(USHORT instance, USHORT family, ULONG protocol)
{
    RTM_ENTITY_INFO info = {.RtmInstanceId = instance, .AddressFamily = family};

    info.EntityId.EntityProtocolId = protocol;
    info.EntityId.EntityInstanceId = 1;
    return info;
}

RTM_ENTITY_HANDLE enter(USHORT instance, USHORT family, ULONG protocol, RTM_EVENT_CALLBACK callback)
{
    RTM_ENTITY_INFO info = entity_info(instance, family, protocol);
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    OK(RtmRegisterEntity(&info, NULL, callback, FALSE, &profile, &entity));
    return entity;
}

RTM_NET_ADDRESS *net(const char *text)
{
    static RTM_NET_ADDRESS results[4];
    static uint32_t made;
    RTM_NET_ADDRESS *address = &results[made++ % 4];
    const int length = (int)strcspn(text, "/");
    char bare[64];

    snprintf(bare, sizeof bare, "%.*s", length, text);
    *address = (RTM_NET_ADDRESS){.AddressFamily = strchr(text, ':') ? AF_INET6 : AF_INET,
                                 .NumBits = (USHORT)strtoul(text + length + 1, NULL, 10)};
    HOLD(inet_pton(address->AddressFamily, bare, address->AddrBits) == 1);
    return address;
}

RTM_NEXTHOP_HANDLE add_hop(RTM_ENTITY_HANDLE owner, const char *address, ULONG interface_index)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = *net(address), .InterfaceIndex = interface_index};
    RTM_NEXTHOP_HANDLE hop = NULL;

    OK(RtmAddNextHop(owner, &info, &hop, NULL));
    return hop;
}

RTM_ROUTE_INFO route_via(RTM_NEXTHOP_HANDLE hop)
{
    return (RTM_ROUTE_INFO){.Neighbour = hop,
                            .PrefInfo = {.Metric = 1, .Preference = 2},
                            .BelongsToViews = RTM_VIEW_MASK_UCAST,
                            .NextHopsList = {hop != NULL, {hop}}};
}

DWORD try_route(RTM_ENTITY_HANDLE owner, const char *prefix, RTM_ROUTE_INFO *info)
{
    return RtmAddRouteToDest(owner, NULL, net(prefix), info, INFINITE, NULL, 0, NULL, NULL);
}

RTM_ROUTE_HANDLE add_route(RTM_ENTITY_HANDLE owner, const char *prefix, RTM_NEXTHOP_HANDLE hop)
{
    RTM_ROUTE_INFO info = route_via(hop);
    RTM_ROUTE_HANDLE route = NULL;

    OK(RtmAddRouteToDest(owner, &route, net(prefix), &info, INFINITE, NULL, 0, NULL, NULL));
    return route;
}

struct world world_begin(void)
{
    struct world world = {.me = enter(0, AF_INET, 10, NULL)};

    world.stranger = enter(0, AF_INET, 20, NULL);
    world.hop = add_hop(world.me, "192.0.2.1/32", 3);
    world.route = add_route(world.me, "10.0.0.0/8", world.hop);
    OK(RtmGetMostSpecificDestination(world.me, net("10.1.2.3/32"), RTM_BEST_PROTOCOL,
                                     RTM_VIEW_MASK_UCAST, &world.found.info));
    world.dest = world.found.info.DestHandle;
    return world;
}

void world_end(struct world *world)
{
    OK(RtmReleaseDestInfo(world->me, &world->found.info));
    OK(RtmDeleteRouteToDest(world->me, world->route, NULL));
    OK(RtmDeleteNextHop(world->me, world->hop, NULL));
    OK(RtmDeregisterEntity(world->stranger));
    OK(RtmDeregisterEntity(world->me));
}

int main(int argc, char **argv)
{
#define NAMED(scenario)     \
    {                       \
#scenario, scenario \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        NAMED(refusals),        NAMED(doubts),          NAMED(ordinary_results),
        NAMED(wild_pointers),   NAMED(leaks),           NAMED(blocking),
        NAMED(short_life),      NAMED(missing_routes),  NAMED(varied_tables),
        NAMED(exit_registered), NAMED(changing_table),  NAMED(busy_table),
        NAMED(indirect_waits),  NAMED(exit_with_block), NAMED(lose_block),
        NAMED(departure),       NAMED(standstills),     NAMED(crowded_table),
        NAMED(exit_in_search),
    };

    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: scenarios NAME\n", stderr);
    return EXIT_FAILURE;
}
