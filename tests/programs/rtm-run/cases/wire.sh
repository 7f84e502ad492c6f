# shellcheck shell=bash
# The DLL's end of the wire, message by message. The test plays rtm-run, in the folder /tmp/played.

readonly WIRE_HELLO=1 WIRE_FORWARD=2 WIRE_BLACKHOLE=3 WIRE_WITHDRAW=5 WIRE_BEGIN=6 WIRE_END=7 WIRE_GOODBYE=8
PLAYED=/tmp/played

# Starts the puppet "a", and opens the door of a run that has the FILEs.
play_run() {
    start_platform
    launch_beside a RTM_RUN_CHANNEL=/tmp/played
    mkdir -p "$PLAYED"
    (($# == 0)) || touch "${@/#/$PLAYED/}"
    mkfifo "$PLAYED/door"
    exec {DOOR}<>"$PLAYED/door"
}

# Answers a knock. What comes up is then copied to up.bin, and DOWN is the way down.
play_handshake() {
    local id
    read -r -t 60 -u "$DOOR" id
    while [[ -e $PLAYED/$id.up ]]; do
        read -r -t 60 -u "$DOOR" id
    done
    [[ $id =~ ^[0-9a-f]{16}$ ]]
    mkfifo "$PLAYED/$id.down"
    exec {DOWN}<>"$PLAYED/$id.down"
    mkfifo "$PLAYED/$id.up"
    rm -f up.bin
    cat "$PLAYED/$id.up" >up.bin {DOWN}>&- {DOOR}>&- &
    UP_READER=$!
    wait_until test -s up.bin
    SEEN=0
}

# Prints each NUMBER as SIZE bytes, for printf.
wire_bytes() {
    local number byte
    for number in "${@:2}"; do
        for ((byte = 0; byte < $1; byte++)); do
            printf '\\x%02x' $((number >> 8 * byte & 255))
        done
    done
}

# wire_message VERB [N [SOURCE PROTOCOL METRIC FOLLOWING [HOST...]]] is about 10.N.0.0/16, with the
# preference 10 and paths via 10.0.1.HOST on interface 9.
wire_message() {
    local host
    if (($# == 1)); then
        wire_bytes 4 "$1" 0 0 0 0 0 0 0 0
        return
    fi
    wire_bytes 1 "$1" 4 16 $(($# > 6 ? $# - 6 : 0)) 10 "$2" 0 0
    wire_bytes 4 0 0 0 "${4:-0}" $(($# > 2 ? 10 : 0)) "${5:-0}" $((${3:-0} | ${6:-0} << 16))
    for host in "${@:7}"; do
        wire_bytes 4 9 4 $((10 | 1 << 16 | host << 24)) 0 0 0
    done
}

# Each argument is the words of a wire_message.
send_down() {
    local words bytes=
    for words; do
        # shellcheck disable=SC2086 # split into words
        bytes+=$(wire_message $words)
    done
    printf '%b' "$bytes" >&"$DOWN"
}

# Prints "VERB PREFIX PROTOCOL PREFERENCE METRIC FLAGS GATEWAY..." for each message that came up.
came_up() {
    od -An -v -tu1 -w1 up.bin | awk '
        function word(at) { return b[at] + 256 * (b[at + 1] + 256 * (b[at + 2] + 256 * b[at + 3])) }
        function dotted(at) { return b[at] "." b[at + 1] "." b[at + 2] "." b[at + 3] }
        { b[NR] = $1 }
        END {
            for (at = 1; at + 35 <= NR; at += 36 + 24 * b[at + 3]) {
                line = b[at] " " (b[at] == 1 ? b[at + 1] : dotted(at + 4) "/" b[at + 2])
                line = line " " word(at + 20) " " word(at + 24) " " word(at + 28) " " b[at + 35]
                for (path = 0; path < b[at + 3]; path++)
                    line = line " " dotted(at + 44 + 24 * path)
                print line
            }
        }'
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
    came_up | tail -n +$((SEEN + 1)) | must_equal_in_any_order - "$@" "$WIRE_BLACKHOLE 12.0.0.0/8 14 14 $((SEEN + 1)) 0"
    SEEN=$((SEEN + $# + 1))
}

# Registers an entity, and answers its table with a resync of these messages.
open_played_table() {
    echo "as 4 14" >a.in
    play_handshake
    send_down $WIRE_BEGIN "$@" $WIRE_END
    hear a
}

test_wire_sends_only_the_routes_that_a_hop_or_a_resolving_route_bears_on() {
    local forward=$WIRE_FORWARD
    play_run
    tell a "as 4 14" "hop 0 10.0.1.2 9" "hop 1 10.0.1.3 9" "hop 2 10.0.1.4 9" \
        "hop 3 10.1.0.1 0 $HOP_REMOTE" "hop 4 10.2.0.1 0 $HOP_REMOTE" "flood 0 500 0"
    play_handshake
    wait_until has_come_up 501
    came_up | sed -n 1,2p | must_equal - "$WIRE_HELLO 4 0 0 0 0" "$forward 11.0.0.0/32 14 14 0 0 10.0.1.2"
    SEEN=501
    tell a "add 10.1.0.0/16 1" "add 10.2.0.0/16 0" "add 10.3.0.0/16 3" "add 10.4.0.0/16 4" "add 10.5.0.0/16 2" \
        "add 10.5.0.0/16 0,1" "add 10.5.0.0/16 0,1 0 1 7"
    expect_up "$forward 10."{1,3}".0.0/16 14 14 0 0 10.0.1.3" "$forward 10."{2,4}".0.0/16 14 14 0 0 10.0.1.2" \
        "$forward 10.5.0.0/16 14 14 "{"0 0 10.0.1.4",{0,7}" 0 10.0.1.2 10.0.1.3"}

    tell a "edit-hop 2 "{"$HOP_DOWN",0,"$HOP_DOWN",0}
    expect_up
    tell a "edit-hop 1 $HOP_DOWN"
    expect_up "$WIRE_WITHDRAW 10."{1,3}".0.0/16 0 0 0 0" "$forward 10.5.0.0/16 14 14 7 0 10.0.1.2"
    tell a "edit-hop 1 0"
    expect_up "$forward 10."{1,3}".0.0/16 14 14 0 0 10.0.1.3" "$forward 10.5.0.0/16 14 14 7 0 10.0.1.2 10.0.1.3"

    # A shorter prefix and a new metric change no way to a gateway. A longer prefix does.
    tell a "add 10.0.0.0/8 2" "add 10.1.0.0/16 1 0 1 3"
    expect_up "$forward 10.0.0.0/8 14 14 0 0 10.0.1.4" "$forward 10.1.0.0/16 14 14 3 0 10.0.1.3"
    tell a "add 10.1.0.0/24 2"
    expect_up "$forward 10."{1.0.0/24,3.0.0/16}" 14 14 0 0 10.0.1.4"
    tell a "delete 10.2.0.0/16"
    expect_up "$WIRE_WITHDRAW 10.2.0.0/16 0 0 0 0" "$forward 10.4.0.0/16 14 14 0 0 10.0.1.4"

    # Without memory to note who uses a new hop, its change sends everything.
    if [[ $ARCH == sanitize ]]; then
        tell a "hop 5 10.0.1.5 9" starve "add 10.5.0.0/16 5" feed "edit-hop 5 $HOP_DOWN"
        wait_until eval "came_up | grep '^$WIRE_END '"
        came_up | grep "^$WIRE_WITHDRAW 10.5.0.0/16"
    fi
    tell a leave
    wait "$UP_READER"
    came_up | tail -n 1 | must_equal - "$WIRE_GOODBYE 0.0.0.0/0 0 0 0 0"
    finish a
}

test_wire_changes_only_the_imported_routes_that_differ() {
    local forward=$WIRE_FORWARD
    play_run import
    open_played_table "$forward "{1,2,3}" 0 3 5 0 2" "$forward 4 0 3 5 2 2" "$forward 4 0 3 6 1 2 3" "$WIRE_BLACKHOLE 4 7 8 9 0"
    tell a "details table" "listen events"
    must_equal table 10.{1,2,3,4}".0.0/16 imported 3 10 5 10.0.1.2@9 fffe0000 20" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9 fffe0000 20" "10.4.0.0/16 imported 8 10 9 blackhole fffe0007 2"

    # The first resync is cut short, so what it names does not count.
    send_down $WIRE_BEGIN "$forward 3 0 3 5 0 2" $WIRE_BEGIN "$forward 1 0 3 5 0 2" "$forward 2 0 3 5 0 4" \
        "$forward 4 0 3 6 0 2 3" $WIRE_END "$forward 5 9 8 1 0 2"
    await_line events "changed 10.5.0.0/16"
    sort -u events | must_equal - "changed 10."{2,3,4,5}".0.0/16" "deregistered 8 fffe0007" "registered 8 fffe0009"
    table_is a "10.1.0.0/16 imported 3 10 5 10.0.1.2@9" "10.2.0.0/16 imported 3 10 5 10.0.1.4@9" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9" "10.5.0.0/16 imported 8 10 1 10.0.1.2@9"

    # A change waits for a client's lock.
    tell a "lock 10.1.0.0/16"
    send_down "$WIRE_WITHDRAW "{2,1,5}
    await_line events "changed 10.2.0.0/16"
    wait_until table_is a "10.1.0.0/16 imported 3 10 5 10.0.1.2@9" \
        "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9" "10.5.0.0/16 imported 8 10 1 10.0.1.2@9"
    tell a unlock
    wait_until table_is a "10.4.0.0/16 imported 3 10 6 10.0.1.2@9,10.0.1.3@9"

    if [[ $ARCH == sanitize ]]; then
        tell a starve
        send_down "$forward 4 9 8 1 0 7"
        await_line a.log "out of memory: imported routes are out of date"
        tell a feed
        wait_until table_is a "10.4.0.0/16 imported 8 10 1 10.0.1.7@9"
    fi
    came_up | must_equal - "$WIRE_HELLO 4 0 0 0 0"

    # The last client leaves from a callback of the thread that imports.
    tell a quit-on-arrival leave
    send_down "$forward 6 11 8 1 0 2"
    await_line events quit
    wait "$UP_READER"
    came_up | must_equal - "$WIRE_HELLO 4 0 0 0 0" "$WIRE_GOODBYE 0.0.0.0/0 0 0 0 0"
    open_played_table
    table_is a
    finish a
}

test_wire_drops_a_run_that_breaks_the_format_and_connects_again() {
    local fault good
    good=$(wire_message $WIRE_FORWARD 2 0 3 5 0 2)
    local -A faults=(
        ["an unknown verb"]=$(wire_message $WIRE_GOODBYE)
        ["a bad number of paths"]=$(wire_message $WIRE_FORWARD 2 0 3 5 0 {1..9})
        ["a bad prefix"]=${good/'\x04\x10'/'\x04\x08'}
        ["a bad rank"]=$(wire_message $WIRE_FORWARD 2 0 3 5 64 2)
        ["a bad gateway"]=${good/'\x09\x00\x00\x00\x04'/'\x09\x00\x00\x00\x20'}
        ["a broken group of routes"]=$(wire_message $WIRE_FORWARD 3 0 3 5 1 2)$good
        ["the end of a resync that never began"]=$(wire_message $WIRE_END)
    )
    # The sanitizers see every fault. Each further one in a row means a longer pause.
    [[ $ARCH == sanitize ]] || faults=(["a bad prefix"]=${faults["a bad prefix"]})
    play_run import
    open_played_table "$WIRE_FORWARD 1 0 3 5 0 2"
    tell a "hop 0 10.1.0.1 0 $HOP_REMOTE" "add 12.0.0.0/8 0"
    for fault in "${!faults[@]}"; do
        printf '%b' "${faults[$fault]}" >&"$DOWN"
        await_line a.log "rtm-run sent $fault"
        play_handshake
        table_is a "12.0.0.0/8 own 14 14 0 10.1.0.1@0"
        # Its own resync waits for the route that resolves its hop.
        send_down $WIRE_BEGIN "$WIRE_FORWARD 1 0 3 5 0 2" $WIRE_END
        wait_until has_come_up 4
        came_up | tail -n +2 | must_equal - "$WIRE_BEGIN 0.0.0.0/0 0 0 0 0" \
            "$WIRE_FORWARD 12.0.0.0/8 14 14 0 0 10.0.1.2" "$WIRE_END 0.0.0.0/0 0 0 0 0"
    done
    finish a
}

test_wire_names_an_old_rtm_run_as_the_likely_cause() {
    play_run
    rm "$PLAYED/door"
    tell a "as 4 14"
    await_line a.log "no rtm-run listens in /tmp/played: routes will not reach the kernel; rtm-run 0.2.0"
    finish a
}

test_a_client_that_registers_in_its_dllmain_finds_its_run_through_the_prefix() {
    PLAYED=$WINEPREFIX/drive_c/windows/rtm-run/played
    play_run import
    echo "load $BUILD/$ARCH/early-bird.dll" >a.in
    play_handshake
    send_down $WIRE_BEGIN "$WIRE_FORWARD 1 0 3 5 0 2" $WIRE_END
    hear a
    must_contain a.log "DllMain found a route"
    send_down "$WIRE_FORWARD 2 0 3 5 0 2"
    tell a "as 4 14"
    wait_until table_is a 10.{1,2}".0.0/16 imported 3 10 5 10.0.1.2@9"
    finish a
}
