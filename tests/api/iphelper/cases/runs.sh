# shellcheck shell=bash
# Which run a process takes, and what it does without one.

# Starts a run that is not for the whole prefix, with a row by which it can be told.
launch_marked() {
    launch "$1"
    tell "$1" "create $2 $ETH0 10.0.1.2 5"
}

# Holds that the client NAME is in the run that made PREFIX. In any other that is the kernel's row.
is_in_run_of() {
    tell "$1" "set $2 $ETH0 10.0.1.2 $((6 + RANDOM))"
}

test_a_process_takes_its_own_run_or_else_the_oldest_that_lives() {
    local number
    prepare_ip_helper
    for number in 1 2 3 4; do
        launch_marked "run$number" "172.16.$number.0/24"
    done
    launch_beside a
    for number in 1 2 3; do
        is_in_run_of a "172.16.$number.0/24"
        is_in_run_of run4 172.16.4.0/24
        kill -KILL "${RUN[run$number]}"
        wait_until has_ended "${RUN[run$number]}"
    done
}

test_a_listener_is_in_the_run_that_its_process_had_already() {
    prepare_ip_helper
    launch_marked first 172.16.1.0/24
    launch_beside a
    is_in_run_of a 172.16.1.0/24
    launch second --all
    answers second threads 0 1
    # Only the row's own run knows of a row that the kernel does not have.
    tell a listen "create 172.16.1.0/24 $ETH1 10.0.2.2 90000"
    await_line a.log "added route 172.16.1.0/24 $ETH1 10.0.2.2 90000 netmgmt"
}

test_without_rtm_run_a_listener_hears_only_of_what_has_changed() {
    prepare_ip_helper
    ip route add 172.17.0.0/16 via 10.0.1.2
    launch_beside a
    tell a listen
    answers a 'request routes' IO_PENDING
    ip route add 2001:db8::/32 via fd00:1::2 metric 26
    await_line a.log "added route 2001:db8::/32 $ETH0 fd00:1::2 38 netmgmt"
    answers a poll IO_INCOMPLETE
    ip route delete 172.17.0.0/16
    await_line a.log "deleted route 172.17.0.0/16 $ETH0 10.0.1.2 25 netmgmt"
    wait_until answers a poll 0
    not grep 'added route 1' a.log
    tell a cancel
    wait_until answers a threads 0 1
}

test_a_listener_follows_its_process_into_each_new_run() {
    local run
    prepare_ip_helper
    launch_beside a
    tell a listen
    for run in 1 2; do
        launch "run$run" --all
        tell "run$run" "create 172.16.$run.0/24 $ETH0 10.0.1.2 5"
        # Once its two connections are there, it must hear of a row that the kernel does not have.
        wait_until has_both_connections a
        answers a 'request routes' IO_PENDING
        tell "run$run" "create 172.16.$run.0/24 $ETH1 10.0.2.2 9"
        await_line a.log "added route 172.16.$run.0/24 $ETH1 10.0.2.2 9 netmgmt"
        wait_until answers a poll 0
        finish "run$run"
        wait_until not has_both_connections a
    done
}

test_a_listener_hears_that_the_rows_go_with_their_run() {
    prepare_ip_helper
    launch run --all
    tell run "create 172.16.0.0/16 $ETH0 10.0.1.2 5" "create 172.16.0.0/16 $ETH1 10.0.2.2 9"
    launch_beside a
    tell a listen
    answers a 'request routes' IO_PENDING
    finish run
    wait_until answers a poll 0
    ip route add 172.17.0.0/16 via 10.0.1.2
    await_line a.log 'added route 172.17.0.0/16'
    grep -F 172.16.0.0 a.log | tr -d '\r' | must_equal - "deleted route 172.16.0.0/16 $ETH0 10.0.1.2 5 netmgmt" \
        "deleted route 172.16.0.0/16 $ETH1 10.0.2.2 9 netmgmt"
}

has_both_connections() {
    (($(count_connections "$1") == 4))
}

# That one ends by itself, some seconds after the last call.
has_no_thread_but_the_watchdog() {
    order "$1" threads
    [[ $REPLY == '0;'[12] ]]
}

test_the_last_cancel_ends_the_threads_and_the_second_connection() {
    prepare_ip_helper
    launch a
    tell a listen
    has_both_connections a
    tell a cancel
    wait_until has_no_thread_but_the_watchdog a
    (($(count_connections a) == 2))
}

test_without_rtm_run_a_link_that_was_made_again_has_its_new_index() {
    local index
    prepare_ip_helper
    launch_beside a
    answers a 'best-interface 10.0.2.2' 0 "$ETH1"
    ip link delete eth1
    connect . eth1 10.0.2.1/24 peer eth1 -
    index=$(</sys/class/net/eth1/ifindex)
    answers a 'old-best 10.0.2.2' 0 "10.0.2.0/24 $index 10.0.2.1 25 local"
    answers a "link $ETH1 4" FILE_NOT_FOUND
}

test_neither_proc_nor_the_run_needs_a_z_drive() {
    prepare_ip_helper
    rm "$WINEPREFIX/dosdevices/z:"
    cd "$WINEPREFIX/drive_c" || return
    cp "$PUPPET" client.exe
    PUPPET='C:\client.exe'
    launch_beside a
    answers a 'old-best 10.0.2.2' 0 "10.0.2.0/24 $ETH1 10.0.2.1 25 local"
    launch_marked b 172.16.1.0/24
    is_in_run_of a 172.16.1.0/24
}

test_an_adapter_has_the_gateways_of_all_its_default_routes_and_of_no_other() {
    local name
    prepare_ip_helper
    ip -batch - <<-END
		route add 172.16.0.0/16 via 10.0.1.9
		route add default via 10.0.1.3 metric 30
		route add default via 10.0.1.4 metric 20
		route add default via 10.0.1.2 metric 40
		route add 0.0.0.0/1 via 10.0.2.2
	END
    launch_beside a
    for name in a b; do
        answers $name "adapter $ETH0" 0 'metrics 0 0' {,old\ }'gateway 10.0.1.'{2,3,4}
        answers $name "adapter $ETH1" 0 'metrics 0 0'
        order $name "adapter $ETH0"
        echo "$REPLY" | must_contain - ';gateway 10.0.1.4;gateway 10.0.1.3;gateway 10.0.1.2;old gateway 10.0.1.4;'
        [[ $name == b ]] || launch b
    done
}

has_heard_more_than() {
    kill -0 "${RUN[restless]}"
    (($(grep -c heard restless.log) > $1))
}

test_threads_listen_and_cancel_while_runs_are_killed_and_started() {
    local run
    prepare_ip_helper
    for run in 1 2 3; do
        launch "run$run"
        answers "run$run" threads 0 1
        if ((run == 1)); then
            start restless wine "$BUILD/$ARCH/iph-restless.exe"
        fi
        wait_until has_heard_more_than $(($(grep -c heard restless.log) + 20))
        kill -KILL "${RUN[run$run]}"
        wait_until has_ended "${RUN[run$run]}"
    done
    touch stop
    must_end_with restless 0
}
