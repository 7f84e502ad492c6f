# shellcheck shell=bash
# Sourced, in place of script-harness.sh, by suites that touch routes, links or sockets. Such a
# script defines its tests and ends with run_netns_tests. Each test then runs in namespaces of its
# own, and whatever it started ends with it.
#
# The script is read again inside each namespace, so its top level must only define things.
source "$(dirname -- "${BASH_SOURCE[0]}")/script-harness.sh"
source "$ROOT/tools/scripts/namespace.sh"
source "$ROOT/tests/harness/fixture.sh"
source "$ROOT/tests/harness/puppets.sh"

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

# Runs the tests whose names contain WORD, or all, on each platform. Where namespaces cannot be made
# it skips them, or fails if RTM_REQUIRE_NAMESPACES is set.
run_netns_tests() {
    local test reason body=''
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
    run_on_each_platform run_tests "$@"
}
