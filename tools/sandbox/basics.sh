# shellcheck shell=bash
# Sourced first by rtm-sandbox, and by the checkout's scripts: how a script fails, and how it waits.
#
# The scripts of this folder are shipped, so they need nothing of the checkout.

set -euo pipefail

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# Repeats a command until it succeeds. After DEADLINE seconds (60), fails with its last output.
# The command is not run as a condition, which would switch -e off inside it.
wait_until() (
    local output status pause=2 limit=$((SECONDS + ${DEADLINE:-60}))
    trap - ERR
    set +e
    while true; do
        output=$(set -e && "$@" 2>&1)
        status=$?
        ((status != 0)) || exit 0
        ((SECONDS < limit)) || die "gave up waiting for: $*${output:+$'\n'$output}"
        sleep "${pause}e-2"
        ((pause > 20)) || pause=$((pause * 2))
    done
)
