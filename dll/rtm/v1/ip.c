/* The IP family: priority is the core's preference, and ties fall as they do for RTMv2. */
#include <rtmpref.h>
#include <string.h>

#include "rtm/v1/family.h"

/* Between network order and machine order, either way. The API knows only little-endian machines.
 */
static uint32_t swapped(uint32_t value)
{
    return __builtin_bswap32(value);
}

static uint32_t mask_of_length(uint32_t length)
{
    return swapped((uint32_t)(UINT64_C(0xffffffff00000000) >> length));
}

static enum status read_network(const uint8_t *network, struct trie_prefix *prefix)
{
    IP_NETWORK given;

    memcpy(&given, network, sizeof given);

    const uint32_t length =
        given.N_NetMask ? 32 - (uint32_t)__builtin_ctz(swapped(given.N_NetMask)) : 0;

    if (given.N_NetMask != mask_of_length(length))
        return REFUSE(STATUS_BAD_VALUE,
                      "the network's mask %s is not contiguous: is it in network order?",
                      debug_ipv4(given.N_NetMask).chars);
    if (given.N_NetNumber & ~given.N_NetMask)
        return REFUSE(STATUS_BAD_VALUE, "the network %s has bits outside its mask %s",
                      debug_ipv4(given.N_NetNumber).chars, debug_ipv4(given.N_NetMask).chars);
    trie_prefix_make(prefix, network, IPV4_BYTES, length);
    return STATUS_OK;
}

static void rank(const struct v1_detail_store *store, const union v1_route *route,
                 const struct dest *dest, const struct route *old, struct route_value *value)
{
    (void)store;
    (void)dest;
    (void)old;
    value->preference = RtmDefaultPreference(route->ip.RR_RoutingProtocol);
    value->metric = route->ip.RR_FamilySpecificData.FSD_Metric;
}

static void keep(const union v1_route *route, struct v1_details *details)
{
    const IP_SPECIFIC_DATA *data = &route->ip.RR_FamilySpecificData;

    details->flags = data->FSD_Flags;
    details->ip.next_hop_mask = route->ip.RR_NextHopAddress.N_NetMask;
    details->ip.type = data->FSD_Type;
    details->ip.policy = data->FSD_Policy;
    details->ip.next_hop_as = data->FSD_NextHopAS;
    details->ip.metrics[0] = data->FSD_Metric1;
    details->ip.metrics[1] = data->FSD_Metric2;
    details->ip.metrics[2] = data->FSD_Metric3;
    details->ip.metrics[3] = data->FSD_Metric4;
    details->ip.metrics[4] = data->FSD_Metric5;
}

static void restore(const struct v1_details *details, RTM_IP_ROUTE *route)
{
    IP_SPECIFIC_DATA *data = &route->RR_FamilySpecificData;

    data->FSD_Flags = details->flags;
    route->RR_NextHopAddress.N_NetMask = details->ip.next_hop_mask;
    data->FSD_Type = details->ip.type;
    data->FSD_Policy = details->ip.policy;
    data->FSD_NextHopAS = details->ip.next_hop_as;
    data->FSD_Metric1 = details->ip.metrics[0];
    data->FSD_Metric2 = details->ip.metrics[1];
    data->FSD_Metric3 = details->ip.metrics[2];
    data->FSD_Metric4 = details->ip.metrics[3];
    data->FSD_Metric5 = details->ip.metrics[4];
}

static void describe(const struct dest *dest, const struct route *route,
                     const struct v1_details *details, union v1_route *described)
{
    const struct address_record *next_hop =
        route->first_hop ? &hop_at(route->first_hop)->key.address : NULL;
    RTM_IP_ROUTE *ip = &described->ip;

    memcpy(&ip->RR_Network.N_NetNumber, dest->address, IPV4_BYTES);
    ip->RR_Network.N_NetMask = mask_of_length(dest->length);
    if (next_hop && next_hop->family == AF_INET) {
        memcpy(&ip->RR_NextHopAddress.N_NetNumber, next_hop->bytes, IPV4_BYTES);
        ip->RR_NextHopAddress.N_NetMask = mask_of_length(next_hop->length);
    }
    ip->RR_FamilySpecificData.FSD_Priority = route->preference;
    ip->RR_FamilySpecificData.FSD_Metric = route->metric;
    ip->RR_FamilySpecificData.FSD_Flags = IP_VALID_ROUTE;
    if (details)
        restore(details, ip);
}

static struct route *best(const struct v1_detail_store *store, const struct dest *dest)
{
    (void)store;
    return dest_best_route(dest, V1_VIEW);
}

static struct debug_word show(const union v1_route *route)
{
    const RTM_IP_ROUTE *ip = &route->ip;

    return debug_word("%s/%s via %s, metric %u", debug_ipv4(ip->RR_Network.N_NetNumber).chars,
                      debug_ipv4(ip->RR_Network.N_NetMask).chars,
                      debug_ipv4(ip->RR_NextHopAddress.N_NetNumber).chars,
                      (uint32_t)ip->RR_FamilySpecificData.FSD_Metric);
}

const struct v1_family v1_ip = {
    .name = "IP",
    .table = {.instance = 0, .family = AF_INET, .address_size = IPV4_BYTES},
    .route_size = sizeof(RTM_IP_ROUTE),
    .network_size = sizeof(IP_NETWORK),
    .next_hop_size = IPV4_BYTES,
    .read_network = read_network,
    .rank = rank,
    .keep = keep,
    .describe = describe,
    .best = best,
    .show = show,
};
