# shellcheck shell=bash
# What the router says, and where.

entries_heard() {
    grep '^[0-9]' "$1.log" | sort -u
}

entries_are() {
    entries_heard "$1" | must_equal - "${@:2}"
}

test_offers_connected_and_static_routes_answers_requests_and_says_goodbye() {
    local table=('10.0.2.0/24 metric 1' '10.4.4.4/32 metric 1' '10.5.0.0/16 metric 1 via 10.0.1.7'
        '10.6.0.0/16 metric 1' '10.7.0.0/16 metric 1')
    ip address add 10.4.4.4/32 dev lo
    make_network
    start_router <<EOF
$QUIET
route 10.5.0.0/16 via 10.0.1.7
route 10.6.0.0/16 via 10.0.2.7 metric 40
route 10.7.0.0/16 blackhole
EOF
    wait_until entries_are west '0.0.0.0/0 metric 16 family 0' "${table[@]}"
    heard west "request v2 from 10.0.1.1 to $GROUP:520 ttl 1 entries 1 .*"
    heard west "response v2 from 10.0.1.1 to $GROUP:520 ttl 1 entries 5 .*"

    respond west "$(entry 10.6.0.0/16 1; entry 10.9.0.0/16 1)"
    await_gateways '10.5.0.0/16 10.0.1.7' '10.6.0.0/16 10.0.2.7' '10.9.0.0/16 10.0.1.2'
    hears west '10.9.0.0/16 metric 16'

    forget west
    request_table west
    wait_until entries_are west "${table[@]}" '10.9.0.0/16 metric 16'
    heard west 'response v2 from 10.0.1.1 to 10.0.1.2:520 .*'

    # Single routes are told as they are, without split horizon.
    forget west
    TO=10.0.1.1 PORT=4000 request west "$(entry 10.9.0.0/16 0; entry 10.9.0.0/24 0)"
    wait_until entries_are west '10.9.0.0/16 metric 2' '10.9.0.0/24 metric 16'
    heard west 'response v2 from 10.0.1.1 to 10.0.1.2:4000 .*'

    stop_router
    hears west '10.7.0.0/16 metric 16'
    hears east '10.7.0.0/16 metric 16'
    hears east '10.9.0.0/16 metric 16'
}

test_imported_routes_are_announced_only_when_asked_for() {
    local own=('0.0.0.0/0 metric 16 family 0' '10.0.2.0/24 metric 1' '10.6.0.0/16 metric 1')
    # shellcheck disable=SC2034 # launch_router reads it
    local RUN_OPTIONS=(--import)
    make_network
    ip route add default via 10.0.2.2
    start_router <<<"dwords $HOUR $HOUR $HOUR 50 15 3"$'\nroute 10.6.0.0/16 blackhole'
    wait_until entries_are west "${own[@]}"

    reload <<<"$QUIET_WORDS"$'\nannounce rip connected static imported\nroute 10.6.0.0/16 blackhole'
    await_line router.log 'rtmhost: reloaded'
    request_table west
    hears west '0.0.0.0/0 metric 1'
    ip route delete default
    hears west '0.0.0.0/0 metric 16'
    stop_router
}

test_triggered_updates_pause_and_merge_what_changes_meanwhile() {
    local metric
    make_network
    start_router <<<"dwords $HOUR $HOUR $HOUR $HOUR 0 3"
    announce west 10.8.0.0/16 1
    hears east '10.8.0.0/16 metric 2'
    for metric in 1 2 3; do
        announce west 10.9.0.0/16 "$metric"
    done
    # The router has had its turn to speak by the time that it answers a second request.
    for metric in 1 2; do
        request east "$(entry 10.7.0.0/16 0)"
        wait_until heard_often east "$metric" '10.7.0.0/16 metric 16'
        await_gateways '10.8.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.1.2'
    done
    not heard east '10.9.0.0/16 .*'

    # New settings end the pause.
    configure_links <<<"dwords $HOUR $HOUR $HOUR 1000 0 3"
    wine "$BUILD/$ARCH/rtmhost.exe" --config router.conf --reload
    hears east '10.9.0.0/16 metric 4'
    not heard east '10.9.0.0/16 metric [23]'

    # The second change waits for a pause to end, and no longer.
    announce west 10.9.0.0/16 4
    hears east '10.9.0.0/16 metric 5'
    announce west 10.9.0.0/16 5
    hears east '10.9.0.0/16 metric 6'
}

test_interfaces_have_their_own_mode_cost_and_password() {
    add_neighbour north 3
    make_network
    launch_router <<EOF
$QUIET 3 # off, unless an interface says otherwise
interface eth1
    dwords 1 4
    bytes 73 65 73 61 6d 65
interface eth2
    dwords 2
EOF
    hears west '10.0.3.0/24 metric 1'
    heard west 'password sesame type 2'
    hears east 'request .*'

    announce north 10.1.0.0/16 1
    announce west 10.2.0.0/16 1
    respond west "$(password sesam; entry 10.3.0.0/16 1)"
    respond west "$(password sesame | sed s/^ffff0002/ffff0003/; entry 10.4.0.0/16 1)"
    respond west "$(password sesame; entry 10.8.0.0/16 1)"
    request_table east
    announce east 10.9.0.0/16 1
    await_gateways '10.8.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.2.2'
    hears west '10.9.0.0/16 metric 2'

    PORT=4000 request_table east
    hears east '10.8.0.0/16 metric 5'
    not heard east 'response .*:520 .*'
    must_equal north.log listening
}

test_links_and_addresses_come_and_go() {
    make_network
    start_router <<<"$QUIET"
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'

    on west ip link set eth1 down
    hears east '10.9.0.0/16 metric 16'
    hears east '10.0.1.0/24 metric 16'
    await_gateways

    forget west
    forget east
    on west ip link set eth1 up
    hears west 'request .*'
    hears east '10.0.1.0/24 metric 1'
    announce west 10.9.0.0/16 1
    await_gateways '10.9.0.0/16 10.0.1.2'

    # A second subnet on the wire is a link of its own, and its going leaves the first alone.
    on west ip address add 10.0.7.2/24 dev eth1
    ip address add 10.0.7.1/24 dev eth1
    hears west 'response v2 from 10.0.7.1 .*'
    FROM=10.0.7.2 announce west 10.8.0.0/16 1
    await_gateways '10.8.0.0/16 10.0.7.2' '10.9.0.0/16 10.0.1.2'
    hears east '10.8.0.0/16 metric 2'
    ip address delete 10.0.7.1/24 dev eth1
    hears east '10.8.0.0/16 metric 16'
    await_gateways '10.9.0.0/16 10.0.1.2'

    add_neighbour north 3
    await_line router.log 'running on 10.0.3.1/24'
    request_table north
    hears north '10.9.0.0/16 metric 2'
    announce north 10.6.0.0/16 1
    hears east '10.0.3.0/24 metric 1'
    hears east '10.6.0.0/16 metric 2'
    ip link delete eth3
    hears east '10.6.0.0/16 metric 16'
    stop_router
}

test_without_the_right_to_port_520_it_says_so_and_tries_again() {
    add_neighbour west 1
    echo 1024 >/proc/sys/net/ipv4/ip_unprivileged_port_start
    start_wine setpriv --bounding-set -net_bind_service
    launch_router <<<'dwords 100'
    await_line router.log 'cannot run on 10.0.1.1 yet (error 10013): port 520 is privileged'
    echo 520 >/proc/sys/net/ipv4/ip_unprivileged_port_start
    hears west 'request .*'
    (($(grep -c 'cannot run' router.log) == 1))
}

test_a_subnet_is_announced_at_its_interfaces_cost() {
    make_network
    launch_router <<<"$QUIET"$'\ninterface eth1\ndwords 3 5'
    hears east '10.0.1.0/24 metric 5'
    reload <<<"$QUIET"$'\ninterface eth1\ndwords 3 7'
    hears east '10.0.1.0/24 metric 7'
}

# has_passed_on COUNT METRIC refreshes west's table, and tells whether north has heard all of it.
has_passed_on() {
    long_table "$1" "$2" | on west "$BUILD/native/rip-neighbour" send 10.0.1.2 520 "$GROUP"
    (($(grep "^11.*metric $(($2 + 1))$" north.log | sort -u | wc -l) == $1))
}

test_a_flood_of_requests_is_merged_and_holds_up_no_other_link() {
    local count=10000 request port
    request=01020000$(printf '%032x' 0)00000010
    add_neighbour north 3
    make_network
    start_router <<<"dwords $HOUR $HOUR $HOUR 50"
    wait_until has_passed_on "$count" 1

    send east "$(printf "$request\n%.0s" {1..200})"
    wait_until has_passed_on "$count" 2
    # One answer began at once, and one more covers whoever asked meanwhile.
    (($(grep -c 'to 10.0.2.2:520' east.log) <= 2 * (count / 25 + 1)))

    # Tools, which ask from other ports, get a short queue.
    for port in {4001..4008}; do
        PORT=$port send east "$request"
    done
    await_line router.log 'too many requests for the whole table are waiting'
    stop_router
}

test_routers_that_ask_during_a_rest_share_one_multicast() {
    make_network
    on east ip address add 10.0.2.3/24 dev eth2
    start_router <<<"$QUIET"
    send west "$(long_table 2000 1)"
    wait_until heard_often east 2000 '11\..*/24 metric 2'
    # While tools wait in the queue, so must the routers.
    forget east
    PORT=4000 request_table east
    PORT=4001 request_table east
    request_table east
    FROM=10.0.2.3 request_table east
    hears east "response .* to $GROUP:520 .*"
    not heard east 'response .* to 10.0.2.[23]:520 .*'
}

test_the_peer_of_an_address_is_a_neighbour() {
    add_neighbour east 2
    add_link eth1 10 west
    ip address add 10.0.1.1 peer 10.7.7.7/32 dev eth1
    on west ip address add 10.7.7.7 peer 10.0.1.1/32 dev eth1
    on west "$BUILD/native/rip-neighbour" listen 10.7.7.7 >west.log &
    hears west listening
    start_platform
    launch_router <<<"$QUIET"
    hears west '10.0.2.0/24 metric 1'
    hears east '10.7.7.7/32 metric 1'
    FROM=10.7.7.7 announce west 10.9.0.0/16 1
    await_gateways '10.9.0.0/16 10.7.7.7'
    hears east '10.9.0.0/16 metric 2'
    hears west '10.9.0.0/16 metric 16'
    not heard west '10.7.7.7/32 .*'
    stop_router
}

test_an_address_that_two_interfaces_share_is_explained() {
    make_network
    ip address add 10.0.1.1 peer 10.7.7.7/32 dev eth2
    launch_router <<<"$QUIET"
    await_line router.log 'rip: error: cannot run on 10.0.1.1 yet (error 10022): RIP needs an address that is on no other interface'
}
