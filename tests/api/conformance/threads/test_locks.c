/* Locks on destinations, routes and next hops, across threads. */
#include "harness/suite.h"

/* What for_each_lock_call() checks holds for each of the three calls. */
typedef DWORD lock_call(BOOL exclusive, BOOL take);

static DWORD lock_dest(BOOL exclusive, BOOL take)
{
    return RtmLockDestination(peer, stage.dest, exclusive, take);
}

static DWORD lock_route(BOOL exclusive, BOOL take)
{
    RTM_ROUTE_INFO *stored = NULL;

    return RtmLockRoute(self, stage.route, exclusive, take, &stored);
}

static DWORD lock_hop(BOOL exclusive, BOOL take)
{
    RTM_NEXTHOP_INFO *stored = NULL;

    return RtmLockNextHop(self, stage.hop, exclusive, take, &stored);
}

static lock_call *lock;

static void stage_a_route(void)
{
    stage.hop = add_hop(self, 1);
    stage.route = ADD(HERE, .hops = {stage.hop});
    stage.dest = dest_of(stage.route);
}

static void for_each_lock_call(void (*check)(void))
{
    static lock_call *const calls[] = {lock_dest, lock_route, lock_hop};
    static const char *const names[] = {"destination", "route", "next hop"};

    stage_a_route();
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        note_case("%s", names[i]);
        lock = calls[i];
        check();
    }
}

static DWORD read_briefly(void)
{
    OK(lock(FALSE, TRUE));
    return lock(FALSE, FALSE);
}

static DWORD write_briefly(void)
{
    OK(lock(TRUE, TRUE));
    return lock(TRUE, FALSE);
}

static void expect_held_off(BOOL exclusive, DWORD (*call)(void))
{
    OK(lock(exclusive, TRUE));
    struct task *task = start_task(call);
    EXPECT(is_blocked(task));
    OK(lock(exclusive, FALSE));
    EXPECT_EQ(finish_task(task), NO_ERROR);
}

static void check_exclusion(void)
{
    expect_held_off(TRUE, read_briefly);
    expect_held_off(TRUE, write_briefly);
    expect_held_off(FALSE, write_briefly);
    OK(lock(FALSE, TRUE));
    EXPECT_EQ(on_another_thread(read_briefly), NO_ERROR);
    OK(lock(FALSE, FALSE));
}

INFERRED(shared_locks_coexist_and_an_exclusive_one_stands_alone)
{
    for_each_lock_call(check_exclusion);
}

static void check_nesting(void)
{
    OK(lock(TRUE, TRUE));
    OK(lock(2, -1));
    OK(read_briefly());
    struct task *task = start_task(read_briefly);
    OK(lock(TRUE, FALSE));
    EXPECT(is_blocked(task));
    OK(lock(TRUE, FALSE));
    EXPECT_EQ(finish_task(task), NO_ERROR);
}

INFERRED(locks_nest)
{
    for_each_lock_call(check_nesting);
}

static void check_reentry_past_a_waiter(void)
{
    OK(lock(FALSE, TRUE));
    struct task *writer = start_task(write_briefly);
    EXPECT(is_blocked(writer));
    OK(read_briefly());
    OK(write_briefly());
    OK(lock(FALSE, FALSE));
    EXPECT_EQ(finish_task(writer), NO_ERROR);
}

INFERRED(a_shared_holder_may_lock_again_while_a_writer_waits)
{
    for_each_lock_call(check_reentry_past_a_waiter);
}

static DWORD drop_exclusive(void)
{
    return lock(TRUE, FALSE);
}

static void check_unlocking(void)
{
    FAILS(lock(TRUE, FALSE), ERROR_NOT_LOCKED);
    OK(lock(FALSE, TRUE));
    FAILS(lock(TRUE, FALSE), ERROR_NOT_LOCKED);
    OK(lock(TRUE, TRUE));
    OK(lock(FALSE, FALSE));
    FAILS(lock(FALSE, FALSE), ERROR_NOT_LOCKED);
    EXPECT_EQ(on_another_thread(drop_exclusive), ERROR_NOT_LOCKED);
    OK(lock(TRUE, FALSE));
}

INFERRED(only_the_thread_that_holds_a_mode_can_drop_it)
{
    for_each_lock_call(check_unlocking);
}

static DWORD (*needs_exclusive)(void);

static DWORD share_then_upgrade(void)
{
    OK(lock(FALSE, TRUE));
    stage.arrived++;
    AWAIT(stage.arrived == 2);
    DWORD result = needs_exclusive();
    OK(lock(FALSE, FALSE));
    return result;
}

static DWORD take_exclusive_if_possible(void)
{
    DWORD result = lock(TRUE, TRUE);

    return result == NO_ERROR ? lock(TRUE, FALSE) : result;
}

static void check_rival_upgrades(void)
{
    stage.arrived = 0;
    struct task *rival = start_task(share_then_upgrade);
    DWORD result = share_then_upgrade();
    EXPECT_EQ(result + finish_task(rival), NO_ERROR + ERROR_POSSIBLE_DEADLOCK);
}

INFERRED(of_two_shared_holders_that_upgrade_one_is_told_of_the_deadlock)
{
    needs_exclusive = take_exclusive_if_possible;
    for_each_lock_call(check_rival_upgrades);
}

static DWORD add_rival_route(void)
{
    return try_add(ROUTE(HERE, .owner = peer, .metric = 2));
}

INFERRED(of_two_shared_holders_that_make_a_change_one_is_told_of_the_deadlock)
{
    stage_a_route();
    lock = lock_dest;
    needs_exclusive = add_rival_route;
    check_rival_upgrades();
}

DOCUMENTED(a_destination_lock_holds_off_another_client_unless_both_share)
{
    stage_a_route();
    lock = lock_dest;
    for (BOOL exclusive = FALSE; exclusive <= TRUE; exclusive++) {
        OK(RtmLockDestination(self, stage.dest, exclusive, TRUE));
        if (!exclusive)
            EXPECT_EQ(on_another_thread(read_briefly), NO_ERROR);
        struct task *task = start_task(exclusive ? read_briefly : write_briefly);
        EXPECT(is_blocked(task));
        OK(RtmLockDestination(self, stage.dest, exclusive, FALSE));
        EXPECT_EQ(finish_task(task), NO_ERROR);
    }
}

DOCUMENTED(a_route_lock_covers_the_destination_and_holds_off_changes)
{
    stage_a_route();
    lock = lock_route;
    expect_held_off(TRUE, lock_and_unlock_dest);
    expect_held_off(FALSE, add_rival_route);
    EXPECT_TEXT(all_routes(), "1 2");
}

static DWORD update_hop(void)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    return RtmAddNextHop(self, &info, NULL, NULL);
}

static DWORD delete_hop(void)
{
    return RtmDeleteNextHop(self, stage.hop, NULL);
}

static DWORD use_hop(void)
{
    EXPECT_TEXT(interfaces_of(ADD(THERE, .hops = {stage.hop})), "1");
    return lock_and_unlock_dest();
}

INFERRED(a_hop_lock_holds_off_changes_to_the_hop_but_not_its_use)
{
    stage_a_route();
    lock = lock_hop;
    OK(lock(TRUE, TRUE));
    EXPECT_EQ(on_another_thread(use_hop), NO_ERROR);
    OK(lock(TRUE, FALSE));
    expect_held_off(FALSE, update_hop);
    expect_held_off(TRUE, delete_hop);
}

static DWORD change_other_destinations(void)
{
    ADD("10.0.0.0/9");
    return try_add(ROUTE("10.0.0.0/7"));
}

INFERRED(the_holder_may_make_any_call_and_other_destinations_are_free)
{
    stage_a_route();
    for (BOOL exclusive = FALSE; exclusive <= TRUE; exclusive++) {
        OK(lock_dest(exclusive, TRUE));
        delete_route(peer, ADD(HERE, .owner = peer));
        OK(RtmHoldDestination(self, stage.dest, MCAST, 1));
        EXPECT_EQ(on_another_thread(change_other_destinations), NO_ERROR);
        OK(lock_dest(exclusive, FALSE));
    }
}

INFERRED(either_call_drops_a_lock_that_the_other_took)
{
    stage_a_route();
    OK(lock_route(FALSE, TRUE));
    OK(RtmLockDestination(self, stage.dest, FALSE, FALSE));
    OK(RtmLockDestination(self, stage.dest, TRUE, TRUE));
    OK(lock_route(TRUE, FALSE));
    EXPECT_EQ(on_another_thread(lock_and_unlock_dest), NO_ERROR);
}

INFERRED(a_denied_lock_is_not_taken)
{
    stage_a_route();
    FAILS(RtmLockRoute(peer, stage.route, TRUE, TRUE, NULL), ERROR_ACCESS_DENIED);
    FAILS(RtmLockNextHop(peer, stage.hop, TRUE, TRUE, NULL), ERROR_ACCESS_DENIED);
    EXPECT_EQ(on_another_thread(lock_and_unlock_dest), NO_ERROR);
    EXPECT_EQ(on_another_thread(update_hop), NO_ERROR);
}

INFERRED(a_lock_keeps_an_empty_destination)
{
    stage_a_route();
    OK(lock_dest(FALSE, TRUE));
    delete_route(self, stage.route);
    release(stage.dest);
    EXPECT(exists(stage.dest));
    OK(lock_dest(FALSE, FALSE));
    EXPECT(!exists(stage.dest));
}

static DWORD delete_staged_route(void)
{
    return RtmDeleteRouteToDest(self, stage.route, NULL);
}

INFERRED(a_waiter_finds_what_the_holder_left)
{
    stage_a_route();
    OK(RtmReferenceHandles(self, 1, &stage.route));
    OK(lock_dest(TRUE, TRUE));
    struct task *deleting = start_task(delete_staged_route);
    EXPECT(is_blocked(deleting));
    OK(delete_staged_route());
    OK(lock_dest(TRUE, FALSE));
    EXPECT_EQ(finish_task(deleting), ERROR_NOT_FOUND);
}

INFERRED(a_waiting_add_survives_its_destination_emptying)
{
    stage_a_route();
    OK(lock_dest(TRUE, TRUE));
    struct task *adding = start_task(add_rival_route);
    EXPECT(is_blocked(adding));
    OK(delete_staged_route());
    release(stage.dest);
    OK(lock_dest(TRUE, FALSE));
    EXPECT_EQ(finish_task(adding), NO_ERROR);
    EXPECT_TEXT(all_routes(), "2");
}

INFERRED(deregistering_drops_the_locks_taken_through_the_handle_on_any_thread)
{
    stage_a_route();
    begin_edit(stage.route)->PrefInfo.Metric = 2;
    OK(lock_hop(TRUE, TRUE));
    struct task *locking = start_task(lock_and_unlock_dest);
    EXPECT(is_blocked(locking));
    EXPECT_EQ(on_another_thread(deregister_self), NO_ERROR);
    EXPECT_EQ(finish_task(locking), NO_ERROR);
}

INFERRED(deregistering_waits_to_delete_a_route_under_the_lock_of_another)
{
    stage_a_route();
    lock = lock_dest;
    expect_held_off(FALSE, deregister_self);
}

INFERRED(a_waiter_whose_entity_deregisters_changes_nothing)
{
    stage_a_route();
    OK(lock_route(TRUE, TRUE));
    struct task *adding = start_task(add_rival_route);
    /* Its hop is added first, so once that exists only the route's call remains. */
    RTM_NEXTHOP_INFO hop = hop_info(GATEWAY, 1000);
    AWAIT(RtmFindNextHop(peer, &hop, NULL, NULL) == NO_ERROR);
    EXPECT(is_blocked(adding));
    OK(leave(peer));
    OK(lock_route(TRUE, FALSE));
    EXPECT_EQ(finish_task(adding), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(all_routes(), "1");
}
