# shellcheck shell=bash
# A listener that applies what it hears ends up with the table.

# await_copy NAME [FAMILY]
await_copy() {
    wait_until tell "$1" "check-copy ${2:-}"
}

# serve NAME [OPTION...] starts a run of the whole prefix, and waits for it.
serve() {
    launch "$1" --all "${@:2}"
    answers "$1" threads 0 1
}

# There are more rows than a run's last words have room for.
test_a_listener_follows_the_table_across_the_start_end_and_kill_of_runs() {
    local row="192.0.2.0/24 $ETH0 10.0.1.2"
    prepare_ip_helper
    ip route add 172.17.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2
    launch_beside a
    tell a 'start-copy 4'
    serve first
    tell a "create-many 20000 $ETH0 10.0.1.2"
    await_copy a 4
    finish first
    await_copy a 4

    serve second
    tell a "create $row 5" listen
    await_copy a 4
    answers a 'request routes' IO_PENDING
    kill -KILL "${RUN[second]}"
    ip route add 172.16.0.0/16 via 10.0.1.2 metric 100
    await_line a.log "added route 172.16.0.0/16 $ETH0 10.0.1.2 100 netmgmt"
    wait_until answers a poll 0
    await_copy a 4
    serve third
    await_line a.log "deleted route $row"
    await_copy a 4
}

test_a_listener_hears_of_no_loss_where_a_restart_keeps_the_rows() {
    local row="192.0.2.0/24 $ETH0 10.0.1.2"
    prepare_ip_helper
    serve first --keep 60
    launch_beside a
    tell a 'start-copy 4' listen "create $row 5"
    finish first
    await_copy a 4
    serve second --keep 60
    answers a "get $row" 0 "$row 5 netmgmt"
    await_copy a 4
    tell a "set $row 6"
    await_line a.log "changed route $row 6 netmgmt"
    not grep "deleted route $row" a.log
}

test_an_old_request_ends_with_the_run_that_had_its_rows() {
    prepare_ip_helper
    serve first
    launch_beside a
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
    answers a 'request routes' IO_PENDING
    kill -KILL "${RUN[first]}"
    wait_until answers a poll 0
}

test_a_request_is_renewed_while_the_run_is_stopped() {
    prepare_ip_helper
    launch a
    tell a listen
    kill -STOP "${RUN[a]}"
    answers a 'request routes' IO_PENDING
    ip route add 172.16.0.0/16 via 10.0.1.2
    kill -CONT "${RUN[a]}"
    wait_until answers a poll 0
}

# change_hosts VERB FIRST COUNT [WORDS] changes routes to hosts in 100.64.0.0/16. Each is eight rows.
change_hosts() {
    awk -v verb="$1" -v first="$2" -v count="$3" -v more="${4:-}$(printf ' nexthop via 10.0.1.%s' {2..9})" 'BEGIN {
        for (i = first; i < first + count; i++)
            printf "route %s 100.64.%d.%d %s\n", verb, i / 256, i % 256, more
    }' | ip -batch -
}

# First the process reads nothing, and the run leaves changes out. Then the callback blocks, while
# more changes come than its queue holds.
test_a_listener_that_is_too_slow_ends_up_with_the_table() {
    local process
    prepare_ip_helper
    launch a
    tell a 'start-copy 4' 'block-copy 1'
    process=$(processes_of a | tail -1)
    kill -STOP "$process"
    change_hosts add 0 30000 'metric 60'
    launch_beside b
    wait_until answers b "get 100.64.117.47/32 $ETH0 10.0.1.9" 0 "100.64.117.47/32 $ETH0 10.0.1.9 60 netmgmt"
    kill -CONT "$process"
    let_watch_catch_up a 10.9.0.1
    change_hosts delete 0 20
    change_hosts delete 29980 20
    change_hosts add 10 5 'metric 70'
    change_hosts add 29990 5 'metric 70'
    change_hosts add 29970 5 'metric 50'
    let_watch_catch_up a 10.9.0.2
    tell a 'block-copy 0'
    await_copy a 4
}

# let_watch_catch_up NAME NEW_ADDRESS. An old request is not held up by a callback.
let_watch_catch_up() {
    answers "$1" 'request addresses' IO_PENDING
    ip address add "$2/32" dev eth1
    wait_until answers "$1" poll 0
}
