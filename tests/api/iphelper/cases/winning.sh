# shellcheck shell=bash
# The best row gets the packets, whatever Linux's metrics say, unless the administrator wills otherwise.
# eth0 is the uplink, and eth1 stands for a tunnel.

readonly FAR=(192.0.2.1 2001:db8::1)

# goes_by NAME LINK ADDRESS... holds that the lookups of the puppet NAME say so too.
goes_by() {
    local address
    for address in "${@:3}"; do
        order "$1" "best $address"
        if [[ $2 == nowhere ]]; then
            [[ $REPLY == "${ERRORS[NETWORK_UNREACHABLE]}" ]]
        else
            [[ $REPLY == "0;"*" $(<"/sys/class/net/$2/ifindex") "* ]]
        fi || die "the lookup of $address gives '$REPLY', and not $2"
    done
    kernel_sends "${@:2}"
}

# add_defaults LINK_NUMBER METRIC gives the machine a default route of each family.
add_defaults() {
    ip route add default via "10.0.$1.2" metric "$2"
    ip route add default via "fd00:$1::2" metric "$(($2 > 0 ? $2 : 1))"
}

# tunnel_defaults NAME VERB [METRIC]
tunnel_defaults() {
    tell "$1" "$2 0.0.0.0/0 $ETH1 10.0.2.2 ${3:-}" "$2 ::/0 $ETH1 fd00:2::2 ${3:-}"
}

packets_sent() {
    cat "/sys/class/net/$1/statistics/tx_packets"
}

test_a_row_beats_a_default_route_and_a_subnet_of_metric_0() {
    local before
    prepare_ip_helper
    add_defaults 1 0
    kernel_state >before
    launch a
    tunnel_defaults a create 1
    goes_by a eth1 "${FAR[@]}" 8.8.8.8 9000::1
    answers a 'best 192.0.2.1' 0 "0.0.0.0/0 $ETH1 10.0.2.2 1 netmgmt from 10.0.2.1"
    order a table
    [[ $REPLY != */1\ * ]] || die "the halves are listed: $REPLY"
    "$RTMCTL" why 192.0.2.1 | head -2 | must_contain - '0.0.0.0/0 via 10.0.2.2 dev eth1'
    before=$(packets_sent eth1)
    ping -c5 -i0.01 -W30 192.0.2.1
    (($(packets_sent eth1) >= before + 5))

    # A socket that is tied to the uplink, and a real route to a half, are not captured.
    ip route get 192.0.2.1 oif eth0 | must_contain - 'via 10.0.1.2 dev eth0'
    ip route add 128.0.0.0/1 via 10.0.1.2 metric 5000
    goes_by a eth0 192.0.2.1
    ip route delete 128.0.0.0/1 metric 5000

    # No packet leaks while a DHCP client renews its route, even if the run does not get to answer.
    ip route delete default metric 0
    goes_by a eth1 192.0.2.1
    kill -STOP "${RUN[a]}"
    ip route add default via 10.0.1.2
    kernel_sends eth1 192.0.2.1
    kill -CONT "${RUN[a]}"
    ip route delete 128.0.0.0/1
    goes_by a eth1 192.0.2.1

    tell a "create 10.0.1.0/24 $ETH1 0.0.0.0 0" "create fd00:1::/64 $ETH1 :: 0"
    goes_by a eth1 10.0.1.77 10.0.1.200 fd00:1::77
    ip route add 172.16.0.0/16 via 10.0.1.2
    goes_by a eth0 172.16.0.1
    ip route delete 172.16.0.0/16
    tunnel_defaults a set 25
    goes_by a eth0 "${FAR[@]}"
    tunnel_defaults a set 24
    goes_by a eth1 "${FAR[@]}"
    finish a
    kernel_state | diff before -
    must_contain a.log 'removed the 4 routes that the program had added, since it has ended. Under rtm-run --all'
}

test_a_host_row_beats_a_route_of_a_lower_metric_or_is_denied() {
    prepare_ip_helper
    ip route add 192.0.2.1 via 10.0.1.2 metric 1
    ip route add 192.0.2.2 via 10.0.1.2
    ip route add unreachable 172.16.0.0/16
    launch a
    tell a "create 192.0.2.1/32 $ETH1 10.0.2.2 10" "create 172.16.0.0/16 $ETH1 10.0.2.2"
    goes_by a eth1 192.0.2.1 172.16.0.1
    tell a "delete 192.0.2.1/32 $ETH1 10.0.2.2"
    kernel_has 192.0.2.1/32 'via 10.0.1.2 dev eth0 metric 1'

    answers a "create 192.0.2.2/32 $ETH1 10.0.2.2 10" ACCESS_DENIED
    tell a "create 192.0.2.2/32 $ETH1 10.0.2.2 30"
    answers a "set 192.0.2.2/32 $ETH1 10.0.2.2 10" ACCESS_DENIED
    answers a "set-link $ETH0 4 metric 100" ACCESS_DENIED
    answers a "link $ETH0 4" 0 'metric 0 mtu 1500 forwarding 0 connected 1'
    answers a "get 192.0.2.2/32 $ETH1 10.0.2.2" 0 "192.0.2.2/32 $ETH1 10.0.2.2 30 netmgmt"
    goes_by a eth0 192.0.2.2
}

test_an_interfaces_metric_moves_packets_among_the_machines_routes_and_the_runs() {
    prepare_ip_helper
    add_defaults 1 100
    ip route add 172.16.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2
    launch a
    tunnel_defaults a create
    goes_by a eth0 "${FAR[@]}"
    tell a "set-link $ETH0 4 metric 500" "set-link $ETH0 6 metric 500"
    goes_by a eth1 "${FAR[@]}" 172.16.{0..9}.1
    tunnel_defaults a delete
    goes_by a eth0 "${FAR[@]}"
    add_defaults 2 200
    ip route replace default via 10.0.2.2 metric 200 mtu 1300
    goes_by a eth1 "${FAR[@]}"
    ip route get 192.0.2.1 | must_contain - 'mtu 1300'
    answers a 'best 192.0.2.1' 0 "0.0.0.0/0 $ETH1 10.0.2.2 200 netmgmt from 10.0.2.1"
    tell a "set-link $ETH0 4 metric 0" "set-link $ETH0 6 metric 100"
    goes_by a eth0 "${FAR[@]}"
    routes_are
}

test_a_row_without_a_carrier_yields_only_to_another_row() {
    LINKS+=('eth2 40 peer 10.0.3.1/24')
    prepare_ip_helper
    add_defaults 1 0
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 1"
    on peer ip link set eth1 down
    wait_until answers a "link $ETH1 4" 0 'metric 0 mtu 1500 forwarding 0 connected 0'
    goes_by a eth1 192.0.2.1
    tell a "create 0.0.0.0/0 40 10.0.3.2 500"
    goes_by a eth2 192.0.2.1
    ip link set eth1 down
    goes_by a eth0 192.0.2.1
}

test_a_dead_route_of_the_machines_does_not_compete() {
    LINKS+=('eth2 40 peer 10.0.3.1/24')
    prepare_ip_helper
    sysctl -qw net.ipv4.conf.eth2.ignore_routes_with_linkdown=1
    ip route add default via 10.0.3.2
    ip route add default via 10.0.1.2 metric 10
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 27"
    goes_by a eth2 192.0.2.1
    on peer ip link set eth2 down
    wait_until goes_by a eth1 192.0.2.1
    on peer ip link set eth2 up
    wait_until goes_by a eth2 192.0.2.1
}

test_a_route_of_the_machines_stops_competing_when_a_setting_makes_it_dead() {
    LINKS+=('eth2 40 peer 10.0.3.1/24')
    prepare_ip_helper
    ip route add default via 10.0.3.2
    ip route add default via 10.0.1.2 metric 10
    on peer ip link set eth2 down
    wait_until eval 'ip route show default | must_contain - linkdown'
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 27"
    kernel_sends eth2 192.0.2.1
    sysctl -qw net.ipv4.conf.all.ignore_routes_with_linkdown=1
    wait_until goes_by a eth1 192.0.2.1
    sysctl -qw net.ipv4.conf.all.ignore_routes_with_linkdown=0
    wait_until kernel_sends eth2 192.0.2.1
}

test_halves_are_laid_before_the_route_goes_that_won_without_them() {
    prepare_ip_helper
    add_defaults 1 5
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 1"
    record_events
    tell a "set 0.0.0.0/0 $ETH1 10.0.2.2 10"
    await_line events.log 'Deleted default'
    await_line events.log 128.0.0.0/1
    grep -oE '^(Deleted default|128.0.0.0/1)' events.log | must_equal - 128.0.0.0/1 'Deleted default'
}

test_a_row_that_the_kernel_refuses_fails_its_call_and_changes_nothing() {
    prepare_ip_helper
    add_defaults 1 100
    add_link eth2 40 peer 10.0.3.1/24
    launch a
    tell a "create 2000::/3 $ETH1 fd00:2::2 10" "create 192.0.2.0/24 $ETH1 10.0.2.2 10" \
        "create 2001:db8::/32 40 fe80::2 5" "create 2001:db8::/32 $ETH1 fd00:2::2 10"
    sysctl -qw net.ipv6.conf.eth2.disable_ipv6=1
    wait_until goes_by a eth1 2001:db8::1
    routes >before
    answers a "create 2000::/3 40 fe80::2 1" 50
    # The gateways are a broadcast address, another link's own, and a group.
    for row in 192.0.2.0/24\ "$ETH0 10.0."{1.255,2.1}\ {1,20} 172.16.0.0/16\ "$ETH0 "{10.0.1.255,224.0.0.1} \
        "2000::/3 $ETH0 fd00:2::1 1" "127.1.0.0/16 $ETH0 10.0.1.2"; do
        answers a "create $row" INVALID_PARAMETER
        answers a "get $row" NOT_FOUND
    done
    routes | diff before -
    goes_by a eth1 "${FAR[@]}" 2600::1
    sysctl -qw net.ipv6.conf.eth2.disable_ipv6=0
    wait_until goes_by a eth2 2001:db8::1
}

test_policy_rules_come_first_and_the_row_that_loses_is_named_once() {
    prepare_ip_helper
    add_link wg0 40 peer 10.0.3.1/24
    add_defaults 1 0
    launch a
    tell a "create 0.0.0.0/0 $ETH1 10.0.2.2 0" "create 172.16.0.0/16 $ETH1 10.0.2.2 0"
    goes_by a eth1 192.0.2.1

    ip rule add pref 50 iif wg0 lookup main suppress_prefixlength 0
    goes_by a eth1 192.0.2.1

    # As wg-quick does it.
    ip rule add pref 200 not fwmark 51820 lookup 51820
    ip rule add pref 100 lookup main suppress_prefixlength 0
    ip route add default dev wg0 table 51820
    goes_by a wg0 192.0.2.1
    goes_by a eth1 172.16.0.1
    ip route get 192.0.2.1 mark 51820 | must_contain - 'dev eth0'
    "$RTMCTL" show 0.0.0.0/0 | must_contain - 'overruled (policy rule 200 sends packets past it)'
    ip rule delete pref 100
    ip rule delete pref 200
    goes_by a eth1 192.0.2.1
    "$RTMCTL" show | not grep overruled

    # As Tailscale does it. A rule takes only what its table has.
    ip rule add pref 5270 lookup 52
    ip route add 100.64.0.0/10 dev wg0 table 52
    goes_by a eth1 192.0.2.1 172.16.0.1
    ip route add 172.16.0.0/12 dev wg0 table 52
    goes_by a wg0 172.16.0.1
    "$RTMCTL" --json show 172.16.0.0/16 | must_contain - '"state":"overruled","beaten_by":null,"reason":"policy rule 5270'
    ip route add throw 172.16.0.0/16 table 52
    ip route add default dev wg0 table 52
    goes_by a eth1 172.16.0.1
    goes_by a wg0 192.0.2.1
    grep -o 'packets to [^ ]*' a.log | must_equal - 'packets to 0.0.0.0/0' 'packets to 172.16.0.0/16'
}

test_nothing_is_laid_over_under_the_options_table_and_metric() {
    local option
    prepare_ip_helper
    add_defaults 1 0
    for option in table metric; do
        launch $option --$option 7
        tell $option "create 0.0.0.0/0 $ETH1 10.0.2.2 0"
        goes_by $option eth0 192.0.2.1
        "$RTMCTL" show | must_contain - "overruled (with --$option 7"
        finish $option
        must_contain $option.log "packets to 0.0.0.0/0 do not go by its best row: with --$option 7"
    done
}

test_a_lookup_is_the_kernels_own_answer() {
    local address
    prepare_ip_helper
    ip address add 2001:db8:1::1/64 dev eth0 nodad
    ip -batch - <<-END
		route add 2600::/16 via fe80::2 dev eth0
		route add fd77::/16 via fe80::2 dev eth0
		route add 2601::/16 dev eth0 pref low
		route append 2601::/16 dev eth1 pref high
		route add 172.16.0.0/12 via 10.0.1.2
		route add unreachable 172.16.0.0/16
		route add 172.17.0.0/16 via 10.0.2.2
		route add 2600:1::/32 via fd00:2::2 expires 1
		route add 172.19.0.0/16 $(printf ' nexthop via 10.0.1.%s' {2..11})
	END
    sysctl -qw net.ipv4.nexthop_compat_mode=0
    ip nexthop add id 1 via 10.0.2.7 dev eth1
    ip nexthop add id 2 via 10.0.2.8 dev eth1
    ip nexthop add id 3 group 1/2
    ip route add 172.18.0.0/16 nhid 1
    ip route add 172.20.0.0/16 nhid 3
    launch a
    answers a 'best 2600::1' 0 "2600::/16 $ETH0 fe80::2 1024 netmgmt from 2001:db8:1::1"
    answers a 'best fd77::1' 0 "fd77::/16 $ETH0 fe80::2 1024 netmgmt from fd00:1::1"
    goes_by a eth1 2601::1
    goes_by a nowhere 172.16.0.1
    answers a 'best 172.18.0.1' 0 "172.18.0.0/16 $ETH1 10.0.2.7 25 netmgmt from 10.0.2.1"
    for address in 172.{19,20}.0.{1..20}; do
        order a "best $address"
        ip route get "$address" | must_contain - "via $(cut -d' ' -f3 <<<"$REPLY") "
    done

    order a 'table 4'
    tr ';' '\n' <<<"$REPLY" | grep -E '^172.(19|20)' | cut -d' ' -f3 |
        must_equal_in_any_order - 10.0.1.{2..11} 10.0.2.{7,8}
    answers a "get 172.19.0.0/16 $ETH0 10.0.1.11" 0 "172.19.0.0/16 $ETH0 10.0.1.11 25 netmgmt"
    ip nexthop replace id 1 via 10.0.1.7 dev eth0
    answers a "get 172.18.0.0/16 $ETH0 10.0.1.7" 0 "172.18.0.0/16 $ETH0 10.0.1.7 25 netmgmt"

    wait_until kernel_sends eth0 2600:1::1
    goes_by a eth0 2600:1::1
    sysctl -qw net.ipv4.conf.eth1.ignore_routes_with_linkdown=1
    on peer ip link set eth1 down
    wait_until kernel_sends eth0 172.17.0.1
    goes_by a eth0 172.17.0.1
}
