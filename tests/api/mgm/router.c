#include "api/mgm/router.h"

HANDLE clients[CLIENT_COUNT];
const DWORD protocol_ids[CLIENT_COUNT] = {101, 102, 103, 0x4137000a, 10};
RTM_ROUTE_HANDLE source_route;

void router_start(void)
{
    reset_recording();
    for (enum who who = A; who <= IGMP; who++) {
        enrol(who);
        take(who, who + 1);
    }
    take(A, 11);
    take(B, 12);
    source_route = ADD("10.1.0.0/16", .views = MCAST, .hops = {add_hop(self, 1)});
}

void router_stop(void)
{
    DWORD size = 0;
    DWORD count;

    reset_recording();
    count_only();
    for (enum who who = A; who < CLIENT_COUNT; who++) {
        if (clients[who])
            retire(who);
    }
    FAILS(MgmGetFirstMfe(&size, NULL, &count), ERROR_NO_MORE_ITEMS);
}

void enrol(enum who who)
{
    ROUTING_PROTOCOL_CONFIG config = recording_config(who);

    OK(MgmRegisterMProtocol(&config, protocol_ids[who], 70 + who, &clients[who]));
    POISON(config);
}

void retire(enum who who)
{
    static const DWORD neighbours[] = {0, NEIGHBOUR, OTHER_NEIGHBOUR};

    for (DWORD index = 0; index < INDEX_LIMIT; index++) {
        for (size_t i = 0; i < COUNT_OF(neighbours); i++)
            MgmReleaseInterfaceOwnership(clients[who], index, neighbours[i]);
    }
    OK(MgmDeRegisterMProtocol(clients[who]));
    clients[who] = NULL;
}

void take(enum who who, DWORD index)
{
    OK(MgmTakeInterfaceOwnership(clients[who], index, 0));
}

void give_up(enum who who, DWORD index)
{
    OK(MgmReleaseInterfaceOwnership(clients[who], index, 0));
}

static DWORD mask_of(DWORD address)
{
    return address ? HOST_MASK : 0;
}

DWORD try_add_member(enum who who, DWORD source, DWORD group, DWORD index, DWORD flags)
{
    return MgmAddGroupMembershipEntry(clients[who], source, mask_of(source), group, mask_of(group),
                                      index, 0, flags);
}

DWORD try_delete_member(enum who who, DWORD source, DWORD group, DWORD index, DWORD flags)
{
    return MgmDeleteGroupMembershipEntry(clients[who], source, mask_of(source), group,
                                         mask_of(group), index, 0, flags);
}

void add_member(enum who who, DWORD source, DWORD group, DWORD index)
{
    OK(try_add_member(who, source, group, index, MGM_JOIN_STATE_FLAG));
}

void delete_member(enum who who, DWORD source, DWORD group, DWORD index)
{
    OK(try_delete_member(who, source, group, index, MGM_JOIN_STATE_FLAG));
}

void write_header(BYTE header[HEADER_SIZE], DWORD source, DWORD group)
{
    const BYTE udp[HEADER_SIZE] = {0x45, 0, PACKET_LENGTH / 256, PACKET_LENGTH % 256, [8] = 32, 17};

    memcpy(header, udp, HEADER_SIZE);
    memcpy(header + 12, &source, sizeof source);
    memcpy(header + 16, &group, sizeof group);
}

DWORD try_packet(DWORD source, DWORD group, DWORD index)
{
    BYTE header[HEADER_SIZE];

    write_header(header, source, group);
    return MgmReportPacket(index, 0, sizeof header, header);
}

void send_packet(DWORD source, DWORD group, DWORD index)
{
    OK(try_packet(source, group, index));
}

bool has_mfe(DWORD source, DWORD group)
{
    DWORD size = 0;
    const DWORD result = MgmGetMfe(MFE_KEY(source, group), &size, NULL);

    EXPECT(result == ERROR_NOT_FOUND || result == ERROR_INSUFFICIENT_BUFFER);
    reset_last_error();
    return result != ERROR_NOT_FOUND;
}

/* Flags 0 ask for the plain record. */
static union mfe_buffer read_record(DWORD source, DWORD group, DWORD flags)
{
    union mfe_buffer buffer = {.bytes = {0}};
    DWORD size = sizeof buffer;

    OK(flags ? MgmGetMfeStats(MFE_KEY(source, group), &size, buffer.bytes, flags)
             : MgmGetMfe(MFE_KEY(source, group), &size, buffer.bytes));
    return buffer;
}

MIB_IPMCAST_MFE read_mfe(DWORD source, DWORD group)
{
    return read_record(source, group, 0).plain;
}

MIB_IPMCAST_MFE_STATS_EX read_stats(DWORD source, DWORD group)
{
    return read_record(source, group, MGM_MFE_STATS_1).extended;
}

struct text outgoing(DWORD source, DWORD group)
{
    const union mfe_buffer buffer = read_record(source, group, 0);
    struct text text = {""};
    MIB_IPMCAST_OIF out;

    for (ULONG i = 0; i < buffer.plain.ulNumOutIf; i++) {
        memcpy(&out, buffer.bytes + SIZEOF_MIB_MFE(i), sizeof out);
        append_word(&text, "%s", iface_text(out.dwOutIfIndex, out.dwNextHopAddr).chars);
    }
    return text;
}

struct text packets_out(DWORD source, DWORD group)
{
    const union mfe_buffer buffer = read_record(source, group, MGM_MFE_STATS_0);
    struct text text = {""};
    MIB_IPMCAST_OIF_STATS out;

    for (ULONG i = 0; i < buffer.stats.ulNumOutIf; i++) {
        memcpy(&out, buffer.bytes + SIZEOF_MIB_MFE_STATS(i), sizeof out);
        append_word(&text, "%s=%u", iface_text(out.dwOutIfIndex, out.dwNextHopAddr).chars,
                    (unsigned)out.ulOutPackets);
    }
    return text;
}

struct text joined_flows(MGM_ENUM_TYPES type)
{
    SOURCE_GROUP_ENTRY entries[32];
    struct text text = {""};
    DWORD size = sizeof entries;
    DWORD count = 0;
    HANDLE listing;

    OK(MgmGroupEnumerationStart(clients[A], type, &listing));

    const DWORD result = MgmGroupEnumerationGetNext(listing, &size, (BYTE *)entries, &count);

    EXPECT(result == NO_ERROR || result == ERROR_NO_MORE_ITEMS);
    for (DWORD i = 0; i < count; i++) {
        EXPECT_EQ(entries[i].dwSourceMask, mask_of(entries[i].dwSourceAddr));
        EXPECT_EQ(entries[i].dwGroupMask, mask_of(entries[i].dwGroupAddr));
        append_word(&text, "%s", flow_text(entries[i].dwSourceAddr, entries[i].dwGroupAddr).chars);
    }
    OK(MgmGroupEnumerationEnd(listing));
    return text;
}
