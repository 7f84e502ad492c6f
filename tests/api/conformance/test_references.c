/* Who holds a reference to what, and how long objects and handle values last. */
#include "harness/suite.h"

/* The objects that a route's structure names, and the route. */
enum object {
    DEST,
    ROUTE,
    OWNER,
    HOP,
    NEIGHBOUR,
    OBJECT_COUNT
};
static HANDLE objects[OBJECT_COUNT];
static unsigned baseline[OBJECT_COUNT];

static void add_objects(void)
{
    objects[OWNER] = peer;
    objects[HOP] = add_hop(peer, 1);
    objects[NEIGHBOUR] = add_hop(peer, 2);
    objects[ROUTE] = ADD(HERE, .owner = peer, .views = BOTH_VIEWS, .hops = {objects[HOP]},
                         .neighbour = objects[NEIGHBOUR]);
    objects[DEST] = dest_of(objects[ROUTE]);
    for (size_t i = 0; i < OBJECT_COUNT; i++)
        baseline[i] = count_references(objects[i]);
}

/* The references gained since add_objects(), for each object that has gained or lost any. */
static struct text gains(void)
{
    static const char *const names[] = {"dest", "route", "owner", "hop", "neighbour"};
    struct text text = {""};

    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        int gain = (int)count_references(objects[i]) - (int)baseline[i];
        if (gain != 0)
            append_word(&text, "%s%+d", names[i], gain);
    }
    return text;
}

DOCUMENTED(each_reference_taken_is_given_back_by_the_release_call_of_its_type)
{
    HANDLE handles[] = {ADD(HERE), add_hop(self, 1), peer};

    OK(RtmReferenceHandles(self, COUNT_OF(handles), handles));
    OK(RtmReleaseRoutes(self, 1, &handles[0]));
    OK(RtmReleaseNextHops(self, 1, &handles[1]));
    OK(RtmReleaseEntities(self, 1, &handles[2]));
    EXPECT(metric_of(handles[0]) == 1 && read_hop(handles[1]).InterfaceIndex == 1);
}

INFERRED(a_destination_record_references_what_it_names_in_each_view)
{
    RTM_DEST_HANDLE inner = dest_of(ADD("10.0.0.0/9"));
    union dest_buffer records[4];

    add_objects();
    OK(RtmGetDestInfo(self, objects[DEST], RTM_BEST_PROTOCOL, BOTH_VIEWS, &records[0].info));
    EXPECT_TEXT(gains(), "dest+1 route+2 owner+2");
    OK(RtmGetExactMatchDestination(self, NET(HERE), RTM_BEST_PROTOCOL, UCAST, &records[1].info));
    OK(RtmGetMostSpecificDestination(self, NET(HERE), SELF_PROTOCOL, UCAST, &records[2].info));
    OK(RtmGetLessSpecificDestination(self, inner, RTM_BEST_PROTOCOL, MCAST, &records[3].info));
    EXPECT_TEXT(gains(), "dest+4 route+4 owner+4");
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        const union dest_buffer before = records[i];
        OK(RtmReleaseDestInfo(peer, &records[i].info));
        EXPECT(memcmp(before.bytes, records[i].bytes, sizeof before.bytes) == 0);
    }
    EXPECT_TEXT(gains(), "");
}

INFERRED(a_change_record_references_a_held_route_too)
{
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    RTM_DEST_INFO record;
    UINT count = 1;

    add_objects();
    OK(RtmHoldDestination(self, objects[DEST], UCAST, AN_HOUR));
    delete_route(peer, objects[ROUTE]);
    EXPECT_TEXT(gains(), "route-1");
    OK(RtmGetChangedDests(self, notify, &count, &record));
    EXPECT_TEXT(gains(), "dest+1");
    OK(RtmReleaseChangedDests(self, notify, 1, &record));
    EXPECT_TEXT(gains(), "route-1");
}

INFERRED(a_route_structure_references_what_it_names_but_not_the_route)
{
    union route_buffer read;
    RTM_ROUTE_HANDLE found = NULL;

    add_objects();
    OK(RtmGetRouteInfo(self, objects[ROUTE], NULL, NULL));
    OK(RtmGetRouteInfo(self, objects[ROUTE], &read.info, NULL));
    EXPECT_TEXT(gains(), "dest+1 owner+1 hop+1 neighbour+1");
    OK(RtmGetExactMatchRoute(self, NET(HERE), RTM_MATCH_FULL, &read.info, 1, UCAST, &found));
    EXPECT_TEXT(gains(), "dest+2 route+1 owner+2 hop+2 neighbour+2");
    OK(RtmReleaseRouteInfo(self, &read.info));
    OK(RtmReleaseRouteInfo(self, &read.info));
    OK(RtmReleaseRoutes(self, 1, &found));
    EXPECT_TEXT(gains(), "");
}

INFERRED(a_hop_structure_references_its_owner_and_remote_destination)
{
    RTM_NEXTHOP_INFO info = {.Flags = RTM_NEXTHOP_FLAGS_REMOTE};

    add_objects();
    info.RemoteNextHop = objects[DEST];
    OK(RtmAddNextHop(peer, &info, &objects[HOP], NULL));
    baseline[DEST] = count_references(objects[DEST]);
    OK(RtmGetNextHopInfo(self, objects[HOP], &info));
    EXPECT_TEXT(gains(), "dest+1 owner+1");
    OK(RtmReleaseNextHopInfo(self, &info));
    EXPECT_TEXT(gains(), "");
}

INFERRED(adding_and_finding_reference_only_a_handle_that_they_write)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 1);
    RTM_NEXTHOP_INFO *stored_hop = NULL;
    RTM_ROUTE_INFO *stored_route = NULL;

    add_objects();
    EXPECT(baseline[ROUTE] == 1 && baseline[HOP] == 1 && baseline[DEST] == 1);
    UPDATE(objects[ROUTE], .owner = peer, .hops = {objects[NEIGHBOUR]});
    OK(RtmAddNextHop(peer, &info, NULL, NULL));
    OK(RtmFindNextHop(peer, &info, NULL, &stored_hop));
    OK(RtmGetNextHopPointer(peer, objects[HOP], &stored_hop));
    OK(RtmGetRoutePointer(peer, objects[ROUTE], &stored_route));
    EXPECT_EQ(protocol_of(peer), PEER_PROTOCOL);
    EXPECT_TEXT(gains(), "");

    EXPECT_SAME(ADD(HERE, .owner = peer), objects[ROUTE]);
    EXPECT_SAME(add_hop(peer, 1), objects[HOP]);
    OK(RtmFindNextHop(peer, &info, &stage.hop, NULL));
    EXPECT_TEXT(gains(), "route+1 hop+2");
}

INFERRED(deleting_consumes_a_reference_only_through_a_handle_and_only_if_there_is_one)
{
    RTM_NEXTHOP_INFO info = hop_info(GATEWAY, 2);
    RTM_ROUTE_HANDLE released = ADD(THERE);

    add_objects();
    FAILS(RtmDeleteNextHop(self, objects[HOP], NULL), ERROR_ACCESS_DENIED);
    OK(RtmDeleteNextHop(peer, NULL, &info));
    FAILS(RtmDeleteNextHop(peer, objects[NEIGHBOUR], NULL), ERROR_NOT_FOUND);
    EXPECT_TEXT(gains(), "");
    OK(RtmDeleteNextHop(peer, objects[HOP], NULL));
    EXPECT_TEXT(gains(), "hop-1");

    release(released);
    delete_route(self, released);
    EXPECT(!exists(released));
}

INFERRED(a_surplus_release_is_refused_and_frees_nothing_that_is_live)
{
    RTM_DEST_INFO bare = {0};

    add_objects();
    bare.DestHandle = objects[DEST];
    for (int round = 0; round < 3; round++) {
        DWORD result = round == 0 ? NO_ERROR : ERROR_INVALID_HANDLE;
        FAILS(RtmReleaseRoutes(self, 1, &objects[ROUTE]), result);
        FAILS(RtmReleaseNextHops(self, 2, &objects[HOP]), result);
        FAILS(RtmReleaseDestInfo(self, &bare), result);
        FAILS(RtmReleaseEntities(self, 1, &peer), ERROR_INVALID_HANDLE);
    }
    EXPECT_TEXT(interfaces_of(objects[ROUTE]), "1");
    touch(THERE);
}

INFERRED(a_release_carries_on_past_a_bad_handle_and_reports_it)
{
    union route_buffer read;
    union dest_buffer record;

    add_objects();
    OK(RtmGetRouteInfo(self, objects[ROUTE], &read.info, NULL));
    read.info.DestHandle = &stage;
    FAILS(RtmReleaseRouteInfo(self, &read.info), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(gains(), "dest+1");

    OK(RtmGetDestInfo(self, objects[DEST], RTM_BEST_PROTOCOL, BOTH_VIEWS, &record.info));
    record.info.ViewInfo[0].Route = objects[HOP];
    FAILS(RtmReleaseDestInfo(self, &record.info), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(gains(), "dest+1 route+1");

    FAILS(RtmReleaseRoutes(self, 3, objects), ERROR_INVALID_HANDLE);
    FAILS(RtmReleaseNextHops(self, OBJECT_COUNT, objects), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(gains(), "dest+1 hop-1 neighbour-1");
}

INFERRED(releases_skip_null_beside_real_handles_and_null_members)
{
    add_objects();
    OK(RtmReferenceHandles(self, OBJECT_COUNT, objects));
    OK(RtmReleaseRoutes(self, 2, (HANDLE[]){NULL, objects[ROUTE]}));
    OK(RtmReleaseNextHops(self, 3, (HANDLE[]){objects[HOP], NULL, objects[NEIGHBOUR]}));
    OK(RtmReleaseEntities(self, 2, (HANDLE[]){peer, NULL}));
    OK(RtmReleaseRouteInfo(
        self, &(RTM_ROUTE_INFO){.DestHandle = objects[DEST], .NextHopsList.NumNextHops = 1}));
    OK(RtmReleaseDestInfo(self, &(RTM_DEST_INFO){.NumberOfViews = 1}));
    OK(RtmReleaseNextHopInfo(self, &(RTM_NEXTHOP_INFO){0}));
    FAILS(RtmReleaseRoutes(self, 2, (HANDLE[]){NULL, NULL}), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(gains(), "");
}

INFERRED(releasing_nothing_succeeds)
{
    OK(RtmReleaseEntities(self, 0, NULL));
    OK(RtmReleaseDests(self, 0, NULL));
    OK(RtmReleaseRoutes(self, 0, NULL));
    OK(RtmReleaseNextHops(self, 0, NULL));
    OK(RtmReleaseChangedDests(self, subscribe(UCAST, RTM_CHANGE_TYPE_ALL), 0, NULL));
    OK(RtmReferenceHandles(self, 0, NULL));
    OK(RtmDereferenceHandles(self, 0, NULL));
}

INFERRED(a_structure_with_an_impossible_count_is_not_walked)
{
    RTM_DEST_INFO record = {.NumberOfViews = 0xcccccccc};
    RTM_ROUTE_INFO route = {.NextHopsList.NumNextHops = 0xcccc};

    EXPECT(RtmReleaseDestInfo(self, &record) != NO_ERROR);
    EXPECT(RtmReleaseDests(self, 1, &record) != NO_ERROR);
    EXPECT(RtmReleaseRouteInfo(self, &route) != NO_ERROR);
}

INFERRED(referencing_and_dereferencing_take_mixed_handles_all_or_nothing)
{
    add_objects();
    HANDLE with_a_list[] = {objects[DEST], objects[ROUTE], create_list(self)};
    HANDLE one_too_many[] = {objects[DEST], objects[ROUTE], objects[ROUTE]};

    FAILS(RtmReferenceHandles(self, 3, with_a_list), ERROR_INVALID_HANDLE);
    FAILS(RtmDereferenceHandles(self, 3, with_a_list), ERROR_INVALID_HANDLE);
    FAILS(RtmDereferenceHandles(self, 3, one_too_many), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(gains(), "");
    OK(RtmReferenceHandles(self, OBJECT_COUNT, objects));
    EXPECT_TEXT(gains(), "dest+1 route+1 owner+1 hop+1 neighbour+1");
    OK(RtmDereferenceHandles(self, OBJECT_COUNT, objects));
    EXPECT_TEXT(gains(), "");
}

INFERRED(a_deleted_route_keeps_its_destination_owner_and_hops_until_it_is_freed)
{
    add_objects();
    release(objects[DEST]);
    OK(RtmReleaseNextHops(self, 2, &objects[HOP]));
    OK(leave(peer));
    EXPECT_EQ(protocol_of(read_route(objects[ROUTE]).RouteOwner), PEER_PROTOCOL);
    for (size_t i = 0; i < OBJECT_COUNT; i++)
        EXPECT(exists(objects[i]));
    release(objects[ROUTE]);
    for (size_t i = 0; i < OBJECT_COUNT; i++)
        EXPECT(!exists(objects[i]));
}

INFERRED(a_count_goes_well_beyond_16_bits)
{
    add_objects();
    for (unsigned i = 0; i < 70000; i++)
        OK(RtmReferenceHandles(self, 2, objects));
    EXPECT_TEXT(gains(), "dest+70000 route+70000");
}

INFERRED_IPV4(a_stale_handle_stays_invalid_through_a_million_creations)
{
    RTM_NET_ADDRESS address = parse_prefix(HERE);
    RTM_ROUTE_INFO info = {.BelongsToViews = UCAST};
    RTM_ROUTE_HANDLE stale_route = ADD(HERE);
    RTM_DEST_HANDLE stale_dest = read_route(stale_route).DestHandle;

    delete_route(self, stale_route);
    for (unsigned i = 0; i < 1000000; i++) {
        RTM_ROUTE_HANDLE route = NULL;

        OK(RtmAddRouteToDest(self, &route, &address, &info, INFINITE, NULL, 0, NULL, NULL));
        EXPECT(route != stale_route && (uintptr_t)route >= 0x10000);
        EXPECT(!exists(stale_dest));
        delete_route(self, route);
    }
}

INFERRED_IPV4(handles_of_a_table_that_has_gone_are_not_reused_by_its_successors)
{
    add_objects();
    OK(leave(peer));
    for (unsigned i = 0; i < 2000; i++) {
        OK(leave(self));
        self = JOIN(SELF_PROTOCOL);
        ADD(HERE);
        for (size_t kind = 0; kind < OBJECT_COUNT; kind++)
            EXPECT(!exists(objects[kind]));
    }
}
