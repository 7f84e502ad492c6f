#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Tests iphlpapi.dll: its conformance program, and then what only Linux can show or do, with
# win32/client.c as the program. Most tests have the network of rtm-run's suite:
#
#                      eth0  10.0.1.0/24  fd00:1::/64
#     Wine, rtm-run  .1 ============================== .2  peer, which also has
#                    .1 ============================== .2  192.0.2.1 and 2001:db8::1
#                      eth1  10.0.2.0/24  fd00:2::/64
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"
source "$ROOT/tests/programs/rtm-run/puppetry.sh"

PUPPET=$BUILD/${ARCH:-}/iph-client.exe

declare -rA ERRORS=([0]=0 [FILE_NOT_FOUND]=2 [ACCESS_DENIED]=5 [INVALID_PARAMETER]=87 [ENVVAR_NOT_FOUND]=203
    [NO_DATA]=232 [IO_INCOMPLETE]=996 [IO_PENDING]=997 [CAN_NOT_COMPLETE]=1003 [NOT_FOUND]=1168
    [NETWORK_UNREACHABLE]=1231 [ALREADY_EXISTS]=5010)

# Makes the network, in which this node does not forward, and a prefix with our DLL.
prepare() {
    echo 0 | tee /proc/sys/net/ipv4/ip_forward >/proc/sys/net/ipv6/conf/all/forwarding
    set_up
    use_ip_helper
}

# Starts the client NAME with plain Wine.
launch_alone() {
    make_strings "$1"
    wine "$PUPPET" "$1" >"$1.log" 2>&1 &
    RUN[$1]=$!
}

# answers NAME COMMAND RESULT [LINE...] holds that the client's call returns RESULT, which is 0 or
# one of ERRORS, and gives those lines in any order.
answers() {
    local answer
    echo "$2" >"$1.in"
    read -r -t "${DEADLINE:-60}" answer <"$1.out" || die "$1 did not answer: $2"
    diff <(printf '%s\n' "${ERRORS[$3]}" "${@:4}" | sort) <(tr ';' '\n' <<<"$answer" | sort) >&2 || die "$1: wrong answer to: $2"
}

# Holds that each COMMAND of the client NAME succeeds.
calls() {
    local command
    for command in "${@:2}"; do
        answers "$1" "$command" 0
    done
}

# kernel_has PREFIX [ROUTE...] holds that those are the kernel's routes to it, as in "via 10.0.1.2 dev eth0 metric 5".
kernel_has() {
    local family=-4
    [[ $1 != *:* ]] || family=-6
    diff <(printf '%s\n' "${@:2}" | sed '/^$/d') \
        <(ip $family route show exact "$1" | sed -E 's/^\S+ //; s/ (proto \S+|scope link|pref medium)//g; s/ +$//')
}

# Prints all that a run could leave changed.
kernel_state() {
    ip -4 route show table all
    ip -6 route show
    grep . /sys/class/net/*/mtu /proc/sys/net/ipv[46]/conf/*/forwarding /proc/sys/net/ipv6/conf/*/mtu
}

source_cases
run_netns_tests_side_by_side "$@"
