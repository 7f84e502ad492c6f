/* Walks the table or its changes, and turns each destination's best route into an announcement. */
#include "announce.h"

#include "router.h"
#include "table.h"

/* What RTM_IS_IMPORTED of rtmimport.h tests for, which is not among the stock headers. */
#define IMPORTED_INSTANCE_UPPER_HALF 0xFFFE

/* A record's size depends on the views asked for, so a batch is not an array of RTM_DEST_INFO. We
 * never ask for more than the one view that the structure has room for. */
typedef union {
    RTM_DEST_INFO first;
    BYTE bytes[TABLE_MAX_BATCH * sizeof(RTM_DEST_INFO)];
} Batch;

static RTM_DEST_HANDLE destination_in(const Batch *batch, UINT views, UINT index)
{
    return ((const RTM_DEST_INFO *)&batch->bytes[index * RTM_SIZE_OF_DEST_INFO(views)])->DestHandle;
}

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
    if (imported)
        return SOURCE_IMPORTED;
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

static void read_hop(RTM_NEXTHOP_HANDLE handle, Announcement *announcement)
{
    RTM_NEXTHOP_INFO hop;

    if (RtmGetNextHopInfo(table.entity, handle, &hop))
        return;
    announcement->interface_index = hop.InterfaceIndex;
    announcement->gateway = prefix_of(&hop.NextHopAddress).address;
    RtmReleaseNextHopInfo(table.entity, &hop);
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
    if (announcement.source & router.settings.sources) {
        const bool learned = announcement.source == SOURCE_RIP;

        /* Other protocols' metrics mean nothing here: their routes start at us. */
        announcement.metric = learned ? route->PrefInfo.Metric : 1;
        announcement.tag = learned ? PtrToUshort(route->EntitySpecificInfo) : 0;
        if (route->NextHopsList.NumNextHops > 0)
            read_hop(route->NextHopsList.NextHops[0], &announcement);
    }
    RtmReleaseRouteInfo(table.entity, route);
    return announcement;
}

/*
 * Our opaque pointer in a destination records whether we have announced it as reachable. Only such
 * a destination needs a withdrawal, which matters when the table holds a million of BGP's routes.
 * Sets the record if SET, else clears it if CLEAR, and returns what it was.
 */
static bool swap_announced(RTM_DEST_HANDLE destination, bool set, bool clear)
{
    PVOID slot; /* the pointer's address, not its value */
    bool announced = false;

    if (RtmLockDestination(table.entity, destination, TRUE, TRUE))
        return false;
    if (!RtmGetOpaqueInformationPointer(table.entity, destination, &slot)) {
        PVOID *mark = slot;

        announced = *mark != NULL;
        if (set || clear)
            *mark = set ? &router : NULL;
    }
    RtmLockDestination(table.entity, destination, TRUE, FALSE);
    return announced;
}

/* Returns whether there was anything to say. */
static bool announce_destination(RTM_DEST_HANDLE destination, AnnouncementSink *sink,
                                 const Recipients *recipients)
{
    RTM_DEST_INFO record;

    if (RtmGetDestInfo(table.entity, destination, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &record))
        return false;
    const Announcement announcement = read_best_route(&record);
    const bool reachable = announcement.metric < RIP_INFINITY;
    const bool final_announcement = !recipients->link && !record.ViewInfo[0].HoldRoute;
    RtmReleaseDestInfo(table.entity, &record);

    /* Every time, because the end of one hold-down disarms the next. */
    if (reachable)
        RtmHoldDestination(table.entity, destination, RTM_VIEW_MASK_UCAST,
                           router.settings.garbage_ms);

    const bool announced_before = swap_announced(destination, reachable, final_announcement);
    if (reachable || announced_before)
        sink(recipients, &announcement);
    return reachable || announced_before;
}

void announce_all(AnnouncementSink *sink, const Recipients *recipients)
{
    RTM_ENUM_HANDLE cursor;
    Batch batch;
    DWORD status;

    /* Only "any view" includes what is held down. Its records then describe no view at all. */
    if (RtmCreateDestEnum(table.entity, RTM_VIEW_MASK_ANY, RTM_ENUM_START, NULL, RTM_BEST_PROTOCOL,
                          &cursor))
        return;
    do {
        UINT count = table.batch;

        status = RtmGetEnumDests(table.entity, cursor, &count, &batch.first);
        count = table_delivered(status, count);
        for (UINT i = 0; i < count; i++) {
            RTM_DEST_HANDLE destination = destination_in(&batch, 0, i);

            /*
             * What every link hears now needs no triggered update. The change is ignored before the
             * route is read, so that one in between is sent twice instead of never.
             */
            if (!recipients->link)
                RtmIgnoreChangedDests(table.entity, table.changes, 1, &destination);
            announce_destination(destination, sink, recipients);
        }
        RtmReleaseDests(table.entity, count, &batch.first);
    } while (status == NO_ERROR);
    RtmDeleteEnumHandle(table.entity, cursor);
}

bool announce_changes(AnnouncementSink *sink, const Recipients *everyone)
{
    bool any = false;
    Batch batch;
    DWORD status;

    do {
        UINT count = table.batch;

        status = RtmGetChangedDests(table.entity, table.changes, &count, &batch.first);
        count = table_delivered(status, count);
        for (UINT i = 0; i < count; i++)
            any |= announce_destination(destination_in(&batch, 1, i), sink, everyone);
        RtmReleaseChangedDests(table.entity, table.changes, count, &batch.first);
    } while (status == NO_ERROR);
    return any;
}

uint32_t announced_metric(Prefix destination)
{
    RTM_NET_ADDRESS address = net_address_of(destination);
    RTM_DEST_INFO record;

    if (RtmGetExactMatchDestination(table.entity, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                    &record))
        return RIP_INFINITY;
    const uint32_t metric = read_best_route(&record).metric;
    RtmReleaseDestInfo(table.entity, &record);
    return metric;
}
