# shellcheck shell=bash
# route.exe, without its stored routes.

test_route_print_has_windows_layout_and_needs_no_run() {
    prepare_commands
    ip route add 2001:db8:1234:5678:9abc::/80 via fd00:2::2 metric 7
    ip route add 192.168.100.128/25 via 10.0.2.2 metric 4000000000
    exits 0 route print
    not grep -qv $'\r$' out
    # The link-local rows come when the kernel pleases.
    grep -v ' 256 fe80:' out | must_equal - "$RULE" 'Interface List' \
        '  1...........................lo' \
        ' 20...02 00 00 00 00 14 ......eth0' \
        ' 30...02 00 00 00 00 1e ......eth1' \
        "$RULE" '' 'IPv4 Route Table' "$RULE" 'Active Routes:' \
        'Network Destination        Netmask          Gateway       Interface  Metric' \
        '          0.0.0.0          0.0.0.0         10.0.1.2         10.0.1.1    100' \
        '         10.0.1.0    255.255.255.0         On-link          10.0.1.1     25' \
        '         10.0.1.1  255.255.255.255         On-link          10.0.1.1    256' \
        '       10.0.1.255  255.255.255.255         On-link          10.0.1.1    256' \
        '         10.0.2.0    255.255.255.0         On-link          10.0.2.1     25' \
        '         10.0.2.1  255.255.255.255         On-link          10.0.2.1    256' \
        '       10.0.2.255  255.255.255.255         On-link          10.0.2.1    256' \
        '        127.0.0.0        255.0.0.0         On-link         127.0.0.1    256' \
        '        127.0.0.1  255.255.255.255         On-link         127.0.0.1    256' \
        '  127.255.255.255  255.255.255.255         On-link         127.0.0.1    256' \
        '  192.168.100.128  255.255.255.128         10.0.2.2         10.0.2.1 4000000000' \
        '        224.0.0.0        240.0.0.0         On-link         127.0.0.1    256' \
        '        224.0.0.0        240.0.0.0         On-link          10.0.1.1    256' \
        '        224.0.0.0        240.0.0.0         On-link          10.0.2.1    256' \
        '  255.255.255.255  255.255.255.255         On-link         127.0.0.1    256' \
        '  255.255.255.255  255.255.255.255         On-link          10.0.1.1    256' \
        '  255.255.255.255  255.255.255.255         On-link          10.0.2.1    256' \
        "$RULE" 'Persistent Routes:' '  None' '' 'IPv6 Route Table' "$RULE" 'Active Routes:' \
        ' If Metric Network Destination      Gateway' \
        ' 20    200 ::/0                     fe80::2' \
        '  1    256 ::1/128                  On-link' \
        ' 30     28 2001:db8:1234:5678:9abc::/80' \
        '                                    fd00:2::2' \
        ' 20    256 fd00:1::/64              On-link' \
        ' 20    256 fd00:1::1/128            On-link' \
        ' 30    256 fd00:2::/64              On-link' \
        ' 30    256 fd00:2::1/128            On-link' \
        '  1    256 ff00::/8                 On-link' \
        ' 20    256 ff00::/8                 On-link' \
        ' 30    256 ff00::/8                 On-link' \
        "$RULE" 'Persistent Routes:' '  None'

    exits 0 route PRINT '10.0.?.*' /4
    tail -n +11 out | must_equal - \
        'Network Destination        Netmask          Gateway       Interface  Metric' \
        '         10.0.1.0    255.255.255.0         On-link          10.0.1.1     25' \
        '         10.0.1.1  255.255.255.255         On-link          10.0.1.1    256' \
        '       10.0.1.255  255.255.255.255         On-link          10.0.1.1    256' \
        '         10.0.2.0    255.255.255.0         On-link          10.0.2.1     25' \
        '         10.0.2.1  255.255.255.255         On-link          10.0.2.1    256' \
        '       10.0.2.255  255.255.255.255         On-link          10.0.2.1    256' \
        "$RULE" 'Persistent Routes:' '  None'
    exits 0 route print 10.9.9.9
    grep -A1 --no-group-separator Active out | must_equal - 'Active Routes:' '  None' 'Active Routes:' '  None'

    route_says 1 'The requested operation requires elevation.' -p add 10.9.0.0/16 10.0.1.2
    route_says 1 'The requested operation requires elevation.' delete 10.9.0.0
    netsh_fails 'The requested operation requires elevation.' interface ipv4 add route 10.9.0.0/16 eth0
    stored_are
}

# Its rows start three lines after the third rule, and end at the next.
rows_as_jackpal_reads_them() {
    tr -d '\r' <out | awk '/^=======/ { if (++rules == 3) first = NR + 3 } rules == 3 && NR >= first'
}

test_jackpal_gateway_and_chnroutes_find_the_default_gateway() {
    prepare_commands
    ip route add default via 10.0.2.2 metric 300
    ip route append default via 10.0.1.3 metric 300
    serve
    route_ok add 0.0.0.0 mask 128.0.0.0 10.0.2.2
    exits 0 route print 0.0.0.0
    rows_as_jackpal_reads_them | awk '{ print $2, $3, $4, $5 }' | must_equal - \
        '0.0.0.0 10.0.1.2 10.0.1.1 100' '0.0.0.0 10.0.2.2 10.0.2.1 300' '0.0.0.0 10.0.1.3 10.0.1.1 300' \
        '128.0.0.0 10.0.2.2 10.0.2.1 1'
    exits 0 route print -6 ::/0
    rows_as_jackpal_reads_them | awk '{ print $1, $4 }' | must_equal - '20 fe80::2'

    # chnroutes filters with a regular expression, which Wine's findstr lacks.
    exits 0 route print
    grep '\<0.0.0.0\>' out >filtered.txt
    printf '%s\r\n' '@echo off' 'for /F "tokens=3" %%g in (filtered.txt) do if not defined gw set gw=%%g' \
        'route add 1.0.1.0 mask 255.255.255.0 %gw% metric 5' >up.bat
    wine cmd /c up.bat
    routes_are '0.0.0.0/1 via 10.0.2.2 dev eth1 metric 1' '1.0.1.0/24 via 10.0.1.2 dev eth0 metric 5'
}

test_openvpn_runs_both_programs_with_an_environment_built_from_nothing() {
    local launch=(wine "$BUILD/$ARCH/bare-launch.exe")
    prepare_commands
    serve
    "${launch[@]}" route.exe 'ADD 198.51.100.7 MASK 255.255.255.255 10.0.1.2'
    "${launch[@]}" route.exe 'ADD 128.0.0.0 MASK 128.0.0.0 10.0.2.2 METRIC 3 IF 30'
    "${launch[@]}" netsh.exe 'interface ipv6 add route 2000::/4 30 fe80::8 store=active'
    "${launch[@]}" netsh.exe 'interface ipv6 add route fd00:9::/64 interface=30 store=active'
    routes_are '198.51.100.7 via 10.0.1.2 dev eth0 metric 1' '128.0.0.0/1 via 10.0.2.2 dev eth1 metric 3' \
        '2000::/4 via fe80::8 dev eth1 metric 256' 'fd00:9::/64 dev eth1 metric 256'
    stored_are
    "${launch[@]}" route.exe 'DELETE 198.51.100.7 MASK 255.255.255.255 10.0.1.2'
    "${launch[@]}" route.exe 'DELETE 128.0.0.0 MASK 128.0.0.0 10.0.2.2'
    "${launch[@]}" netsh.exe 'interface ipv6 delete route 2000::/4 30 fe80::8 store=active'
    "${launch[@]}" netsh.exe 'interface ipv6 delete route fd00:9::/64 interface=30 store=active'
    routes_are
}

test_route_adds_changes_and_deletes_in_every_spelling() {
    prepare_commands
    serve
    route_ok Add 10.9.0.0/16 10.0.2.2 Metric 9999 -4
    route_ok add 10.9.0.0 mask 255.255.255.0 0.0.0.0 if 0x14
    route_ok add 10.8.0.0 mask 255.255.0.0 10.0.2.1
    route_ok -6 add 2001:db8::/32 fe80::9%30
    routes_are '10.9.0.0/16 via 10.0.2.2 dev eth1 metric 9999' '10.9.0.0/24 dev eth0 metric 1' \
        '10.8.0.0/16 dev eth1 metric 1' '2001:db8::/32 via fe80::9 dev eth1 metric 1'

    route_ok change 10.9.0.0 mask 255.255.0.0 10.0.2.2 metric 4
    route_ok change 10.9.0.0 mask 255.255.0.0 10.0.1.7
    route_ok change 2001:db8::/32 fe80::7
    route_ok delete 10.8.0.0 mask 255.255.0.0 10.0.2.1
    routes_are '10.9.0.0/16 via 10.0.1.7 dev eth0 metric 4' '10.9.0.0/24 dev eth0 metric 1' \
        '2001:db8::/32 via fe80::7 dev eth1 metric 1'

    route_ok delete 10.9.0.0
    route_ok delete '2001:DB8*'
    routes_are
}

test_route_fails_with_windows_sentences() {
    local failed='The route addition failed:' incorrect='The parameter is incorrect.'
    prepare_commands
    serve
    route_ok add 10.9.0.0/16 10.0.1.2
    route_says 0 "$failed The object already exists." add 10.9.0.0/16 10.0.1.2
    route_says 0 'The route deletion failed: Element not found.' delete 10.9.0.0/16 10.0.1.3
    route_says 1 'The route change failed: Element not found.' change 10.8.0.0/16 10.0.1.3
    route_says 1 "$failed The specified mask parameter is invalid. (Destination & Mask) != Destination." \
        add 10.9.0.1 mask 255.255.0.0 10.0.1.2
    route_says 1 "$failed $incorrect" add 10.0.0.0 mask 255.0.255.0 10.0.1.2
    route_says 1 "$failed $incorrect" add 10.7.0.0/16 10.0.1.2 metric 10000
    must_contain err 'from 1 to 9999'
    route_says 1 "$failed $incorrect" add 10.7.0.0/16
    route_says 1 "$failed $incorrect" add 2001:db8::/32 fe80::2
    must_contain err 'IF NUMBER'
    route_says 1 "$failed Element not found." add 10.7.0.0/16 10.0.1.2 if 99
    route_says 1 "route: '?[2J' is not print, add, change or delete" $'\e[2J'
    route_says 1 'The route deletion failed: Access is denied.' delete 0.0.0.0
    route_says 1 'The route change failed: Access is denied.' change 0.0.0.0 mask 0.0.0.0 10.0.2.2
    routes_are '10.9.0.0/16 via 10.0.1.2 dev eth0 metric 1'

    exits 0 route '/?'
    must_contain out 'route [-f] [-p]'
    WINEDLLOVERRIDES=iphlpapi=b exits 1 route add 10.7.0.0/16 10.0.1.2
    must_contain err 'rtm-install --ip-helper'
}

test_route_f_and_wildcards_take_only_the_routes_of_the_run() {
    local prefix
    prepare_commands
    ip route add 10.5.0.0/16 via 10.0.1.2
    serve
    for prefix in 10.9.0.0/16 11.0.0.0/8 11.1.1.1 224.1.0.0/16; do
        route_ok add $prefix 10.0.1.2
    done
    route_ok delete '10.*'
    route_says 1 'The route deletion failed: Access is denied.' delete '10.*'
    must_contain run.log 10.5.0.0/16
    route_says 1 'The route deletion failed: Access is denied.' delete 224.0.0.0
    not grep 224.0.0.0 run.log
    route_says 0 'The route deletion failed: Element not found.' delete '13.*'
    route_ok -f add 12.0.0.0/8 10.0.2.2
    routes_are '11.1.1.1 via 10.0.1.2 dev eth0 metric 1' '224.1.0.0/16 via 10.0.1.2 dev eth0 metric 1' \
        '12.0.0.0/8 via 10.0.2.2 dev eth1 metric 1'
    exits 0 route print '10.*'
    awk '$1 ~ /^10\./ { print $1 }' out | must_equal - 10.0.{1,2}.{0,1,255} 10.5.0.0

    route_ok add 10.5.0.0/16 10.0.2.2
    route_ok delete 10.5.0.0/16
    kernel_has 10.5.0.0/16 'via 10.0.1.2 dev eth0'
    kernel_sends eth0 192.0.2.1
}

test_route_deletes_the_machines_default_routes_if_the_run_allows_it() {
    prepare_commands
    serve --allow default-routes
    route_ok delete 0.0.0.0
    must_fail ip route get 192.0.2.1
    route_ok add 0.0.0.0 mask 0.0.0.0 10.0.2.2
    kernel_sends eth1 192.0.2.1
    route_ok -6 -f
    must_fail ip route get 2001:db8::1
    end_run
    kernel_sends eth0 192.0.2.1
    kernel_sends eth0 2001:db8::1
}

test_route_finds_a_gateways_link_by_subnets_and_on_link_rows_and_not_by_a_lookup() {
    prepare_commands
    ip route add default via 10.0.1.2 table 7
    ip rule add to 10.0.2.0/24 table 7
    serve
    route_says 1 'The route addition failed: The parameter is incorrect.' add 10.9.0.0/16 10.0.3.2
    must_contain err "10.0.3.2 is on no interface's subnet"
    route_ok add 10.9.0.0/16 10.0.2.2
    route_says 1 'The route change failed: The parameter is incorrect.' change 10.9.0.0/16 10.0.3.2
    route_ok add 10.0.3.0/24 0.0.0.0 if 30
    route_ok add 10.8.0.0/16 10.0.3.2
    route_ok add 10.7.0.0/16 10.0.4.2 if 20
    kernel_sends eth1 10.9.0.1
    kernel_sends eth1 10.8.0.1
    kernel_sends eth0 10.7.0.1
}
