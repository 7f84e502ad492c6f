# shellcheck shell=bash
# Against FRR, on west.

frr_has_route() {
    on west ip route show "$1" proto rip | grep -q 'via 10.0.1.1'
}

test_frr_gets_the_table_for_its_unsigned_request_and_is_believed_after_a_restart() {
    make_network
    on west ip address add 10.8.8.8/32 dev lo
    start_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame'
    start_zebra
    start_ripd
    await_line router.log 'from 10.0.1.2: it is an unsigned request, which FRR sends even when it has the key'
    wait_until frr_has_route 10.0.2.0/24
    await_gateways '10.8.8.8 10.0.1.2'

    on west ip address delete 10.8.8.8/32 dev lo
    await_gateways
    kill_ripd
    on west ip address add 10.7.7.7/32 dev lo
    start_ripd
    await_gateways '10.7.7.7 10.0.1.2'
    not grep -E 'went back|not authenticated' router.log
    stop_router
}

test_frr_gets_the_table_for_its_request_without_the_password() {
    make_network
    start_router <<<"$QUIET_WORDS"$'\npassword sesame'
    start_zebra
    start_ripd text 'string sesame'
    await_line router.log 'from 10.0.1.2: it is an unsigned request'
    wait_until frr_has_route 10.0.2.0/24
}

test_a_graceful_restart_keeps_frrs_route_until_its_next_update() {
    local settings=$QUIET_WORDS$'\ngraceful-restart 300ms\ninterface eth1\nkey 1 md5 sesame'
    # shellcheck disable=SC2034 # launch_router reads it
    local RUN_OPTIONS=(--import --keep 600)
    make_network
    on west ip address add 10.8.8.8/32 dev lo
    start_router <<<"$settings"
    start_zebra
    start_ripd
    await_gateways '10.8.8.8 10.0.1.2'
    wait_until frr_has_route 10.0.2.0/24
    on east ip route add default via 10.0.2.1
    wait_until on east ping -c 1 -W 1 10.8.8.8
    start_pinging east -I 10.0.2.2 10.8.8.8

    kill -STOP "$RIPD" # as between two regular updates
    kill -TERM "$ROUTER"
    wait "$ROUTER"
    forget router
    launch_router <<<"$settings"
    await_line router.log 'the graceful restart is over'
    respond east "$(entry 10.8.8.8/32 5; entry 10.9.0.0/16 1)"
    await_gateways '10.8.8.8 10.0.1.2' '10.9.0.0/16 10.0.2.2'
    kill -CONT "$RIPD"
    await_line router.log '10.8.8.8/32 via 10.0.1.2, metric 2'
    await_more_pings
    stop_pinging
    not grep '10.8.8.8/32 via 10.0.2.2' router.log
    not heard east '10.8.8.8/32 metric 16'
}
