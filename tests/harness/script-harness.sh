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

# Runs a command that leaves a Wine process with threads at work. 32-bit Wine 8 itself can then die
# of SIGSEGV, with or without our DLL, so that status is tried again. A fault of ours would repeat.
despite_exit_race() {
    local status
    for _ in 1 2 3; do
        status=0
        "$@" || status=$?
        ((status == 139)) || break
    done
    return $status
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
    local test status began passed=0 failed=0
    mkdir -p "$BUILD/scratch"
    TMPDIR=$BUILD/scratch make_scratch
    for test in $(compgen -A function test_); do
        [[ $test == *"${1:-}"* ]] || continue
        mkdir "$SCRATCH/$test"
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
        if ((status == 0)); then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAIL ${test#test_}"
            sed 's/^/    /' "$SCRATCH/output"
        fi
    done
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
