# shellcheck shell=bash
# run-tests.sh, and the summaries of a suite.

test_a_failing_or_silent_test_program_fails_the_run() {
    local program
    mkdir -p fake/sanitize
    for program in 'echo 1 passed, 0 failed; exit 1' 'echo 1 passed, 1 failed' 'exit 0'; do
        printf '#!/bin/sh\n%s\n' "$program" >fake/sanitize/unit
        chmod +x fake/sanitize/unit
        must_fail env BUILD="$PWD/fake" "$ROOT/tools/scripts/run-tests.sh" unit
        must_contain failure 'FAILED: unit'
    done
}

# Makes a checkout that has only the test runner, and a suite for each NAME and script BODY.
pretend_suites() {
    mkdir -p tools/scripts
    cp "$ROOT"/tools/scripts/{run-tests,sanitized-run,common}.sh tools/scripts
    while (($# > 0)); do
        mkdir -p "tests/api/$1"
        printf '#!/bin/sh\n%s\n' "$2" >"tests/api/$1/run.sh"
        chmod +x "tests/api/$1/run.sh"
        shift 2
    done
}

test_test_programs_run_side_by_side_and_their_output_does_not_mix() {
    local meet="timeout 60 sh -c 'until [ -e one ] && [ -e two ]; do sleep 0.05; done' && echo 1 passed, 0 failed"
    pretend_suites one "echo first >&2; touch one; $meet" two "echo second; touch two; $meet"
    TEST_JOBS=2 tools/scripts/run-tests.sh one two >output
    grep -A2 '^== one' output | must_equal - '== one' first '1 passed, 0 failed'
    grep -A2 '^== two' output | must_equal - '== two' second '1 passed, 0 failed'
}

# Makes NAME a suite on the script harness, whose tests are on standard input.
pretend_tests() {
    mkdir -p tests/harness
    cp "$ROOT/tests/harness/script-harness.sh" tests/harness
    cat >"$1.sh"
    pretend_suites "$1" "BUILD=build exec bash -c 'source tests/harness/script-harness.sh; source $1.sh; run_tests'"
}

test_skipped_tests_are_counted_and_named_and_a_failed_suite_stops_no_other() {
    pretend_suites bad 'echo 0 passed, 0 failed, 1 skipped; exit 255' \
        absent 'echo "i686: SKIP all: no namespaces"; echo i686: 0 passed, 0 failed, 1 skipped'
    pretend_tests good <<<'test_one() { true; }; test_two() { skip it takes root; false; }'
    must_fail env TEST_JOBS=1 tools/scripts/run-tests.sh bad absent good
    must_contain failure '1 passed, 0 failed, 1 skipped'
    tail -n 4 failure | must_equal - 'SKIP: absent, i686: all: no namespaces' 'SKIP: good: two: it takes root' \
        'FAILED: bad' 'programs: 1 passed, 1 failed, 1 skipped; tests: 2 skipped, 0 retried'
    tools/scripts/run-tests.sh absent good
}

test_only_a_segfault_on_x86_is_retried_and_each_retry_is_counted() {
    pretend_tests exits <<'END'
once() { [[ -e tried ]] || { touch tried; return "$1"; }; }
always() { return 139; }
test_x86_segfault() { despite_exit_race i686 once 139; }
test_x86_fault() { despite_exit_race i686 always; }
test_x86_kill() { despite_exit_race i686 once 137; }
test_x64_segfault() { despite_exit_race x86_64 once 139; }
END
    must_fail tools/scripts/run-tests.sh exits
    grep '^FAIL ' failure | LC_ALL=C sort | must_equal - 'FAIL '{x64_segfault,x86_fault,x86_kill}
    must_contain failure '1 passed, 3 failed, 0 skipped, 3 retried'
    must_contain failure 'RETRY: exits: x86_segfault: '
    must_contain failure 'tests: 0 skipped, 3 retried'
}

test_a_word_that_no_test_has_is_an_error() {
    must_fail "$ROOT/tests/internals/harness/run.sh" no-such-word
    must_equal failure "no test has 'no-such-word' in its name"
}
