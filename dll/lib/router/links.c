#include "lib/router/links.h"

#include <wchar.h>

#include "lib/base/wine_module.h"

bool ip_helper_is_wines(void)
{
    return is_wines_own(GetModuleHandleW(L"iphlpapi.dll"));
}

/* The last row with the name of the one at `position`. */
static const MIB_IF_ROW2 *newest_namesake(const MIB_IF_TABLE2 *table, size_t position)
{
    const MIB_IF_ROW2 *rows = table->Table;
    size_t newest = table->NumEntries - 1;

    while (wcscmp(rows[newest].Alias, rows[position].Alias) != 0)
        newest--;
    return &rows[newest];
}

/*
 * Wine looks each link up by name. So a deleted one stays listed, with no MTU; and if its name is
 * used again, the old row shows the new link's state and takes its addresses. Wine gives
 * the admin state as the operational one.
 */
static void correct_wines_list(MIB_IF_TABLE2 *table, MIB_UNICASTIPADDRESS_TABLE *addresses)
{
    MIB_IF_ROW2 *rows = table->Table;
    ULONG kept = 0;

    for (size_t i = 0; i < table->NumEntries; i++) {
        const MIB_IF_ROW2 *newest = newest_namesake(table, i);

        rows[i].AdminStatus = rows[i].OperStatus == IfOperStatusUp ? NET_IF_ADMIN_STATUS_UP
                                                                   : NET_IF_ADMIN_STATUS_DOWN;
        for (size_t j = 0; addresses && j < addresses->NumEntries; j++) {
            MIB_UNICASTIPADDRESS_ROW *address = addresses->Table + j;

            if (address->InterfaceLuid.Value == rows[i].InterfaceLuid.Value)
                address->InterfaceIndex = newest->InterfaceIndex;
        }
        if (newest == &rows[i] && (newest->OperStatus != IfOperStatusUnknown || newest->Mtu != 0))
            rows[kept++] = rows[i];
    }
    table->NumEntries = kept;
}

/* Addresses are read first, so that the link of each is among the links, unless it has gone. */
DWORD links_list_all(MIB_IF_TABLE2 **table, MIB_UNICASTIPADDRESS_TABLE **addresses)
{
    DWORD status = addresses ? GetUnicastIpAddressTable(AF_UNSPEC, addresses) : NO_ERROR;

    if (status != NO_ERROR)
        return status;
    status = GetIfTable2(table);
    if (status != NO_ERROR && addresses)
        FreeMibTable(*addresses);
    if (status == NO_ERROR && ip_helper_is_wines())
        correct_wines_list(*table, addresses ? *addresses : NULL);
    return status;
}

DWORD links_list(MIB_IF_TABLE2 **table)
{
    const DWORD status = links_list_all(table, NULL);
    ULONG kept = 0;

    if (status != NO_ERROR)
        return status;

    MIB_IF_ROW2 *rows = (*table)->Table;
    for (size_t i = 0; i < (*table)->NumEntries; i++) {
        if (rows[i].Type != IF_TYPE_SOFTWARE_LOOPBACK)
            rows[kept++] = rows[i];
    }
    (*table)->NumEntries = kept;
    return NO_ERROR;
}
