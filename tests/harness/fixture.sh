# shellcheck shell=bash
# Sourced by netns-harness.sh: the network that a test starts from, and the routes of its kernel.
#
#                      eth0 (20)  10.0.1.0/24  fd00:1::/64
#     Wine, rtm-run  .1 =================================== .2  peer, which also has fe80::2 on
#                    .1 =================================== .2  eth0, 192.0.2.1 and 2001:db8::1
#                      eth1 (30)  10.0.2.0/24  fd00:2::/64
#
# A suite that needs other links names them in LINKS, each as the arguments of add_link.

readonly ETH0=20 ETH1=30
RTMCTL=$BUILD/native/rtmctl
LINKS=("eth0 $ETH0 peer 10.0.1.1/24,fd00:1::1/64" "eth1 $ETH1 peer 10.0.2.1/24,fd00:2::1/64")

# Makes the network, and starts the platform.
prepare() {
    local link
    for link in "${LINKS[@]}"; do
        # shellcheck disable=SC2086 # split into arguments
        add_link $link
    done
    if [[ -e /run/netns/peer ]]; then
        add_sites peer 192.0.2.1 2001:db8::1
        on peer ip address add fe80::2/64 dev eth0
    fi
    start_platform
}

# These services of Wine's do nothing for a router, and are a quarter of the cost of starting Wine.
# A test that is about them calls start_wine itself, which starts them all.
IDLE_SERVICES='Eventlog|PlugPlay|winebus|winehid|wineusb'

# Starts Wine. On the platform "sanitize" the programs are native, and need no launcher.
start_platform() {
    if [[ $ARCH == sanitize ]]; then
        export WINE=env
        mkdir -p "$WINEPREFIX/drive_c/windows" # where rtmctl finds a run
    else
        WITHOUT_SERVICES=$IDLE_SERVICES start_wine
    fi
}

# kernel_routes -4|-6 [SELECTOR...] prints the routes of NODE (this one), one a line, without what
# the kernel adds to each. A table that was never used has no routes. Any other failure of ip gives
# the status 2, which "not" does not take for a no.
kernel_routes() {
    local shown complaint=$TEST_NOTES/ip
    if ! shown=$(on "${NODE:-.}" ip "$1" -oneline route show "${@:2}" 2>"$complaint"); then
        [[ $(<"$complaint") != *'FIB table does not exist'* ]] || return 0
        echo "ip $1 route show ${*:2}: $(<"$complaint")" >&2
        return 2
    fi
    [[ -z $shown ]] || sed -E 's/\\\t/ /g; s/ (pref medium|scope link|weight 1|dev lo)//g; s/ +/ /g; s/ $//' <<<"$shown"
}

# Prints the first run's routes, without its usual metric. PROTOCOL and TABLE choose others.
routes() {
    local selector=(table "${TABLE:-main}" proto "${PROTOCOL:-160}")
    { kernel_routes -4 "${selector[@]}" && kernel_routes -6 "${selector[@]}"; } | sed 's/ metric 4278190080//'
}

# Holds that those routes are exactly these.
routes_are() {
    routes | must_equal_in_any_order - "$@"
}

await_routes() {
    wait_until routes_are "$@"
}

# kernel_has PREFIX [ROUTE...] holds that those are all the kernel's routes to the prefix, whoever
# made them, in its order and in the form "via 10.0.1.2 dev eth0 metric 5".
kernel_has() {
    local family=-4
    [[ $1 != *:* ]] || family=-6
    kernel_routes $family exact "$1" | sed -E 's/^\S+ //; s/ proto \S+//' | must_equal - "${@:2}"
}

# kernel_sends LINK ADDRESS... holds that packets leave by the link, or with "nowhere" are dropped.
kernel_sends() {
    local address way
    for address in "${@:2}"; do
        way=$(ip route get "$address" 2>&1) || way=' dev nowhere '
        [[ $way == *" dev $1 "* ]] || die "$address goes by '$way', and not by $1"
    done
}

# json_holds 'WORDS' FILTER holds that the filter is true of rtmctl's JSON.
json_holds() {
    local words
    read -ra words <<<"$1"
    "$RTMCTL" --json "${words[@]}" >answer.json
    jq --exit-status "$2" answer.json || { cat answer.json && false; }
}

# ---- A ping that must lose nothing

# start_pinging NODE ARGUMENT... returns at the first answer.
start_pinging() {
    nsenter --net="/run/netns/$1" ping -i 0.01 "${@:2}" >ping.log &
    PING=$!
    await_line ping.log 'bytes from'
}

answered_pings() {
    grep -c 'bytes from' ping.log
}

has_more_answers_than() {
    (($(answered_pings) > $1))
}

await_more_pings() {
    wait_until has_more_answers_than $(($(answered_pings) + 20))
}

# Holds that every ping up to the last answered one was answered.
stop_pinging() {
    kill "$PING"
    must_exit 143 wait "$PING"
    seq "$(answered_pings)" >sent
    sed -nE 's/.*bytes from.*icmp_seq=([0-9]+).*/\1/p' ping.log | sort -n | diff sent -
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
