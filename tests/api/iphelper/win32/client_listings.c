/* The verb that asks every call that shows a link. Each line that it says begins with a call. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

enum {
    MOST_INDEXES = 256
};

/* The names that each link had when it was last listed, so that a dead one can be asked for. */
static struct {
    MIB_IF_ROW2 row;
    WCHAR device[MAX_ADAPTER_NAME];
    char name[IF_NAMESIZE];
} known[MOST_INDEXES];

static union {
    MIB_IFTABLE links;
    IP_INTERFACE_INFO devices;
    MIB_IPADDRTABLE addresses;
    uint8_t room[1 << 17];
} old;

#define ROOM (&(ULONG){sizeof old})

static DWORD list_adapters(void)
{
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_UNSPEC, 0, &status);
    IP_ADAPTER_INFO *old_adapters = adapters ? fetch_old_adapters(&status) : NULL;

    for (const IP_ADAPTER_ADDRESSES *each = adapters; each; each = each->Next) {
        say("GetAdaptersAddresses %lu %ls", each->IfIndex, each->FriendlyName);
        for (const IP_ADAPTER_UNICAST_ADDRESS *own = each->FirstUnicastAddress; own;
             own = own->Next)
            say("GetAdaptersAddresses %lu %s", each->IfIndex,
                spell_address(address_at(own->Address)).chars);
    }
    for (const IP_ADAPTER_INFO *each = old_adapters; each; each = each->Next) {
        say("GetAdaptersInfo %lu %s", each->Index, each->Description);
        for (const IP_ADDR_STRING *own = &each->IpAddressList; own; own = own->Next)
            if (*own->IpAddress.String != '0')
                say("GetAdaptersInfo %lu %s", each->Index, own->IpAddress.String);
    }
    free(old_adapters);
    free(adapters);
    return status;
}

static void say_rows(const char *call, MIB_IF_TABLE2 *links)
{
    for (const MIB_IF_ROW2 *row = links->Table; row < links->Table + links->NumEntries; row++) {
        say("%s %lu %ls", call, row->InterfaceIndex, row->Alias);
        known[row->InterfaceIndex % MOST_INDEXES].row = *row;
    }
    FreeMibTable(links);
}

static void say_old_rows(const char *call, const MIB_IFTABLE *links)
{
    for (const MIB_IFROW *row = links->table; row < links->table + links->dwNumEntries; row++)
        say("%s %lu %s", call, row->dwIndex, row->bDescr);
}

/* MinGW's import library for x86 lacks it. */
typedef DWORD WINAPI table_allocator(MIB_IFTABLE **table, BOOL sorted, HANDLE heap, DWORD flags);

static DWORD list_rows(void)
{
    table_allocator *allocate = (table_allocator *)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"iphlpapi.dll"), "AllocateAndGetIfTableFromStack");
    MIB_IF_TABLE2 *links;
    MIB_IFTABLE *allocated;
    DWORD status, count;

    if ((status = GetIfTable2(&links)))
        return status;
    say_rows("GetIfTable2", links);
    if ((status = GetIfTable2Ex(MibIfTableRaw, &links)))
        return status;
    say_rows("GetIfTable2Ex", links);
    if ((status = GetIfTable(&old.links, ROOM, FALSE)) ||
        (status = allocate(&allocated, TRUE, GetProcessHeap(), 0)))
        return status;
    say_old_rows("GetIfTable", &old.links);
    say_old_rows("AllocateAndGetIfTableFromStack", allocated);
    HeapFree(GetProcessHeap(), 0, allocated);
    if ((status = GetNumberOfInterfaces(&count)) || (status = GetInterfaceInfo(&old.devices, ROOM)))
        return status;
    say("GetNumberOfInterfaces %lu", count);
    for (LONG i = 0; i < old.devices.NumAdapters; i++) {
        const IP_ADAPTER_INDEX_MAP *map = old.devices.Adapter + i;

        say("GetInterfaceInfo %lu", map->Index);
        memcpy(known[map->Index % MOST_INDEXES].device, map->Name, sizeof map->Name);
    }
    return NO_ERROR;
}

static DWORD list_addresses(void)
{
    MIB_UNICASTIPADDRESS_TABLE *table;
    DWORD status = GetIpAddrTable(&old.addresses, ROOM, FALSE);

    if (status || (status = GetUnicastIpAddressTable(AF_UNSPEC, &table)))
        return status;
    for (DWORD i = 0; i < old.addresses.dwNumEntries; i++)
        say("GetIpAddrTable %lu %s", (old.addresses.table + i)->dwIndex,
            spell_ipv4((old.addresses.table + i)->dwAddr).chars);
    for (ULONG i = 0; i < table->NumEntries; i++)
        say("GetUnicastIpAddressTable %lu %s", (table->Table + i)->InterfaceIndex,
            spell_address((table->Table + i)->Address).chars);
    FreeMibTable(table);
    return NO_ERROR;
}

/* The index that was listed with the LUID, or 0. */
static ULONG index_with(NET_LUID luid)
{
    for (size_t i = 0; i < MOST_INDEXES; i++)
        if (known[i].row.InterfaceLuid.Value == luid.Value)
            return known[i].row.InterfaceIndex;
    return 0;
}

/* Says nothing if the call finds no link. */
#define ASK(call, arguments, format, ...)       \
    do {                                        \
        if (call arguments == NO_ERROR)         \
            say(#call " " format, __VA_ARGS__); \
    } while (0)

static void ask_for_rows(ULONG index)
{
    const NET_LUID luid = known[index % MOST_INDEXES].row.InterfaceLuid;
    MIB_IFROW old_row = {.dwIndex = index};
    MIB_IF_ROW2 by_index = {.InterfaceIndex = index};
    MIB_IF_ROW2 by_luid = {.InterfaceLuid = luid};
    WCHAR alias[IF_MAX_STRING_SIZE];

    ASK(GetIfEntry, (&old_row), "%lu %s", old_row.dwIndex, old_row.bDescr);
    ASK(GetIfEntry2, (&by_index), "%lu %ls", by_index.InterfaceIndex, by_index.Alias);
    ASK(GetIfEntry2Ex, (0, &by_luid), "%lu %ls", by_luid.InterfaceIndex, by_luid.Alias);
    ASK(ConvertInterfaceLuidToAlias, (&luid, alias, ARRAYSIZE(alias)), "%lu %ls", index, alias);
    ASK(GetPerAdapterInfo, (index, (IP_PER_ADAPTER_INFO *)old.room, ROOM), "%lu", index);
}

/* A conversion to a GUID or a Name says the index only if it agrees with the others. */
static void ask_for_conversions(ULONG index)
{
    const MIB_IF_ROW2 *row = &known[index % MOST_INDEXES].row;
    char *name = known[index % MOST_INDEXES].name;
    char narrow[IF_NAMESIZE];
    WCHAR wide[IF_NAMESIZE];
    WCHAR wide_name[IF_NAMESIZE];
    NET_LUID luid;
    ULONG found;
    GUID guid;

    if (if_indextoname(index, name))
        say("if_indextoname %lu", index);
    if ((found = if_nametoindex(name)))
        say("if_nametoindex %lu", found);
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, IF_NAMESIZE);
    ASK(GetAdapterIndex, (known[index % MOST_INDEXES].device, &found), "%lu", found);
    ASK(ConvertInterfaceLuidToIndex, (&row->InterfaceLuid, &found), "%lu", found);
    ASK(ConvertInterfaceIndexToLuid, (index, &luid), "%lu", index_with(luid));
    ASK(ConvertInterfaceGuidToLuid, (&row->InterfaceGuid, &luid), "%lu", index_with(luid));
    ASK(ConvertInterfaceNameToLuidA, (name, &luid), "%lu", index_with(luid));
    ASK(ConvertInterfaceNameToLuidW, (wide_name, &luid), "%lu", index_with(luid));
    ASK(ConvertInterfaceLuidToGuid, (&row->InterfaceLuid, &guid), "%lu",
        IsEqualGUID(&guid, &row->InterfaceGuid) ? index : 0);
    ASK(ConvertInterfaceLuidToNameA, (&row->InterfaceLuid, narrow, IF_NAMESIZE), "%lu",
        strcmp(narrow, name) == 0 ? index : 0);
    ASK(ConvertInterfaceLuidToNameW, (&row->InterfaceLuid, wide, IF_NAMESIZE), "%lu",
        wcscmp(wide, wide_name) == 0 ? index : 0);
}

/* INTERFACE ALIAS... Lists all links, and then asks for that one, and for those aliases. */
static uint32_t list_links(const struct words *words)
{
    DWORD status = list_adapters();

    if (status || (status = list_rows()) || (status = list_addresses()))
        return status;
    ask_for_rows(number_of(words->at[0]));
    ask_for_conversions(number_of(words->at[0]));
    for (size_t i = 1; i < words->count; i++) {
        WCHAR alias[IF_MAX_STRING_SIZE];
        NET_LUID luid;

        MultiByteToWideChar(CP_UTF8, 0, words->at[i], -1, alias, ARRAYSIZE(alias));
        ASK(ConvertInterfaceAliasToLuid, (alias, &luid), "%lu %ls", index_with(luid), alias);
    }
    return NO_ERROR;
}

const struct verb listing_verbs[] = {{"links", list_links}, {NULL, NULL}};
