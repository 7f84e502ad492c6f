# shellcheck shell=bash
# Routes that outlast their process and their run.

stop() {
    kill -TERM "${RUN[$1]}"
    must_end_with "$1" "${2:-0}"
}

has_no_trace_of_a_run() {
    { kernel_routes -4 table all && kernel_routes -6 table all; } | not grep 'proto 1[67][0-9]'
}

test_a_ping_through_a_router_loses_nothing_across_a_restart_or_a_kill() {
    start_router() {
        start "$1" "$RTM_RUN" --keep 600 "$BUILD/$ARCH/rtmhost.exe" --config router.conf
        wait_until eval "'$RTMCTL' show 192.0.2.0/24 | grep 'rtmhost.exe.*installed'"
    }
    prepare
    add_link eth2 40 client 10.0.3.1/24
    on client ip route add default via 10.0.3.1
    on peer ip route add 10.0.3.0/24 via 10.0.1.1
    echo "route 192.0.2.0/24 via 10.0.1.2" >router.conf
    not on client ping -c1 -W1 192.0.2.1
    start_router first
    record_events
    start_pinging client 192.0.2.1

    stop first
    await_more_pings
    start_router second
    await_more_pings
    kill -KILL "${RUN[second]}"
    must_end_with second 137
    await_more_pings
    # The rtmhost of the second run is still there.
    must_fail "$RTM_RUN" --keep 600 "$BUILD/$ARCH/rtmhost.exe" --config router.conf
    must_contain failure 'again with --stop added'
    wine "$BUILD/$ARCH/rtmhost.exe" --config router.conf --stop
    await_more_pings
    start_router third
    await_more_pings
    stop_pinging
    wait_until mark_events
    not grep 192.0.2.0 events.log
}

test_wire_kept_routes_are_adopted_changed_where_they_differ_and_then_expire() {
    local first="via 10.0.1.2 dev eth0" second="via 10.0.2.2 dev eth1"
    local same=("10.1.0.0/16 $first" "10.2.0.0/16 nexthop $first nexthop via 10.9.9.9 dev eth1 onlink"
        "2001:db8::/48 nexthop via fe80::2 dev eth0 nexthop via fd00:2::2 dev eth1" "blackhole 2001:db9::/32")
    local again
    prepare
    again=("as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fd00:2::2 0" "add 2001:db8::/48 0,1" "add 2001:db9::/32 - $BLACKHOLE"
        "as 4 14" "hop 0 10.0.1.2 0" "hop 1 10.0.2.2 $ETH1" "hop 2 10.9.9.9 $ETH1" "add 10.1.0.0/16 0" "add 10.2.0.0/16 0,2")
    # Another run has the first number, so it shows that the kept routes keep theirs.
    launch other
    tell other "as 4 14"
    launch a --keep 600
    tell a "${again[@]}" "add 10."{3,4,5}".0.0/16 0" "as 4 20" "add 10.1.0.0/16 - $BLACKHOLE" "as 4 14" "delete 10.5.0.0/16"
    kept_are() {
        wait_until eval "PROTOCOL=161 routes | sed 's/ metric 4278190081//' | must_equal_in_any_order - ${*@Q}"
    }
    kept_are "${same[@]}" 10.{3,4}".0.0/16 $first"
    WINE=true must_exit 125 "$RTM_RUN" --keep 1 nothing
    must_contain failure "with --keep is running for the Wine prefix $WINEPREFIX and table 254 already"
    finish other
    record_events
    if [[ $ARCH == sanitize ]]; then
        stop a 130
    else
        tell a be-tidy
        stop a
    fi

    # Neither a plain run of this prefix touches them, nor one that keeps another prefix's or table's.
    WINE=true "$RTM_RUN" nothing
    WINE=true "$RTM_RUN" --keep 0 --table 7 nothing
    WINE=true WINEPREFIX=/tmp/other "$RTM_RUN" --keep 0 nothing
    launch b --keep 600
    tell b "${again[@]}" "add 10.3.0.0/16 1"
    kept_are "${same[@]}" "10.3.0.0/16 $second" "10.4.0.0/16 $first"
    must_contain b.log "adopted 6 kept routes"
    wait_until mark_events
    grep 'proto 161' events.log | must_equal - "10.3.0.0/16 $second proto 161 metric 4278190081 "
    kill -KILL "${RUN[b]}"
    must_end_with b 137

    launch c --keep 2
    tell c "${again[@]}"
    kept_are "${same[@]}"
    tell c leave "as 6 14" leave
    finish c
    has_no_trace_of_a_run
}

test_native_kept_routes_move_to_a_new_metric_and_go_for_good_when_flushed() {
    prepare
    launch a --keep 600 --metric 7
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE" "as 6 14" "hop 0 fe80::2 $ETH0" "add 2001:db8::/48 0"
    await_routes "blackhole 10.1.0.0/16 metric 7" "2001:db8::/48 via fe80::2 dev eth0 metric 7"
    # A program that removes all it does not know, as a network manager may, takes the marker too.
    ip route flush table $((0x72746d))
    finish a
    WINE=true "$RTM_RUN" --keep 600 nothing
    routes_are "blackhole 10.1.0.0/16 metric 7" "2001:db8::/48 via fe80::2 dev eth0 metric 7"

    record_events
    WINE=true "$RTM_RUN" --keep 600 --metric 9 --source fd00:1::1 nothing
    routes_are "blackhole 10.1.0.0/16 metric 9" "2001:db8::/48 via fe80::2 dev eth0 src fd00:1::1 metric 9"
    wait_until mark_events
    [[ $(grep -m1 10.1.0.0 events.log) != Deleted* ]]

    "$RTM_RUN" --flush --table 7 2>flush.log
    must_contain flush.log "removed 0 routes"
    "$RTM_RUN" --flush 2>flush.log
    must_contain flush.log "removed 2 routes"
    has_no_trace_of_a_run
}

test_native_routes_of_a_process_that_dies_get_the_grace() {
    local channel
    prepare
    launch a --keep 3 --import
    tell a "as 4 20" "add 10.1.0.0/16 - $DISCARD"
    channel=RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*)
    launch_beside b "$channel"
    launch_beside c "$channel"
    tell b "as 4 14" "add 10."{1,2,3}".0.0/16 - $BLACKHOLE"
    tell c "as 4 14" "hop 0 10.0.1.2 $ETH0"
    await_routes "blackhole 10."{1,2,3}.0.0/16
    record_events
    echo "exit 1" >b.in
    must_end_with b 1
    # It has come back, if with a worse metric.
    tell c "add 10.2.0.0/16 - $BLACKHOLE 1 5" "add 10.3.0.0/16 0 0 1 5"
    await_routes "blackhole 10."{1,2}.0.0/16 "10.3.0.0/16 via 10.0.1.2 dev eth0"
    await_routes "unreachable 10.1.0.0/16" "blackhole 10.2.0.0/16" "10.3.0.0/16 via 10.0.1.2 dev eth0"
    wait_until mark_events
    not grep -E 'Deleted.*proto 160|10\.2\.0\.0' events.log
}

test_native_what_befell_kept_routes_between_two_runs_is_heeded() {
    local route="via 10.0.1.2 dev eth0"
    prepare
    launch a --keep 600
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1" "add 10.1.0.0/16 0,1" "add 10.2.0.0/16 0"
    wait_until count_is -4 2
    finish a
    ip -batch - <<<$'link set eth1 down\nroute prepend unreachable 10.2.0.0/16 metric 4278190080'
    launch b --keep 600
    tell b "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 10.1.0.0/16 0" "add 10."{2,3}".0.0/16 - $BLACKHOLE"
    wait_until eval "routes | grep 10.3.0.0"
    ip route delete unreachable 10.2.0.0/16 proto boot
    # The path that was dead must not come back with its link.
    ip link set eth1 up
    await_routes "10.1.0.0/16 $route" "blackhole 10."{2,3}.0.0/16
}
