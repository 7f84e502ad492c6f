#!/usr/bin/env bash
# Usage: [ROUNDS=N] clients.sh
#
# Times the Windows builds of real VPN clients beside the distribution's Linux builds. In each round
# the two take turns, with the same settings, against the same Linux server.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"
source "$ROOT/tests/harness/puppets.sh"
source "$ROOT/tests/programs/clients/vpns.sh"
source "$ROOT/tests/bench/table.sh"

readonly FAR_END=10.7.0.1
LAUNCHER+=(--no-dns)

# Its arguments are for iperf3. The first second is left out, since TCP is still gathering speed.
# Each measurement has a server of its own, because one that is still ending a test refuses the next.
tcp_megabits() {
    start iperf3 on gateway "$NATIVE/iperf3" --server --one-off
    wait_until gateway_listens 5201
    "$NATIVE/iperf3" --client $FAR_END --omit 1 --time 2 --json "$@" |
        jq -e 'if .error then error(.error) else .end.sum_received.bits_per_second / 1e6 end' &&
        wait "${RUN[iperf3]}"
}

median_round_trip() {
    ping -c 101 -i 0.005 $FAR_END | sed -n 's/.*time=\([0-9.]*\) ms/\1/p' | sort -n |
        awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] * 1000 }'
}

# Usage: figure ROW COLUMN COMMAND...
figure() {
    local value
    value=$("${@:3}")
    printf '%s\t%s\t%s\n' "$1" "$2" "$value"
}

stop() {
    kill -TERM "${RUN[$1]}" # tinc takes SIGINT for a request to log more
    wait "${RUN[$1]}" || true # a client that is interrupted may call that a failure
}

# Usage: dial_both VPN
dial_both() {
    local build
    for build in Windows Linux; do
        "dial_$1" "${build,}"
        wait_until is_reachable $FAR_END
        figure "$build build" "upload Mbit/s" tcp_megabits
        figure "$build build" "download Mbit/s" tcp_megabits --reverse
        figure "$build build" "round trip us" median_round_trip
        stop client
    done
}

# Usage: compare TITLE VPN
compare() {
    mkdir "/tmp/$1"
    cd "/tmp/$1"
    "serve_$2"
    table "$1" "Linux build" 0 dial_both "$2"
    stop server
    echo "load average $(cut -d' ' -f1 /proc/loadavg)"
}

if [[ ${1:-} == --inside ]]; then
    furnish_namespace
    cd /tmp
    add_link eth0 20 gateway 10.0.1.1/24,fd00:1::1/64
    add_sites gateway 192.0.2.1
    ip route add default via 10.0.1.2
    # The gateway would answer over the bare uplink too, while a client is still connecting.
    ip route add unreachable 10.7.0.0/16
    start_wine
    "$ROOT/tools/release/install.sh" --from "$BUILD" --tunnel >installed
    MODE=tun compare "OpenVPN, tun" openvpn
    MODE=tap compare "OpenVPN, tap" openvpn
    compare tinc tinc
    compare OpenConnect openconnect
    exit
fi

[[ -c /dev/net/tun ]] || die "there is no /dev/net/tun"
reason=$(can_isolate) || die "cannot make network namespaces: $reason"
"$ROOT/tests/programs/clients/get.sh" openvpn tinc openconnect iperf3
prepare_base_prefix
isolated "$BASH" "$ROOT/tests/bench/clients.sh" --inside
