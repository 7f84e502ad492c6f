#!/usr/bin/env bash
# Usage: [ROUTES=FILE] [SOAK=1] [TEST_JOBS=N] run-tests.sh SUITE...
#
# Runs all the built test programs of the suites, side by side, and then names those that failed,
# and each test that was skipped or retried. A program's output comes in one piece when it ends.
source "$(dirname -- "$0")/common.sh"

readonly summary='^([a-z0-9_-]+: )?[1-9][0-9]* passed, 0 failed|^100%: Checks: [1-9]'
readonly all_skipped='^([a-z0-9_-]+: )?0 passed, 0 failed, [1-9][0-9]* skipped'
# These start first, so that the end has only short programs, which seldom wait. The first test of
# "limits" needs no Wine, and has a processor to itself while the prefix is made.
readonly longest_first=(rtmhost make rtm-run limits rip iphelper installed sandbox abi rtmsh route-netsh
    conformance debug races mgm rtmv1 fuzz churn)

# Prints the suite's programs, a line each: the suite, and the platform if it has several.
programs_of() {
    case $1 in
    unit) echo "unit native" ;;
    conformance) printf 'conformance %s\n' native x86_64 i686 ;;
    fulltable) printf 'fulltable %s\n' x86_64 i686 ;;
    *) echo "$1" ;;
    esac
}

list_programs() {
    local suite
    for suite in "${longest_first[@]}"; do
        [[ " $* " != *" $suite "* ]] || programs_of "$suite"
    done
    for suite; do
        [[ " ${longest_first[*]} " == *" $suite "* ]] || programs_of "$suite"
    done
}

start_program() {
    local limit=1200 # seconds, so that a deadlock fails instead of hanging
    local command=(tests/*/"$1"/run.sh)
    [[ -z ${SOAK:-} ]] || limit=7200
    case $1,${2:-} in
    *,native) command=("$BUILD/sanitize/$1") ;;
    *,?*) command=(tools/scripts/wine-run.sh "$BUILD/$2/$1.exe") ;;
    esac
    [[ $1 != fulltable || -z $table ]] || command+=("$table")
    timeout --foreground --verbose $limit tools/scripts/sanitized-run.sh "${command[@]}" </dev/null 2>&1
}

# A program passes only if it also reached its summary: a process can die with status 0.
run_program() {
    local title=$1${2:+, $2} verdict=FAILED
    local output=$results/$title.output
    if start_program "$@" >"$output"; then
        if grep -Eq "$summary" "$output"; then
            verdict=ok
        elif grep -Eq "$all_skipped" "$output"; then
            verdict=SKIPPED
        fi
    fi
    {
        flock 9
        printf '\n== %s\n' "$title"
        cat -- "$output"
        echo "-- $verdict, $SECONDS s"
        echo "$verdict: $title" >&9
        sed -nE "s/^(([a-z0-9_-]+): )?(SKIP|RETRY) /\3: $title, \2: /; T; s/, : /: /; s/(, \\w+)\\1:/\\1:/; p" "$output" >&9
    } 9>>"$results/verdicts"
}

count() {
    grep -c "^$1: " "$SCRATCH/verdicts" || true
}

cd "$ROOT"
if [[ ${1:-} == --program ]]; then
    readonly results=$2 table=$3
    run_program "${@:4}"
    exit
fi

# Most programs spend much of their time waiting, for Wine or for a timer.
jobs=${TEST_JOBS:-$((2 * $(nproc)))}
[[ $jobs =~ ^[1-9][0-9]*$ ]] || die "TEST_JOBS must be a number from 1 up"
(($# > 0)) || die "usage: run-tests.sh SUITE..."
make_scratch
select_table
export KEPT_PREFIX=$BUILD/wine

echo "Testing, $jobs programs at a time: $*"
list_programs "$@" |
    xargs -L1 -P"$jobs" tools/scripts/run-tests.sh --program "$SCRATCH" "${TABLE[0]:-}"

echo
grep -Ev '^(ok|SKIPPED): ' "$SCRATCH/verdicts" | LC_ALL=C sort -t: -k1,1r -k2 || true
echo "programs: $(count ok) passed, $(count FAILED) failed, $(count SKIPPED) skipped;" \
    "tests: $(count SKIP) skipped, $(count RETRY) retried"
(($(count FAILED) == 0))
