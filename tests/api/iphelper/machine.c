#include "machine.h"

#include <stdio.h>

#include "hearing.h"

ADDRESS_FAMILY family;
struct home home;

/* As they were before the test. The family is 0 unless the test may change them. */
static MIB_IPINTERFACE_ROW home_settings;

SOCKADDR_INET either(const char *ipv4, const char *ipv6)
{
    return address_of(family == AF_INET ? ipv4 : ipv6);
}

SOCKADDR_INET on_link(void)
{
    return either("0.0.0.0", "::");
}

SOCKADDR_INET gateway(uint8_t number)
{
    SOCKADDR_INET address = either("0.0.0.0", "fe80::7e57:0");

    if (family == AF_INET6) {
        address.Ipv6.sin6_addr.s6_addr[15] = number;
        return address;
    }
    const DWORD own = home.address.Ipv4.sin_addr.s_addr;
    const uint32_t neighbour = ntohl(own & mask_of(home.subnet_length)) + 2 + number;

    address.Ipv4.sin_addr.s_addr = htonl(neighbour + (neighbour >= ntohl(own)));
    return address;
}

static SOCKADDR_INET address_in(uint8_t number, uint8_t last_byte)
{
    char ipv4[32];
    char ipv6[32];

    snprintf(ipv4, sizeof ipv4, "198.18.%u.%u", number, last_byte);
    snprintf(ipv6, sizeof ipv6, "2001:db8:7e57:%x::%x", number, last_byte);
    return either(ipv4, ipv6);
}

IP_ADDRESS_PREFIX net(uint8_t number)
{
    return (IP_ADDRESS_PREFIX){address_in(number, 0), family == AF_INET ? 24 : 64};
}

SOCKADDR_INET inside(uint8_t number)
{
    return address_in(number, 9);
}

IP_ADDRESS_PREFIX host(SOCKADDR_INET address)
{
    return (IP_ADDRESS_PREFIX){address, address.si_family == AF_INET ? 32 : 128};
}

int net_number(const IP_ADDRESS_PREFIX *prefix)
{
    const uint32_t ipv4 = ntohl(prefix->Prefix.Ipv4.sin_addr.s_addr);
    const uint8_t *ipv6 = prefix->Prefix.Ipv6.sin6_addr.s6_addr;

    if (prefix->Prefix.si_family == AF_INET)
        return ipv4 >> 17 == 0xc6120000 >> 17 ? (int)(ipv4 >> 8 & 0x1ff) : -1;
    return memcmp(ipv6, "\x20\x01\x0d\xb8\x7e\x57", 6) == 0 ? ipv6[7] : -1;
}

NET_IFINDEX loopback_index(void)
{
    DWORD index = 0;

    SUCCEEDS(GetBestInterface(htonl(INADDR_LOOPBACK), &index));
    return index;
}

NET_LUID no_such_luid(void)
{
    return (NET_LUID){.Info = {.NetLuidIndex = NO_SUCH_INDEX, .IfType = IF_TYPE_ETHERNET_CSMACD}};
}

MIB_IPFORWARD_ROW2 row_to(uint8_t number)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.InterfaceLuid = home.luid;
    row.InterfaceIndex = home.index;
    row.DestinationPrefix = net(number);
    row.NextHop = gateway(1);
    row.SitePrefixLength = 0;
    row.Metric = ROUTE_METRIC;
    row.Protocol = MIB_IPPROTO_NETMGMT;
    row.Loopback = row.AutoconfigureAddress = row.Publish = row.Immortal = FALSE;
    return row;
}

MIB_IPFORWARD_ROW2 losing_default_row(uint8_t gateway_number)
{
    MIB_IPFORWARD_ROW2 row = row_to(0);

    row.DestinationPrefix = (IP_ADDRESS_PREFIX){on_link(), 0};
    row.NextHop = gateway(gateway_number);
    row.Metric = LOSING_METRIC;
    return row;
}

MIB_IPFORWARDROW old_row_to(uint8_t number)
{
    const MIB_IPFORWARD_ROW2 key = row_to(number);
    MIB_IPFORWARDROW row = old_key_of(&key);

    row.dwForwardProto = MIB_IPPROTO_NETMGMT;
    row.dwForwardMetric1 = home_row().Metric + ROUTE_METRIC;
    return row;
}

MIB_IPFORWARD_ROW2 add(uint8_t number)
{
    const MIB_IPFORWARD_ROW2 row = row_to(number);

    SUCCEEDS(CreateIpForwardEntry2(&row));
    return row;
}

MIB_IPFORWARD_ROW2 stored(MIB_IPFORWARD_ROW2 key)
{
    MIB_IPFORWARD_ROW2 row;

    POISON(row);
    row.InterfaceLuid = key.InterfaceLuid;
    row.InterfaceIndex = key.InterfaceIndex;
    row.DestinationPrefix = key.DestinationPrefix;
    row.NextHop = key.NextHop;
    SUCCEEDS(GetIpForwardEntry2(&row));
    return row;
}

MIB_IPFORWARDROW stored_old(MIB_IPFORWARD_ROW2 key)
{
    const MIB_IPFORWARDROW wanted = old_key_of(&key);
    MIB_IPFORWARDROW found = {0};
    uint32_t matches = 0;
    DWORD status;
    MIB_IPFORWARDTABLE *table = fetch_old_table(false, &status);

    SUCCEEDS(status);
    for (const MIB_IPFORWARDROW *row = table->table; row < table->table + table->dwNumEntries;
         row++) {
        if (row->dwForwardDest == wanted.dwForwardDest &&
            row->dwForwardMask == wanted.dwForwardMask &&
            row->dwForwardIfIndex == wanted.dwForwardIfIndex) {
            found = *row;
            matches++;
        }
    }
    free(table);
    EXPECT_EQ(matches, 1);
    return found;
}

DWORD look_for(MIB_IPFORWARD_ROW2 key)
{
    return GetIpForwardEntry2(&key);
}

MIB_IPFORWARD_ROW2 best_to(SOCKADDR_INET destination)
{
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;

    SUCCEEDS(GetBestRoute2(NULL, home.index, NULL, &destination, 0, &row, &source));
    return row;
}

uint32_t rows_with(IP_ADDRESS_PREFIX prefix)
{
    MIB_IPFORWARD_TABLE2 *table;
    uint32_t count = 0;

    SUCCEEDS(GetIpForwardTable2(prefix.Prefix.si_family, &table));
    for (const MIB_IPFORWARD_ROW2 *row = table->Table; row < table->Table + table->NumEntries;
         row++)
        count +=
            strcmp(spell_prefix(&row->DestinationPrefix).chars, spell_prefix(&prefix).chars) == 0;
    FreeMibTable(table);
    return count;
}

MIB_IPINTERFACE_ROW home_row(void)
{
    MIB_IPINTERFACE_ROW row = {.Family = family, .InterfaceLuid = home.luid};

    SUCCEEDS(GetIpInterfaceEntry(&row));
    if (family == AF_INET)
        row.SitePrefixLength = 0;
    return row;
}

void set_home_metric(ULONG metric)
{
    MIB_IPINTERFACE_ROW row = home_row();

    row.UseAutomaticMetric = FALSE;
    row.Metric = metric;
    SUCCEEDS(SetIpInterfaceEntry(&row));
}

void let_time_pass(void)
{
    sleep_ms(50);
}

/* ---- Before and after a test */

/* Of IPv6 addresses, one that is not link-local is preferred. */
static bool settle_on(const IP_ADAPTER_ADDRESSES *adapter)
{
    bool has_address = false;

    for (const IP_ADAPTER_UNICAST_ADDRESS *own = adapter->FirstUnicastAddress; own;
         own = own->Next) {
        const SOCKADDR_INET address = address_at(own->Address);

        if (address.si_family != family ||
            (has_address && (family == AF_INET || IN6_IS_ADDR_LINKLOCAL(&address.Ipv6.sin6_addr))))
            continue;
        home = (struct home){family == AF_INET ? adapter->IfIndex : adapter->Ipv6IfIndex,
                             adapter->Luid, address, own->OnLinkPrefixLength};
        has_address = true;
    }
    return has_address;
}

static void choose_home(void)
{
    DWORD status;
    IP_ADAPTER_ADDRESSES *adapters = fetch_adapters(AF_UNSPEC, 0, &status);
    bool has_a_connected_interface = false;

    SUCCEEDS(status);
    for (const IP_ADAPTER_ADDRESSES *next = adapters; next && !has_a_connected_interface;
         next = next->Next)
        has_a_connected_interface = next->IfType != IF_TYPE_SOFTWARE_LOOPBACK &&
                                    next->OperStatus == IfOperStatusUp && settle_on(next);
    free(adapters);
    EXPECT(has_a_connected_interface);
}

static bool is_of_a_test(const MIB_IPFORWARD_ROW2 *row)
{
    return row->InterfaceIndex == home.index && row->Protocol != MIB_IPPROTO_LOCAL &&
           (net_number(&row->DestinationPrefix) >= 0 || row->Metric == LOSING_METRIC);
}

static void delete_addresses_of_tests(void)
{
    MIB_UNICASTIPADDRESS_TABLE *table;

    if (GetUnicastIpAddressTable(AF_UNSPEC, &table) != NO_ERROR)
        return;
    for (ULONG i = 0; i < table->NumEntries; i++) {
        const MIB_UNICASTIPADDRESS_ROW *row = table->Table + i;
        const IP_ADDRESS_PREFIX own = host(row->Address);

        if (row->InterfaceIndex == home.index && net_number(&own) >= 0)
            DeleteUnicastIpAddressEntry(row);
    }
    FreeMibTable(table);
}

/* Gives the first error. */
static DWORD put_back(void)
{
    MIB_IPFORWARD_TABLE2 *table = NULL;
    DWORD status = home_settings.Family ? GetIpForwardTable2(AF_UNSPEC, &table) : NO_ERROR;

    if (!table)
        return status;
    for (const MIB_IPFORWARD_ROW2 *row = table->Table; row < table->Table + table->NumEntries;
         row++) {
        const DWORD result = is_of_a_test(row) ? DeleteIpForwardEntry2(row) : NO_ERROR;

        status = status ? status : result;
    }
    FreeMibTable(table);
    delete_addresses_of_tests();

    const DWORD result = SetIpInterfaceEntry(&home_settings);

    home_settings.Family = 0;
    return status ? status : result;
}

static void put_back_after_failure(void)
{
    const DWORD status = put_back();

    if (status != NO_ERROR)
        fprintf(stderr, "    and what it changed could not be put back: error %lu\n", status);
}

const struct tested tested = {"iphlpapi.dll", put_back_after_failure};

void fixture_setup(USHORT test_family)
{
    family = test_family;
    choose_home();
    forget_heard();
    if (running_test()->option)
        home_settings = home_row();
}

void fixture_teardown(void)
{
    SUCCEEDS(put_back());
}
