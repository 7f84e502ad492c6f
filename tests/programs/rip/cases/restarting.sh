# shellcheck shell=bash
# What must hold from one run of the router to the next.

test_a_graceful_restart_uses_and_poisons_nothing_until_it_has_listened() {
    make_network
    start_router <<<"$QUIET_WORDS"$'\ngraceful-restart 3s'
    # The worse way is heard first. The better is given when the router asks again.
    announce east 10.9.0.0/16 5
    wait_until heard_often west 2 'request .*'
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'
    grep -E '10.9.0.0|is over' router.log | must_equal - 'rip: the graceful restart is over' \
        'rip: 10.9.0.0/16 via 10.0.1.2, metric 2'
    not heard east '10.9.0.0/16 metric 16'

    # A link that is really lost is still withdrawn.
    ip link delete eth1
    hears east '10.9.0.0/16 metric 16'
}

test_sequence_numbers_go_on_after_a_kill_though_the_clock_is_behind() {
    local before
    make_network
    # As a run in the year 2097 would have left it.
    printf '\x00\x00\x00\xf0\x00\x00\x00\x00' >"$WINEPREFIX/drive_c/ProgramData/rip.sequence"
    start_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame'
    (($(sed -n 's/^key.* //p' west.log | head -n 1) >= 0xf0000000))
    kill -KILL "$("$BUILD/native/rtmctl" status | awk '$3 == "rtmhost.exe" { print $1 }')"
    wait "$ROUTER" || true
    before=$(grep -c '^key' west.log)
    launch_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame'
    wait_until heard_often west $((before + 2)) 'key .*'
    sed -n 's/^key.* //p' west.log | sort --check --numeric-sort --unique
}

passes_on_after_an_interface_came_and_went() {
    tell router 'add 77'
    tell router 'delete 77'
    heard east '10.9.0.0/16 metric 2'
}

test_interfaces_that_come_and_go_without_rip_do_not_pause_a_graceful_router() {
    make_network
    start_manager
    tell router "start $HOUR $HOUR $HOUR 50 0 0 0 0 0 0 0 0 5 50"
    manage_link 1
    manage_link 2
    tell router complete
    await_line router.log 'the graceful restart is over'
    passes_on_after_an_interface_came_and_went || announce west 10.9.0.0/16 1
    wait_until passes_on_after_an_interface_came_and_went
}

# The route through west is kept, and west stays silent.
holds_back_until_the_wait_ends() {
    local settings=$'log routes\ngraceful-restart 100ms\ninterface eth1\nkey 1 md5 sesame'
    # shellcheck disable=SC2034 # launch_router reads it
    local RUN_OPTIONS=(--import --keep 600)
    start_router <<<"$settings"
    send west "$(signed 1 sesame 50 "$(entry 10.8.0.0/16 1)")"
    await_gateways '10.8.0.0/16 10.0.1.2'
    kill -TERM "$ROUTER"
    wait "$ROUTER"
    forget router
    ip route add 10.8.0.0/16 dev eth2 metric 4294967290
    ip route add 10.8.0.0/16 dev eth2 metric 4294967291
    launch_router <<<$'update 2s\n'"$settings"
    await_line router.log 'the graceful restart is over'
    respond east "$(entry 10.8.0.0/16 5; entry 10.9.0.0/16 1)"
    await_line router.log '10.9.0.0/16 via 10.0.2.2'
    not grep '10.8.0.0/16 via' router.log
    await_line router.log '10.8.0.0/16 via 10.0.2.2'
    wait_until leads_east 10.8.0.1
}

leads_east() {
    ip route get "$1" | grep -q 'via 10.0.2.2'
}

test_a_route_that_was_held_back_is_chosen_when_the_wait_ends() {
    make_network
    holds_back_until_the_wait_ends
}

test_a_route_is_held_back_though_our_ip_helper_lists_no_kept_route() {
    make_network
    use_ip_helper
    holds_back_until_the_wait_ends
}
