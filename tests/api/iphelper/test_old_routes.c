/* The old calls on single routes, and how they and the new ones see each other's rows. */
#include "machine.h"

DOCUMENTED_IPV4(a_null_row_is_refused)
{
    EXPECT_EQ(CreateIpForwardEntry(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(SetIpForwardEntry(NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(DeleteIpForwardEntry(NULL), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_CHANGE_IPV4(a_row_is_created_and_deleted_in_the_one_table)
{
    const MIB_IPFORWARDROW original = old_row_to(1);
    MIB_IPFORWARDROW *row = guarded_copy(&original, sizeof original);

    SUCCEEDS(CreateIpForwardEntry(row));
    EXPECT_KEY(best_to(inside(1)), row_to(1));
    EXPECT_EQ(stored_old(row_to(1)).dwForwardNextHop, row->dwForwardNextHop);
    EXPECT_EQ(stored_old(row_to(1)).dwForwardProto, MIB_IPPROTO_NETMGMT);
    SUCCEEDS(DeleteIpForwardEntry(row));
    EXPECT_EQ(rows_with(net(1)), 0);
    EXPECT_EQ(DeleteIpForwardEntry(row), ERROR_NOT_FOUND);
    add(1);
    SUCCEEDS(DeleteIpForwardEntry(row));
    guarded_free(row, sizeof *row);
}

DOCUMENTED_CHANGE_IPV4(the_old_metric_is_complete_and_the_new_one_the_routes_part)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    set_home_metric(300);
    row.dwForwardMetric1 = 307;
    SUCCEEDS(CreateIpForwardEntry(&row));
    EXPECT_EQ(stored(row_to(1)).Metric, 7);
    EXPECT_EQ(stored_old(row_to(1)).dwForwardMetric1, 307);
    EXPECT_EQ(stored_old(add(2)).dwForwardMetric1, 300 + ROUTE_METRIC);
    set_home_metric(400);
    EXPECT_EQ(stored(row_to(1)).Metric, 7);
    EXPECT_EQ(stored_old(row_to(1)).dwForwardMetric1, 407);
}

INFERRED_CHANGE_IPV4(a_complete_metric_stops_short_of_all_ones)
{
    MIB_IPFORWARD_ROW2 row = row_to(1);

    set_home_metric(300);
    row.Metric = 0xfffffff0;
    SUCCEEDS(CreateIpForwardEntry2(&row));
    EXPECT_EQ(stored_old(row).dwForwardMetric1, 0xfffffffe);
    EXPECT_EQ(stored(row).Metric, 0xfffffff0);
}

INFERRED_CHANGE_IPV4(set_applies_a_metric_that_is_not_below_the_interfaces)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    set_home_metric(300);
    add(1);
    row.dwForwardMetric1 = 299;
    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_BAD_ARGUMENTS);
    EXPECT_EQ(stored(row_to(1)).Metric, ROUTE_METRIC);
    row.dwForwardMetric1 = 300;
    SUCCEEDS(SetIpForwardEntry(&row));
    EXPECT_EQ(stored(row_to(1)).Metric, 0);
}

DOCUMENTED_CHANGE_IPV4(create_ignores_policy_type_age_and_the_other_metrics)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    row.dwForwardPolicy = row.dwForwardNextHopAS = 5;
    row.dwForwardMetric2 = row.dwForwardMetric3 = row.dwForwardMetric4 = row.dwForwardMetric5 = 6;
    row.dwForwardType = MIB_IPROUTE_TYPE_INVALID;
    row.dwForwardAge = 1;
    SUCCEEDS(CreateIpForwardEntry(&row));
    EXPECT_EQ(stored(row_to(1)).Metric, ROUTE_METRIC);
    EXPECT_EQ(stored(row_to(1)).ValidLifetime, UNSPECIFIED);
}

INFERRED_CHANGE_IPV4(what_create_ignores_reads_zero)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    row.dwForwardPolicy = row.dwForwardNextHopAS = row.dwForwardMetric2 = row.dwForwardMetric5 = 5;
    SUCCEEDS(CreateIpForwardEntry(&row));
    row = stored_old(row_to(1));
    EXPECT_EQ(row.dwForwardPolicy | row.dwForwardNextHopAS, 0);
    EXPECT_EQ(row.dwForwardMetric2 | row.dwForwardMetric3 | row.dwForwardMetric4 |
                  row.dwForwardMetric5,
              0);
    EXPECT_EQ(row.dwForwardType, MIB_IPROUTE_TYPE_INDIRECT);
}

DOCUMENTED_CHANGE_IPV4(create_and_set_take_only_the_protocol_netmgmt)
{
    static const DWORD protocols[] = {0, MIB_IPPROTO_LOCAL, MIB_IPPROTO_RIP, UNSPECIFIED};
    MIB_IPFORWARDROW missing = old_row_to(1);
    MIB_IPFORWARDROW present = old_row_to(2);

    add(2);
    for (size_t i = 0; i < COUNT_OF(protocols); i++) {
        note_case("protocol %lu", protocols[i]);
        missing.dwForwardProto = present.dwForwardProto = protocols[i];
        EXPECT_EQ(CreateIpForwardEntry(&missing), ERROR_INVALID_PARAMETER);
        EXPECT_EQ(SetIpForwardEntry(&present), ERROR_INVALID_PARAMETER);
    }
}

static void expect_all_refuse(MIB_IPFORWARDROW row)
{
    EXPECT_EQ(CreateIpForwardEntry(&row), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(DeleteIpForwardEntry(&row), ERROR_INVALID_PARAMETER);
}

DOCUMENTED_CHANGE_IPV4(a_mask_with_holes_is_refused)
{
    MIB_IPFORWARDROW row = old_row_to(0);

    row.dwForwardMask = htonl(0xffff00ff);
    expect_all_refuse(row);
}

INFERRED_CHANGE_IPV4(host_bits_are_refused)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    row.dwForwardDest = inside(1).Ipv4.sin_addr.s_addr;
    expect_all_refuse(row);
}

DOCUMENTED_CHANGE_IPV4(set_never_creates_and_so_cannot_change_the_next_hop)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_NOT_FOUND);
    add(1);
    SUCCEEDS(SetIpForwardEntry(&row));
    row.dwForwardNextHop = gateway(2).Ipv4.sin_addr.s_addr;
    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_NOT_FOUND);
    EXPECT_EQ(rows_with(net(1)), 1);
    SUCCEEDS(look_for(row_to(1)));
}

DOCUMENTED_CHANGE_IPV4(set_and_delete_need_an_interface)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    add(1);
    row.dwForwardIfIndex = NO_SUCH_INDEX;
    EXPECT_EQ(SetIpForwardEntry(&row), ERROR_FILE_NOT_FOUND);
    row.dwForwardIfIndex = 0;
    EXPECT_EQ(DeleteIpForwardEntry(&row), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(rows_with(net(1)), 1);
}

INFERRED_CHANGE_IPV4(create_and_delete_on_an_unknown_interface_fail)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    row.dwForwardIfIndex = NO_SUCH_INDEX;
    EXPECT_EQ(CreateIpForwardEntry(&row), ERROR_FILE_NOT_FOUND);
    EXPECT_EQ(DeleteIpForwardEntry(&row), ERROR_NOT_FOUND);
}

INFERRED_CHANGE_IPV4(an_on_link_row_shows_the_own_address_and_is_direct)
{
    MIB_IPFORWARDROW row = old_row_to(1);

    row.dwForwardNextHop = 0;
    SUCCEEDS(CreateIpForwardEntry(&row));
    row = stored_old(row_to(1));
    EXPECT_EQ(row.dwForwardNextHop, home.address.Ipv4.sin_addr.s_addr);
    EXPECT_EQ(row.dwForwardType, MIB_IPROUTE_TYPE_DIRECT);
    EXPECT_EQ(CreateIpForwardEntry(&row), ERROR_OBJECT_ALREADY_EXISTS);
    SUCCEEDS(DeleteIpForwardEntry(&row));
}
