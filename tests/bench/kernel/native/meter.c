/*
 * bench-kernel ROUTES [RTM-RUN PROGRAM.exe ROUTES]: times a table's way into the kernel, then
 * single changes, then the table's removal. With no command it does the work itself, as the peer:
 * in address order, which suits the kernel best, while the Windows program adds in a random one.
 *
 * Only for the namespace that kernel.sh makes.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/kernel/orders.h"
#include "bench/meters.h"
#include "bench/work.h"

enum {
    BUFFER_BYTES = 65536,
    MAX_REQUEST_BYTES = 64,
    SAMPLE_EVERY = 256,
    POLL_US = 5000,
    CHANGES = 200,
    PATIENCE_SECONDS = 900,
};

static struct mnl_socket *requests;
static _Alignas(struct nlmsghdr) uint8_t buffer[BUFFER_BYTES];

static struct mnl_socket *open_socket(uint32_t groups)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);

    must_hold(socket && mnl_socket_bind(socket, groups, MNL_SOCKET_AUTOPID) == 0, "netlink");
    return socket;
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
        mnl_attr_put(request, RTA_GATEWAY, 4, (const uint8_t[]){192, 0, 2, 1});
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

/* True unless the kernel's longest match for the network's first address is still a shorter one. */
static bool has_arrived(const struct networks *networks, const struct network *network)
{
    struct network address = *network;

    address.length = 32;

    const struct nlmsghdr *message = put_request(buffer, RTM_GETROUTE, &address);

    /* The kernel does not look these up. */
    if (address.bytes[0] == 0 || address.bytes[0] >= 224)
        return true;
    mnl_socket_sendto(requests, buffer, message->nlmsg_len);
    mnl_socket_recvfrom(requests, buffer, sizeof buffer);
    return message->nlmsg_type == RTM_NEWROUTE &&
           (((const struct rtmsg *)mnl_nlmsg_get_payload(message))->rtm_type != RTN_UNICAST ||
            ((const struct rtmsg *)mnl_nlmsg_get_payload(message))->rtm_dst_len >=
                oracle_longest(networks, &address, 32)->length);
}

static int count_route(const struct nlmsghdr *message, void *count)
{
    const struct rtmsg *route = mnl_nlmsg_get_payload(message);

    *(uint32_t *)count += route->rtm_protocol != RTPROT_KERNEL;
    return MNL_CB_OK;
}

static uint32_t routes_in_kernel(void)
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
static double await_table(const struct networks *networks)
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

/* Returns the program's standard input, once it is ready. */
static int start_program(char **command)
{
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    char word = 0;

    must_hold(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "making pipes");
    if (fork() == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execv(command[0], command);
        _exit(EXIT_FAILURE);
    }
    close(output[1]);
    must_hold(read(output[0], &word, 1) == 1 && word == READY, "starting the program");
    return input[1];
}

static void give_order(int program, enum order order)
{
    must_hold(write(program, &(char){(char)order}, 1) == 1, "giving an order");
}

static int order_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* From the order to the kernel's announcement, with everything asleep beforehand. */
static void time_changes(const char *row, int program)
{
    struct mnl_socket *events = open_socket(RTMGRP_IPV4_ROUTE);
    double times[CHANGES];

    for (uint32_t i = 0; i < CHANGES; i++) {
        usleep(POLL_US);

        const double start = seconds_now();

        if (program >= 0)
            give_order(program, TOGGLE_PROBE);
        else
            change_barely(i % 2 ? RTM_DELROUTE : RTM_NEWROUTE, &PROBE_NETWORK, 1);
        must_hold(mnl_socket_recvfrom(events, buffer, sizeof buffer) > 0, "hearing of a change");
        times[i] = (seconds_now() - start) * 1e3;
    }
    mnl_socket_close(events);
    qsort(times, CHANGES, sizeof *times, order_times);
    print_figure(row, "one change ms", times[CHANGES / 2]);
    print_figure(row, "99th percentile ms", times[CHANGES * 99 / 100 - 1]);
}

int main(int count, char **arguments)
{
    must_hold(count >= 2, "the command line");
    alarm(PATIENCE_SECONDS);
    requests = open_socket(0);
    must_hold(routes_in_kernel() == 0, "an empty table to begin with");

    struct work work = work_plan(32, *arguments[1] ? arguments[1] : NULL);

    if (work.count == 0)
        return EXIT_SUCCESS;

    const int program = count > 2 ? start_program(arguments + 2) : -1;
    const char *row = program >= 0 ? "rtm-run, x64" : "bare netlink";
    const double start = seconds_now();

    printf("%u routes\n", work.count);
    if (program >= 0)
        give_order(program, ADD_TABLE);
    else
        change_barely(RTM_NEWROUTE, work.networks.items, work.count);

    const double sent = seconds_now();
    const double seen = await_table(&work.networks);

    print_figure(row, "add ns", ((program >= 0 ? seen : sent) - start) * 1e9 / work.count);
    time_changes(row, program);

    if (program >= 0)
        must_hold(close(program) == 0 && wait(NULL) > 0, "the program's end");
    else
        change_barely(RTM_DELROUTE, work.networks.items, work.count);
    must_hold(routes_in_kernel() == 0, "an empty table at the end");
    work_free(&work);
    return EXIT_SUCCESS;
}
