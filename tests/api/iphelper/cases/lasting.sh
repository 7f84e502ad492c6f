# shellcheck shell=bash
# What outlasts a run: a kill switch, and rows that the next run takes over. See winning.sh too.

# Starts the puppet NAME, which takes the uplink's default routes out of use, and keeps a way to its server.
start_kill_switch() {
    launch "$1" --allow default-routes "${@:2}"
    tell "$1" "create 198.51.100.1/32 $ETH0 10.0.1.2 5" "delete 0.0.0.0/0 $ETH0 10.0.1.2" "set-link $ETH0 6 no-defaults 1"
    goes_by "$1" nowhere "${FAR[@]}"
}

kill_switch_holds() {
    kernel_sends nowhere "${FAR[@]}"
    kernel_sends eth0 198.51.100.1
}

test_the_machines_default_routes_go_out_of_use_only_if_allowed() {
    prepare_ip_helper
    add_defaults 1 100
    kernel_state >before
    launch a
    answers a "delete 0.0.0.0/0 $ETH0 10.0.1.2" ACCESS_DENIED
    answers a "set-link $ETH0 6 no-defaults 1" ACCESS_DENIED
    must_contain a.log 'that takes --allow default-routes'
    tunnel_defaults a create 1
    tell a "set-link $ETH1 4 no-defaults 1"
    goes_by a eth0 192.0.2.1
    tell a "set-link $ETH1 4 no-defaults 0"
    goes_by a eth1 192.0.2.1
    finish a

    start_kill_switch b
    tell b start-copy
    kill_switch_holds
    answers b "get 0.0.0.0/0 $ETH0 10.0.1.2" NOT_FOUND
    ip route delete default
    ip route add default via 10.0.1.2 metric 100
    goes_by b nowhere 192.0.2.1
    tunnel_defaults b create 900
    goes_by b eth1 "${FAR[@]}"
    tunnel_defaults b delete
    add_defaults 2 200
    goes_by b eth1 "${FAR[@]}"
    tell b "create 0.0.0.0/0 $ETH0 10.0.1.2 100" "set-link $ETH0 6 no-defaults 0"
    goes_by b eth0 "${FAR[@]}"
    await_copy b
    ip route delete default metric 200
    ip -6 route delete default metric 200

    # With the defaults in use again, a failure leaves nothing.
    echo 'exit 3' >b.in
    must_end_with b 3
    kernel_state | diff before -
    launch suppressed --allow default-routes
    ip rule add pref 100 lookup main suppress_prefixlength 0
    answers suppressed "delete 0.0.0.0/0 $ETH0 10.0.1.2" ACCESS_DENIED
    ip rule delete pref 100
    finish suppressed
    start_kill_switch c
    finish c
    kernel_state | diff before -
}

test_a_kill_switch_outlasts_a_crash_and_a_kill_until_a_flush_or_the_next_run() {
    prepare_ip_helper
    add_defaults 1 0
    kernel_state >before
    start_kill_switch a
    kill -KILL "$(processes_of a | tail -1)"
    must_end_with a 137
    grep 'stays out of use.*--flush' a.log
    kill_switch_holds
    WINE=true "$RTM_RUN" --dry-run nothing
    WINE=true WINEPREFIX=/tmp/another "$RTM_RUN" nothing
    kill_switch_holds
    "$RTM_RUN" --flush
    kernel_state | diff before -

    # The tunnel's link goes while nobody is there to answer.
    start_kill_switch b
    tunnel_defaults b create 0
    kill -KILL "${RUN[b]}"
    must_end_with b 137
    kernel_sends eth1 "${FAR[@]}"
    ip link set eth1 down
    kill_switch_holds
    ip link set eth1 up
    WINE=true "$RTM_RUN" --keep 600 nothing
    kill_switch_holds
    WINE=true "$RTM_RUN" nothing 2>c.log
    must_contain c.log 'default route is in use again'
    kernel_sends eth0 "${FAR[@]}"
    ip route show table all | not grep 'proto 16'
}

test_a_restart_takes_over_rows_and_settings_while_the_wineserver_is_the_same() {
    local options=(--keep 0 --allow default-routes) server=198.51.100.1/32\ $ETH0\ 198.51.100.1
    prepare_ip_helper
    add_defaults 1 0
    serve first "${options[@]}"
    launch_beside a
    tunnel_defaults a create 0
    tell a "create $server 5" "set-link $ETH1 4 metric 7" "delete ::/0 $ETH0 fd00:1::2" \
        "create 172.16.0.0/16 $ETH0 10.0.1.2 5" "delete 172.16.0.0/16 $ETH0 10.0.1.2"
    order a table
    tr ';' '\n' <<<"$REPLY" | sort >table
    routes >before
    record_events

    kill -KILL "${RUN[first]}"
    must_end_with first 137
    serve second "${options[@]}"
    finish second
    serve third "${options[@]}"
    order a table
    tr ';' '\n' <<<"$REPLY" | sort | diff table -
    answers a "link $ETH1 4" 0 'metric 7 mtu 1500 forwarding 0 connected 1'
    goes_by a eth1 "${FAR[@]}"
    routes | diff before -
    mark_events
    not grep 'Deleted.*proto 160' events.log
    tell a "delete $server"
    kernel_has 198.51.100.1/32

    finish third
    wineserver -k
    wineserver -w
    serve fourth "${options[@]}"
    await_routes
    goes_by fourth eth0 "${FAR[@]}"
}

test_a_run_without_keep_names_the_kept_routes_that_are_in_its_way() {
    local row="192.0.2.0/24 $ETH0 10.0.1.2"
    prepare_ip_helper
    launch a --keep 600
    tell a "create $row 5"
    finish a
    launch b
    answers b "create $row 5" ALREADY_EXISTS
    answers b "delete $row" ACCESS_DENIED
    (($(grep -c '192.0.2.0/24 via 10.0.1.2.*--flush' b.log) == 2))
    "$RTM_RUN" --flush
    tell b "create $row 5"
}
