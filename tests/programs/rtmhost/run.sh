#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Runs the tests of cases/, or those whose name holds WORD. win32/recorder.h describes the protocol
# that most of them load. Its records go to calls.log, and rtmhost's messages to host.log.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"

LINKS=('eth0 20 peer 10.0.1.1/24')

# Starts Wine on a machine with one link, and makes a recorder ID.dll, the puppet ID, for each ID.
prepare_recorders() {
    local id
    prepare
    for id; do
        cp "$BUILD/$ARCH/rtmhost-tests/recorder.dll" "$id.dll"
        make_fifos "$id"
    done
}

rtmhost() {
    wine "$BUILD/$ARCH/rtmhost.exe" "$@"
}

# Starts a command that runs rtmhost, in a process group of its own, and waits until it runs.
launch_host() {
    : >calls.log
    : >host.log
    setsid env --default-signal=INT "$@" <&0 >>calls.log 2>>host.log &
    HOST=$!
    wait_until grep -q -e 'rtmhost: running' -e 'no protocol could' host.log
    must_contain host.log 'rtmhost: running'
}

start_host() {
    launch_host wine "$BUILD/$ARCH/rtmhost.exe" "$@"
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

# Waits for the last of these calls, and holds that they are all since the last check.
expect_calls() {
    wait_until grep -qxF -- "${*: -1}" calls.log
    must_equal calls.log "$@"
    : >calls.log
}

# table_has FAMILY PATTERN [ROUTE...] holds that those are all the routes of rtm.dll's table, 4 or 6,
# that match the pattern.
table_has() {
    tell 8 "routes $1"
    awk -v pattern="$2" '$0 ~ pattern' routes | must_equal_in_any_order - "${@:3}"
}

has_kernel_route() {
    local shown
    shown=$(kernel_routes -4 "$1") || return
    [[ $shown == *"$2"* ]]
}

source_cases
run_netns_tests "$@"
