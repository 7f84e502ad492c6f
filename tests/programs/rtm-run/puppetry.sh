# shellcheck shell=bash
# shellcheck disable=SC2034 # the cases read the variables that are set here
# What the cases are written with.

readonly HOP_REMOTE=1 HOP_DOWN=2
readonly MARTIAN=1 BLACKHOLE=2 DISCARD=4 INACTIVE=8 MULTICAST_VIEW=2 PROTO_IP_LOCAL=2

RTM_RUN=$BUILD/native/rtm-run
[[ ${ARCH:-x86_64} == x86_64 ]] || RTM_RUN=$BUILD/sanitize/rtm-run
PUPPET=$BUILD/${ARCH:-}/puppet.exe
declare -A RUN

# Makes the network of run.sh, and sets ETH0 and ETH1 to its links' indexes.
set_up() {
    add_node peer
    connect . eth0 10.0.1.1/24 peer eth0 10.0.1.2/24
    connect . eth1 10.0.2.1/24 peer eth1 10.0.2.2/24
    ip -batch - <<<$'address add fd00:1::1/64 dev eth0\naddress add fd00:2::1/64 dev eth1'
    on peer ip -batch - <<-END
		address add fd00:1::2/64 dev eth0
		address add fe80::2/64 dev eth0
		address add fd00:2::2/64 dev eth1
		address add 192.0.2.1/32 dev lo
		address add 2001:db8::1/128 dev lo
	END
    ETH0=$(</sys/class/net/eth0/ifindex) ETH1=$(</sys/class/net/eth1/ifindex)
    start_platform
}

# Starts Wine, or has the native puppet take its place.
start_platform() {
    if [[ $ARCH == sanitize ]]; then
        export WINE=env
        PUPPET=$BUILD/sanitize/puppet
    else
        start_wine
    fi
}

# Makes the FIFOs of the puppet NAME, and keeps them open so that neither side waits for the other.
make_strings() {
    local in out
    mkfifo -m 666 "$1.in" "$1.out"
    exec {in}<>"$1.in" {out}<>"$1.out"
}

# launch NAME [OPTION...] runs a puppet under rtm-run, whose process is then RUN[NAME]. The words
# of the array THROUGH come before it.
launch() {
    make_strings "$1"
    "${THROUGH[@]}" "$RTM_RUN" "${@:2}" "$PUPPET" "$1" >"$1.log" 2>&1 &
    RUN[$1]=$!
}

# tell NAME COMMAND... has a puppet carry out each command.
tell() {
    local command answer
    for command in "${@:2}"; do
        echo "$command" >"$1.in"
        read -r -t 60 answer <"$1.out" || die "$1 did not answer: $command"
    done
}

# Prints the processes that run the puppet NAME: the program, and Wine's launcher if there is one.
processes_of() {
    local process
    grep -lasxz "$1" /proc/[0-9]*/cmdline | cut -d/ -f3 | while read -r process; do
        [[ $(<"/proc/$process/comm") != *.exe ]] || echo "$process"
    done || true
}

# Prints the process group of the puppet NAME. Wine's launcher leads it, if there is one.
group_of() {
    cut -d' ' -f5 "/proc/$(processes_of "$1" | tail -1)/stat"
}

# Prints the first number of a field of /proc/PROCESS/status.
status_of() {
    awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status"
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

must_end_with() {
    local status=0
    wait_until has_ended "${RUN[$1]}"
    wait "${RUN[$1]}" || status=$?
    ((status == $2)) || die "$1 ended with $status, not $2"
}

finish() {
    echo "exit 0" >"$1.in"
    must_end_with "$1" 0
}

# Prints a run's routes, one a line, without what the kernel adds: routes [PROTOCOL [TABLE]].
routes() {
    local family
    for family in -4 -6; do
        ip $family -oneline route show table "${2:-main}" proto "${1:-160}" 2>/dev/null || true
    done | sed -E 's/\\\t/ /g; s/ (metric 50000|pref medium|scope link|weight 1|dev lo)//g; s/ +/ /g; s/ $//'
}

# Holds that the first run's routes are exactly these. PROTOCOL and TABLE choose others.
routes_are() {
    diff <(routes "${PROTOCOL:-}" "${TABLE:-}" | sort) <(printf '%s\n' "$@" | sed '/^$/d' | sort)
}

await_routes() {
    wait_until routes_are "$@"
}

await_line() {
    wait_until grep -qF -- "$2" "$1"
}

# Records the kernel's route events in events.log, from when it returns.
record_events() {
    ip monitor route >events.log &
    wait_until mark_events
}

# Succeeds once all earlier events are in the log.
mark_events() {
    local mark=$((RANDOM + 1))
    ip route add blackhole 203.0.113.255 metric $mark
    ip route delete blackhole 203.0.113.255 metric $mark
    DEADLINE=1 wait_until grep -q "^Deleted blackhole 203.0.113.255 metric $mark" events.log
}
