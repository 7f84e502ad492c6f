# shellcheck shell=bash
# Sourced by the benchmark's scripts: runs rounds, and prints their figures beside the targets.

# Usage: table TITLE BASE_ROW INVERTED COMMAND...: the command is one round.
table() {
    local round figures=${SCRATCH:-/tmp}/figures
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        "${@:4}"
    done >"$figures"
    awk -f "$ROOT/tests/bench/tabulate.awk" -v title="$1" -v base="$2" -v inverted="$3" \
        -v targets="$ROOT/tests/bench/targets.tsv" "$figures"
}
