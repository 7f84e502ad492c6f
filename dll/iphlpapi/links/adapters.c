/* GetAdaptersAddresses. The adapters lie side by side, and what they point to comes behind them. */
#include <string.h>

#include "inventory.h"
#include "iphlpapi/ask/convert.h"
#include "names.h"

static SOCKET_ADDRESS put_address(struct layout *layout, const struct prefix *address,
                                  uint32_t index)
{
    const SOCKADDR_INET whole = address_to_socket(address, index);
    const INT size = address->family == FAMILY_IPV4 ? sizeof whole.Ipv4 : sizeof whole.Ipv6;

    return (SOCKET_ADDRESS){memcpy(layout_take(layout, (size_t)size), &whole, (size_t)size), size};
}

static WCHAR *put_text(struct layout *layout, const char *text)
{
    const size_t capacity = strlen(text) + 1;
    WCHAR *wide = layout_take(layout, capacity * sizeof *wide);

    text_to_wide(text, wide, capacity);
    return wide;
}

/* Each kind of entry in an adapter's lists has these fields, but is a type of its own. */
#define APPEND(end, layout, address, index)                            \
    do {                                                               \
        __typeof__(*(end)) added = layout_take(layout, sizeof *added); \
                                                                       \
        added->Length = sizeof *added;                                 \
        added->Address = put_address(layout, address, index);          \
        *(end) = added;                                                \
        (end) = &added->Next;                                          \
    } while (0)

#define LAST_OF(end, type) CONTAINING_RECORD(end, type, Next)

static void describe_address(IP_ADAPTER_UNICAST_ADDRESS *entry, const union helper_item *item)
{
    const struct prefix *address = &item->address.address;
    MIB_UNICASTIPADDRESS_ROW row;

    address_to_row(item, &row);
    if (!is_loopback(address) && !is_link_local(address) && !row.SkipAsSource)
        entry->Flags = IP_ADAPTER_ADDRESS_DNS_ELIGIBLE;
    entry->PrefixOrigin = row.PrefixOrigin;
    entry->SuffixOrigin = row.SuffixOrigin;
    entry->DadState = row.DadState;
    entry->ValidLifetime = entry->LeaseLifetime = row.ValidLifetime;
    entry->PreferredLifetime = row.PreferredLifetime;
    entry->OnLinkPrefixLength = row.OnLinkPrefixLength;
}

static void put_addresses(struct layout *layout, const struct rows *addresses, uint32_t index,
                          IP_ADAPTER_UNICAST_ADDRESS **end)
{
    static const enum family order[] = {FAMILY_IPV6, FAMILY_IPV4};

    for (size_t pass = 0; pass < ARRAYSIZE(order); pass++) {
        for (uint32_t i = 0; i < addresses->count; i++) {
            const union helper_item *item = rows_at(addresses, i);

            if (item->address.interface_index != index || item->family != order[pass])
                continue;
            APPEND(end, layout, &item->address.address, index);
            describe_address(LAST_OF(end, IP_ADAPTER_UNICAST_ADDRESS), item);
        }
    }
}

static void put_prefixes(struct layout *layout, const struct rows *prefixes, uint32_t index,
                         IP_ADAPTER_PREFIX **end)
{
    const struct prefix *previous = NULL;

    for (uint32_t i = 0; i < prefixes->count; i++) {
        const struct helper_route *row = rows_at(prefixes, i);

        if (row->nexthop.interface_index != index ||
            (previous && prefix_equal(previous, &row->prefix)))
            continue;
        APPEND(end, layout, &row->prefix, index);
        LAST_OF(end, IP_ADAPTER_PREFIX)->PrefixLength = row->prefix.length;
        previous = &row->prefix;
    }
}

static void put_gateways(struct layout *layout, const struct rows *gateways, uint32_t index,
                         IP_ADAPTER_GATEWAY_ADDRESS_LH **end)
{
    for (uint32_t i = 0; i < gateways->count; i++) {
        const struct helper_route *route = rows_at(gateways, i);

        if (route->nexthop.interface_index == index)
            APPEND(end, layout, &route->nexthop.gateway, index);
    }
}

static void put_servers(struct layout *layout, const struct inventory *inventory,
                        const struct helper_link *link, ULONG flags, IP_ADAPTER_ADDRESSES *adapter)
{
    const struct helper_servers dns = inventory_servers(inventory, link, HELPER_DNS);
    const struct helper_servers wins = inventory_servers(inventory, link, HELPER_WINS);
    IP_ADAPTER_DNS_SERVER_ADDRESS **dns_end = &adapter->FirstDnsServerAddress;
    IP_ADAPTER_WINS_SERVER_ADDRESS_LH **wins_end = &adapter->FirstWinsServerAddress;

    adapter->DnsSuffix = put_text(layout, dns.domain);
    for (uint32_t i = 0; i < dns.count && !(flags & GAA_FLAG_SKIP_DNS_SERVER); i++)
        APPEND(dns_end, layout, &dns.at[i], link->index);
    for (uint32_t i = 0; i < wins.count && (flags & GAA_FLAG_INCLUDE_WINS_INFO); i++)
        APPEND(wins_end, layout, &wins.at[i], link->index);
}

static void describe_link(struct layout *layout, const struct helper_link *link,
                          IP_ADAPTER_ADDRESSES *adapter)
{
    const struct guid_text guid = guid_text_of(link);

    adapter->Length = sizeof *adapter;
    adapter->IfIndex = link->index;
    adapter->AdapterName = memcpy(layout_take(layout, sizeof guid), &guid, sizeof guid);
    adapter->Description = put_text(layout, link->description);
    adapter->FriendlyName = put_text(layout, link->alias);
    memcpy(adapter->PhysicalAddress, link->mac, link->mac_length);
    adapter->PhysicalAddressLength = link->mac_length;
    adapter->NoMulticast =
        !(link->flags & HELPER_LINK_MULTICAST) && link->type != HELPER_TYPE_LOOPBACK;
    adapter->Ipv4Enabled = TRUE;
    adapter->Ipv6Enabled = machine_has_ipv6();
    adapter->Mtu = link->mtu;
    adapter->IfType = link->type;
    adapter->OperStatus = link->flags & HELPER_LINK_CONNECTED ? IfOperStatusUp : IfOperStatusDown;
    adapter->Ipv6IfIndex = machine_has_ipv6() ? link->index : 0;
    for (size_t level = 0; level < ARRAYSIZE(adapter->ZoneIndices); level++)
        adapter->ZoneIndices[level] = level <= ScopeLevelSubnet ? link->index : 1;
    adapter->TransmitLinkSpeed = adapter->ReceiveLinkSpeed = NOMINAL_BITS_A_SECOND;
    adapter->Ipv4Metric = link->metrics[FAMILY_IPV4];
    adapter->Ipv6Metric = link->metrics[FAMILY_IPV6];
    adapter->Luid = luid_of_link(link);
    adapter->CompartmentId = ONLY_COMPARTMENT;
    adapter->ConnectionType = NET_IF_CONNECTION_DEDICATED;
}

static void put_adapters(struct layout *layout, const struct inventory *inventory,
                         const void *context)
{
    const ULONG flags = *(const ULONG *)context;
    const uint32_t count = inventory->links.count;

    layout->size = count * sizeof(IP_ADAPTER_ADDRESSES);
    for (uint32_t i = 0; i < count; i++) {
        const struct helper_link *link = rows_at(&inventory->links, i);
        IP_ADAPTER_ADDRESSES *adapter = layout_element(layout, i, sizeof *adapter);

        adapter->Next = i + 1 < count ? adapter + 1 : NULL;
        describe_link(layout, link, adapter);
        adapter->Dhcpv4Enabled = inventory_uses_dhcp(inventory, link);
        if (!(flags & GAA_FLAG_SKIP_UNICAST))
            put_addresses(layout, &inventory->addresses, link->index,
                          &adapter->FirstUnicastAddress);
        put_prefixes(layout, &inventory->prefixes, link->index, &adapter->FirstPrefix);
        put_gateways(layout, &inventory->gateways, link->index, &adapter->FirstGatewayAddress);
        put_servers(layout, inventory, link, flags, adapter);
    }
}

ULONG WINAPI GetAdaptersAddresses(ULONG family, ULONG flags, void *reserved,
                                  IP_ADAPTER_ADDRESSES *adapters, ULONG *size)
{
    struct inventory inventory = {
        .parts = WITH_ADDRESSES | WITH_SERVERS | WITH_RESOLVER |
                 ((flags & GAA_FLAG_INCLUDE_GATEWAYS) ? WITH_GATEWAYS : 0) |
                 ((flags & GAA_FLAG_INCLUDE_PREFIX) ? WITH_PREFIXES : 0),
        .family = family_from_socket((ADDRESS_FAMILY)family),
    };
    const DWORD error = check_family(__func__, family);

    (void)reserved;
    return error != NO_ERROR
               ? error
               : inventory_lay_out(__func__, &inventory, put_adapters, &flags, adapters, size);
}
