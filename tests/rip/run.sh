#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Runs the tests of cases/, or those whose name holds WORD, against rip.dll of each architecture.
source "$(dirname -- "$0")/../netns-harness.sh"
source "$ROOT/tests/rip/network.sh"

for file in "$ROOT"/tests/rip/cases/*.sh; do
    # shellcheck source=/dev/null
    source "$file"
done

# Here, because the tests have no way out to the network. Without BIRD, only those of the demo fail.
[[ -n ${NETNS_TEST:-} ]] || ! can_isolate >/dev/null || "$ROOT/tools/demo/get-bird.sh" || true

run_netns_tests "$@"
