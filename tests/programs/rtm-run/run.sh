#!/usr/bin/env bash
# Usage: [ARCHS="sanitize x86_64 i686"] [SOAK=1] run.sh [WORD]
#
# Tests rtm-run and the DLL's mirror, with puppet.c as the program. On the platform "sanitize" the
# native library stands in Wine's place. A test's name says where it runs:
#
#     test_native_...   on "sanitize": it is about the kernel, or about rtm-run or rtmctl alone
#     test_wire_...     on all three: it is about what the DLL and rtm-run say to each other
#     any other         on x86_64 and i686: it is about Wine
#
# Under SOAK, or where ARCHS names x86_64 or i686, the native tests run under Wine too.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/programs/rtm-run/by_hand.sh"

# shellcheck disable=SC2034 # the cases read them
readonly HOP_REMOTE=1 HOP_DOWN=2 MARTIAN=1 BLACKHOLE=2 DISCARD=4 INACTIVE=8 MULTICAST_VIEW=2 PROTO_IP_LOCAL=2

PUPPET=$BUILD/${ARCH:-}/puppet.exe
[[ ${ARCH:-} != sanitize ]] || PUPPET=$BUILD/sanitize/puppet

runs_here() {
    case $1 in
    test_native_*) [[ $ARCH == sanitize || -n ${SOAK:-}${ARCHS:-} ]] ;;
    test_wire_*) ;;
    *) [[ $ARCH != sanitize ]] ;;
    esac
}

# Prints the process group of the puppet NAME. Wine's launcher leads it, if there is one.
group_of() {
    cut -d' ' -f5 "/proc/$(processes_of "$1" | tail -1)/stat"
}

# Prints the folder of the run that launched the puppet NAME.
channel_of() {
    local puppet
    puppet=$(processes_of "$1" | tail -1)
    tr '\0' '\n' <"/proc/$puppet/environ" | sed -n 's/^RTM_RUN_CHANNEL=//p'
}

source_cases
PLATFORMS='x86_64 i686 sanitize' run_netns_tests "$@"
