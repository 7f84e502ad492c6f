/* Each kind of refusal names its argument and its cause. */
#include "api/debug/scenario.h"

#define BAD_HANDLE(call, pattern) REFUSED(ERROR_INVALID_HANDLE, call, pattern)
#define BAD_PARAMETER(call, pattern) REFUSED(ERROR_INVALID_PARAMETER, call, pattern)

static DWORD describe(RTM_ENTITY_HANDLE caller, RTM_DEST_HANDLE dest)
{
    union dest_buffer buffer;

    return RtmGetDestInfo(caller, dest, 0, RTM_VIEW_MASK_UCAST, &buffer.info);
}

static void wrong_handles(struct world *w)
{
    RTM_ENTITY_HANDLE other = enter(7, AF_INET6, 10, NULL);
    RTM_ROUTE_HANDLE abroad = add_route(other, "2001:db8::/32", NULL);
    RTM_VIEW_SET views;

    BAD_HANDLE(describe(NULL, w->dest), "RtmGetDestInfo RtmRegHandle is NULL");
    BAD_HANDLE(describe(w->hop, w->dest),
               "RtmGetDestInfo RtmRegHandle 0x*<next hop> is a next hop, not an entity");
    BAD_HANDLE(describe(w->me, w->route),
               "RtmGetDestInfo DestHandle 0x*<route 10.0.0.0/8> is a route, not a destination");
    BAD_HANDLE(describe(w->me, (HANDLE)0x1234), "RtmGetDestInfo DestHandle 0x1234 is not a handle");
    BAD_HANDLE(describe(w->me, &w->dest),
               "*DestHandle 0x* is not a handle, but the address of one");
    if (sizeof(HANDLE) > sizeof(uint32_t))
        BAD_HANDLE(describe(w->me, (HANDLE)((uintptr_t)w->dest & UINT32_MAX)),
                   "*DestHandle*cut to 32 bits");
    BAD_HANDLE(RtmIsBestRoute(w->me, abroad, &views),
               "RtmIsBestRoute RouteHandle * belongs to the IPv6 table of instance 7, not to the "
               "IPv4 table of instance 0");
    OK(RtmDeleteRouteToDest(other, abroad, NULL));
    BAD_HANDLE(RtmIsBestRoute(other, abroad, &views),
               "*RouteHandle * was already deleted and released");
    OK(RtmDeregisterEntity(other));
    BAD_HANDLE(RtmIsBestRoute(w->me, abroad, &views),
               "*RouteHandle * belongs to a table that has ended");
    BAD_HANDLE(RtmDeregisterEntity(other),
               "RtmDeregisterEntity RtmRegHandle * was already deregistered");
    REFUSED(ERROR_ACCESS_DENIED, RtmDeleteRouteToDest(w->stranger, w->route, NULL),
            "RtmDeleteRouteToDest RouteHandle * belongs to another entity, 10:1, not to the "
            "caller, 20:1");
}

static void wrong_releases(struct world *w)
{
    RTM_ROUTE_HANDLE route = add_route(w->me, "172.16.0.0/12", w->hop);
    HANDLE handles[] = {route, NULL, route};
    RTM_ROUTE_INFO info = {.RouteOwner = w->hop};
    RTM_NEXTHOP_INFO hop_info = {.RemoteNextHop = w->hop};
    union dest_buffer found;

    BAD_HANDLE(RtmReleaseRoutes(w->me, 3, handles),
               "RtmReleaseRoutes RouteHandles[2] *<route 172.16.0.0/12> was already released*");
    BAD_HANDLE(RtmReleaseRoutes(w->me, 1, &handles[1]), "*RouteHandles holds nothing but NULL");
    BAD_PARAMETER(RtmReleaseRoutes(w->me, 2, NULL), "*RouteHandles is NULL, though NumRoutes is 2");
    BAD_HANDLE(RtmReferenceHandles(w->me, 2, handles), "RtmReferenceHandles RtmHandles[1] is NULL");
    BAD_HANDLE(RtmReleaseRouteInfo(w->me, &info),
               "*RouteInfo->RouteOwner * is a next hop, not an entity");
    BAD_HANDLE(RtmReleaseNextHopInfo(w->me, &hop_info),
               "*NextHopInfo->RemoteNextHop * not a destination");

    /* The first of these ceases to exist in the call, but the second is at fault. */
    OK(RtmReferenceHandles(w->me, 1, &route));
    OK(RtmGetExactMatchDestination(w->me, net("172.16.0.0/12"), 0, RTM_VIEW_MASK_ANY, &found.info));
    OK(RtmReferenceHandles(w->me, 1, &route));
    OK(RtmDeleteRouteToDest(w->me, route, NULL));
    REFUSED(ERROR_NOT_FOUND, RtmDeleteRouteToDest(w->me, route, NULL),
            "*RouteHandle * was already deleted, or has expired");
    handles[1] = w->dest;
    BAD_HANDLE(RtmReleaseRoutes(w->me, 2, handles),
               "*RouteHandles[1] * is a destination, not a route");
    OK(RtmReleaseDestInfo(w->me, &found.info));
    BAD_HANDLE(RtmReleaseDestInfo(w->me, &found.info),
               "RtmReleaseDestInfo DestInfo->DestHandle * was already released");
    found = w->found;
    found.info.NumberOfViews = 3;
    BAD_PARAMETER(RtmReleaseDests(w->me, 1, &found.info), "*DestInfos[0].NumberOfViews is 3*");
    found.info = (RTM_DEST_INFO){.NumberOfViews = 1, .ViewInfo = {{.Owner = w->stranger}}};
    BAD_HANDLE(RtmReleaseDests(w->me, 1, &found.info),
               "*DestInfos[0].ViewInfo[0].Owner *<entity 20:1> was already released*");
}

static void wrong_routes(struct world *w)
{
    RTM_ROUTE_INFO info = route_via(w->hop);
    RTM_NET_ADDRESS nowhere = {0};

    BAD_PARAMETER(try_route(w->stranger, "10.0.0.0/8", &info),
                  "RtmAddRouteToDest RouteInfo->NextHopsList.NextHops[0] 0x*<next hop 192.0.2.1 if "
                  "3> belongs to another entity, 10:1*");
    BAD_PARAMETER(try_route(w->me, "10.0.0.0/33", &info), "*DestAddress has NumBits 33*");
    BAD_PARAMETER(
        try_route(w->me, "2001:db8::/32", &info),
        "*DestAddress 2001:db8::/32 is AF_INET6, but the caller registered with the IPv4 table*");
    BAD_PARAMETER(RtmAddRouteToDest(w->me, NULL, &nowhere, &info, INFINITE, NULL, 0, NULL, NULL),
                  "*DestAddress has AddressFamily 0*");
    BAD_PARAMETER(RtmAddRouteToDest(w->me, NULL, NULL, &info, INFINITE, NULL, 0, NULL, NULL),
                  "*DestAddress is NULL");
    BAD_PARAMETER(RtmAddRouteToDest(w->me, &w->route, NULL, NULL, INFINITE, NULL, 0, NULL, NULL),
                  "*RouteInfo is NULL");
    /* A refusal is not joined by doubts about the rest. */
    info.BelongsToViews = 5;
    BAD_PARAMETER(try_route(w->me, "10.0.0.1/8", &info), "*RouteInfo->BelongsToViews UCAST|0x4*");
    info.Neighbour = w->dest;
    BAD_HANDLE(try_route(w->me, "10.0.0.0/8", &info), "*RouteInfo->Neighbour * not a next hop");
    BAD_HANDLE(
        RtmGetExactMatchRoute(w->me, net("10.0.0.0/8"), RTM_MATCH_NEIGHBOUR, &info, 0, 0, NULL),
        "RtmGetExactMatchRoute RouteInfo->Neighbour * not a next hop");
    info = route_via(w->hop);
    info.NextHopsList.NumNextHops = 9;
    BAD_PARAMETER(try_route(w->me, "10.0.0.0/8", &info), "*NumNextHops is 9, over the limit of 8*");
}

static void wrong_enumerations(struct world *w)
{
    RTM_ENUM_HANDLE cursor;
    HANDLE item;
    UINT count = 1;

    REFUSED(ERROR_NOT_SUPPORTED, RtmCreateDestEnum(w->me, 8, 0, NULL, 0, &cursor),
            "RtmCreateDestEnum TargetViews 0x8 has a view that does not exist*");
    BAD_PARAMETER(RtmCreateNextHopEnum(w->me, 3, NULL, &cursor),
                  "*EnumFlags has both NEXT and RANGE");
    BAD_PARAMETER(RtmCreateDestEnum(w->me, 1, RTM_ENUM_RANGE, NULL, 0, &cursor),
                  "*NetAddress is NULL");
    BAD_PARAMETER(RtmCreateRouteEnum(w->me, NULL, 1, 0, NULL, RTM_MATCH_PREF, NULL, 0, &cursor),
                  "*CriteriaRoute is NULL, though MatchingFlags*");
    OK(RtmCreateNextHopEnum(w->me, RTM_ENUM_START, NULL, &cursor));
    BAD_HANDLE(
        RtmGetEnumRoutes(w->me, cursor, &count, &item),
        "RtmGetEnumRoutes EnumHandle * enumerates next hops, and is read with RtmGetEnumNextHops");
    BAD_PARAMETER(RtmGetEnumNextHops(w->me, cursor, &count, &item), "*NumNextHops is 0*");
    count = 65;
    BAD_PARAMETER(RtmGetEnumNextHops(w->me, cursor, &count, &item), "*NumNextHops is 65*(64)");
    BAD_HANDLE(RtmDeleteEnumHandle(w->stranger, cursor),
               "*EnumHandle * belongs to another entity*");
    BAD_HANDLE(RtmReferenceHandles(w->me, 1, &cursor),
               "* is an enumeration, which has no references");
    OK(RtmDeleteEnumHandle(w->me, cursor));
    BAD_HANDLE(RtmDeleteEnumHandle(w->me, cursor), "*EnumHandle * was already deleted");
    BAD_HANDLE(RtmInsertInRouteList(w->stranger, NULL, 1, &w->route),
               "*RouteHandles[0] * belongs to another entity*");
}

static void wrong_locks_and_values(struct world *w)
{
    RTM_ROUTE_INFO *edited;
    PVOID slot;
    IN6_ADDR address = {0};

    REFUSED(ERROR_NOT_LOCKED, RtmLockDestination(w->me, w->dest, TRUE, FALSE),
            "RtmLockDestination DestHandle: destination 10.0.0.0/8 is not locked");
    OK(RtmLockRoute(w->me, w->route, FALSE, TRUE, NULL));
    REFUSED(ERROR_NOT_LOCKED,
            RtmUpdateAndUnlockRoute(w->me, w->route, INFINITE, NULL, 0, NULL, NULL),
            "* is locked shared, not exclusive");
    OK(RtmLockRoute(w->me, w->route, FALSE, FALSE, NULL));
    OK(RtmLockRoute(w->me, w->route, TRUE, TRUE, &edited));
    edited->BelongsToViews = 4;
    BAD_PARAMETER(RtmUpdateAndUnlockRoute(w->me, w->route, INFINITE, NULL, 0, NULL, NULL),
                  "*the edited route's BelongsToViews 0x4*");
    DOUBTED(RtmLockRoute(w->me, w->route, TRUE, FALSE, NULL),
            "RtmLockRoute all edits are undone, since *BelongsToViews 0x4*");

    REFUSED(ERROR_NOT_FOUND, RtmGetOpaqueInformationPointer(w->me, w->dest, &slot),
            "*registered with ReserveOpaquePointer FALSE");
    BAD_PARAMETER(RtmHoldDestination(w->me, w->dest, 1, 0), "RtmHoldDestination HoldTime is 0");
    BAD_PARAMETER(RtmBlockMethods(w->me, NULL, 0, 2), "RtmBlockMethods BlockingFlag 2 *");
    BAD_PARAMETER(RtmRegisterForChangeNotification(w->me, 1, 0, NULL, &slot),
                  "*NotifyFlags 0x0 asks for no type of change");
    BAD_PARAMETER(RtmConvertIpv6AddressAndLengthToNetAddress(net("::/0"), address, 129, 16),
                  "*Length is 129*");
    BAD_PARAMETER(RtmConvertIpv6AddressAndLengthToNetAddress(net("::/0"), address, 0, 4),
                  "*AddressSize is 4*");
    BAD_PARAMETER(RtmConvertNetAddressToIpv6AddressAndLength(net("::/0"), &address, NULL, 16),
                  "* Length is NULL");
}

static DWORD try_entity(RTM_ENTITY_INFO info, RTM_ENTITY_EXPORT_METHODS *methods, BOOL opaque,
                        RTM_ENTITY_HANDLE *entity)
{
    RTM_REGN_PROFILE profile;

    return RtmRegisterEntity(&info, methods, NULL, opaque, &profile, entity);
}

static void limits(struct world *w)
{
    RTM_ENTITY_EXPORT_METHODS methods = {.NumMethods = 33};
    HANDLE handles[33];

    BAD_PARAMETER(try_entity(entity_info(0, 99, 1), NULL, FALSE, handles),
                  "RtmRegisterEntity RtmEntityInfo->AddressFamily is 99*");
    BAD_PARAMETER(try_entity(entity_info(0, AF_INET, 1), &methods, FALSE, handles),
                  "*NumMethods is 33, over the limit of 32*");
    REFUSED(ERROR_ALREADY_EXISTS, try_entity(entity_info(0, AF_INET, 20), NULL, FALSE, handles),
            "*EntityId 20:1 is already registered*");
    for (ULONG i = 0; i < 16; i++)
        OK(try_entity(entity_info(0, AF_INET, 100 + i), NULL, TRUE, &handles[i]));
    REFUSED(ERROR_NO_SYSTEM_RESOURCES,
            try_entity(entity_info(0, AF_INET, 1), NULL, TRUE, &handles[16]),
            "*all 16 opaque slots*");
    for (ULONG i = 0; i < 16; i++)
        OK(RtmDeregisterEntity(handles[i]));
    for (ULONG i = 0; i < 32; i++)
        OK(RtmRegisterForChangeNotification(w->me, 1, RTM_CHANGE_TYPE_ALL, NULL, &handles[i]));
    REFUSED(ERROR_NO_SYSTEM_RESOURCES,
            RtmRegisterForChangeNotification(w->me, 1, RTM_CHANGE_TYPE_ALL, NULL, &handles[32]),
            "*limit of 32 subscriptions");
    for (ULONG i = 0; i < 32; i++)
        OK(RtmDeregisterFromChangeNotification(w->me, handles[i]));
}

void refusals(void)
{
    struct world world = world_begin();

    wrong_handles(&world);
    wrong_releases(&world);
    wrong_routes(&world);
    wrong_enumerations(&world);
    wrong_locks_and_values(&world);
    limits(&world);
    world_end(&world);
}
