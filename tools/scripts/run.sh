#!/usr/bin/env bash
# Usage: run.sh tour ARCH | routes ARCH FILE | program PROGRAM.exe [ARGUMENT...]
#
# The three forms of "make run".
source "$(dirname -- "$0")/common.sh"

wine_run=$ROOT/tools/scripts/wine-run.sh

# Prints lookups for five addresses spread evenly over a route file. Only lines that open with an
# address count, which passes over comments and the headings of other programs' tables.
sample_lookups() {
    LC_ALL=C awk '
        { sub(/^[^#0-9A-Za-z:]+/, ""); sub(/[^0-9A-Za-z:.].*/, "") }
        !/^[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+$/ && !/^[0-9A-Fa-f]*:[0-9A-Fa-f]*:/ { next }
        NR == FNR { total++; next }
        ++seen >= 1 + int((total - 1) * taken / 4) { taken++; print "lookup", $0 }' "./$1" "./$1"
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
