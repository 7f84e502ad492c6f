/*
 * Talking to the kernel over rtnetlink. Nothing in this folder decides what the kernel should have.
 *
 * This header knows no kind of object. The caller builds a request with netlink_begin and libmnl,
 * and sends it in one of three ways. netlink_request sends it alone. A `struct batch` sends many in
 * one system call, and gives a `struct refusal` for each that fails. A `struct dump` asks for a
 * whole list, which it reads a piece at a time.
 *
 * kroute.h builds on that for routes: it writes a route into a request, and reads the kernel's
 * routes from dumps and events into a `struct kroute`, with the help of objects.h. rules.h reads
 * the policy rules, links.h keeps the list of links and their addresses, and sysctl.h reads and
 * writes a link's settings.
 */
#ifndef RTM_RUN_NETLINK_NETLINK_H
#define RTM_RUN_NETLINK_NETLINK_H

#include <libmnl/libmnl.h>

#include "lib/net/prefix.h"
#include "rtm-run/base/common.h"

enum {
    /* Few enough that a refusal of every one fits in a socket's default buffer. */
    BATCH_REQUESTS = 128,
    MAX_REQUEST_BYTES = 512,
    RECEIVE_BYTES = 32768,
};

/* The bit for an RTNLGRP_ group of up to 32. Only the oldest groups have an RTMGRP_ name. */
#define GROUP_BIT(group) (UINT32_C(1) << ((group)-1))

/* Room for a request, or for what one read brings. */
union netlink_buffer {
    struct nlmsghdr message;
    uint8_t bytes[RECEIVE_BYTES];
};

/* Empty when zeroed. */
struct batch {
    uint32_t count;
    size_t size;
    _Alignas(struct nlmsghdr) uint8_t bytes[BATCH_REQUESTS * MAX_REQUEST_BYTES];
};

struct refusal {
    uint32_t request; /* its place in the batch */
    int32_t error;
    const char *reason; /* the kernel's words, or NULL */
};

typedef void refusal_fn(const struct refusal *refusal, void *context);
typedef void message_fn(const struct nlmsghdr *message, void *context);

struct dump {
    message_fn *visit;
    void *context;
    struct mnl_socket *socket; /* NULL once the dump has ended */
    uint32_t piece_bytes;
    int32_t error; /* an errno, if the dump is not whole */
};

/* Joins the groups whose bits are given. */
struct mnl_socket *netlink_open(uint32_t groups);
/* Starts a request in `room`, and gives its head, such as a `struct rtmsg`, zeroed. */
void *netlink_begin(struct nlmsghdr *room, uint16_t type, size_t head_size);
/* Sends the buffer's request, and reads any answer into the buffer. Gives an errno, or 0. */
int32_t netlink_request(struct mnl_socket *socket, union netlink_buffer *buffer);
/* NULL if the message has no attribute of that type after its head. */
const struct nlattr *netlink_attribute(const struct nlmsghdr *message, size_t head_size,
                                       uint16_t type);
/* None, of length 0, unless the bytes are as many as some family's addresses have. */
struct prefix address_of_size(const void *bytes, size_t size);
/* The kernel announces a link's loss before its routes have gone. This waits until they have. */
void netlink_await_changes(void);

static inline struct prefix netlink_address(const struct nlattr *attribute)
{
    return address_of_size(mnl_attr_get_payload(attribute), mnl_attr_get_payload_len(attribute));
}

static inline uint8_t socket_family(enum family family)
{
    return family == FAMILY_IPV4 ? AF_INET : AF_INET6;
}

/* The room for the next request. batch_add takes the request once it has been written there. */
static inline struct nlmsghdr *batch_room(struct batch *batch)
{
    return (struct nlmsghdr *)(batch->bytes + batch->size);
}

void batch_add(struct batch *batch);
/* Empties the batch. False if some refusals were lost. */
bool batch_send(struct batch *batch, struct mnl_socket *socket, refusal_fn *refused, void *context);

/* The kernel heeds the request's attributes only under `is_filtered`, and an old one never does. */
void dump_start(struct dump *dump, struct nlmsghdr *request, bool is_filtered, message_fn *visit,
                void *context);
/* Visits the messages of the next piece. False if that was the last. */
bool dump_step(struct dump *dump);
/* Visits all that is left, and gives the dump's error. */
int32_t dump_finish(struct dump *dump);
void dump_cancel(struct dump *dump);

#endif
