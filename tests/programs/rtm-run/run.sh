#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"|sanitize] [SOAK=1] run.sh [WORD]
#
# Tests rtm-run and the DLL's mirror, with puppet.c as the program. Most tests have this network:
#
#                      eth0  10.0.1.0/24  fd00:1::/64
#     Wine, rtm-run  .1 ============================== .2  peer, which also has
#                    .1 ============================== .2  192.0.2.1 and 2001:db8::1
#                      eth1  10.0.2.0/24  fd00:2::/64
#
# x86_64 runs under the rtm-run that ships, and i686 under one with sanitizers. The tests named
# test_table_... run once more with the native library in Wine's place, under the sanitizers too.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/programs/rtm-run/puppetry.sh"
source_cases

if [[ $# == 0 && ${ARCHS:-} == sanitize ]]; then
    set -- test_table_
elif [[ $# == 0 && -z ${ARCHS:-} ]]; then
    ARCHS=sanitize run_netns_tests test_table_
fi
run_netns_tests_side_by_side "$@"
