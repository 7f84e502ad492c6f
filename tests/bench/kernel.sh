#!/usr/bin/env bash
# Usage: [ROUTES=FILE] [ROUNDS=N] kernel.sh [kernel|ip-helper|commands]
#
# Times rtm-run, or iphlpapi.dll under it, with a whole IPv4 table in the kernel of a private network
# namespace. Each link is one end of a cable whose other end has no address:
#
#     table  192.0.2.2/24      carries the table
#     probe  198.51.100.2/24   carries the route that single changes add and delete
#     spare  198.18.0.2/24     carries nothing, and is down until a trial brings it up
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/bench/table.sh"

# Usage: trial TRIAL TITLE INVERTED [PEER]
trial() {
    local program=$BUILD/x86_64/bench-kernel.exe
    [[ $1 != helper-* ]] || program=$BUILD/x86_64/bench-helper.exe
    table "$2" "${4:-bare netlink}" "$3" \
        "$BUILD/native/bench-kernel" "$1" "$BUILD/native/rtm-run" "$program" "${ROUTES:+/tmp/routes}"
}

adapter_tables() {
    trial helper-adapters "Adapters, few routes" 0 "Wine's DLL"
    ip link set spare up
    printf 'route add %s/32 dev spare proto kernel\n' 10.{0..9}.{0..99}.{0..99} | ip -batch -
    trial helper-adapters "Adapters, 100,000 IPv4 routes" 0 "Wine's DLL"
    ip link set spare down
    ip link set spare up
    printf 'route add %s::/80 dev spare proto kernel\n' 2001:db8:{0..9}:{0..99}:{0..99} | ip -batch -
    trial helper-adapters "Adapters, 100,000 IPv6 routes" 0 "Wine's DLL"
}

command_tables() {
    use_ip_helper
    cd "$BUILD/x86_64" || exit # by a bare name, Wine may start the x86 program
    trial netsh "A script" 0 "ip -batch"
    trial route "A batch file" 0 "an empty program"
    PATH=$BUILD/native:$PATH trial rtmctl "A listing" 0 "ip route"
}

# The route file comes on standard input, since the namespace has a /tmp of its own.
if [[ ${1:-} == --inside ]]; then
    furnish_namespace
    cat >/tmp/routes
    connect . table 192.0.2.2/24 . table-end -
    connect . probe 198.51.100.2/24 . probe-end -
    connect . spare 198.18.0.2/24 . spare-end -
    ip link set spare down
    start_wine
    if [[ $2 == commands ]]; then
        command_tables
        exit
    fi
    # This tells the meter when rtm-run is ready for Wine, whose own start is not to be timed.
    export WINE=/tmp/announced-wine
    printf '%s\n' '#!/bin/sh' 'printf wine' 'exec wine "$@"' >"$WINE"
    chmod +x "$WINE"
    if [[ $2 == ip-helper ]]; then
        use_ip_helper
        trial helper-adds "IP Helper's adds" 0 "ip route add"
        trial helper-lookups "IP Helper's lookups" 0 "bare round trip"
        trial helper-table "IP Helper's table" 0
        adapter_tables
        exit
    fi
    trial mirror Kernel 1
    trial import Import 0
    # The table's routes are refused once its link is down, which is no news.
    { trial links Links 0 2>&1 >&3 | sed -u '/ via 192\.0\.2\.1[: ]/d; /more like those$/d' >&2; } 3>&1
    exit
fi

reason=$(can_isolate) || die "cannot make network namespaces: $reason"
prepare_base_prefix
make_scratch
select_table
isolated "$BASH" "$ROOT/tests/bench/kernel.sh" --inside "${1:-kernel}" <"${TABLE[0]:-/dev/null}"
