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

static int take_nexthop_attribute(const struct nlattr *attribute, void *context)
{
    struct nexthop *nexthop = context;
    const struct rtvia *via = mnl_attr_get_payload(attribute);

    if (mnl_attr_get_type(attribute) == RTA_OIF)
        nexthop->interface_index = mnl_attr_get_u32(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_GATEWAY)
        nexthop->gateway = address_in(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_VIA)
        nexthop->gateway =
            address_of_size(via->rtvia_addr, mnl_attr_get_payload_len(attribute) - sizeof *via);
    return MNL_CB_OK;
}

static void take_multipath(struct kroute *kroute, const struct nlattr *attribute)
{
    struct nexthops *nexthops = &kroute->nexthops;
    const uint8_t *at = mnl_attr_get_payload(attribute);
    const uint8_t *end = at + mnl_attr_get_payload_len(attribute);

    nexthops->onlink = 0;
    for (nexthops->count = 0; at < end && nexthops->count < MAX_NEXTHOPS;) {
        const struct rtnexthop *hop = (const struct rtnexthop *)at;
        struct nexthop *nexthop = &nexthops->at[nexthops->count];

        at += hop->rtnh_len;
        kroute->has_dead_nexthops |= (hop->rtnh_flags & RTNH_F_DEAD) != 0;
        if (hop->rtnh_flags & RTNH_F_DEAD)
            continue;
        *nexthop = (struct nexthop){.interface_index = (uint32_t)hop->rtnh_ifindex};
        mnl_attr_parse_payload(hop + 1, hop->rtnh_len - sizeof *hop, take_nexthop_attribute,
                               nexthop);
        if (hop->rtnh_flags & RTNH_F_ONLINK)
            nexthops->onlink |= (uint8_t)(1U << nexthops->count);
        nexthops->count++;
    }
}

static int take_route_attribute(const struct nlattr *attribute, void *context)
{
    struct kroute *kroute = context;

    switch (mnl_attr_get_type(attribute)) {
    case RTA_DST:
        memcpy(kroute->prefix.bytes, address_in(attribute).bytes, sizeof kroute->prefix.bytes);
        return MNL_CB_OK;
    case RTA_PREFSRC:
        kroute->source = address_in(attribute);
        return MNL_CB_OK;
    case RTA_TABLE:
        kroute->table = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_PRIORITY:
        kroute->metric = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_NH_ID:
        kroute->has_object = true;
        return MNL_CB_OK;
    case RTA_MULTIPATH:
        kroute->is_multipath = true;
        take_multipath(kroute, attribute);
        return MNL_CB_OK;
    default:
        return take_nexthop_attribute(attribute, &kroute->nexthops.at[0]);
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

bool kroute_parse(const struct nlmsghdr *message, struct kroute *kroute)
{
    const struct rtmsg *head = mnl_nlmsg_get_payload(message);

    if ((head->rtm_family != AF_INET && head->rtm_family != AF_INET6) || head->rtm_src_len ||
        head->rtm_tos || (head->rtm_flags & RTM_F_CLONED))
        return false;
    *kroute = (struct kroute){
        .prefix = {head->rtm_family == AF_INET ? FAMILY_IPV4 : FAMILY_IPV6, head->rtm_dst_len, {0}},
        .table = head->rtm_table,
        .protocol = head->rtm_protocol,
        .type = head->rtm_type,
        .nexthops = {.type = type_of(head->rtm_type),
                     .count = 1,
                     .onlink = (head->rtm_flags & RTNH_F_ONLINK) != 0},
    };
    mnl_attr_parse(message, sizeof *head, take_route_attribute, kroute);
    if (kroute->nexthops.type != ROUTE_UNICAST)
        kroute->nexthops.count = 0;
    else if (kroute->nexthops.count == 0)
        kroute->nexthops.type = ROUTE_NONE;
    return true;
}

int32_t kroute_lookup(struct mnl_socket *socket, const struct prefix *address,
                      struct kroute *kroute)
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
    return kroute_parse(message, kroute) ? 0 : EPROTO;
}

bool kroute_is_at(const struct kroute *kroute, const struct krt_params *params)
{
    return kroute->table == params->table &&
           kroute->metric == metric_in_kernel(params->metric, &kroute->prefix);
}

struct dest *kroute_dest(const struct kroute *kroute, const struct krt_params *params,
                         const struct rib *rib)
{
    struct dest *dest = kroute->table == params->table ? rib_find(rib, &kroute->prefix) : NULL;

    if (!dest || !(dest->installed || dest->routes))
        return NULL;

    const struct nexthops *nexthops = dest->installed ? dest->installed : dest->routes->nexthops;

    return kroute->metric == metric_of(params, &kroute->prefix, nexthops) ? dest : NULL;
}

bool kroute_has_source(const struct kroute *kroute, const struct krt_params *params)
{
    const struct prefix *wanted = &params->sources[kroute->prefix.family];

    return kroute->nexthops.type != ROUTE_UNICAST ||
           (wanted->length == 0 ? kroute->source.length == 0
                                : prefix_equal(wanted, &kroute->source));
}
