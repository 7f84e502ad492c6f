#!/usr/bin/env bash
# Usage: [ARCHS="x86_64 i686"] run.sh [WORD]
#
# Tests route.exe and netsh.exe, and the routes that they store, in this network:
#
#                      eth0 (11)  10.0.1.0/24  fd00:1::/64
#     Wine, rtm-run  .1 =================================== .2  the default gateway
#                    .1 =================================== .2
#                      eth1 (12)  10.0.2.0/24  fd00:2::/64
source "$(dirname -- "$0")/../../harness/netns-harness.sh"
source "$ROOT/tests/harness/ip-helper.sh"

# shellcheck disable=SC2034 # the cases read it
readonly RULE='==========================================================================='
readonly TCPIP='HKLM\SYSTEM\CurrentControlSet\Services\Tcpip\Parameters'

# The programs are copied, so that they find no DLL beside them.
set_up() {
    local n
    add_node peer
    for n in 1 2; do
        ip link add "eth$((n - 1))" index "1$n" address "02:00:00:00:00:0$n" type veth peer name "far$n" netns peer
        on peer ip link set "far$n" up
        ip -batch - <<-END
			link set eth$((n - 1)) up
			address add 10.0.$n.1/24 dev eth$((n - 1))
			address add fd00:$n::1/64 dev eth$((n - 1))
		END
        wait_until link_is_up . "eth$((n - 1))"
    done
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fe80::2 dev eth0 metric 200
    start_wine
    use_ip_helper
    cp "$BUILD/$ARCH"/{route,netsh}.exe .
}

# serve [OPTION...] starts a run, which lasts until end_run. Its messages are in run.log.
serve() {
    rm -f hold run.log
    mkfifo hold
    "$BUILD/native/rtm-run" "$@" cmd /c 'echo serving& set /p line=' <hold >run.log 2>&1 &
    RUN=$!
    exec {HOLD}>hold
    wait_until grep -q serving run.log
}

end_run() {
    echo end >&"$HOLD"
    exec {HOLD}>&-
    wait "$RUN"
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
    cmp err /dev/null
}

# route_says STATUS FIRST_LINE ARGUMENT...
route_says() {
    exits "$1" route "${@:3}"
    cmp out /dev/null
    must_equal <(head -1 err) "$2"
}

netsh_ok() {
    exits 0 netsh "$@"
    cmp out <(printf 'Ok.\r\n')
}

# netsh_fails REASON ARGUMENT...
netsh_fails() {
    exits 1 netsh "${@:2}"
    must_equal out "$1"
}

# Holds that the kernel has exactly these routes from the run.
routes_are() {
    local family
    diff <(for family in -4 -6; do ip $family -oneline route show proto 160; done |
        sed -E 's/ (pref medium|scope link|onlink)//g; s/ +$//' | sort) <(printf '%s\n' "$@" | sed '/^$/d' | sort)
}

# Holds that the registry has exactly these stored routes. Each is "KEY: NAME = DATA".
stored_are() {
    diff <(wine reg query "$TCPIP" /s | tr -d '\r' | awk '
        /^HKEY/ { key = $0; sub(/.*Parameters\\?/, "", key) }
        /REG_SZ/ && key ~ /^Persistent/ { print key ": " $1 " =" ($3 == "" ? "" : " " $3) }' | sort) \
        <(printf '%s\n' "$@" | sed '/^$/d' | sort)
}

source_cases
run_netns_tests_side_by_side "$@"
