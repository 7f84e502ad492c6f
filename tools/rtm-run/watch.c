/* Netlink events set a flag that a scan or a retry is due, and the work is done after a pause. */
#include "watch.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/rtnetlink.h>
#include <net/if.h>

enum {
    EVENTS_PER_TURN = 1024,
    REST_FACTOR = 4,
    LEAST_REST_MS = 20,
};

/* The entry that stands, or would stand, where this route does. */
static struct entry *entry_at(const struct watch *watch, const struct kernel_route *route)
{
    if (route->placement.table != watch->placement.table ||
        route->placement.metric != metric_in_kernel(watch->placement.metric, &route->prefix))
        return NULL;
    return rib_find(watch->rib, &route->prefix);
}

static bool is_ours(const struct watch *watch, const struct kernel_route *route)
{
    return route->placement.protocol == watch->placement.protocol;
}

static void note_conflict(struct watch *watch, struct entry *entry)
{
    entry->in_conflict = true;
    rib_enqueue(watch->rib, entry);
}

static void retry(struct watch *watch, struct entry *entry)
{
    if (entry->refused || entry->paths_tried > 0)
        rib_retry(watch->rib, entry);
}

static void note_scanned_route(struct route_visitor *visitor, const struct kernel_route *route)
{
    struct watch *watch = (struct watch *)visitor;
    struct entry *entry = entry_at(watch, route);

    if (!entry || !entry->installed)
        return;
    if (is_ours(watch, route))
        entry->seen = true;
    else
        note_conflict(watch, entry);
}

static void finish_scan(struct watch *watch, struct entry *entry)
{
    const bool multipath = entry->candidates && entry->candidates->action->path_count > 1;

    /* One that was not seen may be hidden among another's paths, so it is deleted first. */
    if (entry->installed && !entry->seen) {
        note_conflict(watch, entry);
    } else if (multipath) {
        entry->must_replace = true;
        rib_enqueue(watch->rib, entry);
    }
    entry->seen = false;
}

static void scan_and_retry(struct watch *watch)
{
    const uint64_t start = now_ms();

    if (watch->scan_due && watch->rib->entry_count > 0) {
        /* A link's loss is announced before its routes have gone. */
        netlink_probe(watch->requests, watch->placement.protocol);
        kernel_routes_dump(watch->requests, &watch->scanner);
    }
    for (struct entry *entry = NULL; (entry = rib_next(watch->rib, entry)) != NULL;) {
        if (watch->scan_due)
            finish_scan(watch, entry);
        retry(watch, entry);
    }
    watch->scan_due = false;
    watch->retry_due = false;
    watch->has_refusals = false;

    const uint64_t end = now_ms();

    watch->resting_until = end + LEAST_REST_MS + (end - start) * REST_FACTOR;
}

static void take_route_event(struct watch *watch, const struct nlmsghdr *message)
{
    const bool added = message->nlmsg_type == RTM_NEWROUTE;
    struct kernel_route route;

    if (!kernel_route_parse(message, &route))
        return;
    if (added && !action_has_gateway(&route.action))
        watch->retry_due |= watch->has_refusals;

    struct entry *entry = entry_at(watch, &route);

    if (!entry)
        return;
    if (!entry->installed)
        retry(watch, entry);
    else if (added)
        note_conflict(watch, entry);
    else
        watch->scan_due = true;
}

static int take_event(const struct nlmsghdr *message, void *context)
{
    struct watch *watch = context;

    if (message->nlmsg_type == RTM_NEWROUTE || message->nlmsg_type == RTM_DELROUTE) {
        take_route_event(watch, message);
    } else if (message->nlmsg_type == RTM_NEWLINK) {
        const struct ifinfomsg *link = mnl_nlmsg_get_payload(message);

        watch->scan_due |= (link->ifi_change & IFF_UP) != 0;
    } else if (message->nlmsg_type == RTM_DELLINK || message->nlmsg_type == RTM_DELADDR) {
        watch->scan_due = true;
    }
    return MNL_CB_OK;
}

void watch_update(struct watch *watch)
{
    struct received received;

    for (uint32_t turn = 0; turn < EVENTS_PER_TURN; turn++) {
        const ssize_t size =
            recv(mnl_socket_get_fd(watch->events), &received, sizeof received, MSG_DONTWAIT);

        if (size >= 0)
            mnl_cb_run(&received, (size_t)size, 0, 0, take_event, watch);
        else if (errno == ENOBUFS)
            watch->scan_due = true;
        else
            break;
    }
    if (watch_deadline(watch) <= now_ms())
        scan_and_retry(watch);
}

uint64_t watch_deadline(const struct watch *watch)
{
    return watch->scan_due || watch->retry_due ? watch->resting_until : NEVER;
}

/* Without this filter, the events for our own requests would crowd out those that matter. */
static void ignore_own_changes(const struct watch *watch)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ntohl(mnl_socket_get_portid(watch->requests)), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
    };
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};

    if (setsockopt(mnl_socket_get_fd(watch->events), SOL_SOCKET, SO_ATTACH_FILTER, &filter,
                   sizeof filter) < 0)
        fail("cannot filter the kernel's events: %s", last_error());
}

void watch_start(struct watch *watch, struct rib *rib, struct mnl_socket *requests,
                 const struct placement *placement)
{
    *watch = (struct watch){
        .scanner = {note_scanned_route},
        .rib = rib,
        .placement = *placement,
        .requests = requests,
        .events =
            netlink_open(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_ROUTE),
    };
    ignore_own_changes(watch);
}

void watch_stop(struct watch *watch)
{
    mnl_socket_close(watch->events);
}
