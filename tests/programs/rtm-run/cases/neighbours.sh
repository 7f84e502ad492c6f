# shellcheck shell=bash
# Living beside other people's routes, and other runs.

goes_by() {
    [[ $(ip route get "$1") == *" dev $2 "* ]]
}

# leaves_others_alone FAMILY NETWORK/ ADDRESS GATEWAY0 GATEWAY1, where the length is added to NETWORK/.
leaves_others_alone() {
    local dhcp=${2}24 rival=${2}25 later=${2}26 ours="via $4 dev eth0" theirs="via $5 dev eth1"
    local their_routes=("$dhcp $theirs metric 20600" "$rival $theirs" "$later $theirs")
    ip route add "$dhcp" via "$5" proto dhcp metric 20600
    tell a "as $1 14" "hop 0 $4 $ETH0" "add $dhcp 0"
    await_routes "$dhcp $ours"
    goes_by "$3" eth1

    # Even at our own metric, whether it came first or not.
    ip route add "$rival" via "$5" proto dhcp metric 4278190080
    tell a "add $rival 0" "add $later 0"
    await_routes {"$dhcp","$later"}" $ours"
    must_contain a.log "refused $rival $ours: File exists"
    kill -STOP "${RUN[a]}"
    ip route prepend "$later" via "$5" proto dhcp metric 4278190080
    tell a "add "{"$later","$rival","$dhcp"}" - $BLACKHOLE"
    kill -CONT "${RUN[a]}"
    await_routes "blackhole $dhcp"
    PROTOCOL=dhcp routes_are "${their_routes[@]}"
    ip route delete "$rival" proto dhcp
    await_routes "blackhole "{"$dhcp","$rival"}
    tell a leave
    await_routes
    PROTOCOL=dhcp routes_are "${their_routes[0]}" "${their_routes[2]}"
    ip "-$1" route flush proto dhcp
}

test_native_routes_of_others_keep_winning_unless_the_metric_says_otherwise() {
    prepare
    launch a
    leaves_others_alone 4 192.0.2.0/ 192.0.2.1 10.0.1.2 10.0.2.2
    leaves_others_alone 6 2001:d00::/ 2001:d00::1 fd00:1::2 fd00:2::2
    finish a

    ip route add default via 10.0.2.2 proto dhcp metric 100
    ip route add default via fd00:2::2 proto dhcp metric 100
    launch vpn --metric 0
    tell vpn "as 4 14" "hop 0 10.0.1.2 0" "add 0.0.0.0/0 0" "as 6 14" "hop 0 fd00:1::2 0" "add ::/0 0"
    wait_until goes_by 192.0.2.1 eth0
    wait_until goes_by 2001:db8::1 eth0
    finish vpn
    goes_by 192.0.2.1 eth1
    goes_by 2001:db8::1 eth1
}

test_native_runs_leave_each_other_alone_and_clear_up_after_a_killed_one() {
    local name
    prepare
    for name in a b "c --table 1000 --metric 7"; do
        # shellcheck disable=SC2086 # a name and its options
        launch $name
        tell "${name%% *}" "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE" \
            "as 6 14" "hop 0 fe80::2 $ETH0" "hop 1 fe80::2 $ETH1" "add 2001:db8::/48 0,1"
    done
    local paths="nexthop via fe80::2 dev eth0 nexthop via fe80::2 dev eth1"
    local of_b=("blackhole 10.1.0.0/16 metric 4278190081" "2001:db8::/48 metric 4278190081 $paths")
    await_routes "blackhole 10.1.0.0/16" "2001:db8::/48 $paths"
    PROTOCOL=161 await_routes "${of_b[@]}"
    PROTOCOL=162 TABLE=1000 await_routes "blackhole 10.1.0.0/16 metric 7" "2001:db8::/48 metric 7 $paths"
    PROTOCOL=162 routes_are

    kill -KILL "${RUN[a]}" "${RUN[c]}"
    must_end_with a 137
    must_end_with c 137
    routes | grep .
    launch next
    tell next "as 4 14"
    must_contain next.log "removed 4 routes that a killed rtm-run left"
    routes_are
    PROTOCOL=162 TABLE=1000 routes_are
    finish next
    PROTOCOL=161 routes_are "${of_b[@]}"
    finish b
    not compgen -G '/tmp/rtm-run.*'
}
