/* bench-kernel.exe ROUTES: the program that rtm-run runs. An empty name is the synthetic table. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/kernel/orders.h"
#include "bench/work.h"
#include "harness/client.h"

enum {
    BATCH = 64
};

static struct work work;
static struct client client;
static RTM_NEXTHOP_HANDLE probe_hop;
static RTM_NEXTHOP_HANDLE unused_hop;

static void answer(uint32_t value)
{
    fwrite(&value, sizeof value, 1, stdout);
    fflush(stdout);
}

static RTM_NEXTHOP_HANDLE add_hop(const uint8_t gateway[4])
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = {.AddressFamily = AF_INET, .NumBits = 32}};
    RTM_NEXTHOP_HANDLE hop = NULL;

    memcpy(info.NextHopAddress.AddrBits, gateway, 4);
    must_succeed(RtmAddNextHop(client.entity, &info, &hop, NULL), "RtmAddNextHop");
    return hop;
}

static void join(void)
{
    client = client_register(32);
    client.hop = add_hop(TABLE_GATEWAY);
    probe_hop = add_hop(PROBE_GATEWAY);
    unused_hop = add_hop(UNUSED_GATEWAY);
}

static uint32_t count_dests(void)
{
    RTM_DEST_INFO batch[BATCH];
    RTM_ENUM_HANDLE cursor;
    uint32_t total = 0;

    must_succeed(RtmCreateDestEnum(client.entity, RTM_VIEW_MASK_UCAST, RTM_ENUM_START, NULL,
                                   RTM_BEST_PROTOCOL, &cursor),
                 "RtmCreateDestEnum");
    for (UINT count = BATCH; RtmGetEnumDests(client.entity, cursor, &count, batch) == NO_ERROR;
         count = BATCH) {
        total += count;
        must_succeed(RtmReleaseDests(client.entity, count, batch), "RtmReleaseDests");
    }
    must_succeed(RtmDeleteEnumHandle(client.entity, cursor), "RtmDeleteEnumHandle");
    return total;
}

static void add_all(const struct network *networks)
{
    for (uint32_t i = 0; i < work.count; i++)
        client_add(&client, &networks[i]);
}

static void toggle_probe(void)
{
    static RTM_ROUTE_HANDLE probe;
    RTM_ROUTE_CHANGE_FLAGS flags;

    if (probe) {
        must_succeed(RtmDeleteRouteToDest(client.entity, probe, &flags), "RtmDeleteRouteToDest");
        probe = NULL;
    } else {
        probe = client_add(&(struct client){client.entity, probe_hop, AF_INET}, &PROBE_NETWORK);
    }
}

static void flap_unused_hop(void)
{
    RTM_NEXTHOP_INFO *info;

    must_succeed(RtmLockNextHop(client.entity, unused_hop, TRUE, TRUE, &info), "RtmLockNextHop");
    info->Flags ^= RTM_NEXTHOP_FLAGS_DOWN;
    must_succeed(RtmLockNextHop(client.entity, unused_hop, TRUE, FALSE, NULL), "RtmLockNextHop");
}

static uint64_t ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static uint32_t cpu_ms(void)
{
    FILETIME created;
    FILETIME ended;
    FILETIME kernel;
    FILETIME user;

    must_succeed(!GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user),
                 "GetProcessTimes");
    return (uint32_t)((ticks_of(kernel) + ticks_of(user)) / 10000);
}

static DWORD WINAPI hear(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID first, PVOID second)
{
    RTM_DEST_INFO batch[BATCH];

    (void)second;
    if (type != RTM_CHANGE_NOTIFICATION)
        return ERROR_NOT_SUPPORTED;
    for (UINT count = BATCH; count == BATCH;) {
        RtmGetChangedDests(entity, first, &count, batch);
        for (UINT i = 0; i < count; i++) {
            if (memcmp(batch[i].DestAddress.AddrBits, PROBE_NETWORK.bytes, 4) == 0)
                answer(0);
        }
        RtmReleaseChangedDests(entity, first, count, batch);
    }
    return NO_ERROR;
}

static void subscribe(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 8};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;
    RTM_NOTIFY_HANDLE subscription;

    must_succeed(RtmRegisterEntity(&identity, NULL, hear, FALSE, &profile, &entity),
                 "RtmRegisterEntity");
    must_succeed(RtmRegisterForChangeNotification(entity, RTM_VIEW_MASK_UCAST, RTM_CHANGE_TYPE_ALL,
                                                  NULL, &subscription),
                 "RtmRegisterForChangeNotification");
}

static uint32_t obey(enum order order, const char *routes)
{
    switch (order) {
    case PLAN:
        work = work_plan(32, routes);
        break;
    case REGISTER:
        join();
        break;
    case COUNT_DESTS:
        return count_dests();
    case ADD_TABLE:
        add_all(work.adds);
        break;
    case ADD_TABLE_SORTED:
        add_all(work.networks.items);
        break;
    case TOGGLE_PROBE:
        toggle_probe();
        break;
    case FLAP_UNUSED_HOP:
        flap_unused_hop();
        break;
    case TELL_CPU_MS:
        return cpu_ms();
    case SUBSCRIBE:
        subscribe();
        break;
    default: /* those of IP Helper's program */
        exit(EXIT_FAILURE);
    }
    return 0;
}

int main(int count, char **arguments)
{
    _setmode(_fileno(stdout), _O_BINARY);
    for (int order; (order = getchar()) != EOF;)
        answer(obey((enum order)order, count > 1 && *arguments[1] ? arguments[1] : NULL));
    return 0;
}
