#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Runs the programs that get.sh has built, in a prefix made by rtm-install. The tests of routes alone
# have a link named "null" in the place of OpenVPN's tunnel. The others have a real one, to a server
# on the gateway.
#
#                    eth0  10.0.1.0/24  fd00:1::/64
#     Wine        .1 ============================== .2  gateway, the default route; also 192.0.2.1
#                    null  10.8.0.0/24  fd00:8::/64
#                 .1 ============================== .2  office, which has 198.51.100.1 and 2001:db8:8::1
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/tunnel.sh"
source "$ROOT/tests/programs/clients/vpns.sh"

readonly rtm_run=$BUILD/native/rtm-run

LINKS=('eth0 20 gateway 10.0.1.1/24,fd00:1::1/64' 'null 30 office 10.8.0.1/24,fd00:8::1/64')

# Its arguments are for rtm-install.
# shellcheck disable=SC2120 # most callers have none
prepare_clients() {
    prepare
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fd00:1::2
    add_sites gateway 192.0.2.1 2001:db8::1
    add_sites office 198.51.100.1 2001:db8:8::1
    "$ROOT/tools/release/install.sh" --from "$BUILD" --ip-helper "$@" >installed
    all_routes >before
}

all_routes() {
    ip -4 route
    ip -6 route
}

# Usage: goes ADDRESS GATEWAY
goes() {
    ip route get "$1" | grep -F " via $2 "
}

dnet() {
    wine "$BUILD/clients/$ARCH/dnet.exe" route "$@"
}

test_libdnet_adds_lists_finds_and_deletes_a_route() {
    local run
    prepare_clients
    for ARCH in x86_64 i686; do
        must_exit 1 dnet add 198.51.100.0/24 10.8.0.2 # there is no rtm-run yet
        "$rtm_run" --all >run.log 2>&1 &
        run=$!
        wait_until test -p "$WINEPREFIX/drive_c/windows/rtm-run/all/door"
        dnet add 198.51.100.0/24 10.8.0.2
        goes 198.51.100.1 10.8.0.2
        is_reachable 198.51.100.1
        dnet show >output
        grep -E '^198\.51\.100\.0/24 +10\.8\.0\.2 ' output
        grep -E '^0\.0\.0\.0/0 +10\.0\.1\.2 ' output
        dnet get 198.51.100.1 | must_equal - 'get host 198.51.100.1: gateway 10.8.0.2'
        must_exit 1 dnet add 198.51.100.0/24 10.8.0.2
        dnet delete 198.51.100.0/24
        all_routes | diff before -
        kill $run
        wait $run
    done
}

# Usage: start_openvpn OPTION... It sets "run" to rtm-run's process.
start_openvpn() {
    "$rtm_run" "$BUILD/clients/x86_64/openvpn.exe" --dev null --nobind --verb 3 "$@" >openvpn.log 2>&1 &
    run=$!
}

# Usage: openvpn_redirects_by ipapi|exe
openvpn_redirects_by() {
    prepare_clients
    start_openvpn --remote 192.0.2.1 --route-gateway 10.8.0.2 --redirect-gateway def1 --route-method "$1"
    wait_until goes 198.51.100.1 10.8.0.2
    goes 10.9.0.1 10.8.0.2
    goes 192.0.2.1 10.0.1.2
    is_reachable 198.51.100.1
    is_reachable 192.0.2.1
}

test_openvpn_redirects_the_gateway_with_the_old_calls_and_leaves_nothing_when_killed() {
    openvpn_redirects_by ipapi
    kill -KILL "$(processes_named openvpn.exe)"
    wait $run || true
    not grep -E 'ERROR|failed' openvpn.log
    all_routes | diff before -
}

test_openvpn_redirects_the_gateway_with_route_exe_and_undoes_that() {
    openvpn_redirects_by exe
    kill -INT $run
    wait $run
    must_contain openvpn.log 'route.exe DELETE 128.0.0.0 MASK 128.0.0.0 10.8.0.2'
    not grep -E 'ERROR|failed' openvpn.log
    all_routes | diff before -
}

test_openvpn_routes_ipv6_with_the_new_calls() {
    prepare_clients
    start_openvpn --remote 2001:db8::1 --route-ipv6 2001:db8::/32 fd00:8::2
    wait_until goes 2001:db8:8::1 fd00:8::2
    goes 2001:db8::1 fd00:1::2
    wait_until is_reachable 2001:db8:8::1
    kill -INT $run
    wait $run
    grep -c 'IPv6 route deleted using ipapi' openvpn.log | must_equal - 2
    all_routes | diff before -
}

test_openvpn_lists_the_routes_without_rtm_run() {
    prepare_clients
    wine "$BUILD/clients/x86_64/openvpn.exe" --show-net >output
    grep -E '^0\.0\.0\.0 0\.0\.0\.0 10\.0\.1\.2 .* m=100/' output
}

# ---- Tunnels

# Hosts of the Internet. The uplink reaches them too, so an answer does not show which way a packet took.
readonly SITE=203.0.113.1 SITE6=2001:db8:7::1

# No Linux metric is better than those of these default routes.
prepare_tunnel() {
    prepare_clients --tunnel
    use_openresolv
    add_sites gateway $SITE $SITE6
    ip -4 route flush exact 0.0.0.0/0
    ip -6 route flush exact ::/0
    ip route add default via 10.0.1.2 metric 0
    ip route add default via fd00:1::2 metric 1
    all_routes >before
}

is_tunnelled() {
    ip route get "$1" | grep -F " dev $(tun_links) "
}

await_tunnel() {
    local site
    for site in $SITE $SITE6; do
        wait_until is_tunnelled "$site"
        wait_until is_reachable "$site"
    done
    wait_until resolver_has 'nameserver 10.7.0.1'
}

# Holds that 50 MB go to the site and come back whole.
echoes_50_mb() {
    head -c 50000000 /dev/urandom >data
    # shellcheck disable=SC2016 # Perl expands it
    on gateway perl -MIO::Socket::INET -e '$peer = IO::Socket::INET->new(LocalPort => 9000, Listen => 1)->accept;
        read $peer, $bytes, -s "data"; print $peer $bytes' &
    wait_until gateway_listens 9000
    timeout 600 bash -ec "exec 3<>/dev/tcp/$SITE/9000; cat data >&3; cat <&3" | cmp - data
}

# Captures all on the uplink but the tunnel's own packets and the link's upkeep: ARP, and ICMPv6
# from type 130 on, which is MLD and neighbour discovery.
watch_uplink() {
    "$NATIVE/tcpdump" -Z root -i eth0 -nlt --immediate-mode \
        'not (host 192.0.2.1 and port 4000) and not arp and not (icmp6 and ip6[40] >= 130) and not dst net ff02::/16' \
        >uplink.log 2>tcpdump.log &
    await_line tcpdump.log 'listening on eth0'
}

# A last packet to the gateway shows that the capture works, and has caught up.
nothing_has_leaked() {
    echo >/dev/udp/10.0.1.2/9
    await_line uplink.log '> 10.0.1.2.9:'
    sed '/> 10\.0\.1\.2\.9:/,$d' uplink.log | must_equal -
}

has_said_more_than() {
    (($(grep -c "$2" client.log) > $1))
}

# Usage: carries_packets LOST BACK. Those are what the client says when it has missed the server, and
# when it has connected.
carries_packets() {
    local losses connections
    await_tunnel
    goes 192.0.2.1 10.0.1.2
    watch_uplink
    is_reachable $SITE
    is_reachable $SITE6
    must_exit 2 getent hosts intranet.example # the query goes to 10.7.0.1, which refuses it
    echoes_50_mb
    nothing_has_leaked

    losses=$(grep -c "$1" client.log || true)
    connections=$(grep -c "$2" client.log)
    on gateway ip route add blackhole 10.0.1.1
    wait_until has_said_more_than "$losses" "$1"
    on gateway ip route delete blackhole 10.0.1.1
    wait_until has_said_more_than "$connections" "$2"
    await_tunnel

    kill -INT "${RUN[client]}"
    wait_until has_ended "${RUN[client]}"
    has_left_nothing
}

has_left_nothing() {
    tun_links | must_equal -
    all_routes | diff before -
    resolver_has 'nameserver 10.0.1.2'
}

openvpn_carries_packets() {
    prepare_tunnel
    serve_openvpn
    dial_openvpn windows
    carries_packets 'Inactivity timeout' 'Initialization Sequence Completed'
    grep 'Control Channel: TLSv1.3' client.log
    not grep -E 'ERROR|With Errors' client.log
}

test_openvpn_carries_all_packets_in_tun_mode_and_reconnects() {
    MODE=tun openvpn_carries_packets
}

test_openvpn_carries_all_packets_in_tap_mode_and_reconnects() {
    MODE=tap openvpn_carries_packets
}

# tinc answers so once it has probed the path. The tunnel's MTU is less than the adapter's.
is_told_the_mtu() {
    { ping -c1 -W1 -M 'do' -s 1472 10.7.0.1 || true; } | grep 'Frag needed'
}

test_tinc_carries_all_packets_and_reconnects() {
    prepare_tunnel
    serve_tinc
    dial_tinc windows
    await_tunnel
    wait_until is_told_the_mtu
    carries_packets 'Closing connection with server' 'Connection with server .* activated'
}

test_openconnect_carries_all_packets_through_rtmtun_and_reconnects() {
    prepare_tunnel
    serve_openconnect
    dial_openconnect windows
    carries_packets 'CSTP Dead Peer Detection' 'CSTP connected'
    must_contain client.log "Using Wintun device 'Office'"
    must_contain client.log 'Established DTLS connection'
}

# The run outlives the client here, so the script must take its own routes back.
test_openconnects_script_splits_the_tunnel_follows_the_gateway_and_cleans_up() {
    prepare_tunnel
    ip route add 10.20.0.0/16 via 10.8.0.2
    ip route add default via 10.8.0.2 metric 7
    serve_openconnect 'route = '{203.0.113.0/24,10.0.0.0/8,2001:db8:7::/48} 'no-route = '{203.0.113.128/25,10.20.1.0/24}
    all_routes | sed 's/^default via 10.0.1.2/default via 10.0.1.3/' >before
    start run "${LAUNCHER[@]}" --all
    wait_until test -p "$WINEPREFIX/drive_c/windows/rtm-run/all/door"
    LAUNCHER=(wine)
    dial_openconnect windows --interface TAP1 --no-dtls
    await_tunnel
    must_contain client.log "Using TAP-Windows device 'TAP1'"
    is_tunnelled 10.9.0.1
    goes 198.51.100.1 10.0.1.2
    goes 2001:db8:8::1 fd00:1::2
    goes 203.0.113.129 10.0.1.2
    ip route show exact 10.20.1.0/24 | must_contain - 'via 10.8.0.2'

    on gateway ip address add 10.0.1.3/24 dev eth0
    ip route replace default via 10.0.1.3
    on gateway ip route add blackhole 10.0.1.1
    wait_until goes 192.0.2.1 10.0.1.3
    on gateway ip route delete blackhole 10.0.1.1
    wait_until is_reachable $SITE
    goes 203.0.113.129 10.0.1.3

    kill -INT "$(processes_named openconnect.exe)"
    wait_until has_left_nothing
}

test_openconnects_script_ends_it_if_the_dns_servers_cannot_be_set() {
    prepare_tunnel
    serve_openconnect
    mv /usr/local/sbin/resolvconf{,.away}
    write_script /usr/local/sbin/resolvconf 'exit 3'
    dial_openconnect windows
    wait_until has_ended "${RUN[client]}" # with the status that Wine's taskkill.exe chooses
    must_contain client.log --no-dns
    must_contain "$(find "$WINEPREFIX/drive_c" -name vpnc-script-wine.log)" 'resolvconf or --no-dns'
    has_left_nothing
}

PLATFORMS=x86_64 run_netns_tests "$@"
