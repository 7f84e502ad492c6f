/* Whole tables of routes. */
#include "machine.h"

DOCUMENTED_IPV4(the_old_table_asks_for_the_room_that_it_needs)
{
    ULONG needed = 0;

    EXPECT_EQ(GetIpForwardTable(NULL, NULL, FALSE), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpForwardTable(NULL, &needed, FALSE), ERROR_INSUFFICIENT_BUFFER);

    MIB_IPFORWARDTABLE *table = guarded_alloc(needed);
    MIB_IPFORWARDTABLE *tiny = guarded_alloc(sizeof(DWORD));
    ULONG size = needed;

    EXPECT_EQ(GetIpForwardTable(NULL, &size, FALSE), ERROR_INSUFFICIENT_BUFFER);
    size = sizeof(DWORD);
    EXPECT_EQ(GetIpForwardTable(tiny, &size, FALSE), ERROR_INSUFFICIENT_BUFFER);
    EXPECT_EQ(size, needed);
    SUCCEEDS(GetIpForwardTable(table, &size, TRUE));
    EXPECT(table->dwNumEntries > 0);
    EXPECT(offsetof(MIB_IPFORWARDTABLE, table) + table->dwNumEntries * sizeof *table->table <=
           needed);
    guarded_free(table, needed);
    guarded_free(tiny, sizeof(DWORD));
}

INFERRED_IPV4(a_buffer_that_lacks_one_byte_is_not_overrun)
{
    DWORD status;
    MIB_IPFORWARDTABLE *whole = fetch_old_table(false, &status);

    SUCCEEDS(status);

    const ULONG room = (ULONG)(offsetof(MIB_IPFORWARDTABLE, table) +
                               whole->dwNumEntries * sizeof *whole->table - 1);
    MIB_IPFORWARDTABLE *table = guarded_alloc(room);
    ULONG size = room;

    EXPECT_EQ(GetIpForwardTable(table, &size, FALSE), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(size > room);
    guarded_free(table, room);
    free(whole);
}

INFERRED_IPV4(the_unsorted_old_table_is_the_new_one_row_for_row)
{
    DWORD status;
    MIB_IPFORWARDTABLE *old = fetch_old_table(false, &status);
    MIB_IPFORWARD_TABLE2 *table;

    SUCCEEDS(status);
    SUCCEEDS(GetIpForwardTable2(AF_INET, &table));
    EXPECT_EQ(old->dwNumEntries, table->NumEntries);
    for (ULONG i = 0; i < table->NumEntries; i++) {
        const MIB_IPFORWARD_ROW2 *new_row = table->Table + i;
        const MIB_IPFORWARDROW *row = old->table + i;
        const MIB_IPFORWARDROW key = old_key_of(new_row);
        MIB_IPINTERFACE_ROW link = {.Family = AF_INET, .InterfaceLuid = new_row->InterfaceLuid};

        note_case("%s", spell_key(*new_row).chars);
        SUCCEEDS(GetIpInterfaceEntry(&link));
        EXPECT_EQ(row->dwForwardDest, key.dwForwardDest);
        EXPECT_EQ(row->dwForwardMask, key.dwForwardMask);
        EXPECT_EQ(row->dwForwardIfIndex, link.InterfaceIndex);
        EXPECT(key.dwForwardNextHop == 0 || row->dwForwardNextHop == key.dwForwardNextHop);
        EXPECT_EQ(row->dwForwardType,
                  key.dwForwardNextHop ? MIB_IPROUTE_TYPE_INDIRECT : MIB_IPROUTE_TYPE_DIRECT);
        EXPECT_EQ(row->dwForwardProto, new_row->Protocol);
        EXPECT_EQ(row->dwForwardMetric1, new_row->Metric + link.Metric);
    }
    FreeMibTable(table);
    free(old);
}

INFERRED_CHANGE_IPV4(sorted_means_by_destination_protocol_and_next_hop_as_numbers)
{
    static const struct {
        const char *prefix, *gateway;
        NL_ROUTE_PROTOCOL protocol;
    } rows[] = {
        {"198.19.0.0/24", "198.19.200.5", MIB_IPPROTO_NETMGMT},
        {"198.18.200.0/24", "198.18.250.1", MIB_IPPROTO_RIP},
        {"198.18.200.0/24", "198.19.250.2", MIB_IPPROTO_NETMGMT},
        {"198.18.200.0/24", "198.18.251.3", MIB_IPPROTO_NETMGMT},
        {"198.18.7.0/24", "198.19.255.4", MIB_IPPROTO_RIP},
    };
    struct text order = {""};
    DWORD status;

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        MIB_IPFORWARD_ROW2 row = row_to(0);

        row.DestinationPrefix = prefix_of(rows[i].prefix);
        row.NextHop = address_of(rows[i].gateway);
        row.Protocol = rows[i].protocol;
        SUCCEEDS(CreateIpForwardEntry2(&row));
    }
    MIB_IPFORWARDTABLE *table = fetch_old_table(true, &status);

    SUCCEEDS(status);
    for (const MIB_IPFORWARDROW *row = table->table; row < table->table + table->dwNumEntries;
         row++) {
        EXPECT(row == table->table || ntohl(row[-1].dwForwardDest) <= ntohl(row->dwForwardDest));
        if (ntohl(row->dwForwardDest) >> 24 == 198)
            append_word(&order, "%lu", ntohl(row->dwForwardNextHop) & 0xff);
    }
    EXPECT_TEXT(order, "4 3 2 1 5");
    free(table);
}

INFERRED_IPV4(the_table_from_the_stack_is_the_old_one_in_the_callers_heap)
{
    typedef DWORD(WINAPI * allocator)(MIB_IPFORWARDTABLE **, BOOL, HANDLE, DWORD);
    const allocator allocate = (allocator)(void (*)(void))GetProcAddress(
        GetModuleHandleA(tested.dll), "AllocateAndGetIpForwardTableFromStack");
    HANDLE heap = HeapCreate(0, 0, 0);
    DWORD status;
    MIB_IPFORWARDTABLE *wanted = fetch_old_table(true, &status);
    MIB_IPFORWARDTABLE *table;

    SUCCEEDS(status);
    EXPECT_EQ(allocate(NULL, TRUE, heap, 0), ERROR_INVALID_PARAMETER);
    SUCCEEDS(allocate(&table, TRUE, heap, 0));
    EXPECT(HeapValidate(heap, 0, table));
    EXPECT_EQ(table->dwNumEntries, wanted->dwNumEntries);
    EXPECT(memcmp(table->table, wanted->table, table->dwNumEntries * sizeof *table->table) == 0);
    HeapDestroy(heap);
    free(wanted);
}

DOCUMENTED_IPV4(the_new_tables_refuse_null_and_other_families)
{
    MIB_IPFORWARD_TABLE2 *routes;
    MIB_IPINTERFACE_TABLE *interfaces;

    EXPECT_EQ(GetIpForwardTable2(AF_INET, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpForwardTable2(NO_SUCH_FAMILY, &routes), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpInterfaceTable(AF_INET, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpInterfaceTable(NO_SUCH_FAMILY, &interfaces), ERROR_INVALID_PARAMETER);
}

DOCUMENTED(a_familys_table_is_its_part_of_the_whole_and_each_row_can_be_got)
{
    MIB_IPFORWARD_TABLE2 *whole;
    MIB_IPFORWARD_TABLE2 *part;
    ULONG of_family = 0;

    SUCCEEDS(GetIpForwardTable2(AF_UNSPEC, &whole));
    SUCCEEDS(GetIpForwardTable2(family, &part));
    for (const MIB_IPFORWARD_ROW2 *row = whole->Table; row < whole->Table + whole->NumEntries;
         row++)
        of_family += row->DestinationPrefix.Prefix.si_family == family;
    EXPECT(of_family > 0);
    EXPECT_EQ(part->NumEntries, of_family);
    for (const MIB_IPFORWARD_ROW2 *row = part->Table; row < part->Table + part->NumEntries; row++) {
        NET_LUID luid;

        note_case("%s", spell_key(*row).chars);
        EXPECT_EQ(row->DestinationPrefix.Prefix.si_family, family);
        EXPECT_EQ(row->NextHop.si_family, family);
        SUCCEEDS(ConvertInterfaceIndexToLuid(row->InterfaceIndex, &luid));
        EXPECT_EQ(row->InterfaceLuid.Value, luid.Value);
        EXPECT_EQ(stored(*row).Metric, row->Metric);
        EXPECT_EQ(stored(*row).Protocol, row->Protocol);
    }
    FreeMibTable(whole);
    FreeMibTable(part);
}

INFERRED_IPV4(a_table_is_one_block_of_the_process_heap_with_its_rows_at_offset_8)
{
    MIB_IPFORWARD_TABLE2 *routes;
    MIB_IPINTERFACE_TABLE *interfaces;
    MIB_IF_TABLE2 *links;

    EXPECT_EQ(offsetof(MIB_IPFORWARD_TABLE2, Table), 8);
    EXPECT_EQ(offsetof(MIB_IPINTERFACE_TABLE, Table), 8);
    SUCCEEDS(GetIpForwardTable2(AF_UNSPEC, &routes));
    SUCCEEDS(GetIpInterfaceTable(AF_UNSPEC, &interfaces));
    SUCCEEDS(GetIfTable2(&links));
    EXPECT(HeapValidate(GetProcessHeap(), 0, routes));
    EXPECT(HeapValidate(GetProcessHeap(), 0, interfaces));
    EXPECT(HeapSize(GetProcessHeap(), 0, routes) >= 8 + 104 * routes->NumEntries);
    EXPECT(HeapSize(GetProcessHeap(), 0, interfaces) >= 8 + 168 * interfaces->NumEntries);
    EXPECT(HeapFree(GetProcessHeap(), 0, routes));
    FreeMibTable(interfaces);
    FreeMibTable(links);
    EXPECT(HeapValidate(GetProcessHeap(), 0, NULL));
}

static MIB_IPFORWARD_ROW2 expect_implied(IP_ADDRESS_PREFIX prefix, NET_IFINDEX index)
{
    const MIB_IPFORWARD_ROW2 row = stored((MIB_IPFORWARD_ROW2){
        .InterfaceIndex = index, .DestinationPrefix = prefix, .NextHop = on_link()});

    EXPECT_EQ(row.Metric, 256);
    EXPECT_EQ(row.Protocol, MIB_IPPROTO_LOCAL);
    EXPECT(rows_with(prefix) > 0);
    return row;
}

static IP_ADDRESS_PREFIX multicast(void)
{
    return prefix_of(family == AF_INET ? "224.0.0.0/4" : "ff00::/8");
}

INFERRED(loopback_own_broadcast_and_multicast_addresses_have_rows)
{
    SOCKADDR_INET broadcast = home.address;

    expect_implied(host(home.address), home.index);
    expect_implied(prefix_of(family == AF_INET ? "127.0.0.0/8" : "::1/128"), loopback_index());
    expect_implied(multicast(), home.index);
    expect_implied(multicast(), loopback_index());
    EXPECT_EQ(rows_with(host(home.address)), 1);
    EXPECT_EQ(rows_with(host(either("127.0.0.1", "::1"))), 1);
    if (family == AF_INET) {
        broadcast.Ipv4.sin_addr.s_addr |= ~mask_of(home.subnet_length);
        expect_implied(host(broadcast), home.index);
        expect_implied(prefix_of("255.255.255.255/32"), home.index);
    }
}

DOCUMENTED_CHANGE(hundreds_of_rows_are_each_listed_once)
{
    enum {
        ROWS = 250
    };
    uint8_t seen[ROWS] = {0};
    MIB_IPFORWARD_TABLE2 *table;

    for (size_t i = 0; i < ROWS; i++)
        add((uint8_t)i);
    SUCCEEDS(GetIpForwardTable2(AF_UNSPEC, &table));
    for (const MIB_IPFORWARD_ROW2 *row = table->Table; row < table->Table + table->NumEntries;
         row++) {
        const int number = net_number(&row->DestinationPrefix);

        if (number >= 0 && number < ROWS)
            seen[number]++;
    }
    FreeMibTable(table);
    for (size_t i = 0; i < ROWS; i++)
        EXPECT_EQ(seen[i], 1);
}
