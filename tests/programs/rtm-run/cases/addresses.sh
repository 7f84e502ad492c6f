# shellcheck shell=bash
# What a run leaves of the addresses that it adds to the machine's links. See ip_helper.sh too.

addresses_and_routes() {
    ip -oneline address | grep -v fe80:: | sed 's/\\.*//'
    ip -4 route show table all
    ip -6 route
    grep . /proc/sys/net/ipv4/conf/*/promote_secondaries
}

add_addresses() {
    netsh interface ipv4 add address "$1" 10.5.0.1 255.255.255.0
    netsh interface ipv6 add address "$1" 2001:db8:5::1/64
}

test_added_addresses_carry_packets_and_go_with_the_run_even_after_a_kill() {
    prepare_ip_helper
    on peer ip address add 10.5.0.2/24 dev eth0
    on peer ip address add 2001:db8:5::2/64 dev eth0 nodad
    addresses_and_routes >before
    launch_for_helper a
    must_fail netsh interface ipv4 add address eth0 10.5.0.1 255.255.255.0
    must_contain a.log 'may not add the address 10.5.0.1 on eth0: that takes --allow addresses'
    finish a

    launch_for_helper b --allow addresses
    add_addresses eth0
    ping -c1 -W30 -I 10.5.0.1 10.5.0.2
    ping -c1 -W30 -I 2001:db8:5::1 2001:db8:5::2
    "$RTMCTL" status | grep -A2 ^Addresses | must_equal - Addresses: '  10.5.0.1/24 dev eth0' '  2001:db8:5::1/64 dev eth0'
    json_holds status '.addresses[0] == {address: "10.5.0.1", length: 24, dev: "eth0"} and .adapters == []'
    must_fail netsh interface ipv4 delete address eth0 10.0.1.1
    WINE=true "$RTM_RUN" nothing
    ip address show eth0 | must_contain - 10.5.0.1
    finish b
    addresses_and_routes | diff before -

    launch_for_helper c --allow addresses --keep 600
    add_addresses eth0
    kill -KILL "${RUN[c]}"
    must_end_with c 137
    "$RTM_RUN" --flush 2>flush.log
    must_contain flush.log 'removed 2 addresses that a killed rtm-run had added'
    addresses_and_routes | diff before -
}

# Linux would take a subnet's other addresses with its first, and a link's routes with its last.
test_the_machines_addresses_and_routes_outlast_those_of_the_run() {
    prepare_ip_helper
    sysctl -qw net.ipv4.conf.{all,eth0}.promote_secondaries=0
    ip address flush eth1 scope global
    ip route add 172.16.0.0/16 dev eth1 metric 7 mtu 1300
    ip route add default via 172.16.0.1
    mount -n --bind /proc/sys /proc/sys
    mount -n -o remount,bind,ro /proc/sys
    launch_for_helper a --allow addresses
    netsh interface ipv4 add address eth0 10.5.0.1 255.255.255.0
    netsh interface ipv4 add address eth1 10.6.0.1 255.255.255.0
    netsh interface ipv4 add address eth0 10.0.1.9 255.255.255.0 skipassource=true
    netsh interface ipv6 add address eth0 fd00:7::1/64 validlifetime=86400 preferredlifetime=86400
    ip address add 10.5.0.9/24 dev eth0
    finish a
    kernel_has fd00:7::/64
    kernel_has 0.0.0.0/0 'via 172.16.0.1 dev eth1'
    ip -4 -brief address | grep -oE '10\.[0-9./]+' | must_equal - 10.0.1.1/24 10.5.0.9/24
    kernel_has 172.16.0.0/16 'dev eth1 metric 7 mtu 1300'
    must_equal /proc/sys/net/ipv4/conf/eth0/promote_secondaries 0
}

test_an_address_that_expires_takes_nothing_of_the_machines_along() {
    prepare_ip_helper
    sysctl -qw net.ipv4.conf.{all,eth0}.promote_secondaries=0
    ip address flush eth1 scope global
    ip route add 172.16.0.0/16 dev eth1
    launch_for_helper a --allow addresses
    netsh interface ipv4 add address eth0 10.5.0.1 255.255.255.0 validlifetime=86400
    ip address add 10.5.0.9/24 dev eth0
    # A kill would leave the expiry to Linux.
    ip address show eth0 to 10.5.0.1 | must_contain - 'valid_lft forever'
    netsh interface ipv4 add address eth1 10.6.0.1 255.255.255.0 validlifetime=1
    wait_until eval 'ip -4 address show eth1 | must_equal -'
    wait_until kernel_has 172.16.0.0/16 'dev eth1'
    ip -4 -brief address | grep -oE '10\.[0-9./]+' | must_equal - 10.0.1.1/24 10.5.0.1/24 10.5.0.9/24
}

test_a_dry_run_prints_addresses_and_adds_none() {
    prepare_ip_helper
    addresses_and_routes >before
    launch_for_helper a --dry-run --allow addresses
    RTM_RUN_CHANNEL=$(channel_of a) add_addresses eth0
    RTM_RUN_CHANNEL=$(channel_of a) netsh interface ipv4 show addresses eth0 | must_contain - 10.5.0.1
    addresses_and_routes | diff before -
    finish a
    grep -v ^rtm-run: a.log | must_equal - 'add address '{10.5.0.1/24,2001:db8:5::1/64}' dev eth0' \
        'delete address '{2001:db8:5::1/64,10.5.0.1/24}' dev eth0'
}

# Before Linux 5.18 an address has no mark, and the run writes such a record.
test_native_an_address_that_only_a_record_marks_is_removed_by_the_next_run() {
    prepare
    addresses_and_routes >before
    ip address add 10.5.0.1/24 dev eth0
    ip address add 2001:db8:5::1/64 dev eth1 nodad
    ip route add throw 10.5.0.1 table 7500913 proto 165 metric "$ETH0"
    ip route add throw 2001:db8:5::1 table 7500913 proto 165 metric "$ETH1"
    WINE=true "$RTM_RUN" nothing
    addresses_and_routes | diff before -
    has_no_trace_of_a_run
}
