/* Memberships, and the join and prune alerts that they raise. */
#include "api/mgm/router.h"

MGM_DOCUMENTED(the_first_client_in_a_group_alerts_all_others_and_so_does_the_last)
{
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:join(*,G) C:join(*,G) IGMP:join(*,G)");
    delete_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:prune(*,G)@2 C:prune(*,G)@2 IGMP:prune(*,G)@2");
}

MGM_DOCUMENTED(the_second_client_in_a_group_alerts_the_first_and_the_third_nobody)
{
    add_member(B, ANY, G, 2);
    forget_alerts();
    add_member(A, ANY, G, 1);
    EXPECT_TEXT(heard(), "B:join(*,G)");
    add_member(C, ANY, G, 3);
    add_member(IGMP, ANY, G, 4);
    delete_member(B, ANY, G, 2);
    delete_member(IGMP, ANY, G, 4);
    EXPECT_TEXT(heard(), "");
    delete_member(A, ANY, G, 1);
    EXPECT_TEXT(heard(), "C:prune(*,G)@1");
}

MGM_DOCUMENTED(further_interfaces_of_a_client_raise_nothing)
{
    add_member(B, ANY, G, 2);
    forget_alerts();
    add_member(B, ANY, G, 12);
    EXPECT_TEXT(heard(), "");
    add_member(A, ANY, G, 1);
    forget_alerts();
    add_member(A, ANY, G, 11);
    delete_member(A, ANY, G, 1);
    delete_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "");
}

MGM_INFERRED(everything_is_joined_by_the_rules_of_a_group_and_counted_apart)
{
    add_member(A, ANY, ANY, 1);
    EXPECT_TEXT(heard(), "B:join(*,*) C:join(*,*) IGMP:join(*,*)");
    add_member(C, ANY, G, 3);
    EXPECT_TEXT(heard(), "A:join(*,G) B:join(*,G) IGMP:join(*,G)");
    add_member(B, ANY, ANY, 2);
    delete_member(A, ANY, ANY, 1);
    EXPECT_TEXT(heard(), "A:join(*,*) B:prune(*,*)@1");
}

MGM_INFERRED(clients_are_alerted_in_the_order_of_registration)
{
    retire(A);
    enrol(A);
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "C:join(*,G) IGMP:join(*,G) A:join(*,G)");
}

MGM_DOCUMENTED(a_source_alerts_only_the_owner_of_the_interface_towards_it)
{
    add_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "A:join(S,G)");
    delete_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "A:prune(S,G)@2");
}

MGM_INFERRED(only_the_first_and_the_last_member_of_a_source_alert)
{
    add_member(B, S, G, 2);
    forget_alerts();
    add_member(C, S, G, 3);
    delete_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "");
    delete_member(C, S, G, 3);
    EXPECT_TEXT(heard(), "A:prune(S,G)@3");
}

MGM_INFERRED(a_source_alerts_nobody_without_a_route_or_an_owner_or_if_the_owner_calls)
{
    add_member(A, S, G, 11);
    delete_member(A, S, G, 11);
    add_member(B, UNROUTED, G, 2);
    delete_member(B, UNROUTED, G, 2);
    give_up(A, 1);
    add_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "");
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(S,G)");
}

MGM_DOCUMENTED(a_protocol_hears_of_igmps_members_on_its_interface)
{
    take(IGMP, 2);
    add_member(IGMP, S, G, 2);
    EXPECT_TEXT(heard(), "B:local-join(S,G)@2 A:join(S,G)");
    delete_member(IGMP, S, G, 2);
    EXPECT_TEXT(heard(), "B:local-leave(S,G)@2 A:prune(S,G)@2");
    add_member(IGMP, S, G, 4);
    delete_member(IGMP, S, G, 4);
    EXPECT_TEXT(heard(), "A:join(S,G) A:prune(S,G)@4");
}

MGM_INFERRED(igmps_member_alerts_the_owner_towards_the_source_though_the_interface_is_its_own)
{
    take(IGMP, 11);
    add_member(IGMP, S, G, 11);
    EXPECT_TEXT(heard(), "A:local-join(S,G)@11 A:join(S,G)");
}

MGM_INFERRED(a_shared_interface_counts_for_the_protocol_and_stays_while_either_has_joined)
{
    take(IGMP, 2);
    add_member(IGMP, ANY, G, 2);
    EXPECT_TEXT(heard(), "B:local-join(*,G)@2 A:join(*,G) C:join(*,G) IGMP:join(*,G)");
    send_packet(S, G, 1);
    forget_alerts();
    add_member(B, ANY, G, 2);
    delete_member(IGMP, ANY, G, 2);
    EXPECT_TEXT(outgoing(S, G), "2");
    add_member(IGMP, ANY, G, 2);
    delete_member(B, ANY, G, 2);
    EXPECT_TEXT(outgoing(S, G), "2");
    EXPECT_TEXT(heard(), "B:local-leave(*,G)@2 B:local-join(*,G)@2");
    delete_member(IGMP, ANY, G, 2);
    EXPECT_TEXT(outgoing(S, G), "");
}

MGM_INFERRED(memberships_are_a_set)
{
    take(IGMP, 2);
    add_member(IGMP, S, G, 2);
    forget_alerts();
    add_member(IGMP, S, G, 2);
    delete_member(IGMP, T, G, 2);
    delete_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "");
    delete_member(IGMP, S, G, 2);
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "");
}

MGM_INFERRED(masks_are_ignored_and_both_flags_act_as_the_join_flag)
{
    const DWORD both = MGM_JOIN_STATE_FLAG | MGM_FORWARD_STATE_FLAG;

    OK(MgmTakeInterfaceOwnership(clients[B], 5, NEIGHBOUR));
    OK(MgmAddGroupMembershipEntry(clients[B], S, 0, G, IP(255, 0, 0, 0), 5, NEIGHBOUR, both));
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(S,G)");
    OK(MgmDeleteGroupMembershipEntry(clients[B], S, 1, G, 0, 5, NEIGHBOUR, both));
    EXPECT_TEXT(heard(), "A:join(S,G) A:prune(S,G)@5/N");
}

MGM_DOCUMENTED(a_delete_needs_an_interface_of_ones_own)
{
    add_member(B, ANY, G, 2);
    FAILS(try_delete_member(A, ANY, G, 9, MGM_JOIN_STATE_FLAG), ERROR_NOT_FOUND);
    FAILS(try_delete_member(A, ANY, G, 2, MGM_JOIN_STATE_FLAG), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,G)");
}

MGM_INFERRED(an_add_needs_an_interface_of_ones_own)
{
    FAILS(try_add_member(A, ANY, G, 9, MGM_JOIN_STATE_FLAG), ERROR_NOT_FOUND);
    FAILS(try_add_member(A, ANY, G, 2, MGM_JOIN_STATE_FLAG), ERROR_INVALID_PARAMETER);
    FAILS(try_add_member(A, ANY, G, 4, MGM_FORWARD_STATE_FLAG), ERROR_INVALID_PARAMETER);
    FAILS(try_add_member(IGMP, ANY, G, 1, MGM_JOIN_STATE_FLAG), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "");
}

static void keep_for_a_second(const struct alert *alert)
{
    *alert->timeout = 1;
}

MGM_INFERRED(igmp_and_two_protocols_go_through_join_first_packet_prune_and_expiry)
{
    retire(C);
    take(IGMP, 2);
    add_member(IGMP, ANY, G, 2);
    EXPECT_TEXT(heard(), "B:local-join(*,G)@2 A:join(*,G) IGMP:join(*,G)");
    add_member(A, ANY, G, 11);
    EXPECT_TEXT(heard(), "B:join(*,G)");
    EXPECT(!has_mfe(S, G));

    send_packet(S, G, 1);
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:creation(S,G)@1 >11 B:creation(S,G)@1 >2+igmp");
    EXPECT_TEXT(packets_out(S, G), "2=2 11=2");

    delete_member(A, ANY, G, 11);
    EXPECT_TEXT(heard(), "B:prune(*,G)@11");
    react_once(A, MFE_PRUNE, keep_for_a_second);

    const uint64_t pruned = monotonic_ms();

    delete_member(IGMP, ANY, G, 2);
    EXPECT_TEXT(heard(),
                "B:local-leave(*,G)@2 A:prune(*,G)@2 IGMP:prune(*,G)@2 A:mfe-prune(S,G)@1");
    AWAIT(!has_mfe(S, G));
    EXPECT_ELAPSED(pruned, 1000);
    EXPECT_TEXT(heard(), "");

    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:mfe-prune(S,G)@1");
    EXPECT_EQ(read_stats(S, G).ulInPkts, 1);
}
