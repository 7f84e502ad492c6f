# shellcheck shell=bash
# What passes through a session.

# carries OWN FAR holds that the file "data" comes back whole through the reflecting client.
carries() {
    timeout "${DEADLINE:-60}" perl "$ROOT/tests/api/tunnel/transfer.pl" data "$@" | cmp - data
}

test_a_session_carries_pings_and_tcp_in_both_families() {
    launch_client a
    connect_adapter a
    echo 0 >"/proc/sys/net/ipv6/conf/$LINK/disable_ipv6"
    ip address add fd00:9::1/64 dev "$LINK"
    tell a "reflect 0 1"
    ping -c 1 -W 20 -M "do" -s 65507 10.9.0.2
    ping -c 1 -W 20 fd00:9::2
    head -c 20000001 /dev/urandom >data
    carries 10.9.0.1 10.9.0.2

    ip link set "$LINK" mtu 1421
    local sent=$(($(count_of tx_packets))) received=$(($(count_of rx_packets)))
    carries 10.9.0.1 10.9.0.2
    carries fd00:9::1 fd00:9::2
    # The data are 29,000 segments. The kernel saw far fewer, since the pump cut and joined them.
    (($(count_of tx_packets) - sent < 20000 && $(count_of rx_packets) - received < 20000))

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

test_packets_leave_in_the_order_of_their_allocation() {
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

    # This one runs over the end of the ring, and is still there when the session ends.
    local process
    process=$(pump)
    kill -STOP "$process"
    tell a "allocate 0 65535 f" "send 0 6"
    echo "end 0" >a.in
    kill -CONT "$process"
    hear a
    await_line heard "f 65535"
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
}

drops_are() {
    "$RTMCTL" status --json | grep -qE "\"dropped\": ?$1\\b"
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
}

switches_of() {
    status_of "$1" voluntary_ctxt_switches
}

is_asleep() {
    [[ $(status_of "$1" State) == S ]]
}

test_the_pump_has_no_privilege_and_sleeps_while_idle() {
    launch_client a
    connect_adapter a
    local process switches
    process=$(pump)
    status_of "$process" CapPrm | must_equal - 0000000000000000
    status_of "$process" NoNewPrivs | must_equal - 1
    readlink "/proc/$process/fd/"* | grep -v '^pipe:' |
        must_equal_in_any_order - /dev/net/tun "/memfd:rings (deleted)" "$PWD/a.log"
    must_fail truncate -s 0 "$(find "/proc/$process/fd" -lname '/memfd*')"

    ip link set "$LINK" down
    wait_until is_asleep "$process"
    switches=$(switches_of "$process")
    sleep 0.3
    is_asleep "$process"
    switches_of "$process" | must_equal - "$switches"
    ip link set "$LINK" up
    tell a "reflect 0 1"
    ping -c 1 -W 20 10.9.0.2
    finish a # the pump is no child of the program's, for which the run would wait
    pump | must_equal -
}
