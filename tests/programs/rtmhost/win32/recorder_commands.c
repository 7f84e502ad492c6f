#include "recorder.h"

#include <stddef.h>

#include "harness/commands.h"

enum {
    WATCHER_ID = 4242,
    MAX_HOPS = 8,
};

union route_info {
    RTM_ROUTE_INFO info;
    BYTE room[sizeof(RTM_ROUTE_INFO) + MAX_HOPS * sizeof(HANDLE)];
};

static RTM_ENTITY_HANDLE learner;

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

static uint32_t routes(const struct words *words)
{
    write_routes(number_of(words->at[0]) == 6 ? AF_INET6 : AF_INET);
    return NO_ERROR;
}

static uint32_t learn(const struct words *words)
{
    learner = learner ? learner : join_table(AF_INET, own_id, 0);
    add_route(learner, words->at[1], words->at[2], number_of(words->at[0]), 120);
    return NO_ERROR;
}

static uint32_t forget(const struct words *words)
{
    const DWORD result = RtmDeregisterEntity(learner);

    (void)words;
    learner = NULL;
    return result;
}

static uint32_t post(const struct words *words)
{
    post_message((ROUTING_PROTOCOL_EVENTS)number_of(words->at[0]), number_of(words->at[1]),
                 number_of(words->at[2]));
    return NO_ERROR;
}

static uint32_t flood(const struct words *words)
{
    for (uint32_t left = number_of(words->at[0]); left > 0; left--)
        post_message(99, 0, 0);
    return NO_ERROR;
}

static uint32_t preference(const struct words *words)
{
    const DWORD protocol = number_of(words->at[0]);
    RTM_ROUTE_INFO route = {0};
    const DWORD result = support->ValidateRoute(protocol, &route, NULL);

    record("preference %lu is %lu", protocol, route.PrefInfo.Preference);
    return result;
}

static uint32_t router_id(const struct words *words)
{
    const DWORD id = support->GetRouterId();

    (void)words;
    record("router id %s", inet_ntop(AF_INET, &id, (char[16]){0}, 16));
    return NO_ERROR;
}

static uint32_t try_support(const struct words *words)
{
    check_support_functions(number_of(words->at[0]));
    return NO_ERROR;
}

static uint32_t try_mib(const struct words *words)
{
    check_mib(number_of(words->at[0]));
    return NO_ERROR;
}

static uint32_t manage(const struct words *words)
{
    return manage_route(words->at[0], number_of(words->at[1]), words->at[2],
                        number_of(words->at[3]), number_of(words->at[4]));
}

static uint32_t walk_mib(const struct words *words)
{
    (void)words;
    walk_routes();
    return NO_ERROR;
}

static uint32_t crash(const struct words *words)
{
    (void)words;
    __builtin_trap();
}

static const struct verb verbs[] = {
    {"routes", routes},
    {"learn", learn},
    {"forget", forget},
    {"post", post},
    {"flood", flood},
    {"preference", preference},
    {"router-id", router_id},
    {"support", try_support},
    {"mib", try_mib},
    {"manage", manage},
    {"walk", walk_mib},
    {"crash", crash},
    {NULL, NULL},
};

DWORD WINAPI serve_commands(void *unused)
{
    static const struct verb *const tables[] = {verbs, NULL};
    char name[16];

    (void)unused;
    snprintf(name, sizeof name, "%lu", own_id);
    obey_commands(name, tables);
    return 0;
}
