# shellcheck shell=bash
# Persistent routes.

test_stored_routes_are_listed_changed_and_deleted_by_both_programs() {
    local forever=0,0,4294967295,4294967295
    prepare_commands
    serve
    route_ok -p add 10.9.0.0 mask 255.255.0.0 10.0.1.2 metric 20 if 20
    route_says 0 'The route addition failed: The object already exists.' -p add 10.9.0.0/16 10.0.1.2
    route_ok add 10.8.0.0/16 10.0.2.2
    route_ok add 10.8.0.0/16 10.0.2.2 -p
    route_ok /P add 10.7.0.0/16 0.0.0.0 if 30
    netsh_ok int ipv6 add route 2001:db8::/32 eth1 fe80::9 metric=3
    stored_are 'PersistentRoutes: 10.9.0.0,255.255.0.0,10.0.1.2,20 =' 'PersistentRoutes: 10.8.0.0,255.255.0.0,10.0.2.2,1 =' \
        "PersistentInterfaceRoutes\\10.7.0.0/16: 0.0.0.0,eth1 = 1,$forever" \
        "PersistentInterfaceRoutes\\2001:db8::/32: fe80::9,eth1 = 3,$forever"
    exits 0 route print
    sed -n '/^Persistent/,/^===/p' out | must_equal - 'Persistent Routes:' \
        '  Network Address          Netmask  Gateway Address  Metric' \
        '         10.7.0.0      255.255.0.0         On-link        1' \
        '         10.8.0.0      255.255.0.0         10.0.2.2       1' \
        '         10.9.0.0      255.255.0.0         10.0.1.2      20' \
        "$RULE" 'Persistent Routes:' ' If Metric Network Destination      Gateway' \
        ' 30      3 2001:db8::/32            fe80::9' "$RULE"
    route_ok change 10.9.0.0/16 10.0.2.9 metric 6
    netsh_ok int ip delete route 10.8.0.0/16 eth1
    netsh_ok int ipv6 delete route 2001:db8::/32 eth1 store=active
    routes_are '10.9.0.0/16 via 10.0.2.9 dev eth1 metric 6' '10.7.0.0/16 dev eth1 metric 1'
    end_run

    serve
    routes_are
    route_ok change 10.9.0.0/16 metric 8
    netsh_ok int ipv6 set route 2001:db8::/32 eth1 metric=4
    route_ok delete 10.7.0.0
    routes_are
    stored_are 'PersistentRoutes: 10.9.0.0,255.255.0.0,10.0.2.9,8 =' \
        "PersistentInterfaceRoutes\\2001:db8::/32: fe80::9,eth1 = 4,$forever"
    exits 0 netsh int ip show route store=persistent
    grep Manual out | must_equal - 'No       Manual    8    10.9.0.0/16                30  10.0.2.9'
    ip link delete eth1
    netsh_ok int ipv6 delete route 2001:db8::/32 eth1
    route_ok delete '*'
    stored_are
}

test_a_run_of_the_whole_prefix_adds_the_stored_routes_and_logs_each() {
    prepare_commands
    serve --all
    route_ok -p add 10.9.0.0/16 10.0.1.2 metric 20
    netsh_ok int ipv6 add route 2001:db8::/32 eth0 fe80::9
    netsh_ok int ip add route 10.8.0.0/16 eth1
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.7.0.0,255.255.0.0,10.0.1.3,-1 /f
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.6.0.1,255.255.0.0,10.0.1.3,1 /f
    exits 0 route print
    must_equal err
    end_run
    routes_are

    ip link delete eth1
    serve --all
    routes_are '10.9.0.0/16 via 10.0.1.2 dev eth0 metric 20' '10.7.0.0/16 via 10.0.1.3 dev eth0 metric 256' \
        '2001:db8::/32 via fe80::9 dev eth0 metric 256'
    grep -i persistent run.log | must_equal - \
        "rtm-run: the value '10.6.0.1,255.255.0.0,10.0.1.3,1' of $TCPIP\\PersistentRoutes is not a route" \
        'rtm-run: cannot yet add the persistent route 10.8.0.0/16 dev eth1 metric 256: there is no such interface' \
        'rtm-run: added the persistent route 2001:db8::/32 via fe80::9 dev eth0 metric 256' \
        'rtm-run: added the persistent route 10.7.0.0/16 via 10.0.1.3 dev eth0' \
        'rtm-run: added the persistent route 10.9.0.0/16 via 10.0.1.2 dev eth0 metric 20'
    end_run

    WINEDLLOVERRIDES=iphlpapi=b serve --all
    routes_are
    must_contain run.log "cannot add the persistent route 10.9.0.0/16 via 10.0.1.2 metric 20: the iphlpapi.dll in use is Wine's"
}

# The values are as 0.3.0 wrote them.
test_a_stored_route_waits_for_its_link_or_its_gateways_subnet_and_comes_back_with_it() {
    local named='10.8.0.0/16 dev eth2 metric 7' behind='10.6.0.0/16 via 10.0.4.2 dev eth1 metric 1 onlink'
    prepare_commands
    wine reg add "$TCPIP\\PersistentInterfaceRoutes\\10.8.0.0/16" /v 0.0.0.0,eth2 /d 7,0,0,4294967295,4294967295 /f
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.9.0.0,255.255.0.0,10.0.3.2,20 /f
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.6.0.0,255.255.0.0,10.0.4.2,1 /f
    serve --all
    routes_are
    must_contain run.log "cannot yet add the persistent route 10.9.0.0/16 via 10.0.3.2 metric 20: its gateway is on no"
    add_link eth2 40 peer 10.0.3.1/24
    await_routes "$named" '10.9.0.0/16 via 10.0.3.2 dev eth2 metric 20'
    ip link delete eth2
    add_link eth2 40 peer 10.0.3.1/24
    await_routes "$named" '10.9.0.0/16 via 10.0.3.2 dev eth2 metric 20'

    netsh_ok int ip delete route 10.8.0.0/16 eth2 store=active
    ip address replace 10.0.5.1/24 dev eth2
    ip address delete 10.0.3.1/24 dev eth2
    await_routes
    ip address add 10.0.3.1/24 dev eth0
    await_routes '10.9.0.0/16 via 10.0.3.2 dev eth0 metric 20'
    ip route add 10.0.4.0/24 dev eth1
    await_routes '10.9.0.0/16 via 10.0.3.2 dev eth0 metric 20' "$behind"
    grep -c 'cannot.*10.6.0.0/16' run.log | must_equal - 1

    # A route that is stored now is followed too. The keeper's line shows that it has read both.
    wine route.exe -p add 10.5.0.0 mask 255.255.0.0 10.0.5.2
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.4.0.0,255.255.0.0,10.0.9.2,1 /f
    await_line run.log 'cannot yet add the persistent route 10.4.0.0/16'
    ip route show 10.5.0.0/16 | grep 'dev eth2'
    ip address replace 10.0.6.1/24 dev eth2
    ip address delete 10.0.5.1/24 dev eth2
    await_routes '10.9.0.0/16 via 10.0.3.2 dev eth0 metric 20' "$behind"
}

test_a_route_that_is_stored_during_the_run_comes_back_with_its_link_and_survives_a_restart() {
    local route='10.8.0.0/16 via 10.0.2.2 dev eth1 metric 256'
    prepare_commands
    serve --all --keep 60
    netsh_ok int ip add route 10.8.0.0/16 eth1 10.0.2.2
    ip link delete eth1
    await_line run.log 'cannot yet add the persistent route 10.8.0.0/16'
    add_link eth1 31 peer 10.0.2.1/24
    await_routes "$route"
    end_run

    serve --all --keep 60
    routes_are "$route"
    grep persistent run.log | must_equal - "rtm-run: already has the persistent route $route"
}

test_a_dry_run_neither_stores_nor_erases_a_route() {
    prepare_commands
    wine reg add "$TCPIP\\PersistentRoutes" /v 10.9.0.0,255.255.0.0,10.0.1.2,20 /f
    printf '%s\r\n' '@echo off' 'route -p add 10.8.0.0/16 10.0.1.2' 'netsh int ip add route 10.7.0.0/16 eth1' \
        'route change 10.9.0.0/16 metric 8' 'route delete 10.9.0.0' >script.bat
    "$BUILD/native/rtm-run" --dry-run cmd /c script.bat >out
    grep -ci '^ *ok' out | must_equal - 4
    stored_are 'PersistentRoutes: 10.9.0.0,255.255.0.0,10.0.1.2,20 ='
}
