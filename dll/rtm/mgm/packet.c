#include "rtm/mgm/packet.h"

#include "rtm/mgm/alerts.h"
#include "rtm/mgm/reverse_path.h"

enum {
    IP_HEADER_BYTES = 20,
    IP_LENGTH_OFFSET = 2,
    IP_SOURCE_OFFSET = 12,
    IP_GROUP_OFFSET = 16,
};

/* One of a new entry's outgoing interfaces, as a creation alert will show it. */
struct offer {
    struct tree_node node;
    client_serial owner;
    struct iface_name iface;
    bool has_igmp;
};

/* Clients write in `entries`, so only `offers` can be trusted to name the interfaces. */
struct offers {
    struct tree sorted; /* by owner, then by interface */
    struct offer *offers;
    MGM_IF_ENTRY *entries;
};

enum status packet_parse(struct packet *packet)
{
    const uint8_t *bytes = packet->bytes;

    if (packet->size < IP_HEADER_BYTES || bytes[0] >> 4 != 4)
        return REFUSE(STATUS_BAD_VALUE, "the %u bytes of pbPacket do not begin with an IPv4 header",
                      packet->size);
    packet->length = (uint32_t)bytes[IP_LENGTH_OFFSET] << 8 | bytes[IP_LENGTH_OFFSET + 1];
    memcpy(&packet->flow.source, bytes + IP_SOURCE_OFFSET, sizeof packet->flow.source);
    memcpy(&packet->flow.group, bytes + IP_GROUP_OFFSET, sizeof packet->flow.group);
    if (packet->flow.source && !address_is_multicast(packet->flow.source) &&
        address_is_multicast(packet->flow.group))
        return STATUS_OK;
    return REFUSE(STATUS_BAD_VALUE, "pbPacket goes from %s to %s, not from a host to a group",
                  debug_ipv4(packet->flow.source).chars, debug_ipv4(packet->flow.group).chars);
}

static bool open_joined_oifs(struct mfe *mfe)
{
    struct flow flow = mfe->flow;

    do {
        for (const struct membership *membership = membership_first(flow);
             membership && flow_rank(membership->key.flow) == flow_rank(flow);
             membership = membership_next(membership)) {
            if (!oif_ensure(mfe, iface_find(membership->key.iface)))
                return false;
        }
    } while (flow_widen(&flow));
    return true;
}

static int32_t offer_order(const struct tree_node *left, const struct tree_node *right)
{
    const struct offer *a = CONST_CONTAINER_OF(left, struct offer, node);
    const struct offer *b = CONST_CONTAINER_OF(right, struct offer, node);

    return a->owner != b->owner ? order_numbers(a->owner, b->owner)
                                : order_numbers(iface_rank(a->iface), iface_rank(b->iface));
}

static bool offers_make(struct offers *offers, const struct mfe *mfe)
{
    if (mfe->oif_count == 0)
        return true;
    offers->offers = os_alloc(mfe->oif_count * sizeof *offers->offers);
    offers->entries = os_alloc(mfe->oif_count * sizeof *offers->entries);
    if (!offers->offers || !offers->entries)
        return false;

    struct offer *offer = offers->offers;

    for (const struct oif *oif = NULL; (oif = oif_next(mfe, oif)) != NULL; offer++) {
        offer->owner = iface_owner(oif->iface)->serial.rank;
        offer->iface = oif->iface->name;
        offer->has_igmp = oif->iface->clients[ROLE_IGMP] != NULL;
        tree_insert(&offers->sorted, &offer->node);
    }
    return true;
}

static const struct offer *offer_after(const struct offers *offers, const struct offer *offer)
{
    const struct tree_node *next = tree_next(&offers->sorted, &offer->node, false);

    return next ? CONST_CONTAINER_OF(next, struct offer, node) : NULL;
}

/* Alerts the owner of the first offer, and gives the next owner's. The entry may have gone. */
static const struct offer *alert_owner(const struct offers *offers, const struct offer *first,
                                       object_handle handle)
{
    const struct mfe *mfe = slab_resolve(&mgm_slabs[SLAB_MFES], handle);
    const struct client *owner = client_find(first->owner);
    const struct offer *offer = first;
    uint32_t count = 0;

    for (; offer && offer->owner == first->owner; offer = offer_after(offers, offer))
        offers->entries[count++] =
            (MGM_IF_ENTRY){offer->iface.index, offer->iface.next_hop, offer->has_igmp, TRUE};
    if (mfe && owner)
        call_back_creation(owner, mfe->flow, mfe->incoming->name, count, offers->entries);
    mfe = slab_resolve(&mgm_slabs[SLAB_MFES], handle);
    for (uint32_t i = 0; mfe && i < count; i++, first = offer_after(offers, first)) {
        struct oif *oif = oif_find(mfe, first->iface);

        if (oif && !offers->entries[i].bIsEnabled)
            oif_delete(oif);
    }
    return offer;
}

static void announce(const struct offers *offers, object_handle handle, const struct packet *packet)
{
    const struct offer *offer = offer_after(offers, &(struct offer){0});

    while (offer)
        offer = alert_owner(offers, offer, handle);

    struct mfe *mfe = slab_resolve(&mgm_slabs[SLAB_MFES], handle);

    if (mfe) {
        mfe_count_packet(mfe, packet->arrival, packet->length);
        alerts_settle_mfe(mfe);
    }
}

static enum status create(const struct packet *packet, struct iface *incoming,
                          const struct upstream *upstream)
{
    struct mfe *mfe = mfe_create(packet->flow, incoming, upstream);
    struct offers offers = {.sorted.order = offer_order};
    const bool made = mfe && open_joined_oifs(mfe) && offers_make(&offers, mfe);

    if (made)
        announce(&offers, slot_handle(&mfe->slot), packet);
    else if (mfe)
        mfe_delete(mfe);
    os_free(offers.offers);
    os_free(offers.entries);
    return made ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

enum status packet_arrive(const struct packet *packet)
{
    struct mfe *mfe = mfe_find(packet->flow);

    if (!mfe) {
        struct upstream upstream = {0};
        struct iface *incoming = reverse_path_choose(packet, &upstream);

        /* Another packet may have overtaken this one. */
        mfe = mfe_find(packet->flow);
        if (!mfe)
            return incoming ? create(packet, incoming, &upstream) : STATUS_NOT_FOUND;
    }
    mfe_count_packet(mfe, packet->arrival, packet->length);
    return STATUS_OK;
}
