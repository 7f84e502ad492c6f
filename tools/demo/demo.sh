#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] demo.sh x86_64|i686
#
# Routes packets through rip.dll under Wine, beside two BIRD routers, in a network that exists only
# while this runs. Every claim that it prints has been checked: otherwise it fails.
source "$(dirname -- "$0")/../scripts/common.sh"
source "$ROOT/tools/scripts/namespace.sh"

readonly arch=${1:?usage: demo.sh x86_64|i686}
readonly here=$ROOT/tools/demo
readonly bob=10.0.5.2

show_diagram() {
    cat <<'END'

   alice                  wine                   north                   bob
  +------+  10.0.1.0/24  +---------+ 10.0.2.0/24 +--------+ 10.0.5.0/24 +------+
  | host |.2-----------.1| rip.dll |.1---------.2|  BIRD  |.1---------.2| host |
  +------+               | rtmhost |             +--------+             +------+
                         | rtm.dll |                 |.1
                         | rtm-run |                 |  10.0.4.0/24
                         +---------+                 |.2
                              |.1    10.0.3.0/24 +--------+
                              +----------------.2|  BIRD  | south
                                                 +--------+
END
}

say() {
    printf '\n== %s\n' "$*"
}

# Shows a command as typed on NODE, and runs it there.
show() {
    printf '%s$ %s\n' "${1/#./wine}" "${*:2}"
    on "$@" | sed -e '/^$/d' -e 's/ *$//' -e 's/^/    /'
}

# goes_via NODE ADDRESS GATEWAY
goes_via() {
    [[ $(on "$1" ip route get "$2") == *" via $3 "* ]]
}

has_no_route() {
    on "$1" ip route show match "$2" | not grep .
}

# Prints who answers alice's ping to bob when it may make only so many hops.
answerer_at() {
    { on alice ping -n -c 1 -W 5 -t "$1" "$bob" || true; } | sed -nE 's/.*[Ff]rom ([0-9.]+).*/\1/p'
}

# Pings bob from alice, and holds that the packets pass through exactly these routers.
ping_through() {
    local path=alice hops=0 expected
    wait_until on alice ping -n -c 1 -W 1 "$bob"
    show alice ping -n -c 3 -i 0.2 -q "$bob"
    for expected in "$@" "bob:$bob"; do
        hops=$((hops + 1))
        wait_until answers_at $hops "${expected#*:}"
        path+=" -> ${expected%:*}"
    done
    echo "The path, traced hop by hop: $path"
}

answers_at() {
    [[ $(answerer_at "$1") == "$2" ]]
}

build_network() {
    local node
    for node in alice north south bob; do
        add_node $node
        # Tracing asks for many errors, and each must name the address that the packet came in at.
        on $node sh -c 'echo 0 >/proc/sys/net/ipv4/icmp_ratelimit; echo 1 >/proc/sys/net/ipv4/icmp_errors_use_inbound_ifaddr'
    done
    connect . to-alice 10.0.1.1/24 alice to-wine 10.0.1.2/24
    connect . to-north 10.0.2.1/24 north to-wine 10.0.2.2/24
    connect . to-south 10.0.3.1/24 south to-wine 10.0.3.2/24
    connect north to-south 10.0.4.1/24 south to-north 10.0.4.2/24
    connect north to-bob 10.0.5.1/24 bob to-north $bob/24
    on alice ip route add default via 10.0.1.1
    on bob ip route add default via 10.0.5.1
}

start_birds() {
    local node
    for node in north south; do
        on $node "$BUILD/native/bird/bird" -f -c "$here/bird.conf" -s "/tmp/$node.socket" &>"/tmp/$node.log" &
    done
    wait_until goes_via south $bob 10.0.4.1
}

start_router() {
    local built=${BUILD#"$ROOT"/}
    local command=("$built/native/rtm-run" "$built/$arch/rtmhost.exe" --protocol "8=$built/$arch/rip.dll"
        --config tools/demo/router.conf)
    start_wine
    cd "$ROOT"
    echo "wine\$ ${command[*]}"
    "${command[@]}" &>/tmp/router.log &
    router=$!
}

# Shows the lines of the router's log that match the pattern, once there is one.
show_log() {
    wait_until grep -qE "$1" /tmp/router.log
    grep -E "$1" /tmp/router.log | sed 's/^/    /'
}

explain_failure() {
    (($? != 1)) || tail --verbose --lines=20 /tmp/*.log >&2
}

tell_story() {
    show_diagram
    say "Five network namespaces, joined by cables. BIRD starts on north and south."
    build_network
    start_birds
    say "The machine called wine has no route to bob yet."
    show . ip -4 route
    not on alice ping -n -c 1 -W 1 $bob >/dev/null || die "bob is reachable too early"

    say "A Windows RIP router ($arch) starts there, under Wine."
    start_router
    wait_until goes_via . $bob 10.0.2.2
    say "It learns the shorter way to bob from BIRD, and that reaches the Linux kernel."
    show_log '^rip: 10.0.5.0/24 via'
    show . ip -4 route show scope global
    say "BIRD learns the way to alice from it."
    wait_until goes_via north 10.0.1.2 10.0.2.1
    wait_until goes_via south 10.0.1.2 10.0.3.1
    show north ip -4 route show 10.0.1.0/24
    say "A ping crosses the Wine router."
    ping_through wine:10.0.1.1 north:10.0.2.2

    say "The cable between wine and north is cut."
    show north ip link set to-wine down
    wait_until goes_via . $bob 10.0.3.2
    wait_until goes_via north 10.0.1.2 10.0.4.2
    show_log "^rip: stopped on"
    show . ip -4 route show 10.0.5.0/24
    say "The ping recovers, by way of south."
    ping_through wine:10.0.1.1 south:10.0.3.2 north:10.0.4.1

    say "The router is told to stop. Its routes leave the kernel, and BIRD forgets alice."
    kill -TERM $router
    wait $router
    ip -4 route show scope global | not grep . || die "routes were left in the kernel"
    wait_until has_no_route south 10.0.1.0/24
    show . ip -4 route
    say "Done. The network and everything in it end here."
}

if [[ ${2:-} == --inside ]]; then
    furnish_namespace
    trap explain_failure EXIT
    tell_story
else
    reason=$(can_isolate) || die "The demo needs to make user and network namespaces: $reason"
    "$here/get-bird.sh"
    prepare_base_prefix
    isolated "$BASH" "$here/demo.sh" "$arch" --inside
fi
