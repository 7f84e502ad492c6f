#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Tests iphlpapi.dll: its conformance program, and then what only Linux can show or do, with
# win32/client.c as the program.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"

PUPPET=$BUILD/${ARCH:-}/iph-client.exe

# Makes the network, in which this node does not forward, and a prefix with our DLL.
prepare_ip_helper() {
    echo 0 | tee /proc/sys/net/ipv4/ip_forward >/proc/sys/net/ipv6/conf/all/forwarding
    prepare
    use_ip_helper
}

# Prints all that a run could leave changed.
kernel_state() {
    ip -4 route show table all
    ip -6 route show
    grep . /sys/class/net/*/mtu /proc/sys/net/ipv[46]/conf/*/forwarding /proc/sys/net/ipv6/conf/*/mtu
}

source_cases
run_netns_tests "$@"
