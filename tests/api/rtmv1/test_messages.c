/* Change messages, and the events that announce them. */
#include "api/rtmv1/clients.h"

enum {
    QUEUE_BOUND = 262144,
    BURST = 200, /* more than set the event at once */
};

static DWORD take_message(struct client client)
{
    union any_route current;
    union any_route previous;
    DWORD flags;

    return RtmDequeueRouteChangeMessage(client.handle, &flags, &current, &previous);
}

FOR_BOTH(DOCUMENTED, every_other_client_hears_of_a_change_and_its_author_does_not)
{
    struct client carol = client_join(CAROL_PROTOCOL, 0);

    PUT(alice, 1, 5);
    EXPECT_TEXT(messages_of(bob), "+5");
    PUT(alice, 1, 6);
    EXPECT_TEXT(messages_of(bob), "5>6");
    DROP(alice, 1);
    EXPECT_TEXT(messages_of(bob), "-6");
    EXPECT(!signal_wait(alice.signal, 0));
    EXPECT_TEXT(messages_of(alice), "");
    EXPECT(signal_wait(carol.signal, 0));
    client_leave(&carol);
}

FOR_BOTH(DOCUMENTED, what_leaves_the_best_route_alone_is_not_queued)
{
    PUT(alice, 1, 5);
    messages_of(bob);
    PUT(alice, 1, 5);
    PUT(alice, 1, 7, .next_hop = 1);
    DROP(alice, 1, .next_hop = 1);
    EXPECT(!signal_wait(bob.signal, 0));
    EXPECT_TEXT(messages_of(bob), "");
}

FOR_BOTH(DOCUMENTED, the_event_is_set_until_the_last_message_is_taken)
{
    PUT(alice, 1, 5);
    PUT(alice, 2, 6);
    FAILS(take_message(bob), ERROR_MORE_MESSAGES);
    EXPECT(signal_wait(bob.signal, 0));
    OK(take_message(bob));
    EXPECT(!signal_wait(bob.signal, 0));
    signal_set(bob.signal);
    FAILS(take_message(bob), ERROR_NO_MESSAGES);
    EXPECT(!signal_wait(bob.signal, 0));
}

FOR_IP(DOCUMENTED, a_change_sets_the_event_again_though_messages_wait)
{
    PUT(alice, 1, 5);
    signal_reset(bob.signal);
    PUT(alice, 2, 6);
    EXPECT(signal_wait(bob.signal, 0));
}

static void make_a_burst(void)
{
    for (uint32_t cost = 0; cost < BURST; cost++)
        PUT(alice, 1, (uint16_t)cost);
}

static void take_the_burst(struct client client)
{
    for (uint32_t left = BURST; left > 0; left--)
        EXPECT_EQ(take_message(client), left > 1 ? ERROR_MORE_MESSAGES : NO_ERROR);
}

FOR_BOTH(DOCUMENTED, the_last_change_of_a_burst_wakes_a_client_that_takes_no_messages)
{
    for (unsigned round = 0; round < 2; round++) {
        make_a_burst();
        signal_reset(bob.signal);
        PUT(alice, 1, BURST);
        EXPECT(signal_wait(bob.signal, HANG_SECONDS * 1000));
    }
}

FOR_IP(DOCUMENTED, after_a_burst_a_first_message_sets_the_event_and_every_empty_dequeue_resets_it)
{
    make_a_burst();
    take_the_burst(bob);
    PUT(alice, 2, 5);
    EXPECT(signal_wait(bob.signal, 0));
    OK(take_message(bob));
    signal_set(bob.signal);
    FAILS(take_message(bob), ERROR_NO_MESSAGES);
    EXPECT(!signal_wait(bob.signal, 0));
}

FOR_IP(INFERRED, a_burst_sets_no_event_once_its_messages_are_taken_or_its_client_has_left)
{
    struct client carol = client_join(CAROL_PROTOCOL, 0);

    make_a_burst();
    client_leave(&carol);
    take_the_burst(bob);
    EXPECT(!signal_wait(bob.signal, 30));
}

FOR_BOTH(INFERRED, messages_are_unmerged_copies_oldest_first_and_a_newcomer_has_none)
{
    PUT(alice, 1, 5);
    PUT(alice, 2, 8);

    struct client carol = client_join(CAROL_PROTOCOL, 0);

    EXPECT_TEXT(messages_of(carol), "");
    PUT(alice, 1, 6);
    PUT(alice, 1, 5);
    DROP(alice, 1);
    EXPECT_TEXT(messages_of(bob), "+5 +8 5>6 6>5 -5");
    EXPECT_TEXT(messages_of(carol), "5>6 6>5 -5");
    client_leave(&carol);
}

FOR_BOTH(INFERRED, a_message_has_both_routes_whole)
{
    union any_route route = *SKETCH(1, 5, 3, 4);
    union any_route current;
    union any_route previous;
    DWORD flags;

    route.ip.RR_ProtocolSpecificData.PSD_Data[0] = 42;
    put_route(alice.handle, &route, INFINITE);
    messages_of(bob);

    const union any_route before = best_route(1);

    PUT(alice, 1, 6, 3, 4);

    const union any_route after = best_route(1);

    OK(RtmDequeueRouteChangeMessage(bob.handle, &flags, &current, &previous));
    EXPECT(memcmp(&previous, &before, route_size()) == 0);
    EXPECT(memcmp(&current, &after, route_size()) == 0);
}

FOR_IP(INFERRED, a_full_queue_keeps_what_it_has_and_tells_once_where_it_lost_the_rest)
{
    RTM_IP_ROUTE route = SKETCH(1)->ip;
    DWORD flags;

    for (DWORD metric = 0; metric < QUEUE_BOUND + 10; metric++) {
        route.RR_FamilySpecificData.FSD_Metric = metric;
        EXPECT_EQ(RtmAddRoute(alice.handle, &route, INFINITE, NULL, NULL, NULL), NO_ERROR);
    }
    for (DWORD metric = 0; metric < QUEUE_BOUND; metric++) {
        EXPECT_EQ(RtmDequeueRouteChangeMessage(bob.handle, &flags, &route, NULL),
                  ERROR_MORE_MESSAGES);
        EXPECT_EQ(route.RR_FamilySpecificData.FSD_Metric, metric);
        if (metric == 100)
            PUT(alice, 2, 7);
    }
    EXPECT(signal_wait(bob.signal, 0));
    POISON(route);
    FAILS(RtmDequeueRouteChangeMessage(bob.handle, &flags, &route, &route),
          ERROR_NO_SYSTEM_RESOURCES);
    EXPECT(flags == RTM_NO_CHANGE && UNTOUCHED(route));
    EXPECT(!signal_wait(bob.signal, 0));
    PUT(alice, 2, 8);
    EXPECT_TEXT(messages_of(bob), "7>8");
}
