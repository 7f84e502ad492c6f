# shellcheck shell=bash
# However an adapter ends, nothing of it stays, and nobody hangs.

has_no_keys() {
    order "$1" keys
    [[ $REPLY == 0 ]]
}

has_no_pump() {
    pump | must_equal -
    not is_running "$PORTER"
}

# has_lost_its_adapter NAME holds that the client, which was reflecting, has heard of the end.
has_lost_its_adapter() {
    answers "$1" join "$HANDLE_EOF"
    answers "$1" "allocate 0 40" "$HANDLE_EOF"
    wait_until has_no_links
    wait_until has_no_keys "$1"
    wait_until has_no_pump
    tell "$1" "end 0"
    answers "$1" "start 0 $SMALLEST" "$HANDLE_EOF"
    tell "$1" "close 0"
}

test_an_adapter_goes_with_its_pump_or_its_link() {
    launch_client a
    connect_adapter a
    tell a "reflect 0 2"
    kill -KILL "$(pump)"
    has_lost_its_adapter a
    must_contain a.log "removed the link $LINK, because its pump has ended"

    connect_adapter a
    tell a "reflect 0 1"
    kill -STOP "$(pump)"
    tell a "spoil 0"
    kill -CONT "$(pump)"
    has_lost_its_adapter a
    must_contain a.log "has overwritten its tunnel's ring"

    connect_adapter a
    tell a "reflect 0 1"
    ip link delete "$LINK"
    has_lost_its_adapter a

    tell a "create 0 Office Test"
    ip link delete "$(tun_links)"
    wait_until has_no_keys a
    tell a delete-driver

    connect_adapter a
    kill -STOP "$(pump)"
    tell a "end 0" "start 0 $SMALLEST"
    finish a
}

test_an_adapter_goes_with_a_killed_run() {
    launch_client a
    connect_adapter a
    tell a "reflect 0 1" "create 1 Idle Test"
    # No packet passes through the run.
    kill -STOP "${RUN[a]}"
    ping -c 1 -W 20 10.9.0.2
    kill -KILL "${RUN[a]}"
    has_lost_its_adapter a
    tell a "close 1"
}

test_an_adapter_goes_with_its_creator_and_a_session_with_its_client() {
    launch_client a
    launch_guest creator
    launch_guest guest
    tell creator "create 0 Office Test 1"
    LINK=$(tun_links)
    tell guest "open 0 Office" "start 0 $SMALLEST"
    answers creator "start 0 $SMALLEST" "$ALREADY_INITIALIZED"
    signal_client KILL guest
    wait_until must_equal "/sys/class/net/$LINK/carrier" 0
    keys_are a 1 Office

    tell a "open 0 Office" "start 0 $SMALLEST" "reflect 0 1"
    signal_client KILL creator
    has_lost_its_adapter a
    wait_until not is_running rtmtun.exe
}
