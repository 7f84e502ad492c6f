# shellcheck shell=bash
# The kernel's own routes as rows, with rtm-run and without it.

add_the_administrators_routes() {
    ip -batch - <<-END
		route add default via 10.0.1.2 metric 100
		route add 172.16.0.0/16 dev eth1 metric 26
		route add 172.17.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2
		route add blackhole 172.18.0.0/16
		route add default via fe80::2 dev eth0 metric 300
		route add 2001:db8:17::/48 metric 17 nexthop via fd00:1::2 nexthop via fd00:2::2
		route add unreachable 2001:db8:18::/48
	END
}

# What the client "a" must see of those either way. Arguments are rows that differ.
check_the_administrators_routes() {
    answers a table 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt" "10.0.1.0/24 $ETH0 0.0.0.0 0 local" \
        "10.0.2.0/24 $ETH1 0.0.0.0 0 local" "172.17.0.0/16 $ETH0 10.0.1.2 0 netmgmt" \
        "::/0 $ETH0 fe80::2 300 netmgmt" "fd00:1::/64 $ETH0 :: 256 local" "fd00:2::/64 $ETH1 :: 256 local" \
        "2001:db8:17::/48 $ETH0 fd00:1::2 17 netmgmt" "2001:db8:17::/48 $ETH1 fd00:2::2 17 netmgmt" "$@"
    answers a 'old-best 192.0.2.1' 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt"
    answers a 'old-best 10.0.2.9' 0 "10.0.2.0/24 $ETH1 10.0.2.1 0 local"
    answers a 'best 0.0.0.0' 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt from 10.0.1.1"
    answers a 'best 2001:db8::1' 0 "::/0 $ETH0 fe80::2 300 netmgmt from fd00:1::1"
    answers a "best 2001:db8:17::1 $ETH1" 0 "2001:db8:17::/48 $ETH1 fd00:2::2 17 netmgmt from fd00:2::1"
    answers a "best 192.0.2.1 $ETH1" NETWORK_UNREACHABLE
    answers a "adapter $ETH0" 0 'metrics 0 0' 'gateway 10.0.1.2' 'gateway fe80::2' 'old gateway 10.0.1.2'
    answers a "adapter $ETH1" 0 'metrics 0 0'
    answers a "link $ETH0 6" 0 'metric 0 mtu 1500 forwarding 0 connected 1'
    answers a 'link 99 4' FILE_NOT_FOUND

    ip route delete default
    answers a 'best 192.0.2.1' NETWORK_UNREACHABLE
    answers a 'old-best 192.0.2.1' NETWORK_UNREACHABLE
    answers a 'best-interface 192.0.2.1' CAN_NOT_COMPLETE
}

test_the_main_table_is_a_row_for_each_path_that_has_an_interface() {
    prepare_ip_helper
    add_the_administrators_routes
    ip route add 172.19.0.0/16 via 10.0.1.2 table 7
    ip route add 2001:db8:19::/48 via fd00:1::2 table 7
    launch a
    check_the_administrators_routes "172.16.0.0/16 $ETH1 0.0.0.0 26 netmgmt" "172.17.0.0/16 $ETH1 10.0.2.2 0 netmgmt"
}

test_without_rtm_run_reads_come_from_proc() {
    prepare_ip_helper
    add_the_administrators_routes
    launch_beside a
    check_the_administrators_routes "172.16.0.0/16 $ETH1 0.0.0.0 26 local"
}

test_without_rtm_run_a_change_is_denied_and_the_channel_says_why() {
    local command
    prepare_ip_helper
    ip route add 172.16.0.0/16 via 10.0.1.2
    kernel_state >before
    WINEDEBUG=warn+rtm launch_beside a
    for command in {,old-}"create 192.0.2.0/24 $ETH0 10.0.1.2 5" "create 2001:db8::/32 $ETH0 fd00:1::2" \
        {,old-}{set,delete}" 172.16.0.0/16 $ETH0 10.0.1.2 5" "set-link $ETH0 4 "{metric,mtu}' 1300' enable-router; do
        answers a "$command" ACCESS_DENIED
    done
    answers a "create 192.0.2.1/24 $ETH0 10.0.1.2" INVALID_PARAMETER
    finish a
    for command in {Create,Set,Delete}IpForwardEntry{,2} SetIpInterfaceEntry EnableRouter; do
        grep -E ":rtm:$command .*rtm-run.*ERROR_ACCESS_DENIED" a.log
    done
    kernel_state | diff before -
}

test_without_rtm_run_a_listener_still_hears_the_administrator() {
    prepare_ip_helper
    launch_beside a
    tell a listen
    answers a 'request routes' IO_PENDING
    ip -batch - <<-END
		route add 172.16.0.0/16 via 10.0.1.2 metric 26
		route add 2001:db8::/32 via fd00:1::2 metric 26
		address add 10.0.9.1/24 dev eth0
		link set eth1 mtu 1400
	END
    await_line a.log "added route 172.16.0.0/16 $ETH0 10.0.1.2 26 netmgmt"
    await_line a.log "added route 2001:db8::/32 $ETH0 fd00:1::2 26 netmgmt"
    await_line a.log "added address $ETH0 10.0.9.1/24"
    await_line a.log "changed link $ETH1 4 metric 0 mtu 1400"
    wait_until answers a poll 0
    tell a cancel
}

test_the_best_source_is_the_given_then_the_preferred_then_the_nearest() {
    prepare_ip_helper
    ip -batch - <<-END
		address add 10.0.9.1/24 dev eth0
		route add 172.16.0.0/16 via 10.0.1.2 src 10.0.9.1
		route add 172.17.0.0/16 via 10.0.9.2
		route add 172.18.0.0/16 dev eth0
	END
    launch a
    answers a 'best 172.16.0.1 0 10.0.1.1' 0 "172.16.0.0/16 $ETH0 10.0.1.2 0 netmgmt from 10.0.1.1"
    answers a 'best 172.16.0.1' 0 "172.16.0.0/16 $ETH0 10.0.1.2 0 netmgmt from 10.0.9.1"
    answers a 'best 172.17.0.1' 0 "172.17.0.0/16 $ETH0 10.0.9.2 0 netmgmt from 10.0.9.1"
    answers a 'best 172.18.0.1' 0 "172.18.0.0/16 $ETH0 0.0.0.0 0 netmgmt from 10.0.1.1"
    answers a 'old-best 10.0.9.2' 0 "10.0.9.0/24 $ETH0 10.0.1.1 0 local"
}

test_other_peoples_rows_are_duplicates_and_cannot_be_changed() {
    prepare_ip_helper
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fd00:1::2 metric 100
    kernel_state >before
    launch a
    for row in "0.0.0.0/0 $ETH0 10.0.1.2" "::/0 $ETH0 fd00:1::2"; do
        answers a "create $row 5" ALREADY_EXISTS
        tell a "set $row 100" "set $row"
        answers a "set $row 5" ACCESS_DENIED
        answers a "delete $row" ACCESS_DENIED
    done
    tell a "old-set 0.0.0.0/0 $ETH0 10.0.1.2 100"
    answers a "old-create 10.0.1.0/24 $ETH0 10.0.1.1 5" ALREADY_EXISTS
    kernel_state | diff before -
}

test_deleting_a_local_row_only_hides_it_and_frees_its_key() {
    prepare_ip_helper
    launch a
    tell a listen "delete 10.0.2.0/24 $ETH1 0.0.0.0"
    await_line a.log "deleted route 10.0.2.0/24 $ETH1 0.0.0.0 0 local"
    kernel_has 10.0.2.0/24 'dev eth1 src 10.0.2.1'
    answers a 'table 4' 0 "10.0.1.0/24 $ETH0 0.0.0.0 0 local"
    answers a "get 10.0.2.0/24 $ETH1 0.0.0.0" NOT_FOUND
    answers a "delete 10.0.2.0/24 $ETH1 0.0.0.0" NOT_FOUND
    answers a 'best-interface 10.0.2.2' 0 "$ETH1"
    tell a "create 10.0.2.0/24 $ETH1 0.0.0.0 5"
    answers a old-table 0 "10.0.1.0/24 $ETH0 10.0.1.1 0 local" "10.0.2.0/24 $ETH1 10.0.2.1 5 netmgmt"
    finish a
    kernel_has 10.0.2.0/24 'dev eth1 src 10.0.2.1'
}

test_a_listener_hears_of_the_administrators_routes_addresses_and_links() {
    local index
    prepare_ip_helper
    launch a
    tell a listen
    ip route add 172.16.0.0/16 via 10.0.1.2 metric 26
    await_line a.log "added route 172.16.0.0/16 $ETH0 10.0.1.2 26 netmgmt"
    ip route replace 172.16.0.0/16 via 10.0.2.2 metric 26
    await_line a.log "deleted route 172.16.0.0/16 $ETH0 10.0.1.2 26 netmgmt"
    await_line a.log "added route 172.16.0.0/16 $ETH1 10.0.2.2 26 netmgmt"
    ip route add 2001:db8::/32 via fd00:1::2 metric 26
    await_line a.log "added route 2001:db8::/32 $ETH0 fd00:1::2 26 netmgmt"

    ip address add 10.0.9.1/24 dev eth0
    await_line a.log "added address $ETH0 10.0.9.1/24"
    await_line a.log "added route 10.0.9.0/24 $ETH0 0.0.0.0 0 local"
    ip address delete fd00:1::1/64 dev eth0
    await_line a.log "deleted address $ETH0 fd00:1::1/64"

    ip link set eth0 mtu 1400
    await_line a.log "changed link $ETH0 4 metric 0 mtu 1400 forwarding 0 connected 1"
    # The kernel announces no IPv4 route that goes with its link.
    ip link set eth1 down
    await_line a.log "changed link $ETH1 6 metric 0 mtu 1500 forwarding 0 connected 0"
    await_line a.log "deleted route 172.16.0.0/16 $ETH1 10.0.2.2 26 netmgmt"
    connect . eth2 10.0.3.1/24 peer eth2 -
    index=$(</sys/class/net/eth2/ifindex)
    await_line a.log "added link $index 4"
    tell a "create 172.17.0.0/16 $index 10.0.3.2 5"
    ip link delete eth2
    await_line a.log "deleted link $index 6"
    tell a cancel
}

test_an_old_request_ends_with_the_administrators_ipv4_change() {
    prepare_ip_helper
    launch a
    tell a listen
    answers a 'request addresses' IO_PENDING
    ip address add fd00:9::1/64 dev eth0
    await_line a.log "added route fd00:9::/64"
    answers a poll IO_INCOMPLETE
    ip address add 10.0.9.1/32 dev eth0
    wait_until answers a poll 0
    answers a 'request routes' IO_PENDING
    ip route add 172.16.0.0/16 via 10.0.1.2
    wait_until answers a poll 0
}
