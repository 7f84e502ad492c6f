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

/* A destination is made with its inner route, and no other route ever takes that place. */
static struct v1_details *network_details(const struct v1_detail_store *store,
                                          const struct dest *dest)
{
    return v1_details_at(store, dest->slot.id | ID_TWIN);
}

static void rank(const struct v1_detail_store *store, const union v1_route *route,
                 const struct dest *dest, const struct route *old, struct route_value *value)
{
    const IPX_SPECIFIC_DATA *data = &route->ipx.RR_FamilySpecificData;

    value->preference = (uint32_t)data->FSD_TickCount << TICKS_SHIFT | data->FSD_HopCount;
    if (old)
        value->metric = old->metric;
    else
        value->metric = dest ? ++network_details(store, dest)->ipx.last_serial : 0;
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
    const object_id last_best = first ? network_details(store, dest)->ipx.best : 0;

    return last_best && route_at(last_best)->preference == first->preference ? route_at(last_best)
                                                                             : first;
}

static void forget(const struct v1_detail_store *store, const struct dest *dest,
                   const struct route *route)
{
    struct v1_details *network = network_details(store, dest);

    if (network->ipx.best == route_id(route))
        network->ipx.best = 0;
}

static void settle(const struct v1_detail_store *store, const struct dest *dest)
{
    const struct route *winner = best(store, dest);

    if (winner)
        network_details(store, dest)->ipx.best = route_id(winner);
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
    .forget = forget,
    .settle = settle,
    .show = show,
};
