# shellcheck shell=bash
# The table, the lookups and the kernel's choice are one thing, whatever anybody changes.

machines_state() {
    kernel_state | grep -v 'proto 160'
}

test_the_table_lookups_and_the_kernel_agree_after_each_random_step() {
    local family
    LINKS+=('eth2 40 peer 10.0.3.1/24,fd00:3::1/64' 'vpn0 50 peer 10.0.4.1/24,fd00:4::1/64')
    prepare_ip_helper
    # No gateway is ever found dead, and a link that comes up has its addresses at once.
    printf 'link set %s arp off\n' eth{0,1,2} vpn0 | ip -batch -
    sysctl -qw net.ipv6.conf.eth{0,1,2}.{keep_addr_on_down=1,accept_dad=0}
    for family in -4 -6; do
        ip $family route add default dev vpn0 table 100
    done
    printf 'route add %s table 101\n' '10.64.0.0/15 dev vpn0' 'throw 10.64.0.0/16' '10.64.0.0/17 dev vpn0' | ip -batch -
    ip route add 2001:db8::/33 dev vpn0 table 101
    launch a --allow default-routes
    "$ROOT/tests/api/iphelper/agreement.pl" a "${SEED:-$((${SOAK:+EPOCHSECONDS} + ${#ARCH}))}" \
        "${STEPS:-$((${SOAK:+5000} + 300))}" >steps.log 2>&1 ||
        die "$(tail -n 5 steps.log && ip route && ip -6 route && ip rule && ip -6 rule)"

    machines_state >before
    kill -KILL "${RUN[a]}"
    must_end_with a 137
    WINE=true "$RTM_RUN" nothing 2>b.log
    kernel_state | diff before -
}
