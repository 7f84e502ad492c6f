#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [PATTERN]
#
# Runs every test_ function of cases/, or those whose name holds PATTERN, against rtmsh.exe of each
# architecture. A test runs in a folder of its own, and ends at its first failed command.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"

readonly SAMPLES=$ROOT/tests/rtmsh/samples
export SAMPLES

# Runs rtmsh. Its results go to the file "out", its messages to "err", its exit status to "status".
rtmsh() {
    local status=0
    "$ROOT/tools/scripts/wine-run.sh" "${PROGRAM:-$BUILD/$ARCH/rtmsh.exe}" "$@" \
        >"${OUT:-out}" 2>err || status=$?
    echo "$status" >status
}

# Pipes each argument to rtmsh as a command.
commands() {
    printf '%s\n' "$@" | rtmsh -
}

expect_status() {
    [[ $(<status) == "$1" ]] || die "exit status $(<status), not $1; it said: $(head -n 20 err)"
}

# Standard output is exactly the given lines.
expect_out() {
    (($# == 0)) || printf '%s\n' "$@" >expected
    (($# > 0)) || : >expected
    expect_out_file expected
}

expect_out_file() {
    diff -u -- "$1" out | head -n 30
}

# Each argument is part of some line on standard error.
expect_err() {
    local text
    for text; do
        grep -qF -- "$text" err || die "no '$text' in: $(head -n 40 err)"
    done
}

run_tests() {
    local ARCH=$1 name status
    for name in $(compgen -A function test_ | grep -- "$2"); do
        mkdir "$SCRATCH/$ARCH-$name"
        # Not under "if" or "||", which would switch -e off inside the test.
        set +e
        (
            set -e
            cd "$SCRATCH/$ARCH-$name"
            "$name"
        ) </dev/null >"$SCRATCH/$ARCH.log" 2>&1
        status=$?
        set -e
        if ((status == 0)); then
            echo "ok $ARCH $name"
        else
            echo "FAILED $ARCH $name"
            sed 's/^/    /' "$SCRATCH/$ARCH.log"
        fi
    done
}

for file in "$ROOT"/tests/rtmsh/cases/*.sh; do
    # shellcheck source=/dev/null
    source "$file"
done
make_scratch
for arch in ${ARCHS:-x86_64 i686}; do
    run_tests "$arch" "${1:-}" >"$SCRATCH/$arch.results" &
done
wait

cat "$SCRATCH"/*.results >"$SCRATCH/all"
grep -v '^ok ' "$SCRATCH/all" || true
passed=$(grep -c '^ok ' "$SCRATCH/all" || true)
failed=$(grep -c '^FAILED ' "$SCRATCH/all" || true)
echo "$passed passed, $failed failed"
((passed > 0 && failed == 0))
