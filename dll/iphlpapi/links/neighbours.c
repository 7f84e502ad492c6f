/* The calls for the kernel's neighbours, which IPv4 calls its ARP cache. */
#include "iphlpapi/ask/convert.h"
#include "iphlpapi/ask/old_table.h"
#include "lib/wire/table.h"

enum {
    /* Linux gives up after three requests, a second apart. */
    RESOLVING_MS = 5000,
    LONGEST_PAUSE_MS = 64,
};

static NL_NEIGHBOR_STATE state_of(uint32_t linux_state)
{
    switch (linux_state) {
    case NUD_INCOMPLETE:
        return NlnsIncomplete;
    case NUD_REACHABLE:
        return NlnsReachable;
    case NUD_STALE:
        return NlnsStale;
    case NUD_DELAY:
        return NlnsDelay;
    case NUD_PROBE:
        return NlnsProbe;
    case NUD_NOARP:
    case NUD_PERMANENT:
        return NlnsPermanent;
    default:
        return NlnsUnreachable;
    }
}

static void neighbour_to_row(const union helper_item *item, void *row)
{
    const struct helper_neighbour *neighbour = &item->neighbour;
    MIB_IPNET_ROW2 *to = memset(row, 0, sizeof *to);

    to->Address = address_to_socket(&neighbour->address, neighbour->interface_index);
    to->InterfaceIndex = neighbour->interface_index;
    to->InterfaceLuid = luid_of(neighbour->interface_index);
    memcpy(to->PhysicalAddress, neighbour->mac, neighbour->mac_length);
    to->PhysicalAddressLength = neighbour->mac_length;
    to->State = state_of(neighbour->state);
    to->IsRouter = neighbour->is_router != 0;
    to->IsUnreachable = to->State == NlnsUnreachable;
}

static DWORD read_key(const char *call, const MIB_IPNET_ROW2 *row, struct helper_neighbour *key)
{
    if (!row)
        return refuse(call, "the row is NULL");
    if (row->InterfaceLuid.Value == 0 && row->InterfaceIndex == 0)
        return refuse(call, "InterfaceLuid and InterfaceIndex are both 0");
    key->address = address_from_socket(&row->Address);
    if (key->address.family == FAMILY_ANY)
        return refuse(call, "the address's family is not AF_INET or AF_INET6");
    key->interface_index = index_of(row->InterfaceLuid, row->InterfaceIndex);
    return key->interface_index == 0 ? ERROR_FILE_NOT_FOUND : NO_ERROR;
}

static DWORD find(const char *call, const struct helper_neighbour *key, MIB_IPNET_ROW2 *row)
{
    struct rows all = rows_of(HELPER_NEIGHBOUR);
    bool is_found = false;
    const DWORD error =
        ask_about(call, HELPER_LIST_NEIGHBOURS, key->address.family, key->interface_index, &all);

    for (uint32_t i = 0; i < all.count && !is_found; i++) {
        const union helper_item *item = rows_at(&all, i);

        is_found = prefix_equal(&item->neighbour.address, &key->address);
        if (is_found) {
            learn_luid(HELPER_NEIGHBOUR, item);
            neighbour_to_row(item, row);
        }
    }
    rows_free(&all);
    return error == NO_ERROR && !is_found ? ERROR_NOT_FOUND : error;
}

DWORD WINAPI GetIpNetEntry2(MIB_IPNET_ROW2 *row)
{
    struct helper_neighbour key = {0};
    const DWORD error = read_key(__func__, row, &key);

    return error != NO_ERROR ? error : find(__func__, &key, row);
}

static DWORD await_reply(const char *call, const struct helper_neighbour *key, MIB_IPNET_ROW2 *row)
{
    const uint64_t deadline = os_monotonic_ms() + RESOLVING_MS;
    MIB_IPNET_ROW2 found = {0};
    DWORD error;

    for (uint32_t pause_ms = 1; (error = find(call, key, &found)) == NO_ERROR &&
                                found.State == NlnsIncomplete && os_monotonic_ms() < deadline;
         pause_ms = min(2 * pause_ms, LONGEST_PAUSE_MS))
        Sleep(pause_ms);
    if (error == ERROR_NOT_FOUND || (error == NO_ERROR && found.State <= NlnsIncomplete))
        return ERROR_BAD_NET_NAME;
    if (error == NO_ERROR)
        *row = found;
    return error;
}

static DWORD resolve(const char *call, MIB_IPNET_ROW2 *row)
{
    struct helper_message question = helper_question(HELPER_SOLICIT_NEIGHBOUR, HELPER_NEIGHBOUR);
    struct helper_neighbour *key = &question.item.neighbour;
    DWORD error = read_key(call, row, key);

    if (error == NO_ERROR && (!is_unicast(&key->address) || is_loopback(&key->address) ||
                              key->interface_index == LOOPBACK_INDEX))
        return refuse(call, "the address is not unicast, or is on the loopback");
    if (error == NO_ERROR)
        error = ask_for_change(call, &question);
    if (error == NO_ERROR)
        error = await_reply(call, key, row);
    return error == ERROR_FILE_NOT_FOUND ? ERROR_NOT_FOUND : error;
}

/* The kernel chooses the source. */
DWORD WINAPI ResolveIpNetEntry2(MIB_IPNET_ROW2 *row, const SOCKADDR_INET *source)
{
    (void)source;
    return resolve(__func__, row);
}

/* Programs learn their own hardware address by asking for their own IP address. */
static DWORD resolve_or_recall(const char *call, MIB_IPNET_ROW2 *row)
{
    MIB_UNICASTIPADDRESS_ROW own = {.Address = row->Address, .InterfaceIndex = row->InterfaceIndex};
    struct helper_link link = {0};

    if (row->InterfaceIndex == LOOPBACK_INDEX || GetUnicastIpAddressEntry(&own) != NO_ERROR)
        return resolve(call, row);

    const DWORD error = ask_for_link(call, HELPER_LIST_LINKS, row->InterfaceIndex, &link);

    row->PhysicalAddressLength = link.mac_length;
    memcpy(row->PhysicalAddress, link.mac, link.mac_length);
    return error;
}

DWORD WINAPI SendARP(IPAddr destination, IPAddr source, void *mac, ULONG *size)
{
    const struct prefix address = ipv4_address(destination);
    MIB_IPNET_ROW2 row = {.Address = address_to_socket(&address, 0)};
    MIB_IPFORWARDROW route;

    if (!mac || !size)
        return refuse(__func__, "the place for the address, or for its size, is NULL");

    DWORD error = GetBestRoute(destination, source, &route);

    if (error == NO_ERROR) {
        row.InterfaceIndex = route.dwForwardIfIndex;
        error = route.dwForwardType == MIB_IPROUTE_TYPE_DIRECT ? resolve_or_recall(__func__, &row)
                                                               : ERROR_BAD_NET_NAME;
    }
    if (error == NO_ERROR && *size < row.PhysicalAddressLength)
        error = ERROR_BUFFER_OVERFLOW;
    if (error == NO_ERROR)
        memcpy(mac, row.PhysicalAddress, row.PhysicalAddressLength);
    *size = row.PhysicalAddressLength;
    return error;
}

DWORD WINAPI GetIpNetTable2(ADDRESS_FAMILY family, MIB_IPNET_TABLE2 **table)
{
    struct rows rows = rows_with_format(
        HELPER_NEIGHBOUR, (struct row_format){offsetof(MIB_IPNET_TABLE2, Table),
                                              sizeof(MIB_IPNET_ROW2), neighbour_to_row});

    if (!table)
        return refuse(__func__, "the place for the table is NULL");

    const DWORD error = ask_for_table(__func__, HELPER_LIST_NEIGHBOURS, family, &rows);

    *table = (MIB_IPNET_TABLE2 *)rows.block;
    return error;
}

static void neighbour_to_old_row(const union helper_item *item, void *row)
{
    const struct helper_neighbour *neighbour = &item->neighbour;
    const NL_NEIGHBOR_STATE state = state_of(neighbour->state);
    MIB_IPNETROW *to = memset(row, 0, sizeof *to);

    to->dwIndex = neighbour->interface_index;
    to->dwPhysAddrLen = min(neighbour->mac_length, sizeof to->bPhysAddr);
    memcpy(to->bPhysAddr, neighbour->mac, to->dwPhysAddrLen);
    to->dwAddr = ipv4_number(&neighbour->address);
    if (state <= NlnsIncomplete)
        to->dwType = MIB_IPNET_TYPE_INVALID;
    else
        to->dwType = state == NlnsPermanent ? MIB_IPNET_TYPE_STATIC : MIB_IPNET_TYPE_DYNAMIC;
}

static int old_row_order(const void *first, const void *second)
{
    const MIB_IPNETROW *a = first;
    const MIB_IPNETROW *b = second;
    const int order = order_numbers(a->dwIndex, b->dwIndex);

    return order ? order : address_number_order(a->dwAddr, b->dwAddr);
}

static DWORD read_old_table(const char *call, bool sorted, struct rows *rows)
{
    *rows = rows_with_format(HELPER_NEIGHBOUR,
                             (struct row_format){offsetof(MIB_IPNETTABLE, table),
                                                 sizeof(MIB_IPNETROW), neighbour_to_old_row});

    const DWORD error = ask_about(call, HELPER_LIST_NEIGHBOURS, FAMILY_IPV4, 0, rows);

    if (sorted)
        rows_sort(rows, old_row_order);
    return error;
}

ULONG WINAPI GetIpNetTable(MIB_IPNETTABLE *table, ULONG *size, BOOL sorted)
{
    return table_to_buffer(__func__, read_old_table, sorted, table, size);
}

DWORD WINAPI AllocateAndGetIpNetTableFromStack(MIB_IPNETTABLE **table, BOOL sorted, HANDLE heap,
                                               DWORD flags)
{
    return table_to_heap(__func__, read_old_table, sorted, (void **)table, heap, flags);
}

DWORD WINAPI FlushIpNetTable(DWORD index)
{
    struct rows none = rows_of(HELPER_NOTHING);
    const DWORD error =
        index == 0 ? ERROR_FILE_NOT_FOUND
                   : ask_about(__func__, HELPER_FLUSH_NEIGHBOURS, FAMILY_IPV4, index, &none);

    return error == ERROR_FILE_NOT_FOUND ? ERROR_INVALID_PARAMETER : error;
}

DWORD WINAPI FlushIpNetTable2(ADDRESS_FAMILY family, NET_IFINDEX index)
{
    struct rows none = rows_of(HELPER_NOTHING);
    const DWORD error = check_family(__func__, family);

    return error != NO_ERROR ? error
                             : ask_about(__func__, HELPER_FLUSH_NEIGHBOURS,
                                         family_from_socket(family), index, &none);
}
