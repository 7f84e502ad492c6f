# shellcheck shell=bash
# Which routes reach the kernel, and in what form.

test_wire_routes_of_every_kind_carry_packets_and_go_with_the_program() {
    prepare
    launch a
    tell a "as 4 14" alone "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 0" "hop 2 0.0.0.0 $ETH1" \
        "hop 3 fe80::2 $ETH0" "hop 4 10.7.0.1 $ETH0" \
        "add 192.0.2.0/24 0" "add 0.0.0.0/0 1" "add 10.1.0.0/16 2" "add 10.2.0.0/16 0,1,2" \
        "add 10.3.0.0/16 - $BLACKHOLE" "add 10.4.0.0/16 0 $DISCARD" "add 10.5.0.0/16 0 $MARTIAN" \
        "add 10.6.0.0/16 3" "add 10.7.0.1/32 4"
    # None of these is forwarded, and the first two hide a worse route.
    tell a "add 10.8.0.0/16 0" "add 10.9.0.0/16 0" "add 10.10.0.0/16 0 0 $MULTICAST_VIEW" \
        "as 4 13" "add 10.8.0.0/16 - $((INACTIVE | BLACKHOLE))" \
        "as 4 $PROTO_IP_LOCAL" "hop 0 10.0.1.1 $ETH0" "add 10.9.0.0/16 0" \
        "as 4 14 1" "hop 0 10.0.1.2 $ETH0" "add 10.11.0.0/16 0"
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fd00:2::2 0" "hop 2 :: $ETH1" \
        "add 2001:db8::/48 0" "add ::/0 1" "add 2001:db8:1::/48 2" "add 2001:db8:2::/48 0,1" \
        "add 2001:db8:3::/48 - $BLACKHOLE" "add 2001:db8:4::/48 - $DISCARD"
    local ipv6=(
        "2001:db8::/48 via fe80::2 dev eth0" "default via fd00:2::2 dev eth1" "2001:db8:1::/48 dev eth1"
        "2001:db8:2::/48 nexthop via fe80::2 dev eth0 nexthop via fd00:2::2 dev eth1"
        "blackhole 2001:db8:3::/48" "unreachable 2001:db8:4::/48"
    )
    await_routes "${ipv6[@]}" \
        "192.0.2.0/24 via 10.0.1.2 dev eth0" "default via 10.0.2.2 dev eth1" "10.1.0.0/16 dev eth1" \
        "10.2.0.0/16 nexthop via 10.0.1.2 dev eth0 nexthop via 10.0.2.2 dev eth1 nexthop dev eth1" \
        "blackhole 10.3.0.0/16" "unreachable 10.4.0.0/16" "blackhole 10.5.0.0/16" \
        "10.6.0.0/16 via inet6 fe80::2 dev eth0" "10.7.0.1 dev eth0"
    ping -c1 -W60 192.0.2.1
    ping -c1 -W60 2001:db8::1

    # A table that closes takes only its own routes, and is mirrored again when it reopens.
    tell a "as 4 14" leave "as 4 13" leave "as 4 $PROTO_IP_LOCAL" leave
    await_routes "${ipv6[@]}"
    tell a "as 4 14" "add 10.3.0.0/16 - $DISCARD"
    await_routes "${ipv6[@]}" "unreachable 10.3.0.0/16"
    finish a
    routes_are
    not grep -F "the kernel" a.log
}

# fails_over FAMILY PREFIX GATEWAY0 GATEWAY1
fails_over() {
    local first="via $3 dev eth0" second="via $4 dev eth1"
    tell a "as $1 20" "hop 0 $3 $ETH0" "hop 1 $4 $ETH1" "add $2 0"
    await_routes "$2 $first"
    tell a "as $1 10" "hop 1 $4 $ETH1" "add $2 1"
    await_routes "$2 $second"
    tell a "delete $2"
    await_routes "$2 $first"
    tell a "add $2 - $BLACKHOLE"
    await_routes "blackhole $2"
    tell a leave
    await_routes "$2 $first"
    tell a "as $1 20" "edit $2 1"
    await_routes "$2 $second"
    tell a "add $2 0,1"
    await_routes "$2 nexthop $first nexthop $second"
    tell a "edit-hop 0 $HOP_DOWN"
    await_routes "$2 $second"
    tell a "hop 0 $3 $ETH0"
    await_routes "$2 nexthop $first nexthop $second"
    tell a "add $2 - $DISCARD"
    await_routes "unreachable $2"
    tell a "add $2 0"
    await_routes "$2 $first"
    wait_until mark_events
    must_contain events.log "$2 $second"
    not grep "^Deleted.* $2" events.log

    tell a "edit-hop 0 $HOP_DOWN"
    await_routes
    tell a "edit-hop 0 0" "delete-hop 0" "edit-hop 1 $HOP_DOWN" "add $2 0,1"
    await_routes "$2 $first"
    tell a "delete $2"
    await_routes
}

# The program has called nothing of RTMv2 yet. A next hop's mask is that of its subnet.
fails_over_in_rtmv1() {
    local first="10.0.1.2/24 $ETH0" second="10.0.2.2/24 $ETH1" on_link="10.2.0.0/16 dev eth1"
    tell a "v1-add 10.1.0.0/16 $first 5" "v1-add 10.2.0.0/16 0.0.0.0 $ETH1 1"
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0" "$on_link"
    tell a "v1-add 10.1.0.0/16 $second 2"
    await_routes "10.1.0.0/16 via 10.0.2.2 dev eth1" "$on_link"
    tell a "v1-delete 10.1.0.0/16 $second" "v1-add 10.2.0.0/16 0.0.0.0 $ETH1 1 0" # expires at once
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0"
    wait_until mark_events
    not grep "^Deleted 10.1.0.0/16" events.log
    tell a v1-leave
    await_routes
}

test_wire_failover_and_hops_changed_in_place_leave_no_gap_in_either_api() {
    prepare
    record_events
    launch a
    fails_over_in_rtmv1
    fails_over 4 192.0.2.0/24 10.0.1.2 10.0.2.2
    fails_over 6 2001:db8::/48 fe80::2 fd00:2::2
    finish a
}

test_wire_remote_hops_follow_the_routes_to_their_gateways() {
    local first="via 10.0.1.2 dev eth0" second="via 10.0.2.2 dev eth1"
    prepare
    launch a
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1" "hop 2 172.16.1.1 0 $HOP_REMOTE" \
        "hop 3 192.0.2.7 0 $HOP_REMOTE" "add 192.0.2.0/24 2" "add 10.1.0.0/16 3" "add 172.16.0.0/12 0"
    await_routes {192.0.2.0/24,10.1.0.0/16,172.16.0.0/12}" $first"
    tell a "add 172.16.1.0/24 1"
    await_routes {192.0.2.0/24,10.1.0.0/16,172.16.1.0/24}" $second" "172.16.0.0/12 $first"
    tell a "add 172.16.1.0/24 - $BLACKHOLE"
    await_routes "blackhole "{192.0.2.0/24,10.1.0.0/16,172.16.1.0/24} "172.16.0.0/12 $first"
    # A route cannot lead to its own gateway.
    tell a "add 172.16.1.0/24 2" "add 172.16.0.0/12 0,1,0"
    await_routes {192.0.2.0/24,10.1.0.0/16,172.16.1.0/24,172.16.0.0/12}" nexthop $first nexthop $second"

    # The owner's word for the destination goes before the longest match.
    tell a "delete 172.16.1.0/24" "delete 10.1.0.0/16" "add 10.2.0.0/16 1" "add 172.16.0.0/12 0" \
        "hop 2 172.16.1.1 0 $HOP_REMOTE 10.2.0.0/16"
    await_routes {192.0.2.0/24,10.2.0.0/16}" $second" "172.16.0.0/12 $first"
    tell a "delete 10.2.0.0/16"
    await_routes {192.0.2.0/24,172.16.0.0/12}" $first"

    # Unresolved, a gateway is the kernel's to find. On a local route's link, it is the first step.
    tell a leave "as 4 14" "hop 0 10.0.2.2 0 $HOP_REMOTE" "add 192.0.2.0/24 0"
    await_routes "192.0.2.0/24 $second"
    ip address add 10.0.2.9/24 dev eth0
    tell a "as 4 $PROTO_IP_LOCAL" "hop 0 10.0.2.9 $ETH0" "add 10.0.2.0/24 0"
    await_routes "192.0.2.0/24 via 10.0.2.2 dev eth0"
    finish a
}

test_native_refusals_are_reported_and_the_rest_go_on() {
    prepare
    launch a
    tell a "as 6 14" "hop 0 fe80::2 0" "hop 1 10.0.1.2 $ETH0" \
        "add 2001:db8:1::/48 0" "add 2001:db8:2::/48 1" "add 2001:db8:3::/48 -"
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.9.9.9 0" "hop 2 0.0.0.0 $ETH0" \
        "hop 3 10.0.1.2 0xffffffff" "add 10.1.0.0/16 0" "add 10.2.0.0/16 3" "add 10.3.0.0/16 0"
    await_routes 10.{1,3}".0.0/16 via 10.0.1.2 dev eth0"
    await_line a.log "refused 2001:db8:1::/48 via fe80::2: Egress device not specified"
    await_line a.log "refused 2001:db8:2::/48 via inet 10.0.1.2 dev eth0: IPv6 does not support"
    await_line a.log "refused 2001:db8:3::/48: No such device"
    await_line a.log "refused 10.2.0.0/16 via 10.0.1.2 dev if4294967295: "

    # The old route does not outstay a refused successor, which is tried again when it may work.
    tell a "add 10.1.0.0/16 1"
    await_routes "10.3.0.0/16 via 10.0.1.2 dev eth0"
    must_contain a.log "refused 10.1.0.0/16 via 10.9.9.9: Nexthop has invalid gateway"
    tell a "delete 10.3.0.0/16" "add 10.9.9.0/24 2"
    await_routes "10.1.0.0/16 via 10.9.9.9 dev eth0" "10.9.9.0/24 dev eth0"
    await_line a.log "has now taken 10.1.0.0/16"
    (($(grep -c 'refused 10.2.0.0' a.log) == 1))

    # One bad path does not cost a route its others.
    tell a "as 6 14" "hop 2 fe80::2 $ETH0" "hop 3 fe80::2 $ETH1" "hop 4 :: $ETH1" "add 2001:db8:4::/48 1,2,0,4,3"
    await_routes "10.1.0.0/16 via 10.9.9.9 dev eth0" "10.9.9.0/24 dev eth0" \
        "2001:db8:4::/48 nexthop via fe80::2 dev eth0 nexthop via fe80::2 dev eth1"
    tell a leave "as 4 14"

    # Every refusal is at least counted.
    tell a "flood 0 1000 3" "delete 10.1.0.0/16"
    await_routes "10.9.9.0/24 dev eth0"
    finish a
    (($(grep -c refused a.log) < 1000))
    (($(awk '/refused|has now/ { n++ } /more like those/ { n += $3 } END { print n }' a.log) == 1007))
}
