# shellcheck shell=bash
# What programs may set on a link that the run has made, through IP Helper and netsh.

# launch_office NAME [OPTION...] makes the adapter "Main Office", which is LINK, and answers pings.
launch_office() {
    launch "$1" --allow tunnel "${@:2}"
    tell "$1" load "create 0 Office Test 1" "start 0 $SMALLEST" "reflect 0 1"
    netsh interface set interface Office "newname=Main Office"
    LINK=$(tun_links)
}

prepare_with_ip_helper() {
    prepare
    use_tunnel
    use_ip_helper
}

test_a_client_needs_no_option_for_its_own_links_addresses_mtu_name_state_and_rows() {
    local index
    prepare_with_ip_helper
    ip route add default via 10.0.1.2
    launch_office a --no-dns
    index=$(<"/sys/class/net/$LINK/ifindex")
    netsh interface ipv4 set address "Main Office" static 10.9.0.1 255.255.255.0 10.9.0.2 1
    netsh interface ipv6 add address "Main Office" fd00:9::1
    ip route get 203.0.113.9 | must_contain - "via 10.9.0.2 dev $LINK"
    ping -c1 -W30 203.0.113.9
    netsh interface show interface | grep -E '^Enabled +Connected +Dedicated +Main Office$'
    json_holds status '.adapters[0] | .name == "Main Office" and .description == "Test Tunnel" and .in.packets > 0'
    not netsh interface set interface "Main Office" newname=eth0
    keys_are a 1 "Main Office"
    not netsh interface set interface eth0 admin=disabled

    netsh interface set interface "Main Office" admin=disabled
    ip route get 203.0.113.9 | must_contain - 'dev eth0'
    netsh interface set interface "Main Office" admin=enabled
    wait_until ping -c1 -W1 203.0.113.9
    ip address show "$LINK" | must_contain - fd00:9::1/64

    # A Go library deletes every row of its link, and stops if one fails.
    PUPPET=$BUILD/$ARCH/iph-client.exe launch_beside b
    tell b "flush-interface $index"
    ip route show dev "$LINK" | must_equal -
    order b implied
    [[ $REPLY != *" $index "* ]] || die "an implied row is left: $REPLY"
    tell b "create 198.51.100.0/24 $index 10.9.0.2"
    ping -c1 -W30 198.51.100.1

    ip address add fe80::9/64 dev "$LINK" nodad
    tell b "flush-addresses $index"
    ip -oneline address show "$LINK" | must_equal -

    answers b "set-link $index 6 mtu 1279" INVALID_PARAMETER
    answers b "set-link $index 4 mtu 575" INVALID_PARAMETER
    tell b "set-link $index 4 mtu 576"
    must_equal "/sys/class/net/$LINK/mtu" 576
    must_contain a.log "$LINK has lost its IPv6"

    netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.53
    netsh interface ipv4 show dnsservers "Main Office" | must_contain - 10.9.0.53
    must_contain a.log "with --no-dns, the IPv4 DNS servers of $LINK are only stored: 10.9.0.53"
}

all_routes() {
    kernel_routes -4 table all
    kernel_routes -6 default
    kernel_routes -6 proto 160
}

# As WireGuard and Nebula do it.
test_a_client_finds_its_adapter_at_once_takes_all_traffic_and_is_killed() {
    local index
    prepare_with_ip_helper
    ip route add default via 10.0.1.2
    ip route add default via fd00:1::2 metric 1
    launch run --allow tunnel --no-dns
    tell run load
    all_routes >before
    launch_guest a
    tell a "create 0 Office Test 7"
    answers a "find 0 office" 0 "7 53 65535 disconnected Test Tunnel"
    LINK=$(tun_links)
    index=$(<"/sys/class/net/$LINK/ifindex")
    netsh interface ipv4 add address Office 10.9.0.1/32
    netsh interface ipv6 add address Office fd00:9::1/128
    PUPPET=$BUILD/$ARCH/iph-client.exe launch_beside api
    tell api "set-link $index "{4,6}" metric 0" "create 0.0.0.0/0 $index 0.0.0.0 0" "create ::/0 $index :: 0"
    tell a "start 0 $SMALLEST" "reflect 0 1"
    answers a "find 0 Office" 0 "7 53 65535 connected Test Tunnel"
    wait_until has_no_tentative_address
    for address in 203.0.113.9 2001:db8:9::9; do
        wait_until goes_through_link $address
        ping -c 1 -W 20 $address
    done

    signal_client KILL a
    wait_until has_no_links
    wait_until has_routes_as_before
    wait_until has_no_keys run
}

goes_through_link() {
    ip route get "$1" | must_contain - "dev $LINK"
}

has_routes_as_before() {
    all_routes | diff before -
}

test_dns_servers_reach_the_resolver_and_go_with_their_link_or_their_run() {
    local index domain
    prepare_with_ip_helper
    use_openresolv
    launch_office a
    netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.53
    netsh interface ipv4 add dnsservers "Main Office" 10.9.0.54 index=1
    netsh interface ipv6 set dnsservers "Main Office" static fe80::53
    resolver_has 'nameserver '{10.9.0.54,10.9.0.53,"fe80::53%$LINK"}
    not netsh interface ipv4 set dnsservers eth0 static 10.0.1.53
    netsh interface ipv4 delete dnsservers eth0 all
    netsh interface ipv4 delete dnsservers "Main Office" all
    resolver_has "nameserver fe80::53%$LINK"
    index=$(<"/sys/class/net/$LINK/ifindex")
    PUPPET=$BUILD/$ARCH/iph-client.exe launch_beside api
    answers api "set-dns $index 10.9.0.55 corp.example,lab.example" 0 10.9.0.55 fe80::53
    for domain in 'a;id' -x \`id\` a..b; do
        answers api "set-dns $index 10.9.0.56 $domain" INVALID_PARAMETER
    done
    resolver_has 'search corp.example lab.example' 'nameserver '{10.9.0.55,"fe80::53%$LINK"}
    tell a "reflect 0 0" "end 0" "close 0"
    wait_until resolver_has 'nameserver 10.0.1.2'

    tell a "create 0 Office Test 1"
    netsh interface ipv4 set dnsservers Office static 10.9.0.53
    finish a
    resolver_has 'nameserver 10.0.1.2'

    launch_office b
    netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.53
    kill -KILL "${RUN[b]}"
    wait_until resolver_has 'nameserver 10.0.1.2'
    wait_until not is_running rtm-run-dns

    launch_office c
    netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.53
    kill -KILL "$(processes_named rtm-run-dns)" "${RUN[c]}"
    wait_until has_no_links
    resolver_has 'nameserver 10.9.0.53'
    "$RTM_RUN" --flush
    resolver_has 'nameserver 10.0.1.2'
}

test_a_dns_call_fails_and_names_the_option_where_the_resolver_cannot_be_set() {
    prepare_with_ip_helper
    use_openresolv
    launch_office a
    netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.53
    mv /usr/local/sbin/resolvconf{,.away}
    printf '#!/bin/sh\necho no such bus\nexit 3\n' >/usr/local/sbin/resolvconf
    chmod +x /usr/local/sbin/resolvconf
    not netsh interface ipv4 set dnsservers "Main Office" static 10.9.0.54
    must_contain a.log 'resolvconf failed with status 3 (no such bus). To see to DNS yourself, give --no-dns'
    netsh interface ipv4 show dnsservers "Main Office" | must_contain - 10.9.0.53
    mv /usr/local/sbin/resolvconf{.away,}
    finish a

    # shellcheck disable=SC2034 # launch reads it
    local THROUGH=(unshare --net)
    launch b --allow tunnel
    tell b load "create 0 Office Test 1"
    not netsh interface ipv4 set dnsservers Office static 10.9.0.53
    must_contain b.log 'a network namespace of its own'
    resolver_has 'nameserver 10.0.1.2'
}
