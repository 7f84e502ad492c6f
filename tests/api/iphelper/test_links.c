/* Links and their names, addresses, neighbours and name servers. */
#include "machine.h"

#include "../../../include/rtmdns.h"

static MIB_UNICASTIPADDRESS_ROW address_row(void)
{
    MIB_UNICASTIPADDRESS_ROW row;

    InitializeUnicastIpAddressEntry(&row);
    row.InterfaceLuid = home.luid;
    row.Address = inside(1);
    return row;
}

DOCUMENTED_IPV4(each_name_of_a_link_leads_back_to_it)
{
    MIB_IF_ROW2 row = {.InterfaceLuid = home.luid};
    MIB_IFROW old = {.dwIndex = home.index};
    char name[IF_NAMESIZE];
    WCHAR wide_name[IF_NAMESIZE];
    NET_LUID luid;
    ULONG index;

    SUCCEEDS(GetIfEntry2(&row));
    SUCCEEDS(ConvertInterfaceAliasToLuid(row.Alias, &luid));
    EXPECT_EQ(luid.Value, home.luid.Value);
    SUCCEEDS(ConvertInterfaceGuidToLuid(&row.InterfaceGuid, &luid));
    EXPECT_EQ(luid.Value, home.luid.Value);
    SUCCEEDS(ConvertInterfaceLuidToNameA(&home.luid, name, sizeof name));
    SUCCEEDS(ConvertInterfaceNameToLuidA(name, &luid));
    EXPECT_EQ(luid.Value, home.luid.Value);
    SUCCEEDS(ConvertInterfaceLuidToNameW(&home.luid, wide_name, IF_NAMESIZE));
    SUCCEEDS(ConvertInterfaceNameToLuidW(wide_name, &luid));
    SUCCEEDS(ConvertInterfaceLuidToIndex(&luid, &index));
    EXPECT_EQ(index, home.index);
    EXPECT_EQ(if_nametoindex(if_indextoname(home.index, name)), home.index);
    SUCCEEDS(GetIfEntry(&old));
    SUCCEEDS(GetAdapterIndex(old.wszName, &index));
    EXPECT_EQ(index, home.index);
    EXPECT_EQ(ConvertInterfaceLuidToAlias(&luid, row.Alias, 1), ERROR_NOT_ENOUGH_MEMORY);
    EXPECT_EQ(ConvertInterfaceIndexToLuid(NO_SUCH_INDEX, &luid), ERROR_FILE_NOT_FOUND);
}

INFERRED(the_adapters_fit_the_size_that_was_asked_for)
{
    const ULONG flags = GAA_FLAG_INCLUDE_PREFIX | GAA_FLAG_INCLUDE_GATEWAYS;
    ULONG size = 0;

    EXPECT_EQ(GetAdaptersAddresses(family, flags, NULL, NULL, &size), ERROR_BUFFER_OVERFLOW);

    void *buffer = guarded_alloc(size);

    SUCCEEDS(GetAdaptersAddresses(family, flags, NULL, buffer, &size));
    guarded_free(buffer, size);
}

DOCUMENTED(a_bad_address_row_is_refused)
{
    MIB_UNICASTIPADDRESS_ROW rows[] = {address_row(), address_row(), address_row(),
                                       address_row(), address_row(), address_row()};

    rows[0].InterfaceLuid.Value = 0;
    rows[1].Address = either("224.0.0.9", "ff02::9");
    rows[2].Address = either("127.0.0.9", "::1");
    rows[3].OnLinkPrefixLength = 129;
    rows[4].ValidLifetime = 5;
    rows[5].PrefixOrigin = IpPrefixOriginManual;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        EXPECT_EQ(CreateUnicastIpAddressEntry(&rows[i]), ERROR_INVALID_PARAMETER);
        EXPECT_EQ(SetUnicastIpAddressEntry(&rows[i]), ERROR_INVALID_PARAMETER);
    }
    EXPECT_EQ(CreateUnicastIpAddressEntry(NULL), ERROR_INVALID_PARAMETER);
    rows[0].InterfaceIndex = NO_SUCH_INDEX;
    EXPECT_EQ(SetUnicastIpAddressEntry(&rows[0]), ERROR_NOT_FOUND);
    EXPECT_EQ(GetUnicastIpAddressEntry(&rows[0]), ERROR_FILE_NOT_FOUND);
    EXPECT_EQ(DeleteUnicastIpAddressEntry(&rows[0]), ERROR_NOT_FOUND);
}

INFERRED_CHANGE(openconnect_finds_a_new_address_usable_and_its_host_row)
{
    MIB_UNICASTIPADDRESS_ROW row = address_row();

    SUCCEEDS(CreateUnicastIpAddressEntry(&row));
    EXPECT_EQ(CreateUnicastIpAddressEntry(&row), ERROR_OBJECT_ALREADY_EXISTS);
    SUCCEEDS(GetUnicastIpAddressEntry(&row));
    EXPECT_EQ(row.DadState, IpDadStatePreferred);
    EXPECT_EQ(row.PrefixOrigin, IpPrefixOriginManual);
    EXPECT_EQ(row.OnLinkPrefixLength, host(inside(1)).PrefixLength);
    EXPECT_EQ(rows_with(host(inside(1))), 1);
    SUCCEEDS(DeleteUnicastIpAddressEntry(&row));
    EXPECT_EQ(GetUnicastIpAddressEntry(&row), ERROR_NOT_FOUND);
}

INFERRED_CHANGE(an_address_reads_back_as_it_was_last_set)
{
    MIB_UNICASTIPADDRESS_ROW row = address_row();
    MIB_UNICASTIPADDRESS_ROW read = address_row();

    EXPECT_EQ(SetUnicastIpAddressEntry(&row), ERROR_NOT_FOUND);
    SUCCEEDS(CreateUnicastIpAddressEntry(&row));
    row.ValidLifetime = 86400;
    row.PreferredLifetime = 0;
    SUCCEEDS(SetUnicastIpAddressEntry(&row));
    SUCCEEDS(GetUnicastIpAddressEntry(&read));
    EXPECT_EQ(read.ValidLifetime, 86400);
    EXPECT_EQ(read.DadState, IpDadStateDeprecated);

    row.PreferredLifetime = 3600;
    row.OnLinkPrefixLength = net(1).PrefixLength;
    row.SkipAsSource = TRUE;
    SUCCEEDS(SetUnicastIpAddressEntry(&row));
    SUCCEEDS(GetUnicastIpAddressEntry(&read));
    EXPECT_EQ(read.OnLinkPrefixLength, row.OnLinkPrefixLength);
    EXPECT_EQ(read.SkipAsSource, TRUE);
    EXPECT_EQ(read.DadState, IpDadStatePreferred);
    EXPECT_EQ(rows_with(net(1)), 1);
}

DOCUMENTED_CHANGE_IPV4(openvpn_deletes_an_address_by_the_context_that_is_listed)
{
    const DWORD address = inside(2).Ipv4.sin_addr.s_addr;
    const DWORD mask = mask_of(24);
    ULONG context, instance, listed = 0;
    DWORD status;

    EXPECT_EQ(AddIPAddress(address, mask, NO_SUCH_INDEX, &context, &instance), ERROR_DEV_NOT_EXIST);
    EXPECT_EQ(AddIPAddress(address | ~mask, mask, home.index, &context, &instance),
              ERROR_GEN_FAILURE);
    SUCCEEDS(AddIPAddress(address, mask, home.index, &context, &instance));
    EXPECT_EQ(AddIPAddress(address, mask, home.index, &instance, &instance), ERROR_DUP_DOMAINNAME);

    IP_ADAPTER_INFO *adapters = fetch_old_adapters(&status);

    for (const IP_ADAPTER_INFO *adapter = adapters; adapter; adapter = adapter->Next)
        for (const IP_ADDR_STRING *own = &adapter->IpAddressList; own; own = own->Next)
            listed = inet_addr(own->IpAddress.String) == address ? own->Context : listed;
    free(adapters);
    EXPECT_EQ(listed, context);
    SUCCEEDS(DeleteIPAddress(context));
    EXPECT(DeleteIPAddress(context) != NO_ERROR);
}

INFERRED_IPV4(easytier_sets_the_row_that_it_got_with_another_mtu)
{
    MIB_IFROW row = {.dwIndex = home.index};

    SUCCEEDS(GetIfEntry(&row));
    row.dwMtu--;
    SUCCEEDS(SetIfEntry(&row));
    row.dwIndex = NO_SUCH_INDEX;
    EXPECT_EQ(SetIfEntry(&row), ERROR_FILE_NOT_FOUND);
}

DOCUMENTED(the_statistics_take_only_known_settings)
{
    MIB_IPSTATS statistics;

    SUCCEEDS(GetIpStatisticsEx(&statistics, family));
    EXPECT_EQ(SetIpStatisticsEx(&statistics, AF_UNSPEC), ERROR_INVALID_PARAMETER);
    statistics.dwForwarding = 3;
    EXPECT_EQ(SetIpStatisticsEx(&statistics, family), ERROR_INVALID_PARAMETER);
    statistics.dwForwarding = UNSPECIFIED;
    SUCCEEDS(SetIpStatisticsEx(&statistics, family));
    EXPECT_EQ(SetIpStatistics(NULL), ERROR_INVALID_PARAMETER);
}

DOCUMENTED(a_neighbour_needs_an_interface_and_an_entry)
{
    MIB_IPNET_ROW2 row = {.Address = inside(3), .InterfaceIndex = home.index};

    EXPECT_EQ(GetIpNetEntry2(&row), ERROR_NOT_FOUND);
    row.InterfaceIndex = NO_SUCH_INDEX;
    EXPECT_EQ(GetIpNetEntry2(&row), ERROR_FILE_NOT_FOUND);
    EXPECT_EQ(ResolveIpNetEntry2(&row, NULL), ERROR_NOT_FOUND);
    EXPECT_EQ(FlushIpNetTable(NO_SUCH_INDEX), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(FlushIpNetTable2(NO_SUCH_FAMILY, 0), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(FlushIpPathTable(NO_SUCH_FAMILY), ERROR_INVALID_PARAMETER);
}

INFERRED_IPV4(arp_for_an_own_address_gives_the_links_hardware_address)
{
    const IPAddr own = home.address.Ipv4.sin_addr.s_addr;
    MIB_IF_ROW2 link = {.InterfaceLuid = home.luid};
    uint8_t mac[IF_MAX_PHYS_ADDRESS_LENGTH];
    ULONG size = 1;

    EXPECT_EQ(SendARP(own, 0, mac, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(SendARP(own, 0, mac, &size), ERROR_BUFFER_OVERFLOW);
    SUCCEEDS(SendARP(own, 0, mac, &size));
    SUCCEEDS(GetIfEntry2(&link));
    EXPECT_EQ(size, link.PhysicalAddressLength);
    EXPECT(memcmp(mac, link.PhysicalAddress, size) == 0);
}

DOCUMENTED_IPV4(a_lease_goes_by_its_adapters_name_alone)
{
    IP_ADAPTER_INDEX_MAP adapter = {.Index = home.index, .Name = L"none"};

    EXPECT_EQ(IpReleaseAddress(&adapter), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(IpRenewAddress(&adapter), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(IpRenewAddress(NULL), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_IPV4(a_mask_has_a_length_unless_it_has_holes)
{
    UINT8 length;

    SUCCEEDS(ConvertIpv4MaskToLength(mask_of(19), &length));
    EXPECT_EQ(length, 19);
    EXPECT_EQ(ConvertIpv4MaskToLength(htonl(0xff00ff00), &length), ERROR_INVALID_PARAMETER);
}

INFERRED_CHANGE(winipcfg_clears_dns_with_empty_strings_and_bad_lists_are_refused)
{
    DNS_INTERFACE_SETTINGS read = {.Version = DNS_INTERFACE_SETTINGS_VERSION1};
    DNS_INTERFACE_SETTINGS settings = {.Version = DNS_INTERFACE_SETTINGS_VERSION1,
                                       .Flags = DNS_SETTING_NAMESERVER | DNS_SETTING_SEARCHLIST |
                                                (family == AF_INET6),
                                       .NameServer = L"",
                                       .SearchList = L""};
    GUID guid;

    SUCCEEDS(ConvertInterfaceLuidToGuid(&home.luid, &guid));
    SUCCEEDS(GetInterfaceDnsSettings(guid, &read));
    FreeInterfaceDnsSettings(&read);
    SUCCEEDS(SetInterfaceDnsSettings(guid, &settings));
    settings.NameServer = L"192.0.2.1,2001:db8::1";
    EXPECT_EQ(SetInterfaceDnsSettings(guid, &settings), ERROR_INVALID_PARAMETER);
    settings.NameServer = L"";
    settings.SearchList = L"a;b";
    EXPECT_EQ(SetInterfaceDnsSettings(guid, &settings), ERROR_INVALID_PARAMETER);
}
