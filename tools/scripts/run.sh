#!/usr/bin/env bash
# Usage: run.sh tour ARCH | routes ARCH FILE | program PROGRAM.exe [ARGUMENT...]
#
# The three forms of "make run".
source "$(dirname -- "$0")/common.sh"

wine_run=$ROOT/tools/scripts/wine-run.sh

# Prints a lookup for each of five prefixes spread evenly over a route file.
sample_lookups() {
    awk '{ sub(/^\357\273\277/, ""); sub(/[#\r].*/, "") }
         NF == 0 { next }
         NR == FNR { total++; next }
         ++seen >= 1 + int((total - 1) * taken / 4) { taken++; sub(/\/.*/, "", $1); print "lookup", $1 }' \
        "./$1" "./$1"
}

run_tour() {
    cd "$ROOT"
    exec "$wine_run" "$BUILD/$1/rtmsh.exe" --echo tools/rtmsh/tour.rtmsh
}

run_routes() {
    local name
    make_scratch
    name=$(unpack_routes "$2")
    cd "$SCRATCH"
    { printf 'load "%s"\n' "$name" && sample_lookups "$name"; } >.commands
    "$wine_run" "$BUILD/$1/rtmsh.exe" --echo .commands
}

run_program() {
    local program neighbour
    program=$(expand_tilde "$1")
    neighbour=$(dirname -- "$program")/rtm.dll
    if [[ -e $neighbour && ! $neighbour -ef $BUILD/x86_64/rtm.dll && ! $neighbour -ef $BUILD/i686/rtm.dll ]]; then
        echo "note: the program will load $neighbour, which is beside it, and not the built DLL" >&2
    fi
    exec "$wine_run" "$program" "${@:2}"
}

"run_$1" "${@:2}"
