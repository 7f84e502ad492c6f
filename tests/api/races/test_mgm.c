/* The group manager from many threads, with callbacks that call in, while its route comes and goes.
 */
#include "api/races/races.h"

#include <mgm.h>

enum {
    INDEXES = 4,
    IGMP_PROTOCOL = 10,
    /* 10.0.0.n and 225.0.0.n, with n in the top byte. */
    SOURCES = 10,
    GROUPS = 225,
};

static _Atomic(HANDLE) protocols[RACERS];
static atomic_uint alerts;
static atomic_uint entries_pruned;
static _Thread_local struct random dice;
static _Thread_local uint32_t depth;

static void expect_sane(DWORD result)
{
    EXPECT(result == NO_ERROR || result == ERROR_INVALID_PARAMETER || result == ERROR_NOT_FOUND ||
           result == ERROR_ALREADY_EXISTS || result == ERROR_NO_MORE_ITEMS ||
           result == ERROR_MORE_DATA);
}

static DWORD report_packet(DWORD source, DWORD group, DWORD index)
{
    BYTE header[20] = {0x45, 0, 0, sizeof header};

    memcpy(header + 12, &source, sizeof source);
    memcpy(header + 16, &group, sizeof group);
    return MgmReportPacket(index, 0, sizeof header, header);
}

static DWORD list_groups(HANDLE protocol)
{
    BYTE buffer[64];
    DWORD size = sizeof buffer;
    DWORD count;
    HANDLE listing = NULL;

    expect_sane(MgmGroupEnumerationStart(protocol, ALL_SOURCES, &listing));
    expect_sane(MgmGroupEnumerationGetNext(listing, &size, buffer, &count));
    return MgmGroupEnumerationEnd(listing);
}

/* Only its own thread takes interfaces for a client, so that it can always deregister it. */
static DWORD call_at_random(void)
{
    HANDLE protocol = protocols[random_below(&dice, RACERS)];
    const DWORD index = random_below(&dice, INDEXES);
    const DWORD group = random_below(&dice, 8) ? GROUPS | random_below(&dice, 2) << 24 : 0;
    const DWORD source =
        group && random_below(&dice, 3) ? SOURCES | random_below(&dice, 2) << 24 : 0;
    const DWORD flags = 1 + random_below(&dice, 3);
    BYTE buffer[400];
    DWORD size = sizeof buffer;
    DWORD count;

    switch (random_below(&dice, 9)) {
    case 0:
        return MgmGetFirstMfeStats(&size, buffer, &count, MGM_MFE_STATS_1);
    case 1:
        return list_groups(protocol);
    case 2:
    case 3:
        return report_packet(source, group, index);
    case 4:
    case 5:
        return MgmDeleteGroupMembershipEntry(protocol, source, 0, group, 0, index, 0, flags);
    default:
        return MgmAddGroupMembershipEntry(protocol, source, 0, group, 0, index, 0, flags);
    }
}

static DWORD meddle(void)
{
    alerts++;
    if (depth++ < 2)
        expect_sane(call_at_random());
    depth--;
    return NO_ERROR;
}

#define FLOW DWORD source, DWORD source_mask, DWORD group, DWORD group_mask
#define IGNORE_FLOW (void)source, (void)source_mask, (void)group, (void)group_mask

static DWORD WINAPI on_rpf(FLOW, DWORD *index, DWORD *hop, DWORD *neighbour, DWORD size,
                           BYTE *packet, BYTE *route)
{
    IGNORE_FLOW, (void)size;
    *index = random_below(&dice, INDEXES);
    *hop = *neighbour = *packet = *route = 0;
    return meddle();
}

static DWORD WINAPI on_creation(FLOW, DWORD index, DWORD hop, DWORD count, MGM_IF_ENTRY *outgoing)
{
    IGNORE_FLOW, (void)index, (void)hop;
    outgoing[count - 1].bIsEnabled = (BOOL)random_below(&dice, 2);
    return meddle();
}

static DWORD WINAPI on_prune(FLOW, DWORD index, DWORD hop, BOOL member, DWORD *timeout)
{
    IGNORE_FLOW, (void)index, (void)hop;
    entries_pruned += !member;
    *timeout = random_below(&dice, 2);
    return meddle();
}

static DWORD WINAPI on_join(FLOW, BOOL member)
{
    IGNORE_FLOW, (void)member;
    return meddle();
}

static DWORD WINAPI on_local(FLOW, DWORD index, DWORD hop)
{
    IGNORE_FLOW, (void)index, (void)hop;
    return meddle();
}

static DWORD WINAPI on_igmp(DWORD index, DWORD hop)
{
    (void)index, (void)hop;
    return meddle();
}

static void live_as_a_client(uint32_t number)
{
    ROUTING_PROTOCOL_CONFIG config = {0,    on_rpf,   on_creation, on_prune, on_join,
                                      NULL, on_local, on_local,    on_igmp,  on_igmp};
    HANDLE protocol;

    EXPECT_EQ(MgmRegisterMProtocol(&config, IGMP_PROTOCOL + number / 2, number, &protocol), 0);
    protocols[number] = protocol;
    for (uint32_t step = 0; step < 100; step++) {
        if (step % 20 == 0)
            expect_sane(MgmTakeInterfaceOwnership(protocol, random_below(&dice, INDEXES), 0));
        if (step % 50 == 0)
            sleep_ms(1);
        expect_sane(call_at_random());
    }
    for (DWORD index = 0; index < INDEXES; index++)
        expect_sane(MgmReleaseInterfaceOwnership(protocol, index, 0));
    EXPECT_EQ(MgmDeRegisterMProtocol(protocol), NO_ERROR);
}

static void race(uint32_t number)
{
    dice = (struct random){number + 1};
    for (uint32_t round = 0; round < rounds(30); round++) {
        RTM_ENTITY_HANDLE entity =
            JOIN(THIRD_PROTOCOL, .protocol_instance = number, .no_callback = true);

        ADD("10.0.0.0/8", .owner = entity, .views = MCAST,
            .hops = {add_hop(entity, round % INDEXES)});
        live_as_a_client(number);
        OK(leave(entity));
    }
}

INFERRED_IPV4(the_group_manager_is_left_empty_by_clients_that_race)
{
    DWORD size = 0;
    DWORD count;
    HANDLE protocol;
    HANDLE listing;

    OK(leave(self));
    OK(leave(peer));
    run_threads(race);
    EXPECT(alerts > 0 && entries_pruned > 0);
    FAILS(MgmGetFirstMfe(&size, NULL, &count), ERROR_NO_MORE_ITEMS);
    OK(MgmRegisterMProtocol(&(ROUTING_PROTOCOL_CONFIG){0}, IGMP_PROTOCOL, 0, &protocol));
    OK(MgmGroupEnumerationStart(protocol, ALL_SOURCES, &listing));
    FAILS(MgmGroupEnumerationGetNext(listing, &size, NULL, &count), ERROR_NO_MORE_ITEMS);
    OK(MgmDeRegisterMProtocol(protocol));
}
