/* The calls that read and change a link as a whole: MIB_IFROW, MIB_IF_ROW2 and the DHCP lease. */
#include <string.h>
#include <wchar.h>

#include "iphlpapi/ask/old_table.h"
#include "lib/tunnel/registry.h"
#include "lib/wire/private_calls.h"
#include "names.h"

enum {
    /* Of MIB_IF_TABLE_LEVEL and MIB_IF_ENTRY_LEVEL, which MinGW 10 lacks. */
    LEVEL_WITHOUT_STATISTICS = 2,
    SETTABLE_FLAGS = HELPER_LINK_ENABLED | HELPER_LINK_DHCP,
};

static void link_to_row(const union helper_item *item, void *row)
{
    const struct helper_link *link = &item->link;
    const bool loops_back = link->type == HELPER_TYPE_LOOPBACK;
    const bool is_connected = (link->flags & HELPER_LINK_CONNECTED) != 0;
    const bool is_hardware = !loops_back && !(link->flags & HELPER_LINK_OF_RUN);
    MIB_IF_ROW2 *to = memset(row, 0, sizeof *to);

    to->InterfaceLuid = luid_of_link(link);
    to->InterfaceIndex = link->index;
    memcpy(&to->InterfaceGuid, link->guid, sizeof link->guid);
    text_to_wide(link->alias, to->Alias, ARRAYSIZE(to->Alias));
    text_to_wide(link->description, to->Description, ARRAYSIZE(to->Description));
    to->PhysicalAddressLength = link->mac_length;
    memcpy(to->PhysicalAddress, link->mac, link->mac_length);
    memcpy(to->PermanentPhysicalAddress, link->mac, link->mac_length);
    to->Mtu = link->mtu;
    to->Type = link->type;
    to->MediaType = link->type == HELPER_TYPE_VIRTUAL ? NdisMediumIP : NdisMedium802_3;
    to->AccessType = loops_back ? NET_IF_ACCESS_LOOPBACK : NET_IF_ACCESS_BROADCAST;
    to->InterfaceAndOperStatusFlags.HardwareInterface = is_hardware;
    to->InterfaceAndOperStatusFlags.ConnectorPresent = is_hardware;
    to->InterfaceAndOperStatusFlags.NotMediaConnected = !is_connected;
    to->OperStatus = is_connected ? IfOperStatusUp : IfOperStatusDown;
    to->AdminStatus =
        link->flags & HELPER_LINK_ENABLED ? NET_IF_ADMIN_STATUS_UP : NET_IF_ADMIN_STATUS_DOWN;
    to->MediaConnectState =
        is_connected ? MediaConnectStateConnected : MediaConnectStateDisconnected;
    to->ConnectionType = NET_IF_CONNECTION_DEDICATED;
    to->TransmitLinkSpeed = to->ReceiveLinkSpeed = NOMINAL_BITS_A_SECOND;
    to->InOctets = to->InUcastOctets = link->in.bytes;
    to->InNUcastPkts = min(link->multicast_in, link->in.packets);
    to->InUcastPkts = link->in.packets - to->InNUcastPkts;
    to->InDiscards = link->in.drops;
    to->InErrors = link->in.errors;
    to->OutOctets = to->OutUcastOctets = link->out.bytes;
    to->OutUcastPkts = link->out.packets;
    to->OutDiscards = link->out.drops;
    to->OutErrors = link->out.errors;
}

static void link_to_old_row(const union helper_item *item, void *row)
{
    const struct helper_link *link = &item->link;
    MIB_IFROW *to = memset(row, 0, sizeof *to);
    MIB_IF_ROW2 full;

    link_to_row(item, &full);
    device_name_of(link, to->wszName);
    to->dwIndex = link->index;
    to->dwType = link->type;
    to->dwMtu = link->mtu;
    to->dwSpeed = NOMINAL_BITS_A_SECOND;
    to->dwPhysAddrLen = link->mac_length;
    memcpy(to->bPhysAddr, link->mac, link->mac_length);
    to->dwAdminStatus = full.AdminStatus;
    to->dwOperStatus = full.OperStatus == IfOperStatusUp ? MIB_IF_OPER_STATUS_OPERATIONAL
                                                         : MIB_IF_OPER_STATUS_NON_OPERATIONAL;
    to->dwInOctets = (DWORD)full.InOctets;
    to->dwInUcastPkts = (DWORD)full.InUcastPkts;
    to->dwInNUcastPkts = (DWORD)full.InNUcastPkts;
    to->dwInDiscards = (DWORD)full.InDiscards;
    to->dwInErrors = (DWORD)full.InErrors;
    to->dwOutOctets = (DWORD)full.OutOctets;
    to->dwOutUcastPkts = (DWORD)full.OutUcastPkts;
    to->dwOutDiscards = (DWORD)full.OutDiscards;
    to->dwOutErrors = (DWORD)full.OutErrors;
    to->dwDescrLen = (DWORD)text_to_ansi(link->description, (char *)to->bDescr, sizeof to->bDescr);
}

static void link_to_index_map(const union helper_item *item, void *row)
{
    IP_ADAPTER_INDEX_MAP *to = memset(row, 0, sizeof *to);

    to->Index = item->link.index;
    device_name_of(&item->link, to->Name);
}

/* In the order of their indexes. */
static DWORD list_links(const char *call, enum helper_verb verb, bool with_loopback,
                        struct row_format format, struct rows *rows)
{
    struct rows links = rows_of(HELPER_LINK);
    DWORD error = ask_about(call, verb, FAMILY_ANY, 0, &links);

    *rows = rows_with_format(HELPER_LINK, format);
    for (uint32_t i = 0; i < links.count; i++) {
        const struct helper_link *link = rows_at(&links, i);

        if (with_loopback || link->type != HELPER_TYPE_LOOPBACK)
            rows_add(rows, link);
    }
    rows_free(&links);
    if (error == NO_ERROR && !rows_finish(rows))
        error = ERROR_NOT_ENOUGH_MEMORY;
    if (error != NO_ERROR)
        rows_free(rows);
    return error;
}

static enum helper_verb verb_for(uint32_t level)
{
    return level == LEVEL_WITHOUT_STATISTICS ? HELPER_LIST_LINKS : HELPER_COUNT_TRAFFIC;
}

static DWORD get_entry(const char *call, uint32_t level, MIB_IF_ROW2 *row)
{
    union helper_item found;

    if (!row || level > LEVEL_WITHOUT_STATISTICS)
        return refuse(call, "the row is NULL, or the level is unknown");
    if (row->InterfaceLuid.Value == 0 && row->InterfaceIndex == 0)
        return refuse(call, "InterfaceLuid and InterfaceIndex are both 0");

    const DWORD error = ask_for_link(
        call, verb_for(level), index_of(row->InterfaceLuid, row->InterfaceIndex), &found.link);

    if (error == NO_ERROR)
        link_to_row(&found, row);
    return error;
}

DWORD WINAPI GetIfEntry2(MIB_IF_ROW2 *row)
{
    return get_entry(__func__, 0, row);
}

DWORD WINAPI GetIfEntry2Ex(uint32_t level, MIB_IF_ROW2 *row)
{
    return get_entry(__func__, level, row);
}

static DWORD get_table(const char *call, uint32_t level, MIB_IF_TABLE2 **table)
{
    const struct row_format format = {offsetof(MIB_IF_TABLE2, Table), sizeof(MIB_IF_ROW2),
                                      link_to_row};
    struct rows rows;

    if (!table || level > LEVEL_WITHOUT_STATISTICS)
        return refuse(call, "the place for the table is NULL, or the level is unknown");

    const DWORD error = list_links(call, verb_for(level), true, format, &rows);

    *table = (MIB_IF_TABLE2 *)rows.block;
    return error;
}

DWORD WINAPI GetIfTable2(MIB_IF_TABLE2 **table)
{
    return get_table(__func__, MibIfTableNormal, table);
}

DWORD WINAPI GetIfTable2Ex(MIB_IF_TABLE_LEVEL level, MIB_IF_TABLE2 **table)
{
    return get_table(__func__, level, table);
}

DWORD WINAPI GetIfEntry(MIB_IFROW *row)
{
    union helper_item found;

    if (!row)
        return refuse(__func__, "the row is NULL");

    const DWORD error = ask_for_link(__func__, HELPER_COUNT_TRAFFIC, row->dwIndex, &found.link);

    if (error == NO_ERROR)
        link_to_old_row(&found, row);
    return error;
}

static DWORD read_old_table(const char *call, bool sorted, struct rows *rows)
{
    const struct row_format format = {offsetof(MIB_IFTABLE, table), sizeof(MIB_IFROW),
                                      link_to_old_row};

    (void)sorted;
    return list_links(call, HELPER_COUNT_TRAFFIC, true, format, rows);
}

DWORD WINAPI GetIfTable(MIB_IFTABLE *table, ULONG *size, BOOL sorted)
{
    return table_to_buffer(__func__, read_old_table, sorted, table, size);
}

DWORD WINAPI AllocateAndGetIfTableFromStack(MIB_IFTABLE **table, BOOL sorted, HANDLE heap,
                                            DWORD flags)
{
    return table_to_heap(__func__, read_old_table, sorted, (void **)table, heap, flags);
}

static DWORD read_index_maps(const char *call, bool sorted, struct rows *rows)
{
    const struct row_format format = {offsetof(IP_INTERFACE_INFO, Adapter),
                                      sizeof(IP_ADAPTER_INDEX_MAP), link_to_index_map};
    const DWORD error = list_links(call, HELPER_LIST_LINKS, false, format, rows);

    (void)sorted;
    if (error != NO_ERROR || rows->count > 0)
        return error;
    rows_free(rows);
    return ERROR_NO_DATA;
}

DWORD WINAPI GetInterfaceInfo(IP_INTERFACE_INFO *table, ULONG *size)
{
    return table_to_buffer(__func__, read_index_maps, false, table, size);
}

DWORD WINAPI GetNumberOfInterfaces(DWORD *count)
{
    struct rows links = rows_of(HELPER_LINK);

    if (!count)
        return refuse(__func__, "the place for the count is NULL");

    const DWORD error = ask_about(__func__, HELPER_LIST_LINKS, FAMILY_ANY, 0, &links);

    *count = links.count;
    rows_free(&links);
    return error;
}

/* ---- Changes */

/* Sets the flags of the mask, and the alias unless that is NULL. What holds needs no permission. */
static DWORD change_link(const char *call, uint32_t index, uint8_t mask, bool is_set,
                         const char alias[HELPER_NAME_BYTES])
{
    struct helper_message question = helper_question(HELPER_SET_LINK, HELPER_LINK);
    struct helper_link *wanted = &question.item.link;
    struct helper_link link;
    const DWORD error = ask_for_link(call, HELPER_LIST_LINKS, index, &link);

    if (error != NO_ERROR)
        return error;
    link.flags &= SETTABLE_FLAGS;
    wanted->index = index;
    wanted->flags = is_set ? link.flags | mask : link.flags & (uint8_t)~mask;
    memcpy(wanted->alias, alias ? alias : link.alias, sizeof wanted->alias);
    if (wanted->flags == link.flags && strcmp(wanted->alias, link.alias) == 0)
        return NO_ERROR;

    const DWORD result = ask_for_change(call, &question);

    /* Clients find a tunnel's adapter by its name in the registry. */
    if (result == NO_ERROR && alias)
        adapter_name_set(link.guid, alias);
    return result;
}

DWORD WINAPI SetIfEntry(MIB_IFROW *row)
{
    if (!row || row->dwIndex == 0)
        return refuse(__func__, "the row is NULL, or dwIndex is 0");
    if (row->dwAdminStatus != MIB_IF_ADMIN_STATUS_UP &&
        row->dwAdminStatus != MIB_IF_ADMIN_STATUS_DOWN)
        return refuse(__func__, "dwAdminStatus is neither up nor down");
    return change_link(__func__, row->dwIndex, HELPER_LINK_ENABLED,
                       row->dwAdminStatus == MIB_IF_ADMIN_STATUS_UP, NULL);
}

DWORD WINAPI RtmWineSetDhcp(ULONG index, BOOL enabled)
{
    return change_link(__func__, index, HELPER_LINK_DHCP, enabled, NULL);
}

DWORD WINAPI RtmWineSetAlias(ULONG index, const WCHAR *alias)
{
    char text[HELPER_NAME_BYTES] = "";

    if (!alias || !*alias || wcslen(alias) >= MAX_ADAPTER_NAME ||
        !WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, alias, -1, text, sizeof text, NULL,
                             NULL))
        return refuse(__func__, "the name is empty, too long, or not Unicode");
    return change_link(__func__, index, 0, false, text);
}

static DWORD change_lease(const char *call, enum helper_verb verb,
                          const IP_ADAPTER_INDEX_MAP *adapter)
{
    struct rows none = rows_of(HELPER_NOTHING);
    struct helper_link link = {0};

    if (!adapter || !wmemchr(adapter->Name, L'\0', ARRAYSIZE(adapter->Name)))
        return refuse(call, "the adapter is NULL, or its name has no end");

    const DWORD error = link_by_device_name(call, adapter->Name, &link);

    return error != NO_ERROR ? error : ask_about(call, verb, FAMILY_IPV4, link.index, &none);
}

DWORD WINAPI IpReleaseAddress(IP_ADAPTER_INDEX_MAP *adapter)
{
    return change_lease(__func__, HELPER_RELEASE_LEASE, adapter);
}

DWORD WINAPI IpRenewAddress(IP_ADAPTER_INDEX_MAP *adapter)
{
    return change_lease(__func__, HELPER_RENEW_LEASE, adapter);
}
