#!/usr/bin/env bash
# Usage: [ROUTES=FILE] [ROUNDS=N] run.sh PART...
#
# Runs the built programs of each part of the benchmark in turn for several rounds, on the route
# file or on a generated table, and prints the figures, their ratios and the targets.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"
source "$ROOT/tests/bench/table.sh"

under_wine() {
    "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$1" "${@:2}"
}

beside_dpdk() {
    under_wine x86_64/bench.exe "$1" "${TABLE[@]}"
    "$BUILD/native/bench-rib" "$1" "${TABLE[@]}"
    under_wine i686/bench.exe "$1" "${TABLE[@]}"
    "$BUILD/native/bench" "$1" "${TABLE[@]}"
    "$BUILD/native/bench-fib" "$1" "${TABLE[@]}"
}

beside_rtmv2() {
    under_wine x86_64/bench.exe 4 "${TABLE[@]}"
    under_wine x86_64/bench-rtmv1.exe 4 "${TABLE[@]}"
}

count_instructions() {
    under_wine x86_64/bench-instructions.exe 4 "${TABLE[@]}"
    under_wine x86_64/bench-instructions.exe 6 "${TABLE[@]}"
}

load() {
    under_wine x86_64/bench-loads.exe "$1" "${TABLE[@]}"
}

# Usage: beside_release PROGRAM ARGUMENT... Wine prefers the DLL in the program's folder.
beside_release() {
    cp "$BUILD/x86_64/$1" "$BUILD/release"
    under_wine "x86_64/$1" "${@:2}" "${TABLE[@]}" | name_row "rtm.dll, x64"
    under_wine "release/$1" "${@:2}" "${TABLE[@]}" | name_row 0.3.0
}

# Puts all figures into the row of that name. Where a program has rows of its own, they become columns.
name_row() {
    awk -F'\t' -v OFS='\t' -v name="$1" '
        NF == 3 && $1 == "rtm.dll, x64" { print name, $2, $3 }
        NF == 3 && $2 == "changes a ms" { print name, $1 " ns", 1e6 / $3 }'
}

every_shape() {
    local shape
    for shape in {0..5}; do
        under_wine x86_64/bench-loads.exe growth "$shape"
    done
}

# Usage: at_both_sizes CLIFF SIZE...: a size is written with commas, and names its row.
at_both_sizes() {
    local size
    for size in "${@:2}"; do
        under_wine x86_64/bench-loads.exe "$1" "$size routes" "${size//,/}"
    done
}

# Usage: seconds_of ROW COLUMN COMMAND...
seconds_of() {
    local TIMEFORMAT=$1$'\t'$2$'\t%R'
    { time "${@:3}" &>"$SCRATCH/output"; } 2>&1 || die "$(<"$SCRATCH/output")"
}

# The peer is Wine alone, with no server running: first with no prefix, and then with the one that it made.
beside_plain_wine() (
    local start
    export XDG_CACHE_HOME=$SCRATCH/cache
    select_prefix "$SCRATCH/prefix"
    for start in first later; do
        seconds_of rtm-sandbox "$start start s" "$BUILD/rtm-sandbox" cmd /c exit
        seconds_of wine "$start start s" env -u DISPLAY wine cmd /c exit
        wineserver -w
    done
    rm -rf -- "$XDG_CACHE_HOME" "$WINEPREFIX"
)

run_part() {
    case $1 in
    ipv4) table IPv4 "DPDK rte_rib" 1 beside_dpdk 4 ;;
    ipv6) table IPv6 "DPDK rte_rib" 1 beside_dpdk 6 ;;
    release)
        table "IPv4 beside 0.3.0" 0.3.0 1 beside_release bench.exe 4
        table "IPv6 beside 0.3.0" 0.3.0 1 beside_release bench.exe 6
        table "Searches beside 0.3.0" 0.3.0 1 beside_release bench-loads.exe searches
        table "Searches in 1,000 prefixes beside 0.3.0" 0.3.0 1 beside_release bench-loads.exe cached
        table "Churn beside 0.3.0" 0.3.0 1 beside_release bench-loads.exe churn
        ;;
    instructions) ROUNDS=1 table Instructions "" 0 count_instructions ;; # every round would be the same
    rtmv1) table RTMv1 "rtm.dll, x64" 0 beside_rtmv2 ;;
    changes)
        table Subscribers "no subscriber" 0 load subscribers
        table Churn "no subscriber" 0 load churn
        table Marks "1,000 marked and pending" 0 load marks
        ;;
    timers) table Timers "no timers" 0 load timers ;;
    threads)
        table Readers "one thread" 0 load readers
        table "Bulk removal" "" 0 load stalls
        ;;
    growth)
        table "Growth, on synthetic tables" "900,000 routes" 0 every_shape
        table "A small table" "" 0 under_wine x86_64/bench-loads.exe small
        ;;
    cliffs)
        table "Routes to one destination" "10,000 routes" 0 at_both_sizes crowded 10,000 100,000
        table "RTMv1's routes to one IP network" "3,000 routes" 0 at_both_sizes crowded-ip 3,000 30,000
        table "RTMv1's routes to one IPX network" "3,000 routes" 0 at_both_sizes crowded-ipx 3,000 30,000
        table "One's own 10 routes" "100,000 routes" 0 at_both_sizes own 100,000 1,000,000
        table "Deleting a route list" "100,000 routes" 0 at_both_sizes list 100,000 1,000,000
        ;;
    sandbox) table Sandbox wine 0 beside_plain_wine ;;
    kernel | ip-helper | commands) "$ROOT/tests/bench/kernel.sh" "$1" ;;
    scale | tunnel | clients) "$ROOT/tests/bench/$1.sh" ;;
    esac
}

make_scratch
select_table
export RUNTIME_DIRECTORY=$SCRATCH # where DPDK keeps its files
processor=$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | paste -sd/)
echo "${ROUTES:-A synthetic table}, on ${processor:-an unnamed processor} with $(nproc) cores: median (least-most) of ${ROUNDS:-5} rounds"
for part in "$@"; do
    run_part "$part"
done
