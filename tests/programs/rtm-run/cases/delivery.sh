# shellcheck shell=bash
# A slow, dead or deceived rtm-run, and what clients can see of the mirror.

# Has the puppet make far more changes than the FIFO and the outbox hold, while nobody reads.
overflow() {
    kill -STOP "${RUN[a]}"
    tell a "flood 1000 100000 0" "drain 1000 100000"
}

test_wire_slow_delivery_loses_nothing_and_blocks_nobody() {
    local hosts=(11.0.{1,2}.{0..255}" via 10.0.2.2 dev eth1")
    prepare
    launch a
    [[ $ARCH != sanitize ]] || tell a starve-registration
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1" "add 10."{1,2,3}".0.0/16 0"
    await_routes 10.{1,2,3}".0.0/16 via 10.0.1.2 dev eth0"
    record_events
    overflow
    tell a "add 10.2.0.0/16 1" "add 10.4.0.0/16 0" "flood 256 512 1"
    for _ in {1..50}; do
        tell a "add 10.5.0.0/16 0" "delete 10.5.0.0/16"
    done
    [[ $ARCH != sanitize ]] || tell a starve
    tell a "delete 10.3.0.0/16"
    kill -CONT "${RUN[a]}"
    await_routes "${hosts[@]}" 10.{1,4}".0.0/16 via 10.0.1.2 dev eth0" "10.2.0.0/16 via 10.0.2.2 dev eth1"
    wait_until mark_events
    not grep '10\.[15]\.0\.0/16' events.log
    finish a
    routes_are
}

test_wire_opens_and_ends_though_rtm_run_is_stopped_or_dead() {
    prepare
    RTM_DEBUG=err+rtm launch a --dry-run
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 10.1.0.0/16 0"
    await_line a.log "add 10.1.0.0/16"

    # Tables come and go in their handshakes, and the one that stays still gets through.
    kill -STOP "${RUN[a]}"
    for _ in {1..3}; do
        tell a "as 6 14" leave
    done
    tell a "as 6 14" "add 2001:db8::/32 - $BLACKHOLE" "as 4 14"
    kill -CONT "${RUN[a]}"
    await_line a.log "add blackhole 2001:db8::/32"

    overflow
    tell a leave "as 4 14" "hop 0 10.0.1.2 $ETH0" "flood 0 100000 0"
    kill -KILL "${RUN[a]}"
    must_end_with a 137
    await_line a.log "no rtm-run listens"
    tell a "flood 100000 100000 0" leave "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE" leave
}

test_dll_unloads_and_a_bad_message_costs_only_its_senders_routes() {
    local channel
    prepare
    "$RTM_RUN" "$BUILD/$ARCH/unloader.exe" >unloader.log
    must_equal unloader.log unloaded

    launch a
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    channel=$(echo /tmp/rtm-run.*)
    [[ $(stat -c %a "$channel") == 700 ]]
    join_by_hand
    send_blackhole 2
    await_routes "blackhole 10."{1,2}.0.0/16
    wire 'route("10.3.0.0/33")' >&"$UP"
    await_routes "blackhole 10.1.0.0/16"
    must_contain a.log "it sent a bad prefix"
    finish a
    [[ ! -e $channel ]]
}

if [[ -n ${SOAK:-} ]]; then
    test_conformance_suite_cannot_tell_that_it_is_mirrored() {
        start_wine
        "$RTM_RUN" --dry-run "$BUILD/$ARCH/conformance.exe" >conformance.log
        must_contain conformance.log "add 10."
        must_contain conformance.log " passed, 0 failed"
    }
fi

# So many routes are deleted in several passes.
launch_with_large_table() {
    launch "$1"
    tell "$1" "as 4 14" "hop 0 10.0.1.2 $ETH0" "flood 0 20000 0"
    wait_until json_holds status '.installed == 20000'
}

test_native_a_large_table_goes_whole_at_its_runs_end_and_after_a_kill() {
    prepare
    launch_with_large_table ended
    finish ended
    has_no_trace_of_a_run
    launch_with_large_table killed
    kill -KILL "${RUN[killed]}"
    must_end_with killed 137
    WINE=true "$RTM_RUN" nothing 2>next.log
    must_contain next.log "removed 20000 routes that a killed rtm-run left"
    has_no_trace_of_a_run
}
