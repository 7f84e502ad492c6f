/* Adding, ranking, deleting and expiring routes. */
#include <stdlib.h>
#include <time.h>

#include "api/rtmv1/clients.h"

#define TICKS_PER_SECOND UINT64_C(10000000)

static uint64_t stamp_of(union any_route route)
{
    return (uint64_t)route.ip.RR_TimeStamp.dwHighDateTime << 32 |
           route.ip.RR_TimeStamp.dwLowDateTime;
}

static ULONG age_at(uint64_t stamp)
{
    union any_route route = *SKETCH(77);

    route.ip.RR_TimeStamp = (FILETIME){(DWORD)stamp, (DWORD)(stamp >> 32)};
    return RtmGetRouteAge(&route);
}

FOR_BOTH(DOCUMENTED, the_flags_tell_what_became_of_the_best_route)
{
    EXPECT_TEXT(PUT(alice, 1, 5), "+5");
    EXPECT_TEXT(PUT(alice, 1, 5), "=");
    EXPECT_TEXT(PUT(bob, 1, 7), "=");
    EXPECT_TEXT(PUT(bob, 1, 3), "5>3");
    EXPECT_TEXT(PUT(bob, 1, 4), "3>4");
    EXPECT_TEXT(PUT(bob, 1, 8), "4>5");
    EXPECT_TEXT(PUT(bob, 1, 9, .next_hop = 1), "=");
    EXPECT_TEXT(DROP(bob, 1, .next_hop = 1), "=");
    EXPECT_TEXT(DROP(alice, 1), ">8");
    EXPECT_TEXT(DROP(bob, 1), "-");
}

FOR_BOTH(DOCUMENTED, network_protocol_interface_and_next_hop_identify_a_route)
{
    PUT(alice, 1, 9);
    PUT(alice, 2, 2);
    PUT(bob, 1, 3);
    PUT(alice, 1, 4, .interface_id = 1);
    PUT(alice, 1, 5, .next_hop = 1);
    PUT(alice, 1, 1, .protocol = BOB_PROTOCOL);
    EXPECT_TEXT(enumerate(0, NULL), "1 2 3 4 5");
    EXPECT_EQ(best_route(1).ip.RR_RoutingProtocol, ALICE_PROTOCOL);
}

FOR_BOTH(DOCUMENTED, only_the_clients_own_route_with_that_identity_is_deleted)
{
    union any_route current;
    DWORD flags;

    PUT(alice, 1, 5, 1, 1);
    PUT(alice, 2, 6, 1, 2);
    FAILS(RtmDeleteRoute(bob.handle, SKETCH(1, 5, 1, 1, ALICE_PROTOCOL), &flags, &current),
          ERROR_NO_SUCH_ROUTE);
    FAILS(RtmDeleteRoute(alice.handle, SKETCH(3, 5, 1, 1), &flags, &current), ERROR_NO_SUCH_ROUTE);
    FAILS(RtmDeleteRoute(alice.handle, SKETCH(1, 5, 2, 1), &flags, &current), ERROR_NO_SUCH_ROUTE);
    FAILS(RtmDeleteRoute(alice.handle, SKETCH(1, 5, 1, 2), &flags, &current), ERROR_NO_SUCH_ROUTE);
    EXPECT_TEXT(DROP(alice, 1, 99, 1, 1), "-");
    EXPECT_TEXT(enumerate(0, NULL), "6");
}

FOR_BOTH(INFERRED, every_field_comes_back_and_the_input_is_not_written)
{
    union any_route given;

    for (size_t i = 0; i < sizeof given; i++)
        ((BYTE *)&given)[i] = (BYTE)(i + 1);
    if (tested_family == IP)
        given.ip.RR_Network = SKETCH(1)->ip.RR_Network;

    union any_route wanted = given;
    union any_route stored;

    put_route(alice.handle, &given, INFINITE);
    EXPECT(memcmp(&given.ip, &wanted.ip, route_size()) == 0);
    EXPECT(RtmIsRoute(tested_family, &given.ip.RR_Network, &stored));
    wanted.ip.RR_TimeStamp = stored.ip.RR_TimeStamp;
    wanted.ip.RR_RoutingProtocol = ALICE_PROTOCOL;
    if (tested_family == IP)
        wanted.ip.RR_FamilySpecificData.FSD_Priority = 255;
    else /* the padding after the next hop */
        memset((BYTE *)&wanted + offsetof(RTM_IPX_ROUTE, RR_FamilySpecificData) - 2, 0, 2);
    EXPECT(memcmp(&stored, &wanted, route_size()) == 0);
}

FOR_BOTH(DOCUMENTED, family_data_makes_a_change_and_protocol_data_does_not)
{
    const size_t start = tested_family == IP ? offsetof(RTM_IP_ROUTE, RR_FamilySpecificData)
                                             : offsetof(RTM_IPX_ROUTE, RR_FamilySpecificData);
    union any_route route = *SKETCH(1, 5);

    put_route(alice.handle, &route, INFINITE);
    route.ip.RR_ProtocolSpecificData.PSD_Data[3] = 42;
    EXPECT_TEXT(put_route(alice.handle, &route, INFINITE), "=");
    EXPECT_EQ(best_route(1).ip.RR_ProtocolSpecificData.PSD_Data[3], 42);
    for (size_t offset = start; offset < route_size(); offset += 2) {
        const bool is_priority =
            offset / 4 * 4 == offsetof(RTM_IP_ROUTE, RR_FamilySpecificData.FSD_Priority);

        note_case("offset %u", (unsigned)offset);
        ((BYTE *)&route)[offset]++;
        EXPECT_EQ(put_route(alice.handle, &route, INFINITE).chars[0] == '=', is_priority);
    }
}

FOR_BOTH(DOCUMENTED, another_protocol_interface_or_next_hop_at_the_same_cost_is_a_change)
{
    PUT(alice, 1, 5);
    PUT(alice, 1, 5, .next_hop = 1);
    EXPECT_TEXT(DROP(alice, 1), ">5");
    PUT(alice, 1, 5, .next_hop = 1, .interface_id = 1);
    EXPECT_TEXT(DROP(alice, 1, .next_hop = 1), ">5");
    PUT(bob, 1, 5, .next_hop = 1, .interface_id = 1);
    EXPECT_TEXT(DROP(alice, 1, .next_hop = 1, .interface_id = 1), ">5");
}

FOR_IP(INFERRED, the_protocols_preference_outranks_the_metric)
{
    static const DWORD ranks[][2] = {{CAROL_PROTOCOL, 255},
                                     {8, 120},
                                     {13, 110},
                                     {14, 15},
                                     {0x137000e, 15},
                                     {3, 10},
                                     {10002, 7},
                                     {10007, 5},
                                     {10006, 3},
                                     {2, 1}};
    struct client clients[COUNT_OF(ranks)];

    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        clients[i] = client_join(ranks[i][0], 0);
        PUT(clients[i], 1, (uint16_t)(100 + ranks[i][0] % 7 + 255 - ranks[i][1]));
        EXPECT_EQ(best_route(1).ip.RR_FamilySpecificData.FSD_Priority, ranks[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        client_leave(&clients[i]);
}

FOR_IP(INFERRED, other_metrics_the_type_and_the_valid_flag_do_not_rank)
{
    union any_route invalid = *SKETCH(1, 4);
    union any_route valid = *SKETCH(1, 5);

    invalid.ip.RR_FamilySpecificData = (IP_SPECIFIC_DATA){2, 0, 0, 999, 4, 9, 9, 9, 9, 9, 0};
    SetRouteValid(&valid.ip);
    put_route(alice.handle, &valid, INFINITE);
    EXPECT_TEXT(put_route(bob.handle, &invalid, INFINITE), "5>4");
}

FOR_IP(INFERRED, the_mask_is_part_of_the_network_but_not_of_the_next_hop)
{
    union any_route route = *SKETCH(0, 1);

    put_route(alice.handle, &route, INFINITE);
    route.ip.RR_NextHopAddress.N_NetMask = 0x12345678;
    EXPECT_TEXT(put_route(alice.handle, &route, INFINITE), "1>1");
    route.ip.RR_Network.N_NetMask = 0;
    EXPECT_TEXT(put_route(alice.handle, &route, INFINITE), "+1");
    route.ip.RR_Network.N_NetMask = UINT32_MAX;
    EXPECT_TEXT(put_route(alice.handle, &route, INFINITE), "+1");
    EXPECT_TEXT(DROP(alice, 0), "-");
    EXPECT_TEXT(enumerate(0, NULL), "1 1");
}

FOR_IPX(INFERRED, ticks_rank_before_hops)
{
    union any_route route = *SKETCH(1, 5);

    route.ipx.RR_FamilySpecificData.FSD_HopCount = 0xffff;
    put_route(alice.handle, &route, INFINITE);
    EXPECT_TEXT(PUT(bob, 1, 6), "=");
    EXPECT_TEXT(PUT(bob, 1, 5), "5>5");
}

FOR_IP(INFERRED, of_equals_the_one_that_has_had_its_cost_longest_wins)
{
    PUT(alice, 1, 1);
    PUT(bob, 1, 5);
    PUT(alice, 1, 5);
    EXPECT_EQ(best_route(1).ip.RR_RoutingProtocol, BOB_PROTOCOL);
}

FOR_IPX(INFERRED, of_equals_the_best_stays_and_after_it_the_oldest_wins)
{
    PUT(alice, 1, 9, .interface_id = 1);
    PUT(alice, 1, 5, .interface_id = 2);
    PUT(alice, 1, 1, .interface_id = 3);
    PUT(alice, 1, 5, .interface_id = 3);
    PUT(alice, 1, 5, .interface_id = 1);
    PUT(alice, 1, 5, .interface_id = 4);
    for (const char *winner = "3124"; *winner; winner++) {
        EXPECT_EQ(best_route(1).ipx.RR_InterfaceID, *winner - '0');
        DROP(alice, 1, .interface_id = (DWORD)(*winner - '0'));
    }
}

FOR_BOTH(DOCUMENTED, each_add_and_update_stamps_the_route_with_the_system_time)
{
    const uint64_t began = monotonic_ms();

    PUT(alice, 1, 5);

    union any_route first = best_route(1);
    const int64_t unix_time = (int64_t)(stamp_of(first) / TICKS_PER_SECOND) - 11644473600;
    const ULONG age = RtmGetRouteAge(&first);

    EXPECT(llabs(unix_time - time(NULL)) < HANG_SECONDS);
    EXPECT(age <= (monotonic_ms() - began) / 1000 + 1);
    sleep_ms(40);
    PUT(bob, 1, 7);
    EXPECT(stamp_of(best_route(1)) == stamp_of(first));
    PUT(alice, 1, 5);
    EXPECT(stamp_of(best_route(1)) > stamp_of(first));
}

FOR_IP(INFERRED, the_age_is_that_of_the_structure_and_a_zero_or_future_stamp_has_none)
{
    PUT(alice, 1, 5);

    const uint64_t now = stamp_of(best_route(1));

    EXPECT(age_at(now - 5000 * TICKS_PER_SECOND) - 5000 < HANG_SECONDS);
    GIVES(age_at(0), INFINITE, ERROR_INVALID_PARAMETER);
    GIVES(age_at(now + 5000 * TICKS_PER_SECOND), INFINITE, ERROR_INVALID_PARAMETER);
    GIVES(RtmGetRouteAge(NULL), INFINITE, ERROR_INVALID_PARAMETER);
}

FOR_BOTH(INFERRED, a_route_expires_after_its_seconds_unless_updated_and_its_owner_hears_too)
{
    const uint64_t added = monotonic_ms();

    put_route(alice.handle, SKETCH(1, 1), 1);
    put_route(alice.handle, SKETCH(2, 2), 1);
    put_route(alice.handle, SKETCH(1, 1), 2147483);
    put_route(alice.handle, SKETCH(2, 2), INFINITE);
    put_route(alice.handle, SKETCH(3, 3), 2147483);
    put_route(alice.handle, SKETCH(3, 3), 1);
    AWAIT(signal_wait(alice.signal, 100));
    EXPECT_ELAPSED(added, 1000);
    EXPECT_TEXT(messages_of(alice), "-3");
    EXPECT_TEXT(messages_of(bob), "+1 +2 +3 -3");
    EXPECT_TEXT(enumerate(0, NULL), "1 2");
}

FOR_BOTH(INFERRED, no_time_to_live_reports_the_add_and_then_expires)
{
    PUT(bob, 1, 9);
    EXPECT_TEXT(put_route(alice.handle, SKETCH(1, 5), 0), "9>5");
    EXPECT_TEXT(enumerate(0, NULL), "9");
    EXPECT_TEXT(messages_of(alice), "+9 5>9");
    EXPECT_TEXT(messages_of(bob), "9>5 5>9");
}

static void add_for_block_deletes(void)
{
    PUT(alice, 1, 1, .interface_id = 1);
    PUT(alice, 1, 2, .interface_id = 2);
    PUT(alice, 2, 3, .interface_id = 2);
    PUT(alice, 3, 4, .interface_id = 1);
    PUT(bob, 1, 5, .interface_id = 2);
    messages_of(alice);
    messages_of(bob);
}

FOR_BOTH(DOCUMENTED, a_block_delete_takes_the_clients_matching_routes_best_or_not)
{
    add_for_block_deletes();
    OK(RtmBlockDeleteRoutes(alice.handle, THIS_INTERFACE | BEST_ROUTES,
                            SKETCH(9, .interface_id = 2)));
    EXPECT_TEXT(enumerate(0, NULL), "1 4 5");
    OK(RtmBlockDeleteRoutes(alice.handle, THIS_NETWORK, SKETCH(1)));
    EXPECT_TEXT(enumerate(0, NULL), "4 5");
    FAILS(RtmBlockDeleteRoutes(alice.handle, THIS_NETWORK, SKETCH(1)), ERROR_NO_ROUTES);
    FAILS(RtmBlockDeleteRoutes(alice.handle, 0x10, SKETCH(3)), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(messages_of(alice), "-3 1>5");
}

FOR_BOTH(INFERRED, a_block_delete_ignores_the_protocol_and_is_one_message_a_network)
{
    add_for_block_deletes();
    OK(RtmBlockDeleteRoutes(alice.handle, THIS_PROTOCOL, SKETCH(1, .protocol = BOB_PROTOCOL)));
    EXPECT_TEXT(messages_of(bob), "1>5 -3 -4");
    EXPECT_TEXT(messages_of(alice), "1>5 -3 -4");
    OK(RtmBlockDeleteRoutes(bob.handle, THIS_PROTOCOL, NULL));
    FAILS(RtmBlockDeleteRoutes(bob.handle, 0, NULL), ERROR_NO_ROUTES);
}

FOR_IP(DOCUMENTED, the_headers_macros_read_and_write_a_route)
{
    RTM_IP_ROUTE route = {.RR_FamilySpecificData.FSD_Flags = 6};

    EXPECT(!IsRouteValid(&route));
    EXPECT_EQ(SetRouteValid(&route), 7);
    EXPECT(IsRouteValid(&route));
    EXPECT_EQ(ClearRouteValid(&route), 6);
    ClearRouteFlags(&route);
    EXPECT_EQ(route.RR_FamilySpecificData.FSD_Flags, 0);
    for (unsigned octet = 0; octet < 256; octet++) {
        route.RR_Network.N_NetNumber = ipv4((uint8_t)octet, 127, 240, 127);
        EXPECT_EQ(IsRouteNonUnicast(&route), octet >= 224);
        EXPECT_EQ(IsRouteLoopback(&route), octet == 127);
    }
    route.RR_NextHopAddress.N_NetNumber = ipv4(127, 0, 0, 1);
    EXPECT(IsRouteLoopback(&route));
}
