/* RTMv1 without memory or threads. LeakSanitizer finds whatever a failed call left behind. */
#include "api/rtmv1/clients.h"
#include "internals/unit/unit.h"

enum {
    MANY = 300,
};

static HANDLE made;

/* Each try starts from a new table, since a failed one may keep what it got for the next. */
static void fail_each_allocation(DWORD (*call)(void), const char *routes_after)
{
    fixture_teardown();
    for (uint32_t nth = 1;; nth++) {
        note_case("allocation %u", nth);
        clients_teardown();
        clients_setup(tested_family);
        client_leave(&bob);
        faults_begin(nth);

        const DWORD result = call();

        faults_end();
        if (result == NO_ERROR) {
            EXPECT(nth > 1);
            EXPECT_TEXT(enumerate(0, NULL), routes_after);
            return;
        }
        EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
        EXPECT_TEXT(enumerate(0, NULL), "");
    }
}

static DWORD register_in_the_other_family(void)
{
    made = RtmRegisterClient(tested_family == IP ? IPX : IP, CAROL_PROTOCOL, alice.signal, 0);
    return made ? RtmDeregisterClient(made) : GetLastError();
}

FOR_BOTH(INFERRED, registering_fails_cleanly_and_keeps_no_descriptor)
{
    HANDLE lowest_free = signal_create();

    signal_close(lowest_free);
    fail_each_allocation(register_in_the_other_family, "");
    bob = client_join(BOB_PROTOCOL, 0);
    made = signal_create();
    EXPECT_SAME(made, lowest_free);
}

FOR_IPX(INFERRED, with_no_thread_to_be_had_a_client_registers_and_each_change_sets_its_event)
{
    clients_teardown();
    alice.handle = RtmRegisterClient(IPX, ALICE_PROTOCOL, NULL, 0);
    bob.signal = signal_create();
    for (uint32_t nth = 1; !bob.handle; nth++) {
        faults_begin(nth);
        bob.handle = RtmRegisterClient(IPX, BOB_PROTOCOL, bob.signal, 0);
        EXPECT(faults_end());
    }
    for (uint32_t cost = 1; cost < MANY; cost++) {
        PUT(alice, 1, (uint16_t)cost);
        EXPECT(signal_wait(bob.signal, 0));
        signal_reset(bob.signal);
    }
}

static DWORD add_mortal_route(void)
{
    return RtmAddRoute(alice.handle, SKETCH(1, 5), 1000, NULL, NULL, NULL);
}

FOR_BOTH(INFERRED, a_first_add_fails_cleanly)
{
    fail_each_allocation(add_mortal_route, "5");
}

FOR_BOTH(INFERRED, a_failed_add_or_update_leaves_the_old_route_and_tells_nobody)
{
    struct client carol = client_join(CAROL_PROTOCOL, RTM_PROTOCOL_SINGLE_ROUTE);
    const struct client adders[] = {carol, alice};

    PUT(carol, 1, 9);
    for (size_t i = 0; i < COUNT_OF(adders); i++) {
        messages_of(bob);
        for (uint32_t nth = 1;; nth++) {
            faults_begin(nth);

            const DWORD result = RtmAddRoute(adders[i].handle, SKETCH(1, (uint16_t)(8 - i), 1, 1),
                                             1000, NULL, NULL, NULL);

            faults_end();
            if (result == NO_ERROR) {
                EXPECT(nth > 1);
                break;
            }
            EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
            EXPECT_TEXT(enumerate(0, NULL), i == 0 ? "9" : "8");
            EXPECT_TEXT(messages_of(bob), "");
        }
    }
    EXPECT_TEXT(enumerate(0, NULL), "7 8");
    client_leave(&carol);
}

FOR_BOTH(INFERRED, deleting_counting_and_leaving_need_no_memory_and_a_lost_message_is_told_of)
{
    for (uint32_t network = 0; network < MANY; network++)
        PUT(alice, network, 1, .interface_id = network % 2U);

    struct client carol = client_join(CAROL_PROTOCOL, 0);

    faults_begin(1);
    EXPECT_EQ(RtmGetNetworkCount(tested_family), MANY);
    DROP(alice, 0);
    OK(RtmBlockDeleteRoutes(alice.handle, THIS_INTERFACE, SKETCH(0, .interface_id = 1)));
    client_leave(&alice);
    EXPECT_EQ(RtmGetNetworkCount(tested_family), 0);
    EXPECT(faults_end());
    EXPECT(signal_wait(carol.signal, 0));
    FAILS(RtmDequeueRouteChangeMessage(carol.handle, NULL, NULL, NULL), ERROR_NO_SYSTEM_RESOURCES);
    EXPECT_TEXT(messages_of(carol), "");
    client_leave(&carol);
}

FOR_BOTH(INFERRED, a_crowded_network_is_searched_in_order_whichever_allocation_fails)
{
    enum {
        CROWD = 40
    };

    for (uint32_t nth = 1; nth < CROWD + 5; nth++) {
        union any_route route = *SKETCH(0);

        note_case("allocation %u", nth);
        for (uint32_t i = CROWD; i-- > 0;)
            PUT(alice, 1, 1, i);
        faults_begin(nth);
        OK(RtmGetFirstRoute(tested_family, 0, &route));

        const DWORD added =
            RtmAddRoute(alice.handle, SKETCH(1, 1, CROWD), INFINITE, NULL, NULL, NULL);

        for (uint32_t i = 1; i < CROWD + (added == NO_ERROR); i++) {
            OK(RtmGetNextRoute(tested_family, 0, &route));
            EXPECT_EQ(route.ip.RR_InterfaceID, i);
        }
        FAILS(RtmGetNextRoute(tested_family, 0, &route), ERROR_NO_ROUTES);
        faults_end();
        OK(RtmBlockDeleteRoutes(alice.handle, 0, NULL));
    }
}

/* Reads a table that is deleted just after the enumeration is made. */
static DWORD read_vanishing_table(uint32_t *count)
{
    HANDLE enumeration = RtmCreateEnumerationHandle(tested_family, 0, NULL);
    DWORD result = enumeration ? NO_ERROR : GetLastError();
    union any_route route;

    client_leave(&alice);
    *count = 0;
    if (!enumeration)
        return result;
    while ((result = RtmEnumerateGetNextRoute(enumeration, &route)) == NO_ERROR)
        ++*count;
    FAILS(RtmEnumerateGetNextRoute(enumeration, &route), result);
    OK(RtmCloseEnumerationHandle(enumeration));
    return result;
}

FOR_BOTH(INFERRED, an_enumeration_that_cannot_keep_its_routes_ends_with_an_error)
{
    client_leave(&bob);
    for (uint32_t nth = 1;; nth++) {
        uint32_t count;

        note_case("allocation %u", nth);
        for (uint32_t network = 0; network < MANY; network++)
            PUT(alice, network, 1);
        faults_begin(nth);

        const DWORD result = read_vanishing_table(&count);

        faults_end();
        if (result == ERROR_NO_MORE_ROUTES) {
            EXPECT(count == MANY && nth > 3);
            return;
        }
        EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
        alice = client_join(ALICE_PROTOCOL, 0);
    }
}
