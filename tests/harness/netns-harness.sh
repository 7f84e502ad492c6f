# shellcheck shell=bash
# Sourced, in place of script-harness.sh, by suites that touch routes, links or sockets. Such a
# script defines its tests and ends with run_netns_tests. Each test then runs in namespaces of its
# own, with the functions of tools/scripts/namespace.sh, and whatever it started ends with it.
#
# The script is read again inside each namespace, so its top level must only define things.
source "$(dirname -- "${BASH_SOURCE[0]}")/script-harness.sh"
source "$ROOT/tools/scripts/namespace.sh"

SUITE_SCRIPT=$(realpath -- "$0")

# Defines the tests of the folder cases/ beside the script.
source_cases() {
    local file
    for file in "${SUITE_SCRIPT%/*}"/cases/*.sh; do
        # shellcheck source=/dev/null
        source "$file"
    done
}

# The build's own prefix has its server in the machine's network: use the one of start_wine.
wine_run() {
    [[ -d ${WINEPREFIX:-} && -n ${NETNS_TEST:-} ]] || die "wine_run: call start_wine first"
    wine "$@"
}

# Shows the end of every *.log in the test's folder.
show_logs() {
    local log
    for log in "$1"/*.log; do
        [[ ! -s $log ]] || tail --verbose --lines=40 -- "$log"
    done
}

run_test_inside() {
    local folder=$PWD
    furnish_namespace
    cd "$folder"
    set -E
    trap 'echo "failed at line $LINENO of ${BASH_SOURCE[0]##*/}, in ${FUNCNAME[*]}" >&2' ERR
    "$NETNS_TEST"
    exit 0
}

run_test_isolated() {
    NETNS_TEST=$1 isolated "$BASH" "$SUITE_SCRIPT" && return
    show_logs .
    exit 1
}

# Runs the tests whose names contain WORD, or all, once for each ARCH in ARCHS (x86_64 and i686).
# Where namespaces cannot be made it skips them, or fails if RTM_REQUIRE_NAMESPACES is set.
run_netns_tests() {
    local test reason body='' status=0
    [[ -z ${NETNS_TEST:-} ]] || run_test_inside

    if reason=$(can_isolate); then
        prepare_base_prefix
    else
        reason="cannot make network namespaces: $reason"
        [[ -z ${RTM_REQUIRE_NAMESPACES:-} ]] || die "$reason"
        body="skip ${reason@Q}"
    fi
    for test in $(compgen -A function test_); do
        eval "$test() { ${body:-run_test_isolated $test}; }"
    done
    export ARCH
    for ARCH in ${ARCHS:-x86_64 i686}; do
        set +e # not "||", which would switch -e off inside the tests
        (run_tests "${1:-}") | sed -uE "s/^(FAIL|SKIP|RETRY|[0-9]+ passed)/$ARCH: &/"
        ((PIPESTATUS[0] == 0)) || status=1
        set -e
    done
    return $status
}

# The same, for a suite whose tests mostly wait: the architectures run at the same time.
run_netns_tests_side_by_side() {
    if [[ -z ${ARCHS:-} ]] && can_isolate >/dev/null; then
        exec xargs -P2 -I{} env ARCHS={} "$SUITE_SCRIPT" "$@" <<<$'x86_64\ni686'
    fi
    run_netns_tests "$@"
}
