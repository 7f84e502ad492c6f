# shellcheck shell=bash
# What the router believes, seen in the kernel's table and in what it passes on.

test_routes_are_learned_passed_on_poisoned_and_replaced() {
    make_network
    start_router <<<"$QUIET"

    respond west "$(entry 10.9.0.0/16 3 0.0.0.0 77; entry 0.0.0.0/0 1; entry 10.8.0.0/16 14; entry 10.7.0.0/16 15)"
    await_gateways 'default 10.0.1.2' '10.8.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.1.2'
    hears east '10.9.0.0/16 metric 4 tag 77'
    hears east '10.8.0.0/16 metric 15'
    hears west '10.9.0.0/16 metric 16 tag 77'
    not heard west '10.9.0.0/16 metric 4.*'

    # Only a better route unseats one, and none unseats a connected subnet.
    forget west
    respond east "$(entry 10.0.1.0/24 1; entry 10.9.0.0/16 3; entry 0.0.0.0/0 5; entry 10.8.0.0/16 2)"
    await_gateways 'default 10.0.1.2' '10.8.0.0/16 10.0.2.2' '10.9.0.0/16 10.0.1.2'
    hears west '10.8.0.0/16 metric 3'
    not heard west '10.9.0.0/16 .*' # a triggered update has only what changed

    # Bad news is believed. A runner-up that was nearer than we were takes over at once.
    respond west "$(entry 10.8.0.0/16 16; entry 10.9.0.0/16 16; entry 0.0.0.0/0 9)"
    await_gateways 'default 10.0.1.2' '10.8.0.0/16 10.0.2.2' '10.9.0.0/16 10.0.2.2'
    hears west '10.9.0.0/16 metric 4'
    hears east '0.0.0.0/0 metric 10'
    announce east 0.0.0.0/0 5

    announce east 10.9.0.0/16 16
    await_gateways 'default 10.0.2.2' '10.8.0.0/16 10.0.2.2'
    hears west '10.9.0.0/16 metric 16'

    # A next hop counts only if it is a host on the link. If that is the router, there is no route.
    respond east "$(
        entry 0.0.0.0/0 1 10.0.2.9
        entry 10.1.0.0/16 1 10.0.1.9
        entry 10.2.0.0/16 1 10.0.2.255
        entry 10.8.0.0/16 1 10.0.2.1
    )"
    await_gateways 'default 10.0.2.9' '10.1.0.0/16 10.0.2.2' '10.2.0.0/16 10.0.2.2'
    stop_router
}

test_our_address_on_another_interface_as_next_hop_means_the_sender() {
    ip address add 10.4.4.4/32 dev lo
    make_network
    start_router <<<"$QUIET"
    respond east "$(entry 10.8.0.0/16 1 10.0.1.1; entry 10.9.0.0/16 1 10.4.4.4)"
    await_gateways '10.8.0.0/16 10.0.2.2' '10.9.0.0/16 10.0.2.2'
}

test_only_a_runner_up_that_cannot_loop_takes_over() {
    add_neighbour north 3
    make_network
    start_router <<<"$QUIET"
    respond west "$(entry 10.1.0.0/16 2; entry 10.2.0.0/16 2; entry 10.3.0.0/16 2; entry 10.4.0.0/16 9)"
    hears north '10.4.0.0/16 metric 10'
    # Ours is 3. So east is beyond us, level with us, nearer, and nearer only until west improves.
    # Its way to our own subnet can only be through us.
    respond east "$(entry 10.1.0.0/16 5; entry 10.2.0.0/16 3; entry 10.3.0.0/16 2; entry 10.4.0.0/16 9
        entry 10.0.1.0/24 3; entry 10.5.0.0/16 1)"
    hears north '10.5.0.0/16 metric 2'
    announce west 10.4.0.0/16 1
    hears north '10.4.0.0/16 metric 2'

    forget north
    on west ip link set eth1 down
    wait_until entries_are north '10.0.1.0/24 metric 16' '10.1.0.0/16 metric 16' '10.2.0.0/16 metric 16' \
        '10.3.0.0/16 metric 3' '10.4.0.0/16 metric 16'
    await_gateways '10.3.0.0/16 10.0.2.2' '10.5.0.0/16 10.0.2.2'
    announce east 10.1.0.0/16 5
    hears north '10.1.0.0/16 metric 6'
    stop_router
}

test_a_runner_up_that_has_been_silent_for_half_the_timeout_does_not_take_over() {
    make_network
    start_router <<<"$QUIET"
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'
    respond east "$(entry 10.9.0.0/16 1; entry 10.8.0.0/16 1)"
    hears west '10.8.0.0/16 metric 2'

    # East's offers keep their hour, however slow the machine. A third route tells that a second has passed.
    reload <<<"dwords $HOUR 1000 $HOUR 50 0 3"
    announce west 10.7.0.0/16 1
    await_line router.log '10.7.0.0/16 timed out'
    reload <<<"dwords $HOUR 1900 $HOUR 50 0 3"
    announce west 10.9.0.0/16 16
    hears east '10.9.0.0/16 metric 16'
    await_gateways '10.8.0.0/16 10.0.2.2'
    not heard west '10.9.0.0/16 metric 2'
}

test_a_withdrawal_keeps_its_tag() {
    make_network
    start_router <<<"dwords 100 $HOUR $HOUR 50 0 3"
    announce west 10.9.0.0/16 1 0.0.0.0 77
    hears east '10.9.0.0/16 metric 2 tag 77'
    PORT=4000 request west "$(entry 10.9.0.0/16 0)"
    hears west '10.9.0.0/16 metric 2 tag 77'
    announce west 10.9.0.0/16 16
    wait_until heard_often east 3 '10.9.0.0/16 metric 16.*'
    not heard east '10.9.0.0/16 metric 16'
}

test_the_log_gives_the_true_cause_for_ripv1_and_for_authentication_that_we_cannot_check() {
    local route full
    make_network
    start_router <<<"$QUIET"
    route=$(entry 10.9.0.0/16 1)
    full=$(for _ in {1..25}; do printf %s "$route"; done)
    TO=10.0.1.255 send west "02010000$route"
    send west "$(signed 1 sesame 1 "$route"; signed 1 sesame 1 "$full$full"; echo "02020000ffff0009$(secret x)00"
        echo "02010000${route}00")"
    announce west 10.8.0.0/16 1
    hears east '10.8.0.0/16 metric 2'
    sed -n 's/^rip: dropped a packet from 10.0.1.2: //p' router.log | must_equal - \
        'it is RIPv1, and this router speaks only RIPv2' \
        'it has cryptographic authentication, and no key is set here' \
        'it has cryptographic authentication, and no key is set here' \
        'its authentication is of an unknown type' \
        'it is RIPv1, and this router speaks only RIPv2'
}

test_equal_paths_are_joined_up_to_the_limit_and_leave_one_at_a_time() {
    add_neighbour north 3
    make_network
    start_router <<<"$QUIET_WORDS"$'\nmultipath 2'
    announce west 10.9.0.0/16 2
    announce east 10.9.0.0/16 2
    await_gateways '10.9.0.0/16 10.0.1.2 10.0.2.2'
    # Every path's link hears it poisoned.
    hears east '10.9.0.0/16 metric 16'
    hears north '10.9.0.0/16 metric 3'
    respond north "$(entry 10.9.0.0/16 2; entry 10.8.0.0/16 1)"
    await_gateways '10.8.0.0/16 10.0.3.2' '10.9.0.0/16 10.0.1.2 10.0.2.2'

    announce west 10.9.0.0/16 16
    await_gateways '10.8.0.0/16 10.0.3.2' '10.9.0.0/16 10.0.2.2 10.0.3.2'
    hears west '10.9.0.0/16 metric 3'
    on north ip link set eth3 down
    await_gateways '10.9.0.0/16 10.0.2.2'
    announce west 10.9.0.0/16 2
    await_gateways '10.9.0.0/16 10.0.1.2 10.0.2.2'
    announce west 10.9.0.0/16 1
    await_gateways '10.9.0.0/16 10.0.1.2'
    stop_router
}

test_bad_packets_and_entries_are_dropped_and_the_rest_is_kept() {
    local good many reason
    make_network
    on west ip address add 10.5.5.5/32 dev eth1
    start_router <<<"$QUIET"
    good=$(entry 10.66.0.0/16 1)
    many=$(for _ in {1..26}; do printf %s "$good"; done)

    send west "$(printf '%s\n' '' 02 02020000 "02020000${good}00" "02020000$many" "02020000$many$many$many" \
        "02000000$good" "02010000$good" "03020000$good" "02020000$(password sesame)$good")"
    PORT=521 respond west "$good"
    FROM=10.5.5.5 respond west "$good"
    respond west "$(
        entry 10.66.0.0/16 0
        entry 10.66.0.0/16 17
        entry 10.66.0.0/16 0xFFFFFFFF
        entry 10.66.0.1/16 1
        entry 127.0.0.0/8 1
        entry 0.1.0.0/16 1
        entry 224.0.0.0/24 1
        entry 255.255.255.255/32 1
        printf '%s' 00020000 0a420000 ffff00ff 00000000 00000001 "000a${good:4}"
        password sesame
        # These have no mask.
        entry 10.3.4.0/0 1
        entry 10.3.5.6/0 1
        entry 172.16.0.0/0 1
    )"
    await_gateways '10.3.4.0/24 10.0.1.2' '10.3.5.6 10.0.1.2' '172.16.0.0/16 10.0.1.2'
    hears east '172.16.0.0/16 metric 2'
    (($(grep -c '^rip: dropped a packet from' router.log) == 12))
    (($(grep -c '^rip: ignored the entry' router.log) == 11))
    for reason in 'its size' 'older than RIPv2' 'neither a request' 'no password is set' 'not from port 520' \
        'not on that interface' 'metric is not' 'no unicast network' 'has a hole' 'family is not IP'; do
        must_contain router.log "$reason"
    done

    send west "$(printf '02\n%.0s' {1..100})"
    announce west 172.16.0.0/16 5
    hears east '172.16.0.0/16 metric 6'
    (($(grep -c '^rip: \(dropped\|ignored\)' router.log) == 30))
}

test_a_silent_neighbours_route_times_out_and_is_held_at_16_for_the_garbage_time() {
    local started
    make_network
    start_router <<<'dwords 100 1500 1500 50 0 3'
    announce west 10.9.0.0/16 5
    hears east '10.9.0.0/16 metric 6'
    sleep 0.3 # hearing it again must start the timeout afresh

    # Only lower bounds are held: a busy machine makes everything late.
    started=${EPOCHREALTIME//[.,]/}
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'
    forget east
    hears east '10.9.0.0/16 metric 16'
    ((${EPOCHREALTIME//[.,]/} - started >= 1450000))
    must_contain router.log '10.9.0.0/16 timed out'
    await_gateways

    # Regular updates repeat the bad news, and in the end leave it out.
    wait_until heard_often east 3 '10.9.0.0/16 metric 16'
    wait_until regular_updates_leave_out 10.9.0.0/16
    ((${EPOCHREALTIME//[.,]/} - started >= 2950000))
    stop_router
}

# Whether east has heard two regular updates since it last heard of the prefix.
regular_updates_leave_out() {
    awk -v prefix="$1" '$1 == prefix { n = 0 } $1 == "10.0.1.0/24" { n++ } END { exit n < 2 }' east.log
}

test_a_long_table_crosses_in_full_packets() {
    local count=1000
    make_network
    start_router <<<"$QUIET"
    send west "$(long_table "$count" 1)"
    wait_until heard_often east "$count" '11\..*/24 metric 2'
    wait_until has_kernel_routes "$count"

    forget east
    request_table east
    wait_until heard_often east "$count" '11\..*/24 metric 2'
    wait_until heard_often east $((count / 25)) 'response .* to 10.0.2.2:520 .* entries 25 .*'

    forget east
    on west ip link set eth1 down
    wait_until heard_often east "$count" '11\..*/24 metric 16'
    await_gateways
    stop_router
}

has_kernel_routes() {
    (($(gateways | wc -l) == $1))
}

test_a_static_route_that_is_preferred_less_gives_way_to_rip_and_comes_back() {
    make_network
    start_router <<<"$QUIET"$'\nroute 10.9.0.0/16 via 10.0.2.7 preference 200'
    hears west '10.9.0.0/16 metric 1'
    announce west 10.9.0.0/16 3
    await_gateways '10.9.0.0/16 10.0.1.2'
    hears east '10.9.0.0/16 metric 4'
    announce west 10.9.0.0/16 16
    await_gateways '10.9.0.0/16 10.0.2.7'
    stop_router
}
