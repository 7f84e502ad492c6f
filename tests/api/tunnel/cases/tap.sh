# shellcheck shell=bash
# rtmtap.sys, with win32/tap_client.c as the program. The installer puts the driver in place.

readonly OVERFLOW=$((0x80000005)) UNSUCCESSFUL=$((0xC0000001)) BAD_INPUT=$((0xC000000D)) UNKNOWN=$((0xC0000010)) \
    DENIED=$((0xC0000022)) TOO_SMALL=$((0xC0000023)) CANCELLED=$((0xC0000120))
# 10.9.0.1, its network and its mask.
readonly OWN=0a090001 NETWORK=0a090000 MASK=ffffff00

install_tunnel() {
    "$ROOT/tools/release/install.sh" --from "$BUILD" "$@" >>install.log
}

prepare_taps() {
    [[ -c /dev/net/tun ]] || skip "it takes /dev/net/tun"
    # shellcheck disable=SC2034 # launch reads it
    PUPPET=$BUILD/$ARCH/tap-client.exe
    prepare
    echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
    install_tunnel "$@"
}

# open_tap NAME [ADAPTER] holds that the client finds the link, LINK, straight after opening it.
open_tap() {
    order "$1" "open 0 ${2:-0}"
    LINK=$(tun_links | tail -n 1)
    [[ $REPLY == "0;$(<"/sys/class/net/$LINK/ifindex")" ]] || die "$1 answered '$REPLY' to opening $LINK"
}

# sets NAME IOCTL BYTES
sets() {
    answers "$1" "ioctl 0 $2 $3 $((${#3} / 2))" 0 1
}

addresses_are() {
    ip -4 -oneline address show dev "$LINK" | awk '{ print $4 }' | must_equal - "$@"
}

the_ioctls_check_their_data() {
    answers a "ioctl 0 1 - 6" 0 "6 $(tr -d : <"/sys/class/net/$LINK/address")"
    grep '^00:ff:' "/sys/class/net/$LINK/address"
    answers a "ioctl 0 2 - 12" 0 "12 090000001b00000000000000"
    answers a "ioctl 0 3 - 4" 0 "4 dc050000"
    for input in "1 - 5" "2 - 11" "3 - 3"; do
        answers a "ioctl 0 $input" $TOO_SMALL
    done
    for number in 4 8 12; do
        answers a "ioctl 0 $number - 256" $UNKNOWN
    done
    for input in "5 $OWN" "6 01" "7 $OWN$MASK" "7 ${OWN}ff00ff00${NETWORK}10000000" "9 0604$OWN" "10 $OWN$OWN$MASK" "11 03000000"; do
        answers a "ioctl 0 $input 16" $BAD_INPUT
    done
    sets a 11 02000000
    answers a "write 0 $OWN$OWN${OWN}00" $TOO_SMALL
    answers a "write 0 $OWN$OWN${OWN}0000" 0 14
    count_is rx_packets 0

    order a "open 1 0"
    answers a "ioctl 1 2 - 12" $UNSUCCESSFUL
    tell a "close 1"
}

ip_mode_has_its_lease_and_no_header() {
    sets a 10 $OWN$NETWORK$MASK
    sets a 7 $OWN$MASK${NETWORK}10000000
    answers a "ioctl 0 9 0608$OWN 6" $BAD_INPUT
    answers a "ioctl 0 9 *257 6" $BAD_INPUT
    answers a "ioctl 0 9 *256 6" 0 1
    sets a 9 06040a0900350f036c616e
    addresses_are
    sets a 6 01000000
    addresses_are 10.9.0.1/24
    resolver_has "search lan" "nameserver 10.9.0.53"
    PUPPET=$BUILD/$ARCH/iph-client.exe launch_beside api
    answers api "lease $(<"/sys/class/net/$LINK/ifindex") release" 0 '1 0.0.0.0'
    addresses_are
    answers api "lease $(<"/sys/class/net/$LINK/ifindex") renew" 0 '1 10.9.0.1'
    answers api "lease $ETH0 renew" "$NOT_SUPPORTED"
    finish api
    netsh interface ipv4 add address TAP1 10.9.1.1 255.255.255.0
    addresses_are 10.9.1.1/24
    netsh interface ipv4 set address TAP1 dhcp
    addresses_are 10.9.0.1/24
    answers a "write 0 $OWN$OWN$OWN$OWN" $TOO_SMALL

    tell a "read 0 1500" "cancel 0"
    answers a complete $CANCELLED
    tell a "read 0 1500"
    not ping -b -c 1 -W 0.01 10.9.0.255
    send_datagrams 2 100
    answers a complete 0 "100 45"
    tell a "read 0 99"
    answers a complete $OVERFLOW
    sets a 6 00000000
    addresses_are
    resolver_has "nameserver 10.0.1.2"
    sets a 6 01000000
    resolver_has "search lan" "nameserver 10.9.0.53"
}

test_a_tap_carries_packets_in_both_modes_and_leaves_nothing() {
    prepare_taps --tunnel
    use_openresolv
    launch a --allow tunnel
    answers a adapters 0 "tap0901 TAP1"
    open_tap a
    "$RTMCTL" status | grep TAP1 | grep tap-client.exe
    the_ioctls_check_their_data
    ip_mode_has_its_lease_and_no_header
    head -c 300001 /dev/urandom >data
    add_ipv6
    ip route add 2001:db8:9::/48 via fe80::8 dev "$LINK"
    tell a "reflect 0 ip"
    ping -c 1 -W 20 2001:db8:9::1
    carries 10.9.0.1 10.9.0.2
    tell a "close 0"
    order a join
    wait_until has_no_links
    wait_until resolver_has "nameserver 10.0.1.2"

    # OpenConnect names no network, and OpenVPN's older topology just the far end.
    for input in "10 ${OWN}0000000000000000" "5 ${OWN}0a090002"; do
        open_tap a
        # shellcheck disable=SC2086 # two arguments
        sets a $input
        sets a 6 01000000
        ip address add 10.9.0.1 peer 10.9.0.2 dev "$LINK"
        send_datagrams 1 100
        tell a "read 0 1500"
        answers a complete 0 "100 45"
        tell a "read 0 1500" "close 0"
        answers a complete $CANCELLED
    done

    open_tap a
    netsh interface ipv4 set address TAP1 static 10.9.0.1 255.255.255.0
    sets a 6 01000000
    tell a "reflect 0 ethernet"
    carries 10.9.0.1 10.9.0.2
    ip neighbour show 10.9.0.2 | grep 02:00:00:00:00:02
    kill -KILL "$(pump)"
    answers a join $CANCELLED
    answers a "ioctl 0 2 - 12" $CANCELLED
    has_no_links
    tell a "close 0"

    launch_beside guest
    open_tap guest
    tell guest "read 0 1500"
    signal_client KILL guest
    wait_until has_no_links
    open_tap a
    tell a "read 0 1500"
    kill -KILL "${RUN[a]}"
    answers a complete $CANCELLED
    wait_until has_no_links
}

test_a_tap_belongs_to_the_run_of_its_opener() {
    prepare_taps --tunnel
    install_tunnel --tap tap0901 --tap tapother
    launch first
    answers first adapters 0 "tap0901 TAP1" "tapother TAP2"
    answers first "open 0 0" 0 0
    answers first "ioctl 0 2 - 12" $DENIED
    must_contain first.log "that takes --allow tunnel"
    tell first "close 0"

    use_openresolv
    printf '#!/bin/sh\nexit 3\n' >resolvconf
    chmod +x resolvconf
    PATH=$PWD:$PATH launch second --allow tunnel
    open_tap second 1
    sets second 7 $OWN$MASK${NETWORK}10000000
    answers second "ioctl 0 9 06040a090035 6" $DENIED
    must_contain second.log --no-dns

    launch dry --dry-run --allow tunnel
    order dry "open 0 0"
    answers dry "ioctl 0 2 - 12" $UNSUCCESSFUL
    must_contain dry.log "a dry run makes no link"
    tun_links | must_equal - "$LINK"
}

# Wine holds a closing back while the driver works on the opening, so the next opening overtakes it.
test_a_tap_that_is_closed_before_the_driver_has_opened_it_opens_again() {
    prepare_taps --tunnel
    launch a --allow tunnel --no-dns
    answers a adapters 0 "tap0901 TAP1"
    kill -STOP "${RUN[a]}"
    tell a "reopen 0 0"
    kill -CONT "${RUN[a]}"
    answers a "ioctl 0 3 - 4" 0 "4 dc050000"
    [[ $(tun_links | wc -l) == 1 ]]
    tell a "close 0"
    wait_until has_no_links
}

test_taps_and_tuns_share_the_registry_but_no_name_or_guid() {
    local guid
    prepare_taps --tunnel
    launch a --allow tunnel --no-dns
    answers a adapters 0 "tap0901 TAP1"
    PUPPET=$BUILD/$ARCH/tun-client.exe launch_guest tun
    order tun keys
    guid=${REPLY##* }
    answers tun keys 0 "class 9000 tap0901 $guid" "name $guid TAP1" "tcpip $guid" "tcpip6 $guid"
    answers tun "create 0 Office Test $guid" "$EXISTS"
    open_tap a
    answers tun "open 0 TAP1" NOT_FOUND
    answers tun version FILE_NOT_FOUND
    netsh interface set interface TAP1 newname=Office
    tell a "close 0"
    wait_until has_no_links

    tell tun "create 0 Office Test 1"
    answers a probe 0 "Office yes" "Office no"
    open_tap a 1
    answers a adapters 0 "Wintun Office 1" "tap0901 Office"
}
