/* The verbs for links, and for their addresses, neighbours and name servers. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

/* After the types of client.h. */
#include "../../../../include/rtmdns.h"

static void say_link(const char *call, ULONG index, const WCHAR *alias)
{
    say("%s %lu %ls", call, index, alias);
}

static uint32_t list_links(const struct words *words)
{
    MIB_UNICASTIPADDRESS_TABLE *addresses;
    MIB_IF_TABLE2 *links;
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_UNSPEC, 0, &status);
    IP_ADAPTER_INFO *old_adapters = adapters ? fetch_old_adapters(&status) : NULL;

    (void)words;
    if (status || (status = GetIfTable2(&links)) ||
        (status = GetUnicastIpAddressTable(AF_UNSPEC, &addresses)))
        return status;
    for (const IP_ADAPTER_ADDRESSES *each = adapters; each; each = each->Next) {
        NET_LUID luid;
        NET_IFINDEX index = 0;

        say_link("adapter", each->IfIndex, each->FriendlyName);
        if (ConvertInterfaceAliasToLuid(each->FriendlyName, &luid) == NO_ERROR)
            ConvertInterfaceLuidToIndex(&luid, &index);
        say_link("alias", index, each->FriendlyName);
        for (const IP_ADAPTER_UNICAST_ADDRESS *own = each->FirstUnicastAddress; own;
             own = own->Next)
            say("own %lu %s", each->IfIndex, spell_address(address_at(own->Address)).chars);
    }
    for (const IP_ADAPTER_INFO *each = old_adapters; each; each = each->Next)
        for (const IP_ADDR_STRING *own = &each->IpAddressList; own; own = own->Next)
            if (*own->IpAddress.String != '0')
                say("info %lu %s", each->Index, own->IpAddress.String);
    for (ULONG i = 0; i < links->NumEntries; i++)
        say_link("row", (links->Table + i)->InterfaceIndex, (links->Table + i)->Alias);
    for (ULONG i = 0; i < addresses->NumEntries; i++)
        say("unicast %lu %s", (addresses->Table + i)->InterfaceIndex,
            spell_address((addresses->Table + i)->Address).chars);
    FreeMibTable(addresses);
    FreeMibTable(links);
    free(old_adapters);
    free(adapters);
    return status;
}

/* INTERFACE ADDRESS. Says the length of the neighbour's hardware address. */
static uint32_t resolve_neighbour(const struct words *words)
{
    MIB_IPNET_ROW2 row = {.InterfaceIndex = number_of(words->at[0]),
                          .Address = address_of(words->at[1])};
    const DWORD status = ResolveIpNetEntry2(&row, NULL);

    say("%lu", row.PhysicalAddressLength);
    return status;
}

/* INTERFACE. Deletes all of its addresses, up to the first that fails. */
static uint32_t flush_addresses(const struct words *words)
{
    MIB_UNICASTIPADDRESS_TABLE *rows;
    DWORD status = GetUnicastIpAddressTable(AF_UNSPEC, &rows);

    if (status != NO_ERROR)
        return status;
    for (const MIB_UNICASTIPADDRESS_ROW *row = rows->Table; row < rows->Table + rows->NumEntries;
         row++)
        if (status == NO_ERROR && row->InterfaceIndex == number_of(words->at[0]))
            status = DeleteUnicastIpAddressEntry(row);
    FreeMibTable(rows);
    return status;
}

/* INTERFACE SERVERS DOMAINS. Sets them for IPv4, and says the servers that the adapter then has. */
static uint32_t set_dns(const struct words *words)
{
    WCHAR servers[256];
    WCHAR domains[256];
    const DNS_INTERFACE_SETTINGS settings = {.Version = 1,
                                             .Flags =
                                                 DNS_SETTING_NAMESERVER | DNS_SETTING_SEARCHLIST,
                                             .NameServer = servers,
                                             .SearchList = domains};
    MIB_IF_ROW2 link = {.InterfaceIndex = number_of(words->at[0])};
    DWORD status = GetIfEntry2(&link);

    MultiByteToWideChar(CP_UTF8, 0, words->at[1], -1, servers, ARRAYSIZE(servers));
    MultiByteToWideChar(CP_UTF8, 0, words->at[2], -1, domains, ARRAYSIZE(domains));
    if (status == NO_ERROR)
        status = SetInterfaceDnsSettings(link.InterfaceGuid, &settings);

    static IP_ADAPTER_ADDRESSES adapters[64];

    if (status == NO_ERROR)
        status = GetAdaptersAddresses(AF_UNSPEC, 0, NULL, adapters, &(ULONG){sizeof adapters});
    for (const IP_ADAPTER_ADDRESSES *each = status ? NULL : adapters; each; each = each->Next)
        for (const IP_ADAPTER_DNS_SERVER_ADDRESS *server = each->FirstDnsServerAddress;
             server && each->IfIndex == link.InterfaceIndex; server = server->Next)
            say("%s", spell_address(address_at(server->Address)).chars);
    return status;
}

/* INTERFACE release|renew. Says whether the adapter then has DHCP, and its first address. */
static uint32_t change_lease(const struct words *words)
{
    MIB_IFROW link = {.dwIndex = number_of(words->at[0])};
    IP_ADAPTER_INDEX_MAP map = {0};
    DWORD status = GetIfEntry(&link);

    memcpy(map.Name, link.wszName, sizeof map.Name);
    if (status == NO_ERROR)
        status = strcmp(words->at[1], "renew") == 0 ? IpRenewAddress(&map) : IpReleaseAddress(&map);

    IP_ADAPTER_INFO *adapters = status ? NULL : fetch_old_adapters(&status);

    for (const IP_ADAPTER_INFO *each = adapters; each; each = each->Next)
        if (each->Index == link.dwIndex)
            say("%u %s", each->DhcpEnabled, each->IpAddressList.IpAddress.String);
    free(adapters);
    return status;
}

/* FORWARDING, as SetIpStatistics takes it. */
static uint32_t set_statistics(const struct words *words)
{
    return SetIpStatistics(
        &(MIB_IPSTATS){.dwForwarding = number_of(words->at[0]), .dwDefaultTTL = UNSPECIFIED});
}

const struct verb link_verbs[] = {
    {"links", list_links}, {"resolve", resolve_neighbour}, {"flush-addresses", flush_addresses},
    {"set-dns", set_dns},  {"lease", change_lease},        {"set-statistics", set_statistics},
    {NULL, NULL},
};
