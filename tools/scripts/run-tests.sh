#!/usr/bin/env bash
# Usage: [ROUTES=FILE] run-tests.sh SUITE...
#
# Runs the built test programs of each suite, one at a time and all of them, and then names those
# that failed.
source "$(dirname -- "$0")/common.sh"

readonly time_limit=600 # seconds for one program, so that a deadlock fails instead of hanging
readonly summary='^([a-z0-9_-]+: )?[1-9][0-9]* passed, 0 failed|^100%: Checks: [1-9]'
passed=0
failed=()

# A program passes only if it also reached its summary: a process can die with status 0.
run() {
    local title=$1 started=$SECONDS
    printf '\n== %s\n' "$title"
    if timeout --foreground $time_limit "${@:2}" </dev/null | tee "$SCRATCH/.output" &&
        grep -Eq "$summary" "$SCRATCH/.output"; then
        passed=$((passed + 1))
        echo "-- ok, $((SECONDS - started)) s"
    else
        failed+=("$title")
        echo "-- FAILED, $((SECONDS - started)) s"
    fi
}

run_suite() {
    local arch
    case $1 in
    unit) run "unit, native" "$BUILD/sanitize/unit" ;;
    conformance)
        run "conformance, native" "$BUILD/sanitize/conformance"
        for arch in x86_64 i686; do
            run "conformance, $arch" tools/scripts/wine-run.sh "$BUILD/$arch/conformance.exe"
        done
        ;;
    fulltable)
        for arch in x86_64 i686; do
            run "fulltable, $arch" tools/scripts/wine-run.sh "$BUILD/$arch/fulltable.exe" "${TABLE[@]}"
        done
        ;;
    *) run "$1" "tests/$1/run.sh" ;;
    esac
}

cd "$ROOT"
make_scratch
select_table
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
for suite in "$@"; do
    run_suite "$suite"
done

echo
for title in "${failed[@]}"; do
    echo "FAILED: $title"
done
echo "programs: $passed passed, ${#failed[@]} failed"
((${#failed[@]} == 0))
