#!/usr/bin/env bash
# Usage: full-table.sh FILE PROGRAM...
#
# Runs each program, under Wine if it is an .exe, on the route file FILE, or with no argument if
# FILE is empty. Fails if any of them does.
source "$(dirname -- "$0")/common.sh"

table=()
if [[ -n $1 ]]; then
    make_scratch
    name=$(unpack_routes "$1")
    table=("$SCRATCH/$name")
fi

status=0
for program in "${@:2}"; do
    (($# == 2)) || echo "== $program"
    case $program in
    *.exe) "$ROOT/tools/scripts/wine-run.sh" "$program" "${table[@]}" || status=1 ;;
    *) "$program" "${table[@]}" || status=1 ;;
    esac
done
exit $status
