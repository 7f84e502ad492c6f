# shellcheck shell=bash
# What the kernel changes without an event, or leaves out of a dump.

test_native_a_place_that_goes_free_with_a_nexthop_object_is_taken() {
    local ours=("blackhole 10.1.0.0/16" "blackhole 10.2.0.0/16")
    prepare
    ip -batch - <<-END
		nexthop add id 1 via 10.0.1.2 dev eth0
		nexthop add id 2 via 10.0.2.2 dev eth1
		route add 10.1.0.0/16 nhid 1 metric 4278190080
		route add 10.2.0.0/16 nhid 2 metric 4278190080
	END
    launch a
    tell a "as 4 14" "add 10."{1,2}".0.0/16 - $BLACKHOLE"
    await_line a.log "refused blackhole 10.2.0.0/16"
    ip nexthop delete id 1
    await_routes "${ours[0]}"
    on peer ip link set eth1 down
    await_routes "${ours[@]}"
}

test_native_imported_routes_follow_their_nexthop_objects() {
    prepare
    ip -batch - <<-END
		nexthop add id 1 via 10.0.1.2 dev eth0
		route add 10.1.0.0/16 nhid 1
		nexthop add id 2 via fe80::2 dev eth1
		nexthop add id 3 via fe80::3 dev eth1
		nexthop add id 4 group 2/3
		route add 2001:db8::/32 nhid 4
	END
    launch a --import
    tell a "as 4 14"
    table_is a "10.1.0.0/16 imported 3 10 0 10.0.1.2@$ETH0"
    tell a "as 6 14"
    table_is a "2001:db8::/32 imported 3 10 1024 fe80::2@$ETH1,fe80::3@$ETH1"
    ip nexthop delete id 2
    wait_until table_is a "2001:db8::/32 imported 3 10 1024 fe80::3@$ETH1"
    tell a "as 4 14"
    on peer ip link set eth0 down
    wait_until table_is a
}

test_native_a_gateway_without_an_interface_is_found_in_the_runs_own_table_first() {
    # shellcheck disable=SC2034 # await_routes reads TABLE
    local route="10.1.0.0/16 via 10.0.1.2 dev" TABLE=7
    prepare
    ip route add 10.0.1.0/24 dev eth1 table 7
    launch a --table 7
    tell a "as 4 14" "hop 0 10.0.1.2 0" "add 10.1.0.0/16 0"
    await_routes "$route eth1"
    ip link set eth1 down
    await_routes "$route eth0"
    ip -batch - <<<$'link set eth1 up\nroute add 10.0.1.0/24 dev eth1 table 7'
    await_routes "$route eth1"
    finish a

    ip route flush table 7
    launch b --table 7
    tell b "as 4 14" "hop 0 10.0.1.2 0" "add 10.1.0.0/16 0"
    await_routes "$route eth0"
    tell b "hop 1 0.0.0.0 $ETH1" "add 10.0.1.0/24 1"
    await_routes "$route eth1" "10.0.1.0/24 dev eth1"
    tell b "delete 10.0.1.0/24"
    await_routes "$route eth0"
}

is_at_rest() {
    local before
    before=$(grep -c 'proto 160' events.log)
    mark_events && mark_events && mark_events && (($(grep -c 'proto 160' events.log) == before))
}

test_native_a_route_that_keeps_only_its_on_link_path_comes_to_rest() {
    prepare
    record_events
    launch a
    tell a "as 6 14" "hop 0 :: $ETH0" "hop 1 fd00:1::2 $ETH0" "add ::/0 0,1"
    await_routes "default dev eth0"
    wait_until is_at_rest
    finish a

    # Nor is a route that covers its own gateway a reason to send it again.
    launch b --table 7 --source fd00:1::1
    tell b "as 6 14" "hop 0 fd00:1::1 0" "add ::/0 0"
    TABLE=7 await_routes "default dev eth0 src fd00:1::1"
    wait_until is_at_rest
}

count_of_second_paths_is() {
    (($(ip -6 route show proto 160 | grep -c 'nexthop.*eth1') == $1))
}

test_native_routes_that_a_dump_skipped_are_mended_by_the_next() {
    local adds churner
    prepare
    mapfile -t adds < <(printf 'add 2001:db8:%x::/48 0,1\n' {1..4000})
    launch a
    tell a "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fe80::2 $ETH1"
    tell_at_once a "${adds[@]}"
    wait_until count_of_second_paths_is 4000
    kill -STOP "${RUN[a]}"
    lose_events
    printf 'route delete 2001:db8:%x::/48 via fe80::2 dev eth1\n' {1..4000} | ip -batch -
    printf 'route add 2001:db6:%x::/48 dev eth1\n' {1..200} | sed 'p; s/add/delete/' | sort -s -k2,2 >churn
    while ip -batch churn && [[ ! -e enough ]]; do :; done &
    churner=$!
    kill -CONT "${RUN[a]}"
    wait_until ipv6_route_has_two_paths 2001:db8:f00::1
    touch enough
    wait $churner
    wait_until count_of_second_paths_is 4000
}

test_native_an_imported_route_stays_while_the_kernel_has_its_twin() {
    local twins="10.1.0.0/16 imported 3 10 0 10.0.1.2@"
    prepare
    printf 'route append 10.1.0.0/16 via 10.0.1.2 mtu %s\n' 1300 1400 | ip -batch -
    printf 'route %s\n' "add 2001:db8::/32 dev eth0" {append,replace}" unreachable 2001:db8::/32" | ip -batch -
    launch a --import
    tell a "as 4 14"
    ip -batch - <<<$'route delete 10.1.0.0/16 mtu 1300\nroute add blackhole 10.2.0.0/16'
    wait_until table_is a "$twins$ETH0" "10.2.0.0/16 imported 3 10 0 blackhole"
    ip -batch - <<<$'route delete 10.1.0.0/16\nroute delete 10.2.0.0/16'
    wait_until table_is a

    tell a "as 6 14"
    ip route delete 2001:db8::/32
    ip route add blackhole 2001:db9::/32
    wait_until table_is a "2001:db8::/32 imported 3 10 1024 unreachable" "2001:db9::/32 imported 3 10 1024 blackhole"
}

test_native_imported_ipv4_routes_and_paths_go_with_their_links() {
    local first="10.0.1.2@" second="10.0.2.2@"
    prepare
    first+=$ETH0 second+=$ETH1
    ip -batch - <<<$'route add 10.1.0.0/16 via 10.0.1.2\nroute add 10.2.0.0/16 via 10.0.2.2'
    launch a --import
    tell a "as 4 14"
    ip link set eth0 down
    wait_until table_is a "10.2.0.0/16 imported 3 10 0 $second"
    ip -batch - <<<$'link set eth0 up\nroute replace 10.2.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2'
    wait_until table_is a "10.2.0.0/16 imported 3 10 0 $first,$second"
    ip link set eth0 down
    wait_until table_is a "10.2.0.0/16 imported 3 10 0 $second"
    ip link set eth0 up
    wait_until table_is a "10.2.0.0/16 imported 3 10 0 $first,$second"
    # What is left of it looks like this one, but is another route.
    ip -batch - <<<$'link set eth0 down\nroute append 10.2.0.0/16 via 10.0.2.2'
    wait_until table_is a "10.2.0.0/16 imported 3 10 0 $second"{,}
}
