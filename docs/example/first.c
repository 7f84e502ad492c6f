#include <stdio.h>
#include <stdlib.h>

#include <rtmv2.h>

#define CHECK(call) check(call, #call)

static void check(DWORD result, const char *call)
{
    if (result == NO_ERROR)
        return;
    fprintf(stderr, "error %lu from %s\n", (unsigned long)result, call);
    exit(EXIT_FAILURE);
}

static RTM_ENTITY_HANDLE join(void)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = 14};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE self;

    CHECK(RtmRegisterEntity(&identity, NULL, NULL, FALSE, &profile, &self));
    return self;
}

static RTM_NEXTHOP_HANDLE add_hop(RTM_ENTITY_HANDLE self)
{
    RTM_NEXTHOP_INFO gateway = {.NextHopAddress = {AF_INET, 32, {192, 0, 2, 1}},
                                .InterfaceIndex = 1};
    RTM_NEXTHOP_HANDLE hop = NULL;

    CHECK(RtmAddNextHop(self, &gateway, &hop, NULL));
    return hop;
}

static void set_route(RTM_ENTITY_HANDLE self, RTM_ROUTE_HANDLE *route, RTM_NEXTHOP_HANDLE hop,
                      ULONG metric)
{
    RTM_NET_ADDRESS network = {AF_INET, 24, {198, 51, 100}};
    RTM_ROUTE_INFO info = {.Neighbour = hop,
                           .PrefInfo = {.Metric = metric, .Preference = 120},
                           .BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {hop}}};
    RTM_ROUTE_CHANGE_FLAGS flags = 0;

    CHECK(RtmAddRouteToDest(self, route, &network, &info, INFINITE, NULL, 0, NULL, &flags));
}

static void print(RTM_ENTITY_HANDLE self, const char *label, const RTM_DEST_INFO *dest)
{
    const UCHAR *bytes = dest->DestAddress.AddrBits;
    RTM_ROUTE_INFO best;

    CHECK(RtmGetRouteInfo(self, dest->ViewInfo[0].Route, &best, NULL));
    printf("%s %u.%u.%u.%u/%u, metric %lu\n", label, bytes[0], bytes[1], bytes[2], bytes[3],
           dest->DestAddress.NumBits, (unsigned long)best.PrefInfo.Metric);
    CHECK(RtmReleaseRouteInfo(self, &best));
}

static void look_up(RTM_ENTITY_HANDLE self, RTM_DEST_INFO *dest)
{
    RTM_NET_ADDRESS address = {AF_INET, 32, {198, 51, 100, 7}};

    CHECK(RtmGetMostSpecificDestination(self, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                        dest));
    print(self, "found", dest);
}

static RTM_NOTIFY_HANDLE watch(RTM_ENTITY_HANDLE self, RTM_DEST_HANDLE dest)
{
    const RTM_NOTIFY_FLAGS flags = RTM_CHANGE_TYPE_BEST | RTM_NOTIFY_ONLY_MARKED_DESTS;
    RTM_NOTIFY_HANDLE changes;

    CHECK(RtmRegisterForChangeNotification(self, RTM_VIEW_MASK_UCAST, flags, NULL, &changes));
    CHECK(RtmMarkDestForChangeNotification(self, changes, dest, TRUE));
    return changes;
}

static void get_changes(RTM_ENTITY_HANDLE self, RTM_NOTIFY_HANDLE changes)
{
    RTM_DEST_INFO dest;
    UINT count = 1;
    DWORD result;

    while ((result = RtmGetChangedDests(self, changes, &count, &dest)) == NO_ERROR) {
        print(self, "changed", &dest);
        CHECK(RtmReleaseChangedDests(self, changes, count, &dest));
    }
    if (result != ERROR_NO_MORE_ITEMS)
        check(result, "RtmGetChangedDests");
    puts("no more changes");
}

int main(void)
{
    RTM_ENTITY_HANDLE self = join();
    RTM_NEXTHOP_HANDLE hop = add_hop(self);
    RTM_ROUTE_HANDLE route = NULL;
    RTM_ROUTE_CHANGE_FLAGS flags;
    RTM_DEST_INFO dest;

    set_route(self, &route, hop, 5);
    look_up(self, &dest);
    RTM_NOTIFY_HANDLE changes = watch(self, dest.DestHandle);

    set_route(self, &route, hop, 2);
    get_changes(self, changes);

    set_route(self, &route, hop, 3);
    CHECK(RtmIgnoreChangedDests(self, changes, 1, &dest.DestHandle));
    get_changes(self, changes);

    CHECK(RtmReleaseDestInfo(self, &dest));
    CHECK(RtmDeregisterFromChangeNotification(self, changes));
    CHECK(RtmDeleteRouteToDest(self, route, &flags));
    CHECK(RtmDeleteNextHop(self, hop, NULL));
    CHECK(RtmDeregisterEntity(self));
    return EXIT_SUCCESS;
}
