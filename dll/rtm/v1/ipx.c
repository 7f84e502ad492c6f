/*
 * The IPX family. Ticks and hops together are the core's preference, and its metric numbers a
 * network's routes from the oldest on. So the first route is the best, unless the one that was
 * best before is its equal.
 */
#include <string.h>

#include "rtm/v1/family.h"

enum {
    /* Windows' AF_IPX, which RTMv2 refuses on every platform. */
    IPX_TABLE_FAMILY = 6,
    TICKS_SHIFT = 16,
};

static enum status read_network(const uint8_t *network, struct trie_prefix *prefix)
{
    uint32_t number;

    memcpy(&number, network, sizeof number);
    number = __builtin_bswap32(number);
    trie_prefix_make(prefix, (const uint8_t *)&number, sizeof number, 32);
    return STATUS_OK;
}

static uint32_t next_serial(const struct dest *dest)
{
    uint32_t serial = 0;

    for (const struct route *route = NULL;
         dest && (route = dest_next_route(dest, route)) != NULL;) {
        if (route->metric >= serial)
            serial = route->metric + 1;
    }
    return serial;
}

static void rank(const union v1_route *route, const struct dest *dest, const struct route *old,
                 struct route_value *value)
{
    const IPX_SPECIFIC_DATA *data = &route->ipx.RR_FamilySpecificData;

    value->preference = (uint32_t)data->FSD_TickCount << TICKS_SHIFT | data->FSD_HopCount;
    value->metric = old ? old->metric : next_serial(dest);
}

static void keep(const union v1_route *route, struct v1_details *details)
{
    details->flags = route->ipx.RR_FamilySpecificData.FSD_Flags;
}

static void describe(const struct dest *dest, const struct route *route,
                     const struct v1_details *details, union v1_route *described)
{
    RTM_IPX_ROUTE *ipx = &described->ipx;
    uint32_t number;

    memcpy(&number, dest->address, sizeof number);
    ipx->RR_Network.N_NetNumber = __builtin_bswap32(number);
    memcpy(ipx->RR_NextHopAddress.NHA_Mac, hop_at(route->first_hop)->key.address.bytes,
           sizeof ipx->RR_NextHopAddress.NHA_Mac);
    ipx->RR_FamilySpecificData = (IPX_SPECIFIC_DATA){
        details->flags, (USHORT)(route->preference >> TICKS_SHIFT), (USHORT)route->preference};
}

static struct route *best(const struct v1_detail_store *store, const struct dest *dest)
{
    struct route *first = dest_next_route(dest, NULL);

    for (struct route *route = first; route && route->preference == first->preference;
         route = dest_next_route(dest, route)) {
        if (v1_details_of(store, route)->ipx.is_best)
            return route;
    }
    return first;
}

static void settle(const struct v1_detail_store *store, const struct dest *dest)
{
    const struct route *winner = best(store, dest);

    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;)
        v1_details_of(store, route)->ipx.is_best = route == winner;
}

static struct debug_word show(const union v1_route *route)
{
    const RTM_IPX_ROUTE *ipx = &route->ipx;
    const BYTE *mac = ipx->RR_NextHopAddress.NHA_Mac;

    return debug_word("%08x via %02x:%02x:%02x:%02x:%02x:%02x, %u ticks, %u hops",
                      (uint32_t)ipx->RR_Network.N_NetNumber, mac[0], mac[1], mac[2], mac[3], mac[4],
                      mac[5], ipx->RR_FamilySpecificData.FSD_TickCount,
                      ipx->RR_FamilySpecificData.FSD_HopCount);
}

const struct v1_family v1_ipx = {
    .name = "IPX",
    .table = {.instance = 0, .family = IPX_TABLE_FAMILY, .address_size = sizeof(IPX_NETWORK)},
    .route_size = sizeof(RTM_IPX_ROUTE),
    .network_size = sizeof(IPX_NETWORK),
    .next_hop_size = sizeof(IPX_NEXT_HOP_ADDRESS),
    .read_network = read_network,
    .rank = rank,
    .keep = keep,
    .describe = describe,
    .best = best,
    .settle = settle,
    .show = show,
};
