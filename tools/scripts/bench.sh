#!/usr/bin/env bash
# Usage: [ROUTES=FILE] bench.sh PROGRAM...
#
# Runs the benchmark programs in turn for several rounds, under Wine if they are .exe, on each
# family of the route file or of a generated table. Prints the medians, with the least and most.
source "$(dirname -- "$0")/common.sh"

readonly rounds=5

# Reads the programs' lines, and prints a row for each name.
tabulate() {
    awk -F'\t' -v family="$1" '
        function summary(name, field,    n, i, j, value, sorted) {
            for (n = 0; n < runs[name]; n++) {
                value = values[name, n, field]
                for (j = n; j > 0 && sorted[j - 1] > value; j--)
                    sorted[j] = sorted[j - 1]
                sorted[j] = value
            }
            return sprintf("%d (%d-%d)", sorted[int(n / 2)], sorted[0], sorted[n - 1])
        }
        {
            if (!($1 in runs))
                names[count++] = $1
            run = runs[$1]++
            for (field = 3; field <= 7; field++)
                values[$1, run, field] = $field + 0
            prefixes = $2
        }
        END {
            if (!count)
                exit
            row = "%-21s%18s%18s%15s%18s%15s\n"
            printf "\n%s, %d prefixes\n", family, prefixes
            printf row, "", "add ns", "lookup ns", "walk ns", "delete ns", "bytes/route"
            for (i = 0; i < count; i++)
                printf row, names[i], summary(names[i], 3), summary(names[i], 4),
                    summary(names[i], 5), summary(names[i], 6), summary(names[i], 7)
        }'
}

make_scratch
select_table
export RUNTIME_DIRECTORY=$SCRATCH # where DPDK keeps its files
echo "${ROUTES:-A synthetic table}: median (least-most) of $rounds rounds"

for family in 4 6; do
    for ((round = 0; round < rounds; round++)); do
        for program in "$@"; do
            launcher=()
            [[ $program != *.exe ]] || launcher=("$ROOT/tools/scripts/wine-run.sh")
            "${launcher[@]}" "$program" $family "${TABLE[@]}"
        done
    done >"$SCRATCH/results.tsv"
    tabulate IPv$family <"$SCRATCH/results.tsv"
done
