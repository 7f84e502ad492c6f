/* The tables of links, addresses, neighbours and name servers, and the calls that have no effect.
 */
#include "machine.h"

/* Asks for the size, and then for the table, in a block that has not a byte more. */
#define FETCH(table, too_small, call)  \
    do {                               \
        ULONG size = 0;                \
                                       \
        (table) = NULL;                \
        EXPECT_EQ(call, too_small);    \
        (table) = guarded_alloc(size); \
        table##_size = size;           \
        SUCCEEDS(call);                \
    } while (0)

/* How many of the rows meet the condition, in which `row` is one of them. */
#define COUNT(rows, count, condition)                                                \
    __extension__({                                                                  \
        uint32_t matches = 0;                                                        \
                                                                                     \
        for (const __typeof__(*(rows)) *row = (rows); row < (rows) + (count); row++) \
            matches += (condition);                                                  \
        matches;                                                                     \
    })

DOCUMENTED_IPV4(each_table_of_links_has_a_link_once)
{
    MIB_IF_ROW2 one = {.InterfaceLuid = home.luid};
    MIB_IF_TABLE2 *links;
    MIB_IFTABLE *old;
    IP_INTERFACE_INFO *devices;
    ULONG old_size, devices_size;
    DWORD count;

    SUCCEEDS(GetIfEntry2Ex(0, &one));
    EXPECT_EQ(one.InterfaceIndex, home.index);
    SUCCEEDS(GetIfTable2Ex(MibIfTableNormal, &links));
    EXPECT_EQ(COUNT(links->Table, links->NumEntries, row->InterfaceIndex == home.index), 1);
    FreeMibTable(links);

    FETCH(old, ERROR_INSUFFICIENT_BUFFER, GetIfTable(old, &size, TRUE));
    EXPECT_EQ(COUNT(old->table, old->dwNumEntries, row->dwIndex == home.index), 1);
    SUCCEEDS(GetNumberOfInterfaces(&count));
    EXPECT(count >= 2 && count <= old->dwNumEntries);
    guarded_free(old, old_size);

    FETCH(devices, ERROR_INSUFFICIENT_BUFFER, GetInterfaceInfo(devices, &size));
    EXPECT_EQ(COUNT(devices->Adapter, devices->NumAdapters, row->Index == home.index), 1);
    guarded_free(devices, devices_size);
}

static bool is_homes(const MIB_UNICASTIPADDRESS_ROW *row)
{
    return row->InterfaceIndex == home.index && row->OnLinkPrefixLength == home.subnet_length &&
           strcmp(spell_address(row->Address).chars, spell_address(home.address).chars) == 0;
}

DOCUMENTED(the_table_of_addresses_has_only_the_family_that_was_asked_for)
{
    MIB_UNICASTIPADDRESS_TABLE *table;
    MIB_ANYCASTIPADDRESS_TABLE *anycast;

    SUCCEEDS(GetUnicastIpAddressTable(family, &table));
    EXPECT_EQ(COUNT(table->Table, table->NumEntries, is_homes(row)), 1);
    EXPECT_EQ(COUNT(table->Table, table->NumEntries, row->Address.si_family != family), 0);
    FreeMibTable(table);
    EXPECT_EQ(GetUnicastIpAddressTable(NO_SUCH_FAMILY, &table), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetUnicastIpAddressTable(family, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetAnycastIpAddressTable(NO_SUCH_FAMILY, &anycast), ERROR_INVALID_PARAMETER);
}

static VOID WINAPI take_stable_table(void *context, MIB_UNICASTIPADDRESS_TABLE *table)
{
    (void)context;
    FreeMibTable(table);
}

INFERRED(the_table_of_addresses_is_stable_at_once)
{
    MIB_UNICASTIPADDRESS_TABLE *table;
    HANDLE handle;

    POISON(handle);
    SUCCEEDS(NotifyStableUnicastIpAddressTable(family, &table, take_stable_table, NULL, &handle));
    EXPECT(handle == NULL);
    EXPECT_EQ(COUNT(table->Table, table->NumEntries, is_homes(row)), 1);
    FreeMibTable(table);
}

DOCUMENTED_IPV4(the_old_table_of_addresses_has_masks_and_can_be_sorted)
{
    MIB_IPADDRTABLE *table;
    ULONG table_size;

    FETCH(table, ERROR_INSUFFICIENT_BUFFER, GetIpAddrTable(table, &size, TRUE));
    EXPECT_EQ(COUNT(table->table, table->dwNumEntries,
                    row->dwAddr == home.address.Ipv4.sin_addr.s_addr &&
                        row->dwIndex == home.index && row->dwMask == mask_of(home.subnet_length)),
              1);
    EXPECT_EQ(COUNT(table->table, table->dwNumEntries,
                    row > table->table && ntohl(row->dwAddr) < ntohl((row - 1)->dwAddr)),
              0);
    guarded_free(table, table_size);
}

DOCUMENTED(the_tables_of_neighbours_check_their_arguments)
{
    MIB_IPNET_TABLE2 *table;

    EXPECT_EQ(GetIpNetTable2(NO_SUCH_FAMILY, &table), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpNetTable2(family, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpNetTable(NULL, NULL, FALSE), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_IPV4(the_old_lists_of_name_servers_fit_the_size_that_was_asked_for)
{
    IP_PER_ADAPTER_INFO *link;
    FIXED_INFO *machine;
    ULONG link_size, machine_size;

    FETCH(link, ERROR_BUFFER_OVERFLOW, GetPerAdapterInfo(home.index, link, &size));
    guarded_free(link, link_size);
    FETCH(machine, ERROR_BUFFER_OVERFLOW, GetNetworkParams(machine, &size));
    EXPECT(machine->HostName[0] != '\0');
    guarded_free(machine, machine_size);
    EXPECT_EQ(GetPerAdapterInfo(home.index, NULL, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetNetworkParams(NULL, NULL), ERROR_INVALID_PARAMETER);
}

INFERRED(there_is_one_compartment_and_no_anycast_address_of_ours)
{
    MIB_ANYCASTIPADDRESS_ROW row = {.Address = inside(1), .InterfaceLuid = home.luid};

    EXPECT_EQ(GetCurrentThreadCompartmentId(), 1);
    EXPECT_EQ(GetSessionCompartmentId(0), 1);
    SUCCEEDS(SetCurrentThreadCompartmentId(1));
    EXPECT(SetCurrentThreadCompartmentId(NO_SUCH_INDEX) != NO_ERROR);
    EXPECT_EQ(GetAnycastIpAddressEntry(&row), ERROR_NOT_FOUND);
    EXPECT_EQ(DeleteAnycastIpAddressEntry(&row), ERROR_NOT_FOUND);
}
