#!/usr/bin/env bash
# Usage: [ROUNDS=N] scale.sh [TRIAL...]
#
# Times rtmhost's MIB and IP Helper in a private network namespace. Most trials give the cost of one
# item at two sizes, which is about the same if the whole job takes linear time.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/bench/table.sh"

readonly trials=(mib rows alone addresses)
readonly link=101 program=$BUILD/x86_64/bench-scale.exe

# Usage: at_sizes COMMAND ROW...: a row begins with its size, which the command gets after the row.
at_sizes() {
    local row
    for row in "${@:2}"; do
        "$1" "$row" "${row//[^0-9]/}"
    done
}

through_mib() {
    BENCH_ROW=$1 BENCH_COUNT=$2 BENCH_LINK=$link wine "$BUILD/x86_64/rtmhost.exe" \
        --protocol "77=$BUILD/x86_64/bench-mib.dll" 2>/tmp/host.log || die "$(</tmp/host.log)"
}

add_rows() {
    "$BUILD/native/rtm-run" "$program" rows "$@" $link
}

add_addresses() {
    "$BUILD/native/rtm-run" --allow addresses "$program" addresses "$@" $link
}

run_trial() {
    case $1 in
    mib) table "rtmhost's MIB" "10,000 routes" 0 at_sizes through_mib {10,100}",000 routes" ;;
    rows) table "On-link rows, each with its own metric" "6,000 rows" 0 at_sizes add_rows {6,60}",000 rows" ;;
    alone) table "A small table, with no run" "Wine's DLL" 0 wine "$program" beside-wine ;;
    addresses) table Addresses "1,000 addresses" 0 at_sizes add_addresses {100,1\,000,10\,000}" addresses" ;;
    *) die "the trials are: ${trials[*]}" ;;
    esac
}

if [[ ${1:-} == --inside ]]; then
    furnish_namespace
    connect . first 192.0.2.2/24 . first-end -
    for name in second third fourth; do
        connect . $name - . $name-end -
    done
    ip route add default via 192.0.2.1
    start_wine
    use_ip_helper
    for trial in "${@:2}"; do
        run_trial "$trial" </dev/null
    done
    exit
fi

reason=$(can_isolate) || die "cannot make network namespaces: $reason"
prepare_base_prefix
(($# > 0)) || set -- "${trials[@]}"
isolated "$BASH" "$ROOT/tests/bench/scale.sh" --inside "$@"
