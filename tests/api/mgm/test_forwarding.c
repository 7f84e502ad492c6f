/* Forwarding entries: their outgoing lists, counters and lifetimes. */
#include "api/mgm/router.h"

static void forward(enum who who, DWORD index)
{
    OK(try_add_member(who, S, G, index, MGM_FORWARD_STATE_FLAG));
}

static void stop_forwarding(enum who who, DWORD index)
{
    OK(try_delete_member(who, S, G, index, MGM_FORWARD_STATE_FLAG));
}

MGM_INFERRED(the_outgoing_list_is_the_union_of_three_entries_less_the_incoming_interface)
{
    count_only();
    add_member(A, ANY, G, 1);
    add_member(B, S, G, 2);
    add_member(B, ANY, G, 2);
    add_member(C, ANY, G, 3);
    add_member(IGMP, ANY, ANY, 4);
    add_member(A, T, G, 11);
    add_member(B, S, H, 12);
    EXPECT(!has_mfe(S, G));
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    EXPECT_TEXT(outgoing(S, G), "2 3 4");
    EXPECT_TEXT(outgoing(S, H), "4 12");
}

MGM_DOCUMENTED(each_protocol_is_shown_its_own_outgoing_interfaces)
{
    take(IGMP, 12);
    add_member(B, S, G, 2);
    add_member(B, S, G, 12);
    add_member(IGMP, S, G, 4);
    add_member(A, S, G, 11);
    forget_alerts();
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:creation(S,G)@1 >11 B:creation(S,G)@1 >2 >12+igmp "
                         "IGMP:creation(S,G)@1 >4+igmp");
}

/* The library must go by the place in the array, and not by what is written there. */
static void disable_the_last(const struct alert *alert)
{
    alert->outgoing[alert->count - 1] = (MGM_IF_ENTRY){.dwIfIndex = 3};
}

MGM_DOCUMENTED(a_creation_alert_may_disable_an_interface)
{
    add_member(B, S, G, 2);
    add_member(B, S, G, 12);
    add_member(C, S, G, 3);
    react_once(B, CREATION, disable_the_last);
    send_packet(S, G, 1);
    EXPECT_TEXT(packets_out(S, G), "2=1 3=1");
}

MGM_INFERRED(a_disabled_interface_stays_off_until_it_is_added_anew)
{
    add_member(B, S, G, 2);
    forget_alerts();
    react_once(B, CREATION, disable_the_last);
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 B:creation(S,G)@1 >2 A:mfe-prune(S,G)@1");
    add_member(B, S, G, 2);
    add_member(C, S, G, 3);
    EXPECT_TEXT(outgoing(S, G), "3");
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(outgoing(S, G), "2 3");
}

MGM_DOCUMENTED(a_membership_updates_the_entries_that_it_covers)
{
    count_only();
    send_packet(S, G, 1);
    send_packet(T, G, 1);
    send_packet(S, H, 1);
    add_member(B, S, G, 2);
    add_member(C, ANY, G, 3);
    add_member(IGMP, ANY, ANY, 4);
    add_member(A, ANY, ANY, 1);
    EXPECT_TEXT(outgoing(S, G), "2 3 4");
    EXPECT_TEXT(outgoing(T, G), "3 4");
    EXPECT_TEXT(outgoing(S, H), "4");
    add_member(IGMP, T, G, 4);
    delete_member(IGMP, ANY, ANY, 4);
    delete_member(C, ANY, G, 3);
    EXPECT_TEXT(outgoing(S, G), "2");
    EXPECT_TEXT(outgoing(T, G), "4");
    EXPECT_TEXT(outgoing(S, H), "");
}

MGM_INFERRED(the_incoming_owner_hears_when_the_list_empties_and_fills)
{
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:mfe-prune(S,G)@1");
    add_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "A:join(S,G) A:mfe-join(S,G)");
    add_member(A, S, G, 11);
    delete_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "");
    delete_member(A, S, G, 11);
    EXPECT_TEXT(heard(), "A:mfe-prune(S,G)@1");
}

MGM_DOCUMENTED(the_forward_flag_changes_one_outgoing_list_and_no_membership)
{
    add_member(B, ANY, G, 2);
    send_packet(S, G, 1);
    send_packet(T, G, 1);
    forget_alerts();
    stop_forwarding(B, 2);
    forward(C, 3);
    EXPECT_TEXT(heard(), "A:mfe-prune(S,G)@1 A:mfe-join(S,G)");
    EXPECT_TEXT(outgoing(S, G), "3");
    EXPECT_TEXT(outgoing(T, G), "2");
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,G)");
}

MGM_INFERRED(the_forward_flag_does_nothing_where_there_is_nothing_to_do)
{
    forward(B, 2);
    stop_forwarding(B, 2);
    EXPECT_TEXT(heard(), "");
    send_packet(S, G, 1);
    forget_alerts();
    forward(A, 1);
    stop_forwarding(B, 2);
    OK(try_add_member(B, ANY, G, 2, MGM_FORWARD_STATE_FLAG));
    EXPECT_TEXT(outgoing(S, G), "");
    forward(B, 2);
    forward(B, 2);
    EXPECT_TEXT(heard(), "A:mfe-join(S,G)");
}

MGM_INFERRED(an_interface_added_by_the_forward_flag_outlasts_memberships)
{
    take(IGMP, 2);
    send_packet(S, G, 1);
    forward(B, 2);
    add_member(IGMP, S, G, 2);
    delete_member(IGMP, S, G, 2);
    EXPECT_TEXT(outgoing(S, G), "2");
    give_up(B, 2);
    EXPECT(!has_mfe(S, G));
}

MGM_INFERRED(the_protocol_stops_forwarding_for_igmp_but_not_igmp_for_the_protocol)
{
    take(IGMP, 2);
    add_member(IGMP, ANY, G, 2);
    add_member(B, ANY, G, 2);
    send_packet(S, G, 1);
    stop_forwarding(IGMP, 2);
    EXPECT_TEXT(outgoing(S, G), "2");
    stop_forwarding(B, 2);
    EXPECT_TEXT(outgoing(S, G), "");
    delete_member(B, ANY, G, 2);
    forward(IGMP, 2);
    EXPECT_TEXT(outgoing(S, G), "2");
    stop_forwarding(IGMP, 2);
    EXPECT_TEXT(outgoing(S, G), "");
}

MGM_INFERRED(packets_are_counted_in_and_for_each_interface_out)
{
    send_packet(S, G, 1);
    add_member(B, S, G, 2);
    send_packet(S, G, 1);
    add_member(C, S, G, 3);
    send_packet(S, G, 1);
    send_packet(S, G, 1);
    send_packet(S, G, 2);
    send_packet(S, G, 9);

    const MIB_IPMCAST_MFE_STATS_EX stats = read_stats(S, G);

    EXPECT_EQ(stats.ulInPkts, 6);
    EXPECT_EQ(stats.ulInOctets, 6 * PACKET_LENGTH);
    EXPECT_EQ(stats.ulPktsDifferentIf, 2);
    EXPECT_EQ(stats.ulNegativeMfe, 1);
    EXPECT_EQ(stats.ulTotalOutPackets, 5);
    EXPECT_EQ(stats.ulQueueOverflow | stats.ulUninitMfe | stats.ulInDiscards, 0);
    EXPECT_TEXT(packets_out(S, G), "2=3 3=2");
    EXPECT_EQ(alert_count(RPF), 1);
}

static DWORD chosen_timeout;

static void choose_timeout(const struct alert *alert)
{
    *alert->timeout = chosen_timeout;
}

static void expect_times_add_up(DWORD source, DWORD group)
{
    const MIB_IPMCAST_MFE mfe = read_mfe(source, group);
    const uint64_t sum = (uint64_t)mfe.ulUpTime + mfe.ulExpiryTime;

    EXPECT(sum + 1 >= mfe.ulTimeOut && sum <= mfe.ulTimeOut + 1ULL);
}

MGM_INFERRED(an_entry_ages_and_neither_packets_nor_default_prunes_renew_it)
{
    const uint64_t began = monotonic_ms();

    count_only();
    add_member(B, ANY, ANY, 2);
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    AWAIT(read_mfe(S, H).ulUpTime >= 1);
    EXPECT_ELAPSED(began, 1000);
    send_packet(S, G, 1);
    stop_forwarding(B, 2);
    EXPECT_EQ(read_mfe(S, G).ulTimeOut, 900);
    EXPECT(read_mfe(S, G).ulExpiryTime < 900);
    expect_times_add_up(S, G);

    chosen_timeout = 5000;
    react_once(A, MFE_PRUNE, choose_timeout);
    delete_member(B, ANY, ANY, 2);
    EXPECT(read_mfe(S, H).ulTimeOut > 5000);
    EXPECT(read_mfe(S, H).ulExpiryTime <= 5000);
    expect_times_add_up(S, H);

    forward(B, 2);
    chosen_timeout = UINT32_MAX;
    react_once(A, MFE_PRUNE, choose_timeout);
    stop_forwarding(B, 2);
    EXPECT_EQ(read_mfe(S, G).ulTimeOut, UINT32_MAX);
    EXPECT(read_mfe(S, G).ulExpiryTime > UINT32_MAX - 100);
}

MGM_INFERRED(a_timeout_of_zero_deletes_the_entry_at_once)
{
    send_packet(T, G, 1);
    chosen_timeout = 0;
    react_once(A, MFE_PRUNE, choose_timeout);
    send_packet(S, G, 1);
    EXPECT(!has_mfe(S, G));
    EXPECT(has_mfe(T, G));
}

MGM_DOCUMENTED(the_timeout_of_a_membership_prune_is_ignored)
{
    add_member(B, S, G, 2);
    send_packet(S, G, 1);
    chosen_timeout = 0;
    react_once(A, PRUNE_ALERT, choose_timeout);
    delete_member(B, S, G, 2);
    EXPECT_EQ(alert_count(PRUNE_ALERT), 1);
    EXPECT_EQ(read_mfe(S, G).ulTimeOut, 900);
}
