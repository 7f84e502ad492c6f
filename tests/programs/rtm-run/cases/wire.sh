# shellcheck shell=bash
# The DLL's end of the wire, message by message. The test plays rtm-run, in the folder /tmp/played.

PLAYED=/tmp/played

# Starts the puppet "a", and opens the listener of a run that has the FILEs.
play_run() {
    start_platform
    launch_beside a RTM_RUN_CHANNEL=/tmp/played
    mkdir -p "$PLAYED"
    (($# == 0)) || touch "${@/#/$PLAYED/}"
    mkfifo "$PLAYED/door"
    exec {LISTENER}<>"$PLAYED/door"
}

# Answers a request for FIFOs. What comes up is then copied to up.bin, and DOWN is the way down.
play_handshake() {
    local id
    read -r -t 60 -u "$LISTENER" id
    while [[ -e $PLAYED/$id.up ]]; do
        read -r -t 60 -u "$LISTENER" id
    done
    [[ $id =~ ^[0-9a-f]{16}$ ]]
    mkfifo "$PLAYED/$id.down"
    exec {DOWN}<>"$PLAYED/$id.down"
    mkfifo "$PLAYED/$id.up"
    rm -f up.bin
    cat "$PLAYED/$id.up" >up.bin {DOWN}>&- {LISTENER}>&- &
    UP_READER=$!
    wait_until test -s up.bin
    SEEN=0
}

# imported N SOURCE PROTOCOL METRIC FOLLOWING [HOST...] prints the expression of a route to
# 10.N.0.0/16, with the preference 10 and gateways 10.0.1.HOST.
imported() {
    local hosts=("${@:6}")
    echo "route('10.$1.0.0/16', source => $2, protocol => $3, preference => 10, metric => $4, following => $5,
        via => [qw(${hosts[*]/#/10.0.1.})])"
}

# Each argument is an expression of Wire.pm, or the words for "imported".
send_down() {
    local message expression="''"
    for message; do
        # shellcheck disable=SC2086 # split into words
        [[ $message != [0-9]* ]] || message=$(imported $message)
        expression+=" . $message"
    done
    wire "$expression" >&"$DOWN"
}

came_up() {
    wire print_mirror <up.bin
}

has_come_up() {
    (($(came_up | wc -l) >= $1))
}

# Holds that these messages, in any order, are all that came up since the last check. A change of
# its own then shows that nothing else was on the way.
expect_up() {
    wait_until has_come_up $((SEEN + $#))
    tell a "add 12.0.0.0/8 - $BLACKHOLE 1 $((SEEN + 1))"
    wait_until has_come_up $((SEEN + $# + 1))
    came_up | tail -n +$((SEEN + 1)) | must_equal_in_any_order - "$@" "blackhole 12.0.0.0/8 14 14 $((SEEN + 1))"
    SEEN=$((SEEN + $# + 1))
}

# Registers an entity, and answers its table with a resync of these messages.
open_played_table() {
    echo "as 4 14" >a.in
    play_handshake
    send_down resync_begin "$@" resync_end
    hear a
}

test_wire_sends_only_the_routes_that_a_hop_or_a_resolving_route_bears_on() {
    play_run
    tell a "as 4 14" "hop 0 10.0.1.2 9" "hop 1 10.0.1.3 9" "hop 2 10.0.1.4 9" \
        "hop 3 10.1.0.1 0 $HOP_REMOTE" "hop 4 10.2.0.1 0 $HOP_REMOTE" "flood 0 500 0"
    play_handshake
    wait_until has_come_up 501
    came_up | sed -n 1,2p | must_equal - "greeting 0 0 0" "unicast 11.0.0.0/32 14 14 0 10.0.1.2"
    SEEN=501
    tell a "add 10.1.0.0/16 1" "add 10.2.0.0/16 0" "add 10.3.0.0/16 3" "add 10.4.0.0/16 4" "add 10.5.0.0/16 2" \
        "add 10.5.0.0/16 0,1" "add 10.5.0.0/16 0,1 0 1 7"
    expect_up "unicast 10."{1,3}".0.0/16 14 14 0 10.0.1.3" "unicast 10."{2,4}".0.0/16 14 14 0 10.0.1.2" \
        "unicast 10.5.0.0/16 14 14 "{"0 10.0.1.4",{0,7}" 10.0.1.2 10.0.1.3"}

    tell a "edit-hop 2 "{"$HOP_DOWN",0,"$HOP_DOWN",0}
    expect_up
    tell a "edit-hop 1 $HOP_DOWN"
    expect_up "withdraw 10."{1,3}".0.0/16 0 0 0" "unicast 10.5.0.0/16 14 14 7 10.0.1.2"
    tell a "edit-hop 1 0"
    expect_up "unicast 10."{1,3}".0.0/16 14 14 0 10.0.1.3" "unicast 10.5.0.0/16 14 14 7 10.0.1.2 10.0.1.3"

    # A shorter prefix and a new metric change no way to a gateway. A longer prefix does.
    tell a "add 10.0.0.0/8 2" "add 10.1.0.0/16 1 0 1 3"
    expect_up "unicast 10.0.0.0/8 14 14 0 10.0.1.4" "unicast 10.1.0.0/16 14 14 3 10.0.1.3"
    tell a "add 10.1.0.0/24 2"
    expect_up "unicast 10."{1.0.0/24,3.0.0/16}" 14 14 0 10.0.1.4"
    tell a "delete 10.2.0.0/16"
    expect_up "withdraw 10.2.0.0/16 0 0 0" "unicast 10.4.0.0/16 14 14 0 10.0.1.4"

    # Without memory to note who uses a new hop, its change sends everything.
    if [[ $ARCH == sanitize ]]; then
        tell a "hop 5 10.0.1.5 9" starve "add 10.5.0.0/16 5" feed "edit-hop 5 $HOP_DOWN"
        wait_until eval "came_up | grep -x end"
        came_up | grep "^withdraw 10.5.0.0/16"
    fi
    tell a leave
    wait "$UP_READER"
    came_up | tail -n 1 | must_equal - goodbye
    finish a
}

test_wire_changes_only_the_imported_routes_that_differ() {
    play_run import
    open_played_table {1,2,3}" 0 3 5 0 2" "4 0 3 5 2 2" "4 0 3 6 1 2 3" "4 7 8 9 0"
    tell a "details table" "listen events"
    must_equal table 10.{1,2,3,4}".0.0/16 imported 3 10 5 10.0.1.2@9 fffe0000 20" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9 fffe0000 20" "10.4.0.0/16 imported 8 10 9 blackhole fffe0007 2"

    # The first resync is cut short, so what it names does not count.
    send_down resync_begin "3 0 3 5 0 2" resync_begin "1 0 3 5 0 2" "2 0 3 5 0 4" \
        "4 0 3 6 0 2 3" resync_end "5 9 8 1 0 2"
    await_line events "changed 10.5.0.0/16"
    sort -u events | must_equal - "changed 10."{2,3,4,5}".0.0/16" "deregistered 8 fffe0007" "registered 8 fffe0009"
    table_is a "10.1.0.0/16 imported 3 10 5 10.0.1.2@9" "10.2.0.0/16 imported 3 10 5 10.0.1.4@9" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9" "10.5.0.0/16 imported 8 10 1 10.0.1.2@9"

    # A change waits for a client's lock.
    tell a "lock 10.1.0.0/16"
    send_down "withdraw(qw(10.2.0.0/16 10.1.0.0/16 10.5.0.0/16))"
    await_line events "changed 10.2.0.0/16"
    wait_until table_is a "10.1.0.0/16 imported 3 10 5 10.0.1.2@9" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9" "10.5.0.0/16 imported 8 10 1 10.0.1.2@9"
    tell a unlock
    wait_until table_is a "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9"

    if [[ $ARCH == sanitize ]]; then
        tell a starve
        send_down "4 9 8 1 0 7"
        await_line a.log "out of memory: imported routes are out of date"
        tell a feed
        wait_until table_is a "10.4.0.0/16 imported 8 10 1 10.0.1.7@9"
    fi
    came_up | must_equal - "greeting 0 0 0"

    # The last client leaves from a callback of the thread that imports.
    tell a quit-on-arrival leave
    send_down "6 11 8 1 0 2"
    await_line events quit
    wait "$UP_READER"
    came_up | must_equal - "greeting 0 0 0" goodbye
    open_played_table
    table_is a
    finish a
}

test_wire_drops_a_run_that_breaks_the_format_and_connects_again() {
    local fault good
    good=$(imported 2 0 3 5 0 2)
    local -A faults=(
        ["a message of an impossible size"]='frame(4, 1, "odd")'
        ["an unknown kind of message"]=goodbye
        ["a bad route"]="patched($good, 1, 4)"
        ["a bad number of next hops"]="2 0 3 5 0 $(echo {1..9})"
        ["a bad prefix"]="patched($good, 5, 8)"
        ["a bad rank"]="2 0 3 5 64 2"
        ["a bad gateway"]="patched($good, 45, 31)"
        ["a broken group of routes"]="$(imported 3 0 3 5 1 2) . $good"
        ["the end of a resync that never began"]=resync_end
    )
    # The sanitizers see every fault. Each further one in a row means a longer pause.
    [[ $ARCH == sanitize ]] || faults=(["a bad prefix"]=${faults["a bad prefix"]})
    play_run import
    open_played_table "1 0 3 5 0 2"
    tell a "hop 0 10.1.0.1 0 $HOP_REMOTE" "add 12.0.0.0/8 0"
    for fault in "${!faults[@]}"; do
        send_down "${faults[$fault]}"
        await_line a.log "rtm-run sent $fault"
        play_handshake
        table_is a "12.0.0.0/8 own 14 14 0 10.1.0.1@0"
        # Its own resync waits for the route that resolves its hop.
        send_down resync_begin "1 0 3 5 0 2" resync_end
        wait_until has_come_up 4
        came_up | tail -n +2 | must_equal - begin \
            "unicast 12.0.0.0/8 14 14 0 10.0.1.2" end
    done
    finish a
}

test_wire_says_that_its_run_does_not_listen() {
    play_run
    rm "$PLAYED/door"
    tell a "as 4 14"
    await_line a.log "no rtm-run listens in /tmp/played: routes will not reach the kernel"
    finish a
}

test_a_client_that_registers_in_its_dllmain_finds_its_run_through_the_prefix() {
    PLAYED=$WINEPREFIX/drive_c/windows/rtm-run/played
    play_run import
    echo "load $BUILD/$ARCH/early-bird.dll" >a.in
    play_handshake
    send_down resync_begin "1 0 3 5 0 2" resync_end
    hear a
    must_contain a.log "DllMain found a route"
    send_down "2 0 3 5 0 2"
    tell a "as 4 14"
    wait_until table_is a 10.{1,2}".0.0/16 imported 3 10 5 10.0.1.2@9"
    finish a
}
