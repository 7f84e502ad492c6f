/* Reads netlink's events, and passes each to those whom it concerns. */
#include "rtm-run/krt/events.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>

#include "rtm-run/netlink/objects.h"

enum {
    /* Some 10,000 events. Linux gives far less without CAP_NET_ADMIN in the initial namespace. */
    SOCKET_BYTES = 4 << 20,
};

static void take_event_in_our_place(struct events *events, const struct kroute *kroute, bool added)
{
    struct dest *dest = kroute_dest(kroute, events->params, events->rib);

    if (!dest)
        return;
    if (!dest->installed) {
        rib_forget_refusals(events->rib, dest);
    } else if (added) {
        dest_doubt(dest, DOUBT_CONFLICT);
        /* IPv6 has announced the foreign route with our next hops among its own. */
        if (kroute->prefix.family == FAMILY_IPV6 && foreign_is_followed(events->foreign))
            scan_request(&events->scans[FAMILY_IPV6], SCAN_FOREIGN);
    } else {
        dest_doubt(dest, DOUBT_LOST);
    }
    rib_enqueue(events->rib, dest, added ? QUEUE_CHANGES : QUEUE_REPAIRS);
}

static void note_table_subnet(const struct kroute *kroute, void *context)
{
    const struct events *events = context;

    if (kroute->table == events->params->table && nexthops_are_on_link(&kroute->nexthops))
        groups_note_table_subnet(events->groups, &kroute->prefix);
}

static void take_route_event(struct events *events, const struct nlmsghdr *message)
{
    const bool added = message->nlmsg_type == RTM_NEWROUTE;
    struct kroute kroute;

    if (!kroute_parse(message, &kroute))
        return;

    struct scan *scan = &events->scans[kroute.prefix.family];

    /* Only a dump of IPv6 can skip routes, since one of IPv4 goes on from the last address. */
    scan->disturbed |= kroute.prefix.family == FAMILY_IPV6;
    events->record_in_doubt |= kroute.table == KEPT_TABLE || kroute.table == KILL_SWITCH_TABLE;
    note_table_subnet(&kroute, events);
    for (uint32_t i = 0; nexthops_are_on_link(&kroute.nexthops) && i < kroute.nexthops.count; i++)
        subnets_add(&events->groups->changed, &kroute.prefix,
                    kroute.nexthops.at[i].interface_index);
    take_event_in_our_place(events, &kroute, added);
    overlays_note_route(events->overlays, &kroute);
    if (!foreign_is_followed(events->foreign) || is_protocol_of(events->params, kroute.protocol))
        return;
    if (added ? !foreign_add(events->foreign, &kroute, message->nlmsg_flags)
              : !foreign_delete(events->foreign, &kroute))
        scan_request(scan, SCAN_FOREIGN);
}

void events_take_link(struct events *events, const struct nlmsghdr *message)
{
    const struct link_change change = links_apply(events->links, message);

    if (!change.changed[FAMILY_IPV4] && !change.changed[FAMILY_IPV6])
        return;
    objects_forget();
    groups_note_link(events->groups, &change);
    overlays_note_link(events->overlays, change.index);
    if (change.dies_or_revives)
        overlays_note_deadness(events->overlays);
    if (change.address.length > 0) {
        subnets_add(&events->groups->changed, &change.address, change.index);
        if (prefix_equal(&change.address, &events->params->sources[change.address.family]))
            groups_note_all(events->groups, change.address.family, true);
    }
    for (enum family family = 0; foreign_is_followed(events->foreign) && family < FAMILY_COUNT;
         family++) {
        events->scans[family].disturbed |= change.changed[family];
        if (!foreign_note_link(events->foreign, family, &change))
            scan_request(&events->scans[family], SCAN_FOREIGN);
    }
}

static void doubt_foreign_paths(struct events *events)
{
    for (enum family family = 0; foreign_is_followed(events->foreign) && family < FAMILY_COUNT;
         family++) {
        struct scan *scan = &events->scans[family];

        scan->disturbed = true;
        if (foreign_has_silent_paths(events->foreign, family) || scan->phase == SCAN_DUMPING)
            scan_request(scan, SCAN_FOREIGN);
    }
}

/* The routes that used the nexthop object go or change, and no event says so. */
static void take_object_change(struct events *events)
{
    groups_note_link(events->groups, &(struct link_change){.removes_objects = true});
    doubt_foreign_paths(events);
}

static void take_settings(struct events *events, const struct nlmsghdr *message)
{
    if (!links_note_settings(events->links, message))
        return;
    overlays_note_deadness(events->overlays);
    doubt_foreign_paths(events);
}

static int take_event(const struct nlmsghdr *message, void *context)
{
    struct events *events = context;

    switch (message->nlmsg_type) {
    case RTM_NEWROUTE:
    case RTM_DELROUTE:
        take_route_event(events, message);
        break;
    case RTM_NEWLINK:
    case RTM_DELLINK:
    case RTM_NEWADDR:
    case RTM_DELADDR:
        events_take_link(events, message);
        break;
    case RTM_NEWNETCONF:
        take_settings(events, message);
        break;
    case RTM_DELNEXTHOP:
        objects_forget();
        take_object_change(events);
        break;
    case RTM_NEWNEXTHOP:
        if (objects_forget() && (message->nlmsg_flags & NLM_F_REPLACE))
            take_object_change(events);
        break;
    case RTM_NEWRULE:
    case RTM_DELRULE:
        events->policy->is_outdated = true;
        break;
    default:
        break;
    }
    return MNL_CB_OK;
}

/* Gives how many bytes it has read. */
static size_t read_events(struct events *events)
{
    size_t size = 0;

    events->is_current = false;
    while (size + RECEIVE_BYTES <= sizeof events->bytes && !events->is_current) {
        const ssize_t got = recv(mnl_socket_get_fd(events->socket), events->bytes + size,
                                 RECEIVE_BYTES, MSG_DONTWAIT);

        if (got >= 0)
            size += NLMSG_ALIGN((size_t)got);
        else if (errno == ENOBUFS)
            events->has_lost_events = true;
        else
            events->is_current = true;
    }
    return size;
}

/* Makes up for lost events. All earlier events must have been read, or they could undo a dump. */
static void recover(struct events *events)
{
    events->has_lost_events = false;
    events->record_in_doubt = true;
    netlink_await_changes();
    links_load(events->links);
    objects_forget();
    overlays_note_link(events->overlays, 0);
    overlays_note_deadness(events->overlays);
    events->policy->is_outdated = true;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct scan *scan = &events->scans[family];

        groups_note_all(events->groups, family, false);
        scan->disturbed = true;
        if (events->params->protocol != 0 && events->rib->journals[family].dest_count > 0)
            scan_request(scan, SCAN_ALL);
        else if (foreign_is_followed(events->foreign))
            scan_request(scan, SCAN_FOREIGN);
    }
}

/*
 * The kernel makes each piece of a dump as the one before it is read. So the events are read first,
 * and applied after the piece, which may be older than they are. The next piece is newer.
 */
void events_update(struct events *events)
{
    const size_t size = read_events(events);

    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_step(&events->scans[family]);
    mnl_cb_run(events->bytes, size, 0, 0, take_event, events);
    if (!events->is_current)
        return;
    if (events->has_lost_events)
        recover(events);
    if (policy_update(events->policy))
        overlays_note_rules(events->overlays);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_begin(&events->scans[family]);
}

uint64_t events_deadline(const struct events *events)
{
    if (!events->is_current || events->has_lost_events)
        return 0;
    return earlier(scan_deadline(&events->scans[FAMILY_IPV4]),
                   scan_deadline(&events->scans[FAMILY_IPV6]));
}

/* A disturbed scan repeats for as long as others change routes, so only the first is waited for. */
bool events_are_settled(const struct events *events)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct scan *scan = &events->scans[family];

        if (scan->repeats == 0 && (scan->due != SCAN_NOTHING || scan->phase == SCAN_DUMPING))
            return false;
    }
    return events->is_current && !events->has_lost_events;
}

/* Without this filter, the events for our own requests would crowd out those that matter. */
static void ignore_own_changes(int descriptor, const struct mnl_socket *requests)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ntohl(mnl_socket_get_portid(requests)), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
    };
    const struct sock_fprog filter = {COUNT_OF(steps), steps};

    if (setsockopt(descriptor, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) < 0)
        die("cannot filter the kernel's events: %s", last_error());
}

void events_start(struct events *events, const struct mnl_socket *requests)
{
    static const int size = SOCKET_BYTES;

    events->socket =
        netlink_open(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_IFADDR |
                     RTMGRP_IPV6_IFINFO | RTMGRP_IPV6_ROUTE | GROUP_BIT(RTNLGRP_NEXTHOP) |
                     GROUP_BIT(RTNLGRP_IPV4_NETCONF) | GROUP_BIT(RTNLGRP_IPV6_NETCONF) |
                     GROUP_BIT(RTNLGRP_IPV4_RULE) | GROUP_BIT(RTNLGRP_IPV6_RULE));

    const int descriptor = mnl_socket_get_fd(events->socket);

    if (setsockopt(descriptor, SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof size) != 0)
        setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &size, sizeof size);
    ignore_own_changes(descriptor, requests);
    links_load(events->links);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        events->scans[family] = (struct scan){events->foreign, events->params, .family = family};
        if (events->params->table != RT_TABLE_MAIN)
            for_each_route(family, events->params->table, note_table_subnet, events);
    }
}
