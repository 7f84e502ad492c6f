/* Reads the table's winning routes, applies split horizon, and sends (RFC 2453, section 3.10). */
#include "rip.h"

enum {
    SENT_PER_STEP = 200, /* 8 to 10 packets on each network */
    VISITED_PER_STEP = 4096,
    /* What RTM_IS_IMPORTED of rtmimport.h tests for. That header is not among MinGW's. */
    IMPORTED_INSTANCE_UPPER_HALF = 0xFFFE,
    MARK_ANNOUNCED = 0x10000, /* the bits below it hold the tag */
};

const struct recipients everyone = {.to = {RIP_GROUP, RIP_PORT}};

static enum source source_of(const RTM_ROUTE_INFO *route)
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
    /* After a crash, "rtm-run --keep" holds the routes that we had learned from neighbours. */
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

/* Other protocols' metrics mean nothing to RIP, so their routes start at us. */
static void read_route(RTM_ROUTE_INFO *route, struct announcement *announcement)
{
    announcement->preference = route->PrefInfo.Preference;
    announcement->hop_count = min(route->NextHopsList.NumNextHops, MAX_PATHS);
    for (size_t i = 0; i < announcement->hop_count; i++)
        announcement->hops[i] = hop_read(hops_of(route)[i]);

    if (announcement->source == SOURCE_RIP) {
        announcement->metric = route->PrefInfo.Metric;
        announcement->tag = PtrToUshort(route->EntitySpecificInfo);
    } else if (announcement->source == SOURCE_CONNECTED) {
        /* A subnet has its interface's cost, even if RIP does not run there. */
        const struct iface *iface = iface_find(announcement->hops[0].iface_index);

        announcement->metric =
            iface && iface->settings.cost ? iface->settings.cost : router.settings.iface.cost;
    } else {
        announcement->metric = 1;
    }
}

static struct announcement read_announcement(const RTM_DEST_INFO *record)
{
    struct announcement announcement = {.prefix = prefix_of(&record->DestAddress),
                                        .metric = RIP_INFINITY};
    RTM_ROUTE_HANDLE winner = record->ViewInfo[0].Route;

    if (!winner || !prefix_is_routable(announcement.prefix) ||
        RtmGetRouteInfo(table.entity, winner, table.route, NULL))
        return announcement;

    announcement.source = source_of(table.route);
    if (announcement.source & router.settings.sources)
        read_route(table.route, &announcement);
    RtmReleaseRouteInfo(table.entity, table.route);
    return announcement;
}

struct announcement announcement_of(struct prefix prefix)
{
    RTM_NET_ADDRESS address = net_address_of(prefix);
    RTM_DEST_INFO record;

    if (RtmGetExactMatchDestination(table.entity, &address, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                    &record))
        return (struct announcement){.prefix = prefix, .metric = RIP_INFINITY};
    const struct announcement announcement = read_announcement(&record);
    RtmReleaseDestInfo(table.entity, &record);
    return announcement;
}

/* The route's gateway on this network, or 0 if none of its paths leads there. */
static ip4_addr gateway_on(const struct network *network, const struct announcement *announcement)
{
    for (size_t i = 0; i < announcement->hop_count; i++) {
        const struct hop *hop = &announcement->hops[i];

        if (hop->iface_index == network->local.iface_index &&
            hop->gateway != network->local.address && network_reaches(network, hop->gateway))
            return hop->gateway;
    }
    return 0;
}

/* Neighbours need not be told of the subnet that they are on, nor a peer of its own address. */
static bool is_the_network(const struct binding *local, struct prefix prefix)
{
    if (prefix.length == 32)
        return prefix.address == local->peer;
    return prefix.address == local->subnet.address && prefix.length == local->subnet.length;
}

static void flush(struct network *network, struct endpoint to)
{
    if (network->unsent.count > 0)
        network_send(network, to, &network->unsent);
    network->unsent.count = 0;
}

static void add_entry(struct network *network, const struct recipients *recipients,
                      const struct announcement *announcement)
{
    if (is_the_network(&network->local, announcement->prefix) ||
        !settings_permit(&network->settings, FILTER_OUT, announcement->prefix))
        return;

    const ip4_addr gateway = gateway_on(network, announcement);
    struct entry entry = {
        .family = RIP_FAMILY_IP,
        .tag = announcement->tag,
        .address = announcement->prefix.address,
        .mask = mask_of_length(announcement->prefix.length),
        .metric = recipients->withdraw_all ? RIP_INFINITY : announcement->metric,
    };
    if (gateway != 0 && announcement->source == SOURCE_RIP)
        entry.metric = RIP_INFINITY; /* split horizon with poisoned reverse (section 3.4.3) */
    else if (announcement->source != SOURCE_CONNECTED)
        entry.next_hop = gateway; /* neighbours can go there directly (section 4.4) */

    network->unsent.entries[network->unsent.count++] = entry;
    if (network->unsent.count == packet_capacity(&network->settings.auth))
        flush(network, recipients->to);
}

/*
 * Our opaque pointer in a destination marks whether we have announced it as reachable, and with
 * which tag. Only such a destination needs a withdrawal, which matters when the table holds a
 * million of BGP's routes. Returns the old mark, and stores the new one if `replace` is set.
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

/* False if there is nothing to say of the destination. */
static bool announce(RTM_DEST_HANDLE destination, const struct recipients *recipients)
{
    RTM_DEST_INFO record;

    if (RtmGetDestInfo(table.entity, destination, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST, &record))
        return false;
    struct announcement announcement = read_announcement(&record);
    const bool last_withdrawal = !recipients->network && !record.ViewInfo[0].HoldRoute;
    RtmReleaseDestInfo(table.entity, &record);

    if (announcement.metric < RIP_INFINITY) {
        /* The hold-down is armed every time, because the end of one disarms the next. */
        RtmHoldDestination(table.entity, destination, RTM_VIEW_MASK_UCAST,
                           router.settings.garbage_ms);
        swap_mark(destination, true, MARK_ANNOUNCED | announcement.tag);
    } else {
        const ULONG mark = swap_mark(destination, last_withdrawal, 0);

        if (!(mark & MARK_ANNOUNCED))
            return false;
        announcement.tag = (uint16_t)mark;
    }
    for (struct network *network = router.networks; network; network = network->next) {
        if (recipients->network ? network == recipients->network
                                : network->settings.mode == MODE_ACTIVE)
            add_entry(network, recipients, &announcement);
    }
    return true;
}

/* False at the end of the walk, or of the changes. */
static bool announce_next(RTM_ENUM_HANDLE walk, const struct recipients *recipients, size_t *sent)
{
    RTM_DEST_INFO record;
    UINT count = 1;

    const DWORD status = walk ? RtmGetEnumDests(table.entity, walk, &count, &record)
                              : RtmGetChangedDests(table.entity, table.changes, &count, &record);
    if (table_delivered(status, count) == 0)
        return false;
    /*
     * What every network hears now needs no triggered update. The change is ignored before the
     * route is read, so that a change in between is sent twice instead of never.
     */
    if (walk && !recipients->network)
        RtmIgnoreChangedDests(table.entity, table.changes, 1, &record.DestHandle);
    *sent += announce(record.DestHandle, recipients);
    if (walk)
        RtmReleaseDests(table.entity, 1, &record);
    else
        RtmReleaseChangedDests(table.entity, table.changes, 1, &record);
    return true;
}

bool announce_step(RTM_ENUM_HANDLE walk, const struct recipients *recipients, size_t *sent)
{
    const size_t before = *sent;
    bool more = true;

    sequence_begin_burst();
    for (int i = 0; i < VISITED_PER_STEP && more; i++) {
        more = announce_next(walk, recipients, sent);
        /* A step for one network goes on until its last packet is full. */
        if (*sent - before >= SENT_PER_STEP &&
            !(recipients->network && recipients->network->unsent.count > 0))
            break;
    }
    /* An entry that waited for the next step might follow newer news of its destination. */
    for (struct network *network = router.networks; network; network = network->next)
        flush(network, recipients->to);
    return more;
}

void withdraw_all(struct network *network)
{
    const struct recipients recipients = {network, everyone.to, .withdraw_all = true};
    RTM_ENUM_HANDLE walk = network->settings.mode == MODE_ACTIVE ? walk_begin() : NULL;
    size_t sent = 0;

    while (walk && announce_step(walk, &recipients, &sent))
        Sleep(STEP_PAUSE_MS);
    walk_end(&walk);
}

void send_request(const struct network *network)
{
    struct packet request = {RIP_REQUEST, .count = 1, .entries = {{.metric = RIP_INFINITY}}};

    sequence_begin_burst();
    network_send(network, everyone.to, &request);
}
