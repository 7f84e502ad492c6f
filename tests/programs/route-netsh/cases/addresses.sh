# shellcheck shell=bash
# netsh.exe's addresses, name servers and interfaces, on the machine's links.

# addresses_are -4|-6 LINK ADDRESS/LENGTH...
addresses_are() {
    ip -o "$1" address show dev "$2" scope global | awk '{ print $4 }' | must_equal_in_any_order - "${@:3}"
}

test_netsh_adds_and_deletes_addresses_and_gateways() {
    prepare_commands
    add_link eth2 40 peer
    serve --allow addresses
    netsh_does 0 'int ip set address eth2 static 10.0.3.1 255.255.255.0 10.0.3.2 1' \
        'int ip add addr name=eth2 addr=172.16.0.1' 'i i a a 40 192.168.7.1/28 unicast 192.168.7.2' \
        'int ipv6 add address eth2 2001:db8::1' 'int ipv6 set address interface=40 2001:db8:1::1/112 store=active'
    must_equal out '' '' '' '' ''
    must_equal err
    addresses_are -4 eth2 10.0.3.1/24 172.16.0.1/16 192.168.7.1/28
    addresses_are -6 eth2 2001:db8::1/64 2001:db8:1::1/112
    ip route get 192.0.2.1 | must_contain - 'via 10.0.3.2 dev eth2 src 10.0.3.1'

    netsh_does 0 'int ip set address eth2 static 10.0.4.1/24 10.0.4.2 2' 'int ipv6 del address eth2 2001:db8::1' \
        'int ipv6 set address eth2 2001:db8:1::1 preferredlifetime=0' 'int ip show addresses eth2' \
        'int ipv6 show addresses eth2'
    addresses_are -4 eth2 10.0.4.1/24
    addresses_are -6 eth2 2001:db8:1::1/112
    ip route get 192.0.2.1 | must_contain - 'via 10.0.4.2 dev eth2 src 10.0.4.1'
    grep Gateway out | must_equal - '    Default Gateway:                      10.0.4.2' \
        '    Gateway Metric:                       2'
    must_contain out 'Manual     Deprecated    infinite         0s 2001:db8:1::1'

    netsh_does 0 'int ip delete address eth2 10.0.4.1 all' 'int ip delete address eth2 10.0.4.1'
    addresses_are -4 eth2
    routes_are
    stored_are
}

test_an_address_is_added_beside_the_machines_lease_without_a_complaint() {
    prepare_commands
    ip address change 10.0.1.1/24 dev eth0 valid_lft 86400 preferred_lft 86400
    serve --allow addresses
    netsh_does 0 'int ip add address eth0 10.0.5.1/24' 'int ip show addresses eth0'
    grep -q 'DHCP enabled: *Yes' out
    addresses_are -4 eth0 10.0.1.1/24 10.0.5.1/24
    not grep 'may not' run.log
}

test_a_netsh_command_that_fails_changes_nothing() {
    local denied='Access is denied.' invalid='The parameter is incorrect.'
    prepare_commands
    serve --allow addresses
    netsh_does 1 'int ip add address eth0 10.0.5.1/24 gateway=10.0.5.2 gwmetric=1' \
        'int ip set address eth0 static 10.0.6.1/24' 'int ip set address eth0 static 10.0.1.1/24 10.0.1.3' \
        'int ip delete address eth0 10.0.1.1 10.0.5.2' 'int ip add address eth0 10.0.1.1/25' \
        'int ip add address eth0 10.0.7.1 255.0.255.0' 'int ip set address eth0 dhcp 10.0.7.1' \
        'int ip add address eth0 224.0.0.1' 'int ip add address eth0 10.0.7.1/24 anycast' \
        'int ip set dns eth0 static 10.0.1.53' 'int ip add dns eth0 ::1' \
        'int set interface eth0 disabled' 'int set interface eth0 newname=WAN' 'int ip set address eth9 dhcp'
    must_equal out '' "$denied" "$denied" "$denied" 'The object already exists.' "$invalid" "$invalid" "$invalid" \
        'error 50: Request not supported' "$denied" "$invalid" "$denied" "$denied" 'Element not found.'
    not grep undone err
    addresses_are -4 eth0 10.0.1.1/24 10.0.5.1/24
    ip route get 192.0.2.1 | must_contain - 'via 10.0.5.2 dev eth0'
    ip route | not grep 10.0.1.3
}

test_a_netsh_command_whose_end_state_holds_needs_no_run() {
    prepare_commands
    netsh_does 0 'int ip set address eth0 static 10.0.1.1 255.255.255.0 10.0.1.2' 'int ip set address eth0 static 10.0.1.1/24' \
        'int ip add address eth1 10.0.2.1/24' 'int ipv6 set address eth1 fd00:2::1' 'int set interface eth0 enabled connected' \
        'int ip set dnsservers name=20 source=static address=none validate=no register=both' \
        'int ipv6 delete dns eth0 all' 'int ip set wins eth0 dhcp' 'int ip delete arpcache' \
        'int ipv6 delete neighbors eth0' 'int ip delete destinationcache' 'int ip set interface eth0 mtu=1500'
    must_equal out '' '' '' '' '' '' '' '' Ok. Ok. Ok. Ok.
    netsh_fails 'The requested operation requires elevation.' int ip add address eth0 10.0.5.1/24

    serve
    ip neighbour add 10.0.1.7 dev eth0 lladdr 02:00:00:00:00:07 nud stale
    netsh_does 1 'int ip add address eth0 10.0.5.1/24' 'int ip delete arpcache eth0'
    must_equal out 'Access is denied.' Ok.
    must_contain err '--allow addresses'
    ip neighbour show nud stale | not grep 10.0.1.7
}

test_netsh_keeps_a_list_of_servers_in_order() {
    local more=('int ip add wins eth0 10.0.9.'{1..6})
    prepare_commands
    serve
    netsh_does 1 'int ip add wins in=1 name=eth0 a=10.0.1.9' 'int ip set wins eth0 static 10.0.1.1' 'int ip add wins in=eth0 10.0.1.2' \
        'int ip add wins eth0 10.0.1.3 in=1' 'int ip add wins eth0 10.0.1.4 2' 'int ip add wins eth0 10.0.1.3' \
        'int ip del wins eth0 10.0.1.1' 'int ip show wins eth0' "${more[@]}" 'int ip del wins eth0 all' 'int ip show wins eth0'
    tr -d '\r' <out | grep . | must_equal - 'Configuration for interface "eth0"' \
        '    Statically Configured WINS Servers:   10.0.1.3' \
        '                                          10.0.1.4' \
        '                                          10.0.1.2' \
        'The parameter is incorrect.' 'Configuration for interface "eth0"' \
        '    Statically Configured WINS Servers:   None'
    must_contain err 'script.txt:14: a list has at most 8 servers'
}

test_netsh_takes_every_option_of_an_interface_and_shows_them() {
    prepare_commands
    serve
    netsh_does 0 'int ipv6 set interface eth1 enabled enabled 1500 48 disabled 20000 500 3 dhcp enabled enabled enabled enabled enabled 60 enabled 64 active disabled disabled ect0 disabled enabled 7' \
        'int ip set interface name=eth1 siteprefixlength=8 dad=2 metric=9' 'int ipv6 show interfaces eth1'
    grep -Ev '^(IfLuid|Forwarding)' out | must_equal - Ok. Ok. '' 'Interface eth1 Parameters' \
        ---------------------------------------------- \
        'IfIndex                            : 30' \
        'State                              : connected' \
        'Metric                             : 7' \
        'Link MTU                           : 1500 bytes' \
        'Reachable Time                     : 30000 ms' \
        'Base Reachable Time                : 20000 ms' \
        'Retransmission Interval            : 500 ms' \
        'DAD Transmits                      : 3' \
        'Site Prefix Length                 : 48' \
        'Site Id                            : 1' \
        'Advertising                        : enabled' \
        'Neighbor Discovery                 : enabled' \
        'Neighbor Unreachability Detection  : disabled' \
        'Router Discovery                   : dhcp' \
        'Managed Address Configuration      : enabled' \
        'Other Stateful Configuration       : enabled' \
        'Weak Host Sends                    : enabled' \
        'Weak Host Receives                 : enabled' \
        'Use Automatic Metric               : disabled' \
        'Ignore Default Routes              : enabled' \
        'Advertise Default Route            : enabled' ''
    grep -q '^IfLuid  *: ethernet_' out
}

test_netsh_shows_links_in_windows_layouts_however_the_script_was_saved() {
    local lines=('i i sh con "eth0"' 'int show interface' 'int show interface name = eth1' 'int ip show subinterfaces eth1')
    prepare_commands
    ip link set eth1 down
    netsh_does 0 "${lines[@]}"
    cp out clean
    # The name servers are those of whatever machine runs the test.
    sed -E '/DNS [Ss]ervers/d; /^ {42}/d; s/^(  1500 {16}5) .{21}/\1/' out | must_equal - '' \
        'Configuration for interface "eth0"' \
        '    DHCP enabled:                         No' \
        '    IP Address:                           10.0.1.1' \
        '    Subnet Prefix:                        10.0.1.0/24 (mask 255.255.255.0)' \
        '    Default Gateway:                      10.0.1.2' \
        '    Gateway Metric:                       100' \
        '    InterfaceMetric:                      0' \
        '    Register with which suffix:           Primary only' \
        '    Statically Configured WINS Servers:   None' '' '' \
        'Admin State    State          Type             Interface Name' \
        ------------------------------------------------------------------------- \
        'Enabled        Connected      Dedicated        eth0' \
        'Disabled       Disconnected   Dedicated        eth1' '' '' eth1 \
        '   Type:                 Dedicated' \
        '   Administrative state: Disabled' \
        '   Connect state:        Disconnected' '' '' \
        '   MTU  MediaSenseState   Bytes In  Bytes Out  Interface' \
        '------  ---------------  ---------  ---------  -------------' \
        '  1500                5  eth1' ''

    { printf '\xFF\xFE' && printf '\t%s \r\n\r\n' "${lines[@]^^}" | iconv -t UTF-16LE; } >saved.txt
    exits 0 netsh -f saved.txt
    cmp out clean
}

test_a_link_that_is_remade_or_renamed_is_found_by_its_name() {
    prepare_commands
    serve
    netsh_ok int ip add route 10.7.0.0/16 eth1 store=active
    ip link delete eth1
    add_link eth1 31 peer 10.0.3.1/24
    netsh_ok int ip add route 10.8.0.0/16 eth1 10.0.3.2 store=active
    exits 0 route print 10.8.0.0
    grep -q '10.0.3.2  *10.0.3.1 ' out

    ip link set eth1 down
    ip link set eth1 name old up
    ip link add eth1 index 32 up type veth peer name other netns peer
    on peer ip link set other up
    netsh_does 0 'int ip add route 10.5.0.0/16 eth1 store=active' 'int ip add route 10.6.0.0/16 old store=active'
    wait_until kernel_sends eth1 10.5.0.1
    kernel_sends old 10.6.0.1
}
