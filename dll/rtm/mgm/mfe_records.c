#include "rtm/mgm/mfe_records.h"

/* Each record begins as the extended one does: the plain one as far as the times. */
#define SHARED_BYTES offsetof(MIB_IPMCAST_MFE, ulTimeOut)

_Static_assert(SHARED_BYTES == offsetof(MIB_IPMCAST_MFE_STATS_EX, ulNumOutIf), "layout");
_Static_assert(offsetof(MIB_IPMCAST_MFE_STATS, rgmiosOutStats) ==
                   offsetof(MIB_IPMCAST_MFE_STATS_EX, ulUninitMfe),
               "layout");

static const struct {
    uint32_t head;
    uint32_t oif;
} sizes[] = {
    [FORMAT_PLAIN] = {offsetof(MIB_IPMCAST_MFE, rgmioOutInfo), sizeof(MIB_IPMCAST_OIF)},
    [FORMAT_STATS] = {offsetof(MIB_IPMCAST_MFE_STATS, rgmiosOutStats),
                      sizeof(MIB_IPMCAST_OIF_STATS)},
    [FORMAT_STATS_EX] = {offsetof(MIB_IPMCAST_MFE_STATS_EX, rgmiosOutStats),
                         sizeof(MIB_IPMCAST_OIF_STATS)},
};

uint32_t mfe_record_size(const struct mfe *mfe, enum mfe_format format)
{
    return sizes[format].head + mfe->oif_count * sizes[format].oif;
}

static void write_head(const struct mfe *mfe, enum mfe_format format, uint8_t *record)
{
    const MIB_IPMCAST_MFE_STATS_EX stats = {
        .dwGroup = mfe->flow.group,
        .dwSource = mfe->flow.source,
        .dwSrcMask = address_mask(mfe->flow.source),
        .dwUpStrmNgbr = mfe->upstream.neighbour,
        .dwInIfIndex = mfe->incoming->name.index,
        .dwInIfProtocol = iface_owner(mfe->incoming)->protocol,
        .dwRouteProtocol = mfe->upstream.route_protocol,
        .dwRouteNetwork = mfe->upstream.route_network,
        .dwRouteMask = mfe->upstream.route_mask,
        .ulUpTime = mfe_age_seconds(mfe),
        .ulExpiryTime = mfe_seconds_left(mfe),
        .ulNumOutIf = mfe->oif_count,
        .ulInPkts = mfe->counters.packets,
        .ulInOctets = mfe->counters.octets,
        .ulPktsDifferentIf = mfe->counters.on_wrong_iface,
        .ulNegativeMfe = mfe->counters.unwanted,
        .ulTotalOutPackets = mfe->counters.copies,
    };
    MIB_IPMCAST_MFE plain = {.ulTimeOut = mfe->lifetime_seconds, .ulNumOutIf = mfe->oif_count};

    if (format == FORMAT_PLAIN) {
        memcpy(&plain, &stats, SHARED_BYTES);
        memcpy(record, &plain, sizes[FORMAT_PLAIN].head);
    } else {
        memcpy(record, &stats, sizes[format].head);
    }
}

static void write_oif(const struct oif *oif, enum mfe_format format, uint8_t *record)
{
    const struct iface_name name = oif->iface->name;
    const MIB_IPMCAST_OIF plain = {.dwOutIfIndex = name.index, .dwNextHopAddr = name.next_hop};
    const MIB_IPMCAST_OIF_STATS stats = {
        .dwOutIfIndex = name.index,
        .dwNextHopAddr = name.next_hop,
        .ulOutPackets = oif->mfe->counters.forwarded - oif->forwarded_before,
    };

    if (format == FORMAT_PLAIN)
        memcpy(record, &plain, sizeof plain);
    else
        memcpy(record, &stats, sizeof stats);
}

void mfe_write_record(const struct mfe *mfe, enum mfe_format format, uint8_t *record)
{
    write_head(mfe, format, record);
    record += sizes[format].head;
    for (const struct oif *oif = NULL; (oif = oif_next(mfe, oif)) != NULL;) {
        write_oif(oif, format, record);
        record += sizes[format].oif;
    }
}

struct flow mfe_record_flow(const MIB_IPMCAST_MFE *record)
{
    const uint8_t *bytes = (const uint8_t *)record;
    struct flow flow;

    memcpy(&flow.group, bytes + offsetof(MIB_IPMCAST_MFE, dwGroup), sizeof flow.group);
    memcpy(&flow.source, bytes + offsetof(MIB_IPMCAST_MFE, dwSource), sizeof flow.source);
    return flow;
}
