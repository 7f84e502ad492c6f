/* The end of the handle space, which 2 GiB of objects would reach. */
#include "api/limits/native/inside.h"
#include "harness/suite.h"

INFERRED_IPV4(with_no_handle_left_calls_are_refused_and_deleting_makes_room)
{
    static RTM_ROUTE_HANDLE routes[4096];
    RTM_NEXTHOP_HANDLE hop = add_hop(self, 1);
    RTM_NOTIFY_HANDLE notify = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    HANDLE refused = NULL;
    unsigned count = 0;
    DWORD result = NO_ERROR;

    for (; result == NO_ERROR; count += result == NO_ERROR) {
        const struct text prefix = numbered_prefix(count);
        struct route_spec route = {.to = prefix.chars, .hops = {hop}, .metric = count + 1};

        /* Freed handles wait in line, so there must be enough to delete. */
        if (count == COUNT_OF(routes) / 2)
            use_up_handle_space();
        EXPECT(count < COUNT_OF(routes));
        result = try_add(&route);
        routes[count] = route.handle;
    }
    EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
    EXPECT_TEXT(exact_match(numbered_prefix(count).chars, UCAST), "none");
    FAILS(RtmCreateRouteList(self, &refused), ERROR_NOT_ENOUGH_MEMORY);
    FAILS(try_join(ENTITY(THIRD_PROTOCOL, .instance = 1), &refused), ERROR_NOT_ENOUGH_MEMORY);

    for (unsigned i = 0; i < count; i++) {
        EXPECT_EQ(metric_of(routes[i]), i + 1);
        EXPECT_TEXT(next_changes(notify, 1), numbered_prefix(i).chars);
    }
    OK(RtmDeregisterFromChangeNotification(self, notify));
    for (unsigned i = 0; i < count; i++)
        delete_route(self, routes[i]);
    ADD(HERE, .hops = {hop});
}
