#include "recorder.h"

#include <stddef.h>

enum {
    WATCHER_ID = 4242,
    MAX_HOPS = 8,
};

union route_info {
    RTM_ROUTE_INFO info;
    BYTE room[sizeof(RTM_ROUTE_INFO) + MAX_HOPS * sizeof(HANDLE)];
};

static RTM_ENTITY_HANDLE watch(int family)
{
    return join_table((USHORT)family, WATCHER_ID, GetCurrentThreadId());
}

bool has_local_route(int family, const void *address)
{
    RTM_ENTITY_HANDLE entity = watch(family);
    RTM_NET_ADDRESS host = {.AddressFamily = (USHORT)family,
                            .NumBits = family == AF_INET ? 32 : 128};
    RTM_DEST_INFO dest;

    memcpy(host.AddrBits, address, host.NumBits / 8);

    const bool found = RtmGetExactMatchDestination(entity, &host, PROTO_IP_LOCAL,
                                                   RTM_VIEW_MASK_UCAST, &dest) == NO_ERROR;
    if (found)
        RtmReleaseDestInfo(entity, &dest);
    RtmDeregisterEntity(entity);
    return found;
}

static void print_route(FILE *file, RTM_ENTITY_HANDLE entity, RTM_ROUTE_HANDLE handle)
{
    union route_info route;
    RTM_NET_ADDRESS dest;
    RTM_ENTITY_INFO owner;
    RTM_NEXTHOP_INFO hop;
    const HANDLE *hops =
        (const HANDLE *)&route.room[offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops)];
    char text[64];

    if (RtmGetRouteInfo(entity, handle, &route.info, &dest) != NO_ERROR)
        return;
    EXPECT(RtmGetEntityInfo(entity, route.info.RouteOwner, &owner) == NO_ERROR);
    fprintf(file, "%lu %s/%u", owner.EntityId.EntityProtocolId,
            inet_ntop(dest.AddressFamily, dest.AddrBits, text, sizeof text), dest.NumBits);
    for (const HANDLE *at = hops; at < hops + route.info.NextHopsList.NumNextHops &&
                                  RtmGetNextHopInfo(entity, *at, &hop) == NO_ERROR;
         at++)
        fprintf(file, " via %s if %lu",
                inet_ntop(dest.AddressFamily, hop.NextHopAddress.AddrBits, text, sizeof text),
                hop.InterfaceIndex);
    fprintf(file, " metric %lu preference %lu views %lu flags %x\n", route.info.PrefInfo.Metric,
            route.info.PrefInfo.Preference, route.info.BelongsToViews, route.info.Flags);
}

static void write_routes(int family)
{
    FILE *file = fopen("routes", "wb");
    RTM_ENTITY_HANDLE entity = watch(family);
    RTM_ENUM_HANDLE walk = NULL;
    RTM_ROUTE_HANDLE route = NULL;
    UINT count = 1;

    EXPECT(RtmCreateRouteEnum(entity, NULL, RTM_VIEW_MASK_ANY, RTM_ENUM_ALL_ROUTES, NULL,
                              RTM_MATCH_NONE, NULL, 0, &walk) == NO_ERROR);
    while (RtmGetEnumRoutes(entity, walk, &count, &route), count == 1)
        print_route(file, entity, route);
    RtmDeregisterEntity(entity);
    fclose(file);
}

static void print_preference(DWORD protocol)
{
    RTM_ROUTE_INFO route = {0};

    EXPECT(support->ValidateRoute(protocol, &route, NULL) == NO_ERROR);
    record("preference %lu is %lu", protocol, route.PrefInfo.Preference);
}

/* A command is a word, a number and up to two more words. */
static void run(const char *command, DWORD number, const char *first, const char *second)
{
    static RTM_ENTITY_HANDLE learner;
    const DWORD id = support->GetRouterId();

    if (strcmp(command, "routes") == 0) {
        write_routes(number == 6 ? AF_INET6 : AF_INET);
    } else if (strcmp(command, "learn") == 0) {
        learner = learner ? learner : join_table(AF_INET, own_id, 0);
        add_route(learner, first, second, number, 120);
    } else if (strcmp(command, "forget") == 0) {
        RtmDeregisterEntity(learner);
        learner = NULL;
    } else if (strcmp(command, "post") == 0) {
        post_message((ROUTING_PROTOCOL_EVENTS)number, strtoul(first, NULL, 10),
                     strtoul(second, NULL, 10));
    } else if (strcmp(command, "flood") == 0) {
        for (DWORD i = 0; i < number; i++)
            post_message(99, 0, 0);
    } else if (strcmp(command, "preference") == 0) {
        print_preference(number);
    } else if (strcmp(command, "router-id") == 0) {
        record("router id %s", inet_ntop(AF_INET, &id, (char[16]){0}, 16));
    } else if (strcmp(command, "support") == 0) {
        check_support_functions(number);
    } else {
        EXPECT(strcmp(command, "mib") == 0);
        check_mib(number);
    }
}

DWORD WINAPI serve_commands(void *unused)
{
    char name[32];

    (void)unused;
    snprintf(name, sizeof name, "command.%lu", own_id);
    for (;; Sleep(20)) {
        FILE *file = fopen(name, "r");
        char words[4][32] = {{0}};

        if (!file)
            continue;
        EXPECT(fscanf(file, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]) > 0);
        fclose(file);
        run(words[0], strtoul(words[1], NULL, 0), words[2], words[3]);
        DeleteFileA(name);
    }
}
