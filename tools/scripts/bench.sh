#!/usr/bin/env bash
# Usage: [ROUTES=FILE] bench.sh PROGRAM...
#
# Runs each benchmark program, under Wine if it is an .exe, on each family of the route file or of
# a generated table, and prints a row for each run.
source "$(dirname -- "$0")/common.sh"

readonly row='%-7s%-18s%9s%8s%11s%9s%11s%13s\n'

make_scratch
select_table
awk -v row="$row" 'BEGIN {
    printf row, "family", "table", "prefixes", "add ns", "lookup ns", "walk ns", "delete ns", "bytes/route" }'

for family in 4 6; do
    for program in "$@"; do
        launcher=()
        [[ $program != *.exe ]] || launcher=("$ROOT/tools/scripts/wine-run.sh")
        "${launcher[@]}" "$program" $family "${TABLE[@]}" | tr -d '\r' |
            awk -F'\t' -v row="$row" -v family=IPv$family '{ printf row, family, $1, $2, $3, $4, $5, $6, $7 }'
    done
done
