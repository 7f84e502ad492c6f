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

if [[ -z ${NETNS_TEST:-} ]] && can_isolate >/dev/null; then
    # Here, because the tests have no way out to the network. Without BIRD, only the demo's fail.
    "$ROOT/tools/demo/get-bird.sh" || true
    # The tests mostly wait, so the architectures go side by side.
    if [[ -z ${ARCHS:-} ]]; then
        exec xargs -P2 -I{} env ARCHS={} "$0" "$@" <<<$'x86_64\ni686'
    fi
fi
run_netns_tests "$@"
