/* Outputs of every size, in buffers that are just large enough and end at a guard page. */
#include "harness/guard.h"
#include "harness/suite.h"

enum {
    METHOD_HEADER_SIZE = offsetof(RTM_ENTITY_METHOD_OUTPUT, OutputData),
};

static const struct {
    RTM_VIEW_SET mask;
    UINT count;
} view_sets[] = {{ANY_VIEW, 0}, {UCAST, 1}, {MCAST, 1}, {BOTH_VIEWS, 2}, {RTM_VIEW_MASK_ALL, 2}};
static const UINT capacities[] = {1, 2, MAX_BATCH - 1, MAX_BATCH};

/* Read as bytes: with no view the record is shorter than its type. */
static void release_record(void *record, UINT view_count)
{
    UINT written = 0;

    memcpy(&written, (UCHAR *)record + offsetof(RTM_DEST_INFO, NumberOfViews), sizeof written);
    EXPECT_EQ(written, view_count);
    OK(RtmReleaseDestInfo(self, record));
}

INFERRED(a_destination_record_needs_room_for_the_views_asked_for_only)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .views = BOTH_VIEWS));

    ADD("0.0.0.0/0", .views = BOTH_VIEWS);
    ADD("0.0.0.0/0", .views = BOTH_VIEWS, .owner = peer);
    for (size_t i = 0; i < COUNT_OF(view_sets); i++) {
        const RTM_VIEW_SET views = view_sets[i].mask;
        const UINT count = view_sets[i].count;
        void *record = guarded_alloc(RTM_SIZE_OF_DEST_INFO(count));

        OK(RtmGetDestInfo(self, dest, RTM_BEST_PROTOCOL, views, record));
        release_record(record, count);
        OK(RtmGetExactMatchDestination(self, NET(HERE), RTM_BEST_PROTOCOL, views, record));
        release_record(record, count);
        OK(RtmGetMostSpecificDestination(self, NET(HERE), RTM_THIS_PROTOCOL, views, record));
        release_record(record, count);
        OK(RtmGetLessSpecificDestination(self, dest, RTM_BEST_PROTOCOL, views, record));
        release_record(record, count);
        guarded_free(record, RTM_SIZE_OF_DEST_INFO(count));
    }
}

static void fetch_records(size_t view_set, UINT capacity)
{
    const size_t size = capacity * RTM_SIZE_OF_DEST_INFO(view_sets[view_set].count);
    RTM_NOTIFY_HANDLE notify = subscribe(view_sets[view_set].mask, RTM_CHANGE_TYPE_ALL);
    void *records = guarded_alloc(size);
    UINT count = capacity;

    for (unsigned i = 0; i <= capacity; i++)
        ADD_ANOTHER(numbered_prefix(i).chars, .views = BOTH_VIEWS);
    OK(RtmGetChangedDests(self, notify, &count, records));
    EXPECT_EQ(count, capacity);
    OK(RtmReleaseChangedDests(self, notify, count, records));
    OK(RtmGetEnumDests(self, open_dests(view_sets[view_set].mask, 0, NULL), &count, records));
    EXPECT_EQ(count, capacity);
    OK(RtmReleaseDests(self, count, records));
    OK(RtmDeregisterFromChangeNotification(self, notify));
    guarded_free(records, size);
}

INFERRED(a_batch_of_records_ends_with_its_capacity_though_more_are_left)
{
    for (size_t view_set = 0; view_set < COUNT_OF(view_sets); view_set++)
        for (size_t i = 0; i < COUNT_OF(capacities); i++)
            fetch_records(view_set, capacities[i]);
}

INFERRED(a_batch_of_handles_ends_with_its_capacity_though_more_are_left)
{
    RTM_ROUTE_LIST_HANDLE list = create_list(self);

    for (unsigned i = 0; i <= MAX_BATCH; i++)
        ADD_ANOTHER(numbered_prefix(i / 3).chars, .hops = {add_hop(self, i)}, .list = list);
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        HANDLE *handles = guarded_alloc(capacities[i] * sizeof *handles);
        UINT count = capacities[i];

        OK(RtmGetEnumRoutes(self, open_routes(NULL, UCAST, 0, NULL), &count, handles));
        OK(RtmReleaseRoutes(self, count, handles));
        OK(RtmGetListEnumRoutes(self, open_list(list), &count, handles));
        OK(RtmReleaseRoutes(self, count, handles));
        OK(RtmGetEnumNextHops(self, open_hops(0, NULL), &count, handles));
        OK(RtmReleaseNextHops(self, count, handles));
        EXPECT_EQ(count, capacities[i]);
        guarded_free(handles, capacities[i] * sizeof *handles);
    }
}

INFERRED(a_route_structure_needs_room_for_the_hops_in_use_only)
{
    union route_buffer route = {.info.BelongsToViews = UCAST};

    for (unsigned hops = 0; hops <= MAX_HOPS; hops++) {
        const size_t size = offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops) + hops * sizeof(HANDLE);
        RTM_ROUTE_HANDLE handle = NULL;

        route.info.NextHopsList.NumNextHops = (USHORT)hops;
        hops_of(&route.info)[hops] = add_hop(self, hops);

        RTM_ROUTE_INFO *tight = guarded_copy(&route, size);

        OK(RtmAddRouteToDest(self, &handle, NET(HERE), tight, INFINITE, NULL, 0, NULL, NULL));
        OK(RtmGetExactMatchRoute(self, NET(HERE), RTM_MATCH_NEXTHOP, tight, 0, UCAST, NULL));
        OK(RtmReleaseRouteInfo(self, tight));
        memset(tight, POISON_BYTE, size);
        OK(RtmGetRouteInfo(self, handle, tight, NULL));
        EXPECT(memcmp(hops_of(tight), hops_of(&route.info), hops * sizeof(HANDLE)) == 0);
        OK(RtmReleaseRouteInfo(self, tight));
        guarded_free(tight, size);
    }
}

static void WINAPI write_nothing(RTM_ENTITY_HANDLE caller, RTM_ENTITY_HANDLE callee,
                                 RTM_ENTITY_METHOD_INPUT *input, RTM_ENTITY_METHOD_OUTPUT *output)
{
    (void)caller, (void)callee, (void)input, (void)output;
}

static RTM_ENTITY_HANDLE join_with_two_methods(void)
{
    const struct {
        RTM_ENTITY_EXPORT_METHODS first;
        RTM_ENTITY_EXPORT_METHOD second;
    } methods = {{2, {write_nothing}}, write_nothing};
    RTM_ENTITY_EXPORT_METHODS *tight = guarded_copy(&methods, sizeof methods);
    RTM_ENTITY_HANDLE entity = JOIN(THIRD_PROTOCOL, .methods = tight);

    guarded_free(tight, sizeof methods);
    return entity;
}

INFERRED(a_short_array_of_entities_or_methods_is_not_overrun)
{
    RTM_ENTITY_HANDLE third = join_with_two_methods();

    for (UINT capacity = 0; capacity < 3; capacity++) {
        HANDLE *handles = guarded_alloc(capacity * sizeof *handles);
        RTM_ENTITY_INFO *infos = guarded_alloc(capacity * sizeof *infos);
        RTM_ENTITY_EXPORT_METHOD *methods = guarded_alloc(capacity * sizeof *methods);
        UINT count = capacity;

        FAILS(RtmGetRegisteredEntities(self, &count, handles, infos), ERROR_INSUFFICIENT_BUFFER);
        count = capacity;
        FAILS(RtmGetEntityMethods(self, third, &count, methods),
              capacity == 1 ? ERROR_INSUFFICIENT_BUFFER : NO_ERROR);
        guarded_free(handles, capacity * sizeof *handles);
        guarded_free(infos, capacity * sizeof *infos);
        guarded_free(methods, capacity * sizeof *methods);
    }
}

INFERRED(an_invocation_writes_no_header_that_does_not_fit)
{
    RTM_ENTITY_HANDLE third = join_with_two_methods();
    RTM_ENTITY_METHOD_INPUT input = {.MethodType = METHOD_TYPE_ALL_METHODS};

    for (UINT room = 0; room <= 2 * METHOD_HEADER_SIZE; room++) {
        void *output = guarded_alloc(room);
        UINT size = room;

        FAILS(RtmInvokeMethod(self, third, &input, &size, output),
              room == 2 * METHOD_HEADER_SIZE ? NO_ERROR : ERROR_INSUFFICIENT_BUFFER);
        EXPECT_EQ(size, room - room % METHOD_HEADER_SIZE);
        guarded_free(output, room);
    }
}
