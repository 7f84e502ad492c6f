/* Parses netlink's route messages, and asks the kernel for a dump. */
#include "kernel_route.h"

#include <linux/rtnetlink.h>
#include <string.h>

static uint32_t copy_address(uint8_t address[IPV6_BYTES], const struct nlattr *attribute)
{
    const uint16_t size = mnl_attr_get_payload_len(attribute);

    memcpy(address, mnl_attr_get_payload(attribute), size < IPV6_BYTES ? size : IPV6_BYTES);
    return size;
}

static int take_path_attribute(const struct nlattr *attribute, void *context)
{
    struct mirror_path *path = context;

    if (mnl_attr_get_type(attribute) == RTA_OIF)
        path->interface_index = mnl_attr_get_u32(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_GATEWAY)
        path->gateway_size = copy_address(path->gateway, attribute);
    return MNL_CB_OK;
}

static void take_multipath(struct action *action, const struct nlattr *attribute)
{
    const uint8_t *at = mnl_attr_get_payload(attribute);
    const uint8_t *end = at + mnl_attr_get_payload_len(attribute);

    for (action->path_count = 0; at < end && action->path_count < MIRROR_MAX_PATHS;) {
        const struct rtnexthop *hop = (const struct rtnexthop *)at;
        struct mirror_path *path = &action->paths[action->path_count++];

        path->interface_index = (uint32_t)hop->rtnh_ifindex;
        mnl_attr_parse_payload(hop + 1, hop->rtnh_len - sizeof *hop, take_path_attribute, path);
        at += hop->rtnh_len;
    }
}

static int take_route_attribute(const struct nlattr *attribute, void *context)
{
    struct kernel_route *route = context;

    switch (mnl_attr_get_type(attribute)) {
    case RTA_DST:
        copy_address(route->prefix.bytes, attribute);
        return MNL_CB_OK;
    case RTA_TABLE:
        route->placement.table = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_PRIORITY:
        route->placement.metric = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_MULTIPATH:
        take_multipath(&route->action, attribute);
        return MNL_CB_OK;
    default:
        return take_path_attribute(attribute, &route->action.paths[0]);
    }
}

bool kernel_route_parse(const struct nlmsghdr *message, struct kernel_route *route)
{
    const struct rtmsg *head = mnl_nlmsg_get_payload(message);

    if ((head->rtm_family != AF_INET && head->rtm_family != AF_INET6) || head->rtm_src_len ||
        head->rtm_tos || (head->rtm_flags & RTM_F_CLONED))
        return false;
    *route = (struct kernel_route){
        .prefix = {head->rtm_family == AF_INET ? FAMILY_IPV4 : FAMILY_IPV6, head->rtm_dst_len, {0}},
        .placement = {head->rtm_table, 0, head->rtm_protocol},
        .action.path_count = head->rtm_type == RTN_UNICAST,
    };
    mnl_attr_parse(message, sizeof *head, take_route_attribute, route);
    return true;
}

void kernel_routes_dump(struct mnl_socket *socket, struct route_visitor *visitor)
{
    struct received received;
    struct kernel_route route;
    struct nlmsghdr *request = mnl_nlmsg_put_header(received.bytes);

    request->nlmsg_type = RTM_GETROUTE;
    request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
    mnl_nlmsg_put_extra_header(request, sizeof(struct rtmsg));
    if (mnl_socket_sendto(socket, request, request->nlmsg_len) < 0)
        fail("cannot send to the kernel: %s", last_error());
    /* mnl_cb_run would give up if routes change during the dump. Events tell us of those anyway. */
    for (;;) {
        int size = (int)mnl_socket_recvfrom(socket, &received, sizeof received);

        if (size < 0)
            fail("cannot read from the kernel: %s", last_error());
        for (const struct nlmsghdr *message = (const struct nlmsghdr *)received.bytes;
             mnl_nlmsg_ok(message, size); message = mnl_nlmsg_next(message, &size)) {
            if (message->nlmsg_type < NLMSG_MIN_TYPE)
                return;
            if (kernel_route_parse(message, &route))
                visitor->visit(visitor, &route);
        }
    }
}
