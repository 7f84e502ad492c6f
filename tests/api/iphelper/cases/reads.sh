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
		route add 172.19.0.0/16 via 10.0.1.2 table 7
		route add 2001:db8:19::/48 via fd00:1::2 table 7
		route add default via fd00:2::2 table 51820
	END
}

check_implied_rows() {
    local prefix index rows=()
    for index in 1 "$ETH0" "$ETH1"; do
        rows+=({224.0.0.0/4,255.255.255.255/32}" $index 0.0.0.0" "ff00::/8 $index ::")
    done
    for prefix in 127.0.0.0/8 127.0.0.1/32 127.255.255.255/32; do
        rows+=("$prefix 1 0.0.0.0")
    done
    rows+=(10.0.1.{1,255}"/32 $ETH0 0.0.0.0" 10.0.2.{1,255}"/32 $ETH1 0.0.0.0" '::1/128 1 ::'
        "fd00:1::1/128 $ETH0 ::" "fd00:2::1/128 $ETH1 ::")
    answers a implied 0 "${rows[@]/%/ 256 local}"
    answers a 'best 127.0.0.9' 0 '127.0.0.0/8 1 0.0.0.0 256 local from 127.0.0.1'
    answers a 'old-best 10.0.2.255' 0 "10.0.2.255/32 $ETH1 10.0.2.1 256 local"
}

# The metrics 0 and 1 both read as 25. The kernel's choice has the highest gateway here.
check_ties() {
    ip route add default via 10.0.1.3 metric 1
    ip route add default via 10.0.1.9 metric 0
    ip route append default via 10.0.1.5 metric 0
    answers a 'old-best 192.0.2.1' 0 "0.0.0.0/0 $ETH0 10.0.1.9 25 netmgmt"
    answers a 'old-best 0.0.0.0' 0 "0.0.0.0/0 $ETH0 10.0.1.9 25 netmgmt"
    answers a 'best 224.0.0.9' 0 "224.0.0.0/4 $ETH0 0.0.0.0 256 local from 10.0.1.1"
    answers a "list-adapter $ETH0" 0 \
        '10.0.1.0/24 10.0.1.1/32 10.0.1.255/32 224.0.0.0/4 255.255.255.255/32 via 10.0.1.9 via 10.0.1.5 via 10.0.1.3'
}

# What the client "a" must see of those either way. Arguments are rows that differ.
check_the_administrators_routes() {
    answers a table 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt" "10.0.1.0/24 $ETH0 0.0.0.0 25 local" \
        "10.0.2.0/24 $ETH1 0.0.0.0 25 local" "172.17.0.0/16 $ETH0 10.0.1.2 25 netmgmt" \
        "::/0 $ETH0 fe80::2 300 netmgmt" "fd00:1::/64 $ETH0 :: 256 local" "fd00:2::/64 $ETH1 :: 256 local" \
        "2001:db8:17::/48 $ETH0 fd00:1::2 33 netmgmt" "2001:db8:17::/48 $ETH1 fd00:2::2 33 netmgmt" "$@"
    answers a 'old-best 192.0.2.1' 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt"
    answers a 'old-best 10.0.2.9' 0 "10.0.2.0/24 $ETH1 10.0.2.1 25 local"
    answers a 'best 0.0.0.0' 0 "0.0.0.0/0 $ETH0 10.0.1.2 100 netmgmt from 10.0.1.1"
    answers a 'best 2001:db8::1' 0 "::/0 $ETH0 fe80::2 300 netmgmt from fd00:1::1"
    answers a "best 2001:db8:17::1 $ETH1" 0 "2001:db8:17::/48 $ETH1 fd00:2::2 33 netmgmt from fd00:2::1"
    answers a "best 192.0.2.1 $ETH1" NETWORK_UNREACHABLE
    answers a "adapter $ETH0" 0 'metrics 0 0' 'gateway 10.0.1.2' 'gateway fe80::2' 'old gateway 10.0.1.2'
    answers a "adapter $ETH1" 0 'metrics 0 0'
    answers a "link $ETH0 6" 0 'metric 0 mtu 1500 forwarding 0 connected 1'
    answers a 'link 99 4' FILE_NOT_FOUND

    ip route delete default
    answers a 'best 192.0.2.1' NETWORK_UNREACHABLE
    answers a 'old-best 192.0.2.1' NETWORK_UNREACHABLE
    answers a 'best-interface 192.0.2.1' NETWORK_UNREACHABLE
    answers a 'old-best-interface 192.0.2.1' CAN_NOT_COMPLETE
    answers a 'old-best 10.0.1.2 10.0.9.9' NOT_FOUND
    check_implied_rows
    check_ties
}

test_the_main_table_is_a_row_for_each_path_that_has_an_interface() {
    prepare_ip_helper
    add_the_administrators_routes
    launch a
    check_the_administrators_routes "172.16.0.0/16 $ETH1 0.0.0.0 38 netmgmt" "172.17.0.0/16 $ETH1 10.0.2.2 25 netmgmt"
}

test_without_rtm_run_reads_come_from_proc() {
    prepare_ip_helper
    add_the_administrators_routes
    launch_beside a
    check_the_administrators_routes "172.16.0.0/16 $ETH1 0.0.0.0 38 local"
}

# The steady routes have the metric 77, and /proc lists those that come and go before them.
test_a_route_that_does_not_change_is_listed_once_while_others_do() {
    prepare_ip_helper
    printf 'route add 2001:db8:7:%s::/64 dev eth0 metric 77\n' {1..300} | ip -batch -
    printf 'route %s dev eth0\n' {add,delete}\ 2001:db8:1:{1..3}::/64 >changes
    launch_beside alone
    answers alone 'count-wrong-listings 1 77 300' 0 0
    start changer bash -c 'while cat changes; do :; done | ip -batch -'
    answers alone 'count-wrong-listings 100 77 300' 0 0
    launch served
    answers served 'count-wrong-listings 100 77 300' 0 0
    not has_ended "${RUN[changer]}"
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
    await_line a.log "added route 172.16.0.0/16 $ETH0 10.0.1.2 38 netmgmt"
    await_line a.log "added route 2001:db8::/32 $ETH0 fd00:1::2 38 netmgmt"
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
    answers a 'best 172.16.0.1 0 10.0.1.1' 0 "172.16.0.0/16 $ETH0 10.0.1.2 25 netmgmt from 10.0.1.1"
    answers a 'best 172.16.0.1' 0 "172.16.0.0/16 $ETH0 10.0.1.2 25 netmgmt from 10.0.9.1"
    answers a 'best 172.17.0.1' 0 "172.17.0.0/16 $ETH0 10.0.9.2 25 netmgmt from 10.0.9.1"
    answers a 'best 172.18.0.1' 0 "172.18.0.0/16 $ETH0 0.0.0.0 25 netmgmt from 10.0.1.1"
    answers a 'old-best 10.0.9.2' 0 "10.0.9.0/24 $ETH0 10.0.1.1 25 local"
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

test_a_subnets_row_and_an_implied_one_cannot_be_deleted() {
    prepare_ip_helper
    launch a
    answers a "delete 10.0.2.0/24 $ETH1 0.0.0.0" ACCESS_DENIED
    answers a "delete 224.0.0.0/4 $ETH1 0.0.0.0" ACCESS_DENIED
    answers a "get 10.0.2.0/24 $ETH1 0.0.0.0" 0 "10.0.2.0/24 $ETH1 0.0.0.0 25 local"
    kernel_has 10.0.2.0/24 'dev eth1 src 10.0.2.1'

    tell a start-copy "create 224.0.0.0/4 $ETH1 0.0.0.0 5"
    answers a "get 224.0.0.0/4 $ETH1 0.0.0.0" 0 "224.0.0.0/4 $ETH1 0.0.0.0 5 netmgmt"
    kernel_has 224.0.0.0/4 'dev eth1 metric 5'
    await_copy a
    tell a "delete 224.0.0.0/4 $ETH1 0.0.0.0"
    answers a "get 224.0.0.0/4 $ETH1 0.0.0.0" 0 "224.0.0.0/4 $ETH1 0.0.0.0 256 local"
    await_copy a
}

test_a_listener_hears_of_the_administrators_routes_addresses_and_links() {
    local index
    prepare_ip_helper
    launch a
    tell a listen
    ip route add 172.16.0.0/16 via 10.0.1.2 metric 26
    await_line a.log "added route 172.16.0.0/16 $ETH0 10.0.1.2 38 netmgmt"
    ip route replace 172.16.0.0/16 via 10.0.2.2 metric 26
    await_line a.log "deleted route 172.16.0.0/16 $ETH0 10.0.1.2 38 netmgmt"
    await_line a.log "added route 172.16.0.0/16 $ETH1 10.0.2.2 38 netmgmt"
    ip route add 2001:db8::/32 via fd00:1::2 metric 26
    await_line a.log "added route 2001:db8::/32 $ETH0 fd00:1::2 38 netmgmt"

    ip address add 10.0.9.1/24 dev eth0
    await_line a.log "added address $ETH0 10.0.9.1/24"
    await_line a.log "added route 10.0.9.0/24 $ETH0 0.0.0.0 25 local"
    ip address delete fd00:1::1/64 dev eth0
    await_line a.log "deleted address $ETH0 fd00:1::1/64"

    ip link set eth0 mtu 1400
    await_line a.log "changed link $ETH0 4 metric 0 mtu 1400 forwarding 0 connected 1"
    # The kernel announces no IPv4 route that goes with its link.
    ip link set eth1 down
    await_line a.log "changed link $ETH1 6 metric 0 mtu 1500 forwarding 0 connected 0"
    await_line a.log "deleted route 172.16.0.0/16 $ETH1 10.0.2.2 38 netmgmt"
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
