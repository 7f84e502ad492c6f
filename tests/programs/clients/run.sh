#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Runs the programs that get.sh has built, in a prefix made by install.sh --ip-helper, and looks at
# what they do to the kernel's routes. A link named "null" stands for OpenVPN's tunnel.
#
#                    eth0  10.0.1.0/24  fd00:1::/64
#     Wine        .1 ============================== .2  gateway, the default route; also 192.0.2.1
#                    null  10.8.0.0/24  fd00:8::/64
#                 .1 ============================== .2  office, which has 198.51.100.1 and 2001:db8:8::1
source "$(dirname -- "$0")/../../harness/netns-harness.sh"

readonly rtm_run=$BUILD/native/rtm-run

LINKS=('eth0 20 gateway 10.0.1.1/24,fd00:1::1/64' 'null 30 office 10.8.0.1/24,fd00:8::1/64')

prepare_clients() {
    prepare
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fd00:1::2
    add_sites gateway 192.0.2.1 2001:db8::1
    add_sites office 198.51.100.1 2001:db8:8::1
    "$ROOT/tools/release/install.sh" --from "$BUILD" --ip-helper >installed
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

PLATFORMS=x86_64 run_netns_tests "$@"
