/* The new calls on single routes. */
#include "hearing.h"

static void expect_all_refuse(MIB_IPFORWARD_ROW2 row, DWORD error)
{
    EXPECT_EQ(CreateIpForwardEntry2(&row), error);
    EXPECT_EQ(SetIpForwardEntry2(&row), error);
    EXPECT_EQ(DeleteIpForwardEntry2(&row), error);
    EXPECT_EQ(GetIpForwardEntry2(&row), error);
}

DOCUMENTED_IPV4(initialize_sets_the_lifetimes_and_flags_and_clears_the_key)
{
    MIB_IPFORWARD_ROW2 *row = guarded_alloc(sizeof *row);

    InitializeIpForwardEntry(row);
    EXPECT_EQ(row->ValidLifetime, UNSPECIFIED);
    EXPECT_EQ(row->PreferredLifetime, UNSPECIFIED);
    EXPECT(row->Loopback && row->Publish && row->AutoconfigureAddress && row->Immortal);
    EXPECT(row->SitePrefixLength > 128);
    EXPECT_EQ(row->InterfaceLuid.Value, 0);
    EXPECT_TEXT(spell_key(*row), "family-0/0 0 family-0");
    EXPECT_EQ(row->Age, 0);
    EXPECT_EQ(row->Origin, 0);
    guarded_free(row, sizeof *row);
}

INFERRED_IPV4(the_illegal_values_of_initialize_are_all_ones)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    EXPECT_EQ(row.SitePrefixLength, 255);
    EXPECT_EQ(row.Metric, UNSPECIFIED);
    EXPECT_EQ((ULONG)row.Protocol, UNSPECIFIED);
}

DOCUMENTED_IPV4(a_null_row_is_refused)
{
    EXPECT_EQ(CreateIpForwardEntry2(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(SetIpForwardEntry2(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(DeleteIpForwardEntry2(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(GetIpForwardEntry2(NULL), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_CHANGE(a_row_is_created_read_changed_and_deleted)
{
    MIB_IPFORWARD_ROW2 row = add(1);
    const MIB_IPFORWARD_ROW2 found = stored(row);

    EXPECT_KEY(found, row);
    EXPECT_EQ(found.InterfaceLuid.Value, home.luid.Value);
    EXPECT_EQ(found.Metric, ROUTE_METRIC);
    EXPECT_EQ(found.Protocol, MIB_IPPROTO_NETMGMT);
    EXPECT_EQ(found.SitePrefixLength, 0);
    EXPECT_EQ(found.ValidLifetime, UNSPECIFIED);
    EXPECT_EQ(found.PreferredLifetime, UNSPECIFIED);
    EXPECT(!found.Publish && !found.AutoconfigureAddress && !found.Loopback);
    row.Metric = 77;
    SUCCEEDS(SetIpForwardEntry2(&row));
    EXPECT_EQ(stored(row).Metric, 77);
    EXPECT_EQ(rows_with(net(1)), 1);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    EXPECT_EQ(rows_with(net(1)), 0);
}

INFERRED_CHANGE(a_route_row_is_104_bytes_and_no_call_reaches_past_it)
{
    const MIB_IPFORWARD_ROW2 original = row_to(1);
    MIB_IPFORWARD_ROW2 *row = guarded_copy(&original, 104);

    EXPECT_EQ(sizeof *row, 104);
    SUCCEEDS(CreateIpForwardEntry2(row));
    SUCCEEDS(SetIpForwardEntry2(row));
    EXPECT(memcmp((const uint8_t *)row, (const uint8_t *)&original, 104) == 0);
    SUCCEEDS(GetIpForwardEntry2(row));
    SUCCEEDS(DeleteIpForwardEntry2(row));
    guarded_free(row, 104);
}

DOCUMENTED_CHANGE(only_the_key_tells_rows_apart)
{
    MIB_IPFORWARD_ROW2 row = add(2);

    row.Metric++;
    row.Protocol = MIB_IPPROTO_RIP;
    EXPECT_EQ(CreateIpForwardEntry2(&row), ERROR_OBJECT_ALREADY_EXISTS);
    EXPECT_EQ(stored(row).Metric, ROUTE_METRIC);
    row = row_to(2);
    row.NextHop = gateway(2);
    SUCCEEDS(CreateIpForwardEntry2(&row));
    row.DestinationPrefix.PrefixLength--;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_EQ(rows_with(net(2)), 2);
    row = row_to(2);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    EXPECT_EQ(rows_with(net(2)), 1);
    row.NextHop = gateway(2);
    SUCCEEDS(look_for(row));
}

DOCUMENTED_CHANGE(the_luid_names_the_interface_or_else_the_index)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.InterfaceIndex = NO_SUCH_INDEX;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    row.InterfaceIndex = 0;
    EXPECT_EQ(stored(row).InterfaceIndex, home.index);
    row.InterfaceLuid.Value = 0;
    row.InterfaceIndex = home.index;
    EXPECT_EQ(stored(row).InterfaceLuid.Value, home.luid.Value);
    SUCCEEDS(DeleteIpForwardEntry2(&row));
}

DOCUMENTED_CHANGE(a_row_needs_an_interface_and_a_prefix)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.InterfaceLuid.Value = row.InterfaceIndex = 0;
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    row = row_to(1);
    memset(&row.DestinationPrefix, 0, sizeof row.DestinationPrefix);
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
}

INFERRED_CHANGE(an_unknown_interface_is_not_found)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.InterfaceLuid = no_such_luid();
    expect_all_refuse(row, ERROR_NOT_FOUND);
    row.InterfaceLuid.Value = 0;
    row.InterfaceIndex = NO_SUCH_INDEX;
    expect_all_refuse(row, ERROR_NOT_FOUND);
}

INFERRED_CHANGE(a_missing_row_is_not_found_and_set_does_not_make_it)
{
    MIB_IPFORWARD_ROW2 row = add(1);

    row.NextHop = gateway(2);
    EXPECT_EQ(SetIpForwardEntry2(&row), ERROR_NOT_FOUND);
    EXPECT_EQ(DeleteIpForwardEntry2(&row), ERROR_NOT_FOUND);
    EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
    EXPECT_EQ(rows_with(net(1)), 1);
}

INFERRED_CHANGE(host_bits_a_long_prefix_and_a_wrong_family_are_refused)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.DestinationPrefix.Prefix = inside(1);
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    row.DestinationPrefix.PrefixLength = (UINT8)(host(inside(1)).PrefixLength + 1);
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    row = row_to(1);
    row.DestinationPrefix.Prefix.si_family = NO_SUCH_FAMILY;
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    row = row_to(1);
    row.NextHop = either("fe80::1", "198.19.0.1");
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    row.NextHop.si_family = NO_SUCH_FAMILY;
    expect_all_refuse(row, ERROR_INVALID_PARAMETER);
    add(1);
}

DOCUMENTED_CHANGE(create_checks_the_lifetimes_and_the_site_prefix)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.ValidLifetime = 3600;
    row.PreferredLifetime = 3601;
    EXPECT_EQ(CreateIpForwardEntry2(&row), ERROR_INVALID_PARAMETER);
    row.PreferredLifetime = 3600;
    row.SitePrefixLength = (UCHAR)(net(1).PrefixLength + 1);
    EXPECT_EQ(CreateIpForwardEntry2(&row), ERROR_INVALID_PARAMETER);
    row.SitePrefixLength--;
    SUCCEEDS(CreateIpForwardEntry2(&row));
}

DOCUMENTED_CHANGE(age_and_origin_are_not_read)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.Age = 100000;
    row.Origin = Nlro6to4;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    SUCCEEDS(SetIpForwardEntry2(&row));
    EXPECT(stored(row).Age <= HANG_SECONDS);
    EXPECT_EQ(stored(row).Origin, NlroManual);
}

INFERRED_CHANGE(create_puts_defaults_in_place_of_what_is_unspecified)
{
    MIB_IPFORWARD_ROW2 row;

    InitializeIpForwardEntry(&row);
    row.InterfaceIndex = home.index;
    row.DestinationPrefix = net(1);
    row.NextHop = gateway(1);
    SUCCEEDS(CreateIpForwardEntry2(&row));
    row = stored(row);
    EXPECT_EQ(row.Metric, 256);
    EXPECT_EQ(row.Protocol, MIB_IPPROTO_NETMGMT);
    EXPECT_EQ(row.SitePrefixLength, 0);
    EXPECT_EQ(row.Loopback, FALSE);
    row = row_to(2);
    row.Protocol = 0;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_EQ(stored(row).Protocol, MIB_IPPROTO_NETMGMT);
}

INFERRED_CHANGE(set_leaves_alone_what_is_unspecified)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.Protocol = MIB_IPPROTO_OSPF;
    row.SitePrefixLength = 16;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    row.Metric = UNSPECIFIED;
    row.Protocol = (NL_ROUTE_PROTOCOL)UNSPECIFIED;
    row.SitePrefixLength = 255;
    SUCCEEDS(SetIpForwardEntry2(&row));
    row = stored(row);
    EXPECT_EQ(row.Metric, ROUTE_METRIC);
    EXPECT_EQ(row.Protocol, MIB_IPPROTO_OSPF);
    EXPECT_EQ(row.SitePrefixLength, 16);
}

INFERRED_CHANGE(zero_and_the_own_address_are_one_next_hop)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.NextHop = home.address;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_ADDRESS(best_to(inside(1)).NextHop, on_link());
    row.NextHop = on_link();
    EXPECT_EQ(CreateIpForwardEntry2(&row), ERROR_OBJECT_ALREADY_EXISTS);
    row.NextHop = home.address;
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    EXPECT_EQ(rows_with(net(1)), 0);
}

INFERRED_CHANGE_IPV4(a_row_inside_the_loopback_network_is_refused_on_another_interface)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.DestinationPrefix = prefix_of("127.126.87.0/24");
    EXPECT_EQ(CreateIpForwardEntry2(&row), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
}

INFERRED_CHANGE(ports_and_scopes_are_no_part_of_the_key)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.DestinationPrefix.Prefix.Ipv4.sin_port = row.NextHop.Ipv4.sin_port = 0x1234;
    row.DestinationPrefix.Prefix.Ipv6.sin6_scope_id = row.NextHop.Ipv6.sin6_scope_id = 77;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    SUCCEEDS(look_for(row_to(1)));
}

INFERRED_CHANGE_IPV6(a_row_ends_with_its_valid_lifetime_unless_that_is_zero)
{
    HANDLE listener = listen_to_routes();
    MIB_IPFORWARD_ROW2 row = row_to(1);

    row.ValidLifetime = row.PreferredLifetime = 0;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    row = row_to(2);
    row.ValidLifetime = row.PreferredLifetime = 1;

    const uint64_t created = monotonic_ms();

    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_HEARD("add:1 add:2 delete:2");
    EXPECT_ELAPSED(created, 1000);
    EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
    SUCCEEDS(look_for(row_to(1)));
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

INFERRED_CHANGE_IPV4(age_and_lifetime_count_seconds_from_the_last_change)
{
    MIB_IPFORWARD_ROW2 older = add(2);
    const uint64_t created = monotonic_ms();
    MIB_IPFORWARD_ROW2 row = add(1);

    AWAIT(stored(row).Age >= 2);
    EXPECT_ELAPSED(created, 1000);
    EXPECT(stored_old(row).dwForwardAge >= 2);
    row.ValidLifetime = row.PreferredLifetime = 1;
    add(3);

    const uint64_t changed = monotonic_ms();

    SUCCEEDS(SetIpForwardEntry2(&row));
    AWAIT(look_for(row) == ERROR_NOT_FOUND);
    EXPECT_ELAPSED(changed, 1000);
    older.Metric++;
    SUCCEEDS(SetIpForwardEntry2(&older));
    EXPECT(stored(older).Age <= stored(row_to(3)).Age);
}

enum {
    THREADS = 6,
    ROUNDS = 25
};

static void change_own_net(void *argument)
{
    const uint8_t number = *(const uint8_t *)argument;

    for (ULONG round = 0; round < ROUNDS; round++) {
        MIB_IPFORWARD_ROW2 row = add(number);

        row.Metric = 100U * number + round;
        SUCCEEDS(SetIpForwardEntry2(&row));
        EXPECT_EQ(best_to(inside(number)).Metric, row.Metric);
        EXPECT_EQ(rows_with(net(number)), 1);
        SUCCEEDS(DeleteIpForwardEntry2(&row));
        EXPECT_EQ(look_for(row), ERROR_NOT_FOUND);
    }
}

INFERRED_CHANGE(threads_that_call_at_once_get_their_own_answers)
{
    struct thread *threads[THREADS];
    uint8_t numbers[THREADS];

    for (size_t i = 0; i < THREADS; i++) {
        numbers[i] = (uint8_t)i;
        threads[i] = thread_start(change_own_net, &numbers[i]);
    }
    for (size_t i = 0; i < THREADS; i++)
        thread_join(threads[i]);
}
