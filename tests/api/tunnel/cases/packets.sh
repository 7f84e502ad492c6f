# shellcheck shell=bash
# What passes through a session.

has_no_connections() {
    ss --no-header --tcp state connected exclude time-wait | must_equal -
}

# carries OWN FAR holds that the file "data" comes back whole through the reflecting client.
carries() {
    timeout "${DEADLINE:-60}" perl "$ROOT/tests/api/tunnel/transfer.pl" data "$@" | cmp - data
    wait_until has_no_connections # or a last segment could turn up on a later link
}

segments_sent() {
    nstat -asz TcpOutSegs | awk 'NR > 1 { print $2 }'
}

# The same, and the link's counters show that the pump has both cut and joined segments.
carries_offloaded() {
    local segments sent received
    segments=$(segments_sent) sent=$(count_of tx_packets) received=$(count_of rx_packets)
    carries "$@"
    sent=$(($(count_of tx_packets) - sent)) received=$(($(count_of rx_packets) - received))
    segments=$(($(segments_sent) - segments))
    ((sent < segments * 9 / 10 && received < segments * 9 / 10))
}

test_a_session_carries_pings_and_tcp_in_both_families() {
    launch_client a
    connect_adapter a
    add_ipv6
    tell a "reflect 0 1"
    ping -c 1 -W 20 -M "do" -s 65507 10.9.0.2
    ping -c 1 -W 20 fd00:9::2
    head -c 20000001 /dev/urandom >data
    carries 10.9.0.1 10.9.0.2

    ip link set "$LINK" mtu 1421
    carries_offloaded 10.9.0.1 10.9.0.2
    carries_offloaded fd00:9::1 fd00:9::2

    tell a "reflect 0 3"
    carries 10.9.0.1 10.9.0.2
    nstat -asz '*CsumErrors' | awk 'NR > 1 { print $2 }' | sort -u | must_equal - 0
    tell a "close 0"
    answers a join "$HANDLE_EOF"
    tell a "end 0"
}

# Writes a line to the file "heard" for each datagram that comes to port 9000: its letter and size.
listen_for_datagrams() {
    perl -MIO::Socket::INET -e '$| = 1; $socket = IO::Socket::INET->new(LocalPort => 9000, Proto => "udp"); print "ready\n";
        print substr($_, 0, 1), " ", 28 + length, "\n" while defined $socket->recv($_, 65536)' >heard &
    await_line heard ready
}

test_packets_leave_in_the_order_of_their_allocation_and_before_the_end() {
    launch_client a
    connect_adapter a "$SMALLEST"
    listen_for_datagrams
    tell a "allocate 0 65535 a" "allocate 0 41 b" "allocate 0 42 c" "allocate 0 0" "allocate 0 43 d" "allocate 0 44 e"
    answers a "allocate 0 65535 f" "$BUFFER_OVERFLOW"
    answers a "allocate 0 65536 f" INVALID_PARAMETER
    tell a "send 0 5" "send 0 4 0x55" "send 0 3" "send 0 2" "send 0 1"
    count_is rx_packets 0
    tell a "send 0 0"
    wait_until must_equal heard ready "a 65535" "b 41" "c 42" "e 44"
    json_holds status '.adapters[0].in | .packets == 4 and .bytes == 65662 and .dropped == 2'
    tell a "allocate 0 65535 f" "send 0 6" # it runs over the end of the ring
    await_line heard "f 65535"

    tell a "end 0" "start 0 0x400000" "last-burst 0 50000"
    count_is rx_packets 50005
}

test_the_read_event_is_set_for_each_batch() {
    launch_client a
    connect_adapter a
    answers a "receive 0" "$NO_MORE_ITEMS"
    answers a "wait 0 0" "$TIMEOUT"
    tell a "wake 0" "wait 0 0"
    answers a "wait 0 0" "$TIMEOUT"
    for size in 101 102 103; do # the ring is never drained meanwhile
        send_datagrams 1 $size
        tell a "wait 0 20000"
    done
    for size in 101 102 103; do
        answers a "receive 0" 0 $size
    done
    answers a "receive 0" "$NO_MORE_ITEMS"

    tell a "reflect 0 1"
    ping -c 1 -W 20 10.9.0.2
    tell a "dismiss 0"
}

drops_are() {
    json_holds status ".adapters[0].out.dropped == $1"
}

test_a_client_that_holds_packets_loses_the_next_ones() {
    launch_client a
    connect_adapter a "$SMALLEST"
    send_datagrams 5 40000
    wait_until drops_are 2
    for _ in 0 1 2; do
        answers a "receive 0" 0 40000
    done
    tell a "release 0 2" "release 0 1"
    send_datagrams 1 40000
    wait_until drops_are 3
    tell a "release 0 0"
    send_datagrams 4 40000
    wait_until drops_are 4
    answers a "drain 0" "$NO_MORE_ITEMS" 3
    tell a "end 0"
    drops_are 4

    tell a "start 0 $SMALLEST"
    send_datagrams 4 40000
    wait_until drops_are 5
    answers a "receive 0" 0 40000
    tell a "overrun 3 40000"
    answers a "receive 0" "$INVALID_DATA"
}

signal_client() {
    # shellcheck disable=SC2046 # one word for each process
    kill "-$1" $(processes_of "$2")
}

test_a_stopped_client_harms_no_other() {
    launch_client a
    launch_guest b
    connect_adapter a "$SMALLEST"
    signal_client STOP a
    send_datagrams 400 1000
    wait_until drops_are 270
    tell b "create 0 Other Test" "start 0 $SMALLEST" "reflect 0 1"
    ip address add 10.9.1.1/24 dev "$(tun_links | tail -n 1)"
    ping -c 1 -W 20 10.9.1.2
    signal_client CONT a
    answers a "drain 0" "$NO_MORE_ITEMS" 130
}

# Prints how often all threads of these processes have gone to sleep. Fails if one is awake.
sleeps_of() {
    local process
    for process in "$@"; do
        cat "/proc/$process/task/"*/status
    done | awk '$1 == "State:" && $2 != "S" { exit 1 } $1 == "voluntary_ctxt_switches:" { sum += $2 } END { print sum }'
}

stay_asleep() {
    local before
    before=$(sleeps_of "$@")
    sleep 0.3
    sleeps_of "$@" | must_equal - "$before"
}

has_unread_question() {
    local file
    for file in "/proc/$1/fd/"*; do
        [[ $(readlink "$file") != *.up* ]] || ! read -r -t 0 <"$file" || return 0
    done
    return 1
}

# Runs a command as the pump's user, with no capability.
unprivileged() {
    setpriv --bounding-set -all --inh-caps -all "$@"
}

files_are() {
    readlink "/proc/$1/fd/"* | grep -v '^pipe:' | must_equal_in_any_order - "/memfd:rings (deleted)" "$PWD/a.log" "${@:2}"
}

test_the_pump_has_no_privilege_keeps_its_device_and_sleeps_while_idle() {
    local holder process
    launch_client a
    connect_adapter a
    # The client is held between its question and the answer.
    tell a "end 0"
    kill -STOP "${RUN[a]}"
    echo "start 0 $SMALLEST" >a.in
    wait_until has_unread_question "${RUN[a]}"
    signal_client STOP a
    kill -CONT "${RUN[a]}"
    wait_until must_equal "/sys/class/net/$LINK/carrier" 1
    holder=$(processes_named "$PORTER")
    for process in "$holder" "$(pump)"; do
        status_of "$process" CapPrm | must_equal - 0000000000000000
        status_of "$process" NoNewPrivs | must_equal - 1
    done
    files_are "$holder"
    files_are "$(pump)" /dev/net/tun
    unprivileged readlink "/proc/$holder/cwd"
    not unprivileged readlink "/proc/$(pump)/cwd"
    must_fail truncate -s 0 "$(find "/proc/$holder/fd" -lname '/memfd*')"
    signal_client CONT a
    hear a
    wait_until not is_running "$PORTER"

    tell a "reflect 0 1"
    ip link set "$LINK" down
    # shellcheck disable=SC2046 # one word for each process
    wait_until stay_asleep "$(pump)" $(processes_of a)
    ip link set "$LINK" up
    ping -c 1 -W 20 10.9.0.2
    finish a # the pump is no child of the program's, for which the run would wait
    has_no_pump
}
