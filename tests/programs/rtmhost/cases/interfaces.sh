# shellcheck shell=bash

test_links_and_addresses_are_reported_as_they_change() {
    prepare_recorders 8
    printf '%s\n' 'protocol 8 8.dll' 'interface *' 'bytes 01' 'interface eth1' 'bytes 02' >config
    start_host --config config
    must_contain host.log 'it waits for interface eth1'
    not grep 'Add 1 ' calls.log
    : >calls.log

    ip address add 172.16.0.1/16 dev eth0
    expect_calls '8 Addresses 20 active 10.0.1.1/255.255.255.0 172.16.0.1/255.255.0.0'
    ip address delete 10.0.1.1/24 dev eth0
    expect_calls '8 Addresses 20 active 172.16.0.1/255.255.0.0'
    table_has 4 ' 10[.]'
    on peer ip link set eth0 down
    expect_calls '8 MediaAbsent 20 idle' '8 Addresses 20 idle'
    table_has 4 'if 20'
    on peer ip link set eth0 up
    expect_calls '8 MediaPresent 20 idle' '8 Addresses 20 active 172.16.0.1/255.255.0.0'
    ip address flush dev eth0
    expect_calls '8 Addresses 20 idle'
    ip link set eth0 down
    expect_calls '8 Disabled 20 idle'

    ip link add eth1 index 30 type veth peer name eth1 netns peer
    expect_calls '8 Add 30 type 6,2,1 1:02' '8 Addresses 30 idle'
    ip link delete eth1
    expect_calls '8 Delete 30'

    # Wine's own IP Helper lists the name under both indexes, and gives the address to the dead one.
    add_link eth1 31 peer 192.168.0.1/24
    wait_until grep -x '8 Addresses 31 active 192.168.0.1/255.255.255.0' calls.log
    must_contain calls.log '8 Add 31 type 6,2,1 1:02'
    not grep ' 30 ' calls.log
    tell 8 router-id
    must_contain calls.log 'router id 10.0.1.1'
    stop_host
}

# Usage: follow_renames [COMMAND...] The command starts rtmhost.
follow_renames() {
    printf '%s\n' 'protocol 8 8.dll' 'interface eth1' 'route 10.8.0.0/16 dev eth1' >config
    launch_host "$@" "$BUILD/$ARCH/rtmhost.exe" --config config
    add_link eth1 30 peer 192.168.0.1/24
    wait_until grep -x '8 Addresses 30 active 192.168.0.1/255.255.255.0' calls.log
    : >calls.log
    ip link set eth1 mtu 1400
    expect_calls '8 Addresses 30 active 192.168.0.1/255.255.255.0 mtu 1400'
    must_contain host.log 'interface eth1 (30): MTU 1400'
    ip link set eth1 down
    wait_until grep -x '8 Addresses 30 idle mtu 1400' calls.log
    : >calls.log
    ip link set eth1 name old
    expect_calls '8 Delete 30'
    must_contain host.log 'interface eth1 (30): renamed to old'
    ip link set eth0 down
    ip link set eth0 name eth1 up
    wait_until grep -x '8 Addresses 20 active 10.0.1.1/255.255.255.0' calls.log
    table_has 4 ^1000 '10006 10.8.0.0/16 via 0.0.0.0 if 20 metric 1 preference 3 views 3 flags 10'
}

test_renames_and_mtus_are_followed_without_a_run() {
    prepare_recorders 8
    use_ip_helper
    follow_renames wine
    stop_host
}

# A host that polls lists the links four times in each second.
has_stopped_polling() {
    local listings
    listings=$(grep -c GetIfTable2 host.log)
    sleep 1
    (($(grep -c GetIfTable2 host.log) == listings))
}

test_under_a_run_renames_and_mtus_are_followed_without_polling() {
    prepare_recorders 8
    use_ip_helper
    RTM_DEBUG=+rtm follow_renames "$BUILD/native/rtm-run"
    wait_until has_stopped_polling
    stop_host
}

test_a_rename_is_followed_after_the_run_has_ended() {
    local run
    prepare_recorders 8
    use_ip_helper
    ip link set eth0 down
    "$BUILD/native/rtm-run" --all 2>run.log &
    run=$!
    RTM_DEBUG=+rtm start_host --protocol 8=8.dll
    wait_until has_stopped_polling
    kill "$run"
    wait "$run"
    ip link set eth0 mtu 1400
    await_line host.log 'interface eth0 (20): MTU 1400'
    ip link set eth0 name old
    await_line host.log 'interface eth0 (20): renamed to old'
    stop_host
}

test_an_ipv6_protocol_hears_only_of_addresses_that_it_can_use() {
    prepare_recorders 8
    ip address add fd00:1::1/64 dev eth0
    ip address add fd00:7::7/128 dev lo
    printf '%s\n' 'interface 20' 'route default via fe80::9 if eth0' 'route fd00:9::/48 via fd00:1::2' |
        sed '1i protocol6 8' >config
    QUIRKS_8=ipv6 start_host --protocol6 8=8.dll --config config
    wait_until grep -x '8 Addresses 20 active fd00:1::1/64' calls.log
    table_has 6 . '2 ::1/128 via ::1 if 1 metric 1 preference 1 views 1 flags 80' \
        '2 fd00:1::/64 via fd00:1::1 if 20 metric 1 preference 1 views 3 flags 10' \
        '2 fd00:1::1/128 via fd00:1::1 if 20 metric 1 preference 1 views 1 flags 40' \
        '2 fd00:7::7/128 via fd00:7::7 if 1 metric 1 preference 1 views 3 flags 50' \
        '2 ff00::/8 via fd00:1::1 if 20 metric 1 preference 1 views 1 flags 100' \
        '10006 ::/0 via fe80::9 if 20 metric 1 preference 3 views 3 flags 20' \
        '10006 fd00:9::/48 via fd00:1::2 if 20 metric 1 preference 3 views 3 flags 20'
    : >calls.log

    echo 1 >/proc/sys/net/ipv6/conf/eth0/accept_dad
    echo 1000 >/proc/sys/net/ipv6/conf/eth0/dad_transmits
    ip address add fd00:2::1/64 dev eth0 # stays tentative
    ip address add fe80::1/64 dev eth0 nodad
    expect_calls '8 Addresses 20 active fd00:1::1/64 link-local/64'
    stop_host
}

test_local_and_static_routes_follow_their_interfaces() {
    prepare_recorders 8
    add_link eth1 30 peer 192.168.0.1/24
    printf '%s\n' 'protocol 8 8.dll' 'preference static 9' 'preference static 4' \
        'route 10.7.0.0 mask 255.255.0.0 via 10.0.1.2 metric 5' 'route 10.7.0.0/16 via 192.168.0.2 preference 200' \
        'route 10.8.0.0/16 dev eth1 protocol static-non-dod' 'route 10.9.0.0/16 blackhole' \
        'route default via 172.16.0.2' >config
    start_host --config config
    must_contain host.log 'the route to 0.0.0.0/0 waits for an interface that reaches 172.16.0.2'
    table_has 4 '^2 ' '2 127.0.0.0/8 via 127.0.0.1 if 1 metric 1 preference 1 views 1 flags 80' \
        '2 10.0.1.0/24 via 10.0.1.1 if 20 metric 1 preference 1 views 3 flags 10' \
        '2 10.0.1.1/32 via 10.0.1.1 if 20 metric 1 preference 1 views 1 flags 40' \
        '2 10.255.255.255/32 via 10.0.1.1 if 20 metric 1 preference 1 views 1 flags 4000' \
        '2 192.168.0.0/24 via 192.168.0.1 if 30 metric 1 preference 1 views 3 flags 10' \
        '2 192.168.0.1/32 via 192.168.0.1 if 30 metric 1 preference 1 views 1 flags 40' \
        '2 224.0.0.0/4 via '{'10.0.1.1 if 20','192.168.0.1 if 30'}' metric 1 preference 1 views 1 flags 100' \
        '2 255.255.255.255/32 via '{'10.0.1.1 if 20','192.168.0.1 if 30'}' metric 1 preference 1 views 1 flags 400'

    local steady=('10006 10.7.0.0/16 via 10.0.1.2 if 20 metric 5 preference 4 views 3 flags 20'
        '10006 10.9.0.0/16 via 127.0.0.1 if 1 metric 1 preference 4 views 3 flags 2')
    local on_eth1=('10006 10.7.0.0/16 via 192.168.0.2 if 30 metric 1 preference 200 views 3 flags 20'
        '10007 10.8.0.0/16 via 0.0.0.0 if 30 metric 1 preference 5 views 3 flags 10')
    table_has 4 ^1000 "${steady[@]}" "${on_eth1[@]}"
    ip link set eth1 down
    wait_until table_has 4 '^1000|if 30' "${steady[@]}"
    ip link set eth1 up
    ip address add 172.16.0.1/12 dev eth0
    wait_until table_has 4 ^1000 "${steady[@]}" "${on_eth1[@]}" \
        '10006 0.0.0.0/0 via 172.16.0.2 if 20 metric 1 preference 4 views 3 flags 20'
    stop_host
}

# A tunnel is the nearest thing to a PPP link. It has a carrier while a process holds it open.
test_a_point_to_point_link_has_a_far_end() {
    ([[ -c /dev/net/tun ]] && : <>/dev/net/tun) || skip "it takes /dev/net/tun"
    ip tuntap add tun0 mode tun
    perl -e 'open my $tun, "+<", "/dev/net/tun" or die; ioctl $tun, 0x400454ca, my $request = pack "Z16 s x22", "tun0", 0x1001 or die; sleep' &
    ip address add 10.4.0.1 peer 10.4.0.2 dev tun0
    ip link set tun0 up
    prepare_recorders 8
    printf '%s\n' 'protocol 8 8.dll' 'interface tun0' 'route 10.7.0.0/16 via 10.4.0.2' >config
    start_host --config config
    wait_until grep -F 'active 10.4.0.1/255.255.255.255 to 10.4.0.2' calls.log
    tell 8 'routes 4'
    must_contain routes '2 10.4.0.2/32 via 10.4.0.1 if'
    must_contain routes '10006 10.7.0.0/16 via 10.4.0.2 if'
    stop_host
}

test_an_address_with_a_peer_gives_any_link_a_far_end() {
    add_link eth1 30 peer
    ip address add 10.4.0.1 peer 10.4.0.2/32 dev eth1
    prepare_recorders 8
    printf '%s\n' 'protocol 8 8.dll' 'interface *' 'route 10.7.0.0/16 via 10.4.0.2' >config
    start_host --config config
    must_contain calls.log '8 Addresses 30 active 10.4.0.1/255.255.255.255 to 10.4.0.2'
    table_has 4 ' 10[.](4.0.2|7.0.0)/' '2 10.4.0.2/32 via 10.4.0.1 if 30 metric 1 preference 1 views 3 flags 10' \
        '10006 10.7.0.0/16 via 10.4.0.2 if 30 metric 1 preference 3 views 3 flags 20'
    ip -batch - <<<$'address flush dev eth1\naddress add 10.4.0.1 peer 10.4.0.3/32 dev eth1'
    wait_until grep -x '8 Addresses 30 active 10.4.0.1/255.255.255.255 to 10.4.0.3' calls.log

    # A host route is not a peer, but a second address may have one.
    : >calls.log
    ip route add 10.5.0.9 dev eth0
    ip address add 10.5.0.1/32 dev eth0
    expect_calls '8 Addresses 20 active 10.0.1.1/255.255.255.0 10.5.0.1/255.255.255.255'
    ip address add 10.6.0.1 peer 10.6.0.2/32 dev eth0
    wait_until grep '^8 Addresses 20 .* to 10.6.0.2$' calls.log
    stop_host
}

test_a_link_whose_name_reads_as_an_escape_can_be_named_as_it_is() {
    prepare_recorders 8
    add_link 'br\x2d0' 30 peer 10.0.3.1/24
    printf '%s\n' 'protocol 8 8.dll' 'route 10.9.0.0/16 dev br\x2d0' >config
    start_host --config config
    tell 8 'routes 4'
    grep '^10006 10\.9\.0\.0/16 .*if 30 ' routes
    stop_host
}
