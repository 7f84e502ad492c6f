/*
 * Follows one destination, as a protocol follows the route to its peer. A second entity plays the
 * protocol that provides the routes. Builds unchanged for Windows and natively.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <rtmv2.h>

static atomic_uint changes_heard;

static void check(DWORD result, const char *call)
{
    if (result == NO_ERROR)
        return;
    fprintf(stderr, "%s failed with error %lu\n", call, (unsigned long)result);
    exit(EXIT_FAILURE);
}

static void describe(RTM_ENTITY_HANDLE self, const RTM_DEST_INFO *dest)
{
    const UCHAR *bytes = dest->DestAddress.AddrBits;
    /* These routes have one next hop. For more, allocate with RTM_SIZE_OF_ROUTE_INFO. */
    RTM_ROUTE_INFO route;

    printf("%u.%u.%u.%u/%u: ", bytes[0], bytes[1], bytes[2], bytes[3], dest->DestAddress.NumBits);
    if (!dest->ViewInfo[0].Route) {
        puts("unreachable");
        return;
    }
    check(RtmGetRouteInfo(self, dest->ViewInfo[0].Route, &route, NULL), "RtmGetRouteInfo");
    printf("metric %lu\n", (unsigned long)route.PrefInfo.Metric);
    RtmReleaseRouteInfo(self, &route);
}

/* Runs on one of the library's threads. It says only that something changed: we fetch what. */
static DWORD WINAPI on_event(RTM_ENTITY_HANDLE self, RTM_EVENT_TYPE type, PVOID subscription,
                             PVOID context)
{
    RTM_DEST_INFO dest;
    UINT count = 1;

    (void)context;
    if (type != RTM_CHANGE_NOTIFICATION)
        return ERROR_NOT_SUPPORTED;
    for (; RtmGetChangedDests(self, subscription, &count, &dest) == NO_ERROR; count = 1) {
        describe(self, &dest);
        RtmReleaseChangedDests(self, subscription, 1, &dest);
        changes_heard++;
    }
    return NO_ERROR;
}

static void await_changes(unsigned count)
{
    while (changes_heard < count) {
#ifdef _WIN32
        Sleep(1);
#else
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
#endif
    }
}

static RTM_ENTITY_HANDLE join(ULONG protocol, RTM_EVENT_CALLBACK callback)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = protocol};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity;

    check(RtmRegisterEntity(&identity, NULL, callback, FALSE, &profile, &entity),
          "RtmRegisterEntity");
    return entity;
}

/* Adds a route, or updates the one that this entity has there through the same neighbour. */
static void announce(RTM_ENTITY_HANDLE self, RTM_NEXTHOP_HANDLE hop, RTM_NET_ADDRESS network,
                     ULONG metric)
{
    RTM_ROUTE_INFO route = {.Neighbour = hop,
                            .PrefInfo = {.Metric = metric, .Preference = 120},
                            .BelongsToViews = RTM_VIEW_MASK_UCAST,
                            .NextHopsList = {1, {hop}}};
    RTM_ROUTE_CHANGE_FLAGS flags = 0;

    check(RtmAddRouteToDest(self, NULL, &network, &route, INFINITE, NULL, 0, NULL, &flags),
          "RtmAddRouteToDest");
}

/* Marks the destination that covers the address. */
static void follow(RTM_ENTITY_HANDLE self, RTM_NET_ADDRESS address)
{
    RTM_NOTIFY_HANDLE subscription;
    RTM_DEST_INFO dest;

    check(RtmRegisterForChangeNotification(self, RTM_VIEW_MASK_UCAST,
                                           RTM_CHANGE_TYPE_BEST | RTM_NOTIFY_ONLY_MARKED_DESTS,
                                           NULL, &subscription),
          "RtmRegisterForChangeNotification");
    check(RtmGetMostSpecificDestination(self, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                        &dest),
          "RtmGetMostSpecificDestination");
    check(RtmMarkDestForChangeNotification(self, subscription, dest.DestHandle, TRUE),
          "RtmMarkDestForChangeNotification");
    describe(self, &dest);
    RtmReleaseDestInfo(self, &dest);
}

int main(void)
{
    const RTM_NET_ADDRESS followed = {AF_INET, 24, {198, 51, 100}};
    const RTM_NET_ADDRESS other = {AF_INET, 24, {203, 0, 113}};
    RTM_NEXTHOP_INFO gateway = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 1}},
                                .InterfaceIndex = 1};
    RTM_ENTITY_HANDLE provider = join(8, NULL);
    RTM_ENTITY_HANDLE follower = join(14, on_event);
    RTM_NEXTHOP_HANDLE hop = NULL;

    check(RtmAddNextHop(provider, &gateway, &hop, NULL), "RtmAddNextHop");
    announce(provider, hop, followed, 5);
    follow(follower, (RTM_NET_ADDRESS){AF_INET, 32, {198, 51, 100, 7}});

    announce(provider, hop, other, 1); /* not marked, so not heard of */
    announce(provider, hop, followed, 2);
    await_changes(1);

    RtmReleaseNextHops(provider, 1, &hop);
    RtmDeregisterEntity(provider); /* its routes go with it */
    await_changes(2);

    RtmDeregisterEntity(follower);
    return EXIT_SUCCESS;
}
