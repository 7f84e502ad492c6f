/* Interfaces' rows, forwarding, and the lists of adapters. */
#include "machine.h"

DOCUMENTED_IPV4(initialize_leaves_a_row_with_no_family_and_no_interface)
{
    MIB_IPINTERFACE_ROW row;

    POISON(row);
    InitializeIpInterfaceEntry(&row);
    EXPECT_EQ(row.Family, AF_UNSPEC);
    EXPECT_EQ(row.InterfaceLuid.Value, 0);
    EXPECT_EQ(row.InterfaceIndex, 0);
}

INFERRED(an_interface_row_is_168_bytes_which_initialize_clears)
{
    static const uint8_t zeros[168];
    MIB_IPINTERFACE_ROW *row = guarded_alloc(sizeof zeros);

    EXPECT_EQ(sizeof *row, sizeof zeros);
    InitializeIpInterfaceEntry(row);
    EXPECT(memcmp((const uint8_t *)row, zeros, sizeof zeros) == 0);
    row->Family = family;
    row->InterfaceIndex = home.index;
    SUCCEEDS(GetIpInterfaceEntry(row));
    guarded_free(row, sizeof zeros);
}

static void expect_both_refuse(MIB_IPINTERFACE_ROW row, DWORD error)
{
    EXPECT_EQ(SetIpInterfaceEntry(&row), error);
    EXPECT_EQ(GetIpInterfaceEntry(&row), error);
}

DOCUMENTED(a_row_needs_an_interface)
{
    EXPECT_EQ(GetIpInterfaceEntry(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(SetIpInterfaceEntry(NULL), ERROR_INVALID_PARAMETER);
    expect_both_refuse((MIB_IPINTERFACE_ROW){.Family = family}, ERROR_INVALID_PARAMETER);
}

DOCUMENTED(get_goes_by_the_luid_or_else_the_index_and_fills_in_both)
{
    MIB_IPINTERFACE_ROW row = {.Family = family, .InterfaceIndex = NO_SUCH_INDEX};

    EXPECT_EQ(GetIpInterfaceEntry(&row), ERROR_FILE_NOT_FOUND);
    row.InterfaceLuid = home.luid;
    SUCCEEDS(GetIpInterfaceEntry(&row));
    EXPECT_EQ(row.InterfaceIndex, home.index);
    EXPECT_EQ(row.Family, family);
    EXPECT(row.Connected);
    EXPECT(row.NlMtu >= 576);
    row = (MIB_IPINTERFACE_ROW){.Family = family, .InterfaceIndex = home.index};
    SUCCEEDS(GetIpInterfaceEntry(&row));
    EXPECT_EQ(row.InterfaceLuid.Value, home.luid.Value);
}

INFERRED(an_unknown_luid_is_not_found)
{
    expect_both_refuse((MIB_IPINTERFACE_ROW){.Family = family,
                                             .InterfaceLuid = no_such_luid(),
                                             .InterfaceIndex = home.index},
                       ERROR_NOT_FOUND);
}

DOCUMENTED_CHANGE(set_needs_a_family_and_a_known_interface_and_fills_in_the_luid)
{
    MIB_IPINTERFACE_ROW row = home_row();

    row.Family = AF_UNSPEC;
    expect_both_refuse(row, ERROR_INVALID_PARAMETER);
    row.Family = NO_SUCH_FAMILY;
    expect_both_refuse(row, ERROR_INVALID_PARAMETER);
    row.Family = family;
    row.InterfaceLuid.Value = 0;
    row.InterfaceIndex = NO_SUCH_INDEX;
    expect_both_refuse(row, ERROR_FILE_NOT_FOUND);
    row.InterfaceIndex = home.index;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    EXPECT_EQ(row.InterfaceLuid.Value, home.luid.Value);
}

DOCUMENTED(the_table_has_the_rows_that_get_gives)
{
    MIB_IPINTERFACE_TABLE *table;
    uint32_t homes = 0;

    SUCCEEDS(GetIpInterfaceTable(family, &table));
    for (const MIB_IPINTERFACE_ROW *row = table->Table; row < table->Table + table->NumEntries;
         row++) {
        MIB_IPINTERFACE_ROW single = {.Family = family, .InterfaceIndex = row->InterfaceIndex};

        SUCCEEDS(GetIpInterfaceEntry(&single));
        EXPECT_EQ(row->Family, family);
        EXPECT_EQ(row->InterfaceLuid.Value, single.InterfaceLuid.Value);
        EXPECT_EQ(row->Metric, single.Metric);
        EXPECT_EQ(row->NlMtu, single.NlMtu);
        homes += row->InterfaceIndex == home.index;
    }
    EXPECT_EQ(homes, 1);
    FreeMibTable(table);
}

INFERRED(the_metric_is_automatic_and_then_zero)
{
    EXPECT(home_row().UseAutomaticMetric);
    EXPECT_EQ(home_row().Metric, 0);
}

DOCUMENTED_CHANGE(a_metric_holds_for_its_family_until_it_is_automatic_again)
{
    MIB_IPINTERFACE_ROW other = {.Family = family == AF_INET ? AF_INET6 : AF_INET,
                                 .InterfaceLuid = home.luid};

    set_home_metric(4321);
    SUCCEEDS(GetIpInterfaceEntry(&other));
    EXPECT(other.Metric != 4321);

    MIB_IPINTERFACE_ROW row = home_row();

    EXPECT_EQ(row.Metric, 4321);
    EXPECT(!row.UseAutomaticMetric);
    row.UseAutomaticMetric = TRUE;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    EXPECT(home_row().UseAutomaticMetric);
    EXPECT(home_row().Metric != 4321);
}

DOCUMENTED_CHANGE_IPV4(set_wants_no_site_prefix_for_ipv4)
{
    MIB_IPINTERFACE_ROW row = home_row();

    row.SitePrefixLength = 64;
    EXPECT_EQ(SetIpInterfaceEntry(&row), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_CHANGE(set_ignores_what_is_only_for_reading)
{
    const MIB_IPINTERFACE_ROW before = home_row();
    MIB_IPINTERFACE_ROW row = before;

    row.MaxReassemblySize = row.ReachableTime = 54321;
    row.MinRouterAdvertisementInterval = row.MaxRouterAdvertisementInterval = 54321;
    row.Connected = FALSE;
    row.SupportsWakeUpPatterns = !before.SupportsWakeUpPatterns;
    row.TransmitOffload.TlGiantSendOffloadSupported =
        !before.TransmitOffload.TlGiantSendOffloadSupported;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    row = home_row();
    EXPECT(row.MaxReassemblySize != 54321 && row.ReachableTime != 54321);
    EXPECT_EQ(row.MinRouterAdvertisementInterval, before.MinRouterAdvertisementInterval);
    EXPECT_EQ(row.MaxRouterAdvertisementInterval, before.MaxRouterAdvertisementInterval);
    EXPECT(row.Connected);
    EXPECT_EQ(row.SupportsWakeUpPatterns, before.SupportsWakeUpPatterns);
    EXPECT_EQ(row.TransmitOffload.TlGiantSendOffloadSupported,
              before.TransmitOffload.TlGiantSendOffloadSupported);
}

DOCUMENTED_CHANGE(other_settings_read_back_as_they_were_set)
{
    MIB_IPINTERFACE_ROW row = home_row();

    row.WeakHostSend = row.DisableDefaultRoutes = TRUE;
    row.DadTransmits = 2;
    row.BaseReachableTime = 25000;
    row.RouterDiscoveryBehavior = RouterDiscoveryDisabled;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    row = home_row();
    EXPECT(row.WeakHostSend && row.DisableDefaultRoutes);
    EXPECT_EQ(row.DadTransmits, 2);
    EXPECT_EQ(row.BaseReachableTime, 25000);
    EXPECT_EQ(row.RouterDiscoveryBehavior, RouterDiscoveryDisabled);
}

DOCUMENTED_CHANGE(the_mtu_and_forwarding_can_be_set)
{
    MIB_IPINTERFACE_ROW row = home_row();
    const BOOLEAN forwarding = !row.ForwardingEnabled;

    row.NlMtu = 1300;
    row.ForwardingEnabled = forwarding;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    EXPECT_EQ(home_row().NlMtu, 1300);
    EXPECT_EQ(home_row().ForwardingEnabled, forwarding);
}

INFERRED_CHANGE(an_mtu_under_1280_is_refused_and_an_unspecified_one_changes_nothing)
{
    MIB_IPINTERFACE_ROW row = home_row();
    const ULONG mtu = row.NlMtu;

    row.NlMtu = 0;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    row.NlMtu = UNSPECIFIED;
    SUCCEEDS(SetIpInterfaceEntry(&row));
    row.NlMtu = 1279;
    row.UseAutomaticMetric = FALSE;
    row.Metric = 4321;
    EXPECT_EQ(SetIpInterfaceEntry(&row), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(home_row().NlMtu, mtu);
    EXPECT(home_row().Metric != 4321);
}

/* ---- Forwarding */

DOCUMENTED_CHANGE_IPV4(forwarding_stays_on_until_the_last_reference_is_dropped)
{
    const BOOLEAN before = home_row().ForwardingEnabled;
    OVERLAPPED first = {0};
    OVERLAPPED second = {0};
    HANDLE unused = NULL;
    DWORD count = 0;

    EXPECT_EQ(EnableRouter(&unused, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(EnableRouter(&unused, &first), ERROR_IO_PENDING);
    EXPECT_EQ(EnableRouter(&unused, &second), ERROR_IO_PENDING);
    SUCCEEDS(UnenableRouter(&first, &count));
    EXPECT_EQ(count, 0x7fffffff);
    EXPECT(UnenableRouter(&first, NULL) != NO_ERROR);
    EXPECT(home_row().ForwardingEnabled);
    SUCCEEDS(UnenableRouter(&second, NULL));
    EXPECT_EQ(home_row().ForwardingEnabled, before);
}

INFERRED_IPV4(an_unmatched_unenable_is_an_invalid_parameter)
{
    OVERLAPPED request = {0};

    EXPECT_EQ(UnenableRouter(&request, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(UnenableRouter(NULL, NULL), ERROR_INVALID_PARAMETER);
}

/* ---- Adapters */

/* Home's metric, and how often its gateways name the address. */
static ULONG read_home_adapter(ULONG flags, SOCKADDR_INET address, uint32_t *times_named)
{
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(family, flags, &status);
    ULONG metric = UNSPECIFIED;

    SUCCEEDS(status);
    *times_named = 0;
    for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next) {
        if (adapter->Luid.Value != home.luid.Value)
            continue;
        metric = family == AF_INET ? adapter->Ipv4Metric : adapter->Ipv6Metric;
        for (const IP_ADAPTER_GATEWAY_ADDRESS *hop = adapter->FirstGatewayAddress; hop;
             hop = hop->Next) {
            EXPECT_EQ(hop->Address.lpSockaddr->sa_family, family);
            *times_named += strcmp(spell_address(address_at(hop->Address)).chars,
                                   spell_address(address).chars) == 0;
        }
    }
    free(adapters);
    return metric;
}

DOCUMENTED_CHANGE(an_adapter_has_its_interfaces_metric_and_its_default_routes_gateways)
{
    const MIB_IPFORWARD_ROW2 row = losing_default_row(2);
    uint32_t times;

    EXPECT_EQ(read_home_adapter(0, gateway(2), &times), home_row().Metric);
    set_home_metric(321);
    add(1);
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_EQ(read_home_adapter(GAA_FLAG_INCLUDE_GATEWAYS, gateway(2), &times), 321);
    EXPECT_EQ(times, 1);
    read_home_adapter(GAA_FLAG_INCLUDE_GATEWAYS, gateway(1), &times);
    EXPECT_EQ(times, 0);
    EXPECT_EQ(read_home_adapter(0, gateway(2), &times), 321);
    EXPECT_EQ(times, 0);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    read_home_adapter(GAA_FLAG_INCLUDE_GATEWAYS, gateway(2), &times);
    EXPECT_EQ(times, 0);
}

DOCUMENTED_CHANGE_IPV4(the_lists_of_adapters_fit_the_room_that_they_ask_for)
{
    const ULONG flags = GAA_FLAG_INCLUDE_GATEWAYS | GAA_FLAG_SKIP_DNS_SERVER;
    ULONG size = 0;

    for (uint8_t number = 1; number <= 5; number++) {
        const MIB_IPFORWARD_ROW2 row = losing_default_row(number);

        SUCCEEDS(CreateIpForwardEntry2(&row));
    }
    EXPECT_EQ(GetAdaptersAddresses(AF_UNSPEC, flags, NULL, NULL, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetAdaptersAddresses(AF_UNSPEC, flags, NULL, NULL, &size), ERROR_BUFFER_OVERFLOW);

    ULONG room = size;
    IP_ADAPTER_ADDRESSES *adapters = guarded_alloc(room);

    SUCCEEDS(GetAdaptersAddresses(AF_UNSPEC, flags, NULL, adapters, &size));
    guarded_free(adapters, room);
    size = 0;
    EXPECT_EQ(GetAdaptersInfo(NULL, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetAdaptersInfo(NULL, &size), ERROR_BUFFER_OVERFLOW);
    room = size;

    IP_ADAPTER_INFO *old = guarded_alloc(room);
    uint32_t ours = 0;

    SUCCEEDS(GetAdaptersInfo(old, &size));
    for (const IP_ADAPTER_INFO *adapter = old; adapter; adapter = adapter->Next)
        for (const IP_ADDR_STRING *hop = &adapter->GatewayList; hop; hop = hop->Next)
            for (uint8_t number = 1; number <= 5; number++)
                ours += adapter->Index == home.index &&
                        strcmp(hop->IpAddress.String, spell_address(gateway(number)).chars) == 0;
    EXPECT_EQ(ours, 5);
    guarded_free(old, room);
}

DOCUMENTED(an_adapters_prefixes_include_its_subnet)
{
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(family, GAA_FLAG_INCLUDE_PREFIX, &status);
    bool is_listed = false;

    SUCCEEDS(status);
    for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next) {
        for (const IP_ADAPTER_PREFIX *each = adapter->FirstPrefix; each; each = each->Next)
            is_listed |= adapter->Luid.Value == home.luid.Value &&
                         address_at(each->Address).si_family == family &&
                         each->PrefixLength == home.subnet_length;
    }
    free(adapters);
    EXPECT_EQ(is_listed, true);
}
