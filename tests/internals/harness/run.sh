#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests what the other suites rely on: that a check fails when it should, and that the runner says so.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

# Runs the commands as the body of a test, in a shell of their own. Its status is the verdict.
play() {
    # shellcheck disable=SC2016 # that shell expands them
    "$BASH" -c 'source "$0/tests/harness/netns-harness.sh"; eval "$1"' "$ROOT" "$1"
}

# fails_saying TEXT COMMANDS
fails_saying() {
    if play "$2" >said 2>&1; then
        die "passed, but should have failed: $2"
    fi
    grep -qF -- "$1" said || die "expected '$1' of: $2"$'\n'"$(<said)"
}

source_cases
run_tests "$@"
