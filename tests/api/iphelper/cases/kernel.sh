# shellcheck shell=bash
# What the kernel gets of the rows. It has each change by the time that the call returns.

test_the_kernel_gets_each_prefixs_best_row_at_its_complete_metric() {
    prepare_ip_helper
    launch a
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 20"
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 20'
    ping -c1 -W30 192.0.2.1
    tell a "create 192.0.2.0/24 $ETH1 10.0.2.2 20"
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 20'
    tell a "set 192.0.2.0/24 $ETH1 10.0.2.2 19"
    kernel_has 192.0.2.0/24 'via 10.0.2.2 dev eth1 metric 19'
    tell a "old-set 192.0.2.0/24 $ETH1 10.0.2.2 0"
    kernel_has 192.0.2.0/24 'via 10.0.2.2 dev eth1'
    tell a "old-delete 192.0.2.0/24 $ETH1 10.0.2.2"
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 20'
    tell a "delete 192.0.2.0/24 $ETH0 10.0.1.2"
    kernel_has 192.0.2.0/24

    tell a "create 2001:db8::/32 $ETH0 fe80::2 0"
    kernel_has 2001:db8::/32 'via fe80::2 dev eth0 metric 1'
    answers a "get 2001:db8::/32 $ETH0 fe80::2" 0 "2001:db8::/32 $ETH0 fe80::2 0 netmgmt"
    ping -c1 -W30 2001:db8::1
    finish a
    kernel_has 2001:db8::/32
}

test_the_metric_option_is_added_in_the_kernel_only() {
    prepare_ip_helper
    launch a --metric 1000
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 20"
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 1020'
    answers a 'old-best 192.0.2.1' 0 "192.0.2.0/24 $ETH0 10.0.1.2 20 netmgmt"
}

test_a_metric_that_anothers_route_has_gives_way_to_the_next_free_one() {
    prepare_ip_helper
    ip -batch - <<-END
		route add default via 10.0.1.2
		route add default via 10.0.1.3 metric 1
		route add 2001:db8::/32 via fd00:1::2 metric 7
	END
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 0" "create 2001:db8::/32 $ETH1 fd00:2::2 7"
    kernel_has 0.0.0.0/0 'via 10.0.1.2 dev eth0' 'via 10.0.1.3 dev eth0 metric 1' 'via 10.0.2.2 dev eth1 metric 2'
    kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 7' 'via fd00:2::2 dev eth1 metric 8'
    answers a "get 0.0.0.0/0 $ETH1 10.0.2.2" 0 "0.0.0.0/0 $ETH1 10.0.2.2 0 netmgmt"
    answers a 'best-interface 192.0.2.1' 0 "$ETH1"
    answers a 'best-interface 2001:db8::1' 0 "$ETH1"
    tell a "set 2001:db8::/32 $ETH1 fd00:2::2 6"
    kernel_has 2001:db8::/32 'via fd00:2::2 dev eth1 metric 6' 'via fd00:1::2 dev eth0 metric 7'
    answers a 'best-interface 2001:db8::1' 0 "$ETH1"
    finish a
    kernel_has 0.0.0.0/0 'via 10.0.1.2 dev eth0' 'via 10.0.1.3 dev eth0 metric 1'
    kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 7'
}

test_each_kind_of_next_hop_has_its_form_in_the_kernel() {
    prepare_ip_helper
    launch a
    tell a "create 172.16.200.0/24 $ETH0 172.16.1.2 5" "create 2001:db8:200::/48 $ETH0 2001:db8:1::2 5" \
        "old-create 192.0.2.1/32 $ETH0 192.0.2.1 5" "create 2001:db8::1/128 $ETH0 2001:db8::1 5" \
        "old-create 172.17.0.0/16 $ETH1 10.0.2.1 5" "create 2001:db8:17::/48 $ETH1 :: 5"
    kernel_has 172.16.200.0/24 'via 172.16.1.2 dev eth0 metric 5 onlink'
    kernel_has 2001:db8:200::/48 'via 2001:db8:1::2 dev eth0 metric 5 onlink'
    kernel_has 192.0.2.1/32 'dev eth0 metric 5'
    kernel_has 2001:db8::1/128 'dev eth0 metric 5'
    kernel_has 172.17.0.0/16 'dev eth1 metric 5'
    kernel_has 2001:db8:17::/48 'dev eth1 metric 5'
    answers a 'old-best 192.0.2.1' 0 "192.0.2.1/32 $ETH0 192.0.2.1 5 netmgmt"
    ping -c1 -W30 192.0.2.1
}

test_an_interfaces_metric_moves_the_runs_rows_and_no_others() {
    prepare_ip_helper
    ip route add 172.16.0.0/16 via 10.0.1.2 metric 9
    launch a
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 10" "create 192.0.2.0/24 $ETH1 10.0.2.2 50" \
        "create 2001:db8::/32 $ETH0 fd00:1::2 10" "set-link $ETH0 4 metric 30"
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 40'
    tell a "set-link $ETH0 4 metric 41"
    kernel_has 192.0.2.0/24 'via 10.0.2.2 dev eth1 metric 50'
    answers a 'best-interface 192.0.2.1' 0 "$ETH1"
    answers a 'old-best 192.0.2.1 10.0.1.1' 0 "192.0.2.0/24 $ETH0 10.0.1.2 51 netmgmt"
    kernel_has 172.16.0.0/16 'via 10.0.1.2 dev eth0 metric 9'
    answers a 'old-best 172.16.0.1' 0 "172.16.0.0/16 $ETH0 10.0.1.2 70 netmgmt"
    kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 10'
    tell a "set-link $ETH0 6 metric 5"
    kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 15'
    finish a
    launch b
    answers b "link $ETH0 4" 0 'metric 0 mtu 1500 forwarding 0 connected 1'
}

test_a_row_on_a_link_that_is_down_stays_and_is_retried() {
    prepare_ip_helper
    ip link set eth1 down
    launch a
    tell a "create 192.0.2.0/24 $ETH1 10.0.2.2 5"
    for _ in first second; do
        kernel_has 192.0.2.0/24
        answers a "get 192.0.2.0/24 $ETH1 10.0.2.2" 0 "192.0.2.0/24 $ETH1 10.0.2.2 5 netmgmt"
        answers a "link $ETH1 4" 0 'metric 0 mtu 1500 forwarding 0 connected 0'
        ip link set eth1 up
        wait_until kernel_has 192.0.2.0/24 'via 10.0.2.2 dev eth1 metric 5'
        ip link set eth1 down
    done
}

test_a_row_that_expires_leaves_the_kernel() {
    prepare_ip_helper
    launch a
    tell a "create 172.16.0.0/16 $ETH0 10.0.1.2 5 3600" "create 192.0.2.0/24 $ETH0 10.0.1.2 5 3600" \
        "set 192.0.2.0/24 $ETH0 10.0.1.2 5 1"
    wait_until kernel_has 192.0.2.0/24
    kernel_has 172.16.0.0/16 'via 10.0.1.2 dev eth0 metric 5'
}

test_forwarding_and_the_mtu_are_the_kernels_and_change_only_if_allowed() {
    prepare_ip_helper
    ip link set eth0 mtu 1400
    kernel_state >before
    launch a
    answers a "link $ETH0 4" 0 'metric 0 mtu 1400 forwarding 0 connected 1'
    answers a "set-link $ETH0 4 mtu 1300" ACCESS_DENIED
    answers a "set-link $ETH0 4 forwarding 1" ACCESS_DENIED
    answers a enable-router ACCESS_DENIED
    answers a 'set-statistics 1' ACCESS_DENIED
    tell a "set-link $ETH0 4 mtu 1400"
    kernel_state | diff before -
    finish a
    must_contain a.log '--allow mtu'
    must_contain a.log '--allow forwarding'

    launch b --allow mtu --allow forwarding
    tell b "set-link $ETH0 4 mtu 1300" "set-link $ETH0 4 forwarding 1"
    must_equal /sys/class/net/eth0/mtu 1300
    must_equal /proc/sys/net/ipv4/conf/eth0/forwarding 1
    tell b 'set-statistics 1'
    must_equal /proc/sys/net/ipv4/ip_forward 1
    finish b
    kernel_state | diff before -
}

test_forwarding_that_was_on_is_never_turned_off() {
    prepare_ip_helper
    echo 1 >/proc/sys/net/ipv4/ip_forward
    launch needs_no_option
    answers needs_no_option enable-router IO_PENDING
    finish needs_no_option
    launch a --allow forwarding
    answers a enable-router IO_PENDING
    tell a unenable-router
    answers a "set-link $ETH0 4 forwarding 0" ACCESS_DENIED
    must_equal /proc/sys/net/ipv4/conf/eth0/forwarding 1
    finish a
    must_equal /proc/sys/net/ipv4/ip_forward 1
}

test_a_row_that_gave_way_is_not_left_behind_a_route_of_a_higher_metric() {
    prepare_ip_helper
    ip -batch - <<-END
		route add 192.0.2.0/24 via 10.0.2.2 metric 5
		route add 192.0.2.0/24 via 10.0.1.3 metric 6
		route add 2001:db8::/32 via fd00:2::2 metric 5
	END
    launch a
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 5" "create 2001:db8::/32 $ETH0 fd00:1::2 5"
    ip link set eth1 down
    wait_until kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 5' 'via 10.0.1.3 dev eth0 metric 6'
    # A place that was given up stays free for its owner, while that changes no order.
    answers a 'best-interface 2001:db8::1' 0 "$ETH0"
    kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 6'
    ip route append 2001:db8::/32 via fd00:1::3 metric 6
    wait_until kernel_has 2001:db8::/32 'via fd00:1::2 dev eth0 metric 5' 'via fd00:1::3 dev eth0 metric 6'
}

test_a_next_hop_that_becomes_the_interfaces_own_address_is_on_link() {
    prepare_ip_helper
    launch a
    tell a listen "create 172.16.0.0/16 $ETH0 10.8.0.6 5" "create 2001:db8::/32 $ETH0 fd00:8::6 5" \
        "create 172.17.0.0/16 $ETH0 10.8.0.6 5" "create 172.17.0.0/16 $ETH0 0.0.0.0 9"
    ip address add 10.8.0.6/32 dev eth0
    ip address add fd00:8::6/128 dev eth0
    answers a "get 172.16.0.0/16 $ETH0 10.8.0.6" 0 "172.16.0.0/16 $ETH0 0.0.0.0 5 netmgmt"
    wait_until kernel_has 172.16.0.0/16 'dev eth0 metric 5'
    await_line a.log "deleted route 172.16.0.0/16 $ETH0 10.8.0.6 5"
    await_line a.log "added route 172.16.0.0/16 $ETH0 0.0.0.0 5"
    tell a "delete 172.16.0.0/16 $ETH0 10.8.0.6" "delete 2001:db8::/32 $ETH0 fd00:8::6" \
        "delete 172.17.0.0/16 $ETH0 10.8.0.6"
    routes_are
}
