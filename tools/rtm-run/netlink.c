/* Builds route requests with libmnl, sends them, and reads the refusals. */
#include "netlink.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <string.h>

struct mnl_socket *netlink_open(uint32_t groups)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
    int on = 1;

    if (!socket || mnl_socket_bind(socket, groups, MNL_SOCKET_AUTOPID) < 0)
        fail("cannot open a netlink socket: %s", last_error());
    /* Refusals come with a reason, and without a copy of the request. Old kernels do without. */
    mnl_socket_setsockopt(socket, NETLINK_CAP_ACK, &on, sizeof on);
    mnl_socket_setsockopt(socket, NETLINK_EXT_ACK, &on, sizeof on);
    return socket;
}

uint32_t metric_in_kernel(uint32_t metric, const struct prefix *prefix)
{
    return metric == 0 && prefix->family == FAMILY_IPV6 ? 1 : metric;
}

static void put_gateway(struct nlmsghdr *message, const struct prefix *prefix,
                        const struct mirror_path *path)
{
    struct {
        uint16_t family;
        uint8_t address[IPV6_BYTES];
    } via = {socket_family_of_size(path->gateway_size), {0}};

    memcpy(via.address, path->gateway, sizeof via.address);
    if (path->gateway_size == address_size(prefix->family))
        mnl_attr_put(message, RTA_GATEWAY, path->gateway_size, path->gateway);
    else if (path->gateway_size > 0)
        mnl_attr_put(message, RTA_VIA, sizeof via.family + path->gateway_size, &via);
}

static void put_paths(struct nlmsghdr *message, const struct prefix *prefix,
                      const struct action *action)
{
    if (action->path_count == 1) {
        if (action->paths[0].interface_index)
            mnl_attr_put_u32(message, RTA_OIF, action->paths[0].interface_index);
        put_gateway(message, prefix, &action->paths[0]);
    } else if (action->path_count > 1) {
        struct nlattr *nest = mnl_attr_nest_start(message, RTA_MULTIPATH);

        for (uint32_t i = 0; i < action->path_count; i++) {
            const uint32_t start = message->nlmsg_len;
            struct rtnexthop *hop = mnl_nlmsg_put_extra_header(message, sizeof *hop);

            hop->rtnh_ifindex = (int32_t)action->paths[i].interface_index;
            put_gateway(message, prefix, &action->paths[i]);
            hop->rtnh_len = (uint16_t)(message->nlmsg_len - start);
        }
        mnl_attr_nest_end(message, nest);
    }
}

static void set_type_and_scope(struct rtmsg *route, const struct action *action)
{
    if (action->verb != MIRROR_FORWARD) {
        route->rtm_type = action->verb == MIRROR_BLACKHOLE ? RTN_BLACKHOLE : RTN_UNREACHABLE;
        return;
    }
    route->rtm_type = RTN_UNICAST;
    route->rtm_scope = action_has_gateway(action) ? RT_SCOPE_UNIVERSE : RT_SCOPE_LINK;
}

void batch_add(struct batch *batch, enum request_kind kind, const struct placement *placement,
               const struct prefix *prefix, const struct action *action)
{
    struct nlmsghdr *message = mnl_nlmsg_put_header(batch->bytes + batch->size);
    struct rtmsg *route = mnl_nlmsg_put_extra_header(message, sizeof *route);

    message->nlmsg_flags = NLM_F_REQUEST;
    message->nlmsg_seq = batch->count++;
    route->rtm_family = socket_family_of_size(address_size(prefix->family));
    route->rtm_dst_len = prefix->length;
    route->rtm_protocol = placement->protocol;
    mnl_attr_put(message, RTA_DST, address_size(prefix->family), prefix->bytes);
    mnl_attr_put_u32(message, RTA_TABLE, placement->table);
    mnl_attr_put_u32(message, RTA_PRIORITY, metric_in_kernel(placement->metric, prefix));
    if (kind == REQUEST_DELETE) {
        message->nlmsg_type = RTM_DELROUTE;
        route->rtm_scope = RT_SCOPE_NOWHERE;
    } else {
        message->nlmsg_type = RTM_NEWROUTE;
        message->nlmsg_flags |= NLM_F_CREATE | (kind == REQUEST_ADD ? NLM_F_EXCL : NLM_F_REPLACE);
        set_type_and_scope(route, action);
    }
    /* Unless its paths are named, an IPv6 route takes along those that others appended to it. */
    if (kind != REQUEST_DELETE || prefix->family == FAMILY_IPV6)
        put_paths(message, prefix, action);
    batch->size += message->nlmsg_len;
}

static int take_reason(const struct nlattr *attribute, void *context)
{
    struct refusal *refusal = context;

    if (mnl_attr_get_type(attribute) == NLMSGERR_ATTR_MSG &&
        mnl_attr_validate(attribute, MNL_TYPE_NUL_STRING) == 0)
        refusal->reason = mnl_attr_get_str(attribute);
    return MNL_CB_OK;
}

static void pass_refusal(const struct nlmsghdr *answer, struct refusal_listener *listener)
{
    const struct nlmsgerr *error = mnl_nlmsg_get_payload(answer);
    struct refusal refusal = {answer->nlmsg_seq, -error->error, NULL};

    if (answer->nlmsg_flags & NLM_F_ACK_TLVS)
        mnl_attr_parse(answer, sizeof *error, take_reason, &refusal);
    listener->refused(listener, &refusal);
}

/* The kernel does a batch's work inside the call that sends it, and answers only to refuse. */
bool batch_send(struct batch *batch, struct mnl_socket *socket, struct refusal_listener *listener)
{
    struct received received;
    const struct nlmsghdr *answer = (const struct nlmsghdr *)received.bytes;
    const uint32_t count = batch->count;
    bool complete = true;

    if (count == 0)
        return true;
    if (mnl_socket_sendto(socket, batch->bytes, batch->size) < 0)
        fail("cannot send to the kernel: %s", last_error());
    batch->count = 0;
    batch->size = 0;
    for (;;) {
        const ssize_t size =
            recv(mnl_socket_get_fd(socket), &received, sizeof received, MSG_DONTWAIT);

        if (size < 0 && errno != ENOBUFS)
            return complete;
        if (size < 0)
            complete = false;
        else if (listener && answer->nlmsg_type == NLMSG_ERROR && answer->nlmsg_seq < count)
            pass_refusal(answer, listener);
    }
}

struct probe {
    struct refusal_listener listener;
    bool denied;
};

static void note_denial(struct refusal_listener *listener, const struct refusal *refusal)
{
    ((struct probe *)listener)->denied = refusal->error == EPERM || refusal->error == EACCES;
}

bool netlink_probe(struct mnl_socket *socket, uint8_t protocol)
{
    /* No table has a route to a prefix with host bits. */
    static const struct prefix impossible = {FAMILY_IPV4, 0, {0, 0, 0, 1}};
    const struct placement placement = {RT_TABLE_MAIN, UINT32_MAX, protocol};
    struct probe probe = {{note_denial}, false};
    struct batch batch = {0};

    batch_add(&batch, REQUEST_DELETE, &placement, &impossible, &(struct action){0});
    batch_send(&batch, socket, &probe.listener);
    return !probe.denied;
}
