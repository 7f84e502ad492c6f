/* The old lists of adapters and name servers, which give IPv4 addresses as text. */
#include "inventory.h"
#include "iphlpapi/ask/old_table.h"
#include "iphlpapi/base/wine.h"
#include "names.h"

/* A list whose first entry is part of another structure. */
struct string_list {
    struct layout *layout;
    IP_ADDR_STRING *last;
    bool is_begun;
};

static void set_text(IP_ADDRESS_STRING *text, DWORD address)
{
    char words[OS_ADDRESS_TEXT] = "";

    os_address_text((const uint8_t *)&address, IPV4_BYTES, words);
    memcpy(text->String, words, sizeof text->String);
}

static void set_entry(IP_ADDR_STRING *entry, DWORD address, DWORD mask)
{
    set_text(&entry->IpAddress, address);
    set_text(&entry->IpMask, mask);
}

static IP_ADDR_STRING *append(struct string_list *list, const struct prefix *address, DWORD mask)
{
    if (list->is_begun) {
        IP_ADDR_STRING *next = layout_take(list->layout, sizeof *next);

        list->last->Next = next;
        list->last = next;
    }
    list->is_begun = true;
    set_entry(list->last, ipv4_number(address), mask);
    return list->last;
}

static void put_servers(struct layout *layout, const struct helper_servers *servers,
                        IP_ADDR_STRING *first)
{
    struct string_list list = {layout, first, false};

    for (uint32_t i = 0; i < servers->count; i++)
        append(&list, &servers->at[i], INADDR_BROADCAST);
}

static void put_addresses(struct layout *layout, const struct inventory *inventory, uint32_t index,
                          IP_ADAPTER_INFO *adapter)
{
    struct string_list addresses = {layout, &adapter->IpAddressList, false};
    struct string_list gateways = {layout, &adapter->GatewayList, false};

    set_entry(&adapter->IpAddressList, 0, 0);
    for (uint32_t i = 0; i < inventory->addresses.count; i++) {
        const struct helper_address *own = rows_at(&inventory->addresses, i);

        if (own->interface_index == index)
            append(&addresses, &own->address, ipv4_mask(own->subnet_length))->Context =
                own->context;
    }
    set_entry(&adapter->GatewayList, 0, INADDR_BROADCAST);
    for (uint32_t i = 0; i < inventory->gateways.count; i++) {
        const struct helper_route *route = rows_at(&inventory->gateways, i);

        if (route->nexthop.interface_index == index)
            append(&gateways, &route->nexthop.gateway, INADDR_BROADCAST);
    }
}

static void describe_link(const struct inventory *inventory, const struct helper_link *link,
                          IP_ADAPTER_INFO *adapter)
{
    const struct guid_text guid = guid_text_of(link);
    const struct helper_servers wins = inventory_servers(inventory, link, HELPER_WINS);

    adapter->ComboIndex = adapter->Index = link->index;
    memcpy(adapter->AdapterName, guid.chars, sizeof guid.chars);
    text_to_ansi(link->description, adapter->Description, sizeof adapter->Description);
    adapter->AddressLength = link->mac_length;
    memcpy(adapter->Address, link->mac, link->mac_length);
    adapter->Type = link->type;
    adapter->DhcpEnabled = inventory_uses_dhcp(inventory, link);
    adapter->HaveWins = wins.count > 0;
    if (wins.count > 0)
        set_entry(&adapter->PrimaryWinsServer, ipv4_number(&wins.at[0]), INADDR_BROADCAST);
    if (wins.count > 1)
        set_entry(&adapter->SecondaryWinsServer, ipv4_number(&wins.at[1]), INADDR_BROADCAST);
}

static bool is_adapter(const struct helper_link *link)
{
    return link->type != HELPER_TYPE_LOOPBACK;
}

static void put_adapters(struct layout *layout, const struct inventory *inventory,
                         const void *context)
{
    uint32_t count = 0;

    (void)context;
    for (uint32_t i = 0; i < inventory->links.count; i++)
        count += is_adapter(rows_at(&inventory->links, i));
    layout->size = count * sizeof(IP_ADAPTER_INFO);
    for (uint32_t i = 0, position = 0; i < inventory->links.count; i++) {
        const struct helper_link *link = rows_at(&inventory->links, i);

        if (!is_adapter(link))
            continue;

        IP_ADAPTER_INFO *adapter = layout_element(layout, position++, sizeof *adapter);

        adapter->Next = position < count ? adapter + 1 : NULL;
        describe_link(inventory, link, adapter);
        put_addresses(layout, inventory, link->index, adapter);
    }
}

ULONG WINAPI GetAdaptersInfo(IP_ADAPTER_INFO *adapters, ULONG *size)
{
    struct inventory inventory = {.parts = WITH_ADDRESSES | WITH_GATEWAYS | WITH_SERVERS,
                                  .family = FAMILY_IPV4};

    return inventory_lay_out(__func__, &inventory, put_adapters, NULL, adapters, size);
}

static void put_per_adapter(struct layout *layout, const struct inventory *inventory,
                            const void *context)
{
    (void)context;
    if (inventory->links.count == 0)
        return;

    const struct helper_servers dns =
        inventory_servers(inventory, rows_at(&inventory->links, 0), HELPER_DNS);
    IP_PER_ADAPTER_INFO *info = layout_take(layout, sizeof *info);

    put_servers(layout, &dns, &info->DnsServerList);
}

DWORD WINAPI GetPerAdapterInfo(ULONG index, IP_PER_ADAPTER_INFO *info, ULONG *size)
{
    struct inventory inventory = {
        .parts = WITH_SERVERS | WITH_RESOLVER, .family = FAMILY_IPV4, .index = index};

    if (index == 0 && size)
        return ERROR_FILE_NOT_FOUND;
    return inventory_lay_out(__func__, &inventory, put_per_adapter, NULL, info, size);
}

static void put_parameters(struct layout *layout, const struct inventory *inventory,
                           const void *wines)
{
    const struct helper_servers dns = inventory_servers(inventory, NULL, HELPER_DNS);
    FIXED_INFO *info = memcpy(layout_take(layout, sizeof *info), wines, sizeof *info);

    info->CurrentDnsServer = NULL;
    info->DnsServerList = (IP_ADDR_STRING){0};
    put_servers(layout, &dns, &info->DnsServerList);
}

/* Wine gives the machine's names, and says whether it routes. */
DWORD WINAPI GetNetworkParams(FIXED_INFO *info, ULONG *size)
{
    const struct wine *wine = wine_open();
    struct inventory inventory = {.parts = WITH_SERVERS | WITH_RESOLVER, .family = FAMILY_IPV4};
    struct {
        FIXED_INFO info;
        IP_ADDR_STRING further_servers[HELPER_MAX_SERVERS];
    } wines;
    ULONG wines_size = sizeof wines;
    const DWORD error =
        wine ? wine->get_network_params(&wines.info, &wines_size) : ERROR_MOD_NOT_FOUND;

    return error != NO_ERROR
               ? error
               : inventory_lay_out(__func__, &inventory, put_parameters, &wines.info, info, size);
}
