# shellcheck shell=bash
# Making, finding and closing adapters.

# keys_are NAME [NUMBER ALIAS]... holds that the registry has just the adapters with those GUIDs.
keys_are() {
    local client=$1 lines=() subkey=0
    for ((; $# > 1; subkey++)); do
        lines+=("class 000$subkey Wintun $(guid "$2")" "name $(guid "$2") $3" "tcpip $(guid "$2")" "tcpip6 $(guid "$2")")
        shift 2
    done
    answers "$client" keys 0 "${lines[@]}"
}

test_an_adapter_is_a_link_that_is_connected_during_a_session() {
    launch_client a
    answers a version FILE_NOT_FOUND
    answers a pipe FILE_NOT_FOUND
    tell a delete-driver "close 0" "log on" "create 0 Office Test 1" pipe
    LINK=$(tun_links)
    answers a "luid 0" 0 "53 $(<"/sys/class/net/$LINK/ifindex")"
    keys_are a 1 Office
    answers a version 0 0.14
    answers a delete-driver "$DEVICE_IN_USE"
    must_equal "/sys/class/net/$LINK/mtu" 65535
    must_equal "/sys/class/net/$LINK/carrier" 0
    "$RTMCTL" status | grep Office | grep "$LINK" | grep tun-client.exe

    for capacity in 0 0x10000 0x30000 0x8000000; do
        answers a "start 0 $capacity" INVALID_PARAMETER
    done
    answers a logged 0 IEEEE
    tell a "log off"
    for capacity in $SMALLEST $LARGEST; do
        tell a "start 0 $capacity"
        must_equal "/sys/class/net/$LINK/carrier" 1
        answers a "start 0 $SMALLEST" "$ALREADY_INITIALIZED"
        tell a "end 0" logged
        must_equal "/sys/class/net/$LINK/carrier" 0
        pump | must_equal -
    done

    tell a "close 0" delete-driver keys
    has_no_links
    tell a "create 0 Office Test 1"
    [[ $(tun_links) != "$LINK" ]]
    launch_guest witness
    keys_are witness 1 Office
    finish a
    has_no_links
    wait_until has_no_keys witness
}

test_names_and_guids_are_unique() {
    launch_client a
    tell a "create 0 Office Test 1"
    answers a "create 1 Other Test 1" "$EXISTS"
    launch other --allow tunnel --no-dns
    tell other load
    answers other "create 0 Other Test 1" "$EXISTS"
    answers other "open 0 Office" NOT_FOUND
    finish other
    answers a "create 1 eth0 Test" "$DUP_NAME"
    must_contain a.log "a link of the machine's has that name"
    tell a "create 1 OFFICE Test 2" "create 2 - Kind 3"
    keys_are a 1 "OFFICE 1" 2 OFFICE 3 Kind

    order a "luid 1"
    local luid=${REPLY#*;}
    tell a "open 3 office"
    answers a "luid 3" 0 "$luid"
    tell a "close 3" "open 3 office"
    for name in missing eth0 -; do
        answers a "open 4 $name" NOT_FOUND
    done

    tell a "create 4 *127 *127" "create 5 *127 Test" "open 6 *127"
    answers a "create 7 *128 Test" INVALID_PARAMETER
    answers a "create 7 Office *128" INVALID_PARAMETER
    answers a "create 7 - -" INVALID_PARAMETER
    tun_links | wc -l | must_equal - 5
}

test_an_adapter_takes_the_option_and_a_real_run() {
    prepare
    use_tunnel
    launch_guest alone
    answers alone "create 0 Office Test" ACCESS_DENIED
    answers alone "open 0 Office" NOT_FOUND
    answers alone version FILE_NOT_FOUND
    launch a
    tell a load
    answers a "create 0 Office Test" ACCESS_DENIED
    must_contain a.log "did not make the adapter 'Office', because that takes --allow tunnel"
    launch dry --dry-run --allow tunnel
    tell dry load
    answers dry "create 0 Office Test" "$NOT_SUPPORTED"
    must_contain dry.log "a dry run makes no link"
    tell a keys
    has_no_links
}

test_a_run_has_limits_on_adapters_and_rings() {
    launch_client a
    launch_guest guest
    for number in {0..63}; do
        tell a "create $number Office$number Test"
    done
    answers a "create 64 Last Test" "$NO_SYSTEM_RESOURCES"
    must_contain a.log "the run has 64 and that is the most"
    for number in {0..3}; do # a 32-bit process lacks the room for all the rings
        tell a "start $number $LARGEST"
        tell guest "open $number Office1$number" "start $number $LARGEST"
    done
    answers a "start 8 $SMALLEST" "$NO_SYSTEM_RESOURCES"
    must_contain a.log "may take only 1024 MiB"
    tell a "end 0" "close 0" "start 8 $LARGEST" "create 64 Last Test"
}
