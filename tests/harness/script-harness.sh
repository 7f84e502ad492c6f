# shellcheck shell=bash
# Sourced by suites written as scripts. A test is a function named test_..., which fails if any of
# its commands does. It starts in an empty folder of its own, and its output shows only if it fails.
source "$(dirname -- "${BASH_SOURCE[0]}")/../../tools/scripts/common.sh"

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

# Runs a command that must fail, and leaves all that it wrote in the file "failure".
must_fail() {
    if "$@" >failure 2>&1; then
        die "succeeded, but should have failed: $*"
    fi
}

# Runs a test program, which must reach its summary with no failure.
must_pass() {
    "$@" | tee output
    grep -Eq '^[1-9][0-9]* passed, 0 failed' output
}

# Holds that FILE has the fixed string TEXT.
must_contain() {
    grep -qF -- "$2" "$1" || die "expected '$2' in: $(cat "$1")"
}

# Holds that FILE has exactly these lines, however they end.
must_equal() {
    diff --strip-trailing-cr <(printf '%s\n' "${@:2}") "$1"
}

# Runs the tests whose names contain WORD, or all. With TEST_TIMES set it says how long each took.
run_tests() {
    local test status began passed=0 failed=0 skipped=0 retried=0
    mkdir -p "$BUILD/scratch"
    TMPDIR=$BUILD/scratch make_scratch
    for test in $(compgen -A function test_); do
        [[ $test == *"${1:-}"* ]] || continue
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
