/* Registering and deregistering. */
#include "api/rtmv1/clients.h"

FOR_BOTH(DOCUMENTED, a_protocol_has_one_client_at_a_time)
{
    GIVES(RtmRegisterClient(tested_family, ALICE_PROTOCOL, bob.signal, 0), NULL,
          ERROR_CLIENT_ALREADY_EXISTS);
    client_leave(&alice);
    alice = client_join(ALICE_PROTOCOL, 0);
}

FOR_BOTH(DOCUMENTED, an_unknown_family_or_flag_is_refused)
{
    GIVES(RtmRegisterClient(2, CAROL_PROTOCOL, NULL, 0), NULL, ERROR_INVALID_PARAMETER);
    GIVES(RtmRegisterClient(tested_family, CAROL_PROTOCOL, NULL, 2), NULL, ERROR_INVALID_PARAMETER);
    GIVES(RtmRegisterClient(tested_family, CAROL_PROTOCOL, NULL, 3), NULL, ERROR_INVALID_PARAMETER);
}

FOR_BOTH(INFERRED, each_family_has_its_own_clients_routes_and_messages)
{
    const DWORD own_family = tested_family;

    tested_family = own_family == IP ? IPX : IP;

    struct client namesake = client_join(ALICE_PROTOCOL, 0);

    EXPECT_TEXT(PUT(namesake, 1, 5), "+5");
    tested_family = own_family;
    EXPECT_TEXT(PUT(bob, 1, 7), "+7");
    EXPECT_TEXT(enumerate(0, NULL), "7");
    EXPECT_TEXT(messages_of(alice), "+7");
    EXPECT_TEXT(messages_of(namesake), "");
    client_leave(&namesake);
}

FOR_BOTH(DOCUMENTED, deregistering_removes_the_clients_routes_and_no_others)
{
    HANDLE stale = alice.handle;

    PUT(alice, 1, 1);
    PUT(alice, 2, 2);
    PUT(bob, 2, 3);
    client_leave(&alice);
    EXPECT_TEXT(enumerate(0, NULL), "3");
    FAILS(RtmDeregisterClient(stale), ERROR_INVALID_HANDLE);
}

FOR_BOTH(INFERRED, deregistering_is_one_message_for_each_network_whose_best_changed)
{
    PUT(bob, 1, 9);
    PUT(bob, 2, 1);
    for (uint16_t cost = 2; cost < 5; cost++) {
        PUT(alice, 1, cost, .next_hop = (uint8_t)cost);
        PUT(alice, 2, cost, .next_hop = (uint8_t)cost);
    }
    messages_of(bob);
    client_leave(&alice);
    EXPECT_TEXT(messages_of(bob), "2>9");
}

FOR_BOTH(DOCUMENTED, a_client_without_an_event_has_no_queue)
{
    struct client carol = {RtmRegisterClient(tested_family, CAROL_PROTOCOL, NULL, 0), NULL};
    union any_route current;
    union any_route previous;
    DWORD flags;

    PUT(alice, 1, 5);
    FAILS(RtmDequeueRouteChangeMessage(carol.handle, &flags, &current, &previous),
          ERROR_INVALID_HANDLE);
    EXPECT_TEXT(PUT(carol, 1, 3), "5>3");
    client_leave(&carol);
}

FOR_BOTH(DOCUMENTED, a_single_route_client_replaces_its_route_whatever_the_hop)
{
    struct client carol = client_join(CAROL_PROTOCOL, RTM_PROTOCOL_SINGLE_ROUTE);

    PUT(alice, 1, 9);
    PUT(carol, 2, 8);
    EXPECT_TEXT(PUT(carol, 1, 3, .interface_id = 1, .next_hop = 1), "9>3");
    EXPECT_TEXT(PUT(carol, 1, 5, .interface_id = 2, .next_hop = 2), "3>5");
    EXPECT_TEXT(enumerate(0, NULL), "5 8 9");
    EXPECT_EQ(best_route(1).ip.RR_InterfaceID, 2);
    client_leave(&carol);
}

FOR_BOTH(INFERRED, a_single_route_client_deletes_by_network_alone)
{
    struct client carol = client_join(CAROL_PROTOCOL, RTM_PROTOCOL_SINGLE_ROUTE);

    PUT(carol, 1, 3, .interface_id = 1, .next_hop = 1);
    EXPECT_TEXT(DROP(carol, 1, .interface_id = 7, .next_hop = 7), "-");
    client_leave(&carol);
}

FOR_IP(INFERRED, an_event_that_is_not_open_is_refused)
{
    HANDLE closed = signal_create();

    signal_close(closed);
    GIVES(RtmRegisterClient(IP, CAROL_PROTOCOL, closed, 0), NULL, ERROR_INVALID_PARAMETER);
    GIVES(RtmRegisterClient(IP, CAROL_PROTOCOL, (HANDLE)UINTPTR_MAX, 0), NULL,
          ERROR_INVALID_PARAMETER);
}

FOR_IP(INFERRED, closing_the_event_early_harms_nothing_that_gets_its_handle)
{
    signal_close(bob.signal);
    bob.signal = signal_create();
    PUT(alice, 1, 5);
    EXPECT(!signal_wait(bob.signal, 0));
    EXPECT_TEXT(messages_of(bob), "+5");
}

FOR_BOTH(INFERRED, more_clients_listen_than_rtmv2_has_subscriptions_and_leave_it_all_of_them)
{
    struct client crowd[40];

    for (DWORD i = 0; i < COUNT_OF(crowd); i++)
        crowd[i] = client_join(3000 + i, 0);
    for (unsigned i = 0; i < 32; i++)
        subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    for (ULONG i = 0; i < 16; i++)
        JOIN(4000 + i, .slot = true);
    PUT(alice, 1, 5);
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        EXPECT_TEXT(messages_of(crowd[i]), "+5");
        client_leave(&crowd[i]);
    }
}
