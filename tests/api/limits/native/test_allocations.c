/*
 * Each allocation and thread start of each export fails in turn: once alone, and once with all that
 * follow it. Every attempt starts from nothing, so that none finds memory that an earlier one left.
 * LeakSanitizer watches the heap, and a census the slabs.
 */
#include "api/limits/native/inside.h"
#include "harness/faults.h"
#include "harness/probes.h"
#include "harness/suite.h"
#include "harness/thread_count.h"

enum {
    /* One more, and a destination indexes its routes. */
    ROUTES_BEFORE_A_CROWD = 15,
    MANY = 300,
};

static struct scene scene;
static RTM_ENTITY_HANDLE listener;
static HANDLE made;

static void start_from_nothing(void)
{
    fixture_teardown();
    AWAIT(count_threads() == 1);
    forget_tables();
    scene = set_the_scene();
    listener = made = NULL;
}

static void drop_every_reference(HANDLE object)
{
    while (RtmDereferenceHandles(peer, 1, &object) == NO_ERROR) {
    }
}

/* With `self` gone and its references dropped, the table must be down to `peer` alone. */
static void expect_no_object_left(void)
{
    RTM_ENUM_HANDLE routes = open_routes(NULL, ANY_VIEW, RTM_ENUM_START, NULL);
    RTM_ENUM_HANDLE hops = open_hops(RTM_ENUM_START, NULL);
    HANDLE object = NULL;

    for (UINT count = 1; RtmGetEnumRoutes(self, routes, &count, &object) == NO_ERROR;)
        drop_every_reference(object);
    for (UINT count = 1; RtmGetEnumNextHops(self, hops, &count, &object) == NO_ERROR;)
        drop_every_reference(object);
    drop_every_reference(scene.of[KIND_DEST]);
    drop_every_reference(self);
    OK(leave(self));
    if (listener)
        OK(leave(listener));
    EXPECT_EQ(take_census(peer).with_handles, 1);
    EXPECT_EQ(take_census(peer).parts, 0);
}

static DWORD call(const struct export_call *export, struct probe *probe)
{
    const DWORD result = export->call(probe);

    if (result == NO_ERROR && strcmp(export->name, "RtmRegisterEntity") == 0)
        OK(RtmDeregisterEntity(*probe->made));
    /* The fixture must learn that it has gone. */
    if (result == NO_ERROR && strcmp(export->name, "RtmDeregisterEntity") == 0)
        FAILS(leave(self), ERROR_INVALID_HANDLE);
    return result;
}

/* False if the call made fewer than `nth` allocations. */
static bool fail_one_call(const struct export_call *export, void (*prepare)(void), uint32_t nth,
                          bool only_once)
{
    start_from_nothing();
    if (prepare)
        prepare();
    prepare_call(export, &scene);
    note_case("%s, allocation %u%s", export->name, nth, only_once ? "" : " and later ones");

    const struct text before = describe_scene(&scene);
    const uint32_t objects = take_census(peer).with_handles;
    struct probe probe = probe_of(&scene);

    (only_once ? faults_begin_once : faults_begin)(nth);

    const DWORD result = call(export, &probe);

    if (!faults_end()) {
        EXPECT_EQ(result, NO_ERROR);
        return false;
    }
    EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
    EXPECT_EQ(GetLastError(), ERROR_NOT_ENOUGH_MEMORY);
    expect_nothing_written(&probe);
    EXPECT(made == NULL);
    EXPECT_EQ(take_census(peer).with_handles, objects);
    EXPECT_TEXT(describe_scene(&scene), before.chars);
    FAILS(RtmLockDestination(self, scene.of[KIND_DEST], FALSE, FALSE), ERROR_NOT_LOCKED);
    probe = probe_of(&scene);
    if (only_once) {
        OK(call(export, &probe));
    } else {
        expect_cursors_at_start(&scene);
        expect_no_object_left();
    }
    return true;
}

/* Gives the number of allocations. */
static uint32_t fail_each_allocation(const struct export_call *export, void (*prepare)(void))
{
    uint32_t count = 0;

    while (fail_one_call(export, prepare, count + 1, true))
        EXPECT(fail_one_call(export, prepare, ++count, false));
    return count;
}

INFERRED(each_allocation_of_each_export_may_fail_and_those_that_give_back_need_none)
{
    for (size_t i = 0; i < export_call_count; i++) {
        const char *name = export_calls[i].name;
        const uint32_t count = fail_each_allocation(&export_calls[i], NULL);

        if (strncmp(name, "RtmDe", 5) == 0 || strstr(name, "Release"))
            EXPECT_EQ(count, 0);
        if (strstr(name, "Create") || strstr(name, "RtmAdd"))
            EXPECT(count > 0);
    }
}

static DWORD register_in_a_new_table(struct probe *probe)
{
    RTM_ENTITY_EXPORT_METHODS methods = {.NumMethods = 1};

    (void)probe;
    return try_join(ENTITY(THIRD_PROTOCOL, .instance = 7, .methods = &methods), &made);
}

/* With all that a route can have: two hops, a neighbour, data, a list and a timer. */
static DWORD add_rich_route(const struct probe *probe, const char *prefix, DWORD change)
{
    RTM_NEXTHOP_HANDLE hop = probe->scene.of[KIND_HOP];
    union route_buffer route = {.info = {.Neighbour = hop,
                                         .PrefInfo.Metric = 7,
                                         .BelongsToViews = UCAST,
                                         .EntitySpecificInfo = &made,
                                         .NextHopsList = {2, {hop}}}};

    hops_of(&route.info)[1] = hop;
    return RtmAddRouteToDest(self, &made, NET(prefix), &route.info, AN_HOUR,
                             probe->scene.of[KIND_LIST], 0, NULL, &change);
}

static DWORD add_a_destination(struct probe *probe)
{
    return add_rich_route(probe, "100.0.255.0/24", 0);
}

static DWORD add_a_deep_destination(struct probe *probe)
{
    return add_rich_route(probe, "100.0.0.1/32", 0);
}

static DWORD add_a_further_route(struct probe *probe)
{
    return add_rich_route(probe, HERE, RTM_ROUTE_CHANGE_NEW);
}

static DWORD update_a_route(struct probe *probe)
{
    return add_rich_route(probe, HERE, 0);
}

static void nearly_crowd_a_destination(void)
{
    for (unsigned i = 1; i < ROUTES_BEFORE_A_CROWD; i++)
        ADD_ANOTHER(HERE, .metric = 2);
}

static void crowd_a_destination(void)
{
    nearly_crowd_a_destination();
    ADD_ANOTHER(HERE, .metric = 2);
    ADD_ANOTHER(HERE, .metric = 2);
}

static unsigned neighbours;

static void add_neighbouring_destinations(void)
{
    add_numbered_routes(neighbours, NULL);
}

static DWORD lock_and_commit_with_a_timer(struct probe *probe)
{
    RTM_ROUTE_HANDLE route = probe->scene.of[KIND_ROUTE];
    DWORD result = RtmLockRoute(self, route, TRUE, TRUE, NULL);

    if (result != NO_ERROR)
        return result;
    result = RtmUpdateAndUnlockRoute(self, route, AN_HOUR, NULL, 0, NULL, NULL);
    if (result != NO_ERROR)
        EXPECT_EQ(RtmLockRoute(self, route, TRUE, FALSE, NULL), NO_ERROR);
    return result;
}

static void join_with_a_callback(void)
{
    listener = JOIN(THIRD_PROTOCOL);
}

static DWORD subscribe_with_a_callback(struct probe *probe)
{
    (void)probe;
    return RtmRegisterForChangeNotification(listener, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &made);
}

static RTM_ROUTE_HANDLE unlisted[2];

static void add_unlisted_routes(void)
{
    unlisted[0] = ADD(THERE);
    unlisted[1] = ADD(YONDER);
}

static DWORD insert_in_a_list(struct probe *probe)
{
    return RtmInsertInRouteList(self, probe->scene.of[KIND_LIST], 2, unlisted);
}

static RTM_ENUM_HANDLE cursor;

static void enumerate_two_routes_of_a_destination(void)
{
    ADD_ANOTHER(HERE, .metric = 2);
    cursor = open_routes(scene.of[KIND_DEST], UCAST, RTM_ENUM_START, NULL);
}

static DWORD fetch_the_first(struct probe *probe)
{
    UINT count = 1;
    const DWORD result = RtmGetEnumRoutes(self, cursor, &count, &made);

    EXPECT_EQ(count, result == NO_ERROR);
    EXPECT(result != NO_ERROR || made == probe->scene.of[KIND_ROUTE]);
    return result;
}

#define SWEEP(operation, prepare) \
    EXPECT(fail_each_allocation(&(struct export_call){#operation, operation}, prepare) > 0)

INFERRED(each_allocation_of_a_call_that_needs_many_may_fail)
{
    SWEEP(register_in_a_new_table, NULL);
    SWEEP(add_a_destination, NULL);
    SWEEP(add_a_further_route, NULL);
    SWEEP(add_a_further_route, nearly_crowd_a_destination);
    SWEEP(add_a_further_route, crowd_a_destination);
    SWEEP(update_a_route, NULL);
    SWEEP(lock_and_commit_with_a_timer, NULL);
    SWEEP(subscribe_with_a_callback, join_with_a_callback);
    SWEEP(insert_in_a_list, add_unlisted_routes);
    SWEEP(fetch_the_first, enumerate_two_routes_of_a_destination);
}

INFERRED_IPV4(each_allocation_may_fail_as_the_index_grows)
{
    for (neighbours = 1; neighbours <= 45; neighbours += neighbours < 6 ? 1 : 5)
        SWEEP(add_a_destination, add_neighbouring_destinations);
    SWEEP(add_a_deep_destination, add_neighbouring_destinations);
}

INFERRED(a_large_table_can_be_taken_apart_with_no_memory_and_every_change_is_told)
{
    static RTM_ROUTE_HANDLE routes[2 * MANY];

    start_from_nothing();

    RTM_NOTIFY_HANDLE notify = scene.of[KIND_NOTIFY];

    for (unsigned i = 0; i < 2 * MANY; i++) {
        routes[i] = ADD_ANOTHER(numbered_prefix(i < MANY ? i : 0).chars, .lifetime = AN_HOUR,
                                .list = scene.of[KIND_LIST]);
        mark(notify, dest_of(routes[i]), TRUE);
    }
    OK(RtmHoldDestination(self, scene.of[KIND_DEST], UCAST, AN_HOUR));
    begin_edit(scene.of[KIND_ROUTE]);

    RTM_NOTIFY_HANDLE witness = NULL;
    RTM_DEST_INFO record;
    unsigned told = 0;

    OK(RtmRegisterForChangeNotification(peer, UCAST, RTM_CHANGE_TYPE_BEST, NULL, &witness));
    faults_begin(1);
    OK(RtmLockRoute(self, scene.of[KIND_ROUTE], TRUE, FALSE, NULL));
    for (unsigned i = 0; i < 2 * MANY; i += 1 + i % 2) {
        mark(notify, dest_of(routes[i]), FALSE);
        delete_route(self, routes[i]);
    }
    OK(leave(self));
    for (UINT count = 1; RtmGetChangedDests(peer, witness, &count, &record) == NO_ERROR; told++)
        OK(RtmReleaseChangedDests(peer, witness, count, &record));
    EXPECT_EQ(told, MANY + 2);
    OK(leave(peer));
    faults_end();
}

INFERRED(a_plain_unlock_needs_no_memory_to_commit_an_edit)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .hops = {add_hop(self, 1)});
    RTM_ROUTE_INFO *stored = begin_edit(route);

    stored->NextHopsList.NumNextHops = 2;
    stored->EntitySpecificInfo = &made;
    hops_of(stored)[1] = add_hop(self, 2);
    faults_begin(1);
    OK(RtmLockRoute(self, route, TRUE, FALSE, NULL));
    EXPECT(!faults_end());
    EXPECT_TEXT(interfaces_of(route), "1 2");
}

INFERRED(an_expiry_that_finds_no_memory_is_delivered_when_there_is_some_again)
{
    faults_on_other_threads(true);

    RTM_ROUTE_HANDLE route = ADD(HERE, .lifetime = 1);

    AWAIT(faults_seen_on_other_threads() >= 4);
    EXPECT_EQ(count_events(self, RTM_ROUTE_EXPIRED), 0);
    EXPECT(!is_deleted(route));
    faults_on_other_threads(false);
    AWAIT(is_deleted(route));
    EXPECT_EQ(count_events(self, RTM_ROUTE_EXPIRED), 1);
}

INFERRED(callbacks_and_timers_go_on_though_no_spare_thread_can_be_started)
{
    RTM_ENTITY_HANDLE silent = JOIN(THIRD_PROTOCOL, .no_callback = true);

    faults_on_other_threads(true);
    subscribe(UCAST, RTM_CHANGE_TYPE_ALL);

    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = silent, .lifetime = 1);

    await_event(self, RTM_CHANGE_NOTIFICATION, 0);
    AWAIT(is_deleted(route));
    EXPECT(faults_seen_on_other_threads() > 0);
    faults_on_other_threads(false);
}
