#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Runs the tests of cases/, or those whose name holds WORD, against rtmsh.exe of each architecture.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly SAMPLES=$ROOT/tests/programs/rtmsh/samples
export SAMPLES

# Runs rtmsh. Its results go to the file "out", its messages to "err", its exit status to "status".
rtmsh() {
    local status=0
    wine_run "${PROGRAM:-$BUILD/$ARCH/rtmsh.exe}" "$@" >"${OUT:-out}" 2>err || status=$?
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

source_cases
run_on_each_platform run_tests "$@"
