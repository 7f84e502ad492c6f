/* Builds route requests with libmnl, sends them, and reads the refusals. */
#include "rtm-run/netlink/netlink.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct mnl_socket *netlink_open(uint32_t groups)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
    int on = 1;

    if (!socket || mnl_socket_bind(socket, groups, MNL_SOCKET_AUTOPID) < 0)
        die("cannot open a netlink socket: %s", last_error());
    /* Refusals come with a reason, and without a copy of the request. Old kernels do without. */
    mnl_socket_setsockopt(socket, NETLINK_CAP_ACK, &on, sizeof on);
    mnl_socket_setsockopt(socket, NETLINK_EXT_ACK, &on, sizeof on);
    return socket;
}

uint32_t metric_in_kernel(uint32_t metric, const struct prefix *prefix)
{
    return metric == 0 && prefix->family == FAMILY_IPV6 ? 1 : metric;
}

uint32_t metric_of(const struct krt_params *params, const struct prefix *prefix,
                   const struct nexthops *nexthops)
{
    return nexthops && nexthops->has_metric ? nexthops->metric
                                            : metric_in_kernel(params->metric, prefix);
}

static void put_gateway(struct nlmsghdr *message, const struct prefix *prefix,
                        const struct nexthop *nexthop)
{
    struct {
        uint16_t family;
        uint8_t address[IPV6_BYTES];
    } via = {socket_family(nexthop->gateway.family), {0}};
    const size_t size = address_size(nexthop->gateway.family);

    if (!nexthop_has_gateway(nexthop))
        return;
    memcpy(via.address, nexthop->gateway.bytes, sizeof via.address);
    if (nexthop->gateway.family == prefix->family)
        mnl_attr_put(message, RTA_GATEWAY, size, nexthop->gateway.bytes);
    else
        mnl_attr_put(message, RTA_VIA, sizeof via.family + size, &via);
}

static uint32_t pinned_index(const struct nexthops *nexthops, uint32_t place)
{
    return has_bit(nexthops->unpinned, place) ? 0 : nexthops->at[place].interface_index;
}

static void put_nexthops(struct nlmsghdr *message, struct rtmsg *route, const struct prefix *prefix,
                         const struct nexthops *nexthops)
{
    if (nexthops->count == 1) {
        if (pinned_index(nexthops, 0))
            mnl_attr_put_u32(message, RTA_OIF, pinned_index(nexthops, 0));
        if (nexthops->onlink)
            route->rtm_flags |= RTNH_F_ONLINK;
        put_gateway(message, prefix, &nexthops->at[0]);
    } else if (nexthops->count > 1) {
        struct nlattr *nest = mnl_attr_nest_start(message, RTA_MULTIPATH);

        for (uint32_t i = 0; i < nexthops->count; i++) {
            const uint32_t start = message->nlmsg_len;
            struct rtnexthop *hop = mnl_nlmsg_put_extra_header(message, sizeof *hop);

            hop->rtnh_ifindex = (int32_t)pinned_index(nexthops, i);
            hop->rtnh_flags = has_bit(nexthops->onlink, i) ? RTNH_F_ONLINK : 0;
            put_gateway(message, prefix, &nexthops->at[i]);
            hop->rtnh_len = (uint16_t)(message->nlmsg_len - start);
        }
        mnl_attr_nest_end(message, nest);
    }
}

static void set_type_and_scope(struct rtmsg *route, const struct nexthops *nexthops)
{
    static const uint8_t types[] = {[ROUTE_NONE] = RTN_THROW,
                                    [ROUTE_UNICAST] = RTN_UNICAST,
                                    [ROUTE_BLACKHOLE] = RTN_BLACKHOLE,
                                    [ROUTE_UNREACHABLE] = RTN_UNREACHABLE};

    route->rtm_type = types[nexthops->type];
    route->rtm_scope = nexthops_are_on_link(nexthops) ? RT_SCOPE_LINK : RT_SCOPE_UNIVERSE;
}

void batch_add(struct batch *batch, enum request_kind kind, const struct krt_params *params,
               const struct prefix *prefix, const struct nexthops *nexthops)
{
    struct nlmsghdr *message = mnl_nlmsg_put_header(batch->bytes + batch->size);
    struct rtmsg *route = mnl_nlmsg_put_extra_header(message, sizeof *route);
    const struct prefix *source = &params->sources[prefix->family];

    message->nlmsg_flags = NLM_F_REQUEST;
    message->nlmsg_seq = batch->count++;
    route->rtm_family = socket_family(prefix->family);
    route->rtm_dst_len = prefix->length;
    route->rtm_protocol = params->protocol;
    mnl_attr_put(message, RTA_DST, address_size(prefix->family), prefix->bytes);
    mnl_attr_put_u32(message, RTA_TABLE, params->table);
    mnl_attr_put_u32(message, RTA_PRIORITY, metric_of(params, prefix, nexthops));
    if (kind == REQUEST_DELETE) {
        message->nlmsg_type = RTM_DELROUTE;
        route->rtm_scope = RT_SCOPE_NOWHERE;
    } else {
        message->nlmsg_type = RTM_NEWROUTE;
        message->nlmsg_flags |= NLM_F_CREATE | (kind == REQUEST_ADD ? NLM_F_EXCL : NLM_F_REPLACE);
        set_type_and_scope(route, nexthops);
        if (source->length > 0 && nexthops->type == ROUTE_UNICAST)
            mnl_attr_put(message, RTA_PREFSRC, address_size(prefix->family), source->bytes);
    }
    /* Unless its next hops are named, an IPv6 route takes along those that others appended to it.
     */
    if (kind != REQUEST_DELETE || prefix->family == FAMILY_IPV6)
        put_nexthops(message, route, prefix, nexthops);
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
        die("cannot send to the kernel: %s", last_error());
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

struct outcome {
    struct refusal_listener listener;
    int32_t error;
};

static void note_error(struct refusal_listener *listener, const struct refusal *refusal)
{
    ((struct outcome *)listener)->error = refusal->error;
}

int32_t netlink_change(struct mnl_socket *socket, enum request_kind kind,
                       const struct krt_params *params, const struct prefix *prefix,
                       const struct nexthops *nexthops)
{
    struct outcome outcome = {{note_error}, 0};
    struct batch batch = {0};

    batch_add(&batch, kind, params, prefix, nexthops);
    batch_send(&batch, socket, &outcome.listener);
    return outcome.error;
}

bool netlink_may_change(struct mnl_socket *socket)
{
    /* No table has a route to a prefix with host bits. */
    static const struct prefix impossible = {FAMILY_IPV4, 0, {0, 0, 0, 1}};
    static const struct krt_params anywhere = {.table = RT_TABLE_MAIN, .metric = UINT32_MAX};
    const int32_t error =
        netlink_change(socket, REQUEST_DELETE, &anywhere, &impossible, &(struct nexthops){0});

    return error != EPERM && error != EACCES;
}

/* Netlink's questions no longer take the lock under which links change, but this one does. */
void netlink_await_changes(void)
{
    struct ifreq question = {.ifr_name = "lo"};
    const int asker = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    ioctl(asker, SIOCGIFADDR, &question);
    close(asker);
}
