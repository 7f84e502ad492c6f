/* Walks the table or its changes, and turns each destination's best route into an announcement. */
#include "announce.h"

#include "interface.h"
#include "router.h"

/* What RTM_IS_IMPORTED of rtmimport.h tests for, which is not among the stock headers. */
#define IMPORTED_INSTANCE_UPPER_HALF 0xFFFE

/* In our opaque pointer, beside the tag. */
#define ANNOUNCED 0x10000u

static Source source_of(const RTM_ROUTE_INFO *route)
{
    const USHORT never = RTM_ROUTE_FLAGS_MARTIAN | RTM_ROUTE_FLAGS_INACTIVE;
    RTM_ENTITY_INFO owner;

    if ((route->Flags & never) || RtmGetEntityInfo(table.entity, route->RouteOwner, &owner))
        return SOURCE_NONE;
    const ULONG protocol = owner.EntityId.EntityProtocolId;
    const bool imported = HIWORD(owner.EntityId.EntityInstanceId) == IMPORTED_INSTANCE_UPPER_HALF;
    RtmReleaseEntityInfo(table.entity, &owner);

    if (route->RouteOwner == table.entity)
        return SOURCE_RIP;
    /* After a crash, "rtm-run --keep" holds what we had learned. That does not start at us. */
    if (imported)
        return protocol == MS_IP_RIP ? SOURCE_NONE : SOURCE_IMPORTED;
    switch (protocol) {
    case PROTO_IP_LOCAL: /* the manager's other routes are to ourselves, and to broadcasts */
        return (route->Flags & RTM_ROUTE_FLAGS_LOCAL) ? SOURCE_CONNECTED : SOURCE_NONE;
    case PROTO_IP_NETMGMT:
    case PROTO_IP_NT_AUTOSTATIC:
    case PROTO_IP_NT_STATIC:
    case PROTO_IP_NT_STATIC_NON_DOD:
        return SOURCE_STATIC;
    default:
        return SOURCE_OTHER;
    }
}

/* Other protocols' metrics mean nothing here: their routes start at us. */
static void read_route(RTM_ROUTE_INFO *route, Announcement *announcement)
{
    announcement->preference = route->PrefInfo.Preference;
    announcement->hop_count = min(route->NextHopsList.NumNextHops, MAX_PATHS);
    for (size_t i = 0; i < announcement->hop_count; i++)
        announcement->hops[i] = table_read_hop(table_hops(route)[i]);

    if (announcement->source == SOURCE_RIP) {
        announcement->metric = route->PrefInfo.Metric;
        announcement->tag = PtrToUshort(route->EntitySpecificInfo);
    } else if (announcement->source == SOURCE_CONNECTED) {
        announcement->metric = interface_cost(announcement->hops[0].interface_index);
    } else {
        announcement->metric = 1;
    }
}

/* The metric is RIP_INFINITY if there is no best route, or it is not one that we pass on. */
static Announcement read_best_route(const RTM_DEST_INFO *record)
{
    Announcement announcement = {.destination = prefix_of(&record->DestAddress),
                                 .metric = RIP_INFINITY};
    RTM_ROUTE_HANDLE best = record->ViewInfo[0].Route;
    RTM_ROUTE_INFO *route = table.route;

    if (!best || !prefix_is_routable(announcement.destination) ||
        RtmGetRouteInfo(table.entity, best, route, NULL))
        return announcement;

    announcement.source = source_of(route);
    if (announcement.source & router.settings.sources)
        read_route(route, &announcement);
    RtmReleaseRouteInfo(table.entity, route);
    return announcement;
}

/*
 * Our opaque pointer in a destination records whether we have announced it as reachable, and with
 * which tag. Only such a destination needs a withdrawal, which matters when the table holds a
 * million of BGP's routes. Returns the record, and replaces it with MARK if REPLACE.
 */
static ULONG swap_mark(RTM_DEST_HANDLE destination, bool replace, ULONG mark)
{
    PVOID slot; /* the pointer's address, not its value */
    ULONG before = 0;

    if (RtmLockDestination(table.entity, destination, TRUE, TRUE))
        return 0;
    if (!RtmGetOpaqueInformationPointer(table.entity, destination, &slot)) {
        PVOID *stored = slot;

        before = PtrToUlong(*stored);
        if (replace)
            *stored = UlongToPtr(mark);
    }
    RtmLockDestination(table.entity, destination, TRUE, FALSE);
    return before;
}

static Progress announce_destination(RTM_DEST_HANDLE destination, AnnouncementSink *sink,
                                     const Recipients *recipients)
{
    RTM_DEST_INFO record;

    if (RtmGetDestInfo(table.entity, destination, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &record))
        return SAID_NOTHING;
    Announcement announcement = read_best_route(&record);
    const bool final_announcement = !recipients->link && !record.ViewInfo[0].HoldRoute;
    RtmReleaseDestInfo(table.entity, &record);

    if (announcement.metric < RIP_INFINITY) {
        /* Every time, because the end of one hold-down disarms the next. */
        RtmHoldDestination(table.entity, destination, RTM_VIEW_MASK_UCAST,
                           router.settings.garbage_ms);
        swap_mark(destination, true, ANNOUNCED | announcement.tag);
    } else {
        const ULONG mark = swap_mark(destination, final_announcement, 0);

        if (!(mark & ANNOUNCED))
            return SAID_NOTHING;
        announcement.tag = (uint16_t)mark;
    }
    sink(recipients, &announcement);
    return SAID_ONE;
}

RTM_ENUM_HANDLE announce_begin(void)
{
    RTM_ENUM_HANDLE cursor;

    /* Only "any view" includes what is held down. Its records then describe no view at all. */
    const DWORD error = RtmCreateDestEnum(table.entity, RTM_VIEW_MASK_ANY, RTM_ENUM_START, NULL,
                                          RTM_BEST_PROTOCOL, &cursor);
    return error ? NULL : cursor;
}

Progress announce_next(RTM_ENUM_HANDLE cursor, AnnouncementSink *sink, const Recipients *recipients)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    const DWORD status = RtmGetEnumDests(table.entity, cursor, &count, &record);
    if (table_delivered(status, count) == 0)
        return AT_THE_END;
    /*
     * What every link hears now needs no triggered update. The change is ignored before the route
     * is read, so that one in between is sent twice instead of never.
     */
    if (!recipients->link)
        RtmIgnoreChangedDests(table.entity, table.changes, 1, &record.DestHandle);
    const Progress progress = announce_destination(record.DestHandle, sink, recipients);
    RtmReleaseDests(table.entity, 1, &record);
    return progress;
}

void announce_end(RTM_ENUM_HANDLE *cursor)
{
    if (*cursor)
        RtmDeleteEnumHandle(table.entity, *cursor);
    *cursor = NULL;
}

Progress announce_next_change(AnnouncementSink *sink, const Recipients *recipients)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    const DWORD status = RtmGetChangedDests(table.entity, table.changes, &count, &record);
    if (table_delivered(status, count) == 0)
        return AT_THE_END;
    const Progress progress = announce_destination(record.DestHandle, sink, recipients);
    RtmReleaseChangedDests(table.entity, table.changes, 1, &record);
    return progress;
}

Announcement announcement_of(Prefix destination)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_DEST_INFO record;

    if (RtmGetExactMatchDestination(table.entity, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                    &record))
        return (Announcement){.destination = destination, .metric = RIP_INFINITY};
    const Announcement announcement = read_best_route(&record);
    RtmReleaseDestInfo(table.entity, &record);
    return announcement;
}

/* Only the manager knows it, and a reload may change it. */
static ULONG own_preference(Prefix destination)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_ROUTE_INFO route = {.Flags = RTM_ROUTE_FLAGS_REMOTE, .BelongsToViews = RTM_VIEW_MASK_UCAST};

    router.manager.ValidateRoute(MS_IP_RIP, &route, &address);
    return route.PrefInfo.Preference;
}

uint32_t originated_metric(Prefix destination)
{
    const Announcement announcement = announcement_of(destination);

    if (announcement.source == SOURCE_RIP || announcement.metric == RIP_INFINITY)
        return RIP_INFINITY;
    return announcement.preference < own_preference(destination) ? announcement.metric
                                                                 : RIP_INFINITY;
}
