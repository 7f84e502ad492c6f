#include "rtm-run/netlink/kroute.h"

#include <errno.h>
#include <string.h>

static uint8_t socket_family(enum family family)
{
    return family == FAMILY_IPV4 ? AF_INET : AF_INET6;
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

static void put_nexthops(struct nlmsghdr *message, struct rtmsg *head, const struct prefix *prefix,
                         const struct nexthops *nexthops)
{
    if (nexthops->count == 1) {
        if (pinned_index(nexthops, 0))
            mnl_attr_put_u32(message, RTA_OIF, pinned_index(nexthops, 0));
        if (nexthops->onlink)
            head->rtm_flags |= RTNH_F_ONLINK;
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

void kroute_put(struct nlmsghdr *room, enum request_kind kind, const struct krt_params *params,
                const struct prefix *prefix, const struct nexthops *nexthops)
{
    static const uint8_t types[] = {[ROUTE_NONE] = RTN_THROW,
                                    [ROUTE_UNICAST] = RTN_UNICAST,
                                    [ROUTE_BLACKHOLE] = RTN_BLACKHOLE,
                                    [ROUTE_UNREACHABLE] = RTN_UNREACHABLE};
    struct rtmsg *head =
        netlink_begin(room, kind == REQUEST_DELETE ? RTM_DELROUTE : RTM_NEWROUTE, sizeof *head);
    const struct prefix *source = &params->sources[prefix->family];

    head->rtm_family = socket_family(prefix->family);
    head->rtm_dst_len = prefix->length;
    head->rtm_protocol = params->protocol;
    mnl_attr_put(room, RTA_DST, address_size(prefix->family), prefix->bytes);
    mnl_attr_put_u32(room, RTA_TABLE, params->table);
    mnl_attr_put_u32(room, RTA_PRIORITY, metric_of(params, prefix, nexthops));
    if (kind == REQUEST_DELETE) {
        head->rtm_scope = RT_SCOPE_NOWHERE;
    } else {
        room->nlmsg_flags |= NLM_F_CREATE | (kind == REQUEST_ADD ? NLM_F_EXCL : NLM_F_REPLACE);
        head->rtm_type = types[nexthops->type];
        head->rtm_scope = nexthops_are_on_link(nexthops) ? RT_SCOPE_LINK : RT_SCOPE_UNIVERSE;
        if (source->length > 0 && nexthops->type == ROUTE_UNICAST)
            mnl_attr_put(room, RTA_PREFSRC, address_size(prefix->family), source->bytes);
    }
    /* Deleting an IPv6 route without naming its next hops would take those that others appended. */
    if (kind != REQUEST_DELETE || prefix->family == FAMILY_IPV6)
        put_nexthops(room, head, prefix, nexthops);
}

/* The request deletes a prefix with host bits, to which no table has a route. */
bool kroute_may_change(struct mnl_socket *socket)
{
    static const struct prefix impossible = {FAMILY_IPV4, 0, {0, 0, 0, 1}};
    static const struct krt_params anywhere = {.table = RT_TABLE_MAIN, .metric = UINT32_MAX};
    union netlink_buffer buffer;

    kroute_put(&buffer.message, REQUEST_DELETE, &anywhere, &impossible, &(struct nexthops){0});

    const int32_t error = netlink_request(socket, &buffer);

    return error != EPERM && error != EACCES;
}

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

bool kroute_has_source(const struct kroute *kroute, const struct krt_params *params)
{
    const struct prefix *wanted = &params->sources[kroute->prefix.family];

    return kroute->nexthops.type != ROUTE_UNICAST ||
           (wanted->length == 0 ? kroute->source.length == 0
                                : prefix_equal(wanted, &kroute->source));
}

int32_t kroute_lookup(struct mnl_socket *socket, const struct prefix *address,
                      struct kroute *kroute)
{
    union netlink_buffer buffer;
    struct rtmsg *head = netlink_begin(&buffer.message, RTM_GETROUTE, sizeof *head);

    head->rtm_family = socket_family(address->family);
    head->rtm_dst_len = address->length;
    head->rtm_flags = RTM_F_FIB_MATCH | (address->family == FAMILY_IPV4 ? RTM_F_LOOKUP_TABLE : 0);
    mnl_attr_put(&buffer.message, RTA_DST, address_size(address->family), address->bytes);

    const int32_t error = netlink_request(socket, &buffer);

    return error != 0 || kroute_parse(&buffer.message, kroute) ? error : EPROTO;
}

/* A kernel without IPv6 answers with the other families, and an old one with every table. */
static void take_dumped(const struct nlmsghdr *message, void *context)
{
    const struct route_dump *routes = context;
    struct kroute kroute;

    if (kroute_parse(message, &kroute) &&
        (routes->family == FAMILY_ANY || kroute.prefix.family == routes->family) &&
        (routes->table == RT_TABLE_UNSPEC || kroute.table == routes->table))
        routes->visit(&kroute, routes->context);
}

void route_dump_start(struct route_dump *routes, enum family family, uint32_t table,
                      kroute_fn *visit, void *context)
{
    union netlink_buffer buffer;
    struct rtmsg *head = netlink_begin(&buffer.message, RTM_GETROUTE, sizeof *head);

    *routes =
        (struct route_dump){.family = family, .table = table, .visit = visit, .context = context};
    head->rtm_family = family == FAMILY_ANY ? AF_UNSPEC : socket_family(family);
    if (table != RT_TABLE_UNSPEC)
        mnl_attr_put_u32(&buffer.message, RTA_TABLE, table);
    dump_start(&routes->dump, &buffer.message, table != RT_TABLE_UNSPEC, take_dumped, routes);
}

int32_t for_each_route(enum family family, uint32_t table, kroute_fn *visit, void *context)
{
    struct route_dump routes;

    route_dump_start(&routes, family, table, visit, context);
    return dump_finish(&routes.dump);
}
