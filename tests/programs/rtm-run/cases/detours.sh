# shellcheck shell=bash
# A best route whose hops are all down gives way to one that works.

# A third link has the default routes, by which packets would leak.
prepare_with_uplink() {
    prepare
    add_link eth2 40 uplink 10.0.3.1/24,fd00:3::1/64
    ip route add default via 10.0.3.2
    ip route add default via fd00:3::2
}

test_wire_a_route_whose_hops_are_down_gives_way_to_its_tables_next_best() {
    prepare_with_uplink
    launch a
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 192.0.2.0/24 0" "as 4 20" "hop 0 10.0.2.2 $ETH1" "add 192.0.2.0/24 0"
    wait_until kernel_sends eth0 192.0.2.1
    table_of a >before
    tell a "as 4 14" "edit-hop 0 $HOP_DOWN"
    wait_until kernel_sends eth1 192.0.2.1
    ping -c1 -W5 192.0.2.1
    # The route that stands in may change, go and come.
    tell a "as 4 20" "delete 192.0.2.0/24"
    wait_until kernel_sends eth2 192.0.2.1
    tell a "add 192.0.2.0/24 0"
    wait_until kernel_sends eth1 192.0.2.1
    tell a "as 4 30" "add 192.0.2.0/24 - $BLACKHOLE" "as 4 20" "edit-hop 0 $HOP_DOWN"
    await_routes "blackhole 192.0.2.0/24"
    tell a "edit-hop 0 0" "as 4 30" "delete 192.0.2.0/24" "as 4 14" "edit-hop 0 0"
    wait_until kernel_sends eth0 192.0.2.1

    # The program need not know that a link is down, has no carrier, or has gone.
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "add 2001:db8::/48 0" "as 6 20" "hop 0 fd00:2::2 $ETH1" "add 2001:db8::/48 0"
    both_leave_by() {
        wait_until kernel_sends "$1" 192.0.2.1
        wait_until kernel_sends "$1" 2001:db8::1
    }
    both_leave_by eth0
    for node in . peer; do
        on $node ip link set eth0 down
        both_leave_by eth1
        on $node ip link set eth0 up
        both_leave_by eth0
    done
    sysctl -qw net.ipv6.conf.eth0.disable_ipv6=1
    wait_until kernel_sends eth1 2001:db8::1
    sysctl -qw net.ipv6.conf.eth0.disable_ipv6=0
    both_leave_by eth0
    ip link delete eth0
    both_leave_by eth1
    ping -c1 -W5 2001:db8::1
    tell a "as 4 14"
    table_of a | diff before -
}

test_native_a_remote_hop_follows_the_route_to_its_gateway_that_works() {
    prepare_with_uplink
    launch a
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 10.9.0.0/16 0" "as 4 20" "hop 0 10.0.2.2 $ETH1" "add 10.9.0.0/16 0" \
        "as 4 30" "hop 0 10.9.0.1 0 $HOP_REMOTE" "add 192.0.2.0/24 0"
    wait_until kernel_sends eth0 192.0.2.1
    tell a "as 4 14" "edit-hop 0 $HOP_DOWN"
    wait_until kernel_sends eth1 192.0.2.1
    tell a "edit-hop 0 0"
    wait_until kernel_sends eth0 192.0.2.1
    ip link set eth0 down
    wait_until kernel_sends eth1 192.0.2.1
    ip link set eth0 up
    wait_until kernel_sends eth0 192.0.2.1

    # With no way to the gateway left, the prefix's own next best route serves.
    tell a "as 4 40" "add 192.0.2.0/24 - $DISCARD" "as 4 20" "delete 10.9.0.0/16"
    ip link set eth0 down
    await_routes "unreachable 192.0.2.0/24"
}

test_native_a_route_whose_link_is_down_gives_way_to_that_of_another_process() {
    prepare_with_uplink
    launch a --import
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.1.2 0" "add 192.0.2.0/24 0" "add 10.1.0.0/16 1" "add 10.2.0.0/16 0"
    launch_beside b "RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*)"
    tell b "as 4 20" "hop 0 10.0.2.2 $ETH1" "add 192.0.2.0/24 0" "add 10.1.0.0/16 0"
    both_leave_by() {
        wait_until kernel_sends "$1" 192.0.2.1
        wait_until kernel_sends "$1" 10.1.0.1
    }
    both_leave_by eth0
    for node in peer .; do
        on $node ip link set eth0 down
        both_leave_by eth1
        "$RTMCTL" show 192.0.2.0/24 | must_contain - "(its link is down)"
        on $node ip link set eth0 up
        both_leave_by eth0
    done

    # A route that works may come late, and the worse of two dead ones may recover first.
    ip link set eth0 down
    both_leave_by eth1
    tell b "add 10.2.0.0/16 0"
    wait_until kernel_sends eth1 10.2.0.1
    ip link set eth1 down
    wait_until json_holds status '.installed == 0'
    ip link set eth1 up
    both_leave_by eth1
    ping -c1 -W5 192.0.2.1
}
