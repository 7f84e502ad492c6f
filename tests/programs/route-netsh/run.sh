#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Tests route.exe and netsh.exe, and the routes that they store. The peer is the default gateway.
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"

# shellcheck disable=SC2034 # the cases read it
readonly RULE='==========================================================================='
readonly TCPIP='HKLM\SYSTEM\CurrentControlSet\Services\Tcpip\Parameters'

# The programs are copied, so that they find no DLL beside them.
prepare_commands() {
    prepare
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fe80::2 dev eth0 metric 200
    use_ip_helper
    cp "$BUILD/$ARCH"/{route,netsh}.exe .
}

# serve [OPTION...] starts a run, which lasts until end_run. Its messages are in run.log.
serve() {
    rm -f hold run.log
    mkfifo hold
    "$BUILD/native/rtm-run" "$@" cmd /c 'echo serving& set /p line=' <hold >run.log 2>&1 &
    RUN[run]=$!
    exec {HOLD}>hold
    wait_until grep -q serving run.log
}

end_run() {
    echo end >&"$HOLD"
    exec {HOLD}>&-
    must_end_with run 0
}

# exits STATUS PROGRAM [ARGUMENT...] runs it, and leaves what it wrote in "out" and "err".
exits() {
    local status=0
    wine "./$2.exe" "${@:3}" >out 2>err || status=$?
    ((status == $1)) || die "${*:2}: status $status, not $1: $(cat out err)"
}

route_ok() {
    exits 0 route "$@"
    cmp out <(printf ' OK!\r\n')
    must_equal err
}

# route_says STATUS FIRST_LINE ARGUMENT...
route_says() {
    exits "$1" route "${@:3}"
    cmp out /dev/null
    head -1 err | must_equal - "$2"
}

netsh_ok() {
    exits 0 netsh "$@"
    cmp out <(printf 'Ok.\r\n')
    [[ ${1,,} == routing ]] || must_equal err
}

# netsh_does STATUS LINE... runs the lines as a script, in one start of the program.
netsh_does() {
    printf '%s\n' "${@:2}" >script.txt
    exits "$1" netsh -f script.txt
}

# netsh_fails REASON ARGUMENT...
netsh_fails() {
    exits 1 netsh "${@:2}"
    must_equal out "$1"
}

# Holds that the registry has exactly these stored routes. Each is "KEY: NAME = DATA".
stored_are() {
    wine reg query "$TCPIP" /s | tr -d '\r' | awk '
        /^HKEY/ { key = $0; sub(/.*Parameters\\?/, "", key) }
        /REG_SZ/ && key ~ /^Persistent/ { print key ": " $1 " =" ($3 == "" ? "" : " " $3) }' |
        must_equal_in_any_order - "$@"
}

source_cases
run_netns_tests "$@"
