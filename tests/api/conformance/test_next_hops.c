/* Each entity's list of next hops. */
#include "harness/suite.h"

static DWORD find(RTM_ENTITY_HANDLE entity, RTM_NEXTHOP_INFO info)
{
    stage.hop = NULL;
    return RtmFindNextHop(entity, &info, &stage.hop, NULL);
}

/* Leaves the handle on the stage, and gives the change flags. */
static RTM_NEXTHOP_CHANGE_FLAGS add(RTM_NEXTHOP_HANDLE variable, RTM_NEXTHOP_INFO info)
{
    RTM_NEXTHOP_CHANGE_FLAGS change = running_inferred_test() ? ~0U : 0;

    stage.hop = variable;
    OK(RtmAddNextHop(self, &info, &stage.hop, &change));
    return change;
}

DOCUMENTED(any_entity_reads_a_hop_whose_owner_and_state_the_manager_set)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 7);
    RTM_NEXTHOP_INFO read = {0};

    info.NextHopOwner = peer;
    info.State = RTM_NEXTHOP_STATE_DELETED;
    info.EntitySpecificInfo = &stage;
    add(NULL, info);
    OK(RtmGetNextHopInfo(peer, stage.hop, &read));
    EXPECT_TEXT(prefix_text(&read.NextHopAddress), GATEWAY);
    EXPECT(read.InterfaceIndex == 7 && read.EntitySpecificInfo == &stage);
    EXPECT_EQ(read.State, RTM_NEXTHOP_STATE_CREATED);
    EXPECT_EQ(protocol_of(read.NextHopOwner), SELF_PROTOCOL);
    OK(RtmReleaseNextHopInfo(peer, &read));
}

DOCUMENTED(a_hop_is_identified_by_owner_address_and_interface)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    add_hop(peer, 1);
    EXPECT_EQ(add(NULL, info), RTM_NEXTHOP_CHANGE_NEW);
    RTM_NEXTHOP_HANDLE first = stage.hop;
    info.EntitySpecificInfo = &stage;
    EXPECT_EQ(add(NULL, info), 0);
    EXPECT(read_hop(first).EntitySpecificInfo == &stage);
    EXPECT_EQ(add(NULL, hop_info(GATEWAY, 2)), RTM_NEXTHOP_CHANGE_NEW);
    EXPECT_EQ(add(NULL, hop_info("192.0.2.2/32", 1)), RTM_NEXTHOP_CHANGE_NEW);
}

DOCUMENTED(a_hop_is_found_in_the_list_of_the_caller_by_handle_and_pointer)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 2);
    RTM_NEXTHOP_INFO *found = NULL;
    RTM_NEXTHOP_INFO *stored = NULL;

    add_hop(self, 1);
    add_hop(self, 2);
    OK(RtmFindNextHop(self, &info, &stage.hop, &found));
    OK(RtmGetNextHopPointer(self, stage.hop, &stored));
    EXPECT(found->InterfaceIndex == 2 && stored->InterfaceIndex == 2);
    OK(RtmReleaseNextHops(self, 1, &stage.hop));
    FAILS(find(self, hop_info(GATEWAY, 3)), ERROR_NOT_FOUND);
}

DOCUMENTED(a_hop_is_deleted_by_handle_or_by_identity)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 2);
    RTM_NEXTHOP_CHANGE_FLAGS change = 0;

    OK(RtmDeleteNextHop(self, add_hop(self, 1), NULL));
    FAILS(find(self, hop_info(GATEWAY, 1)), ERROR_NOT_FOUND);
    FAILS(RtmDeleteNextHop(self, NULL, &info), ERROR_NOT_FOUND);
    OK(RtmAddNextHop(self, &info, NULL, &change));
    OK(RtmDeleteNextHop(self, NULL, &info));
    FAILS(find(self, info), ERROR_NOT_FOUND);
}

DOCUMENTED(only_the_owner_changes_deletes_locks_or_points_at_a_hop)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(peer, 1);
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);
    RTM_NEXTHOP_CHANGE_FLAGS change = 0;
    RTM_NEXTHOP_INFO *stored = NULL;

    FAILS(RtmAddNextHop(self, &info, &hop, &change), ERROR_ACCESS_DENIED);
    FAILS(RtmDeleteNextHop(self, hop, NULL), ERROR_ACCESS_DENIED);
    FAILS(RtmGetNextHopPointer(self, hop, &stored), ERROR_ACCESS_DENIED);
    FAILS(RtmLockNextHop(self, hop, TRUE, TRUE, &stored), ERROR_ACCESS_DENIED);
    OK(find(peer, info));
}

DOCUMENTED(a_locked_hop_is_edited_through_its_pointer)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_NEXTHOP_INFO *stored = NULL;

    OK(RtmLockNextHop(self, hop, TRUE, TRUE, &stored));
    stored->EntitySpecificInfo = &stage;
    OK(RtmLockNextHop(self, hop, TRUE, FALSE, &stored));
    EXPECT(read_hop(hop).EntitySpecificInfo == &stage);
}

INFERRED(finding_never_looks_in_the_list_of_another_entity)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    add_hop(peer, 1);
    info.NextHopOwner = peer;
    FAILS(find(self, info), ERROR_NOT_FOUND);
    FAILS(RtmDeleteNextHop(self, NULL, &info), ERROR_NOT_FOUND);
    OK(RtmFindNextHop(peer, &info, NULL, NULL));
}

INFERRED(the_identity_of_a_hop_is_unmasked_and_includes_length_and_family)
{
    RTM_NEXTHOP_INFO other = hop_info("192.0.2.1/24", 1);

    other.NextHopAddress.AddressFamily = other_family();
    other.NextHopAddress.NumBits = 24;
    EXPECT_EQ(add(NULL, hop_info("192.0.2.1/32", 1)), RTM_NEXTHOP_CHANGE_NEW);
    EXPECT_EQ(add(NULL, hop_info("192.0.2.1/24", 1)), RTM_NEXTHOP_CHANGE_NEW);
    EXPECT_EQ(add(NULL, hop_info("192.0.2.2/24", 1)), RTM_NEXTHOP_CHANGE_NEW);
    RTM_NEXTHOP_INFO read = read_hop(stage.hop);
    EXPECT_TEXT(prefix_text(&read.NextHopAddress), "192.0.2.2/24");
    EXPECT_EQ(add(NULL, other), RTM_NEXTHOP_CHANGE_NEW);
    EXPECT_EQ(read_hop(stage.hop).NextHopAddress.AddressFamily, other_family());
}

INFERRED(a_hop_of_an_unknown_family_or_too_many_bits_is_refused)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    info.NextHopAddress.NumBits++;
    FAILS(RtmAddNextHop(self, &info, NULL, NULL), ERROR_INVALID_PARAMETER);
    FAILS(find(self, info), ERROR_INVALID_PARAMETER);
    info.NextHopAddress = (RTM_NET_ADDRESS){.AddressFamily = 0};
    FAILS(RtmAddNextHop(self, &info, NULL, NULL), ERROR_INVALID_PARAMETER);
    FAILS(RtmDeleteNextHop(self, NULL, &info), ERROR_INVALID_PARAMETER);
}

INFERRED(an_update_by_handle_ignores_the_identity_given)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_NEXTHOP_INFO *stored = NULL;

    OK(RtmGetNextHopPointer(self, hop, &stored));
    EXPECT_EQ(add(hop, (RTM_NEXTHOP_INFO){.InterfaceIndex = 9, .Flags = RTM_NEXTHOP_FLAGS_DOWN}),
              0);
    EXPECT(stored->InterfaceIndex == 1 && stored->Flags == RTM_NEXTHOP_FLAGS_DOWN);
    EXPECT_TEXT(prefix_text(&stored->NextHopAddress), GATEWAY);
    EXPECT_EQ(count_references(hop), 1);
}

INFERRED(a_variable_that_names_no_hop_of_the_table_counts_as_null)
{
    HANDLE values[] = {&stage, self, add_hop(JOIN(THIRD_PROTOCOL, .instance = 1), 1)};

    for (ULONG i = 0; i < COUNT_OF(values); i++) {
        EXPECT_EQ(add(values[i], hop_info(GATEWAY, i)), RTM_NEXTHOP_CHANGE_NEW);
        EXPECT_EQ(read_hop(stage.hop).InterfaceIndex, i);
    }
}

INFERRED(deleting_prefers_the_handle_and_needs_one_of_the_two)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 2);

    add_hop(self, 2);
    OK(RtmDeleteNextHop(self, add_hop(self, 1), &info));
    FAILS(RtmDeleteNextHop(self, NULL, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(list_hops(RTM_ENUM_START, NULL), "2");
}

INFERRED(a_deleted_hop_leaves_the_list_and_lasts_as_long_as_its_routes)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {hop, hop});

    OK(RtmDeleteNextHop(self, hop, NULL));
    EXPECT_EQ(read_hop(hop).State, RTM_NEXTHOP_STATE_DELETED);
    FAILS(RtmDeleteNextHop(self, hop, NULL), ERROR_NOT_FOUND);
    FAILS(RtmLockNextHop(self, hop, FALSE, TRUE, NULL), ERROR_NOT_FOUND);
    FAILS(RtmAddNextHop(self, &info, &hop, NULL), ERROR_INVALID_HANDLE);
    RTM_NEXTHOP_HANDLE successor = add_hop(self, 1);
    EXPECT(successor != hop);

    RTM_ROUTE_HANDLE later = ADD(THERE, .neighbour = hop);
    delete_route(self, route);
    EXPECT(exists(hop));
    UPDATE(later, .neighbour = successor);
    EXPECT(!exists(hop));
}

INFERRED(a_hop_deleted_under_its_lock_can_still_be_unlocked)
{
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);

    OK(RtmLockNextHop(self, hop, TRUE, TRUE, NULL));
    OK(RtmDeleteNextHop(self, hop, NULL));
    EXPECT(exists(hop));
    OK(RtmLockNextHop(self, hop, TRUE, FALSE, NULL));
    EXPECT(!exists(hop));
}

/* Gives a destination that only the staged hop keeps. */
static RTM_DEST_HANDLE stage_remote_hop(void)
{
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    info.Flags = RTM_NEXTHOP_FLAGS_REMOTE;
    info.RemoteNextHop = read_route(route).DestHandle;
    add(NULL, info);
    delete_route(self, route);
    EXPECT_SAME(read_hop(stage.hop).RemoteNextHop, info.RemoteNextHop);
    EXPECT(exists(info.RemoteNextHop));
    return info.RemoteNextHop;
}

INFERRED(a_remote_hop_keeps_its_destination_until_it_is_freed)
{
    RTM_DEST_HANDLE remote = stage_remote_hop();

    OK(RtmDeleteNextHop(self, stage.hop, NULL));
    EXPECT(!exists(remote));
}

INFERRED(without_the_remote_flag_no_destination_is_stored)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);

    info.RemoteNextHop = stage_remote_hop();
    add(NULL, info);
    EXPECT_SAME(read_hop(stage.hop).RemoteNextHop, NULL);
    EXPECT(!exists(info.RemoteNextHop));
    EXPECT_EQ(add(NULL, info), 0);
}

INFERRED(unlocking_a_hop_commits_its_remote_destination_and_restores_its_identity)
{
    RTM_DEST_HANDLE old_remote = stage_remote_hop();
    RTM_ROUTE_HANDLE route = ADD(THERE);
    RTM_DEST_HANDLE new_remote = read_route(route).DestHandle;
    RTM_NEXTHOP_INFO *stored = NULL;

    OK(RtmLockNextHop(self, stage.hop, TRUE, TRUE, &stored));
    stored->RemoteNextHop = new_remote;
    stored->InterfaceIndex = 9;
    EXPECT_SAME(read_hop(stage.hop).RemoteNextHop, old_remote);
    OK(RtmLockNextHop(self, stage.hop, TRUE, FALSE, NULL));
    delete_route(self, route);
    EXPECT(exists(new_remote) && !exists(old_remote));
    EXPECT_EQ(stored->InterfaceIndex, 1);
    OK(find(self, hop_info(GATEWAY, 1)));
}
