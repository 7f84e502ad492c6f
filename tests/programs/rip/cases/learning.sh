# shellcheck shell=bash
# What the router believes, seen in the kernel's table and in what it passes on.

test_routes_are_learned_passed_on_poisoned_and_replaced() {
    make_network
    start_router <<<"$QUIET"

    respond west "$(entry 10.9.0.0/16 3 0.0.0.0 77; entry 0.0.0.0/0 1; entry 10.8.0.0/16 14; entry 10.7.0.0/16 15)"
    routes_become 'default 10.0.1.2' '10.8.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.1.2'
    hears east '10.9.0.0/16 metric 4 tag 77'
    hears east '10.8.0.0/16 metric 15'
    hears west '10.9.0.0/16 metric 16 tag 77'
    not heard west '10.9.0.0/16 metric 4.*'

    # Only a better route unseats one, and none unseats a connected subnet.
    forget west
    respond east "$(entry 10.0.1.0/24 1; entry 10.9.0.0/16 3; entry 0.0.0.0/0 5; entry 10.8.0.0/16 2)"
    routes_become 'default 10.0.1.2' '10.8.0.0/16 10.0.2.2' '10.9.0.0/16 10.0.1.2'
    hears west '10.8.0.0/16 metric 3'
    not heard west '10.9.0.0/16 .*' # a triggered update has only what changed

    # Bad news is believed, and the runner-up takes over without being heard again.
    respond west "$(entry 10.8.0.0/16 16; entry 10.9.0.0/16 16; entry 0.0.0.0/0 9)"
    routes_become 'default 10.0.2.2' '10.8.0.0/16 10.0.2.2' '10.9.0.0/16 10.0.2.2'
    hears west '10.9.0.0/16 metric 4'

    announce east 10.9.0.0/16 16
    routes_become 'default 10.0.2.2' '10.8.0.0/16 10.0.2.2'
    hears west '10.9.0.0/16 metric 16'

    # A next hop counts only if it is a host on the link, and is not the router itself.
    respond east "$(
        entry 0.0.0.0/0 1 10.0.2.9
        entry 10.1.0.0/16 1 10.0.1.9
        entry 10.2.0.0/16 1 10.0.2.255
        entry 10.8.0.0/16 1 10.0.2.1
    )"
    routes_become 'default 10.0.2.9' '10.1.0.0/16 10.0.2.2' '10.2.0.0/16 10.0.2.2'
    stop_router
}

test_bad_packets_and_entries_are_dropped_and_the_rest_is_kept() {
    local good many reason
    make_network
    on west ip address add 10.5.5.5/32 dev eth0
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
    routes_become '10.3.4.0/24 10.0.1.2' '10.3.5.6 10.0.1.2' '172.16.0.0/16 10.0.1.2'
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
    routes_become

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
    send west "$(awk -v count="$count" 'BEGIN {
        for (i = 0; i < count; i++)
            printf "%s000200000b%04x00ffffff000000000000000001%s", i % 25 ? "" : "02020000", i, i % 25 == 24 ? "\n" : ""
    }')"
    wait_until heard_often east "$count" '11\..*/24 metric 2'
    wait_until has_kernel_routes "$count"

    forget east
    request_table east
    wait_until heard_often east "$count" '11\..*/24 metric 2'
    wait_until heard_often east $((count / 25)) 'response .* to 10.0.2.2:520 .* entries 25 .*'

    forget east
    on west ip link set eth0 down
    wait_until heard_often east "$count" '11\..*/24 metric 16'
    routes_become
    stop_router
}

has_kernel_routes() {
    (($(kernel_routes | wc -l) == $1))
}
