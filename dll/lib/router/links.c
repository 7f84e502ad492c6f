#include "lib/router/links.h"

/*
 * Wine never forgets a link, and looks each up by name. So a deleted one stays listed, with no MTU;
 * and if its name is used again, the old entry shows the new link's state and takes its addresses.
 */
bool link_is_deleted(const MIB_IF_TABLE2 *table, size_t position)
{
    const MIB_IF_ROW2 *rows = table->Table;

    for (size_t i = position + 1; i < table->NumEntries; i++) {
        if (wcscmp(rows[i].Alias, rows[position].Alias) == 0)
            return true;
    }
    return rows[position].OperStatus == IfOperStatusUnknown && rows[position].Mtu == 0;
}

DWORD links_list(MIB_IF_TABLE2 **table)
{
    const DWORD status = GetIfTable2(table);
    ULONG kept = 0;

    if (status != NO_ERROR)
        return status;

    MIB_IF_ROW2 *rows = (*table)->Table;
    for (size_t i = 0; i < (*table)->NumEntries; i++) {
        if (rows[i].Type != IF_TYPE_SOFTWARE_LOOPBACK && !link_is_deleted(*table, i))
            rows[kept++] = rows[i];
    }
    (*table)->NumEntries = kept;
    return NO_ERROR;
}
