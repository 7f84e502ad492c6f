/* Bad handles and arguments, optional outputs, and buffers of exactly the family's size. */
#include "api/rtmv1/clients.h"
#include "harness/guard.h"

static void expect_no_client(HANDLE handle)
{
    union any_route route = *SKETCH(1, 5);
    union any_route output;
    DWORD flags;

    POISON(output);
    POISON(flags);
    FAILS(RtmAddRoute(handle, &route, INFINITE, &flags, &output, &output), ERROR_INVALID_HANDLE);
    FAILS(RtmDeleteRoute(handle, &route, &flags, &output), ERROR_INVALID_HANDLE);
    FAILS(RtmBlockDeleteRoutes(handle, 0, &route), ERROR_INVALID_HANDLE);
    FAILS(RtmDequeueRouteChangeMessage(handle, &flags, &output, &output), ERROR_INVALID_HANDLE);
    FAILS(RtmDeregisterClient(handle), ERROR_INVALID_HANDLE);
    EXPECT(UNTOUCHED(output) && UNTOUCHED(flags));
}

static void expect_no_enumeration(HANDLE handle)
{
    union any_route output;

    POISON(output);
    FAILS(RtmEnumerateGetNextRoute(handle, &output), ERROR_INVALID_HANDLE);
    FAILS(RtmCloseEnumerationHandle(handle), ERROR_INVALID_HANDLE);
    EXPECT(UNTOUCHED(output));
}

FOR_BOTH(INFERRED, a_handle_that_is_stale_made_up_or_of_another_kind_is_refused)
{
    PUT(alice, 1, 5);

    HANDLE open = RtmCreateEnumerationHandle(tested_family, 0, NULL);
    HANDLE closed = RtmCreateEnumerationHandle(tested_family, 0, NULL);
    HANDLE strangers[] = {NULL,  (HANDLE)1,        (HANDLE)UINTPTR_MAX,
                          &open, closed,           bob.handle,
                          self,  add_hop(self, 1), open_dests(UCAST, RTM_ENUM_START, NULL)};

    OK(RtmCloseEnumerationHandle(closed));
    client_leave(&bob);
    bob = client_join(BOB_PROTOCOL, 0);
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        note_case("stranger %u", (unsigned)i);
        expect_no_client(strangers[i]);
        expect_no_enumeration(strangers[i]);
    }
    expect_no_client(open);
    expect_no_enumeration(alice.handle);
    FAILS(RtmDeregisterEntity(alice.handle), ERROR_INVALID_HANDLE);
    FAILS(RtmDeleteEnumHandle(self, open), ERROR_INVALID_HANDLE);
    FAILS(RtmReferenceHandles(self, 1, &open), ERROR_INVALID_HANDLE);
    FAILS(RtmReferenceHandles(self, 1, &alice.handle), ERROR_INVALID_HANDLE);
    EXPECT_TEXT(rest_of(open), "5");
}

FOR_IP(INFERRED, a_handle_with_any_one_bit_wrong_is_refused)
{
    client_leave(&bob);
    PUT(alice, 1, 5);

    HANDLE open = RtmCreateEnumerationHandle(IP, 0, NULL);

    for (uintptr_t bit = 1; bit != 0; bit <<= 1) {
        expect_no_client((HANDLE)((uintptr_t)alice.handle ^ bit));
        expect_no_enumeration((HANDLE)((uintptr_t)open ^ bit));
    }
    EXPECT_TEXT(rest_of(open), "5");
}

FOR_BOTH(DOCUMENTED, reading_with_an_unknown_family_or_flag_is_refused)
{
    union any_route route = *SKETCH(1);

    PUT(alice, 1, 5);
    GIVES(RtmCreateEnumerationHandle(2, 0, &route), NULL, ERROR_INVALID_PARAMETER);
    GIVES(RtmCreateEnumerationHandle(tested_family, 0x10, &route), NULL, ERROR_INVALID_PARAMETER);
    FAILS(RtmGetFirstRoute(2, 0, &route), ERROR_INVALID_PARAMETER);
    FAILS(RtmGetFirstRoute(tested_family, 0x10, &route), ERROR_INVALID_PARAMETER);
    FAILS(RtmGetNextRoute(2, 0, &route), ERROR_INVALID_PARAMETER);
    FAILS(RtmGetNextRoute(tested_family, 0x80000000, &route), ERROR_INVALID_PARAMETER);
    GIVES(RtmIsRoute(2, &route.ip.RR_Network, &route), FALSE, ERROR_INVALID_PARAMETER);
    GIVES(RtmGetNetworkCount(2), 0, ERROR_INVALID_PARAMETER);
}

FOR_BOTH(INFERRED, a_missing_route_or_too_long_a_life_is_refused)
{
    PUT(alice, 1, 5);

    HANDLE open = RtmCreateEnumerationHandle(tested_family, 0, NULL);

    FAILS(RtmAddRoute(alice.handle, NULL, INFINITE, NULL, NULL, NULL), ERROR_INVALID_PARAMETER);
    FAILS(RtmAddRoute(alice.handle, SKETCH(1, 6), 2147484, NULL, NULL, NULL),
          ERROR_INVALID_PARAMETER);
    FAILS(RtmDeleteRoute(alice.handle, NULL, NULL, NULL), ERROR_INVALID_PARAMETER);
    FAILS(RtmGetFirstRoute(tested_family, 0, NULL), ERROR_INVALID_PARAMETER);
    FAILS(RtmGetNextRoute(tested_family, 0, NULL), ERROR_INVALID_PARAMETER);
    FAILS(RtmEnumerateGetNextRoute(open, NULL), ERROR_INVALID_PARAMETER);
    GIVES(RtmIsRoute(tested_family, NULL, NULL), FALSE, ERROR_INVALID_PARAMETER);
    for (DWORD flag = THIS_NETWORK; flag <= THIS_PROTOCOL; flag <<= 1)
        GIVES(RtmCreateEnumerationHandle(tested_family, flag, NULL), NULL, ERROR_INVALID_PARAMETER);
    FAILS(RtmBlockDeleteRoutes(alice.handle, THIS_INTERFACE, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_TEXT(rest_of(open), "5");
    EXPECT_TEXT(enumerate(0, NULL), "5");
}

FOR_IP(INFERRED, a_mask_with_holes_or_an_address_outside_it_is_refused)
{
    const IP_NETWORK bad[] = {
        {ipv4(10, 0, 0, 0), ipv4(255, 0, 255, 0)},
        {0, 0xffffff00},
        {0, ipv4(127, 255, 255, 255)},
        {ipv4(10, 0, 0, 1), ipv4(255, 255, 255, 254)},
        {ipv4(128, 0, 0, 0), 0},
    };

    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        RTM_IP_ROUTE route = {.RR_Network = bad[i]};

        note_case("network %u", (unsigned)i);
        FAILS(RtmAddRoute(alice.handle, &route, INFINITE, NULL, NULL, NULL),
              ERROR_INVALID_PARAMETER);
        FAILS(RtmDeleteRoute(alice.handle, &route, NULL, NULL), ERROR_INVALID_PARAMETER);
        FAILS(RtmBlockDeleteRoutes(alice.handle, THIS_NETWORK, &route), ERROR_INVALID_PARAMETER);
        FAILS(RtmGetNextRoute(IP, 0, &route), ERROR_INVALID_PARAMETER);
        GIVES(RtmIsRoute(IP, &route.RR_Network, NULL), FALSE, ERROR_INVALID_PARAMETER);
        /* No flag asks for the network here. */
        FAILS(RtmGetFirstRoute(IP, THIS_INTERFACE, &route), ERROR_NO_ROUTES);
    }
}

FOR_BOTH(INFERRED, outputs_may_be_null_or_the_input_itself)
{
    union any_route route = *SKETCH(1, 3);

    OK(RtmAddRoute(alice.handle, SKETCH(1, 5), INFINITE, NULL, NULL, NULL));
    EXPECT(RtmIsRoute(tested_family, &route.ip.RR_Network, NULL));
    OK(RtmDequeueRouteChangeMessage(bob.handle, NULL, NULL, NULL));
    OK(RtmAddRoute(bob.handle, &route, INFINITE, NULL, NULL, &route));
    EXPECT_EQ(cost_of(&route), 5);
    OK(RtmDeleteRoute(alice.handle, &route, NULL, NULL));
    EXPECT_TEXT(enumerate(0, NULL), "3");
}

FOR_BOTH(INFERRED, nothing_past_the_familys_structures_is_touched)
{
    const size_t size = route_size();
    const size_t network_size = tested_family == IP ? sizeof(IP_NETWORK) : sizeof(IPX_NETWORK);
    const union any_route sample = *SKETCH(1, 5);
    void *route = guarded_copy(&sample, size);
    void *network = guarded_copy(&sample.ip.RR_Network, network_size);
    void *output = guarded_alloc(size);
    DWORD *flags = guarded_alloc(sizeof *flags);

    PUT(bob, 1, 7);
    OK(RtmAddRoute(alice.handle, route, INFINITE, flags, output, output));
    OK(RtmDequeueRouteChangeMessage(bob.handle, flags, output, output));
    EXPECT(RtmIsRoute(tested_family, network, output));
    EXPECT(RtmGetRouteAge(output) != INFINITE);
    EXPECT_EQ(RtmLookupIPDestination(ipv4(0, 0, 1, 1), output), tested_family == IP);

    HANDLE open = RtmCreateEnumerationHandle(tested_family, THIS_NETWORK, route);

    OK(RtmEnumerateGetNextRoute(open, output));
    OK(RtmCloseEnumerationHandle(open));
    OK(RtmGetFirstRoute(tested_family, THIS_NETWORK, output));
    OK(RtmGetNextRoute(tested_family, THIS_NETWORK, output));
    OK(RtmDeleteRoute(alice.handle, route, flags, output));
    OK(RtmBlockDeleteRoutes(bob.handle, THIS_NETWORK, route));
    guarded_free(route, size);
    guarded_free(network, network_size);
    guarded_free(output, size);
    guarded_free(flags, sizeof *flags);
}
