/* The calls for the links' unicast addresses, new and old. */
#include "iphlpapi/ask/convert.h"
#include "iphlpapi/ask/old_table.h"
#include "lib/wire/table.h"

enum {
    REASSEMBLY_BYTES = 65535
};

/* These two give NULL, or what is wrong with the row. */
static const char *read_key(const MIB_UNICASTIPADDRESS_ROW *row, struct helper_address *address)
{
    if (!row)
        return "the row is NULL";
    if (row->InterfaceLuid.Value == 0 && row->InterfaceIndex == 0)
        return "InterfaceLuid and InterfaceIndex are both 0";
    address->address = address_from_socket(&row->Address);
    if (address->address.family == FAMILY_ANY)
        return "the address's family is not AF_INET or AF_INET6";
    if (!is_unicast(&address->address))
        return "the address is not unicast";
    address->interface_index = index_of(row->InterfaceLuid, row->InterfaceIndex);
    return NULL;
}

static const char *read_settings(const MIB_UNICASTIPADDRESS_ROW *row,
                                 struct helper_address *address)
{
    const uint32_t prefix_origin = row->PrefixOrigin;
    const uint32_t suffix_origin = row->SuffixOrigin;

    address->subnet_length = row->OnLinkPrefixLength == HELPER_UNSPECIFIED_LENGTH
                                 ? address->address.length
                                 : row->OnLinkPrefixLength;
    if (address->subnet_length > address->address.length)
        return "OnLinkPrefixLength is too long";
    if (row->PreferredLifetime > row->ValidLifetime)
        return "PreferredLifetime is above ValidLifetime";
    if ((prefix_origin != IpPrefixOriginUnchanged || suffix_origin != IpSuffixOriginUnchanged) &&
        (prefix_origin > IpPrefixOriginRouterAdvertisement || suffix_origin > IpSuffixOriginRandom))
        return "an origin is unknown, or only one is unchanged";
    if (is_loopback(&address->address) && address->interface_index > LOOPBACK_INDEX)
        return "a loopback address belongs on the loopback interface";
    address->flags = row->SkipAsSource ? HELPER_SKIP_AS_SOURCE : 0;
    address->prefix_origin = (uint8_t)prefix_origin;
    address->suffix_origin = (uint8_t)suffix_origin;
    address->valid_seconds = row->ValidLifetime;
    address->preferred_seconds = row->PreferredLifetime;
    return NULL;
}

/* `made` is for HELPER_CREATE_ADDRESS. */
static DWORD change(const char *call, enum helper_verb verb, const MIB_UNICASTIPADDRESS_ROW *row,
                    struct helper_address *made)
{
    struct helper_message question = helper_question(verb, HELPER_ADDRESS);
    const char *fault = read_key(row, &question.item.address);

    if (!fault && verb != HELPER_DELETE_ADDRESS)
        fault = read_settings(row, &question.item.address);
    if (fault)
        return refuse(call, fault);
    if (question.item.address.interface_index == 0)
        return ERROR_NOT_FOUND;

    const DWORD error = made ? ask_for_item(call, &question, HELPER_ADDRESS, made)
                             : ask_for_change(call, &question);

    return error == ERROR_FILE_NOT_FOUND ? ERROR_NOT_FOUND : error;
}

VOID WINAPI InitializeUnicastIpAddressEntry(MIB_UNICASTIPADDRESS_ROW *row)
{
    if (!row)
        return;
    memset(row, 0, sizeof *row);
    row->PrefixOrigin = IpPrefixOriginUnchanged;
    row->SuffixOrigin = IpSuffixOriginUnchanged;
    row->ValidLifetime = HELPER_FOREVER;
    row->PreferredLifetime = HELPER_FOREVER;
    row->OnLinkPrefixLength = HELPER_UNSPECIFIED_LENGTH;
}

DWORD WINAPI CreateUnicastIpAddressEntry(const MIB_UNICASTIPADDRESS_ROW *row)
{
    struct helper_address made;

    return change(__func__, HELPER_CREATE_ADDRESS, row, &made);
}

DWORD WINAPI SetUnicastIpAddressEntry(const MIB_UNICASTIPADDRESS_ROW *row)
{
    return change(__func__, HELPER_SET_ADDRESS, row, NULL);
}

DWORD WINAPI DeleteUnicastIpAddressEntry(const MIB_UNICASTIPADDRESS_ROW *row)
{
    return change(__func__, HELPER_DELETE_ADDRESS, row, NULL);
}

DWORD WINAPI GetUnicastIpAddressEntry(MIB_UNICASTIPADDRESS_ROW *row)
{
    struct rows all = rows_of(HELPER_ADDRESS);
    struct helper_address key = {0};
    const char *fault = read_key(row, &key);
    bool is_found = false;

    if (fault)
        return refuse(__func__, fault);
    if (key.interface_index == 0)
        return ERROR_FILE_NOT_FOUND;

    const DWORD error =
        ask_about(__func__, HELPER_LIST_ADDRESSES, key.address.family, key.interface_index, &all);

    for (uint32_t i = 0; i < all.count && !is_found; i++) {
        const union helper_item *item = rows_at(&all, i);

        is_found = prefix_equal(&item->address.address, &key.address);
        if (is_found) {
            learn_luid(HELPER_ADDRESS, item);
            address_to_row(item, row);
        }
    }
    rows_free(&all);
    return error == NO_ERROR && !is_found ? ERROR_NOT_FOUND : error;
}

static DWORD get_table(const char *call, ADDRESS_FAMILY family, MIB_UNICASTIPADDRESS_TABLE **table)
{
    struct rows rows = rows_with_format(
        HELPER_ADDRESS, (struct row_format){offsetof(MIB_UNICASTIPADDRESS_TABLE, Table),
                                            sizeof(MIB_UNICASTIPADDRESS_ROW), address_to_row});

    if (!table)
        return refuse(call, "the place for the table is NULL");

    const DWORD error = ask_for_table(call, HELPER_LIST_ADDRESSES, family, &rows);

    *table = (MIB_UNICASTIPADDRESS_TABLE *)rows.block;
    return error;
}

DWORD WINAPI GetUnicastIpAddressTable(ADDRESS_FAMILY family, MIB_UNICASTIPADDRESS_TABLE **table)
{
    return get_table(__func__, family, table);
}

/* A new address is usable at once, so the table is always stable. */
DWORD WINAPI NotifyStableUnicastIpAddressTable(ADDRESS_FAMILY family,
                                               MIB_UNICASTIPADDRESS_TABLE **table,
                                               PSTABLE_UNICAST_IPADDRESS_TABLE_CALLBACK callback,
                                               void *context, HANDLE *handle)
{
    (void)callback;
    (void)context;
    if (!handle)
        return refuse(__func__, "the place for the handle is NULL");
    *handle = NULL;
    return get_table(__func__, family, table);
}

/* ---- The old calls */

DWORD WINAPI ConvertIpv4MaskToLength(ULONG mask, UINT8 *length)
{
    if (!length)
        return refuse(__func__, "the place for the length is NULL");
    *length = (UINT8)__builtin_popcount(mask);
    if (mask == ipv4_mask(*length))
        return NO_ERROR;
    *length = HELPER_UNSPECIFIED_LENGTH;
    return refuse(__func__, "the mask has holes");
}

static bool is_broadcast(IPAddr address, IPMask mask)
{
    /* A subnet of one or two addresses has none for broadcast. */
    return address == INADDR_BROADCAST ||
           (__builtin_popcount(~mask) > 1 && (address | mask) == INADDR_BROADCAST);
}

DWORD WINAPI AddIPAddress(IPAddr address, IPMask mask, DWORD index, ULONG *context, ULONG *instance)
{
    const struct prefix own = ipv4_address(address);
    struct helper_address made = {0};
    MIB_UNICASTIPADDRESS_ROW row;

    InitializeUnicastIpAddressEntry(&row);
    row.Address = address_to_socket(&own, 0);
    row.InterfaceIndex = index;
    if (!context || !instance)
        return refuse(__func__, "the place for the context or the instance is NULL");
    if (is_loopback(&own) || ConvertIpv4MaskToLength(mask, &row.OnLinkPrefixLength) != NO_ERROR)
        return refuse(__func__, "the address is a loopback one, or the mask has holes");
    if (is_broadcast(address, mask))
        return ERROR_GEN_FAILURE;

    const DWORD error =
        index == 0 ? ERROR_NOT_FOUND : change(__func__, HELPER_CREATE_ADDRESS, &row, &made);

    if (error == NO_ERROR)
        *context = *instance = made.context;
    if (error == ERROR_NOT_FOUND)
        return ERROR_DEV_NOT_EXIST;
    return error == ERROR_OBJECT_ALREADY_EXISTS ? ERROR_DUP_DOMAINNAME : error;
}

DWORD WINAPI DeleteIPAddress(ULONG context)
{
    struct helper_message question = helper_question(HELPER_DELETE_ADDRESS, HELPER_ADDRESS);
    struct helper_address *key = &question.item.address;
    struct rows all = rows_of(HELPER_ADDRESS);
    const DWORD error = ask_about(__func__, HELPER_LIST_ADDRESSES, FAMILY_IPV4, 0, &all);

    for (uint32_t i = 0; i < all.count && context != 0; i++) {
        const struct helper_address *own = rows_at(&all, i);

        if (own->context == context)
            *key = (struct helper_address){.address = own->address,
                                           .interface_index = own->interface_index};
    }
    rows_free(&all);
    if (error != NO_ERROR)
        return error;
    return key->interface_index == 0 ? refuse(__func__, "no address has that context")
                                     : ask_for_change(__func__, &question);
}

static void address_to_old_row(const union helper_item *item, void *row)
{
    *(MIB_IPADDRROW *)row = (MIB_IPADDRROW){
        .dwAddr = ipv4_number(&item->address.address),
        .dwIndex = item->address.interface_index,
        .dwMask = ipv4_mask(item->address.subnet_length),
        .dwBCastAddr = 1,
        .dwReasmSize = REASSEMBLY_BYTES,
        .wType = MIB_IPADDR_PRIMARY,
    };
}

static int old_row_order(const void *first, const void *second)
{
    const MIB_IPADDRROW *a = first;
    const MIB_IPADDRROW *b = second;
    const int order = address_number_order(a->dwAddr, b->dwAddr);

    return order ? order : order_numbers(a->dwIndex, b->dwIndex);
}

/* Programs take the first row for the machine's address, so the loopback's come last. */
static DWORD read_old_table(const char *call, bool sorted, struct rows *rows)
{
    struct rows all = rows_of(HELPER_ADDRESS);
    DWORD error = ask_about(call, HELPER_LIST_ADDRESSES, FAMILY_IPV4, 0, &all);

    *rows = rows_with_format(HELPER_ADDRESS,
                             (struct row_format){offsetof(MIB_IPADDRTABLE, table),
                                                 sizeof(MIB_IPADDRROW), address_to_old_row});
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < all.count; i++) {
            const struct helper_address *own = rows_at(&all, i);

            if ((own->interface_index == LOOPBACK_INDEX) == (pass == 1))
                rows_add(rows, own);
        }
    }
    rows_free(&all);
    if (sorted)
        rows_sort(rows, old_row_order);
    if (error == NO_ERROR && !rows_finish(rows))
        error = ERROR_NOT_ENOUGH_MEMORY;
    if (error != NO_ERROR)
        rows_free(rows);
    return error;
}

DWORD WINAPI GetIpAddrTable(MIB_IPADDRTABLE *table, ULONG *size, BOOL sorted)
{
    return table_to_buffer(__func__, read_old_table, sorted, table, size);
}

DWORD WINAPI AllocateAndGetIpAddrTableFromStack(MIB_IPADDRTABLE **table, BOOL sorted, HANDLE heap,
                                                DWORD flags)
{
    return table_to_heap(__func__, read_old_table, sorted, (void **)table, heap, flags);
}
