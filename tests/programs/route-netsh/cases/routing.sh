# shellcheck shell=bash
# netsh.exe's `routing ip` context, with rtmhost.

start_router() {
    "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" >router.log 2>&1 &
    ROUTER=$!
    wait_until exits 0 netsh routing ip show rtmroutes
}

stop_router() {
    wine "$BUILD/$ARCH/rtmhost.exe" --stop
    wait "$ROUTER"
}

test_routing_ip_edits_what_rtmhost_stores_and_tells_the_one_that_runs() {
    local lab=(dest=10.9.0.0 mask=255.255.0.0) via='10.9.0.0/16 via'
    prepare_commands
    cp "$BUILD/$ARCH/mprapi.dll" .
    netsh_ok routing ip add persistentroute "${lab[@]}" name=eth0 nhop=10.0.1.2 proto=NONDOD metric=5 view=both colour=red
    must_contain err "'colour=red' is skipped"
    netsh_fails 'The object already exists.' routing ip add persistentroute "${lab[@]}" eth0 10.0.1.2
    netsh_fails 'Element not found.' routing ip add persistentroute "${lab[@]}" eth7 10.0.1.2
    exits 1 netsh routing ip add rtmroute "${lab[@]}" eth1 10.0.2.2
    must_contain err 'no rtmhost runs'

    start_router
    await_routes "$via 10.0.1.2 dev eth0"
    netsh_ok routing ip add rtmroute 10.8.0.0 255.255.0.0 30 10.0.2.2
    netsh_ok routing ip add persistentroute 10.9.0.0 255.255.0.0 eth1 10.0.2.2 metric=2
    await_routes "$via 10.0.2.2 dev eth1" "10.8.0.0/16 via 10.0.2.2 dev eth1"
    exits 0 netsh routing ip show rtmdestinations
    awk '/^10\.[89]/ { print $1, $2, $3, $4, $5 }' out | must_equal - \
        '10.8.0.0/16 netmgmt 1 10.0.2.2 eth1' '10.9.0.0/16 nondod 2 10.0.2.2 eth1'
    netsh_ok routing ip delete rtmroute 10.8.0.0 255.255.0.0 eth1
    netsh_ok routing ip set persistentroute "${lab[@]}" name=eth0 proto=static
    await_routes "$via 10.0.1.2 dev eth0"
    netsh_ok routing ip add preferenceforprotocol proto=STATIC preflevel=9
    await_routes "$via 10.0.2.2 dev eth1"
    netsh_ok routing ip add rtmroute 10.7.0.0 255.255.0.0 eth1
    stop_router

    exits 0 netsh routing ip show persistentroutes
    awk '/^10/ { print $1, $2, $3, $4, $5 }' out | must_equal - \
        '10.9.0.0/16 static 5 10.0.1.2 eth0' '10.9.0.0/16 nondod 2 10.0.2.2 eth1'
    exits 0 netsh routing ip show preferenceforprotocol
    awk '/^(static|rip)/ { print $1, $2, $3 }' out | must_equal - 'static 9 stored' 'rip 120 default'
    start_router
    await_routes "$via 10.0.2.2 dev eth1"
    netsh_ok routing ip delete persistentroute "${lab[@]}" name=eth1 nhop=10.0.2.2
    await_routes "$via 10.0.1.2 dev eth0"
    netsh_fails 'Element not found.' routing ip delete persistentroute "${lab[@]}" name=eth1
}
