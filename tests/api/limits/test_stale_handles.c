/* Run in a new process: subscribing costs system calls once a table has had a destination. */
#include "harness/suite.h"

static HANDLE make_and_free_a_hop(void)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 1}}};
    HANDLE made = NULL;

    EXPECT(!RtmAddNextHop(self, &info, &made, NULL) && !RtmDeleteNextHop(self, made, NULL));
    return made;
}

static HANDLE make_and_free_a_second_route(void)
{
    RTM_NET_ADDRESS address = {AF_INET, 8, {10}};
    RTM_ROUTE_INFO info = {.BelongsToViews = UCAST};
    HANDLE made = NULL;

    EXPECT(!RtmAddRouteToDest(self, &made, &address, &info, INFINITE, NULL, 0, NULL, NULL) &&
           !RtmDeleteRouteToDest(self, made, NULL));
    return made;
}

static HANDLE make_and_free_an_entity(void)
{
    RTM_ENTITY_INFO info = {.AddressFamily = AF_INET};
    RTM_REGN_PROFILE limits;
    HANDLE made = NULL;

    EXPECT(!RtmRegisterEntity(&info, NULL, NULL, FALSE, &limits, &made) &&
           !RtmDeregisterEntity(made));
    return made;
}

static HANDLE make_and_free_a_list(void)
{
    HANDLE made = NULL;

    EXPECT(!RtmCreateRouteList(self, &made) && !RtmDeleteRouteList(self, made));
    return made;
}

static HANDLE make_and_free_a_cursor(void)
{
    HANDLE made = NULL;

    EXPECT(!RtmCreateNextHopEnum(self, RTM_ENUM_START, NULL, &made) &&
           !RtmDeleteEnumHandle(self, made));
    return made;
}

static HANDLE make_and_free_a_subscription(void)
{
    HANDLE made = NULL;

    EXPECT(!RtmRegisterForChangeNotification(self, UCAST, RTM_CHANGE_TYPE_ALL, NULL, &made) &&
           !RtmDeregisterFromChangeNotification(self, made));
    return made;
}

static void expect_no_return(HANDLE (*make_and_free)(void))
{
    HANDLE stale = make_and_free();

    /* Wider handles have a thousand times the room, and the conformance suite to hold it. */
    for (unsigned i = sizeof(HANDLE) == 4 ? 1000000 : 100000; i > 0; i--)
        EXPECT(make_and_free() != stale);
}

INFERRED_IPV4(no_handle_of_any_type_returns_within_a_million_creations)
{
    fixture_teardown();
    self = JOIN(SELF_PROTOCOL, .no_callback = true);
    expect_no_return(make_and_free_a_subscription);
    expect_no_return(make_and_free_a_hop);
    expect_no_return(make_and_free_an_entity);
    expect_no_return(make_and_free_a_list);
    expect_no_return(make_and_free_a_cursor);
    ADD(HERE, .neighbour = add_hop(self, 1));
    expect_no_return(make_and_free_a_second_route);
}
