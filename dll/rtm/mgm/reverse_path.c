#include "rtm/mgm/reverse_path.h"

#include "rtm/call/dest_info.h"

enum {
    IPV4_BITS = 32,
};

/* The table is locked, unless it is NULL. The rest is set if `iface` is. */
struct path {
    struct table *table;
    struct iface *iface;
    struct dest *dest;
    uint32_t neighbour;
};

/* The client may look up a route of its own into this, for every view. */
union route_buffer {
    RTM_DEST_INFO info;
    uint8_t bytes[sizeof(RTM_DEST_INFO) + (VIEW_COUNT - 1) * RTM_DEST_VIEW_INFO_SIZE];
};

static void follow_hop(struct path *path, const struct hop *hop)
{
    struct iface_name name = {.index = hop->key.interface_index};

    if (hop->key.address.family == AF_INET)
        memcpy(&name.next_hop, hop->key.address.bytes, IPV4_BYTES);
    path->neighbour = name.next_hop;
    path->iface = iface_find(name);
    if (!path->iface)
        path->iface = iface_find((struct iface_name){.index = name.index});
}

static struct path find_path(uint32_t source)
{
    static const struct table_name name = {.family = AF_INET, .address_size = IPV4_BYTES};
    struct path path = {.table = table_lock_by_name(&name)};
    struct route_value route;
    struct trie_prefix host;

    trie_prefix_make(&host, (const uint8_t *)&source, IPV4_BYTES, IPV4_BITS);
    if (path.table)
        path.dest = dest_longest(path.table, host.bytes, host.length, RTM_VIEW_MASK_MCAST);
    if (!path.dest) {
        DEBUG_TRACE("the multicast view has no route to %s", debug_ipv4(source).chars);
        return path;
    }
    route_load(dest_best_route(path.dest, RTM_VIEW_MASK_MCAST), &route);
    for (uint32_t i = 0; i < route.hop_count && !path.iface; i++)
        follow_hop(&path, hop_at(route.hops[i]));
    if (!path.iface)
        DEBUG_TRACE("nobody has taken an interface towards %s", debug_ipv4(source).chars);
    return path;
}

static struct iface *finish(const struct path *path)
{
    if (path->table)
        table_unlock(path->table);
    return path->iface;
}

struct iface *reverse_path_iface(uint32_t source)
{
    const struct path path = find_path(source);

    return finish(&path);
}

/* Takes what makes sense in a record that the client may have written. */
static void read_route(const struct table *table, const RTM_DEST_INFO *info,
                       struct upstream *upstream)
{
    const RTM_NET_ADDRESS *address = &info->DestAddress;
    const struct entity *owner =
        table_resolve(table, KIND_ENTITY, from_handle(info->ViewInfo[0].Owner));
    static const uint8_t all_ones[IPV4_BYTES] = {0xff, 0xff, 0xff, 0xff};
    struct trie_prefix mask;

    if (owner)
        upstream->route_protocol = owner->protocol;
    if (address->AddressFamily != AF_INET || address->NumBits > IPV4_BITS)
        return;
    trie_prefix_make(&mask, all_ones, IPV4_BYTES, address->NumBits);
    memcpy(&upstream->route_mask, mask.bytes, IPV4_BYTES);
    memcpy(&upstream->route_network, address->AddrBits, IPV4_BYTES);
    upstream->route_network &= upstream->route_mask;
}

/* A client that has released them itself does no harm, unless others hold references too. */
static void release_route(struct table *table, const RTM_DEST_INFO *info)
{
    reference_release(table, KIND_ROUTE, from_handle(info->ViewInfo[0].Route));
    reference_release(table, KIND_ENTITY, from_handle(info->ViewInfo[0].Owner));
    reference_release(table, KIND_ROUTE, from_handle(info->ViewInfo[0].HoldRoute));
    reference_release(table, KIND_DEST, from_handle(info->DestHandle));
}

struct iface *reverse_path_choose(const struct packet *packet, struct upstream *upstream)
{
    struct path path = find_path(packet->flow.source);
    union route_buffer route = {.bytes = {0}};

    if (!path.iface)
        return finish(&path);
    write_dest_info(path.table, path.dest, (struct route_selector){0}, RTM_VIEW_MASK_MCAST,
                    &route.info);
    read_route(path.table, &route.info, upstream);

    const RTM_DEST_INFO lent = route.info;
    struct rpf_answer answer = {path.iface->name.index, path.iface->name.next_hop, path.neighbour,
                                route.bytes};

    table_step_out(path.table);
    call_back_rpf(iface_owner(path.iface), packet, &answer);
    table_step_in(path.table);
    read_route(path.table, &route.info, upstream);
    release_route(path.table, &lent);
    upstream->neighbour = answer.neighbour;

    const struct iface_name chosen = {answer.index, answer.next_hop};

    path.iface = iface_find(chosen);
    /* The packet may yet be counted, if another has overtaken it, so this is no refusal. */
    DOUBT(!path.iface, "pfnRpfCallback chose %s, which has no owner", iface_in_words(chosen).chars);
    return finish(&path);
}
