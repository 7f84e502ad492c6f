/* RTMv1's writers, listeners and readers at once, while clients and whole tables come and go. */
#include "api/races/races.h"
#include "api/rtmv1/clients.h"

enum {
    NETWORKS = 200,
    WRITERS = 4,
};

static atomic_uint writers_done;

static void write_randomly(uint32_t number)
{
    struct random draws = {1 + number};

    for (uint32_t round = rounds(4); round > 0; round--) {
        HANDLE client = RtmRegisterClient(tested_family, 3000 + number, NULL, number % 2);

        EXPECT(client != NULL);
        for (uint32_t step = 0; step < NETWORKS; step++) {
            const uint32_t draw = random_below(&draws, 1000 * NETWORKS);
            union any_route route =
                *SKETCH(draw % NETWORKS, (uint16_t)(1 + draw / NETWORKS), draw % 3);

            OK(RtmAddRoute(client, &route, step % 7 == 0 ? step % 2 * 1000 : INFINITE, NULL, NULL,
                           NULL));
            if (step % 50 == 49)
                OK(RtmBlockDeleteRoutes(client, THIS_INTERFACE, &route) % ERROR_NO_ROUTES);
        }
        OK(RtmDeregisterClient(client));
    }
    writers_done++;
}

/* Each message must begin where the network's last one ended. Only the event wakes the listener. */
static void follow_messages(struct client listener)
{
    uint32_t costs[NETWORKS] = {0};

    for (bool last_turn = false; !last_turn;) {
        union any_route current;
        union any_route previous;
        DWORD flags;

        last_turn = writers_done == WRITERS;
        if (!signal_wait(listener.signal, 10))
            continue;
        while (RtmDequeueRouteChangeMessage(listener.handle, &flags, &current, &previous) !=
               ERROR_NO_MESSAGES) {
            uint32_t *cost = &costs[network_of(flags == RTM_ROUTE_DELETED ? &previous : &current)];

            EXPECT_EQ(*cost, flags == RTM_ROUTE_ADDED ? 0 : cost_of(&previous));
            *cost = flags == RTM_ROUTE_DELETED ? 0 : cost_of(&current);
        }
    }
    for (uint32_t network = 0; network < NETWORKS; network++)
        EXPECT_EQ(costs[network], 0);
}

static void read_everything(void)
{
    while (writers_done < WRITERS) {
        HANDLE enumeration = RtmCreateEnumerationHandle(tested_family, BEST_ROUTES, NULL);
        bool seen[NETWORKS] = {false};
        union any_route route;

        while (RtmEnumerateGetNextRoute(enumeration, &route) == NO_ERROR) {
            EXPECT(!seen[network_of(&route)]);
            seen[network_of(&route)] = true;
            RtmIsRoute(tested_family, &route.ip.RR_Network, &route);
            RtmGetNextRoute(tested_family, 0, &route);
        }
        EXPECT_EQ(RtmCloseEnumerationHandle(enumeration),
                  enumeration ? NO_ERROR : ERROR_INVALID_HANDLE);
        EXPECT(RtmGetNetworkCount(tested_family) <= NETWORKS);
        sleep_ms(1);
    }
}

static void play_a_part(uint32_t number)
{
    if (number < WRITERS)
        write_randomly(number);
    else if (number < WRITERS + 2 && alice.handle)
        follow_messages(number == WRITERS ? alice : bob);
    else
        read_everything();
}

FOR_BOTH(INFERRED, listeners_hear_an_unbroken_story_and_readers_see_each_network_once)
{
    writers_done = 0;
    run_threads(play_a_part);
}

FOR_BOTH(INFERRED, readers_survive_tables_that_end_under_them)
{
    clients_teardown();
    fixture_teardown();
    writers_done = 0;
    run_threads(play_a_part);
    expect_no_thread_left();
}

static HANDLE shared_enumeration;
static atomic_uint routes_read;
static atomic_uint closings;

static void share_handles(uint32_t number)
{
    union any_route route;

    while (RtmEnumerateGetNextRoute(shared_enumeration, &route) == NO_ERROR) {
        routes_read++;

        const DWORD added =
            RtmAddRoute(alice.handle, SKETCH(NETWORKS - 1 - network_of(&route), 2, number),
                        INFINITE, NULL, NULL, NULL);

        EXPECT(added == NO_ERROR || added == ERROR_INVALID_HANDLE);
    }
    closings += RtmCloseEnumerationHandle(shared_enumeration) == NO_ERROR;
    if (number % 2 == 0)
        RtmBlockDeleteRoutes(alice.handle, 0, NULL);
    closings += RtmDeregisterClient(alice.handle) == NO_ERROR;
}

FOR_IP(INFERRED, threads_that_share_a_client_and_an_enumeration_end_each_once)
{
    for (uint32_t round = rounds(5); round > 0; round--) {
        routes_read = closings = 0;
        for (uint32_t network = 0; network < NETWORKS; network++)
            PUT(alice, network, 1);
        shared_enumeration = RtmCreateEnumerationHandle(IP, 0, NULL);
        run_threads(share_handles);
        EXPECT_EQ(routes_read, NETWORKS);
        EXPECT_EQ(closings, 2);
        EXPECT_EQ(RtmGetNetworkCount(IP), 0);
        signal_close(alice.signal);
        alice = client_join(ALICE_PROTOCOL, 0);
    }
}
