#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Runs the tests of cases/, or those whose name holds WORD. win32/recorder.h describes the protocol
# that most of them load. Its records go to calls.log, and rtmhost's messages to host.log.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"

# Makes link NAME, up, with this INDEX and these addresses. Its other end is NAME-far on node "far".
add_link() {
    local address
    [[ -e /run/netns/far ]] || add_node far
    ip link add "$1" index "$2" type veth peer name "$1-far" netns far
    ip link set "$1" addrgenmode none
    for address in "${@:3}"; do
        ip address add "$address" dev "$1"
    done
    on far ip link set "$1-far" up
    ip link set "$1" up
    wait_until link_is_up . "$1"
}

# Starts Wine on a machine with one link, and makes a recorder ID.dll for each ID.
prepare() {
    local id
    add_link eth0 20 10.0.1.1/24
    start_wine
    for id; do
        cp "$BUILD/$ARCH/rtmhost-tests/recorder.dll" "$id.dll"
    done
}

rtmhost() {
    wine "$BUILD/$ARCH/rtmhost.exe" "$@"
}

# Starts a command that runs rtmhost, in a process group of its own, and waits until it runs.
launch() {
    : >calls.log
    : >host.log
    setsid env --default-signal=INT "$@" <&0 >>calls.log 2>>host.log &
    HOST=$!
    wait_until grep -q -e 'rtmhost: running' -e 'no protocol could' host.log
    must_contain host.log 'rtmhost: running'
}

start_host() {
    launch wine "$BUILD/$ARCH/rtmhost.exe" "$@"
}

# Prints the process that is to get Ctrl-C. Like rtm-run, this spares Wine's launcher of a 64-bit
# program: it starts a thread to ignore the signal, and can crash if the program ends just then.
host_process() {
    if [[ $(<"/proc/$HOST/comm") == start.exe ]]; then
        { cat /proc/[0-9]*/stat 2>/dev/null || true; } |
            awk -v group="$HOST" '$2 == "(rtmhost.exe)" && $5 == group { print $1 }'
    else
        echo "$HOST"
    fi
}

# Presses Ctrl-C, and holds that the exit status is STATUS (0) and that no protocol saw a fault.
stop_host() {
    local status=0
    kill -INT "$(host_process)"
    wait "$HOST" || status=$?
    ((status == ${1:-0})) || die "exit status $status"
    not grep WRONG calls.log
}

# Makes recorder ID run a command on its own thread, and waits for the end of it.
order() {
    echo "${*:2}" >order
    mv order "command.$1"
    wait_until test ! -e "command.$1"
}

said() {
    wait_until grep -qF -- "$1" host.log
}

# Waits for the last of these calls, and holds that they are all since the last check.
expect_calls() {
    wait_until grep -qxF -- "${*: -1}" calls.log
    must_equal calls.log "$@"
    : >calls.log
}

# Holds that the routes which match PATTERN, in the table of FAMILY (4 or 6), are these.
routes_are() {
    order 8 routes "$1"
    diff <(printf '%s\n' "${@:3}" | sed '/^$/d' | sort) <(awk -v pattern="$2" '$0 ~ pattern' routes | sort)
}

has_kernel_route() {
    [[ $(ip route show "$1") == *"$2"* ]]
}

source_cases
run_netns_tests_side_by_side "$@"
