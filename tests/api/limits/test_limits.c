/* Each limit of docs/limits.md: up to it all works, one more is refused, and nothing is lost. */
#include "harness/suite.h"

enum {
    TABLES = 2048,
    SUBSCRIPTIONS = 32,
    SLOTS = 16,
    METHODS = 32,
    PLENTY = 70000, /* more than 16 bits can count */
};

static DWORD open_table(uint32_t instance, USHORT table_family, RTM_ENTITY_HANDLE *entity)
{
    RTM_ENTITY_INFO identity = {.RtmInstanceId = (USHORT)instance, .AddressFamily = table_family};
    RTM_REGN_PROFILE limits;

    return RtmRegisterEntity(&identity, NULL, NULL, FALSE, &limits, entity);
}

INFERRED(a_process_has_2048_tables_at_a_time)
{
    static RTM_ENTITY_HANDLE entities[TABLES];
    RTM_ENTITY_HANDLE extra = NULL;
    RTM_ROUTE_HANDLE first = ADD(HERE, .metric = 5);

    for (uint32_t i = 1; i < TABLES; i++) {
        OK(open_table(i, family, &entities[i]));
        if (i % 64 == 63)
            ADD(HERE, .owner = entities[i]);
    }
    FAILS(open_table(TABLES, family, &extra), ERROR_NO_SYSTEM_RESOURCES);
    FAILS(open_table(0, other_family(), &extra), ERROR_NO_SYSTEM_RESOURCES);
    EXPECT(extra == NULL);
    EXPECT_EQ(metric_of(first), 5);
    JOIN(THIRD_PROTOCOL, .instance = TABLES - 1);

    OK(RtmDeregisterEntity(entities[1]));
    OK(open_table(TABLES, family, &entities[1]));
    for (uint32_t i = 1; i < TABLES; i++)
        OK(RtmDeregisterEntity(entities[i]));
}

INFERRED(a_table_has_32_subscriptions_at_a_time)
{
    RTM_NOTIFY_HANDLE subscriptions[SUBSCRIPTIONS];
    RTM_NOTIFY_HANDLE extra = NULL;

    for (size_t i = 0; i < SUBSCRIPTIONS; i++)
        subscriptions[i] = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    ADD(HERE);
    FAILS(RtmRegisterForChangeNotification(peer, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &extra),
          ERROR_NO_SYSTEM_RESOURCES);
    EXPECT(extra == NULL);
    for (size_t i = 0; i < SUBSCRIPTIONS; i++)
        EXPECT_CHANGES(subscriptions[i], HERE);
    OK(RtmDeregisterFromChangeNotification(self, subscriptions[0]));
    OK(RtmRegisterForChangeNotification(peer, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &extra));
}

static void **slot_of(RTM_ENTITY_HANDLE entity, RTM_DEST_HANDLE dest)
{
    void *slot = NULL;

    OK(RtmGetOpaqueInformationPointer(entity, dest, &slot));
    return slot;
}

INFERRED(a_table_has_16_opaque_slots_and_an_entity_32_methods)
{
    struct {
        RTM_ENTITY_EXPORT_METHODS head;
        RTM_ENTITY_EXPORT_METHOD rest[METHODS];
    } methods = {.head.NumMethods = METHODS + 1};
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_ENTITY_HANDLE holders[SLOTS];
    RTM_ENTITY_HANDLE extra = NULL;

    for (ULONG i = 0; i < SLOTS; i++) {
        holders[i] = JOIN(THIRD_PROTOCOL, .protocol_instance = 1 + i, .slot = true);
        *slot_of(holders[i], dest) = &holders[i];
    }
    FAILS(try_join(ENTITY(THIRD_PROTOCOL, .slot = true), &extra), ERROR_NO_SYSTEM_RESOURCES);
    FAILS(try_join(ENTITY(THIRD_PROTOCOL, .methods = &methods.head), &extra),
          ERROR_INVALID_PARAMETER);
    for (size_t i = 0; i < SLOTS; i++)
        EXPECT(*slot_of(holders[i], dest) == &holders[i]);
    methods.head.NumMethods = METHODS;
    JOIN(THIRD_PROTOCOL, .methods = &methods.head);
}

INFERRED(a_route_has_8_hops_and_a_batch_64_items)
{
    union route_buffer route = {.info.BelongsToViews = UCAST};
    RTM_ENUM_HANDLE cursor = open_hops(RTM_ENUM_START, NULL);
    RTM_NEXTHOP_HANDLE hops[MAX_BATCH + 1] = {0};
    RTM_ROUTE_HANDLE handle = NULL;
    UINT count = MAX_BATCH + 1;

    for (ULONG i = 0; i < COUNT_OF(hops); i++)
        hops[i] = add_hop(self, i);
    memcpy(hops_of(&route.info), hops, sizeof(HANDLE[MAX_HOPS + 1]));
    route.info.NextHopsList.NumNextHops = MAX_HOPS;
    OK(RtmAddRouteToDest(self, &handle, NET(HERE), &route.info, INFINITE, NULL, 0, NULL, NULL));
    route.info.NextHopsList.NumNextHops++;
    FAILS(RtmAddRouteToDest(self, &handle, NET(HERE), &route.info, INFINITE, NULL, 0, NULL, NULL),
          ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(interfaces_of(handle), "0 1 2 3 4 5 6 7");

    FAILS(RtmGetEnumNextHops(self, cursor, &count, hops), ERROR_INVALID_PARAMETER);
    count = MAX_BATCH;
    OK(RtmGetEnumNextHops(self, cursor, &count, hops));
    EXPECT_TEXT(next_hops(cursor, TO_THE_END), "64");
}

INFERRED_IPV4(only_memory_limits_entities_hops_lists_cursors_and_routes_to_one_destination)
{
    static RTM_ENTITY_HANDLE entities[PLENTY];
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE, .metric = PLENTY + 1));
    RTM_REGN_PROFILE limits;
    UINT count = 0;

    for (ULONG i = 0; i < PLENTY; i++) {
        RTM_ENTITY_INFO identity = {.AddressFamily = family, .EntityId.EntityId = 1ULL << 40 | i};

        OK(RtmRegisterEntity(&identity, NULL, NULL, FALSE, &limits, &entities[i]));
        open_list(create_list(self));
        ADD_ANOTHER(HERE, .hops = {add_hop(self, i)}, .metric = PLENTY - i);
    }
    EXPECT_EQ(view_of(dest, RTM_BEST_PROTOCOL, UCAST).route_count, PLENTY + 1);
    EXPECT_EQ(best_metric(dest, RTM_BEST_PROTOCOL, UCAST), 1);
    FAILS(RtmGetRegisteredEntities(self, &count, NULL, NULL), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(count, PLENTY + 2);
    for (size_t i = 0; i < PLENTY; i++)
        OK(RtmDeregisterEntity(entities[i]));
}
