#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] measure.sh COMMAND...
#
# Runs the command, which builds and tests in BUILD/coverage, and reports how much of rtm.dll ran.
# The counts of the native and the two Windows builds are added up, line by line.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

readonly least_lines=95 least_branches=90 # percent
readonly counted=$BUILD/coverage
readonly report=$counted/report

# Drops the last run's counts, and the notes on sources that have gone.
forget_counts() {
    local notes source
    mkdir -p "$counted/obj"
    find "$counted/obj" -name '*.gcda' -delete
    for notes in "$counted"/obj/*/dll/{*,*/*}/*.gcno; do
        source=${notes#"$counted"/obj/*/}
        [[ -f ${source%.gcno}.c ]] || rm -f -- "$notes"
    done
}

# Writes SCRATCH/VARIANT.json, with the gcov of that variant's compiler.
read_counts() {
    local gcov=gcov
    case $1 in x86_64 | i686) gcov=$1-w64-mingw32-gcov ;; esac
    gcovr --root . --filter dll/ --gcov-executable "$gcov" --json "$SCRATCH/$1.json" \
        "$counted/obj/$1/dll"
}

write_report() {
    local folder counts=()
    for folder in "$counted"/obj/*/dll; do
        folder=$(basename -- "${folder%/dll}")
        read_counts "$folder"
        counts+=(--add-tracefile "$SCRATCH/$folder.json")
    done
    rm -rf -- "$report"
    mkdir "$report"
    gcovr --root . "${counts[@]}" --html-details "$report/index.html" --txt "$report/lines.txt" \
        --csv "$report/files.csv"
    gcovr --root . "${counts[@]}" --branches --txt "$report/branches.txt"
}

(($# > 0)) || die "usage: measure.sh COMMAND..."
command -v gcovr >/dev/null || die "gcovr is not installed: run 'make -f Makefile.mingw deps'"

cd "$ROOT"
make_scratch
forget_counts
tested=true
"$@" || tested=false
if [[ -d $counted/wine ]]; then
    (select_prefix "$counted/wine" && stop_prefix)
fi
compgen -G "$counted/obj/*/dll/lib/os/*.gcda" >/dev/null || die "coverage: no test ran"

write_report
printf '\nEach file: %s\n\n' "$report/index.html"
awk -F, -v least_lines=$least_lines -v least_branches=$least_branches \
    -f tests/harness/coverage/summary.awk "$report/files.csv"
$tested || die "coverage: the tests failed"
