/* Reads netlink's events, and passes each to those whom it concerns. */
#include "rtm-run/krt/events.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/rtnetlink.h>

#include "rtm-run/owner/lock.h"

enum {
    /* Some 10,000 events. Without the privilege in the first namespace, Linux gives far less. */
    SOCKET_BYTES = 4 << 20,
};

static void take_event_in_our_place(struct watch *watch, const struct kernel_route *route,
                                    bool added)
{
    struct entry *entry = kernel_route_entry(route, watch->placement, watch->rib);

    if (!entry)
        return;
    if (!entry->installed) {
        rib_forget_refusals(watch->rib, entry);
    } else if (added) {
        entry->in_conflict = true;
        /* Theirs was announced with our paths among its own. */
        watch->scans[FAMILY_IPV6].due |= watch->foreign && route->prefix.family == FAMILY_IPV6;
    } else {
        entry->in_doubt = true;
    }
    rib_enqueue(watch->rib, entry, added ? QUEUE_CHANGES : QUEUE_REPAIRS);
}

static void note_table_subnet(const struct watch *watch, const struct kernel_route *route)
{
    if (route->table == watch->placement->table && action_is_on_link(&route->action))
        links_note_table_subnet(watch->links, route->table, &route->prefix);
}

struct subnet_reader {
    struct message_visitor visitor;
    const struct watch *watch;
};

static void read_table_subnet(struct message_visitor *visitor, const struct nlmsghdr *message)
{
    struct kernel_route route;

    if (kernel_route_parse(message, &route))
        note_table_subnet(((struct subnet_reader *)visitor)->watch, &route);
}

static void load_table_subnets(const struct watch *watch)
{
    const uint32_t table = watch->placement->table;
    struct subnet_reader reader = {{read_table_subnet}, watch};

    for (enum family family = 0; table != RT_TABLE_MAIN && family < FAMILY_COUNT; family++)
        dump_whole((struct dump_subject){RTM_GETROUTE, socket_family(family), table},
                   &reader.visitor);
}

static void take_route_event(struct watch *watch, const struct nlmsghdr *message)
{
    const bool added = message->nlmsg_type == RTM_NEWROUTE;
    struct kernel_route route;

    if (!kernel_route_parse(message, &route))
        return;

    struct scan *scan = &watch->scans[route.prefix.family];

    /* A dump of IPv4 goes on by address, and skips nothing. */
    scan->disturbed |= route.prefix.family == FAMILY_IPV6;
    watch->marker_in_doubt |= route.table == MARKER_TABLE;
    note_table_subnet(watch, &route);
    for (uint32_t i = 0; action_is_on_link(&route.action) && i < route.action.path_count; i++)
        plans_note_subnet(watch->plans, &route.prefix, route.action.paths[i].interface_index);
    take_event_in_our_place(watch, &route, added);
    if (watch->foreign && !is_protocol_of(watch->placement, route.protocol))
        scan->due |= added ? !foreign_add(watch->foreign, &route, message->nlmsg_flags)
                           : !foreign_delete(watch->foreign, &route);
}

static void take_link_event(struct watch *watch, const struct nlmsghdr *message)
{
    const struct link_change change = links_apply(watch->links, message);

    if (!change.changed[FAMILY_IPV4] && !change.changed[FAMILY_IPV6])
        return;
    plans_note_link(watch->plans, &change);
    if (change.address.length > 0) {
        plans_note_subnet(watch->plans, &change.address, change.index);
        if (prefix_equal(&change.address, &watch->placement->sources[change.address.family]))
            plans_note_all(watch->plans, change.address.family, true);
    }
    for (enum family family = 0; watch->foreign && family < FAMILY_COUNT; family++) {
        watch->scans[family].disturbed |= change.changed[family];
        watch->scans[family].due |= !foreign_note_link(watch->foreign, family, &change);
    }
}

static void take_event(struct watch *watch, const struct nlmsghdr *message)
{
    switch (message->nlmsg_type) {
    case RTM_NEWROUTE:
    case RTM_DELROUTE:
        take_route_event(watch, message);
        break;
    case RTM_NEWLINK:
    case RTM_DELLINK:
    case RTM_NEWADDR:
    case RTM_DELADDR:
        take_link_event(watch, message);
        break;
    case RTM_NEWNETCONF:
        links_note_settings(watch->links, message);
        break;
    case RTM_DELNEXTHOP: /* the routes that used it go or shrink silently */
        plans_note_link(watch->plans, &(struct link_change){.removes_objects = true});
        for (enum family family = 0; watch->foreign && family < FAMILY_COUNT; family++) {
            watch->scans[family].disturbed = true;
            watch->scans[family].due |= watch->foreign->families[family].has_multipath ||
                                        watch->scans[family].phase == SCAN_DUMPING;
        }
        break;
    default:
        break;
    }
}

/* Gives their size. */
static int read_events(struct watch *watch)
{
    size_t size = 0;

    watch->is_current = false;
    while (size + RECEIVE_BYTES <= sizeof watch->bytes && !watch->is_current) {
        const ssize_t got = recv(mnl_socket_get_fd(watch->events), watch->bytes + size,
                                 RECEIVE_BYTES, MSG_DONTWAIT);

        if (got >= 0)
            size += NLMSG_ALIGN((size_t)got);
        else if (errno == ENOBUFS)
            watch->has_lost_events = true;
        else
            watch->is_current = true;
    }
    return (int)size;
}

/* Only once the events from before the loss are all read, since those must not undo a dump. */
static void recover(struct watch *watch)
{
    watch->has_lost_events = false;
    watch->marker_in_doubt = true;
    netlink_await_changes();
    links_load(watch->links);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct scan *scan = &watch->scans[family];
        const bool has_ours =
            watch->placement->protocol != 0 && watch->rib->journals[family].entry_count > 0;

        plans_note_all(watch->plans, family, false);
        scan->disturbed = true;
        scan->ours_due |= has_ours;
        scan->due |= has_ours || watch->foreign;
    }
}

/*
 * The kernel makes each piece of a dump as the one before it is read. So the events are read first,
 * and applied after that piece: it may be older than they are, but the next one is not.
 */
void watch_update(struct watch *watch)
{
    int size = read_events(watch);

    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_step(&watch->scans[family]);
    for (const struct nlmsghdr *message = (const struct nlmsghdr *)watch->bytes;
         mnl_nlmsg_ok(message, size); message = mnl_nlmsg_next(message, &size))
        take_event(watch, message);
    if (!watch->is_current)
        return;
    if (watch->has_lost_events)
        recover(watch);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_begin(&watch->scans[family]);
}

uint64_t watch_deadline(const struct watch *watch)
{
    if (!watch->is_current || watch->has_lost_events)
        return 0;
    return earlier(scan_deadline(&watch->scans[FAMILY_IPV4]),
                   scan_deadline(&watch->scans[FAMILY_IPV6]));
}

/* One that repeats may do so for as long as others keep changing routes. */
bool watch_is_settled(const struct watch *watch)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct scan *scan = &watch->scans[family];

        if (scan->repeats == 0 && (scan->due || scan->phase == SCAN_DUMPING))
            return false;
    }
    return watch->is_current && !watch->has_lost_events;
}

/* Without this filter, the events for our own requests would crowd out those that matter. */
static void ignore_own_changes(int events, const struct mnl_socket *requests)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ntohl(mnl_socket_get_portid(requests)), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
    };
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};

    if (setsockopt(events, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) < 0)
        die("cannot filter the kernel's events: %s", last_error());
}

void watch_start(struct watch *watch, const struct mnl_socket *requests)
{
    static const int size = SOCKET_BYTES;
    int groups[] = {RTNLGRP_NEXTHOP, RTNLGRP_IPV4_NETCONF, RTNLGRP_IPV6_NETCONF};

    watch->events = netlink_open(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV4_ROUTE |
                                 RTMGRP_IPV6_IFADDR | RTMGRP_IPV6_IFINFO | RTMGRP_IPV6_ROUTE);

    const int events = mnl_socket_get_fd(watch->events);

    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        mnl_socket_setsockopt(watch->events, NETLINK_ADD_MEMBERSHIP, &groups[i], sizeof *groups);
    if (setsockopt(events, SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof size) != 0)
        setsockopt(events, SOL_SOCKET, SO_RCVBUF, &size, sizeof size);
    ignore_own_changes(events, requests);
    links_load(watch->links);
    load_table_subnets(watch);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_init(&watch->scans[family], family, watch->rib, watch->foreign, watch->placement);
}
