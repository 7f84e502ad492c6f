/* The exports without memory or threads. No client can arrange this, so it is tested from inside.
 */
#include <rtmv2.h>

#include "core/table.h"
#include "support/client.h"
#include "unit/unit.h"

static struct client client;
static struct client rival;
static RTM_ROUTE_HANDLE route;
static RTM_ROUTE_LIST_HANDLE list;
static RTM_NOTIFY_HANDLE subscription;
static RTM_ENUM_HANDLE route_cursor;
static RTM_DEST_INFO dest;
static RTM_REGN_PROFILE profile;
static HANDLE made;

static DWORD WINAPI ignore_event(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID first,
                                 PVOID second)
{
    (void)entity, (void)type, (void)first, (void)second;
    return ERROR_NOT_SUPPORTED;
}

/* One destination with two routes, no change pending, and an entity with a slot and a callback. */
static void set_up(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 1};
    const struct network network = {{10}, 8};
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 2}}};
    RTM_NET_ADDRESS address = {AF_INET, 8, {10}};

    rival = client_register(32);
    client.family = AF_INET;
    must_succeed(RtmRegisterEntity(&identity, NULL, ignore_event, TRUE, &profile, &client.entity),
                 "register");
    must_succeed(RtmAddNextHop(client.entity, &hop, &client.hop, NULL), "hop");
    route = client_add(&client, &network);
    client_add(&rival, &network);
    must_succeed(RtmGetExactMatchDestination(client.entity, &address, 0, 1, &dest), "find");
    must_succeed(RtmCreateRouteList(client.entity, &list), "list");
    must_succeed(RtmCreateRouteEnum(client.entity, NULL, 0, 0, NULL, 0, NULL, 0, &route_cursor),
                 "enumerate");
}

/* LeakSanitizer then finds whatever a failed call left behind. */
static void leave(void)
{
    ck_assert_uint_eq(RtmDeregisterEntity(client.entity), NO_ERROR);
    ck_assert_uint_eq(RtmDeregisterEntity(rival.entity), NO_ERROR);
}

static DWORD subscribe(void)
{
    return RtmRegisterForChangeNotification(client.entity, RTM_VIEW_MASK_UCAST, RTM_CHANGE_TYPE_ALL,
                                            NULL, &subscription);
}

static DWORD register_in_a_new_table(void)
{
    RTM_ENTITY_INFO identity = {.RtmInstanceId = 7, .AddressFamily = AF_INET6};
    RTM_ENTITY_EXPORT_METHODS methods = {.NumMethods = 1};
    const DWORD result = RtmRegisterEntity(&identity, &methods, NULL, TRUE, &profile, &made);

    return result == NO_ERROR ? RtmDeregisterEntity(made) : result;
}

static DWORD add_rich_route(UCHAR first_byte, RTM_ROUTE_CHANGE_FLAGS flags)
{
    RTM_NET_ADDRESS address = {AF_INET, 8, {first_byte}};
    struct {
        RTM_ROUTE_INFO info;
        RTM_NEXTHOP_HANDLE second_hop;
    } rich = {{.Neighbour = client.hop,
               .BelongsToViews = RTM_VIEW_MASK_UCAST,
               .EntitySpecificInfo = &profile,
               .NextHopsList = {2, {client.hop}}},
              client.hop};

    return RtmAddRouteToDest(client.entity, &made, &address, &rich.info, 600000, list, 0, NULL,
                             &flags);
}

static DWORD add_to_a_new_destination(void)
{
    return add_rich_route(11, 0);
}

static DWORD add_a_further_route(void)
{
    return add_rich_route(10, RTM_ROUTE_CHANGE_NEW);
}

static DWORD update_a_route(void)
{
    return add_rich_route(10, 0);
}

static DWORD add_a_hop(void)
{
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 3}}};

    return RtmAddNextHop(client.entity, &hop, &made, NULL);
}

static DWORD enumerate_destinations(void)
{
    return RtmCreateDestEnum(client.entity, 0, 0, NULL, 0, &made);
}

static DWORD enumerate_routes(void)
{
    return RtmCreateRouteEnum(client.entity, dest.DestHandle, 0, 0, NULL, 0, NULL, 0, &made);
}

static DWORD enumerate_hops(void)
{
    return RtmCreateNextHopEnum(client.entity, 0, NULL, &made);
}

static DWORD enumerate_a_list(void)
{
    return RtmCreateRouteListEnum(client.entity, list, &made);
}

static DWORD fetch_part_of_a_destination(void)
{
    UINT count = 1;
    const DWORD result = RtmGetEnumRoutes(client.entity, route_cursor, &count, &made);

    ck_assert_uint_eq(count, result == NO_ERROR);
    ck_assert_ptr_eq(made, result == NO_ERROR ? route : NULL);
    return result;
}

static DWORD create_a_list(void)
{
    return RtmCreateRouteList(client.entity, &made);
}

static DWORD insert_in_a_list(void)
{
    return RtmInsertInRouteList(client.entity, list, 1, &route);
}

static DWORD hold(void)
{
    return RtmHoldDestination(client.entity, dest.DestHandle, RTM_VIEW_MASK_UCAST, 600000);
}

static DWORD lock_a_route(void)
{
    return RtmLockRoute(client.entity, route, TRUE, TRUE, NULL);
}

static DWORD get_a_route_pointer(void)
{
    RTM_ROUTE_INFO *pointer;

    return RtmGetRoutePointer(client.entity, route, &pointer);
}

static DWORD get_an_opaque_pointer(void)
{
    return RtmGetOpaqueInformationPointer(client.entity, dest.DestHandle, &made);
}

static DWORD mark(void)
{
    return RtmMarkDestForChangeNotification(client.entity, subscription, dest.DestHandle, TRUE);
}

static DWORD (*const operations[])(void) = {
    subscribe,
    hold,
    register_in_a_new_table,
    add_to_a_new_destination,
    add_a_further_route,
    update_a_route,
    add_a_hop,
    enumerate_destinations,
    enumerate_routes,
    enumerate_hops,
    enumerate_a_list,
    fetch_part_of_a_destination,
    create_a_list,
    insert_in_a_list,
    lock_a_route,
    get_a_route_pointer,
    get_an_opaque_pointer,
    mark,
};

/* How many objects there are of each kind that has handles, as one number. */
static uint64_t census(void)
{
    struct table *table = table_lock_by_entity((object_handle)client.entity);
    uint64_t digits = 0;

    for (enum object_kind kind = 0; kind < KIND_FIRST_PART; kind++)
        digits = digits * 100 + table->slabs[kind].live;
    table_unlock(table);
    return digits;
}

static void assert_unchanged(uint64_t census_before)
{
    RTM_ROUTE_INFO info;
    RTM_DEST_INFO changed;
    UINT count = 1;

    ck_assert_ptr_null(made);
    ck_assert_uint_eq(census(), census_before);
    ck_assert_uint_eq(RtmGetRouteInfo(client.entity, route, &info, NULL), NO_ERROR);
    ck_assert_uint_eq(info.PrefInfo.Preference, 20);
    ck_assert_uint_eq(RtmLockRoute(client.entity, route, TRUE, FALSE, NULL), ERROR_NOT_LOCKED);
    if (subscription)
        ck_assert_uint_eq(RtmGetChangedDests(client.entity, subscription, &count, &changed),
                          ERROR_NO_MORE_ITEMS);
}

START_TEST(each_allocation_may_fail_and_the_call_then_changes_nothing)
{
    uint32_t nth = 1;

    set_up();
    /* The first two must start the table's thread themselves. */
    if (_i >= 2)
        must_succeed(subscribe(), "subscribe");

    const uint64_t before = census();

    for (;; nth++) {
        faults_begin(nth);

        const DWORD result = operations[_i]();

        if (!faults_end()) {
            ck_assert_uint_eq(result, NO_ERROR);
            break;
        }
        ck_assert_uint_eq(result, ERROR_NOT_ENOUGH_MEMORY);
        assert_unchanged(before);
    }
    ck_assert_uint_gt(nth, 1);
    leave();
}
END_TEST

START_TEST(deleting_notifying_and_leaving_need_no_memory)
{
    BOOL pending = FALSE;

    set_up();
    must_succeed(subscribe(), "subscribe");
    must_succeed(hold(), "hold");
    must_succeed(lock_a_route(), "lock");
    faults_begin(1);
    ck_assert_uint_eq(RtmLockRoute(client.entity, route, TRUE, FALSE, NULL), NO_ERROR);
    ck_assert_uint_eq(RtmDeleteRouteToDest(client.entity, route, NULL), NO_ERROR);
    ck_assert_uint_eq(RtmGetChangeStatus(client.entity, subscription, dest.DestHandle, &pending),
                      NO_ERROR);
    ck_assert(pending);
    ck_assert_uint_eq(RtmReleaseDestInfo(client.entity, &dest), NO_ERROR);
    ck_assert_uint_eq(RtmDeleteNextHop(client.entity, client.hop, NULL), NO_ERROR);
    leave();
    ck_assert(!faults_end());
}
END_TEST

TCase *memory_tests(void)
{
    TCase *tests = tcase_create("memory");

    tcase_add_loop_test(tests, each_allocation_may_fail_and_the_call_then_changes_nothing, 0,
                        sizeof operations / sizeof operations[0]);
    tcase_add_test(tests, deleting_notifying_and_leaving_need_no_memory);
    return tests;
}
