/* Updating a route through the pointer that its lock gives. */
#include "harness/suite.h"

static DWORD plain_unlock(RTM_ROUTE_HANDLE route)
{
    return RtmLockRoute(self, route, TRUE, FALSE, NULL);
}

/* The steps of Microsoft's sample: release the hop that goes out, reference the one going in. */
static void swap_first_hop(RTM_ROUTE_INFO *stored, RTM_NEXTHOP_HANDLE hop)
{
    OK(RtmReleaseNextHops(self, 1, hops_of(stored)));
    OK(RtmReferenceHandles(self, 1, &hop));
    hops_of(stored)[0] = hop;
}

DOCUMENTED(a_commit_stores_the_edits_and_ranks_the_route_again)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 9);
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    ADD(HERE, .owner = peer, .metric = 5);
    RTM_ROUTE_INFO *stored = begin_edit(route);
    stored->PrefInfo.Metric = 1;
    stored->BelongsToViews = BOTH_VIEWS;
    stored->EntitySpecificInfo = &stage;
    OK(RtmUpdateAndUnlockRoute(self, route, INFINITE, NULL, 0, NULL, &change));
    EXPECT_EQ(change, RTM_ROUTE_CHANGE_BEST);
    EXPECT_EQ(best_in(route), BOTH_VIEWS);
    EXPECT(read_route(route).EntitySpecificInfo == &stage);

    stage.dest = dest_of(route);
    EXPECT_EQ(on_another_thread(lock_and_unlock_dest), NO_ERROR);
}

DOCUMENTED(the_client_references_the_hops_that_it_stores)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 2);
    RTM_NEXTHOP_HANDLE neighbour = add_hop(self, 3);
    RTM_ROUTE_INFO *stored = begin_edit(route);

    swap_first_hop(stored, hop);
    OK(RtmReferenceHandles(self, 1, &neighbour));
    stored->Neighbour = neighbour;
    OK(commit_edit(route));
    EXPECT_TEXT(interfaces_of(route), "2");
    EXPECT_EQ(read_hop(read_route(route).Neighbour).InterfaceIndex, 3);
}

/* Swaps a hop for another, each with that many references, and ends the edit as given. */
static void expect_sample_to_balance(unsigned references, bool valid, DWORD (*end)(HANDLE route))
{
    RTM_NEXTHOP_HANDLE hops[] = {add_hop(self, 1), add_hop(self, 2)};
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hops[0]});

    note_case("%u references", references);
    if (references == 0)
        OK(RtmReleaseNextHops(self, 2, hops));
    RTM_ROUTE_INFO *stored = begin_edit(route);
    swap_first_hop(stored, hops[1]);
    stored->BelongsToViews = valid ? UCAST : UNKNOWN_VIEW;
    OK(end(route));
    EXPECT_TEXT(interfaces_of(route), valid ? "2" : "1");
    for (size_t i = 0; i < COUNT_OF(hops); i++) {
        EXPECT_EQ(count_references(hops[i]), references);
        OK(RtmDeleteNextHop(self, hops[i], NULL));
        EXPECT_EQ(exists(hops[i]), i == valid);
    }
    delete_route(self, route);
    EXPECT(!exists(hops[0]) && !exists(hops[1]));
}

INFERRED(a_client_that_follows_the_sample_ends_with_the_references_it_had)
{
    for (unsigned references = 0; references <= 1; references++) {
        expect_sample_to_balance(references, true, commit_edit);
        expect_sample_to_balance(references, true, plain_unlock);
    }
}

INFERRED(a_reverted_edit_leaves_the_client_the_references_it_had)
{
    for (unsigned references = 0; references <= 1; references++)
        expect_sample_to_balance(references, false, plain_unlock);
}

INFERRED(a_client_that_skips_the_bookkeeping_keeps_its_counts)
{
    RTM_NEXTHOP_HANDLE old_hop = add_hop(self, 1);
    RTM_NEXTHOP_HANDLE new_hop = add_hop(self, 2);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {old_hop});

    hops_of(begin_edit(route))[0] = new_hop;
    OK(commit_edit(route));
    EXPECT(count_references(old_hop) == 1 && count_references(new_hop) == 1);
    OK(RtmDeleteNextHop(self, new_hop, NULL));
    EXPECT_TEXT(interfaces_of(route), "2");
}

INFERRED(reading_a_locked_route_and_releasing_the_copy_moves_no_reference)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hop});
    RTM_ROUTE_INFO *stored = begin_edit(route);

    read_route(route);
    swap_first_hop(stored, add_hop(self, 2));
    read_route(route);
    OK(commit_edit(route));
    EXPECT_EQ(count_references(hop), 1);
}

INFERRED(a_reference_to_a_new_neighbour_is_settled_by_the_commit)
{
    RTM_NEXTHOP_HANDLE old_neighbour = add_hop(self, 1);
    RTM_NEXTHOP_HANDLE neighbour = add_hop(self, 2);
    RTM_ROUTE_HANDLE route = ADD(HERE, .neighbour = old_neighbour);

    begin_edit(route)->Neighbour = neighbour;
    OK(RtmReferenceHandles(self, 1, &neighbour));
    OK(commit_edit(route));
    EXPECT(count_references(old_neighbour) == 1 && count_references(neighbour) == 1);
    EXPECT_SAME(ADD(HERE, .neighbour = neighbour), route);
}

INFERRED(the_stored_route_has_room_for_8_hops)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ROUTE_INFO *stored = begin_edit(route);

    stored->NextHopsList.NumNextHops = MAX_HOPS;
    for (ULONG i = 0; i < MAX_HOPS; i++)
        hops_of(stored)[i] = add_hop(self, i + 1);
    OK(commit_edit(route));
    EXPECT_TEXT(interfaces_of(route), "1 2 3 4 5 6 7 8");
}

INFERRED(edits_are_invisible_until_committed_even_to_their_author)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 1);
    RTM_ROUTE_INFO *stored = begin_edit(route);

    stored->PrefInfo.Metric = 2;
    stored->BelongsToViews = MCAST;
    EXPECT_TEXT(list_routes(NULL, UCAST, RTM_ENUM_START, NULL), "1");
    EXPECT_SAME(begin_edit(route), stored);
    OK(commit_edit(route));
    OK(plain_unlock(route));
    EXPECT_TEXT(list_routes(NULL, MCAST, RTM_ENUM_START, NULL), "2");
}

INFERRED(a_commit_accepts_flags_and_restores_the_managed_members)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ROUTE_INFO *stored = begin_edit(route);

    stored->Flags = RTM_ROUTE_FLAGS_DISCARD;
    stored->Flags1 = 1;
    stored->DestHandle = NULL;
    stored->RouteOwner = peer;
    stored->State = RTM_ROUTE_STATE_DELETED;
    OK(RtmUpdateAndUnlockRoute(self, route, INFINITE, NULL, ~0U, &stage, NULL));
    EXPECT(read_route(route).Flags == RTM_ROUTE_FLAGS_DISCARD && read_route(route).Flags1 == 1);
    EXPECT(stored->DestHandle == dest_of(route) && stored->RouteOwner == self);
    EXPECT_EQ(stored->State, RTM_ROUTE_STATE_CREATED);
}

INFERRED(a_commit_overwrites_the_change_flags)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .metric = 1);

    ADD(HERE, .owner = peer, .metric = 2);
    for (ULONG metric = 3; metric <= 4; metric++) {
        RTM_ROUTE_CHANGE_FLAGS change = ~0U;

        begin_edit(route)->PrefInfo.Metric = metric;
        OK(RtmUpdateAndUnlockRoute(self, route, INFINITE, NULL, 0, NULL, &change));
        EXPECT_EQ(change, metric == 3 ? RTM_ROUTE_CHANGE_BEST : 0);
    }
}

INFERRED(a_refused_commit_keeps_the_lock_and_the_edits_for_another_try)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_NEXTHOP_HANDLE foreign = add_hop(peer, 1);
    stage.dest = dest_of(route);
    RTM_ROUTE_INFO *stored = begin_edit(route);
    struct task *locking = start_task(lock_and_unlock_dest);

    stored->PrefInfo.Metric = 2;
    stored->NextHopsList.NumNextHops = MAX_HOPS + 1;
    FAILS(commit_edit(route), ERROR_INVALID_PARAMETER);
    stored->NextHopsList.NumNextHops = 1;
    hops_of(stored)[0] = foreign;
    FAILS(commit_edit(route), ERROR_INVALID_PARAMETER);
    hops_of(stored)[0] = NULL;
    FAILS(commit_edit(route), ERROR_INVALID_HANDLE);
    EXPECT(is_blocked(locking) && metric_of(route) == 1);

    stored->NextHopsList.NumNextHops = 0;
    OK(commit_edit(route));
    EXPECT_EQ(finish_task(locking), NO_ERROR);
    EXPECT_EQ(metric_of(route), 2);
}

INFERRED(a_plain_unlock_reverts_an_invalid_edit_in_the_stored_route_too)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_ROUTE_INFO *stored = begin_edit(route);

    stored->PrefInfo.Metric = 2;
    stored->Neighbour = &stage;
    OK(plain_unlock(route));
    EXPECT(stored->PrefInfo.Metric == 1 && stored->Neighbour == NULL && metric_of(route) == 1);
}

INFERRED(a_plain_unlock_commits_and_keeps_the_timer_and_the_list)
{
    RTM_ROUTE_LIST_HANDLE list = create_list(self);

    stall_callbacks();
    RTM_ROUTE_HANDLE route = ADD(HERE, .list = list, .lifetime = 20);
    begin_edit(route)->PrefInfo.Metric = 2;
    OK(plain_unlock(route));
    EXPECT_TEXT(list_members(list), "2");
    open_gate();
    AWAIT(is_deleted(route));
}

INFERRED(dropping_the_lock_through_the_destination_commits_too)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);

    begin_edit(route)->PrefInfo.Metric = 2;
    OK(RtmLockDestination(self, dest_of(route), TRUE, FALSE));
    EXPECT_EQ(metric_of(route), 2);
}

INFERRED(deregistering_in_mid_edit_frees_the_route_and_its_old_hop)
{
    RTM_NEXTHOP_HANDLE hops[] = {add_hop(self, 1), add_hop(self, 2)};
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hops[0]});

    OK(RtmReleaseNextHops(self, 2, hops));
    OK(RtmReleaseRoutes(self, 1, &route));
    swap_first_hop(begin_edit(route), hops[1]);
    OK(leave(self));
    self = peer;
    EXPECT(!exists(route) && !exists(hops[0]));
}

INFERRED(references_unrelated_to_the_edit_are_the_clients_own)
{
    RTM_NEXTHOP_HANDLE used = add_hop(self, 1);
    RTM_NEXTHOP_HANDLE unused = add_hop(self, 2);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {used});

    begin_edit(route)->PrefInfo.Metric = 2;
    OK(RtmReleaseNextHops(self, 1, &used));
    OK(RtmReferenceHandles(self, 1, &unused));
    OK(commit_edit(route));
    EXPECT_EQ(count_references(used), 0);
    EXPECT_EQ(count_references(unused), 2);
}

INFERRED(a_commit_needs_the_exclusive_lock)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);

    FAILS(commit_edit(route), ERROR_NOT_LOCKED);
    OK(RtmLockRoute(self, route, FALSE, TRUE, NULL));
    FAILS(commit_edit(route), ERROR_NOT_LOCKED);
    OK(RtmLockRoute(self, route, FALSE, FALSE, NULL));
    OK(RtmLockDestination(self, dest_of(route), TRUE, TRUE));
    OK(commit_edit(route));
}

INFERRED(a_route_deleted_under_its_lock_cannot_be_committed_but_can_be_unlocked)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);

    begin_edit(route)->PrefInfo.Metric = 2;
    delete_route(self, route);
    FAILS(commit_edit(route), ERROR_NOT_FOUND);
    OK(plain_unlock(route));
    EXPECT(!exists(route));
    EXPECT_TEXT(all_routes(), "");
}
