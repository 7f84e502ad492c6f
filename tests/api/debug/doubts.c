/* Calls that are not refused: those that look mistaken, and those that are fine. */
#include <stddef.h>
#include <string.h>

#include "api/debug/scenario.h"

static DWORD search(RTM_ENTITY_HANDLE caller, RTM_NET_ADDRESS *address, RTM_VIEW_SET views)
{
    union dest_buffer found;
    const DWORD result = RtmGetMostSpecificDestination(caller, address, 0, views, &found.info);

    if (result == NO_ERROR)
        OK(RtmReleaseDestInfo(caller, &found.info));
    return result;
}

static void doubtful_routes(void)
{
    RTM_ENTITY_HANDLE me = enter(1, AF_INET, 10, NULL);
    RTM_NEXTHOP_HANDLE hop = add_hop(me, "192.0.2.1/32", 3);
    RTM_NET_ADDRESS misplaced = {AF_INET, 24, {[12] = 130, 1, 2, 3}};
    RTM_ROUTE_CHANGE_FLAGS flags = 0;
    RTM_ROUTE_INFO info = route_via(hop);

    DOUBTED(
        try_route(me, "10.1.2.3/8", &info),
        "RtmAddRouteToDest DestAddress 10.1.2.3/8 has host bits set, and is taken as 10.0.0.0/8");
    DOUBTED(try_route(me, "0.2.1.10/24", &info), "*taken as 0.2.1.0/24: is it in host byte order?");
    DOUBTED(RtmAddRouteToDest(me, NULL, &misplaced, &info, INFINITE, NULL, 0, NULL, NULL),
            "RtmAddRouteToDest DestAddress has 130.1.2.3 in bytes 12 to 15 *taken as 0.0.0.0/24");
    OK(search(me, net("0.0.0.0/24"), RTM_VIEW_MASK_UCAST));
    GIVES(ERROR_NOT_FOUND, search(me, net("10.1.2.3/0"), RTM_VIEW_MASK_UCAST));
    EXPECT("RtmGetMostSpecificDestination DestAddress 10.1.2.3/0 * taken as 0.0.0.0/0");
    GIVES(ERROR_NOT_FOUND, search(me, net("10.1.2.3/32"), 4));
    EXPECT("*TargetViews 0x4 has a view that does not exist*");

    OK(RtmAddRouteToDest(me, NULL, net("11.0.0.0/8"), &info, INFINITE, NULL, 0, NULL, &flags));
    DOUBTED(RtmAddRouteToDest(me, NULL, net("11.0.0.0/8"), &info, INFINITE, NULL, 0, NULL, &flags),
            "*ChangeFlags has NEW|BEST* a second route to 11.0.0.0/8*");
    info.BelongsToViews = 0;
    DOUBTED(try_route(me, "12.0.0.0/8", &info),
            "*RouteInfo->BelongsToViews is 0: the route is in no view*");
    info = route_via(hop);
    OK(RtmDeleteNextHop(me, hop, NULL));
    DOUBTED(try_route(me, "13.0.0.0/8", &info), "*NextHops[0] * is a next hop that was deleted");
    DOUBTED(RtmDeregisterEntity(me), "*: 7 routes");
}

static void doubtful_hops_and_edits(struct world *w)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = *net("192.0.2.2/32"), .InterfaceIndex = 3};
    RTM_NEXTHOP_INFO *hop;

    DOUBTED(RtmAddNextHop(w->me, &info, &w->hop, NULL),
            "RtmAddNextHop *NextHopHandle still names 192.0.2.1 if 3* to add 192.0.2.2/32 if 3*");
    info.NextHopAddress = *net("192.0.2.1/32");
    info.RemoteNextHop = w->dest;
    DOUBTED(RtmAddNextHop(w->me, &info, NULL, NULL), "*RemoteNextHop is ignored without*");
    OK(RtmLockNextHop(w->me, w->hop, TRUE, TRUE, &hop));
    hop->InterfaceIndex = 4;
    DOUBTED(RtmLockNextHop(w->me, w->hop, TRUE, FALSE, NULL), "*keeps its address and interface*");
    OK(RtmLockNextHop(w->me, w->hop, TRUE, TRUE, &hop));
    hop->Flags = RTM_NEXTHOP_FLAGS_REMOTE;
    hop->RemoteNextHop = w->route;
    DOUBTED(RtmLockNextHop(w->me, w->hop, TRUE, FALSE, NULL),
            "*all edits are undone, since RemoteNextHop * is a route*");
}

static void edits_without_the_lock(struct world *w)
{
    static const size_t members[] = {
        offsetof(RTM_ROUTE_INFO, PrefInfo.Metric),
        offsetof(RTM_ROUTE_INFO, PrefInfo.Preference),
        offsetof(RTM_ROUTE_INFO, BelongsToViews),
        offsetof(RTM_ROUTE_INFO, Flags),
        offsetof(RTM_ROUTE_INFO, Neighbour),
        offsetof(RTM_ROUTE_INFO, NextHopsList.NumNextHops),
        offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops),
    };
    RTM_ROUTE_INFO *route;

    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        OK(RtmLockRoute(w->me, w->route, FALSE, TRUE, &route));
        ((uint8_t *)route)[members[i]] ^= 1;
        DOUBTED(RtmLockRoute(w->me, w->route, FALSE, FALSE, NULL),
                "*10.0.0.0/8 was edited through its pointer without an exclusive lock*");
        ((uint8_t *)route)[members[i]] ^= 1;
    }
}

static void doubtful_commits(struct world *w)
{
    RTM_ROUTE_INFO *route;

    OK(RtmLockRoute(w->me, w->route, TRUE, TRUE, &route));
    route->BelongsToViews = 4;
    DOUBTED(RtmLockRoute(w->me, w->route, TRUE, FALSE, NULL),
            "*all edits are undone, since the edited route's BelongsToViews *");
    OK(RtmLockRoute(w->me, w->route, TRUE, TRUE, &route));
    route->BelongsToViews = 0;
    DOUBTED(RtmLockRoute(w->me, w->route, TRUE, FALSE, NULL),
            "*the edited route's BelongsToViews is 0: the route is in no view*");
    OK(RtmLockRoute(w->me, w->route, TRUE, TRUE, &route));
    route->BelongsToViews = RTM_VIEW_MASK_UCAST;
    OK(RtmLockRoute(w->me, w->route, TRUE, FALSE, NULL));
}

static void doubtful_requests(struct world *w)
{
    RTM_ENTITY_METHOD_INPUT input = {.MethodType = 4};
    RTM_ENTITY_METHOD_OUTPUT output;
    UINT size = sizeof output;
    HANDLE handle;

    DOUBTED(RtmCreateDestEnum(w->me, 1, RTM_ENUM_START, net("10.0.0.0/8"), 0, &handle),
            "RtmCreateDestEnum NetAddress 10.0.0.0/8 is ignored*");
    OK(RtmDeleteEnumHandle(w->me, handle));
    DOUBTED(RtmCreateDestEnum(w->me, 1, RTM_ENUM_OWN_ROUTES, NULL, 0, &handle),
            "*EnumFlags has OWN_ROUTES, which this call ignores");
    OK(RtmDeleteEnumHandle(w->me, handle));
    OK(RtmRegisterForChangeNotification(w->me, 1, RTM_CHANGE_TYPE_BEST, NULL, &handle));
    DOUBTED(RtmMarkDestForChangeNotification(w->me, handle, w->dest, TRUE),
            "*the mark filters nothing*");
    OK(RtmDeregisterFromChangeNotification(w->me, handle));
    DOUBTED(RtmInvokeMethod(w->me, w->stranger, &input, &size, &output),
            "*MethodType 0x4 names none of the 0 methods of entity 20:1*");
    DOUBTED(RtmBlockMethods(w->me, w->dest, 0, RTM_RESUME_METHODS), "*TargetHandle is ignored*");
}

void doubts(void)
{
    struct world world = world_begin();

    doubtful_routes();
    doubtful_hops_and_edits(&world);
    edits_without_the_lock(&world);
    doubtful_commits(&world);
    doubtful_requests(&world);
    world_end(&world);
}

void ordinary_results(void)
{
    struct world w = world_begin();
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = *net("192.0.2.9/24")};
    RTM_NET_ADDRESS untidy = *net("10.0.0.0/8");
    union dest_buffer found;
    HANDLE handle;
    UINT count = 0;

    SetLastError(12345);
    memset(untidy.AddrBits + 4, 0xcc, 12);
    OK(search(w.me, &untidy, RTM_VIEW_MASK_ALL));
    OK(search(w.me, net("10.1.2.3/24"), RTM_VIEW_MASK_ANY));
    OK(RtmReleaseRoutes(w.me, 0, NULL));
    HOLD(GetLastError() == 12345);
    GIVES(ERROR_NOT_FOUND, search(w.me, net("11.0.0.0/8"), RTM_VIEW_MASK_UCAST));
    HOLD(GetLastError() == ERROR_NOT_FOUND);
    GIVES(ERROR_NOT_FOUND, RtmGetLessSpecificDestination(w.me, w.dest, 0, 1, &found.info));
    GIVES(ERROR_NOT_FOUND, RtmFindNextHop(w.me, &hop, NULL, NULL));
    GIVES(ERROR_INSUFFICIENT_BUFFER, RtmGetRegisteredEntities(w.me, &count, NULL, NULL));
    OK(RtmCreateDestEnum(w.me, RTM_VIEW_MASK_MCAST, RTM_ENUM_START, net("0.0.0.0/0"), 0, &handle));
    GIVES(ERROR_NO_MORE_ITEMS, RtmGetEnumDests(w.me, handle, &count, &found.info));
    OK(RtmDeleteEnumHandle(w.me, handle));
    world_end(&w);
}

/* The exports never follow these pointers, so neither may the channel. */
void wild_pointers(void)
{
    struct world w = world_begin();
    void *const wild[] = {(void *)1, (void *)0x7ffdfff0, (void *)(UINTPTR_MAX - 15)};
    HANDLE handle;

    for (size_t i = 0; i < sizeof wild / sizeof *wild; i++) {
        void *bad = wild[i];

        REFUSED(ERROR_INVALID_HANDLE, RtmAddRouteToDest(bad, bad, bad, bad, 0, bad, 0, bad, bad),
                "*RtmRegHandle * is not a handle");
        REFUSED(ERROR_INVALID_HANDLE, RtmReleaseDests(NULL, UINT32_MAX, bad),
                "*RtmRegHandle is NULL");
        REFUSED(ERROR_INVALID_HANDLE, RtmIgnoreChangedDests(w.me, NULL, UINT32_MAX, bad),
                "*NotifyHandle is NULL");
        REFUSED(ERROR_INVALID_HANDLE, RtmDeleteNextHop(w.me, w.dest, bad), "*not a next hop");
        REFUSED(ERROR_INVALID_HANDLE, RtmInvokeMethod(w.me, NULL, bad, bad, bad),
                "*EntityHandle is NULL");
        REFUSED(ERROR_INVALID_PARAMETER, RtmRegisterEntity(bad, bad, NULL, FALSE, NULL, bad),
                "*RtmRegProfile is NULL");
        SetLastError(12345);
        OK(RtmReleaseEntityInfo(w.me, bad));
        OK(RtmReleaseRoutes(w.me, 0, bad));
        OK(RtmCreateRouteEnum(w.me, NULL, 1, RTM_ENUM_START, bad, RTM_MATCH_NONE, bad, 0, &handle));
        HOLD(GetLastError() == 12345);
        OK(RtmDeleteEnumHandle(w.me, handle));
    }
    world_end(&w);
}

void leaks(void)
{
    struct world w = world_begin();
    HANDLE handle;

    add_route(w.me, "10.0.0.0/8", NULL);
    OK(RtmCreateRouteList(w.me, &handle));
    OK(RtmCreateNextHopEnum(w.me, RTM_ENUM_START, NULL, &handle));
    OK(RtmRegisterForChangeNotification(w.me, 1, RTM_CHANGE_TYPE_ALL, NULL, &handle));
    OK(RtmLockDestination(w.me, w.dest, FALSE, TRUE));
    add_route(w.stranger, "10.0.0.0/8", NULL);
    OK(RtmDeleteRouteToDest(w.stranger, add_route(w.stranger, "10.0.0.0/8", NULL), NULL));
    DOUBTED(RtmDeregisterEntity(w.me),
            "RtmDeregisterEntity entity 10:1 left behind*: 2 routes, 1 next hop, 1 enumeration, 1 "
            "route list, 1 subscription, 1 lock");
    DOUBTED(RtmDeregisterEntity(w.stranger),
            "RtmDeregisterEntity the IPv4 table of instance 0 ends, and these were never released: "
            "1 entity reference (0x*<entity 10:1>), 1 destination reference (0x*<destination "
            "10.0.0.0/8>), 4 route references (such as 0x*<route 10.0.0.0/8>), 1 next hop "
            "reference (0x*<next hop 192.0.2.1 if 3>)");
}
