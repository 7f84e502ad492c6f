# shellcheck shell=bash
# What links, addresses and lost events do to the routes.

test_native_routes_return_with_their_links() {
    local first=("via 10.0.1.2 dev eth0" "via fe80::2 dev eth0") second=("via 10.0.2.2 dev eth1" "via fe80::3 dev eth1")
    local unharmed=("10.2.0.0/16 ${second[0]}" "2001:db8:2::/48 ${second[1]}")
    local reduced=("10.3.0.0/16 ${second[0]}" "2001:db8:3::/48 ${second[1]}")
    local ipv6=("2001:db8:1::/48 ${first[1]}" "2001:db8:3::/48 nexthop ${first[1]} nexthop ${second[1]}")
    local whole=("${unharmed[@]}" "${ipv6[@]}" "10.1.0.0/16 ${first[0]}" "10.3.0.0/16 nexthop ${first[0]} nexthop ${second[0]}")
    prepare
    launch a
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fe80::3 $ETH1" \
        "add 2001:db8:1::/48 0" "add 2001:db8:2::/48 1" "add 2001:db8:3::/48 0,1" \
        "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1" \
        "add 10.1.0.0/16 0" "add 10.2.0.0/16 1" "add 10.3.0.0/16 0,1"
    await_routes "${whole[@]}"
    ip link set eth0 down
    await_routes "${unharmed[@]}" "${reduced[@]}"
    ip link set eth0 up
    await_routes "${whole[@]}"

    # Also when rtm-run is too late to see the link down, or an address goes, or a route is deleted.
    kill -STOP "${RUN[a]}"
    ip -batch - <<<$'link set eth1 down\nlink set eth1 up'
    kill -CONT "${RUN[a]}"
    await_routes "${whole[@]}"
    ip address delete 10.0.1.1/24 dev eth0
    await_routes "${unharmed[@]}" "${ipv6[@]}" "${reduced[0]}"
    ip address add 10.0.1.1/24 dev eth0
    await_routes "${whole[@]}"
    ip -batch - <<<$'route delete 10.1.0.0/16\nroute delete 2001:db8:3::/48 via fe80::3 dev eth1'
    await_routes "${whole[@]}"
    ip link delete eth0
    await_routes "${unharmed[@]}" "${reduced[@]}"
    finish a
    routes_are
}

test_native_gateways_that_linux_would_refuse_are_given_a_form_that_it_takes() {
    local routes=(
        "192.0.2.1 via 192.0.2.1 dev eth0 onlink"
        "10.2.0.0/16 nexthop via 10.9.9.9 dev eth0 onlink nexthop via 10.0.2.2 dev eth1"
        "10.3.0.0/16 via 10.0.1.2 dev eth0"
        "2001:db8:1::/48 via fd00:9::9 dev eth0 onlink"
        "2001:db8:2::/48 dev eth0" "2001:db8:3::/48 dev eth1" "2001:db8:4::/48 dev eth0"
        "2001:db8:5::/48 nexthop via fd00:1::2 dev eth0 nexthop via fd00:2::2 dev eth1"
    )
    prepare
    connect . bare - peer bare -
    launch a
    tell a "as 4 14" "hop 0 192.0.2.1 $ETH0 $HOP_REMOTE" "hop 1 10.9.9.9 $ETH0" "hop 2 10.0.2.2 $ETH1" \
        "hop 3 10.0.1.2 0" "hop 4 10.0.1.2 $ETH0" "hop 5 10.9.9.9 $(</sys/class/net/bare/ifindex)" \
        "add 192.0.2.1/32 0" "add 10.2.0.0/16 1,2" "add 10.3.0.0/16 3,4" "add 10.4.0.0/16 5"
    # The link's own address, named with the link and without; and hops that come to one path.
    tell a "as 6 14" "hop 0 fd00:9::9 $ETH0" "hop 1 fd00:1::1 $ETH0" "hop 2 fd00:2::1 0" "hop 3 :: $ETH0" \
        "hop 4 fd00:1::2 0" "hop 5 fd00:1::2 $ETH0" "hop 6 fd00:2::2 0" \
        "add 2001:db8:1::/48 0" "add 2001:db8:2::/48 1" "add 2001:db8:3::/48 2" "add 2001:db8:4::/48 1,3" \
        "add 2001:db8:5::/48 4,5,6"
    await_routes "${routes[@]}"
    ping -c1 -W60 192.0.2.1
    (($(grep -c refused a.log) == 1))
    must_contain a.log "refused 10.4.0.0/16 via 10.9.9.9 dev bare: "
    ip address add 10.0.3.1/24 dev bare
    await_routes "${routes[@]}" "10.4.0.0/16 via 10.9.9.9 dev bare onlink"
    ip address add 10.9.9.1/24 dev bare
    await_routes "${routes[@]}" "10.4.0.0/16 via 10.9.9.9 dev bare"
    finish a
    routes_are
}

test_native_paths_are_left_out_while_they_cannot_carry_traffic() {
    local one="via 10.0.1.2 dev eth0" two="via 10.0.2.2 dev eth1"
    local both="2001:db8::/48 nexthop via fd00:1::2 dev eth0 nexthop via fd00:2::2 dev eth1"
    local whole=(10.{1,2}".0.0/16 nexthop $one nexthop $two" "10.3.0.0/16 nexthop dev eth0 nexthop $two"
        "10.4.0.0/16 $one" "$both")
    prepare
    launch a
    tell a "as 6 14" "hop 0 fd00:1::2 $ETH0" "hop 1 fd00:2::2 $ETH1" "add 2001:db8::/48 0,1" \
        "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1" "hop 2 10.0.1.2 0" "hop 3 0.0.0.0 $ETH0" \
        "add 10.1.0.0/16 0,1" "add 10.2.0.0/16 2,1" "add 10.3.0.0/16 3,1" "add 10.4.0.0/16 0"
    await_routes "${whole[@]}"
    # A route's only path stays, so that its packets do not leak to a shorter one.
    on peer ip link set eth0 down
    await_routes 10.{1,2,3}".0.0/16 $two" "10.4.0.0/16 $one linkdown" "2001:db8::/48 via fd00:2::2 dev eth1"
    on peer ip link set eth0 up
    await_routes "${whole[@]}"
    ip address delete 10.0.1.1/24 dev eth0
    await_routes 10.{1,2,3}".0.0/16 $two" "$both"
    ip address add 10.0.1.1/24 dev eth0
    await_routes "${whole[@]}"
    finish a
}

test_native_a_gateway_without_an_interface_follows_the_route_to_it() {
    local on_link="default dev eth1"
    prepare
    echo 1 >/proc/sys/net/ipv6/conf/eth0/keep_addr_on_down
    launch a
    tell a "as 6 14" "hop 0 :: $ETH1" "hop 1 fd00:1::2 0" "add ::/0 0" "add 2001:db8::/48 1" \
        "as 4 14" "hop 0 0.0.0.0 $ETH1" "hop 1 10.0.1.2 0" "hop 2 10.9.9.9 0" "add 0.0.0.0/0 0" \
        "add 10.1.0.0/16 1" "add 10.2.0.0/16 2"
    gateways_are_on() {
        await_routes "$on_link" "$on_link" "10.1.0.0/16 via 10.0.1.2 dev $1" "2001:db8::/48 via fd00:1::2 dev $1" \
            "10.2.0.0/16 via 10.9.9.9 dev $2"
    }
    gateways_are_on eth0 eth1
    ip link set eth0 down
    gateways_are_on eth1 eth1
    ip link set eth0 up
    gateways_are_on eth0 eth1
    ip route add 10.9.9.0/24 dev eth0
    gateways_are_on eth0 eth0
    ip route delete 10.9.9.0/24
    gateways_are_on eth0 eth1
    finish a
}

test_native_ipv6_routes_that_go_without_a_word_are_put_back() {
    local change whole=("2001:db8:1::/48 via fe80::2 dev eth0" "2001:db8:2::/48 dev eth0"
        "2001:db8:3::/48 nexthop via fe80::2 dev eth0 nexthop via fe80::2 dev eth1")
    prepare
    echo 1 >/proc/sys/net/ipv6/route/skip_notify_on_dev_down
    launch a
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 :: $ETH0" "hop 2 fe80::2 $ETH1" \
        "add 2001:db8:1::/48 0" "add 2001:db8:2::/48 1" "add 2001:db8:3::/48 0,2"
    await_routes "${whole[@]}"
    change_eth0() {
        if [[ $1 == [01] ]]; then
            echo "$1" >/proc/sys/net/ipv6/conf/eth0/disable_ipv6
        else
            ip link set eth0 "$@"
        fi
    }
    # shellcheck disable=SC2086 # each half is the words of a change
    for change in down:up "mtu 1000:mtu 1500" 1:0; do
        change_eth0 ${change%:*}
        await_routes "2001:db8:3::/48 via fe80::2 dev eth1"
        change_eth0 ${change#*:}
        await_routes "${whole[@]}"
        kill -STOP "${RUN[a]}"
        change_eth0 ${change%:*}
        change_eth0 ${change#*:}
        kill -CONT "${RUN[a]}"
        await_routes "${whole[@]}"
    done
    finish a
}

count_is() {
    ip "$1" -oneline route show proto 160 | wc -l | must_equal - "$2"
}

test_native_a_links_event_costs_only_its_own_routes_and_new_changes_go_first() {
    prepare
    launch a
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fe80::2 $ETH1" "add 2001:db8::/48 0,1" \
        "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.1.2 0" "flood 0 1000 0" "flood 1000 1000 1"
    wait_until count_is -4 2000
    join_by_hand
    record_events
    connect . other 10.0.3.1/24 peer other -
    ip -batch - <<<$'address add fd00:3::1/64 dev other\nlink set other down\nlink delete other'
    send_blackhole 1
    await_line events.log "blackhole 10.1.0.0/16"
    (($(grep -c 'proto 160' events.log) == 1))

    # Stopped within a turn, the run would finish that turn before it read the new route.
    wait_until grep -q '^State:.S' "/proc/${RUN[a]}/status"
    kill -STOP "${RUN[a]}"
    wait_until grep -q '^State:.T' "/proc/${RUN[a]}/status"
    ip -batch - <<<$'link set eth0 down\nlink set eth0 up'
    wait_until mark_events
    send_blackhole 2
    kill -CONT "${RUN[a]}"
    wait_until count_is -4 2002
    [[ $(grep -m1 -E '^(11\.|blackhole 10\.2)' events.log) == blackhole* ]]
}

# Makes far more events than rtm-run's socket holds, while it is stopped.
lose_events() {
    seq 15000 | awk '{ printf "route add blackhole 12.0.%d.%d table 200\n", $1 / 256, $1 % 256 }' | ip -batch -
    ip route flush table 200
}

has_dropped_events() {
    awk 'NR > 1 && $2 == 0 && $9 > 0 { found = 1 } END { exit !found }' /proc/net/netlink
}

test_native_lost_events_are_made_up_for_without_touching_a_healthy_route() {
    local round adds
    prepare
    mapfile -t adds < <(printf 'add 2001:db8:%x::/48 0\n' {1..6000})
    launch a --import
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fe80::2 $ETH1" "add 2001:db9::/32 0,1"
    tell_at_once a "${adds[@]}"
    wait_until count_is -6 6001
    printf 'route add 2001:db7:%x::/48 dev eth1\n' {1..300} >others
    ip -batch others
    printf 'route add 2001:db6:%x::/48 dev eth1\n' {1..200} | sed 'p; s/add/delete/' | sort -s -k2,2 >churn
    ip -6 monitor route >events 2>/dev/null &
    while ip -batch churn && [[ ! -e enough ]]; do :; done &

    for round in 1 2 3; do
        kill -STOP "${RUN[a]}"
        lose_events
        ip -batch - <<-END
			route delete 2001:db8:$round::/48
			route delete 2001:db9::/32 via fe80::2 dev eth1
			route delete 2001:db7:$round::/48
		END
        kill -CONT "${RUN[a]}"
        # Not by a dump, which would skip routes here too.
        wait_until ip route get "2001:db8:$round::1"
        wait_until ipv6_route_has_two_paths 2001:db9::1
    done
    has_dropped_events
    touch enough
    wait $!
    wait_until imports_number a 2001:db7: 297
    wait_until imports_number a 2001:db6: 0
    grep 'proto 160' events | not grep -Ev '2001:db(8:[123]:|9:)'
    count_is -6 6001
}

ipv6_route_has_two_paths() {
    (($(ip route get fibmatch "$1" | grep -c nexthop) == 2))
}

# imports_number NAME START COUNT holds that so many prefixes of the puppet's table begin so.
imports_number() {
    table_of "$1" | sed -n "/^$2/p" | wc -l | must_equal - "$3"
}

test_native_source_is_given_to_the_routes_of_its_family_and_outlives_its_address() {
    local whole=("10.1.0.0/16 via 10.0.1.2 dev eth0 src 10.7.7.7" "blackhole 10.2.0.0/16"
        "2001:db8::/48 via fd00:1::2 dev eth0 src fd00:7::7")
    prepare
    ip address add fd00:7::7/128 dev eth1
    launch a --source 10.7.7.7 --source fd00:7::7
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 10.1.0.0/16 0" "add 10.2.0.0/16 - $BLACKHOLE" \
        "as 6 14" "hop 0 fd00:1::2 $ETH0" "add 2001:db8::/48 0"
    await_routes "${whole[@]:1}"
    must_contain a.log "no link has the address 10.7.7.7"
    ip address add 10.7.7.7/32 dev eth1
    await_routes "${whole[@]}"
    kill -STOP "${RUN[a]}"
    printf 'address %s dev eth1\n' {delete,add}" "{10.7.7.7/32,fd00:7::7/128} | ip -batch -
    kill -CONT "${RUN[a]}"
    await_routes "${whole[@]}"
    finish a
}
