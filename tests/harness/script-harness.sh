# shellcheck shell=bash
# Sourced by suites written as scripts. A test is a function named test_..., which fails if any of
# its commands does. It starts in an empty folder of its own, and its output shows only if it fails.
source "$(dirname -- "${BASH_SOURCE[0]}")/../../tools/scripts/common.sh"

SUITE_SCRIPT=$(realpath -- "$0")

# The sanitizers' own choice is 1, which would pass for a program's refusal.
readonly SANITIZER_STATUS=86
export ASAN_OPTIONS=exitcode=$SANITIZER_STATUS${ASAN_OPTIONS:+:$ASAN_OPTIONS}
export UBSAN_OPTIONS=exitcode=$SANITIZER_STATUS:${UBSAN_OPTIONS:-print_stacktrace=1}

wine_run() {
    "$ROOT/tools/scripts/wine-run.sh" "$@"
}

# Prints "NAME ORDINAL" for each export of ARCH's DLL called NAME, by default rtm, in order of name.
dll_exports() {
    "$1-w64-mingw32-objdump" -p "$BUILD/$1/${2:-rtm}.dll" | tr -d '[]' | awk '
        /^Ordinal Base/ { base = $3 }
        /^Ordinal\/Name Pointer Table/ { in_names = 1; next }
        NF == 0 { in_names = 0 }
        in_names && $1 ~ /^[0-9]+$/ { print $NF, base + $1 }' | LC_ALL=C sort
}

# Ends the test as skipped, for this REASON. The summaries count it and name it.
skip() {
    echo "$*" >"$TEST_NOTES/skipped"
    exit 0
}

# despite_exit_race ARCH COMMAND... runs a program that exits while it has threads running. 32-bit
# Wine itself can then die of SIGSEGV, with or without our DLL, about once in 250 runs. So on x86
# that status gets two more tries, which the summaries count. A fault of ours would repeat.
despite_exit_race() {
    local status try
    for try in 1 2 3; do
        status=0
        "${@:2}" || status=$?
        [[ $1 == i686 && $status == 139 && $try != 3 ]] || return $status
        echo "x86 Wine crashed at exit" >>"$TEST_NOTES/retries"
    done
}

# must_exit STATUS COMMAND... leaves all that the command wrote in the file "failure".
must_exit() {
    local status=0
    "${@:2}" >failure 2>&1 || status=$?
    [[ "|$1|" == *"|$status|"* ]] || die "status $status, not $1: ${*:2}"$'\n'"$(tail -n 40 failure)"
}

# The same for a command that must refuse, by the status 1 or 2. A crash, a timeout, a sanitizer's
# report or a missing program is no refusal.
must_fail() {
    must_exit '1|2' "$@"
}

# Runs a test program, which must reach its summary with no failure.
must_pass() {
    "$@" | tee output
    grep -Eq '^[1-9][0-9]* passed, 0 failed' output
}

# ---- Checks of a FILE. A FILE of "-" is standard input: COMMAND | must_equal - LINE...

# Holds that FILE has the fixed string TEXT.
must_contain() {
    local content
    refuse_substitutions "$1"
    if [[ $1 == - ]]; then
        content=$(cat)
        [[ $content == *"$2"* ]] || die "expected '$2' in: $content"
    else
        grep -qF -- "$2" "$1" || die "expected '$2' in: $(cat "$1")"
    fi
}

print_lines() {
    (($# == 0)) || printf '%s\n' "$@"
}

# Holds that FILE has exactly these lines, however they end. With no lines it must be empty.
must_equal() {
    refuse_substitutions "$1"
    diff --strip-trailing-cr <(print_lines "${@:2}") "$1"
}

must_equal_in_any_order() {
    refuse_substitutions "$1"
    sort -- "$1" | diff --strip-trailing-cr <(print_lines "${@:2}" | sort) -
}

# Waits until FILE has the fixed string TEXT.
await_line() {
    wait_until grep -qF -- "$2" "$1"
}

# ---- Running the tests

# Defines the tests of the folder cases/ beside the script.
source_cases() {
    local file
    for file in "${SUITE_SCRIPT%/*}"/cases/*.sh; do
        # shellcheck source=/dev/null
        source "$file"
    done
}

# Whether the test NAME is for this ARCH. A suite whose tests are not all for each defines it again.
runs_here() {
    [[ $1 == test_* ]]
}

require_a_test_named() {
    compgen -A function test_ | grep -F -- "$1" >/dev/null || die "no test has '$1' in its name"
}

# run_on_each_platform FUNCTION [WORD] calls the function once for each ARCH in ARCHS, or else in
# the suite's PLATFORMS. They run side by side, each in a copy of the script: unlike "&", xargs
# leaves them open to Ctrl-C.
run_on_each_platform() {
    require_a_test_named "${2:-}"
    if [[ -z ${ON_PLATFORM:-} ]]; then
        # shellcheck disable=SC2086 # a list of words
        printf '%s\n' ${ARCHS:-${PLATFORMS:-x86_64 i686}} |
            xargs -P0 -I{} env ON_PLATFORM=1 ARCH={} "$BASH" "$SUITE_SCRIPT" "${2:-}" || exit 1
    else
        unset ON_PLATFORM
        "$1" "${2:-}" | sed -uE "s/^(FAIL|SKIP|RETRY|[0-9]+ passed| *[0-9]+ ms )/$ARCH: &/"
    fi
}

# Runs the tests whose names contain WORD, or all. With TEST_TIMES set it says how long each took.
run_tests() {
    local test status began passed=0 failed=0 skipped=0 retried=0
    require_a_test_named "${1:-}"
    mkdir -p "$BUILD/scratch"
    TMPDIR=$BUILD/scratch make_scratch
    for test in $(compgen -A function test_); do
        [[ $test == *"${1:-}"* ]] || continue
        runs_here "$test" || continue
        # Files, because a test may leave its notes from a subshell or from inside a namespace.
        export TEST_NOTES=$SCRATCH/$test.notes
        mkdir "$SCRATCH/$test" "$TEST_NOTES"
        began=${EPOCHREALTIME/[.,]/}
        set +e # not "if" or "||", which would switch -e off inside the test too
        (
            set -eE
            trap 'echo "failed at line $LINENO of ${BASH_SOURCE[0]##*/}, in ${FUNCNAME[*]}" >&2' ERR
            cd "$SCRATCH/$test"
            "$test"
        ) </dev/null >"$SCRATCH/output" 2>&1
        status=$?
        set -e
        [[ -z ${TEST_TIMES:-} ]] || printf '%6d ms %s\n' $(((${EPOCHREALTIME/[.,]/} - began) / 1000)) "${test#test_}"
        if [[ -e $TEST_NOTES/retries ]]; then
            retried=$((retried + $(wc -l <"$TEST_NOTES/retries")))
            sed "s/^/RETRY ${test#test_}: /" "$TEST_NOTES/retries"
        fi
        if ((status != 0)); then
            failed=$((failed + 1))
            echo "FAIL ${test#test_}"
            sed 's/^/    /' "$SCRATCH/output"
        elif [[ -e $TEST_NOTES/skipped ]]; then
            skipped=$((skipped + 1))
            echo "SKIP ${test#test_}: $(paste -sd' ' "$TEST_NOTES/skipped")"
        else
            passed=$((passed + 1))
        fi
    done
    ((retried > 0)) || retried=
    echo "$passed passed, $failed failed, $skipped skipped${retried:+, $retried retried}"
    ((failed == 0))
}
