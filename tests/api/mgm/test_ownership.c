/* Registration, and interfaces shared with IGMP. */
#include "api/mgm/router.h"

static struct text owner_of(DWORD index, DWORD next_hop)
{
    struct text text = {""};
    DWORD protocol = 0;
    DWORD component = 0;
    const DWORD result = MgmGetProtocolOnInterface(index, next_hop, &protocol, &component);

    if (result == NO_ERROR)
        append_word(&text, "%u.%u", (unsigned)protocol, (unsigned)component);
    else
        EXPECT_EQ(result, ERROR_NOT_FOUND);
    reset_last_error();
    return text;
}

MGM_DOCUMENTED(a_pair_of_ids_registers_once_at_a_time)
{
    ROUTING_PROTOCOL_CONFIG config = {0};
    HANDLE other;

    FAILS(MgmRegisterMProtocol(&config, 101, 70, &other), ERROR_ALREADY_EXISTS);
    OK(MgmRegisterMProtocol(&config, 101, 71, &other));
    OK(MgmDeRegisterMProtocol(other));
    OK(MgmRegisterMProtocol(&config, 102, 70, &other));
    OK(MgmDeRegisterMProtocol(other));
    retire(A);
    enrol(A);
}

MGM_DOCUMENTED(a_client_cannot_deregister_while_it_has_an_interface)
{
    HANDLE old = clients[A];

    give_up(A, 1);
    FAILS(MgmDeRegisterMProtocol(old), ERROR_CAN_NOT_COMPLETE);
    EXPECT_TEXT(owner_of(11, 0), "101.70");
    retire(A);
    FAILS(MgmDeRegisterMProtocol(old), ERROR_INVALID_PARAMETER);
}

MGM_INFERRED(igmp_cannot_deregister_while_it_shares_an_interface)
{
    take(IGMP, 1);
    give_up(IGMP, 4);
    FAILS(MgmDeRegisterMProtocol(clients[IGMP]), ERROR_CAN_NOT_COMPLETE);
}

MGM_DOCUMENTED(an_interface_has_one_protocol)
{
    FAILS(MgmTakeInterfaceOwnership(clients[B], 1, 0), ERROR_ALREADY_EXISTS);
    EXPECT_TEXT(owner_of(1, 0), "101.70");
    give_up(A, 1);
    EXPECT_TEXT(owner_of(1, 0), "");
    take(B, 1);
    EXPECT_TEXT(owner_of(1, 0), "102.71");
}

MGM_DOCUMENTED(each_next_hop_is_an_interface_of_its_own)
{
    OK(MgmTakeInterfaceOwnership(clients[B], 1, NEIGHBOUR));
    OK(MgmTakeInterfaceOwnership(clients[C], 1, OTHER_NEIGHBOUR));
    EXPECT_TEXT(owner_of(1, 0), "101.70");
    EXPECT_TEXT(owner_of(1, NEIGHBOUR), "102.71");
    EXPECT_TEXT(owner_of(1, OTHER_NEIGHBOUR), "103.72");
    EXPECT_TEXT(owner_of(2, NEIGHBOUR), "");
}

MGM_DOCUMENTED(releasing_an_unknown_interface_is_an_invalid_parameter)
{
    FAILS(MgmReleaseInterfaceOwnership(clients[A], 9, 0), ERROR_INVALID_PARAMETER);
    FAILS(MgmReleaseInterfaceOwnership(clients[A], 1, NEIGHBOUR), ERROR_INVALID_PARAMETER);
}

MGM_INFERRED(nobody_releases_an_interface_for_another)
{
    FAILS(MgmReleaseInterfaceOwnership(clients[B], 1, 0), ERROR_INVALID_PARAMETER);
    FAILS(MgmReleaseInterfaceOwnership(clients[IGMP], 1, 0), ERROR_INVALID_PARAMETER);
    FAILS(MgmReleaseInterfaceOwnership(clients[A], 4, 0), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(heard(), "");
    EXPECT_TEXT(owner_of(1, 0), "101.70");
}

MGM_INFERRED(any_index_may_be_taken)
{
    take(A, 0);
    take(A, UINT32_MAX);
    add_member(A, ANY, G, 0);
    add_member(A, ANY, G, UINT32_MAX);
    send_packet(S, G, 1);
    EXPECT_TEXT(outgoing(S, G), "0 4294967295");
    give_up(A, UINT32_MAX);
}

MGM_INFERRED(retaking_an_interface_changes_nothing)
{
    take(IGMP, 2);
    add_member(IGMP, ANY, G, 2);
    send_packet(S, G, 1);
    forget_alerts();
    take(B, 2);
    take(IGMP, 2);
    EXPECT_TEXT(heard(), "");
    EXPECT_TEXT(outgoing(S, G), "2");
    give_up(B, 2);
    FAILS(MgmReleaseInterfaceOwnership(clients[B], 2, 0), ERROR_INVALID_PARAMETER);
}

static void expect_igmp_alone(const struct alert *alert)
{
    EXPECT_TEXT(owner_of(alert->index, 0), "1094123530.73");
}

static void expect_protocol_there(const struct alert *alert)
{
    EXPECT_TEXT(owner_of(alert->index, 0), "101.70");
}

MGM_DOCUMENTED(igmp_is_disabled_while_a_protocol_comes_or_goes)
{
    react_once(IGMP, DISABLE, expect_igmp_alone);
    react_once(IGMP, ENABLE, expect_protocol_there);
    take(A, 4);
    EXPECT_TEXT(heard(), "IGMP:disable@4 IGMP:enable@4");
    FAILS(MgmTakeInterfaceOwnership(clients[B], 4, 0), ERROR_ALREADY_EXISTS);
    react_once(IGMP, DISABLE, expect_protocol_there);
    react_once(IGMP, ENABLE, expect_igmp_alone);
    give_up(A, 4);
    EXPECT_TEXT(heard(), "IGMP:disable@4 IGMP:enable@4");
}

MGM_INFERRED(either_of_two_ids_is_igmp_and_an_interface_has_one)
{
    enrol(IGMP2);
    FAILS(MgmTakeInterfaceOwnership(clients[IGMP2], 4, 0), ERROR_ALREADY_EXISTS);
    OK(MgmTakeInterfaceOwnership(clients[IGMP2], 5, NEIGHBOUR));
    OK(MgmTakeInterfaceOwnership(clients[A], 5, NEIGHBOUR));
    EXPECT_TEXT(heard(), "IGMP2:disable@5/N IGMP2:enable@5/N");
}

MGM_INFERRED(igmp_arrives_and_leaves_without_callbacks_and_the_protocol_stays_the_owner)
{
    add_member(B, ANY, G, 2);
    send_packet(S, G, 1);
    forget_alerts();
    take(IGMP, 2);
    EXPECT_TEXT(owner_of(2, 0), "102.71");
    EXPECT_TEXT(outgoing(S, G), "2");
    give_up(IGMP, 2);
    EXPECT_TEXT(heard(), "");
    EXPECT_TEXT(owner_of(2, 0), "102.71");
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,G)");
}

MGM_INFERRED(igmps_memberships_are_dropped_between_the_two_callbacks)
{
    add_member(IGMP, S, G, 4);
    send_packet(S, G, 1);
    forget_alerts();
    take(B, 4);
    EXPECT_TEXT(heard(), "IGMP:disable@4 A:prune(S,G)@4 IGMP:enable@4");
    EXPECT(!has_mfe(S, G));
    add_member(IGMP, S, G, 4);
    add_member(B, S, H, 4);
    forget_alerts();
    give_up(B, 4);
    EXPECT_TEXT(heard(), "IGMP:disable@4 A:prune(S,H)@4 A:prune(S,G)@4 IGMP:enable@4");
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "");
}

MGM_INFERRED(the_protocol_hears_of_the_members_that_igmp_takes_along)
{
    take(IGMP, 2);
    add_member(IGMP, S, G, 2);
    forget_alerts();
    give_up(IGMP, 2);
    EXPECT_TEXT(heard(), "B:local-leave(S,G)@2 A:prune(S,G)@2");
}

MGM_INFERRED(a_release_deletes_the_memberships_there_with_the_usual_prunes)
{
    add_member(B, ANY, G, 2);
    add_member(B, ANY, H, 2);
    add_member(B, ANY, H, 12);
    add_member(B, S, H, 2);
    forget_alerts();
    give_up(B, 2);
    EXPECT_TEXT(heard(), "A:prune(*,G)@2 C:prune(*,G)@2 IGMP:prune(*,G)@2 A:prune(S,H)@2");
    EXPECT_TEXT(joined_flows(ALL_SOURCES), "(*,H)");
}

MGM_DOCUMENTED(a_release_deletes_the_entries_that_use_the_interface)
{
    add_member(B, ANY, G, 2);
    add_member(C, ANY, ANY, 3);
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    give_up(B, 2);
    EXPECT(!has_mfe(S, G));
    EXPECT(has_mfe(S, H));
    give_up(A, 1);
    EXPECT(!has_mfe(S, H));
}

MGM_INFERRED(callbacks_that_are_null_are_skipped)
{
    for (enum who who = A; who <= IGMP; who++) {
        retire(who);
        OK(MgmRegisterMProtocol(&(ROUTING_PROTOCOL_CONFIG){0}, protocol_ids[who], 0,
                                &clients[who]));
    }
    take(A, 1);
    take(IGMP, 2);
    take(B, 2);
    send_packet(S, G, 1);
    add_member(IGMP, ANY, G, 2);
    send_packet(T, G, 1);
    EXPECT_TEXT(outgoing(T, G), "2");
    delete_member(IGMP, ANY, G, 2);
    EXPECT_EQ(read_mfe(S, G).ulTimeOut, 900);
    EXPECT_TEXT(heard(), "");
}
