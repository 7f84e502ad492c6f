# shellcheck shell=bash
# A run that is stopped holds up changes, and nothing else.

test_reads_answer_while_the_run_is_stopped_and_a_change_waits_for_its_true_result() {
    local name beaten="192.0.2.0/24 $ETH1 10.0.2.2"
    prepare_ip_helper
    ip route add default via 10.0.2.2
    launch a --allow forwarding
    tell a "create 192.0.2.0/24 $ETH0 10.0.1.2 5" "create $beaten 9"
    answers a enable-router IO_PENDING
    launch_beside changer
    launch_beside newcomer
    answers changer "get $beaten" 0 "$beaten 9 netmgmt"
    kill -STOP "${RUN[a]}"
    tell changer "create-aside 2001:db8::/32 $ETH1 fd00:2::2 5"
    for name in a changer newcomer changer; do
        answers $name 'best-interface 192.0.2.1' 0 "$ETH0"
        answers $name "adapter $ETH1" 0 'metrics 0 0' {,old\ }'gateway 10.0.2.2'
    done
    tell newcomer listen cancel
    not grep 'created aside' changer.log

    kill -CONT "${RUN[a]}"
    await_line changer.log 'created aside: 0'
    ping -c1 -W5 2001:db8::1
    must_equal /proc/sys/net/ipv4/ip_forward 1
    # Only the run knows of a row that the kernel does not have.
    for name in a changer newcomer; do
        wait_until answers $name "get $beaten" 0 "$beaten 9 netmgmt"
    done
    must_equal /proc/sys/net/ipv4/ip_forward 1
    tell a unenable-router
    wait_until must_equal /proc/sys/net/ipv4/ip_forward 0
}
