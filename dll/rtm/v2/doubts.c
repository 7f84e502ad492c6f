#include "rtm/v2/doubts.h"

#include <string.h>

#include "rtm/v2/infos.h"

enum {
    /* Where an IPv4-mapped IPv6 address has its marker, and its IPv4 address. */
    MAPPED_MARKER = 10,
    MAPPED_ADDRESS = 12,
};

static bool cuts_host_bits(const uint8_t *bytes, uint32_t size, uint32_t length,
                           struct trie_prefix *masked)
{
    trie_prefix_make(masked, bytes, size, length);
    return memcmp(masked->bytes, bytes, size) != 0;
}

void doubt_address(const char *name, const RTM_NET_ADDRESS *address, bool is_prefix)
{
    static const uint8_t zeros[MAPPED_MARKER];
    RTM_NET_ADDRESS given;
    struct trie_prefix masked;
    struct trie_prefix unused;

    if (!peek_address(&given, (uintptr_t)address))
        return;

    const uint8_t *bytes = given.AddrBits;
    const uint8_t reversed[IPV4_BYTES] = {bytes[3], bytes[2], bytes[1], bytes[0]};
    const uint32_t size = family_address_size(given.AddressFamily);
    const bool is_ipv4 = size == IPV4_BYTES;

    /* Rubbish after a default route's or an on-link hop's four zeros is seldom so tidy. */
    if (is_ipv4 && given.NumBits > 0 && memcmp(bytes, zeros, sizeof zeros) == 0 &&
        bytes[MAPPED_ADDRESS] != 0)
        debug_doubt("%s has %s in bytes 12 to 15 of AddrBits, but an IPv4 address belongs in bytes "
                    "0 to 3: it is taken as %s",
                    name, debug_address(bytes + MAPPED_ADDRESS, IPV4_BYTES).chars,
                    debug_net_address(&given).chars);
    else if (is_prefix && cuts_host_bits(bytes, size, given.NumBits, &masked))
        debug_doubt(
            "%s %s has host bits set, and is taken as %s%s", name, debug_net_address(&given).chars,
            debug_prefix(masked.bytes, size, masked.length).chars,
            is_ipv4 && bytes[0] == 0 && !cuts_host_bits(reversed, size, given.NumBits, &unused)
                ? ": is it in host byte order?"
                : "");
}

void doubt_search(const struct table *table, const RTM_NET_ADDRESS *address, RTM_VIEW_SET views,
                  bool exact)
{
    const struct dest *dest = dest_longest(table, address->AddrBits, address->NumBits, VIEWS_ANY);

    /* A longest match is rightly asked of a host's address, with any length but 0. */
    doubt_address("DestAddress", address, exact || address->NumBits == 0);
    doubt_views(views);
    /* A search that passes over a route is no mistake, but the trace says why it did. */
    if (dest && exact && dest->length < address->NumBits)
        DEBUG_TRACE("%s covers it, but is no exact match", debug_dest(table, dest).chars);
    else if (dest && !dest_best_route(dest, views_filter(views)))
        DEBUG_TRACE("%s matches, but has no route in TargetViews", debug_dest(table, dest).chars);
}

static void doubt_used_hop(const struct table *table, const char *name, uint32_t place,
                           object_handle handle)
{
    const struct hop *hop = table_resolve(table, KIND_HOP, handle);

    if (hop && !hop->live)
        debug_doubt("%s %s is a next hop that was deleted", hop_member(name, place),
                    debug_handle(table, handle).chars);
}

void doubt_route(const struct table *table, const char *name, const struct route_record *record)
{
    bool neighbour_is_a_hop = false;

    for (uint32_t i = 0; i < record->hop_count; i++) {
        neighbour_is_a_hop |= record->hops[i] == record->neighbour;
        doubt_used_hop(table, name, i, record->hops[i]);
    }
    if (!neighbour_is_a_hop)
        doubt_used_hop(table, name, PLACE_NEIGHBOUR, record->neighbour);
    /* A route that is also marked inactive was put there on purpose. */
    if (record->views == 0 && !(record->flags & RTM_ROUTE_FLAGS_INACTIVE))
        debug_doubt("%sBelongsToViews is 0: the route is in no view, so no search of the unicast "
                    "or multicast view will find it",
                    name);
}

/* BEST is only ever an output, so with it NEW is hardly meant as an input. */
void doubt_stale_flags(const struct table *table, const struct entity *caller,
                       const struct dest *dest, object_id neighbour,
                       const RTM_ROUTE_CHANGE_FLAGS *flags)
{
    const RTM_ROUTE_CHANGE_FLAGS outputs = RTM_ROUTE_CHANGE_NEW | RTM_ROUTE_CHANGE_BEST;

    if (dest && flags && (*flags & outputs) == outputs &&
        dest_owned_route(dest, caller, &neighbour))
        debug_doubt("*ChangeFlags has NEW|BEST, as an earlier add leaves it: a second route to %s "
                    "is added, where 0 would update the first",
                    debug_dest(table, dest).chars);
}

bool route_is_edited(const struct route *route)
{
    const struct exposed_route *exposed = route_exposed(route);
    struct route_record stored;
    struct route_record seen;

    if (!exposed || !os_peek(&seen, (uintptr_t)&exposed->record, sizeof seen))
        return false;
    route_write_record(route, &stored);
    return seen.metric != stored.metric || seen.preference != stored.preference ||
           seen.views != stored.views || seen.flags != stored.flags ||
           seen.neighbour != stored.neighbour || seen.hop_count != stored.hop_count ||
           memcmp(seen.hops, stored.hops, stored.hop_count * sizeof *stored.hops) != 0;
}

void doubt_unlocked_edits(const struct table *table, const struct route *route)
{
    if (route && route_is_edited(route))
        debug_doubt("the route to %s was edited through its pointer without an exclusive lock, "
                    "which changes nothing",
                    debug_dest(table, route_dest(route)).chars);
}

bool hop_has_identity(const struct hop *hop, const struct hop_record *record)
{
    const struct address_record *address = &hop->key.address;

    return record->interface_index == hop->key.interface_index &&
           record->address.family == address->family &&
           memcmp(record->address.bytes, address->bytes, family_address_size(address->family)) == 0;
}

void doubt_added_hop(const struct table *table, const struct hop *named, RTM_NEXTHOP_INFO *info)
{
    if (!(info->Flags & RTM_NEXTHOP_FLAGS_REMOTE) &&
        table_resolve(table, KIND_DEST, from_handle(info->RemoteNextHop)))
        debug_doubt("NextHopInfo->RemoteNextHop is ignored without RTM_NEXTHOP_FLAGS_REMOTE");
    if (named && info->NextHopAddress.AddressFamily != 0 &&
        !hop_has_identity(named, as_hop_record(info)))
        debug_doubt("*NextHopHandle still names %s, which is updated and keeps its address: to add "
                    "%s if %u, set it to NULL first",
                    debug_hop(named).chars, debug_net_address(&info->NextHopAddress).chars,
                    (uint32_t)info->InterfaceIndex);
}
