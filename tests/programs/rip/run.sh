#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Runs the tests of cases/, or those whose name holds WORD, against rip.dll of each architecture.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/programs/rip/network.sh"
source "$ROOT/tests/programs/rip/bird.sh"
source "$ROOT/tests/programs/rip/frr.sh"
source_cases

# Here, because the tests have no way out to the network. Without a peer, only those that need it fail.
if [[ -z ${NETNS_TEST:-}${ON_PLATFORM:-} ]] && can_isolate >/dev/null; then
    "$ROOT/tools/demo/get-bird.sh" || true
    "$ROOT/tests/programs/rip/get-frr.sh" || true
fi
run_netns_tests "$@"
