/* Callbacks that call back in, block or deregister. */
#include "api/mgm/router.h"

#define REACTION(name, ...)                     \
    static void name(const struct alert *alert) \
    {                                           \
        (void)alert;                            \
        __VA_ARGS__;                            \
    }

REACTION(join_too, add_member(alert->to, alert->source, alert->group, alert->to + 1))
REACTION(undo_bs_join, delete_member(B, alert->source, alert->group, 2))
REACTION(redo_bs_join, add_member(B, alert->source, alert->group, 2))
REACTION(retire_itself, retire(alert->to))
REACTION(retire_b, retire(B))
REACTION(retire_c, retire(C))
REACTION(enrol_igmp2, enrol(IGMP2))
REACTION(repeat_the_packet, send_packet(alert->source, alert->group, 1))
REACTION(c_takes_it, take(C, alert->index))
REACTION(igmp2_replaces_igmp, give_up(IGMP, alert->index), take(IGMP2, alert->index))
REACTION(block, wait_at_gate())

MGM_INFERRED(a_client_may_join_inside_its_alert)
{
    react_once(A, JOIN_ALERT, join_too);
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:join(*,G) B:join(*,G) C:join(*,G) IGMP:join(*,G)");
}

MGM_INFERRED(an_alert_that_a_later_change_has_overtaken_is_dropped)
{
    retire(IGMP);
    react_once(A, JOIN_ALERT, undo_bs_join);
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:join(*,G) A:prune(*,G)@2 C:prune(*,G)@2");
    add_member(B, ANY, G, 2);
    forget_alerts();
    react_once(A, PRUNE_ALERT, redo_bs_join);
    delete_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:prune(*,G)@2 A:join(*,G) C:join(*,G)");
}

REACTION(igmp_returns, take(IGMP, 2), add_member(IGMP, S, H, 2))

MGM_INFERRED(a_local_leave_that_has_been_overtaken_is_dropped)
{
    take(IGMP, 2);
    add_member(IGMP, S, G, 2);
    add_member(IGMP, S, H, 2);
    forget_alerts();
    react_once(A, PRUNE_ALERT, igmp_returns);
    give_up(IGMP, 2);
    EXPECT_TEXT(heard(), "B:local-leave(S,G)@2 A:prune(S,G)@2 B:local-join(S,H)@2 A:join(S,H)");
}

MGM_INFERRED(an_entry_that_is_empty_again_by_its_turn_raises_nothing)
{
    send_packet(S, G, 1);
    forget_alerts();
    react_once(A, JOIN_ALERT, undo_bs_join);
    add_member(B, S, G, 2);
    EXPECT_TEXT(heard(), "A:join(S,G) A:prune(S,G)@2");
}

MGM_INFERRED(clients_may_come_and_go_while_all_are_alerted)
{
    react_once(A, JOIN_ALERT, retire_c);
    react_once(IGMP, JOIN_ALERT, enrol_igmp2);
    add_member(B, ANY, G, 2);
    EXPECT_TEXT(heard(), "A:join(*,G) IGMP:join(*,G)");
}

/* The calls fail once their clients have gone. */
static void go_through_every_callback(void)
{
    count_only();
    MgmTakeInterfaceOwnership(clients[IGMP], 5, 0);
    MgmTakeInterfaceOwnership(clients[B], 5, 0);
    try_packet(S, G, 1);
    try_add_member(IGMP, ANY, G, 5, MGM_JOIN_STATE_FLAG);
    try_add_member(C, T, G, 3, MGM_JOIN_STATE_FLAG);
    try_packet(T, G, 1);
    try_delete_member(C, T, G, 3, MGM_JOIN_STATE_FLAG);
    try_delete_member(IGMP, ANY, G, 5, MGM_JOIN_STATE_FLAG);
}

static void retire_everyone(const struct alert *alert)
{
    (void)alert;
    router_stop();
    stage.done++;
}

MGM_INFERRED(every_client_may_deregister_inside_any_callback)
{
    static const enum who recipients[ALERT_TYPES] = {
        [CREATION] = B, [LOCAL_JOIN] = B, [LOCAL_LEAVE] = B, [DISABLE] = IGMP, [ENABLE] = IGMP};

    for (enum alert_type type = 0; type < ALERT_TYPES; type++) {
        note_case("alert %u", (unsigned)type);
        react_once(recipients[type], type, retire_everyone);
        go_through_every_callback();
        EXPECT_EQ(stage.done, type + 1);
        EXPECT(!has_mfe(S, G) && !has_mfe(T, G));
        router_start();
        EXPECT_TEXT(joined_flows(ALL_SOURCES), "");
    }
}

MGM_INFERRED(a_packet_reported_inside_the_reverse_path_callback_makes_the_one_entry)
{
    react_once(A, RPF, repeat_the_packet);
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:rpf(S,G)@1 A:mfe-prune(S,G)@1");
    EXPECT_EQ(read_stats(S, G).ulInPkts, 2);
}

REACTION(c_leaves_for_good, delete_member(C, S, G, 3), retire(C))
REACTION(leave_and_disable, undo_bs_join(alert), alert->outgoing[0].bIsEnabled = FALSE)

MGM_INFERRED(members_may_leave_between_and_inside_creation_alerts)
{
    add_member(A, S, G, 11);
    add_member(B, S, G, 2);
    add_member(C, S, G, 3);
    forget_alerts();
    react_once(A, CREATION, c_leaves_for_good);
    react_once(B, CREATION, leave_and_disable);
    send_packet(S, G, 1);
    EXPECT_TEXT(heard(), "A:rpf(S,G)@1 A:creation(S,G)@1 >11 B:creation(S,G)@1 >2");
    EXPECT_TEXT(packets_out(S, G), "11=1");
}

MGM_INFERRED(igmp_is_enabled_again_though_the_taker_has_left_or_lost)
{
    react_once(IGMP, DISABLE, retire_b);
    FAILS(MgmTakeInterfaceOwnership(clients[B], 4, 0), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(heard(), "IGMP:disable@4 IGMP:enable@4");
    react_once(IGMP, DISABLE, c_takes_it);
    FAILS(MgmTakeInterfaceOwnership(clients[A], 4, 0), ERROR_ALREADY_EXISTS);
    EXPECT_TEXT(heard(), "IGMP:disable@4 IGMP:disable@4 IGMP:enable@4 IGMP:enable@4");
}

MGM_INFERRED(an_interface_taken_twice_at_once_is_released_once)
{
    react_once(IGMP, DISABLE, c_takes_it);
    take(C, 4);
    give_up(C, 4);
    give_up(C, 3);
    OK(MgmDeRegisterMProtocol(clients[C]));
    clients[C] = NULL;
}

MGM_INFERRED(igmp_may_leave_or_be_replaced_while_it_is_disabled)
{
    enrol(IGMP2);
    react_once(IGMP, DISABLE, igmp2_replaces_igmp);
    take(A, 4);
    EXPECT_TEXT(heard(), "IGMP:disable@4 IGMP:enable@4 IGMP2:disable@4 IGMP2:enable@4");
    take(IGMP, 5);
    react_once(IGMP, DISABLE, retire_itself);
    take(A, 5);
    EXPECT_TEXT(heard(), "IGMP:disable@5");
    add_member(A, S, G, 5);
}

static DWORD b_joins(void)
{
    return try_add_member(B, ANY, G, 2, MGM_JOIN_STATE_FLAG);
}

static DWORD a_deregisters(void)
{
    retire(A);
    return NO_ERROR;
}

MGM_INFERRED(a_blocked_callback_stops_no_call_but_its_clients_deregistration)
{
    react_once(A, JOIN_ALERT, block);

    struct task *joining = start_task(b_joins);

    AWAIT(stage.arrived == 1);
    send_packet(S, G, 1);
    EXPECT_TEXT(outgoing(S, G), "2");
    retire(C);

    struct task *leaving = start_task(a_deregisters);

    EXPECT(is_blocked(leaving));
    open_gate();
    EXPECT_EQ(finish_task(leaving), NO_ERROR);
    EXPECT_EQ(finish_task(joining), NO_ERROR);
}

static void meet_and_retire_the_other(const struct alert *alert)
{
    wait_at_gate();
    OK(MgmDeRegisterMProtocol(clients[alert->to == A ? C : A]));
}

static DWORD b_joins_another(void)
{
    return try_add_member(B, ANY, H, 2, MGM_JOIN_STATE_FLAG);
}

MGM_INFERRED(two_callbacks_may_deregister_each_other)
{
    retire(IGMP);
    give_up(A, 1);
    give_up(A, 11);
    give_up(C, 3);
    react_once(A, JOIN_ALERT, meet_and_retire_the_other);
    react_once(C, JOIN_ALERT, meet_and_retire_the_other);

    struct task *first = start_task(b_joins);

    AWAIT(stage.arrived == 1);

    struct task *second = start_task(b_joins_another);

    AWAIT(stage.arrived == 2);
    open_gate();
    EXPECT_EQ(finish_task(first), NO_ERROR);
    EXPECT_EQ(finish_task(second), NO_ERROR);
    clients[A] = clients[C] = NULL;
}

static uintptr_t calling_thread;

REACTION(note_thread, calling_thread = thread_id())

MGM_INFERRED(a_callback_runs_on_the_thread_that_causes_it)
{
    react_once(A, JOIN_ALERT, note_thread);
    add_member(B, S, G, 2);
    EXPECT_EQ(calling_thread, thread_id());
}
