#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests rtm-install --ip-helper with the real Wine, and what rtm-run makes of a prefix and a program.
# Each test covers both architectures.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/tunnel.sh"

LINKS=('eth0 20 peer 10.0.1.1/24')
IDLE_SERVICES= # the whole prefix must go on working
readonly windows=/tmp/wine/drive_c/windows
# shellcheck disable=SC2034 # the cases read it
declare -rA system=([x86_64]=$windows/system32 [i686]=$windows/syswow64)

install_sh() {
    "$ROOT/tools/release/install.sh" --from "$BUILD" "$@" >>install.log
}

source_cases
PLATFORMS=x86_64 run_netns_tests "$@"
