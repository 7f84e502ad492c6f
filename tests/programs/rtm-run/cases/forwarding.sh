# shellcheck shell=bash
# Forwarding that the administrator or another run relies on outlasts a run that held it too.

# A client behind eth2 reaches the peer only if this machine forwards, which it does not yet.
prepare_router() {
    prepare_ip_helper
    add_link eth2 40 client 10.0.3.1/24,fd00:3::1/64
    on client ip -batch - <<<$'route add default via 10.0.3.1\nroute add default via fd00:3::1'
    on peer ip -batch - <<<$'route add default via 10.0.1.1\nroute add default via fd00:1::1'
    sysctl -qw net.ipv{4,6}.conf.all.forwarding=0
}

forwards() {
    on client ping -c1 -W5 "$1"
}

# set_forwarding RUN ipv4|ipv6 LINK enabled|disabled
set_forwarding() {
    RTM_RUN_CHANNEL=$(channel_of "$1") netsh interface "$2" set interface "$3" "forwarding=$4"
}

test_forwarding_that_two_runs_hold_lasts_until_both_have_ended() {
    local run
    prepare_router
    sysctl -qw net.ipv6.conf.eth1.forwarding=1
    settings >before
    for run in a b c; do
        launch_for_helper $run --allow forwarding
        set_forwarding $run ipv6 "$ETH0" enabled
        set_forwarding $run ipv4 "$ETH0" enabled
    done
    set_forwarding c ipv4 40 enabled
    must_fail set_forwarding a ipv6 "$ETH0" disabled
    must_contain a.log "another rtm-run holds it on"
    finish a
    kill -KILL "${RUN[b]}"
    must_end_with b 137
    WINE=true "$RTM_RUN" nothing
    forwards 10.0.1.2
    forwards fd00:1::2
    finish c
    settings | diff before -
    has_no_trace_of_a_run
}

test_forwarding_that_is_forced_on_a_link_outlasts_a_run() {
    [[ -e /proc/sys/net/ipv6/conf/all/force_forwarding ]] || skip "Linux has force_forwarding since 6.17"
    prepare_router
    sysctl -qw net.ipv6.conf.eth0.force_forwarding=1
    launch_for_helper a --allow forwarding
    set_forwarding a ipv6 "$ETH1" enabled
    sysctl -qw net.ipv6.conf.eth2.force_forwarding=1
    finish a
    cat /proc/sys/net/ipv6/conf/{all/,eth{0,1,2}/force_}forwarding | must_equal - 0 1 0 1
    forwards fd00:1::2
}

# The peer announces itself as a default router on eth0.
advertise_router() {
    # shellcheck disable=SC2016 # Perl's variables
    on peer perl -MSocket=:all -e 'socket my $s, AF_INET6, SOCK_RAW, IPPROTO_ICMPV6 or die $!;
        setsockopt $s, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 255;
        send $s, pack("CCn CCn NN", 134, 0, 0, 64, 0, 1800, 0, 0), 0,
            pack_sockaddr_in6(0, inet_pton(AF_INET6, "ff02::1"), shift) or die $!' $((1000 + ETH0))
}

test_forwarding_ipv6_leaves_the_machine_its_advertised_default_route() {
    prepare_router
    settings >before
    wait_until eval 'advertise_router; ip route get 2001:db8::1'
    launch_for_helper a --allow forwarding
    set_forwarding a ipv6 "$ETH1" enabled
    forwards 2001:db8::1
    finish a
    ping -c1 -W5 2001:db8::1
    settings | diff before -
}
