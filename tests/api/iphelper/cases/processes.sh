# shellcheck shell=bash
# Several processes of one run, and the run's end.

# Starts a run with the client "a", and the client "b" beside it. Arguments are rtm-run's options.
launch_two() {
    launch a --all "$@"
    answers a threads 0 1
    launch_beside b
}

test_a_process_sees_anothers_change_when_the_call_has_returned() {
    local metric row
    prepare_ip_helper
    row="192.0.2.0/24 $ETH0 10.0.1.2"
    launch_two
    tell b listen
    for metric in {1..10}; do
        tell a "create $row $metric"
        answers b "get $row" 0 "$row $metric netmgmt"
        tell b "delete $row"
        answers a "get $row" NOT_FOUND
    done
    await_line b.log "added route $row 10 netmgmt"
    tell b "create $row 5" "set-link $ETH0 4 metric 30" cancel
    finish b
    answers a 'old-best 192.0.2.1' 0 "$row 35 netmgmt"
    answers a "adapter $ETH0" 0 'metrics 30 0'
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 35'
}

test_forwarding_is_on_until_the_last_process_that_enabled_it_has_gone() {
    prepare_ip_helper
    launch_two --allow forwarding
    answers a enable-router IO_PENDING
    must_equal /proc/sys/net/ipv4/ip_forward 1
    answers b enable-router IO_PENDING
    tell a unenable-router
    must_equal /proc/sys/net/ipv4/ip_forward 1
    finish b
    wait_until must_equal /proc/sys/net/ipv4/ip_forward 0
}

test_a_caller_and_a_listener_outlive_rtm_run() {
    prepare_ip_helper
    launch a
    tell a listen
    echo "churn 192.0.2.0/24 $ETH0 10.0.1.2 5" >a.in
    await_line a.log 'deleted route 192.0.2.0/24'
    kill -KILL "${RUN[a]}"
    hear a
    [[ $REPLY == "${ERRORS[ACCESS_DENIED]}" ]] || die "the call that lost rtm-run returned $REPLY"
    answers a "create 172.16.0.0/16 $ETH0 10.0.1.2 5" ACCESS_DENIED
    answers a 'old-best 10.0.2.9' 0 "10.0.2.0/24 $ETH1 10.0.2.1 25 local"
    ip route add 172.17.0.0/16 via 10.0.1.2
    await_line a.log 'added route 172.17.0.0/16'
    tell a cancel
}

test_a_process_that_was_there_first_finds_each_new_run() {
    local run
    prepare_ip_helper
    launch_beside a
    answers a "create 192.0.2.0/24 $ETH0 10.0.1.2 5" ACCESS_DENIED
    for run in first second; do
        launch $run --all
        answers $run threads 0 1
        tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
        kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 5'
        finish $run
        answers a "get 192.0.2.0/24 $ETH0 10.0.1.2" NOT_FOUND
    done
}

# Counts the FIFOs of the channel that the client NAME has open.
count_connections() {
    local process
    for process in $(processes_of "$1"); do
        readlink "/proc/$process"/fd/* || true
    done | grep -Ec '\.(up|down)( \(deleted\))?$' || true
}

test_a_program_that_asks_for_no_routes_has_no_thread_and_no_connection() {
    prepare_ip_helper
    launch a
    tell a other-business
    grep -qF "$BUILD/$ARCH/iphlpapi.dll" "/proc/$(processes_of a | tail -1)/maps"
    answers a threads 0 1
    (($(count_connections a) == 0))
    answers a 'best-interface 10.0.1.2' 0 "$ETH0"
    (($(count_connections a) > 0))
    has_no_thread_but_the_watchdog a
}
