#!/usr/bin/env bash
# Usage: [ROUNDS=N] tunnel.sh
#
# Times a Windows program that reflects packets through rtmtun.dll, beside a native one that reads
# and writes a TUN device a packet at a time. Both links have an MTU of 1500.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"
source "$ROOT/tests/harness/puppets.sh"
source "$ROOT/tests/harness/tunnel.sh"
source "$ROOT/tests/bench/table.sh"

readonly ARCH=x86_64 PUPPET=$BUILD/x86_64/tun-client.exe

# Usage: measure LINK ROW [LINK]
measure() {
    ip link set "$1" up mtu 1500
    ip address add 10.9.0.1/24 dev "$1"
    "$BUILD/native/bench-tunnel" "${@:2}"
    ip address flush dev "$1"
}

# Usage: measure_both OUR_LINK
measure_both() {
    measure "$1" "rtmtun.dll, x64"
    measure peer "native TUN" peer
}

if [[ ${1:-} == --inside ]]; then
    furnish_namespace
    cd /tmp
    echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
    start_wine
    use_tunnel
    launch reflector --allow tunnel --no-dns
    tell reflector load "create 0 Bench Bench" "start 0 0x800000" "reflect 0 1"
    ours=$(tun_links)
    ip tuntap add peer mode tun
    table Tunnel "native TUN" 0 measure_both "$ours"
    exit
fi

[[ -c /dev/net/tun ]] || die "there is no /dev/net/tun"
reason=$(can_isolate) || die "cannot make network namespaces: $reason"
prepare_base_prefix
isolated "$BASH" "$ROOT/tests/bench/tunnel.sh" --inside
