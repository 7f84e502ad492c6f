#include "rtm-run/netlink/kroute.h"

#include <errno.h>
#include <linux/icmpv6.h>
#include <stdio.h>
#include <string.h>

#include "lib/text/printable.h"
#include "rtm-run/netlink/objects.h"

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
    const bool deletes = kind == REQUEST_DELETE || kind == REQUEST_DELETE_PATH;
    struct rtmsg *head = netlink_begin(room, deletes ? RTM_DELROUTE : RTM_NEWROUTE, sizeof *head);
    const struct prefix *source = &params->sources[prefix->family];

    head->rtm_family = socket_family(prefix->family);
    head->rtm_dst_len = prefix->length;
    head->rtm_protocol = params->protocol;
    mnl_attr_put(room, RTA_DST, address_size(prefix->family), prefix->bytes);
    mnl_attr_put_u32(room, RTA_TABLE, params->table);
    mnl_attr_put_u32(room, RTA_PRIORITY, metric_of(params, prefix, nexthops));
    if (deletes) {
        head->rtm_scope = RT_SCOPE_NOWHERE;
    } else {
        room->nlmsg_flags |= NLM_F_CREATE | (kind == REQUEST_ADD ? NLM_F_EXCL : NLM_F_REPLACE);
        head->rtm_type = types[nexthops->type];
        /* With a link's scope, halves of a subnet would capture the gateways of later routes. */
        head->rtm_scope = nexthops_are_on_link(nexthops) && nexthops->metric < UPPER_HALF_METRIC
                              ? RT_SCOPE_LINK
                              : RT_SCOPE_UNIVERSE;
        if (source->length > 0 && nexthops->type == ROUTE_UNICAST)
            mnl_attr_put(room, RTA_PREFSRC, address_size(prefix->family), source->bytes);
        if (nexthops->mtu != 0) {
            struct nlattr *nest = mnl_attr_nest_start(room, RTA_METRICS);

            mnl_attr_put_u32(room, RTAX_MTU, nexthops->mtu);
            mnl_attr_nest_end(room, nest);
        }
    }
    /* Deleting an IPv6 route without naming its next hops would take those that others appended. */
    if (kind != REQUEST_DELETE || prefix->family == FAMILY_IPV6)
        put_nexthops(room, head, prefix, nexthops);
}

void kroute_print(enum request_kind kind, const struct prefix *prefix,
                  const struct nexthops *nexthops)
{
    static const char *const verbs[] = {[REQUEST_ADD] = "add",
                                        [REQUEST_REPLACE] = "replace",
                                        [REQUEST_DELETE] = "delete",
                                        [REQUEST_DELETE_PATH] = "delete"};
    char line[2 * sizeof(struct route_text)];

    printable_copy(line, sizeof line, route_text(prefix, nexthops).chars);
    printf("%s %s\n", verbs[kind], line);
    /* A line at a time, since the program shares the stream. */
    fflush(stdout);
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

static int take_nexthop_attribute(const struct nlattr *attribute, void *context)
{
    struct nexthop *nexthop = context;
    const struct rtvia *via = mnl_attr_get_payload(attribute);

    if (mnl_attr_get_type(attribute) == RTA_OIF)
        nexthop->interface_index = mnl_attr_get_u32(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_GATEWAY)
        nexthop->gateway = netlink_address(attribute);
    else if (mnl_attr_get_type(attribute) == RTA_VIA)
        nexthop->gateway =
            address_of_size(via->rtvia_addr, mnl_attr_get_payload_len(attribute) - sizeof *via);
    return MNL_CB_OK;
}

/* Gathers a route's live paths, as many as fit after the first `skipped`, and counts them all. */
struct gathering {
    struct nexthops *nexthops;
    uint32_t skipped;
    uint32_t count;
    bool saw_dead;
};

/* Gives the place for the path's next hop, or NULL if it is not wanted. */
static struct nexthop *gather(struct gathering *gathering, bool is_onlink)
{
    struct nexthops *nexthops = gathering->nexthops;

    if (gathering->count++ < gathering->skipped || nexthops->count == MAX_NEXTHOPS)
        return NULL;
    nexthops->onlink |= (uint8_t)(is_onlink << nexthops->count);
    return &nexthops->at[nexthops->count++];
}

static void gather_multipath(struct gathering *gathering, const struct nlattr *attribute)
{
    const uint8_t *at = mnl_attr_get_payload(attribute);

    for (const uint8_t *end = at + mnl_attr_get_payload_len(attribute); at < end;) {
        const struct rtnexthop *hop = (const struct rtnexthop *)at;
        const bool is_dead = (hop->rtnh_flags & RTNH_F_DEAD) != 0;
        struct nexthop *nexthop =
            is_dead ? NULL : gather(gathering, (hop->rtnh_flags & RTNH_F_ONLINK) != 0);

        at += hop->rtnh_len;
        gathering->saw_dead |= is_dead;
        if (!nexthop)
            continue;
        *nexthop = (struct nexthop){.interface_index = (uint32_t)hop->rtnh_ifindex};
        mnl_attr_parse_payload(hop + 1, hop->rtnh_len - sizeof *hop, take_nexthop_attribute,
                               nexthop);
    }
}

static void gather_object(struct gathering *gathering, uint32_t id)
{
    const struct object_paths *paths = object_paths(id);

    for (size_t i = 0; i < paths->count; i++) {
        struct nexthop *nexthop = gather(gathering, paths->at[i].is_onlink);

        if (nexthop)
            *nexthop = paths->at[i].nexthop;
    }
}

static struct gathering gather_paths(const struct kroute *kroute, uint32_t skipped,
                                     struct nexthops *nexthops)
{
    struct gathering gathering = {.nexthops = nexthops, .skipped = skipped};

    nexthops->count = 0;
    nexthops->onlink = 0;
    if (kroute->multipath)
        gather_multipath(&gathering, kroute->multipath);
    else
        gather_object(&gathering, kroute->object);
    return gathering;
}

struct nexthops *kroute_further_paths(const struct kroute *kroute)
{
    struct nexthops *rest = NULL;

    if (kroute->path_count <= MAX_NEXTHOPS)
        return nexthops_keep(kroute->nexthops.more);
    for (uint32_t part = (kroute->path_count - 1) / MAX_NEXTHOPS; part > 0; part--) {
        struct nexthops pattern = {.type = ROUTE_UNICAST, .more = rest};

        gather_paths(kroute, part * MAX_NEXTHOPS, &pattern);
        rest = nexthops_intern(&pattern);
        nexthops_release(pattern.more);
    }
    return rest;
}

static int take_mtu(const struct nlattr *attribute, void *mtu)
{
    if (mnl_attr_get_type(attribute) == RTAX_MTU)
        *(uint32_t *)mtu = mnl_attr_get_u32(attribute);
    return MNL_CB_OK;
}

static int take_route_attribute(const struct nlattr *attribute, void *context)
{
    struct kroute *kroute = context;

    switch (mnl_attr_get_type(attribute)) {
    case RTA_DST:
        memcpy(kroute->prefix.bytes, netlink_address(attribute).bytes, sizeof kroute->prefix.bytes);
        return MNL_CB_OK;
    case RTA_PREFSRC:
        kroute->source = netlink_address(attribute);
        return MNL_CB_OK;
    case RTA_TABLE:
        kroute->table = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_PRIORITY:
        kroute->metric = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_METRICS:
        mnl_attr_parse_nested(attribute, take_mtu, &kroute->mtu);
        return MNL_CB_OK;
    case RTA_NH_ID:
        kroute->object = mnl_attr_get_u32(attribute);
        return MNL_CB_OK;
    case RTA_PREF:
        if (mnl_attr_get_u8(attribute) != ICMPV6_ROUTER_PREF_MEDIUM)
            kroute->router_preference =
                mnl_attr_get_u8(attribute) == ICMPV6_ROUTER_PREF_HIGH ? 1 : -1;
        return MNL_CB_OK;
    case RTA_MULTIPATH:
        kroute->multipath = attribute;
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

static void parse(const struct nlmsghdr *message, struct kroute *kroute)
{
    const struct rtmsg *head = mnl_nlmsg_get_payload(message);
    struct nexthops *nexthops = &kroute->nexthops;

    *kroute = (struct kroute){
        .prefix = {head->rtm_family == AF_INET ? FAMILY_IPV4 : FAMILY_IPV6, head->rtm_dst_len, {0}},
        .table = head->rtm_table,
        .protocol = head->rtm_protocol,
        .type = head->rtm_type,
        .has_dead_nexthops = (head->rtm_flags & RTNH_F_DEAD) != 0,
        .nexthops = {.type = type_of(head->rtm_type),
                     .count = 1,
                     .onlink = (head->rtm_flags & RTNH_F_ONLINK) != 0},
    };
    mnl_attr_parse(message, sizeof *head, take_route_attribute, kroute);
    if (nexthops->type != ROUTE_UNICAST) {
        nexthops->count = 0;
    } else if (kroute->multipath || (kroute->object != 0 && nexthops->at[0].interface_index == 0)) {
        const struct gathering gathered = gather_paths(kroute, 0, nexthops);

        kroute->path_count = gathered.count;
        kroute->has_dead_nexthops = gathered.saw_dead;
        kroute->is_multipath = kroute->multipath || gathered.count > 1;
        if (gathered.count == 0)
            nexthops->type = ROUTE_NONE;
    }
}

bool kroute_parse(const struct nlmsghdr *message, struct kroute *kroute)
{
    const struct rtmsg *head = mnl_nlmsg_get_payload(message);

    if ((head->rtm_family != AF_INET && head->rtm_family != AF_INET6) || head->rtm_src_len ||
        head->rtm_tos || (head->rtm_flags & RTM_F_CLONED))
        return false;
    parse(message, kroute);
    return true;
}

bool kroute_has_source(const struct kroute *kroute, const struct krt_params *params)
{
    const struct prefix *wanted = &params->sources[kroute->prefix.family];

    return kroute->nexthops.type != ROUTE_UNICAST ||
           (wanted->length == 0 ? kroute->source.length == 0
                                : prefix_equal(wanted, &kroute->source));
}

static int32_t ask(struct mnl_socket *socket, const struct packet *packet, uint32_t flags,
                   struct kroute *kroute)
{
    const enum family family = packet->destination.family;
    union netlink_buffer buffer;
    struct rtmsg *head = netlink_begin(&buffer.message, RTM_GETROUTE, sizeof *head);

    head->rtm_family = socket_family(family);
    head->rtm_dst_len = packet->destination.length;
    head->rtm_src_len = packet->source.length;
    head->rtm_flags = flags | (family == FAMILY_IPV4 ? RTM_F_LOOKUP_TABLE : 0);
    mnl_attr_put(&buffer.message, RTA_DST, address_size(family), packet->destination.bytes);
    if (packet->source.length > 0)
        mnl_attr_put(&buffer.message, RTA_SRC, address_size(family), packet->source.bytes);
    if (packet->link != 0)
        mnl_attr_put_u32(&buffer.message, RTA_OIF, packet->link);

    const int32_t error = netlink_request(socket, &buffer);

    if (error != 0)
        return error;
    parse(&buffer.message, kroute);
    /* The message ends with this call. */
    kroute->multipath = NULL;
    kroute->path_count = 0;
    return 0;
}

int32_t kroute_lookup(struct mnl_socket *socket, const struct prefix *address,
                      struct kroute *kroute)
{
    return ask(socket, &(struct packet){.destination = *address}, RTM_F_FIB_MATCH, kroute);
}

/* Only the match tells the route, and only a plain lookup the path and source that are chosen. */
int32_t kroute_trace(struct mnl_socket *socket, const struct packet *packet, struct kroute *kroute)
{
    int32_t error = ask(socket, packet, RTM_F_FIB_MATCH, kroute);
    struct kroute chosen;

    if (error == 0 && packet->source.length > 0)
        kroute->source = packet->source;
    if (error != 0 || (!kroute->is_multipath && kroute->source.length > 0))
        return error;
    error = ask(socket, packet, 0, &chosen);
    if (error == 0 && kroute->is_multipath)
        kroute->nexthops = chosen.nexthops;
    if (error == 0 && kroute->source.length == 0)
        kroute->source = chosen.source;
    return error;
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
