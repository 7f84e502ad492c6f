/* The best route and the best interface. */
#include "machine.h"

DOCUMENTED_IPV4(the_old_lookups_refuse_null_pointers_and_other_families)
{
    SOCKADDR_INET destination = home.address;
    DWORD index;

    EXPECT_EQ(GetBestRoute(destination.Ipv4.sin_addr.s_addr, 0, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestInterface(destination.Ipv4.sin_addr.s_addr, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestInterfaceEx(NULL, &index), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestInterfaceEx((SOCKADDR *)&destination, NULL), ERROR_INVALID_PARAMETER);
    destination.si_family = NO_SUCH_FAMILY;
    EXPECT_EQ(GetBestInterfaceEx((SOCKADDR *)&destination, &index), ERROR_INVALID_PARAMETER);
}

DOCUMENTED(the_new_lookup_refuses_null_pointers_other_families_and_unknown_interfaces)
{
    SOCKADDR_INET to = home.address;
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;

    EXPECT_EQ(GetBestRoute2(NULL, home.index, NULL, NULL, 0, &row, &source),
              ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestRoute2(NULL, home.index, NULL, &to, 0, NULL, &source),
              ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestRoute2(NULL, home.index, NULL, &to, 0, &row, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetBestRoute2(NULL, NO_SUCH_INDEX, NULL, &to, 0, &row, &source),
              ERROR_FILE_NOT_FOUND);
    to.si_family = NO_SUCH_FAMILY;
    EXPECT_EQ(GetBestRoute2(NULL, home.index, NULL, &to, 0, &row, &source),
              ERROR_INVALID_PARAMETER);
}

/* Gives the interface that was found, or the error, and holds that a failure zeroes the results. */
static DWORD find(NET_LUID *luid, NET_IFINDEX index, const SOCKADDR_INET *from, SOCKADDR_INET to,
                  NET_IFINDEX *found)
{
    static const uint8_t zeros[sizeof(MIB_IPFORWARD_ROW2)];
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;

    POISON(row);
    POISON(source);

    const DWORD status = GetBestRoute2(luid, index, from, &to, 0, &row, &source);

    EXPECT(status == NO_ERROR || memcmp((const uint8_t *)&row, zeros, sizeof row) == 0);
    EXPECT(status == NO_ERROR || memcmp((const uint8_t *)&source, zeros, sizeof source) == 0);
    *found = row.InterfaceIndex;
    return status;
}

static void expect_interface(NET_LUID *luid, NET_IFINDEX index, const SOCKADDR_INET *from,
                             SOCKADDR_INET to, NET_IFINDEX wanted)
{
    NET_IFINDEX found;

    SUCCEEDS(find(luid, index, from, to, &found));
    EXPECT_EQ(found, wanted);
}

static void expect_error(NET_LUID *luid, NET_IFINDEX index, const SOCKADDR_INET *from,
                         SOCKADDR_INET to, DWORD wanted)
{
    NET_IFINDEX found;

    EXPECT_EQ(find(luid, index, from, to, &found), wanted);
}

static SOCKADDR_INET scoped(const char *text, ULONG scope)
{
    SOCKADDR_INET address = address_of(text);

    address.Ipv6.sin6_scope_id = scope;
    return address;
}

INFERRED(a_source_of_another_family_or_of_zero_is_ignored)
{
    SOCKADDR_INET sources[] = {either("::1", "127.0.0.1"), either("::", "0.0.0.0"), on_link(),
                               either("127.0.0.1", "::1")};

    sources[3].si_family = NO_SUCH_FAMILY;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        note_case("%s", spell_address(sources[i]).chars);
        expect_interface(NULL, 0, &sources[i], home.address, home.index);
        expect_error(NULL, NO_SUCH_INDEX, &sources[i], home.address, ERROR_FILE_NOT_FOUND);
    }
}

INFERRED(an_own_source_overrides_the_interface_and_any_other_is_not_found)
{
    const SOCKADDR_INET stranger = inside(1);
    NET_LUID luid = no_such_luid();

    expect_interface(NULL, loopback_index(), &home.address, home.address, home.index);
    expect_interface(NULL, NO_SUCH_INDEX, &home.address, home.address, home.index);
    expect_interface(&luid, 0, &home.address, home.address, home.index);
    expect_error(NULL, 0, &stranger, home.address, ERROR_NOT_FOUND);
    expect_error(&home.luid, 0, &stranger, either("127.0.0.1", "::1"), ERROR_NOT_FOUND);
}

INFERRED(an_unknown_luid_is_not_found_and_a_zero_one_excuses_an_unknown_index)
{
    const SOCKADDR_INET loopback = either("127.0.0.1", "::1");
    NET_LUID luid = no_such_luid();

    expect_error(&luid, home.index, NULL, home.address, ERROR_NOT_FOUND);
    expect_error(&luid, 0, NULL, loopback, ERROR_NOT_FOUND);
    expect_error(NULL, NO_SUCH_INDEX, NULL, loopback, ERROR_FILE_NOT_FOUND);
    luid.Value = 0;
    expect_interface(&luid, NO_SUCH_INDEX, NULL, home.address, home.index);
    expect_interface(&luid, NO_SUCH_INDEX, NULL, loopback, loopback_index());
}

INFERRED(a_loopback_destination_cannot_be_confined_to_another_interface)
{
    const SOCKADDR_INET loopback = either("127.0.0.1", "::1");

    expect_error(NULL, home.index, NULL, loopback, ERROR_INVALID_PARAMETER);
    expect_error(&home.luid, 0, NULL, loopback, ERROR_INVALID_PARAMETER);
    expect_error(NULL, 0, &home.address, loopback, ERROR_INVALID_PARAMETER);
    expect_interface(NULL, loopback_index(), NULL, loopback, loopback_index());
    expect_interface(NULL, home.index, &loopback, loopback, loopback_index());
}

DEFINE_TEST(a_scope_id_names_the_interface_of_a_link_local_address_and_of_no_other, BASIS_INFERRED,
            AF_INET6)
{
    const SOCKADDR_INET scoped_source = scoped("::1", loopback_index());
    const SOCKADDR_INET loopback = address_of("::1");
    const SOCKADDR_INET neighbour = scoped("fe80::7e57", home.index);

    expect_interface(NULL, 0, NULL, neighbour, home.index);
    expect_interface(&home.luid, 0, &home.address, neighbour, home.index);
    expect_interface(NULL, 0, NULL, scoped("ff02::1", home.index), home.index);
    expect_error(NULL, loopback_index(), NULL, neighbour, ERROR_INVALID_PARAMETER);
    expect_error(NULL, 0, &loopback, neighbour, ERROR_INVALID_PARAMETER);
    expect_error(NULL, 0, NULL, scoped("2001:db8::1", home.index), ERROR_INVALID_PARAMETER);
    expect_error(NULL, 0, NULL, scoped_source, ERROR_INVALID_PARAMETER);
    expect_error(NULL, 0, &scoped_source, loopback, ERROR_INVALID_PARAMETER);
}

INFERRED(a_group_gets_the_on_link_row_of_its_interface)
{
    const MIB_IPFORWARD_ROW2 row = best_to(either("224.0.0.251", "ff05::2"));

    EXPECT_TEXT(spell_prefix(&row.DestinationPrefix),
                family == AF_INET ? "224.0.0.0/4" : "ff00::/8");
    EXPECT_EQ(row.InterfaceIndex, home.index);
    EXPECT_ADDRESS(row.NextHop, on_link());
}

DOCUMENTED_IPV4(a_neighbour_is_reached_over_its_subnets_interface)
{
    const SOCKADDR_INET neighbour = gateway(1);
    SOCKADDR *exact = guarded_copy(&neighbour, sizeof(SOCKADDR_IN));
    MIB_IPFORWARDROW *row = guarded_alloc(sizeof *row);
    DWORD index = 0;

    SUCCEEDS(GetBestRoute(neighbour.Ipv4.sin_addr.s_addr, 0, row));
    EXPECT_EQ(row->dwForwardIfIndex, home.index);
    EXPECT_EQ(row->dwForwardMask, mask_of(home.subnet_length));
    SUCCEEDS(GetBestInterface(neighbour.Ipv4.sin_addr.s_addr, &index));
    EXPECT_EQ(index, home.index);
    index = 0;
    SUCCEEDS(GetBestInterfaceEx(exact, &index));
    EXPECT_EQ(index, home.index);
    guarded_free(exact, sizeof(SOCKADDR_IN));
    guarded_free(row, sizeof *row);
}

INFERRED(loopback_and_own_addresses_have_an_on_link_local_row)
{
    const SOCKADDR_INET loopback = either("127.0.0.1", "::1");
    MIB_IPFORWARD_ROW2 row = best_to(home.address);
    SOCKADDR_INET source;

    EXPECT_EQ(row.Protocol, MIB_IPPROTO_LOCAL);
    EXPECT_EQ(row.InterfaceIndex, home.index);
    EXPECT_ADDRESS(row.DestinationPrefix.Prefix, home.address);
    EXPECT_ADDRESS(row.NextHop, on_link());
    SUCCEEDS(GetBestRoute2(NULL, 0, NULL, &loopback, 0, &row, &source));
    EXPECT_EQ(row.Protocol, MIB_IPPROTO_LOCAL);
    EXPECT_EQ(row.InterfaceLuid.Info.IfType, IF_TYPE_SOFTWARE_LOOPBACK);
    EXPECT_ADDRESS(row.NextHop, on_link());
    EXPECT_ADDRESS(source, loopback);
}

DOCUMENTED_CHANGE(the_longest_prefix_wins_and_then_the_lowest_metric)
{
    MIB_IPFORWARD_ROW2 wide = row_to(2);
    MIB_IPFORWARD_ROW2 cheap = row_to(2);

    wide.DestinationPrefix.PrefixLength--;
    wide.Metric = 1;
    SUCCEEDS(CreateIpForwardEntry2(&wide));
    add(2);
    EXPECT_KEY(best_to(inside(2)), row_to(2));
    EXPECT_KEY(best_to(inside(3)), wide);
    cheap.NextHop = gateway(2);
    cheap.Metric = ROUTE_METRIC - 1;
    SUCCEEDS(CreateIpForwardEntry2(&cheap));
    EXPECT_KEY(best_to(inside(2)), cheap);
    cheap.Metric = ROUTE_METRIC + 1;
    SUCCEEDS(SetIpForwardEntry2(&cheap));
    EXPECT_KEY(best_to(inside(2)), row_to(2));
}

INFERRED_CHANGE(the_oldest_row_wins_a_tie)
{
    MIB_IPFORWARD_ROW2 oldest = row_to(1);
    MIB_IPFORWARD_ROW2 newest = row_to(1);

    oldest.NextHop = gateway(2);
    newest.NextHop = gateway(3);
    SUCCEEDS(CreateIpForwardEntry2(&oldest));
    add(1);
    SUCCEEDS(CreateIpForwardEntry2(&newest));
    EXPECT_KEY(best_to(inside(1)), oldest);
}

DOCUMENTED_CHANGE(the_best_interface_and_source_go_with_the_best_route)
{
    SOCKADDR_INET to = inside(1);
    MIB_IPFORWARD_ROW2 *row = guarded_alloc(sizeof *row);
    SOCKADDR_INET *source = guarded_alloc(sizeof *source);
    DWORD index = 0;

    add(1);
    SUCCEEDS(GetBestInterfaceEx((SOCKADDR *)&to, &index));
    EXPECT_EQ(index, home.index);
    SUCCEEDS(GetBestRoute2(&home.luid, NO_SUCH_INDEX, &home.address, &to, 0x7e57, row, source));
    EXPECT_KEY(*row, row_to(1));
    EXPECT_EQ(row->Metric, ROUTE_METRIC);
    EXPECT_ADDRESS(*source, home.address);
    guarded_free(row, sizeof *row);
    guarded_free(source, sizeof *source);
}

INFERRED_CHANGE(an_interface_or_a_source_confines_the_search)
{
    const SOCKADDR_INET loopback = either("127.0.0.1", "::1");
    const SOCKADDR_INET to = inside(1);
    MIB_IPFORWARD_ROW2 row;
    SOCKADDR_INET source;

    add(1);
    EXPECT_EQ(GetBestRoute2(NULL, loopback_index(), NULL, &to, 0, &row, &source),
              ERROR_NETWORK_UNREACHABLE);
    EXPECT_EQ(GetBestRoute2(NULL, 0, &loopback, &to, 0, &row, &source), ERROR_NETWORK_UNREACHABLE);
    SUCCEEDS(GetBestRoute2(NULL, 0, &home.address, &to, 0, &row, &source));
    EXPECT_KEY(row, row_to(1));
}

DOCUMENTED_CHANGE_IPV4(a_source_confines_the_old_search)
{
    const DWORD to = inside(1).Ipv4.sin_addr.s_addr;
    MIB_IPFORWARDROW row;

    add(1);
    SUCCEEDS(GetBestRoute(to, home.address.Ipv4.sin_addr.s_addr, &row));
    EXPECT_EQ(row.dwForwardNextHop, old_row_to(1).dwForwardNextHop);
    EXPECT_EQ(row.dwForwardMetric1, old_row_to(1).dwForwardMetric1);
    EXPECT(GetBestRoute(to, htonl(INADDR_LOOPBACK), &row) != NO_ERROR);
}
