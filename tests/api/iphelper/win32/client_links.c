/* The verb that lists links and IPv4 addresses by each call that shows them. */
#include <stdlib.h>

#include "client.h"

static void say_link(const char *call, ULONG index, const WCHAR *alias)
{
    say("%s %lu %ls", call, index, alias);
}

static uint32_t list_links(const struct words *words)
{
    MIB_UNICASTIPADDRESS_TABLE *addresses;
    MIB_IF_TABLE2 *links;
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_INET, 0, &status);
    IP_ADAPTER_INFO *old_adapters = adapters ? fetch_old_adapters(&status) : NULL;

    (void)words;
    if (status || (status = GetIfTable2(&links)) ||
        (status = GetUnicastIpAddressTable(AF_INET, &addresses)))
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

const struct verb link_verbs[] = {
    {"links", list_links},
    {"resolve", resolve_neighbour},
    {NULL, NULL},
};
