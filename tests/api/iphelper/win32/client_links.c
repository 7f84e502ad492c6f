/* The verbs for links, and for their addresses, neighbours and name servers. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

/* After the types of client.h. */
#include "../../../../include/rtmdns.h"

/* INTERFACE ADDRESS. Says the length of the neighbour's hardware address. */
static uint32_t resolve_neighbour(const struct words *words)
{
    MIB_IPNET_ROW2 row = {.InterfaceIndex = number_of(words->at[0]),
                          .Address = address_of(words->at[1])};
    const DWORD status = ResolveIpNetEntry2(&row, NULL);

    say("%lu", row.PhysicalAddressLength);
    return status;
}

/* ADDRESS. Says its hardware address. */
static uint32_t send_arp(const struct words *words)
{
    uint8_t mac[8];
    const DWORD status =
        SendARP(address_of(words->at[0]).Ipv4.sin_addr.s_addr, 0, mac, &(ULONG){sizeof mac});

    if (status == NO_ERROR)
        say("%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3], mac[4], mac[5]);
    return status;
}

static void say_servers(const char *whose, const IP_ADDR_STRING *server)
{
    for (uint32_t place = 1; server && *server->IpAddress.String; server = server->Next)
        say("%s %u %s", whose, place++, server->IpAddress.String);
}

/* INTERFACE. Says its IPv4 servers and the machine's, as the old calls give them. */
static uint32_t list_name_servers(const struct words *words)
{
    IP_PER_ADAPTER_INFO link[16];
    FIXED_INFO machine[4];
    DWORD status = GetPerAdapterInfo(number_of(words->at[0]), link, &(ULONG){sizeof link});

    if (status || (status = GetNetworkParams(machine, &(ULONG){sizeof machine})))
        return status;
    say_servers("link", &link->DnsServerList);
    say_servers("machine", &machine->DnsServerList);
    return NO_ERROR;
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

/* On x86 the call unbalances the stack, so the thread must not return. */
static DWORD WINAPI call_with_zeros(void *name)
{
    typedef DWORD any_call(ULONG_PTR, ...);
    any_call *call =
        (any_call *)(void (*)(void))GetProcAddress(GetModuleHandleW(L"iphlpapi.dll"), name);

    ExitThread(call ? call(0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
                    : ERROR_PROC_NOT_FOUND);
}

/* NAME. Calls that export with more zeros than any takes. */
static uint32_t call_export(const struct words *words)
{
    char name[128] = "";
    DWORD status = 0;

    strncpy(name, words->at[0], sizeof name - 1);

    HANDLE thread = CreateThread(NULL, 0, call_with_zeros, name, 0, NULL);

    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &status);
    CloseHandle(thread);
    return status;
}

const struct verb link_verbs[] = {
    {"call", call_export},
    {"send-arp", send_arp},
    {"name-servers", list_name_servers},
    {"resolve", resolve_neighbour},
    {"flush-addresses", flush_addresses},
    {"set-dns", set_dns},
    {"lease", change_lease},
    {"set-statistics", set_statistics},
    {NULL, NULL},
};
