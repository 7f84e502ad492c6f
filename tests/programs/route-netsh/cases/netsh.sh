# shellcheck shell=bash
# netsh.exe's `interface` context, and its scripts.

test_netsh_adds_sets_shows_and_deletes_routes() {
    prepare_commands
    serve
    netsh_ok interface ipv4 add route prefix=10.9.0.0/16 interface=eth0 nexthop=10.0.1.2 publish=yes
    netsh_ok INT IP a r 10.8.0.0/16 ETH1 0.0.0.0 0 7 no infinite infinite active
    netsh_ok int ipv6 add route int = 30 2001:db8::/32 next= fd00:2::2
    netsh_ok int ip set route 10.9.0.0/16 20 metric=5
    routes_are '10.9.0.0/16 via 10.0.1.2 dev eth0 metric 5' '10.8.0.0/16 dev eth1 metric 7' \
        '2001:db8::/32 via fd00:2::2 dev eth1 metric 256'
    exits 0 netsh interface ipv4 show route
    not grep -qv $'\r$' out
    grep -Ev ' (127|224|255)\.' out | must_equal - '' \
        'Publish  Type      Met  Prefix                    Idx  Gateway/Interface Name' \
        '-------  --------  ---  ------------------------  ---  ------------------------' \
        'No       Manual    100  0.0.0.0/0                  20  10.0.1.2' \
        'No       System    25   10.0.1.0/24                20  eth0' \
        'No       System    256  10.0.1.1/32                20  eth0' \
        'No       System    256  10.0.1.255/32              20  eth0' \
        'No       System    25   10.0.2.0/24                30  eth1' \
        'No       System    256  10.0.2.1/32                30  eth1' \
        'No       System    256  10.0.2.255/32              30  eth1' \
        'No       Manual    7    10.8.0.0/16                30  eth1' \
        'Yes      Manual    5    10.9.0.0/16                20  10.0.1.2' ''

    netsh_fails 'The object already exists.' int ip add route 10.8.0.0/16 eth1 10.0.2.1
    netsh_fails 'Element not found.' int ip delete route 10.9.0.0/16 eth1
    netsh_fails 'Element not found.' int ip add route 10.7.0.0/16 'Local Area Connection'
    must_contain err "no interface 'Local Area Connection'"
    netsh_fails 'The parameter is incorrect.' int ip add route 10.7.0.0/16 eth0 publish=Ja
    netsh_fails 'The parameter is incorrect.' int ipv6 add route 10.7.0.0/16 eth0
    netsh_fails 'The parameter is incorrect.' int ipv6 add route 2001:db8:8::2/64 eth0 fe80::8
    must_contain err 2001:db8:8::
    netsh_fails 'Access is denied.' int ip delete route 0.0.0.0/0 eth0

    netsh_ok int ip delete route 10.9.0.0/16 eth0
    netsh_ok -c interface ipv6 delete route 2001:db8::/32 eth1 fd00:2::2
    stored_are
    netsh_ok int ip set route 10.8.0.0/16 eth1 validlifetime=1 store=persistent
    await_routes
    stored_are 'PersistentInterfaceRoutes\10.8.0.0/16: 0.0.0.0,eth1 = 7,0,0,1,1'
}

test_netsh_sets_an_interface_as_far_as_the_run_allows() {
    prepare_commands
    echo 0 >/proc/sys/net/ipv4/ip_forward
    serve --allow mtu
    route_ok add 10.9.0.0/16 10.0.2.2
    netsh_ok interface ipv4 set interface eth1 metric=20
    netsh_ok interface ipv4 set subinterface eth1 mtu=1400 store=persistent
    routes_are '10.9.0.0/16 via 10.0.2.2 dev eth1 metric 21'
    exits 0 route print 10.9.0.0
    must_contain out '10.0.2.1     21'
    netsh_fails 'The parameter is incorrect.' int ip set subinterface eth1 mtu=576
    netsh_fails 'Access is denied.' int ip set interface eth1 forwarding=enabled
    must_contain err '--allow forwarding'
    netsh_fails 'The parameter is incorrect.' int ip set interface eth1 weakhostsend=often
    ip link set eth0 down
    exits 0 netsh interface ipv4 show interfaces
    must_equal out '' \
        'Idx     Met         MTU          State                Name' \
        '---  ----------  ----------  ------------  ---------------------------' \
        '  1           0       65536  connected     lo' \
        ' 20           0        1500  disconnected  eth0' \
        ' 30          20        1400  connected     eth1' ''
    end_run

    serve --allow forwarding
    netsh_ok int ip set interface 30 forwarding=enabled
    must_equal /proc/sys/net/ipv4/conf/eth1/forwarding 1
}

test_netsh_makes_an_interface_ignore_its_default_routes() {
    prepare_commands
    serve
    netsh_fails 'Access is denied.' int ip set interface eth0 ignoredefaultroutes=enabled
    must_contain err '--allow default-routes'
    end_run

    serve --allow default-routes
    netsh_ok int ip add route 0.0.0.0/0 eth1 10.0.2.2 store=active
    kernel_sends eth0 192.0.2.1
    netsh_ok int ip set interface eth0 ignoredefaultroutes=enabled
    netsh_ok int ip set interface eth0 metric=1
    kernel_sends eth1 192.0.2.1
    netsh_ok int ip set interface eth0 ignoredefaultroutes=disabled
    kernel_sends eth0 192.0.2.1
}

test_a_netsh_script_follows_contexts_and_goes_on_after_a_failure() {
    prepare_commands
    serve
    printf '\xFF\xFE' >'inner script.txt'
    printf '%s\r\n' 'add route 2001:db8::/32 "eth1" store=active' | iconv -t UTF-16LE >>'inner script.txt'
    printf '%s\r\n' '# Routes' 'pushd interface ipv4' '' reset \
        $'add route\xC2\xA0prefix=10.9.0.0/16 interface="eth0"\tnexthop=10.0.1.2 # the lab' \
        'pushd interface portproxy' 'add route 10.6.0.0/16 eth0' popd 'add route 10.8.0.0/16 eth0' \
        .. ipv6 'exec "inner script.txt"' popd exit 'int ip add route 10.5.0.0/16 eth0' >script.txt
    exits 1 netsh -f script.txt
    must_equal out 'The following command was not found: reset.' Ok. \
        'The following command was not found: interface portproxy.' \
        'The following command was not found: add route 10.6.0.0/16 eth0.' Ok. Ok.
    must_contain err script.txt:4:
    routes_are '10.9.0.0/16 via 10.0.1.2 dev eth0 metric 256' '10.8.0.0/16 dev eth0 metric 256' \
        '2001:db8::/32 dev eth1 metric 256'

    printf 'delete route %s eth0\n' 10.8.0.0/16 10.9.0.0/16 | exits 0 netsh -c 'interface ipv4'
    routes_are '2001:db8::/32 dev eth1 metric 256'
    printf 'int ip %s route 10.%s.0.0/16 eth0 %s\n' add 3 10.0.1.2 delete 3 '' add 4 10.0.1.2 add 4 10.0.1.3 delete 4 '' >script.txt
    exits 0 netsh -f script.txt
    routes_are '2001:db8::/32 dev eth1 metric 256'
    netsh_fails 'The parameter is incorrect.' -f route.exe
    must_contain err 'not text'
    printf 'exec loop.txt\nexec loop.txt\n' >loop.txt
    netsh_fails 'The parameter is incorrect.' exec loop.txt
    must_contain err nested
    exits 1 netsh -f absent.txt
    must_contain err 'absent.txt: no such file'
    exits 0 netsh interface ipv4 add route '?'
    must_contain out 'prefix=ADDRESS/LENGTH'
}

test_lines_that_netsh_sends_ahead_get_their_own_results_in_order() {
    local exists='The object already exists.' absent='Element not found.' wrong='The parameter is incorrect.'
    prepare_commands
    serve
    {
        echo interface ipv4
        printf '%s store=active\n' 'add route 10.9.0.0/16 eth0 10.0.1.2'{,} \
            'add route 10.8.0.0/16 eth0 siteprefixlength=24' 'add route 127.8.0.0/16 eth0' \
            'delete route 10.9.0.0/16 eth0 10.0.1.2'{,} 'delete route 0.0.0.0/0 eth0 10.0.1.2' \
            'add route 10.9.0.0/16 eth1 10.0.2.2' 'set route 10.9.0.0/16 eth1 metric=5' \
            'add route 10.7.0.0/16 eth0 10.0.1.2' 'add route 10.7.0.0/16 eth9' \
            'add route 10.6.0.0/16 eth0 10.0.1.2' nonsense 'delete route 10.'{6,7}'.0.0/16 eth0' \
            {add,delete}' route 11.'{0..10}.{0..99}'.0/24 eth0 10.0.1.2'
    } >script.txt
    exits 1 netsh -f script.txt
    head -15 out | must_equal - Ok. "$exists" "$wrong" "$wrong" Ok. "$absent" 'Access is denied.' Ok. Ok. Ok. \
        "$absent" Ok. 'The following command was not found: nonsense store=active.' Ok. Ok.
    tail -n +16 out | uniq -c | must_equal - '   2200 Ok.'
    cut -d: -f3 err | must_equal - 3 4 5 7 8 12 14
    must_contain err 'script.txt:8: only a route that was added in this run'
    routes_are '10.9.0.0/16 via 10.0.2.2 dev eth1 metric 5'
    netsh_does 1 'int ip add route 10.9.0.0/16 eth1 10.0.2.2 store=active'
}

test_netsh_answers_a_line_before_it_waits_for_the_next_and_notices_the_runs_end() {
    local lines netsh
    prepare_commands
    serve
    mkfifo lines
    wine ./netsh.exe <lines >out 2>err {HOLD}>&- &
    netsh=$!
    exec {lines}>lines
    echo 'int ip add route 10.9.0.0/16 eth0 store=active' >&"$lines"
    wait_until grep -q Ok. out
    routes_are '10.9.0.0/16 dev eth0 metric 256'
    end_run
    echo 'int ip add route 10.8.0.0/16 eth0 store=active' >&"$lines"
    exec {lines}>&-
    not wait "$netsh"
    must_equal out Ok. 'The requested operation requires elevation.'
}
