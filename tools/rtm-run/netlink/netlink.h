/*
 * Requests to change the kernel's routes. They are sent in batches, because a system call for each
 * route would be slow, and the kernel answers only those that it refuses.
 */
#ifndef RTM_RUN_NETLINK_NETLINK_H
#define RTM_RUN_NETLINK_NETLINK_H

#include <libmnl/libmnl.h>

#include "rtm-run/rib/nexthops.h"

enum {
    /* Few enough that a refusal of every one fits in a socket's default buffer. */
    BATCH_REQUESTS = 128,
    MAX_REQUEST_BYTES = 512,
    RECEIVE_BYTES = 32768,
};

/* Room for what one read brings. */
struct received {
    _Alignas(struct nlmsghdr) uint8_t bytes[RECEIVE_BYTES];
};

/* Where a run's routes go, and the protocol number that says whose they are. */
struct krt_params {
    uint32_t table;
    uint32_t metric;
    uint8_t protocol;
    struct prefix sources[FAMILY_COUNT]; /* preferred for packets of our own; length 0 for none */
};

enum request_kind {
    REQUEST_ADD,     /* refused if any route has that prefix and metric */
    REQUEST_REPLACE, /* takes whichever does, whoever owns it */
    REQUEST_DELETE,  /* takes only a route of the params's protocol */
};

struct batch {
    uint32_t count;
    size_t size;
    _Alignas(struct nlmsghdr) uint8_t bytes[BATCH_REQUESTS * MAX_REQUEST_BYTES];
};

struct refusal {
    uint32_t request; /* its place in the batch */
    int32_t error;
    const char *reason; /* the kernel's words, if it has any */
};

/* A caller embeds this, and gets it back. */
struct refusal_listener {
    void (*refused)(struct refusal_listener *listener, const struct refusal *refusal);
};

/* Joins the RTMGRP_ groups, if any. */
struct mnl_socket *netlink_open(uint32_t groups);

/* IPv6 would take a metric of 0 for 1024. */
uint32_t metric_in_kernel(uint32_t metric, const struct prefix *prefix);
/* The set of next hops's own metric, or else the params's. The set of next hops may be NULL. */
uint32_t metric_of(const struct krt_params *params, const struct prefix *prefix,
                   const struct nexthops *nexthops);

void batch_add(struct batch *batch, enum request_kind kind, const struct krt_params *params,
               const struct prefix *prefix, const struct nexthops *nexthops);
/* Empties the batch. The listener may be NULL. False if some refusals were lost. */
bool batch_send(struct batch *batch, struct mnl_socket *socket, struct refusal_listener *listener);

/* Sends one request, and gives the errno with which it was refused, or 0. */
int32_t netlink_change(struct mnl_socket *socket, enum request_kind kind,
                       const struct krt_params *params, const struct prefix *prefix,
                       const struct nexthops *nexthops);
/* Whether we have the privilege to change routes. */
bool netlink_may_change(struct mnl_socket *socket);
/* The kernel announces a link's loss before its routes have gone. This waits until they have. */
void netlink_await_changes(void);

#endif
