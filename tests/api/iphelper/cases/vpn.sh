# shellcheck shell=bash
# A client in the manner of a VPN, from its start to its death.
#
#                eth0  10.0.1.0/24  fd00:1::/64
#             .1 ============================== .2  street, which has the server 198.51.100.1
#     client  .1 ============================== .2  and the site 192.0.2.1, 10.99.0.1, 2001:db8::1
#                eth1  10.0.3.0/24
#             .1 ============================== .2  office, which has the site's addresses too
#                tun0  10.8.0.0/24  fd00:8::/64

count_echoes() {
    on "$1" nstat --ignore --noupdate --zeros IcmpInEchos Icmp6InEchos | awk '/Echos/ { sum += $2 } END { print sum }'
}

# Holds that NODE is the one to answer a ping of each ADDRESS.
pings_reach() {
    local address before
    for address in "${@:2}"; do
        before=$(count_echoes "$1")
        ping -c1 -W30 "$address" >/dev/null
        (($(count_echoes "$1") == before + 1)) || die "$1 did not get the ping of $address"
    done
}

test_a_vpn_client_takes_the_traffic_follows_the_administrator_and_leaves_no_trace() {
    local site=(192.0.2.1 10.99.0.1 2001:db8::1)
    # shellcheck disable=SC2034 # prepare reads it
    local LINKS=('eth0 20 street 10.0.1.1/24,fd00:1::1/64' 'eth1 30 street 10.0.3.1/24'
        'tun0 40 office 10.8.0.1/24,fd00:8::1/64')
    prepare
    use_ip_helper
    add_sites street 198.51.100.1 "${site[@]}"
    add_sites office "${site[@]}"
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fd00:1::2 metric 100
    kernel_state >before
    pings_reach street 198.51.100.1 "${site[@]}"

    start vpn "$RTM_RUN" "$BUILD/$ARCH/iph-vpn.exe" 198.51.100.1 10.8.0.2 fd00:8::2
    await_line vpn.log connected
    kernel_has 198.51.100.1/32 'via 10.0.1.2 dev eth0 metric 100'
    pings_reach office "${site[@]}"
    pings_reach street 198.51.100.1

    ip route add default via 10.0.3.2 metric 50
    await_line vpn.log 'pinned through 10.0.3.2'
    kernel_has 198.51.100.1/32 'via 10.0.3.2 dev eth1 metric 50'
    pings_reach street 198.51.100.1
    ip route delete default via 10.0.3.2

    kill -KILL "$(processes_of 198.51.100.1 | tail -1)"
    must_end_with vpn 137
    kernel_state | diff before -
    pings_reach street "${site[@]}"
}
