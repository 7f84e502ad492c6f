#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Tests rtmtun.dll and rtmtap.sys, rtm-run's service for them, and the pump.
# shellcheck disable=SC2034 # the cases read these variables
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/harness/tunnel.sh"

PUPPET=$BUILD/${ARCH:-}/tun-client.exe
LINKS=("eth0 $ETH0 peer 10.0.1.1/24,fd00:1::1/64")

readonly INVALID_DATA=13 HANDLE_EOF=38 NOT_SUPPORTED=50 DUP_NAME=52 BUFFER_OVERFLOW=111 EXISTS=183 \
    TIMEOUT=258 NO_MORE_ITEMS=259 ALREADY_INITIALIZED=1247 NO_SYSTEM_RESOURCES=1450 DEVICE_IN_USE=2404
readonly SMALLEST=0x20000 LARGEST=0x4000000 PORTER=rtm-run:pump-fd

# launch_client NAME [OPTION...] prepares the machine, and starts a client that may make adapters.
launch_client() {
    prepare
    use_tunnel
    echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6 # so a link sends nothing by itself
    launch "$1" --allow tunnel --no-dns "${@:2}"
    tell "$1" load
}

# A second client of the same run.
launch_guest() {
    launch_beside "$1"
    tell "$1" load
}

# connect_adapter NAME [CAPACITY] makes the adapter 0, which is LINK, with an address and a session.
connect_adapter() {
    tell "$1" "create 0 Office Test 1"
    LINK=$(tun_links)
    ip address add 10.9.0.1/24 dev "$LINK"
    tell "$1" "start 0 ${2:-0x400000}"
}

has_no_tentative_address() {
    ip -6 address show dev "$LINK" tentative | must_equal -
}

# add_ipv6 gives LINK the address fd00:9::1.
add_ipv6() {
    echo 0 >"/proc/sys/net/ipv6/conf/$LINK/disable_ipv6"
    ip address add fd00:9::1/64 dev "$LINK"
    wait_until has_no_tentative_address
}

guid() {
    printf '{%08X-ABCD-EF01-0203-040506070809}' "$1"
}

has_no_links() {
    tun_links | must_equal -
}

pump() {
    processes_named rtm-run:pump
}

# Prints a counter of LINK.
count_of() {
    cat "/sys/class/net/$LINK/statistics/$1"
}

count_is() {
    (($(count_of "$1") == $2))
}

# send_datagrams COUNT SIZE sends so many packets of that size into the tunnel.
send_datagrams() {
    perl -MIO::Socket::INET -e '$socket = IO::Socket::INET->new(PeerAddr => "10.9.0.2:9", Proto => "udp");
        $socket->send("x" x ($ARGV[1] - 28)) or die $! for 1 .. $ARGV[0]' "$@"
}

source_cases

# Here, because the tests have no way out to the network. Without it, only those that need it fail.
if [[ -z ${NETNS_TEST:-}${ON_PLATFORM:-} ]] && can_isolate >/dev/null; then
    "$ROOT/tests/api/tunnel/get-openresolv.sh" || true
fi
run_netns_tests "$@"
