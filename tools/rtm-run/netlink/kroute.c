/* Parses netlink's route messages. */
#include "rtm-run/netlink/kroute.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <string.h>

static struct prefix address_of_size(const void *bytes, size_t size)
{
    if (size != IPV4_BYTES && size != IPV6_BYTES)
        return (struct prefix){0};
    return address_from_bytes(size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6, bytes);
}

static struct prefix address_in(const struct nlattr *attribute)
{
    return address_of_size(mnl_attr_get_payload(attribute), mnl_attr_get_payload_len(attribute));
}

static int take_path_attribute(const struct nlattr *attribute, void *context)
{
    struct nexthop *path = context;
    const struct rtvia *via = mnl_attr_get_payload(attribute);

    if (mnl_attr_get_type(attribute) == RTA_OIF)
        path->interface_index = mnl_attr_get_u32(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_GATEWAY)
        path->gateway = address_in(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_VIA)
        path->gateway =
            address_of_size(via->rtvia_addr, mnl_attr_get_payload_len(attribute) - sizeof *via);
    return MNL_CB_OK;
}

static void take_multipath(struct kernel_route *route, const struct nlattr *attribute)
{
    struct action *action = &route->action;
    const uint8_t *at = mnl_attr_get_payload(attribute);
    const uint8_t *end = at + mnl_attr_get_payload_len(attribute);

    action->onlink = 0;
    for (action->path_count = 0; at < end && action->path_count < MAX_NEXTHOPS;) {
        const struct rtnexthop *hop = (const struct rtnexthop *)at;
        struct nexthop *path = &action->paths[action->path_count];

        at += hop->rtnh_len;
        route->has_dead_paths |= (hop->rtnh_flags & RTNH_F_DEAD) != 0;
        if (hop->rtnh_flags & RTNH_F_DEAD)
            continue;
        *path = (struct nexthop){.interface_index = (uint32_t)hop->rtnh_ifindex};
        mnl_attr_parse_payload(hop + 1, hop->rtnh_len - sizeof *hop, take_path_attribute, path);
        if (hop->rtnh_flags & RTNH_F_ONLINK)
            action->onlink |= (uint8_t)(1U << action->path_count);
        action->path_count++;
    }
}

static int take_route_attribute(const struct nlattr *attribute, void *context)
{
    struct kernel_route *route = context;

    switch (mnl_attr_get_type(attribute)) {
    case RTA_DST:
        memcpy(route->prefix.bytes, address_in(attribute).bytes, sizeof route->prefix.bytes);
        return MNL_CB_OK;
    case RTA_PREFSRC:
        route->source = address_in(attribute);
        return MNL_CB_OK;
    case RTA_TABLE:
        route->table = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_PRIORITY:
        route->metric = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_NH_ID:
        route->has_object = true;
        return MNL_CB_OK;
    case RTA_MULTIPATH:
        route->is_multipath = true;
        take_multipath(route, attribute);
        return MNL_CB_OK;
    default:
        return take_path_attribute(attribute, &route->action.paths[0]);
    }
}

static uint8_t type_of(uint8_t type)
{
    switch (type) {
    case RTN_UNICAST:
        return ROUTE_UNICAST;
    case RTN_BLACKHOLE:
        return ROUTE_BLACKHOLE;
    case RTN_UNREACHABLE:
    case RTN_PROHIBIT:
        return ROUTE_UNREACHABLE;
    default:
        return ROUTE_NONE;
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
        .table = head->rtm_table,
        .protocol = head->rtm_protocol,
        .type = head->rtm_type,
        .action = {.type = type_of(head->rtm_type),
                   .path_count = 1,
                   .onlink = (head->rtm_flags & RTNH_F_ONLINK) != 0},
    };
    mnl_attr_parse(message, sizeof *head, take_route_attribute, route);
    if (route->action.type != ROUTE_UNICAST)
        route->action.path_count = 0;
    else if (route->action.path_count == 0)
        route->action.type = ROUTE_NONE;
    return true;
}

int32_t kernel_route_lookup(struct mnl_socket *socket, const struct prefix *address,
                            struct kernel_route *route)
{
    struct received received;
    struct nlmsghdr *message = mnl_nlmsg_put_header(received.bytes);
    struct rtmsg *question = mnl_nlmsg_put_extra_header(message, sizeof *question);

    message->nlmsg_type = RTM_GETROUTE;
    message->nlmsg_flags = NLM_F_REQUEST;
    question->rtm_family = socket_family(address->family);
    question->rtm_dst_len = address->length;
    question->rtm_flags = RTM_F_FIB_MATCH;
    if (address->family == FAMILY_IPV4)
        question->rtm_flags |= RTM_F_LOOKUP_TABLE;
    mnl_attr_put(message, RTA_DST, address_size(address->family), address->bytes);
    if (mnl_socket_sendto(socket, message, message->nlmsg_len) < 0 ||
        mnl_socket_recvfrom(socket, &received, sizeof received) < 0)
        return errno;
    if (message->nlmsg_type == NLMSG_ERROR)
        return -((const struct nlmsgerr *)mnl_nlmsg_get_payload(message))->error;
    return kernel_route_parse(message, route) ? 0 : EPROTO;
}

bool kernel_route_is_at(const struct kernel_route *route, const struct placement *placement)
{
    return route->table == placement->table &&
           route->metric == metric_in_kernel(placement->metric, &route->prefix);
}

struct entry *kernel_route_entry(const struct kernel_route *route,
                                 const struct placement *placement, const struct rib *rib)
{
    struct entry *entry = route->table == placement->table ? rib_find(rib, &route->prefix) : NULL;

    if (!entry || !(entry->installed || entry->candidates))
        return NULL;

    const struct action *action = entry->installed ? entry->installed : entry->candidates->action;

    return route->metric == metric_of(placement, &route->prefix, action) ? entry : NULL;
}

bool kernel_route_has_source(const struct kernel_route *route, const struct placement *placement)
{
    const struct prefix *wanted = &placement->sources[route->prefix.family];

    return route->action.type != ROUTE_UNICAST ||
           (wanted->length == 0 ? route->source.length == 0 : prefix_equal(wanted, &route->source));
}
