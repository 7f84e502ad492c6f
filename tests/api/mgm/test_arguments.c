/* Bad handles and arguments. */
#include "api/mgm/router.h"
#include "harness/guard.h"

#define INVALID(call) FAILS(call, ERROR_INVALID_PARAMETER)

static void expect_no_client(HANDLE handle)
{
    HANDLE listing;

    INVALID(MgmDeRegisterMProtocol(handle));
    INVALID(MgmTakeInterfaceOwnership(handle, 9, 0));
    INVALID(MgmReleaseInterfaceOwnership(handle, 1, 0));
    INVALID(MgmAddGroupMembershipEntry(handle, 0, 0, 0, 0, 9, 0, MGM_JOIN_STATE_FLAG));
    INVALID(MgmDeleteGroupMembershipEntry(handle, 0, 0, 0, 0, 9, 0, MGM_JOIN_STATE_FLAG));
    INVALID(MgmGroupEnumerationStart(handle, ALL_SOURCES, &listing));
    INVALID(MgmSetMfe(handle, MFE_KEY(S, G)));
}

static void expect_no_listing(HANDLE handle)
{
    DWORD size = 0;
    DWORD count = 1;

    INVALID(MgmGroupEnumerationGetNext(handle, &size, NULL, &count));
    EXPECT_EQ(count, 0);
    INVALID(MgmGroupEnumerationEnd(handle));
}

MGM_INFERRED(a_handle_of_another_kind_or_of_none_is_an_invalid_parameter)
{
    HANDLE listing;
    HANDLE rubbish[] = {NULL, (HANDLE)1, (HANDLE)UINTPTR_MAX, &listing, self, source_route};

    OK(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &listing));
    expect_no_client(listing);
    expect_no_listing(clients[A]);
    for (size_t i = 0; i < COUNT_OF(rubbish); i++) {
        note_case("handle %u", (unsigned)i);
        expect_no_client(rubbish[i]);
        expect_no_listing(rubbish[i]);
    }
    OK(MgmGroupEnumerationEnd(listing));
}

MGM_INFERRED(a_handle_with_any_bit_flipped_is_invalid)
{
    HANDLE listing;

    for (enum who who = B; who <= IGMP; who++)
        retire(who);
    OK(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &listing));
    for (uintptr_t bit = 1; bit != 0; bit <<= 1) {
        expect_no_client((HANDLE)((uintptr_t)clients[A] ^ bit));
        expect_no_listing((HANDLE)((uintptr_t)listing ^ bit));
    }
    OK(MgmGroupEnumerationEnd(listing));
}

MGM_INFERRED(a_stale_handle_stays_invalid_while_others_come_and_go)
{
    HANDLE old_client = clients[C];
    HANDLE old_listing;
    HANDLE listing;

    OK(MgmGroupEnumerationStart(old_client, ALL_SOURCES, &old_listing));
    retire(C);
    for (unsigned round = 0; round < 2000; round++) {
        enrol(C);
        OK(MgmGroupEnumerationStart(clients[C], ALL_SOURCES, &listing));
        expect_no_client(old_client);
        expect_no_listing(old_listing);
        OK(MgmGroupEnumerationEnd(listing));
        OK(MgmDeRegisterMProtocol(clients[C]));
    }
    clients[C] = NULL;
}

MGM_INFERRED(the_routing_table_refuses_the_group_managers_handles)
{
    FAILS(RtmDeregisterEntity(clients[A]), ERROR_INVALID_HANDLE);
    FAILS(RtmReferenceHandles(self, 1, &clients[A]), ERROR_INVALID_HANDLE);
    FAILS(RtmDereferenceHandles(self, 1, &clients[A]), ERROR_INVALID_HANDLE);
}

MGM_INFERRED(a_null_pointer_is_an_invalid_parameter)
{
    MIB_IPMCAST_MFE *key = MFE_KEY(S, G);
    BYTE buffer[256];
    DWORD size = sizeof buffer;
    DWORD count;
    HANDLE made;

    send_packet(S, G, 1);
    INVALID(MgmRegisterMProtocol(NULL, 1, 1, &made));
    INVALID(MgmRegisterMProtocol(&(ROUTING_PROTOCOL_CONFIG){0}, 1, 1, NULL));
    INVALID(MgmGetProtocolOnInterface(1, 0, NULL, &count));
    INVALID(MgmGetProtocolOnInterface(1, 0, &count, NULL));
    INVALID(MgmGetMfe(NULL, &size, buffer));
    INVALID(MgmGetMfe(key, NULL, buffer));
    INVALID(MgmGetMfe(key, &size, NULL));
    INVALID(MgmGetMfeStats(NULL, &size, buffer, MGM_MFE_STATS_0));
    INVALID(MgmGetFirstMfe(NULL, buffer, &count));
    INVALID(MgmGetFirstMfe(&size, NULL, &count));
    INVALID(MgmGetFirstMfe(&size, buffer, NULL));
    INVALID(MgmGetFirstMfeStats(&size, buffer, NULL, MGM_MFE_STATS_0));
    INVALID(MgmGetNextMfe(NULL, &size, buffer, &count));
    INVALID(MgmGetNextMfeStats(NULL, &size, buffer, &count, MGM_MFE_STATS_0));
    INVALID(MgmSetMfe(clients[A], NULL));
    INVALID(MgmReportPacket(1, 0, HEADER_SIZE, NULL));
    INVALID(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, NULL));
    OK(MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &made));
    INVALID(MgmGroupEnumerationGetNext(made, NULL, buffer, &count));
    INVALID(MgmGroupEnumerationGetNext(made, &size, NULL, &count));
    INVALID(MgmGroupEnumerationGetNext(made, &size, buffer, NULL));
    OK(MgmGroupEnumerationEnd(made));
    EXPECT_EQ(size, sizeof buffer);
}

MGM_INFERRED(a_membership_needs_a_multicast_group_and_known_flags)
{
    static const DWORD bad[][3] = {
        {S, ANY, MGM_JOIN_STATE_FLAG},
        {ANY, IP(223, 255, 255, 255), MGM_JOIN_STATE_FLAG},
        {ANY, IP(240, 0, 0, 0), MGM_FORWARD_STATE_FLAG},
        {ANY, IP(1, 0, 0, 224), MGM_JOIN_STATE_FLAG},
        {ANY, G, 0},
        {ANY, G, MGM_JOIN_STATE_FLAG | 4},
    };

    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        note_case("row %u", (unsigned)i);
        INVALID(try_add_member(A, bad[i][0], bad[i][1], 1, bad[i][2]));
        INVALID(try_delete_member(A, bad[i][0], bad[i][1], 1, bad[i][2]));
    }
    add_member(A, ANY, IP(224, 0, 0, 0), 1);
    add_member(A, ANY, IP(239, 255, 255, 255), 1);
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,224.0.0.0) (*,239.255.255.255)");
}

MGM_INFERRED(statistics_need_exactly_one_flag_and_a_listing_a_known_type)
{
    static const DWORD bad[] = {0, MGM_MFE_STATS_0 | MGM_MFE_STATS_1, 4};
    BYTE buffer[256];
    DWORD size = sizeof buffer;
    DWORD count;
    HANDLE listing;

    send_packet(S, G, 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        INVALID(MgmGetMfeStats(MFE_KEY(S, G), &size, buffer, bad[i]));
        INVALID(MgmGetFirstMfeStats(&size, buffer, &count, bad[i]));
        INVALID(MgmGetNextMfeStats(MFE_KEY(ANY, G), &size, buffer, &count, bad[i]));
    }
    INVALID(MgmGroupEnumerationStart(clients[A], (MGM_ENUM_TYPES)2, &listing));
}

MGM_INFERRED(a_packet_needs_an_ipv4_header_from_a_host_to_a_group)
{
    BYTE header[HEADER_SIZE];

    ADD("0.0.0.0/0", .views = MCAST, .hops = {add_hop(self, 1)});
    INVALID(try_packet(ANY, G, 1));
    INVALID(try_packet(H, G, 1));
    INVALID(try_packet(S, T, 1));
    INVALID(try_packet(S, ANY, 1));
    write_header(header, S, G);
    for (DWORD size = 0; size <= 20; size++) {
        BYTE *packet = guarded_copy(header, size);

        FAILS(MgmReportPacket(1, 0, size, packet), size < 20 ? ERROR_INVALID_PARAMETER : NO_ERROR);
        guarded_free(packet, size);
    }
    header[0] = 0x60;
    INVALID(MgmReportPacket(1, 0, sizeof header, header));
    EXPECT_EQ(read_stats(S, G).ulInPkts, 1);
}
