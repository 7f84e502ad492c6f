#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Runs the programs that get.sh has built, in a prefix made by install.sh --ip-helper, and looks at
# what they do to the kernel's routes. A link named "null" stands for OpenVPN's tunnel, except
# where that has a TAP adapter and a server.
#
#                    eth0  10.0.1.0/24  fd00:1::/64
#     Wine        .1 ============================== .2  gateway, the default route; also 192.0.2.1
#                    null  10.8.0.0/24  fd00:8::/64
#                 .1 ============================== .2  office, which has 198.51.100.1 and 2001:db8:8::1
source "$(dirname -- "$0")/../../harness/netns-harness.sh"

readonly rtm_run=$BUILD/native/rtm-run

LINKS=('eth0 20 gateway 10.0.1.1/24,fd00:1::1/64' 'null 30 office 10.8.0.1/24,fd00:8::1/64')

# Its arguments are for install.sh.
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

is_reachable() {
    ping -c1 -W1 "$1"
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

# Prints the fingerprint of a new certificate NAME.crt, whose key is NAME.key.
make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj "/CN=$1" \
        -keyout "$1.key" -out "$1.crt" 2>>openssl.log
    openssl x509 -noout -fingerprint -sha256 -in "$1.crt" | cut -d= -f2
}

has_connected_times() {
    (($(grep -c 'Initialization Sequence Completed' openvpn.log) == $1))
}

# Holds that 50 MB from the far side of the tunnel arrive whole.
downloads_from() {
    # shellcheck disable=SC2016 # Perl expands it
    on gateway perl -MIO::Socket::INET -e '$listener = IO::Socket::INET->new(LocalPort => 9000, Listen => 1, ReuseAddr => 1);
        open STDOUT, ">&", scalar $listener->accept; exec "cat", "data"' &
    wait_until gateway_listens
    timeout 120 cat <"/dev/tcp/$1/9000" | cmp - data
}

gateway_listens() {
    [[ -n $(on gateway ss -Hltn 'sport = 9000') ]]
}

# Usage: openvpn_carries_packets tun|tap. The gateway is the server too, and has the site 203.0.113.1.
openvpn_carries_packets() {
    local client server
    prepare_clients --tunnel
    add_sites gateway 203.0.113.1
    client=$(make_certificate client)
    server=$(make_certificate server)
    on gateway "$BUILD/clients/native/openvpn" --dev "$1" --local 192.0.2.1 --topology subnet --server 10.7.0.0 255.255.255.0 \
        --server-ipv6 fd00:7::/64 --dh none --cert server.crt --key server.key --peer-fingerprint "$client" \
        --push 'redirect-gateway def1' --push 'dhcp-option DNS 10.7.0.1' --keepalive 1 3 --verb 3 >server.log 2>&1 &
    "$rtm_run" --allow tunnel --no-dns "$BUILD/clients/x86_64/openvpn.exe" --dev "$1" --client --nobind --remote 192.0.2.1 \
        --cert client.crt --key client.key --peer-fingerprint "$server" --route-delay 0 --verb 3 >openvpn.log 2>&1 &
    run=$!
    wait_until has_connected_times 1
    goes 203.0.113.1 10.7.0.1
    goes 192.0.2.1 10.0.1.2
    grep '^rtm-run: .*10\.7\.0\.1' openvpn.log
    wait_until is_reachable 203.0.113.1
    head -c 50000000 /dev/urandom >data
    downloads_from 203.0.113.1

    # The client restarts once it has missed the server for three seconds.
    on gateway ip route add blackhole 10.0.1.1
    await_line openvpn.log 'Inactivity timeout'
    on gateway ip route delete blackhole 10.0.1.1
    wait_until has_connected_times 2
    wait_until is_reachable 203.0.113.1
    wait_until is_reachable fd00:7::1
    kill -INT $run
    wait $run
    all_routes | diff before -
}

test_openvpn_carries_packets_in_tun_mode() {
    openvpn_carries_packets tun
}

test_openvpn_carries_packets_in_tap_mode() {
    openvpn_carries_packets tap
}

PLATFORMS=x86_64 run_netns_tests "$@"
