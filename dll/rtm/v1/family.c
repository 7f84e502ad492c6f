#include "rtm/v1/family.h"

#include <string.h>

#include "rtm/v1/time_stamp.h"

/* In both families the network, the next hop and the family's data follow the header, in a row. */
enum {
    NETWORK_OFFSET = offsetof(RTM_IP_ROUTE, RR_Network),
};

static_assert(offsetof(RTM_IPX_ROUTE, RR_Network) == NETWORK_OFFSET, "one header");
static_assert(sizeof(RTM_IP_ROUTE) == 92 && sizeof(RTM_IPX_ROUTE) == 52, "as on Windows");

static const uint8_t *from_network_on(const union v1_route *route)
{
    return (const uint8_t *)route + NETWORK_OFFSET;
}

CHOICE_TYPE(family, {RTM_PROTOCOL_FAMILY_IPX, "IPX"}, {RTM_PROTOCOL_FAMILY_IP, "IP"});

const struct v1_family *call_family(struct call *call, DWORD number)
{
    CALL_CHECK(call, number == RTM_PROTOCOL_FAMILY_IP || number == RTM_PROTOCOL_FAMILY_IPX,
               STATUS_BAD_VALUE,
               "ProtocolFamily %u is neither RTM_PROTOCOL_FAMILY_IPX (0) nor _IP (1)",
               (uint32_t)number);
    return number == RTM_PROTOCOL_FAMILY_IP ? &v1_ip : &v1_ipx;
}

/* A size that the compiler knows turns into moves, not a call. */
static void copy_route(const struct v1_family *family, void *to, const void *from)
{
    if (family == &v1_ip)
        memcpy(to, from, sizeof(RTM_IP_ROUTE));
    else
        memcpy(to, from, sizeof(RTM_IPX_ROUTE));
}

static void trace_route(const struct v1_family *family, const char *role,
                        const union v1_route *route)
{
    DEBUG_TRACE("%s: %s, interface %u, protocol %u", role, family->show(route).chars,
                (uint32_t)route->header.RR_InterfaceID, (uint32_t)route->header.RR_RoutingProtocol);
}

void v1_copy_in(const struct v1_family *family, const char *role, const void *from,
                union v1_route *to)
{
    copy_route(family, to, from);
    trace_route(family, role, to);
}

void v1_copy_out(const struct v1_family *family, const char *role, const union v1_route *from,
                 void *to)
{
    if (!to)
        return;
    copy_route(family, to, from);
    trace_route(family, role, from);
}

enum status v1_network_of(const struct v1_family *family, const union v1_route *route,
                          struct trie_prefix *prefix)
{
    return family->read_network(from_network_on(route), prefix);
}

struct v1_key v1_key_of(const struct v1_family *family, const union v1_route *route)
{
    struct v1_key key = {route->header.RR_RoutingProtocol, route->header.RR_InterfaceID, {0}};

    memcpy(key.next_hop, from_network_on(route) + family->network_size, family->next_hop_size);
    return key;
}

int32_t v1_key_order(const struct v1_key *a, const struct v1_key *b)
{
    int32_t order = order_numbers(a->protocol, b->protocol);

    if (order == 0)
        order = order_numbers(a->interface_index, b->interface_index);
    return order ? order : memcmp(a->next_hop, b->next_hop, sizeof a->next_hop);
}

bool v1_routes_differ(const struct v1_family *family, const union v1_route *a,
                      const union v1_route *b)
{
    return a->header.RR_RoutingProtocol != b->header.RR_RoutingProtocol ||
           a->header.RR_InterfaceID != b->header.RR_InterfaceID ||
           memcmp(from_network_on(a), from_network_on(b), family->route_size - NETWORK_OFFSET) != 0;
}

struct v1_key v1_key_in_table(const struct v1_family *family, const struct route *route)
{
    struct v1_key key = {.protocol = entity_at(route->owner)->protocol};

    if (!route->first_hop)
        return key;

    const struct hop_key *hop = &hop_at(route->first_hop)->key;

    key.interface_index = hop->interface_index;
    /* RTMv2 lets an IPv4 route have an IPv6 next hop. */
    if (hop->address.family == family->table.family)
        memcpy(key.next_hop, hop->address.bytes, sizeof key.next_hop);
    return key;
}

void v1_describe(struct v1_view view, const struct dest *dest, const struct route *route,
                 union v1_route *described)
{
    const struct hop *hop = route->first_hop ? hop_at(route->first_hop) : NULL;
    /* Of all clients, only RTMv1's have hops that lapse. */
    const bool is_v1 = hop && hop->lapses && !entity_at(route->owner)->imported;
    const struct v1_details *details = is_v1 ? v1_details_of(view.store, route) : NULL;

    memset(described, 0, sizeof *described);
    described->header.RR_RoutingProtocol = entity_at(route->owner)->protocol;
    if (hop)
        described->header.RR_InterfaceID = hop->key.interface_index;
    if (details) {
        described->header.RR_TimeStamp = details->time_stamp;
        described->header.RR_ProtocolSpecificData = details->protocol_data;
    } else {
        described->header.RR_TimeStamp = v1_time_stamp(dest_changed_time(dest));
    }
    view.family->describe(dest, route, details, described);
}
