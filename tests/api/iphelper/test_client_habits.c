/*
 * What real programs do, and need. The habits that delete rows of other people's are in
 * cases/clients.sh, which has a network of its own.
 */
#include "hearing.h"

static MIB_IPFORWARDROW with_other_metrics_unused(MIB_IPFORWARDROW row)
{
    row.dwForwardMetric2 = row.dwForwardMetric3 = row.dwForwardMetric4 = row.dwForwardMetric5 =
        UNSPECIFIED;
    return row;
}

INFERRED_CHANGE_IPV4(olsrd_sets_before_it_creates_a_host_route_through_itself)
{
    MIB_IPFORWARDROW row = with_other_metrics_unused(old_row_to(1));

    row.dwForwardDest = row.dwForwardNextHop = inside(1).Ipv4.sin_addr.s_addr;
    row.dwForwardMask = mask_of(32);
    row.dwForwardType = MIB_IPROUTE_TYPE_DIRECT;
    row.dwForwardAge = UNSPECIFIED;
    row.dwForwardMetric1 = 0;
    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_NOT_FOUND);
    SUCCEEDS(CreateIpForwardEntry(&row));
    SUCCEEDS(SetIpForwardEntry(&row));
    EXPECT_ADDRESS(best_to(inside(1)).NextHop, inside(1));
    SUCCEEDS(DeleteIpForwardEntry(&row));
}

INFERRED_CHANGE_IPV4(olsrd_finds_calls_by_name_and_reads_their_results_as_a_whole_register)
{
    typedef uintptr_t(WINAPI * getter)(MIB_IPINTERFACE_ROW *);
    typedef uintptr_t(WINAPI * enabler)(HANDLE *, OVERLAPPED *);
    HMODULE dll = LoadLibraryA("iphlpapi.dll");
    const getter get = (getter)(void (*)(void))GetProcAddress(dll, "GetIpInterfaceEntry");
    const enabler enable = (enabler)(void (*)(void))GetProcAddress(dll, "EnableRouter");
    MIB_IPINTERFACE_ROW row = {.Family = AF_INET, .InterfaceIndex = home.index};
    OVERLAPPED request = {.hEvent = CreateEventW(NULL, FALSE, FALSE, NULL)};
    HANDLE unused;

    SUCCEEDS(get(&row));
    EXPECT_EQ(enable(&unused, &request), ERROR_IO_PENDING);
    SUCCEEDS(UnenableRouter(&request, NULL));
    CloseHandle(request.hEvent);
    FreeLibrary(dll);
}

INFERRED_CHANGE_IPV4(xorp_always_gives_metric_20_sets_what_it_finds_and_deletes_with_no_metric)
{
    MIB_IPFORWARDROW row = old_row_to(1);
    MIB_IPFORWARDROW best;

    row.dwForwardType = MIB_IPROUTE_TYPE_OTHER;
    row.dwForwardMetric1 = 20;
    SUCCEEDS(CreateIpForwardEntry(&row));
    SUCCEEDS(GetBestRoute(row.dwForwardDest, 0, &best));
    EXPECT(best.dwForwardDest == row.dwForwardDest && best.dwForwardMask == row.dwForwardMask);
    EXPECT(best.dwForwardNextHop == row.dwForwardNextHop && best.dwForwardIfIndex == home.index);
    SUCCEEDS(SetIpForwardEntry(&row));
    row = with_other_metrics_unused(row);
    row.dwForwardMetric1 = UNSPECIFIED;
    SUCCEEDS(DeleteIpForwardEntry(&row));
}

INFERRED_IPV4(xorp_reads_the_table_three_times_with_one_size)
{
    ULONG size = 0;

    EXPECT_EQ(GetIpForwardTable(NULL, &size, TRUE), ERROR_INSUFFICIENT_BUFFER);
    for (int time = 0; time < 3; time++) {
        const ULONG room = size;
        MIB_IPFORWARDTABLE *table = guarded_alloc(room);

        SUCCEEDS(GetIpForwardTable(table, &size, TRUE));
        guarded_free(table, room);
    }
}

INFERRED_CHANGE_IPV4(xorp_finds_in_the_statistics_that_it_enabled_the_router)
{
    OVERLAPPED request = {0};
    MIB_IPSTATS before;
    MIB_IPSTATS now;
    HANDLE unused;

    SUCCEEDS(GetIpStatistics(&before));
    EXPECT_EQ(EnableRouter(&unused, &request), ERROR_IO_PENDING);
    SUCCEEDS(GetIpStatistics(&now));
    EXPECT_EQ(now.dwForwarding, MIB_IP_FORWARDING);
    SUCCEEDS(UnenableRouter(&request, NULL));
    SUCCEEDS(GetIpStatistics(&now));
    EXPECT_EQ(now.dwForwarding, before.dwForwarding);
}

INFERRED_CHANGE_IPV4(libdnet_gives_metric_0_and_deletes_the_row_that_a_lookup_returned)
{
    const DWORD hops[] = {gateway(1).Ipv4.sin_addr.s_addr, home.address.Ipv4.sin_addr.s_addr};
    MIB_IPFORWARDROW row;

    for (size_t i = 0; i < COUNT_OF(hops); i++) {
        row = old_row_to(1);
        row.dwForwardNextHop = hops[i];
        row.dwForwardMetric1 = 0;
        SUCCEEDS(GetBestInterface(hops[i], &row.dwForwardIfIndex));
        SUCCEEDS(CreateIpForwardEntry(&row));
        SUCCEEDS(GetBestRoute(inside(1).Ipv4.sin_addr.s_addr, 0, &row));
        EXPECT_EQ(row.dwForwardNextHop, hops[i]);
        EXPECT_EQ(row.dwForwardProto, MIB_IPPROTO_NETMGMT);
        SUCCEEDS(DeleteIpForwardEntry(&row));
    }
    SUCCEEDS(GetBestRoute(hops[0], 0, &row));
    EXPECT_EQ(row.dwForwardProto, MIB_IPPROTO_LOCAL);
}

INFERRED_CHANGE_IPV4(openvpn_counts_the_metric_up_and_deletes_with_only_the_key)
{
    const MIB_IPFORWARD_ROW2 key = row_to(1);
    MIB_IPFORWARDROW row = old_row_to(1);
    DWORD status;

    set_home_metric(35);
    row.dwForwardMetric1 = 1;
    while ((status = CreateIpForwardEntry(&row)) == ERROR_BAD_ARGUMENTS &&
           row.dwForwardMetric1 < 2048)
        row.dwForwardMetric1++;
    SUCCEEDS(status);
    EXPECT_EQ(row.dwForwardMetric1, 35);
    EXPECT_EQ(CreateIpForwardEntry(&row), 5010);
    row = old_key_of(&key);
    SUCCEEDS(DeleteIpForwardEntry(&row));
}

INFERRED_CHANGE_IPV6(openvpn_initializes_nothing_and_gives_a_next_hop_with_no_scope)
{
    MIB_IPFORWARD_ROW2 row = {.InterfaceIndex = home.index,
                              .DestinationPrefix = net(1),
                              .NextHop = address_of("fe80::8"),
                              .ValidLifetime = UNSPECIFIED,
                              .PreferredLifetime = UNSPECIFIED,
                              .Protocol = MIB_IPPROTO_NETMGMT,
                              .Metric = UNSPECIFIED};

    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_KEY(best_to(inside(1)), row);
    EXPECT_EQ(best_to(inside(1)).NextHop.Ipv6.sin6_scope_id, home.index);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
}

INFERRED_CHANGE(openvpn_looks_up_the_zero_address_with_a_zero_luid)
{
    const MIB_IPFORWARD_ROW2 fallback = losing_default_row(1);
    SOCKADDR_INET zero = on_link();
    NET_LUID luid = {0};
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;
    DWORD index;

    SUCCEEDS(CreateIpForwardEntry2(&fallback));
    SUCCEEDS(GetBestInterfaceEx((SOCKADDR *)&zero, &index));
    SUCCEEDS(GetBestRoute2(&luid, index, NULL, &zero, 0, &row, &source));
    EXPECT_EQ(row.DestinationPrefix.PrefixLength, 0);
    EXPECT_EQ(row.InterfaceIndex, index);
}

INFERRED_CHANGE(winipcfg_gives_only_the_luid_and_a_gateway_on_no_subnet)
{
    HANDLE listener = listen_to_routes();
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.InterfaceLuid = home.luid;
    row.DestinationPrefix = net(200);
    row.NextHop = inside(1);
    row.Metric = 0;
    EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_ADDRESS(stored(row).NextHop, inside(1));
    EXPECT_EQ(rows_with(net(200)), 1);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
    EXPECT_HEARD("add:200 delete:200");
    SUCCEEDS(CancelMibChangeNotify2(listener));
    EXPECT_EQ(initial_notifications(), 0);
}

INFERRED_CHANGE(winipcfg_sets_a_metric_and_an_mtu_and_restores_them)
{
    MIB_IPINTERFACE_ROW before = home_row();
    HANDLE listener;

    SUCCEEDS(
        NotifyIpInterfaceChange(AF_UNSPEC, hear_interface, &hearing_context, FALSE, &listener));
    set_home_metric(100);
    AWAIT(last_interface_heard().Metric == 100);
    SUCCEEDS(CancelMibChangeNotify2(listener));

    MIB_IPINTERFACE_ROW row = home_row();

    row.NlMtu--;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    EXPECT_EQ(home_row().NlMtu, before.NlMtu - 1);
    EXPECT_EQ(home_row().Metric, 100);
    SUCCEEDS(SetIpInterfaceEntry(&before));
    EXPECT_EQ(home_row().NlMtu, before.NlMtu);
    EXPECT_EQ(home_row().Metric, before.Metric);
}

INFERRED_IPV4(winipcfg_wants_an_ipv6_row_for_every_ipv4_interface)
{
    MIB_IPINTERFACE_TABLE *table;
    MIB_IPINTERFACE_TABLE *both;

    SUCCEEDS(GetIpInterfaceTable(AF_INET, &table));
    SUCCEEDS(GetIpInterfaceTable(AF_UNSPEC, &both));
    EXPECT_EQ(both->NumEntries, 2 * table->NumEntries);
    for (const MIB_IPINTERFACE_ROW *row = table->Table; row < table->Table + table->NumEntries;
         row++) {
        MIB_IPINTERFACE_ROW twin = {.Family = AF_INET6, .InterfaceLuid = row->InterfaceLuid};

        SUCCEEDS(GetIpInterfaceEntry(&twin));
    }
    FreeMibTable(table);
    FreeMibTable(both);
}

INFERRED_CHANGE(zerotier_gives_an_on_link_next_hop_no_family_and_sets_after_a_duplicate)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    memset(&row.NextHop, 0, sizeof row.NextHop);
    row.Metric = UNSPECIFIED;
    row.SitePrefixLength = row.DestinationPrefix.PrefixLength;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_EQ(CreateIpForwardEntry2(&row), 5010);
    SUCCEEDS(SetIpForwardEntry2(&row));
    EXPECT_ADDRESS(best_to(inside(1)).NextHop, on_link());
    SUCCEEDS(DeleteIpForwardEntry2(&row));
}

INFERRED_CHANGE_IPV4(softether_gives_an_age_and_the_metric_of_the_best_route)
{
    MIB_IPFORWARDROW row;

    set_home_metric(25);
    SUCCEEDS(GetBestRoute(gateway(1).Ipv4.sin_addr.s_addr, 0, &row));

    const DWORD metric = row.dwForwardMetric1;

    row = old_row_to(1);
    row.dwForwardMetric1 = metric;
    row.dwForwardType = MIB_IPROUTE_TYPE_INDIRECT;
    row.dwForwardProto = row.dwForwardType - 1;
    row.dwForwardAge = 163240;
    SUCCEEDS(CreateIpForwardEntry(&row));
    EXPECT_EQ(stored_old(row_to(1)).dwForwardMetric1, metric);
    EXPECT(stored_old(row_to(1)).dwForwardAge <= HANG_SECONDS);
}

INFERRED_CHANGE_IPV4(softether_polls_an_auto_reset_event_and_renews_the_same_request)
{
    OVERLAPPED request = {.hEvent = CreateEventW(NULL, FALSE, FALSE, NULL)};
    HANDLE handle;

    for (uint8_t number = 1; number <= 20; number++) {
        EXPECT_EQ(NotifyRouteChange(&handle, &request), ERROR_IO_PENDING);
        add(number);
        AWAIT(WaitForSingleObject(request.hEvent, 0) == WAIT_OBJECT_0);
    }
    CloseHandle(request.hEvent);
}

INFERRED_CHANGE(net_route_leaves_initializes_values_and_reads_whole_rows_in_callbacks)
{
    HANDLE listener = listen_to_routes();
    MIB_IPFORWARD_ROW2 key;

    InitializeIpForwardEntry(&key);
    key.InterfaceIndex = home.index;
    key.DestinationPrefix = net(1);
    key.NextHop = gateway(1);

    MIB_IPFORWARD_ROW2 row = key;

    row.Metric = 42;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_HEARD("add:1");
    EXPECT_EQ(last_route_heard().Metric, 42);
    SUCCEEDS(DeleteIpForwardEntry2(&key));
    EXPECT_HEARD("add:1 delete:1");
    row = last_route_heard();
    EXPECT_KEY(row, key);
    EXPECT_EQ(row.Metric, 42);
    EXPECT_EQ(row.Protocol, MIB_IPPROTO_NETMGMT);
    EXPECT_EQ(row.InterfaceLuid.Value, home.luid.Value);
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

static void WINAPI count_in_context(void *context, MIB_IPFORWARD_ROW2 *row,
                                    MIB_NOTIFICATION_TYPE type)
{
    (void)row;
    (void)type;
    sleep_ms(1);
    (*(atomic_uint *)context)++;
}

INFERRED_CHANGE(route_manager_frees_the_context_right_after_cancel)
{
    for (uint8_t round = 0; round < 10; round++) {
        atomic_uint *context = guarded_alloc(sizeof *context);
        HANDLE listener;

        SUCCEEDS(NotifyRouteChange2(AF_UNSPEC, count_in_context, context, FALSE, &listener));
        for (uint8_t i = 0; i < 10; i++)
            add((uint8_t)(10 * round + i));
        SUCCEEDS(CancelMibChangeNotify2(listener));
        guarded_free(context, sizeof *context);
    }
    let_time_pass();
}

INFERRED_CHANGE_IPV4(route_manager_looks_up_with_no_interface)
{
    const SOCKADDR_INET to = inside(1);
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;

    add(1);
    SUCCEEDS(GetBestRoute2(NULL, 0, NULL, &to, 0, &row, &source));
    EXPECT_KEY(row, row_to(1));
    EXPECT_ADDRESS(source, home.address);
}

INFERRED_CHANGE_IPV4(scapy_adds_the_adapters_metric_to_the_routes)
{
    DWORD status;
    ULONG sum = 0;

    set_home_metric(25);

    const MIB_IPFORWARD_ROW2 row = add(1);
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_UNSPEC, GAA_FLAG_INCLUDE_PREFIX, &status);

    SUCCEEDS(status);
    for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next)
        if (adapter->IfIndex == home.index)
            sum = adapter->Ipv4Metric + stored(row).Metric;
    free(adapters);
    EXPECT_EQ(sum, stored_old(row).dwForwardMetric1);
}
