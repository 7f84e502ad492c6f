# shellcheck shell=bash
# What a table holds under --import, and which processes belong to a run.

# Prints the routes of the puppet NAME's current table, but for those to the links' own subnets.
table_of() {
    tell "$1" "list $PWD/$1.table"
    sed -E '\#^(10\.0\.[12]\.0/24|fd00:[12]::/64|fe80::/64) imported 2 #d' "$1.table"
}

table_is() {
    table_of "$1" | must_equal - "${@:2}"
}

table_has() {
    table_of "$1" | must_equal_in_any_order - "${@:2}"
}

test_wire_has_the_kernels_routes_when_registration_returns_and_keeps_them_current() {
    prepare
    ip -batch - <<-END
		route add default via 10.0.1.2 metric 7
		route add 10.1.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2
		route add blackhole 10.2.0.0/16
		route add unreachable 10.3.0.0/16
		route add 2001:db8::/32 via fd00:1::2 metric 9
	END
    RTM_DEBUG=warn+rtm RTM_DUMP=dump launch a --import
    [[ $ARCH != sanitize ]] || tell a throng starve-registration
    tell a "as 6 14"
    table_of a | must_equal - "2001:db8::/32 imported 3 10 9 fd00:1::2@$ETH0"
    tell a "as 4 14" "details table" "v1-list v1" "listen events" v1-listen
    must_equal table "0.0.0.0/0 imported 3 10 7 10.0.1.2@$ETH0 fffe0000 20" \
        "10.0.1.0/24 imported 2 1 0 0.0.0.0@$ETH0 fffe0000 10" "10.0.2.0/24 imported 2 1 0 0.0.0.0@$ETH1 fffe0000 10" \
        "10.1.0.0/16 imported 3 10 0 10.0.1.2@$ETH0,10.0.2.2@$ETH1 fffe0000 20" \
        "10.2.0.0/16 imported 3 10 0 blackhole fffe0000 2" "10.3.0.0/16 imported 3 10 0 unreachable fffe0000 4"
    must_contain v1 "0.0.0.0/0 3 10 7 10.0.1.2@$ETH0"
    await_line dump "0.0.0.0/0 via 10.0.1.2 if $ETH0 metric 7 preference 10 protocol p3 # imported"

    ip route replace default via 10.0.2.2 metric 7
    await_line events "changed 0.0.0.0/0"
    ip route delete 10.1.0.0/16
    await_line events "changed 10.1.0.0/16"
    tell a "v1-news news"
    must_equal news "previous 0.0.0.0/0 3 10 7 10.0.1.2@$ETH0" "current 0.0.0.0/0 3 10 7 10.0.2.2@$ETH1" \
        "previous 10.1.0.0/16 3 10 0 10.0.1.2@$ETH0"

    # Any id is free, and an own route reaches the kernel though an imported one is better.
    tell a "as 4 2" "as 4 3" "as 4 3 0 0xfffe0000" "entities entities" "add 10.4.0.0/16 - $BLACKHOLE" \
        "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 0.0.0.0/0 0" "hop 1 192.0.2.1 0 $HOP_REMOTE" "add 10.5.0.0/16 1"
    (($(grep -cx '3 fffe0000' entities) == 2))
    await_routes "default via 10.0.1.2 dev eth0" "blackhole 10.4.0.0/16" "10.5.0.0/16 via 10.0.2.2 dev eth1"
    ip route delete default metric 7
    await_routes "default via 10.0.1.2 dev eth0" "blackhole 10.4.0.0/16" "10.5.0.0/16 via 10.0.1.2 dev eth0"
    finish a
}

test_native_a_last_path_that_is_dead_is_imported_only_when_its_link_returns() {
    prepare
    ip -batch - <<-END
		route add 2001:db8::/32 metric 5 nexthop via fe80::2 dev eth0 nexthop via fe80::3 dev eth1
		link set eth1 down
		route delete 2001:db8::/32 metric 5 via fe80::2 dev eth0
	END
    ip -6 route show 2001:db8::/32 | must_contain - " dead "
    launch a --import
    tell a "as 6 14"
    table_is a
    ip link set eth1 up
    wait_until table_is a "2001:db8::/32 imported 3 10 5 fe80::3@$ETH1"
}

test_native_replacing_a_dead_route_leaves_the_live_one_of_the_same_metric() {
    local direct="2001:db8::/32 imported 3 10 5 ::@$ETH0"
    prepare
    ip -batch - <<-END
		route add 2001:db8::/32 metric 5 nexthop via fe80::2 dev eth0 nexthop via fe80::3 dev eth1
		route append 2001:db8::/32 metric 5 dev eth0
		link set eth1 down
	END
    launch a --import
    tell a "as 6 14"
    ip route delete 2001:db8::/32 metric 5 via fe80::2 dev eth0
    wait_until table_is a "$direct"
    ip route replace 2001:db8::/32 metric 5 via fe80::4 dev eth0
    wait_until table_has a "$direct" "2001:db8::/32 imported 3 10 5 fe80::4@$ETH0"
}

test_native_a_multipath_route_that_starts_without_a_carrier_is_imported_when_one_returns() {
    local single="10.2.0.0/16 imported 3 10 0 10.0.2.2@$ETH1"
    prepare
    sysctl -qw net.ipv4.conf.eth1.ignore_routes_with_linkdown=1
    ip route add 10.1.0.0/16 nexthop via 10.0.2.2 nexthop via 10.0.2.3
    ip route add 10.2.0.0/16 via 10.0.2.2
    on peer ip link set eth1 down
    wait_until eval 'ip route show 10.2.0.0/16 | must_contain - " dead "'
    launch a --import
    tell a "as 4 14"
    table_is a "$single"
    on peer ip link set eth1 up
    wait_until table_is a "10.1.0.0/16 imported 3 10 0 10.0.2.2@$ETH1,10.0.2.3@$ETH1" "$single"
}

test_native_replacing_a_dead_route_leaves_one_that_uses_a_nexthop_object() {
    local by_object="2001:db8::/32 imported 3 10 5 fe80::9@$ETH0"
    prepare
    ip -batch - <<-END
		nexthop add id 7 via fe80::9 dev eth0
		route add 2001:db8::/32 metric 5 nexthop via fe80::2 dev eth0 nexthop via fe80::3 dev eth1
		route append 2001:db8::/32 metric 5 nhid 7
		link set eth1 down
		route delete 2001:db8::/32 metric 5 via fe80::2 dev eth0
	END
    launch a --import
    tell a "as 6 14"
    table_is a "$by_object"
    ip route replace 2001:db8::/32 metric 5 via fe80::4 dev eth0
    wait_until table_has a "$by_object" "2001:db8::/32 imported 3 10 5 fe80::4@$ETH0"
}

# Takes eth1's carrier away, and has the kernel ignore the routes of that family over it.
deaden_eth1() {
    sysctl -qw "net.ipv$1.conf.eth1.ignore_routes_with_linkdown=1"
    on peer ip link set eth1 down
    wait_until eval 'ip link show eth1 | must_contain - NO-CARRIER'
}

test_native_a_route_that_gains_a_dead_path_and_is_deleted_goes() {
    prepare
    deaden_eth1 6
    launch a --import
    tell a "as 6 14"
    ip route add 2001:db8::/32 metric 5 via fe80::2 dev eth1
    wait_until table_is a "2001:db8::/32 imported 3 10 5 fe80::2@$ETH1"
    ip route append 2001:db8::/32 metric 5 via fe80::3 dev eth1
    ip route delete 2001:db8::/32 metric 5
    wait_until table_is a
}

test_native_paths_revive_with_a_setting_that_changes_just_after_their_link() {
    prepare
    ip route add 10.1.0.0/16 nexthop via 10.0.1.2 nexthop via 10.0.2.2
    deaden_eth1 4
    launch a --import
    tell a "as 4 14"
    wait_until table_is a "10.1.0.0/16 imported 3 10 0 10.0.1.2@$ETH0"
    kill -STOP "${RUN[a]}"
    ip link set eth1 mtu 1400
    sysctl -qw net.ipv4.conf.eth1.ignore_routes_with_linkdown=0
    kill -CONT "${RUN[a]}"
    wait_until table_is a "10.1.0.0/16 imported 3 10 0 10.0.1.2@$ETH0,10.0.2.2@$ETH1"
}

test_native_a_route_that_was_dead_when_it_came_is_imported_though_the_setting_has_changed() {
    prepare
    deaden_eth1 6
    launch a --import
    tell a "as 6 14"
    kill -STOP "${RUN[a]}"
    ip link set eth1 mtu 1400
    ip route add 2001:db8::/32 metric 5 via fe80::2 dev eth1
    sysctl -qw net.ipv6.conf.eth1.ignore_routes_with_linkdown=0
    kill -CONT "${RUN[a]}"
    wait_until table_is a "2001:db8::/32 imported 3 10 5 fe80::2@$ETH1"
}

# A Wi-Fi link has its carrier before it is authenticated, and IPv6 waits for both.
test_native_ipv6_paths_revive_when_a_dormant_link_becomes_operational() {
    prepare
    ip route add 2001:db8::/32 metric 5 nexthop via fe80::2 dev eth0 nexthop via fe80::3 dev eth1
    ip link set eth1 mode dormant
    deaden_eth1 6
    on peer ip link set eth1 up
    wait_until eval 'ip link show eth1 | must_contain - "state DORMANT"'
    launch a --import
    tell a "as 6 14"
    table_is a "2001:db8::/32 imported 3 10 5 fe80::2@$ETH0"
    ip link set eth1 state up
    wait_until table_is a "2001:db8::/32 imported 3 10 5 fe80::2@$ETH0,fe80::3@$ETH1"
}

test_wire_sees_the_routes_of_other_processes_and_loses_them_with_the_run() {
    prepare
    launch a --import
    tell a "as 4 14" "listen events" "hop 0 10.0.1.2 $ETH0" "add 10.1.0.0/16 0"
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0"
    launch_beside b RTM_RUN_CHANNEL="$(echo /tmp/rtm-run.*)" RTM_DEBUG=warn+rtm
    launch_beside bystander
    tell bystander "as 4 1" "add 10.9.0.0/16 - $BLACKHOLE" alone
    tell b "as 4 8"
    table_of b | must_equal - "10.1.0.0/16 imported 14 14 0 10.0.1.2@$ETH0"

    tell b "hop 0 10.0.2.2 $ETH1" "add 10.1.0.0/16 0 0 1 3"
    await_routes "10.1.0.0/16 via 10.0.2.2 dev eth1"
    await_line events "registered 8 fffe"
    wait_until table_is a "10.1.0.0/16 imported 8 8 3 10.0.2.2@$ETH1" "10.1.0.0/16 own 14 14 0 10.0.1.2@$ETH0"
    not grep "registered 8 fffe0000" events
    tell b "add 10.1.0.0/16 0 0 1 4"
    wait_until table_is a "10.1.0.0/16 imported 8 8 4 10.0.2.2@$ETH1" "10.1.0.0/16 own 14 14 0 10.0.1.2@$ETH0"
    tell b "delete 10.1.0.0/16" "delete-hop 0"
    await_line events "deregistered 8 fffe"
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0"
    table_is b "10.1.0.0/16 imported 14 14 0 10.0.1.2@$ETH0"

    kill -STOP "${RUN[a]}"
    tell b "as 6 8" alone
    must_contain b.log "imported routes will come later"
    kill -CONT "${RUN[a]}"
    wait_until eval 'tell b "list table"; grep "^fd00:1::/64 imported" table'

    kill -KILL "${RUN[a]}"
    await_line events "changed 10.0.1.0/24"
    await_line events "deregistered 2 fffe0000"
    await_line a.log "no rtm-run listens"
    tell a "list table"
    must_equal table "10.1.0.0/16 own 14 14 0 10.0.1.2@$ETH0"
    tell b leave "as 6 8" alone
    finish b
    finish bystander
}

test_a_service_joins_the_next_run_for_the_whole_prefix() {
    local run
    prepare
    "$RTM_RUN" --all --import >first.log 2>&1 &
    run=$!
    wait_until test -p "$WINEPREFIX/drive_c/windows/rtm-run/all/door"
    make_fifos a
    wine sc create a binPath= "Z:${PUPPET//\//\\} service Z:${PWD//\//\\}\\a"
    wine sc start a
    # Wine ends its services when no other program runs.
    launch_beside b
    tell b be-tidy "as 4 8" "add 10.5.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.5.0.0/16"
    tell b "delete 10.5.0.0/16"
    tell a "as 4 14" "add 10."{1,2}".0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10."{1,2}.0.0/16
    kill -KILL "$run"
    await_line b.log "no rtm-run listens"
    tell a "delete 10.1.0.0/16" "add 10.3.0.0/16 - $BLACKHOLE" "as 6 14" "add 2001:db8::/32 - $BLACKHOLE" "as 4 14"
    ip route add blackhole 10.4.0.0/16

    "$RTM_RUN" --all --import >second.log 2>&1 &
    await_routes "blackhole "{10.{2,3}.0.0/16,2001:db8::/32}
    wait_until table_is a 10.{2,3}".0.0/16 own 14 14 0 blackhole" "10.4.0.0/16 imported 3 10 0 blackhole"
    wine sc stop a
    wait_until test -e a.stopped
    await_routes
    kill -INT "$(processes_of b | tail -1)"
    must_end_with b 0
}

test_rtmsh_gives_the_kernel_the_paths_and_discards_of_a_route_file() {
    local script
    prepare
    printf '%s\n' '192.0.2.0/24 via 10.0.1.2 dev eth0' 'blackhole 192.0.2.0/25' 'prohibit 10.2.0.0/16' \
        'unreachable 2001:db8::/32 dev lo' '10.3.0.0/16 dev eth1' 10.4.0.0/16 \
        $'\tnexthop via 10.0.1.2 dev eth0 weight 1' $'\tnexthop dev eth1 weight 1' \
        'fd00:9::/48 via fe80::2 dev eth0 via fe80::2 dev eth1' >table
    mkfifo script
    "$RTM_RUN" "$BUILD/$ARCH/rtmsh.exe" <script >shell.log 2>&1 &
    exec {script}>script
    echo 'load table' >&$script
    await_routes '192.0.2.0/24 via 10.0.1.2 dev eth0' 'blackhole 192.0.2.0/25' '10.3.0.0/16 dev eth1' \
        'unreachable '{10.2.0.0/16,2001:db8::/32} '10.4.0.0/16 nexthop via 10.0.1.2 dev eth0 nexthop dev eth1' \
        'fd00:9::/48 nexthop via fe80::2 dev eth0 nexthop via fe80::2 dev eth1'
    must_exit 2 ip route get 192.0.2.1
    must_contain failure 'Invalid argument'
    echo 'delete 192.0.2.0/25 blackhole' >&$script
    wait_until ip route get 192.0.2.1
    echo quit >&$script
    wait $!
}

test_rtmsh_shows_imported_routes_and_cannot_delete_them() {
    local status=0
    prepare
    ip -batch - <<<"route add 10.1.0.0/16 $(echo nexthop\ via\ 10.0.1.{2..9})"
    printf '%s\n' 'add 10.1.0.0/16 preference 20' 'show 10.1.0.0/16' 'delete 10.1.0.0/16 protocol imported' >script
    "$RTM_RUN" --import "$BUILD/$ARCH/rtmsh.exe" script >shown 2>errors.log || status=$?
    ((status == 1))
    must_equal shown "10.1.0.0/16$(printf " via 10.0.1.%d if $ETH0" {2..9}) preference 10 protocol imported" "10.1.0.0/16 preference 20"
    must_contain errors.log "script:3: the route to 10.1.0.0/16 is imported"
}

test_native_a_route_whose_metric_improves_takes_the_kernel_from_another_process() {
    prepare
    launch a --import
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE 1 5"
    launch_beside b RTM_RUN_CHANNEL="$(echo /tmp/rtm-run.*)"
    tell b "as 4 14" "add 10.1.0.0/16 - $DISCARD 1 9" "add 10.2.0.0/16 - $DISCARD"
    await_routes "blackhole 10.1.0.0/16" "unreachable 10.2.0.0/16"
    tell b "add 10.1.0.0/16 - $DISCARD 1 1"
    await_routes "unreachable 10."{1,2}.0.0/16
}
