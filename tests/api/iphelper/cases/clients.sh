# shellcheck shell=bash
# Real programs' habits that would harm a real machine. test_client_habits.c has the others.

test_xorp_deletes_every_netmgmt_row_and_the_hosts_routes_are_kept() {
    prepare_ip_helper
    ip route add default via 10.0.1.2
    launch a
    tell a "old-create 192.0.2.0/24 $ETH1 10.0.2.2 20"
    answers a clear-netmgmt 0 "0.0.0.0 ${ERRORS[ACCESS_DENIED]}" '192.0.2.0 0'
    kernel_has 0.0.0.0/0 'via 10.0.1.2 dev eth0'
    kernel_has 192.0.2.0/24
}

test_softether_fails_to_delete_the_other_default_route_and_wins_by_metric() {
    prepare_ip_helper
    ip route add default via 10.0.1.2 metric 100
    launch a
    tell a "old-create 0.0.0.0/0 $ETH1 10.0.2.2 1"
    answers a "old-delete 0.0.0.0/0 $ETH0 10.0.1.2 100" ACCESS_DENIED
    kernel_has 0.0.0.0/0 'via 10.0.2.2 dev eth1 metric 1' 'via 10.0.1.2 dev eth0 metric 100'
    answers a "adapter $ETH1" 0 'metrics 0 0' 'gateway 10.0.2.2' 'old gateway 10.0.2.2'
}

test_winipcfg_is_stopped_from_deleting_every_row_of_one_of_the_machines_links() {
    prepare_ip_helper
    launch a
    answers a "flush-interface $ETH1" ACCESS_DENIED
    answers a 'table 4' 0 "10.0.1.0/24 $ETH0 0.0.0.0 25 local" "10.0.2.0/24 $ETH1 0.0.0.0 25 local"
    ping -c1 -W30 10.0.2.2
}

test_scapy_gets_no_error_for_a_family_without_routes() {
    start_platform
    use_ip_helper
    launch_beside a
    tell a 'table 4' 'table 6' old-table
    launch b
    tell b 'table 4' 'table 6' old-table
}

test_openvpn_starts_a_helper_with_an_empty_environment_which_finds_the_run() {
    prepare_ip_helper
    launch a
    make_fifos b
    tell a 'spawn-bare b'
    answers b 'variable RTM_RUN_CHANNEL' ENVVAR_NOT_FOUND
    tell b "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
    echo 'exit 0' >b.in
    wait_until eval 'processes_with b | must_equal -'
    kernel_has 192.0.2.0/24 'via 10.0.1.2 dev eth0 metric 5'
    tell a "delete 192.0.2.0/24 $ETH0 10.0.1.2"
}
