/* Registering and deregistering, the list of entities, entity events and opaque slots. */
#include "harness/suite.h"

DOCUMENTED(the_profile_offers_both_views_and_usable_limits)
{
    EXPECT_EQ(profile.ViewsSupported & BOTH_VIEWS, BOTH_VIEWS);
    EXPECT_EQ(profile.NumberOfViews, __builtin_popcount(profile.ViewsSupported));
    EXPECT(profile.MaxNextHopsInRoute > 0 && profile.MaxHandlesInEnum > 0);
}

INFERRED(the_profile_allows_8_hops_64_handles_and_2_views)
{
    EXPECT_EQ(profile.MaxNextHopsInRoute, MAX_HOPS);
    EXPECT_EQ(profile.MaxHandlesInEnum, MAX_BATCH);
    EXPECT_EQ(profile.ViewsSupported, BOTH_VIEWS);
    EXPECT_EQ(profile.NumberOfViews, 2);
}

DOCUMENTED(an_id_is_unique_within_its_table)
{
    FAILS(try_join(ENTITY(PEER_PROTOCOL), &stage.entity), ERROR_ALREADY_EXISTS);
    OK(try_join(ENTITY(PEER_PROTOCOL, .protocol_instance = 1), &stage.entity));
    OK(try_join(ENTITY(PEER_PROTOCOL, .family = other_family()), &stage.entity));
    OK(try_join(ENTITY(PEER_PROTOCOL, .instance = 1), &stage.entity));
}

DOCUMENTED(instances_exchange_no_routes)
{
    RTM_ENTITY_HANDLE stranger = JOIN(THIRD_PROTOCOL, .instance = 1);
    RTM_DEST_INFO record = {0};

    ADD(HERE);
    FAILS(RtmGetExactMatchDestination(stranger, NET(HERE), RTM_BEST_PROTOCOL, UCAST, &record),
          ERROR_NOT_FOUND);
}

DOCUMENTED(entity_info_gives_the_identity)
{
    RTM_ENTITY_INFO info = {0};

    OK(RtmGetEntityInfo(self, JOIN(THIRD_PROTOCOL, .protocol_instance = 7), &info));
    EXPECT_EQ(info.RtmInstanceId, 0);
    EXPECT_EQ(info.AddressFamily, family);
    EXPECT_EQ(info.EntityId.EntityProtocolId, THIRD_PROTOCOL);
    EXPECT_EQ(info.EntityId.EntityInstanceId, 7);
    OK(RtmReleaseEntityInfo(self, &info));
}

INFERRED(any_instance_and_any_id_is_accepted)
{
    static const ULONG values[] = {0, 1, 0x100, 0x8000, 0xffffffff};

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        RTM_ENTITY_HANDLE entity =
            JOIN(values[i], .protocol_instance = values[i], .instance = (USHORT)values[i]);
        RTM_ENTITY_INFO info;

        OK(RtmGetEntityInfo(entity, entity, &info));
        EXPECT_EQ(info.RtmInstanceId, (USHORT)values[i]);
        EXPECT_EQ(info.EntityId.EntityProtocolId, values[i]);
        EXPECT_EQ(info.EntityId.EntityInstanceId, values[i]);
    }
}

INFERRED_IPV4(every_instance_can_be_used_in_turn)
{
    for (ULONG instance = 1; instance <= 0xffff; instance += 13)
        OK(leave(JOIN(THIRD_PROTOCOL, .instance = (USHORT)instance)));
}

INFERRED(padding_is_no_part_of_an_identity_and_a_refusal_writes_nothing)
{
    RTM_ENTITY_INFO info;
    RTM_REGN_PROFILE given;

    POISON(info);
    POISON(given);
    POISON(stage.entity);
    info.RtmInstanceId = 0;
    info.AddressFamily = family;
    info.EntityId.EntityProtocolId = PEER_PROTOCOL;
    info.EntityId.EntityInstanceId = 0;
    FAILS(RtmRegisterEntity(&info, NULL, NULL, FALSE, &given, &stage.entity), ERROR_ALREADY_EXISTS);
    EXPECT(UNTOUCHED(given) && UNTOUCHED(stage.entity));
}

INFERRED(an_unknown_family_cannot_register)
{
    FAILS(try_join(ENTITY(THIRD_PROTOCOL, .family = 6), &stage.entity), ERROR_INVALID_PARAMETER);
}

DOCUMENTED(the_list_of_entities_holds_those_of_the_table_only)
{
    RTM_ENTITY_HANDLE handles[16] = {NULL};
    RTM_ENTITY_INFO infos[16] = {0};
    UINT count = COUNT_OF(handles);
    unsigned peers = 0;

    JOIN(THIRD_PROTOCOL, .family = other_family());
    OK(RtmGetRegisteredEntities(self, &count, handles, infos));
    for (size_t i = 0; i < count; i++) {
        EXPECT_EQ(protocol_of(handles[i]), infos[i].EntityId.EntityProtocolId);
        EXPECT(protocol_of(handles[i]) != THIRD_PROTOCOL);
        peers += protocol_of(handles[i]) == PEER_PROTOCOL;
    }
    EXPECT_EQ(peers, 1);
    OK(RtmReleaseEntities(self, count, handles));
}

DOCUMENTED(a_short_list_of_entities_is_an_insufficient_buffer)
{
    UINT count = 1;

    JOIN(THIRD_PROTOCOL);
    FAILS(RtmGetRegisteredEntities(self, &count, &stage.entity, NULL), ERROR_INSUFFICIENT_BUFFER);
}

INFERRED(entities_are_listed_in_registration_order_with_the_caller)
{
    RTM_ENTITY_HANDLE third = JOIN(1);
    RTM_ENTITY_HANDLE handles[4];
    RTM_ENTITY_INFO infos[4];
    UINT count = COUNT_OF(handles);

    OK(leave(self));
    self = JOIN(SELF_PROTOCOL);
    POISON(handles);
    POISON(infos);
    OK(RtmGetRegisteredEntities(third, &count, handles, infos));
    EXPECT_EQ(count, 3);
    EXPECT(handles[0] == peer && handles[1] == third && handles[2] == self);
    EXPECT(UNTOUCHED(handles[3]) && UNTOUCHED(infos[3]));
}

INFERRED(capacity_0_asks_for_the_number_of_entities)
{
    UINT count = 0;

    POISON(stage.entity);
    FAILS(RtmGetRegisteredEntities(self, &count, &stage.entity, NULL), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(count, 2);
    EXPECT(UNTOUCHED(stage.entity));
}

INFERRED(a_short_list_is_filled_and_only_handles_take_references)
{
    unsigned before = count_references(peer);
    RTM_ENTITY_HANDLE handles[3];
    RTM_ENTITY_INFO infos[3];
    UINT count = 2;

    JOIN(THIRD_PROTOCOL);
    POISON(handles);
    FAILS(RtmGetRegisteredEntities(self, &count, handles, NULL), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(count == 2 && handles[1] == peer && UNTOUCHED(handles[2]));
    EXPECT_EQ(count_references(peer), before + 1);
    OK(RtmReleaseEntities(self, count, handles));

    count = 3;
    OK(RtmGetRegisteredEntities(self, &count, NULL, infos));
    EXPECT_EQ(infos[2].EntityId.EntityProtocolId, THIRD_PROTOCOL);
    EXPECT_EQ(count_references(peer), before);
}

static DWORD count_events_about_third(const struct event *event)
{
    if (event->entity.EntityId.EntityProtocolId == THIRD_PROTOCOL) {
        EXPECT_EQ(event->entity.AddressFamily, family);
        EXPECT(event->context1 != NULL);
        stage.done++;
    }
    return NO_ERROR;
}

DOCUMENTED(the_other_entities_hear_of_an_arrival_and_a_departure)
{
    react(NULL, RTM_ENTITY_REGISTERED, count_events_about_third);
    react(NULL, RTM_ENTITY_DEREGISTERED, count_events_about_third);
    RTM_ENTITY_HANDLE third = JOIN(THIRD_PROTOCOL);
    AWAIT(stage.done == 2);
    OK(leave(third));
    AWAIT(stage.done == 4);
}

INFERRED(entity_events_run_inside_the_call_and_are_not_replayed)
{
    RTM_ENTITY_HANDLE stranger = JOIN(THIRD_PROTOCOL, .instance = 1);

    forget_events();
    RTM_ENTITY_HANDLE third = JOIN(THIRD_PROTOCOL);
    EXPECT_EQ(count_events(peer, RTM_ENTITY_REGISTERED), 1);
    OK(leave(third));
    EXPECT_EQ(count_events(peer, RTM_ENTITY_DEREGISTERED), 1);
    for (RTM_EVENT_TYPE type = RTM_ENTITY_REGISTERED; type <= RTM_ENTITY_DEREGISTERED; type++) {
        EXPECT_SAME(await_event(self, type, 0).context1, third);
        EXPECT(await_event(self, type, 0).thread == thread_id());
        EXPECT_EQ(count_events(third, type) + count_events(stranger, type), 0);
    }
    EXPECT(!exists(third));
}

static DWORD use_the_newcomer(const struct event *event)
{
    UINT count = 0;

    react(self, RTM_ENTITY_REGISTERED, NULL);
    EXPECT_SAME(stage.entity, event->context1);
    FAILS(RtmGetRegisteredEntities(self, &count, NULL, NULL), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(count, 3);
    ADD(HERE, .owner = stage.entity);
    OK(leave(JOIN(THIRD_PROTOCOL, .protocol_instance = 1)));
    OK(leave(peer));
    return leave(self);
}

INFERRED(an_arrival_callback_finds_the_handle_written_and_may_make_any_call)
{
    react(self, RTM_ENTITY_REGISTERED, use_the_newcomer);
    OK(try_join(ENTITY(THIRD_PROTOCOL), &stage.entity));
    /* The peer had left before its turn to hear of this newcomer; it heard of the nested one. */
    EXPECT_EQ(count_events(peer, RTM_ENTITY_REGISTERED), 1);
    self = stage.entity;
    EXPECT_TEXT(exact_match(HERE, UCAST), HERE);
}

static DWORD replace_the_leaver(const struct event *event)
{
    EXPECT_EQ(protocol_of(event->context1), PEER_PROTOCOL);
    EXPECT_TEXT(all_routes(), "");
    stage.entity = JOIN(PEER_PROTOCOL);
    return NO_ERROR;
}

INFERRED(a_departure_callback_finds_the_routes_gone_and_the_id_free)
{
    ADD(HERE, .owner = peer);
    react(self, RTM_ENTITY_DEREGISTERED, replace_the_leaver);
    OK(leave(peer));
    react(self, RTM_ENTITY_DEREGISTERED, NULL);
    EXPECT(stage.entity != NULL && stage.entity != peer);
}

static DWORD register_third(void)
{
    return try_join(ENTITY(THIRD_PROTOCOL), &stage.entity);
}

INFERRED(deregistering_waits_for_an_entity_event_on_another_thread)
{
    react(self, RTM_ENTITY_REGISTERED, block_at_gate);
    struct task *registering = start_task(register_third);
    AWAIT(stage.arrived == 1);
    struct task *leaving = start_task(deregister_self);
    EXPECT(is_blocked(leaving));
    open_gate();
    EXPECT_EQ(finish_task(leaving), NO_ERROR);
    EXPECT_EQ(finish_task(registering), NO_ERROR);
}

INFERRED(deregistering_deletes_the_routes_and_hops_of_that_entity_only)
{
    RTM_NEXTHOP_HANDLE unused = add_hop(peer, 1);
    RTM_ROUTE_HANDLE route = ADD(HERE, .owner = peer);

    ADD(HERE, .metric = 2);
    for (unsigned i = 0; i < 300; i++)
        ADD(numbered_prefix(i / 2).chars, .owner = peer, .change = RTM_ROUTE_CHANGE_NEW);
    OK(leave(peer));
    EXPECT_TEXT(all_routes(), "2");
    EXPECT(is_deleted(route));
    EXPECT_EQ(read_hop(unused).State, RTM_NEXTHOP_STATE_DELETED);
}

INFERRED(a_departed_entity_is_an_object_while_referenced_but_no_registration)
{
    RTM_ROUTE_LIST_HANDLE list = NULL;

    OK(RtmReferenceHandles(self, 1, &peer));
    OK(leave(peer));
    FAILS(RtmCreateRouteList(peer, &list), ERROR_INVALID_HANDLE);
    FAILS(RtmDeregisterEntity(peer), ERROR_INVALID_HANDLE);
    EXPECT_EQ(protocol_of(peer), PEER_PROTOCOL);
    OK(RtmReleaseEntities(self, 1, &peer));
    EXPECT(!exists(peer));
}

INFERRED(a_table_goes_with_its_last_entity)
{
    RTM_ROUTE_HANDLE route = ADD(HERE, .lifetime = AN_HOUR);
    RTM_DEST_HANDLE dest = dest_of(route);

    OK(RtmHoldDestination(self, dest, UCAST, AN_HOUR));
    OK(leave(self));
    OK(leave(peer));
    self = JOIN(SELF_PROTOCOL);
    EXPECT_TEXT(exact_match(HERE, ANY_VIEW), "none");
    ADD(HERE);
    EXPECT(!exists(route) && !exists(dest));
}

static void **slot_of(RTM_ENTITY_HANDLE entity, RTM_DEST_HANDLE dest)
{
    void *slot = NULL;

    OK(RtmGetOpaqueInformationPointer(entity, dest, &slot));
    return slot;
}

DOCUMENTED(a_slot_starts_null_and_is_private_to_its_entity_and_destination)
{
    RTM_ENTITY_HANDLE first = JOIN(THIRD_PROTOCOL, .slot = true);
    RTM_ENTITY_HANDLE second = JOIN(THIRD_PROTOCOL, .protocol_instance = 1, .slot = true);
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));

    OK(RtmLockDestination(first, dest, TRUE, TRUE));
    EXPECT(*slot_of(first, dest) == NULL);
    *slot_of(first, dest) = &stage;
    OK(RtmLockDestination(first, dest, TRUE, FALSE));
    EXPECT(*slot_of(first, dest) == &stage);
    EXPECT(*slot_of(second, dest) == NULL);
    EXPECT(*slot_of(first, dest_of(ADD(THERE))) == NULL);
}

DOCUMENTED(without_a_slot_the_pointer_is_not_found_and_not_written)
{
    void *slot = &stage;

    FAILS(RtmGetOpaqueInformationPointer(self, dest_of(ADD(HERE)), &slot), ERROR_NOT_FOUND);
    EXPECT(slot == &stage);
}

INFERRED(a_table_has_16_slots_which_stay_put_and_are_cleared_for_reuse)
{
    RTM_DEST_HANDLE dest = dest_of(ADD(HERE));
    RTM_ENTITY_HANDLE holders[16];
    void **slots[16];

    for (ULONG i = 0; i < COUNT_OF(holders); i++) {
        holders[i] = JOIN(THIRD_PROTOCOL, .protocol_instance = i, .slot = true);
        slots[i] = slot_of(holders[i], dest);
        *slots[i] = holders[i];
    }
    FAILS(try_join(ENTITY(1, .slot = true), &stage.entity), ERROR_NO_SYSTEM_RESOURCES);
    JOIN(1, .slot = false);
    JOIN(1, .slot = true, .instance = 1);
    OK(leave(holders[0]));
    EXPECT_SAME(*slot_of(JOIN(2, .slot = true), dest), NULL);
    for (size_t i = 1; i < COUNT_OF(holders); i++)
        EXPECT(slot_of(holders[i], dest) == slots[i] && *slots[i] == holders[i]);
}

INFERRED(a_slot_lasts_as_long_as_its_destination)
{
    RTM_ENTITY_HANDLE holder = JOIN(THIRD_PROTOCOL, .slot = true);
    RTM_ROUTE_HANDLE route = ADD(HERE);
    RTM_DEST_HANDLE dest = dest_of(route);

    *slot_of(holder, dest) = &stage;
    delete_route(self, route);
    EXPECT_SAME(*slot_of(holder, dest), &stage);
    release(dest);
    EXPECT(!exists(dest));
    EXPECT_SAME(*slot_of(holder, dest_of(ADD(HERE))), NULL);
}
