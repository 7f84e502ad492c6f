# shellcheck shell=bash
# shellcheck disable=SC2016 # the single quotes hold jq's own variables
# What a run does with the rows and settings of IP Helper. The suite iphelper tests the calls.

# as_helper_client WORD... runs helper-client.pl beside a run, which must leave nothing behind.
as_helper_client() {
    prepare
    launch_for_helper a
    RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*) "$ROOT/tests/programs/rtm-run/helper-client.pl" "$@" >client.log 2>&1
    finish a
    has_no_trace_of_a_run
}

prepare_ip_helper() {
    prepare
    use_ip_helper
}

# Starts a run whose program, the puppet NAME, does nothing until it is told to.
launch_for_helper() {
    launch "$@"
    tell "$1" "as 4 14"
}

route() {
    wine "$BUILD/$ARCH/route.exe" "$@"
}

# Prints the settings that --allow is about.
settings() {
    grep . /proc/sys/net/ipv{4,6}/conf/*/forwarding /proc/sys/net/ipv4/conf/all/accept_redirects \
        /proc/sys/net/ipv6/conf/*/accept_ra /sys/class/net/*/mtu
}

test_native_rows_the_kernel_and_a_listener_agree_after_each_step() {
    as_helper_client random "${SEED:-$((${SOAK:+EPOCHSECONDS} + ${#ARCH}))}" "$((${SOAK:+3000} + 150))"
}

test_native_a_bad_question_or_one_row_too_many_harms_no_other_client() {
    as_helper_client rude
    (($(grep -c 'dropped a client of IP Helper' a.log) == 19))
}

test_native_changes_that_are_sent_ahead_are_answered_in_order_up_to_a_limit() {
    as_helper_client ahead
    (($(grep -c 'a question before it had read the last answer' a.log) == 2))
}

test_native_a_run_that_ends_has_answered_each_change_that_it_made() {
    prepare
    launch_for_helper a --keep 600
    RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*) "$ROOT/tests/programs/rtm-run/helper-client.pl" \
        cut_short "${RUN[a]}" "$(processes_named "${PUPPET##*/}")" >answers
    wait_until has_ended "${RUN[a]}"
    routes | wc -l | must_equal - "$(<answers)"
}

test_native_clients_that_stop_reading_hold_up_nobody_and_hear_what_they_lost() {
    as_helper_client deaf
}

test_rows_show_in_rtmctl_and_in_imports_and_go_before_a_tables_route() {
    prepare_ip_helper
    ip route add 10.2.0.0/16 via 10.0.2.2 metric 5
    launch_for_helper a --import
    note_pid a
    tell a "hop 0 10.0.2.2 $ETH1" "add 10.1.0.0/16 0"
    await_routes "10.1.0.0/16 via 10.0.2.2 dev eth1"
    route print 10.1.0.0 | must_contain - 4278190080
    record_events
    route add 10.1.0.0/16 10.0.1.2 metric 7
    route add 10.2.0.0/16 10.0.1.2 metric 5
    routes_are "10.1.0.0/16 via 10.0.1.2 dev eth0 metric 7" "10.2.0.0/16 via 10.0.1.2 dev eth0 metric 6" \
        10.2.{0,128}".0/17 via 10.0.1.2 dev eth0 metric 4294967295"
    answer_is "show 10.1.0.0/16" \
        "10.1.0.0/16 via 10.0.1.2 dev eth0 from IP Helper proto netmgmt preference 10 metric 7: installed" \
        "10.1.0.0/16 via 10.0.2.2 dev eth1 from <a> proto bgp preference 14 metric 0: beaten by IP Helper (IP Helper's rows go first)"
    json_holds "why 10.1.0.1" '.route.source.origin == "ip-helper" and .route.kernel.metric == 7'
    json_holds status '.processes | map(select(.origin == "ip-helper" and .routes == 2 and .seconds_left == null)) | length == 1'
    wait_until eval "table_of a | grep -Fx '10.1.0.0/16 imported 3 10 7 10.0.1.2@$ETH0'"

    # The prefix is never without a route while the winner changes.
    route delete 10.1.0.0/16 10.0.1.2
    wait_until mark_events
    sed -nE 's/^(Deleted )?10\.1\.0\.0.* metric ([0-9]+).*/\1\2/p' events.log | must_equal - 7 "Deleted 4278190080" 4278190080 "Deleted 7"
    route add 10.1.0.0/16 10.0.1.2
    ip link set eth0 down
    await_routes "10.1.0.0/16 via 10.0.2.2 dev eth1"
    ip link delete eth0
    wait_until json_holds status '.processes | map(select(.origin == "ip-helper"))[0].routes == 0'
    finish a
    has_no_trace_of_a_run
    not grep 'refused' a.log
}

test_rows_go_to_the_runs_table_and_metric_and_main_stays_out_of_its_imports() {
    prepare_ip_helper
    ip route add default via 10.0.2.2
    launch_for_helper a --import --table 7 --metric 100
    route add 10.1.0.0/16 10.0.1.2 metric 7
    TABLE=7 routes_are "10.1.0.0/16 via 10.0.1.2 dev eth0 metric 107"
    route print 0.0.0.0 | must_contain - 10.0.2.2
    wait_until table_is a "10.1.0.0/16 imported 3 10 7 10.0.1.2@$ETH0"
    "$RTMCTL" show | not grep 0.0.0.0/0
    finish a
}

test_a_dry_run_prints_rows_and_settings_and_changes_neither() {
    prepare_ip_helper
    settings >before
    launch_for_helper a --dry-run --allow mtu
    RTM_RUN_CHANNEL=$(channel_of a)
    export RTM_RUN_CHANNEL
    route add 10.1.0.0/16 10.0.1.2 metric 7
    route print 10.1.0.0 | must_contain - 10.0.1.2
    route change 10.1.0.0/16 10.0.1.2 metric 8
    netsh interface ipv4 set interface "$ETH0" mtu=1400
    netsh interface ipv4 show interfaces | must_contain - 1400
    has_no_trace_of_a_run
    settings | diff before -
    finish a
    grep -v ^rtm-run: a.log | must_equal - "add 10.1.0.0/16 via 10.0.1.2 dev eth0 metric 7" \
        "replace 10.1.0.0/16 via 10.0.1.2 dev eth0 metric 8" "set the MTU of eth0 to 1400" \
        "set the MTU of eth0 to 1500" "delete 10.1.0.0/16"
}

test_kept_rows_stay_at_their_metrics_until_they_come_back_or_expire() {
    local kept=("10.1.0.0/16 via 10.0.1.2 dev eth0 metric 7" "2001:db8::/32 via fe80::2 dev eth0 metric 9")
    prepare_ip_helper
    launch_for_helper a --keep 600
    route add 10.1.0.0/16 10.0.1.2 metric 7
    route add 2001:db8::/32 fe80::2 metric 9 if "$ETH0"
    route add 10.2.0.0/16 10.0.1.2 metric 7
    route delete 10.2.0.0/16
    kill -KILL "${RUN[a]}"
    must_end_with a 137
    routes_are "${kept[@]}"

    # What has not come back is not listed, and is no duplicate. A stopping run ignores a deletion.
    record_events
    launch_for_helper b --keep 600
    route print 10.1.0.0 | not grep 10.0.1.2
    route add 10.1.0.0/16 10.0.1.2 metric 7 | must_contain - 'OK!'
    tell b be-stubborn
    kill -TERM "${RUN[b]}"
    wait_until json_holds status .stopping
    route delete 10.1.0.0/16 | must_contain - 'OK!'
    route print 10.1.0.0 | not grep 10.0.1.2
    finish b
    wait_until mark_events
    not grep -E '10\.1\.0\.0|2001:db8::' events.log
    routes_are "${kept[@]}"

    launch_for_helper c --keep 1
    route add 10.1.0.0/16 10.0.1.2 metric 8
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0 metric 8"
}

test_settings_change_only_if_allowed_and_are_restored_even_after_a_kill() {
    change_settings() {
        netsh interface ipv4 set interface "$ETH0" forwarding=enabled mtu=1400
        netsh interface ipv6 set interface "$ETH0" forwarding=enabled
        cat /proc/sys/net/ipv{4/conf/eth0,6/conf/all}/forwarding /sys/class/net/eth0/mtu | must_equal - 1 1 1400
    }
    prepare_ip_helper
    sysctl -qw net.ipv{4,6}.conf.all.forwarding=0 net.ipv{4,6}.conf.eth1.forwarding=1
    settings >before
    launch_for_helper a --allow mtu
    must_fail netsh interface ipv4 set interface "$ETH0" forwarding=enabled mtu=1400
    must_contain a.log 'net/ipv4/conf/eth0/forwarding to 1: that takes --allow forwarding'
    finish a
    launch_for_helper b --allow forwarding
    must_fail netsh interface ipv4 set interface "$ETH0" forwarding=enabled mtu=1400
    must_contain b.log 'the MTU of eth0 to 1400: that takes --allow mtu'
    must_fail netsh interface ipv4 set interface "$ETH1" forwarding=disabled
    must_contain b.log 'it was on before'
    settings | diff before -
    finish b

    launch_for_helper c --allow forwarding,mtu
    change_settings
    WINE=true "$RTM_RUN" nothing
    must_equal /sys/class/net/eth0/mtu 1400
    finish c
    settings | diff before -
    has_no_trace_of_a_run

    launch_for_helper d --allow forwarding --allow mtu
    change_settings
    kill -KILL "${RUN[d]}"
    must_end_with d 137
    WINE=true "$RTM_RUN" nothing 2>e.log
    must_contain e.log 'restored the forwarding or MTU'
    settings | diff before -
    has_no_trace_of_a_run
    must_exit 2 "$RTM_RUN" --allow everything nothing
    must_contain failure "'mtu' or 'tunnel', not 'everything'"
}
