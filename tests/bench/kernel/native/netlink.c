/* Requests go in batches, and without acknowledgements, which is the fastest way that there is. */
#define _GNU_SOURCE
#include "bench/kernel/native/netlink.h"

#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>
#include <unistd.h>

#include "bench/kernel/orders.h"
#include "bench/meters.h"

enum {
    BUFFER_BYTES = 65536,
    MAX_REQUEST_BYTES = 64,
    SAMPLE_EVERY = 256,
};

static struct network probe;
static struct mnl_socket *requests;
static struct mnl_socket *announcements;
static _Alignas(struct nlmsghdr) uint8_t buffer[BUFFER_BYTES];

static struct mnl_socket *open_socket(uint32_t groups)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);

    must_hold(socket && mnl_socket_bind(socket, groups, MNL_SOCKET_AUTOPID) == 0, "netlink");
    return socket;
}

void netlink_open(void)
{
    probe = PROBE_NETWORK;
    requests = open_socket(0);
}

static struct nlmsghdr *put_request(uint8_t *at, uint16_t type, const struct network *network)
{
    struct nlmsghdr *request = mnl_nlmsg_put_header(at);
    struct rtmsg *route = mnl_nlmsg_put_extra_header(request, sizeof *route);

    request->nlmsg_type = type;
    request->nlmsg_flags = NLM_F_REQUEST;
    *route = (struct rtmsg){.rtm_family = AF_INET, .rtm_dst_len = network->length};
    mnl_attr_put(request, RTA_DST, 4, network->bytes);
    if (type == RTM_GETROUTE) {
        route->rtm_flags = RTM_F_FIB_MATCH;
        return request;
    }
    route->rtm_table = RT_TABLE_MAIN;
    route->rtm_protocol = RTPROT_STATIC;
    mnl_attr_put_u32(request, RTA_PRIORITY, 1);
    if (type == RTM_NEWROUTE) {
        request->nlmsg_flags |= NLM_F_CREATE | NLM_F_EXCL;
        route->rtm_type = RTN_UNICAST;
        mnl_attr_put(request, RTA_GATEWAY, 4, network == &probe ? PROBE_GATEWAY : TABLE_GATEWAY);
    }
    return request;
}

static void change_barely(uint16_t type, const struct network *networks, uint32_t count)
{
    size_t size = 0;

    for (uint32_t i = 0; i < count; i++) {
        size += put_request(buffer + size, type, &networks[i])->nlmsg_len;
        if (i + 1 == count || size + MAX_REQUEST_BYTES > sizeof buffer) {
            must_hold(mnl_socket_sendto(requests, buffer, size) > 0, "sending a batch");
            size = 0;
        }
    }
}

void add_barely(const struct networks *networks)
{
    change_barely(RTM_NEWROUTE, networks->items, networks->count);
}

void delete_barely(const struct networks *networks)
{
    change_barely(RTM_DELROUTE, networks->items, networks->count);
}

void toggle_probe_barely(void)
{
    static bool is_added;

    change_barely(is_added ? RTM_DELROUTE : RTM_NEWROUTE, &probe, 1);
    is_added = !is_added;
}

/* The kernel's longest match for the address, or NULL. */
static const struct rtmsg *look_up(const struct network *address)
{
    const struct nlmsghdr *message = put_request(buffer, RTM_GETROUTE, address);

    mnl_socket_sendto(requests, buffer, message->nlmsg_len);
    mnl_socket_recvfrom(requests, buffer, sizeof buffer);
    return message->nlmsg_type == RTM_NEWROUTE ? mnl_nlmsg_get_payload(message) : NULL;
}

bool probe_is_in_kernel(void)
{
    const struct rtmsg *route = look_up(&probe);

    return route && route->rtm_dst_len == probe.length;
}

/* True unless the kernel's longest match for the network's first address is still a shorter one. */
static bool has_arrived(const struct networks *networks, const struct network *network)
{
    struct network address = *network;

    address.length = 32;
    /* The kernel does not look these up. */
    if (address.bytes[0] == 0 || address.bytes[0] >= 224)
        return true;

    const struct rtmsg *route = look_up(&address);

    return route && (route->rtm_type != RTN_UNICAST ||
                     route->rtm_dst_len >= oracle_longest(networks, &address, 32)->length);
}

static int count_route(const struct nlmsghdr *message, void *count)
{
    const struct rtmsg *route = mnl_nlmsg_get_payload(message);

    *(uint32_t *)count += route->rtm_protocol != RTPROT_KERNEL;
    return MNL_CB_OK;
}

uint32_t routes_in_kernel(void)
{
    struct nlmsghdr *request = put_request(buffer, RTM_GETROUTE, &(struct network){0});
    uint32_t count = 0;
    ssize_t size;

    request->nlmsg_flags |= NLM_F_DUMP;
    mnl_socket_sendto(requests, buffer, request->nlmsg_len);
    do
        size = mnl_socket_recvfrom(requests, buffer, sizeof buffer);
    while (size > 0 && mnl_cb_run(buffer, (size_t)size, 0, 0, count_route, &count) == MNL_CB_OK);
    return count;
}

/* Follows the progress by samples, since counting is slow. Returns when the last count began. */
double await_table(const struct networks *networks)
{
    double complete_at;

    for (uint32_t i = (networks->count - 1) % SAMPLE_EVERY; i < networks->count;
         i += SAMPLE_EVERY) {
        while (!has_arrived(networks, &networks->items[i]))
            usleep(POLL_US);
    }
    do
        complete_at = seconds_now();
    while (routes_in_kernel() != networks->count);
    return complete_at;
}

void announcements_open(void)
{
    announcements = open_socket(RTMGRP_IPV4_ROUTE);
}

void announcements_close(void)
{
    mnl_socket_close(announcements);
}

void await_announcement(void)
{
    must_hold(mnl_socket_recvfrom(announcements, buffer, sizeof buffer) > 0, "hearing of a change");
}
