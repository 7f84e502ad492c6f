/* The calls that take a MIB_IPINTERFACE_ROW. */
#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"

static DWORD find(const char *call, const MIB_IPINTERFACE_ROW *row, union helper_item *found)
{
    struct helper_message question = helper_question(HELPER_GET_INTERFACE, HELPER_INTERFACE);

    if (row->InterfaceLuid.Value == 0 && row->InterfaceIndex == 0)
        return refuse(call, "InterfaceLuid and InterfaceIndex are both 0");
    question.item.interface.family = (uint8_t)family_from_socket(row->Family);
    if (question.item.interface.family == FAMILY_ANY)
        return refuse(call, "Family is not AF_INET or AF_INET6");
    question.item.interface.index = index_of(row->InterfaceLuid, row->InterfaceIndex);
    if (question.item.interface.index == 0)
        return ERROR_NOT_FOUND;

    const DWORD error = ask_for_item(call, &question, HELPER_INTERFACE, found);

    /* The LUID of a link that was deleted is still remembered. */
    return error == ERROR_FILE_NOT_FOUND && row->InterfaceLuid.Value != 0 ? ERROR_NOT_FOUND : error;
}

VOID WINAPI InitializeIpInterfaceEntry(MIB_IPINTERFACE_ROW *row)
{
    if (row)
        memset(row, 0, sizeof *row);
}

DWORD WINAPI GetIpInterfaceEntry(MIB_IPINTERFACE_ROW *row)
{
    union helper_item found;

    if (!row)
        return widened(refuse(__func__, "the row is NULL"));

    const DWORD error = find(__func__, row, &found);

    if (error == NO_ERROR)
        interface_to_row(&found, row);
    return widened(error);
}

DWORD WINAPI SetIpInterfaceEntry(MIB_IPINTERFACE_ROW *row)
{
    union helper_item found;

    if (!row)
        return refuse(__func__, "the row is NULL");
    if (row->Family == AF_INET && row->SitePrefixLength != 0)
        return refuse(__func__, "SitePrefixLength is not 0, as it must be for IPv4");

    DWORD error = find(__func__, row, &found);

    if (error != NO_ERROR)
        return error;

    struct helper_message question = helper_question(HELPER_SET_INTERFACE, HELPER_INTERFACE);

    question.item.interface = found.interface;
    interface_take_row(&question.item.interface, row);
    error = ask_for_item(__func__, &question, HELPER_INTERFACE, &found);
    if (error == NO_ERROR)
        row->InterfaceLuid = luid_of(question.item.interface.index);
    return error;
}

DWORD WINAPI GetIpInterfaceTable(ADDRESS_FAMILY family, MIB_IPINTERFACE_TABLE **table)
{
    struct rows rows = rows_with_format(
        HELPER_INTERFACE, (struct row_format){offsetof(MIB_IPINTERFACE_TABLE, Table),
                                              sizeof(MIB_IPINTERFACE_ROW), interface_to_row});

    if (!table)
        return refuse(__func__, "the place for the table is NULL");

    const DWORD error = ask_for_table(__func__, HELPER_LIST_INTERFACES, family, &rows);

    *table = (MIB_IPINTERFACE_TABLE *)rows.block;
    return error;
}
