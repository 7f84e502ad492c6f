# shellcheck shell=bash
# add, delete, protocol, lookup, show and hold.

test_lookup_gives_the_longest_match_or_no_route() {
    commands 'add 10.0.0.0/8 via 192.0.2.1 metric 5' 'add 10.1.0.0/16' 'add 2001:db8::/32 if 2' \
        'lookup 10.1.2.3' 'lookup 10.2.0.1' 'lookup 10.0.0.0/15' 'lookup 11.0.0.1' \
        'lookup 2001:db8::1' 'lookup ::1' 'lookup 10.1.2.3 all'
    expect_status 0
    expect_out 10.1.0.0/16 '10.0.0.0/8 via 192.0.2.1 metric 5' '10.0.0.0/8 via 192.0.2.1 metric 5' \
        'no route' '2001:db8::/32 if 2' 'no route' 10.1.0.0/16 '10.0.0.0/8 via 192.0.2.1 metric 5'
}

test_show_is_in_address_order_and_best_first() {
    commands 'add ::/0' 'add 10.0.0.0/16' 'add 10.0.0.0/8 metric 1 preference 9 protocol RIP' \
        'add 10.0.0.0/8 metric 7 preference 3' 'add 9.0.0.0/8' 'add default' show \
        'show 10.0.0.0/9' 'show ::/0'
    expect_status 0
    expect_out 0.0.0.0/0 9.0.0.0/8 '10.0.0.0/8 metric 7 preference 3' \
        '10.0.0.0/8 metric 1 preference 9 protocol rip' 10.0.0.0/16 ::/0 10.0.0.0/16 ::/0
}

test_show_writes_ipv6_canonically() {
    commands 'add 2001:0DB8:0:0:1:0:0:1' 'add 2001:db8:0:1:1:1:1:1' 'add 2001:0:0:1:0:0:0:1' \
        'add ::ffff:c000:201' 'add ::1.2.3.4' 'add fe80::5efe:1.2.3.4' 'add 1:2:3:4:5:6:7::' show
    expect_out ::102:304/128 ::ffff:192.0.2.1/128 1:2:3:4:5:6:7:0/128 2001:0:0:1::1/128 \
        2001:db8::1:0:0:1/128 2001:db8:0:1:1:1:1:1/128 fe80::5efe:102:304/128
}

test_only_an_ipv4_mapped_address_is_shown_with_dots() {
    commands 'add ::ffff:0:0' 'add ::ffff:0:1' 'add ::ffff:0:1.2.3.4' 'add 1:2:3:4:0:5efe:0:0' \
        'add 1::5efe:0:0' 'add ffff:ffff:ffff:ffff:200:5efe:ffff:ffff' show
    expect_status 0
    expect_out ::ffff:0.0.0.0/128 ::ffff:0.0.0.1/128 ::ffff:0:102:304/128 1::5efe:0:0/128 \
        1:2:3:4:0:5efe::/128 ffff:ffff:ffff:ffff:200:5efe:ffff:ffff/128
}

test_add_replaces_only_the_route_with_the_same_next_hop() {
    commands 'add 10.0.0.0/8 via 192.0.2.1 metric 5' 'add 10.0.0.0/8 via 192.0.2.2 metric 6' \
        'add 10.0.0.0/8 via 192.0.2.1 metric 7' show
    expect_out '10.0.0.0/8 via 192.0.2.2 metric 6' '10.0.0.0/8 via 192.0.2.1 metric 7'
    expect_err 'replaced 10.0.0.0/8 via 192.0.2.1 metric 5'
}

test_delete_takes_the_matching_routes_of_one_protocol() {
    commands 'add 10.0.0.0/8 via 192.0.2.'{1,2,3} 'add 10.0.0.0/8 protocol rip' 'add 10.1.0.0/16' \
        'delete 10.0.0.0/8 via 192.0.2.1' 'lookup 10.0.0.1' 'delete 10.0.0.0/8' show
    expect_status 0
    expect_out '10.0.0.0/8 via 192.0.2.2' '10.0.0.0/8 protocol rip' 10.1.0.0/16
}

test_delete_of_a_missing_route_says_what_is_there() {
    commands 'delete 10.0.0.0/8' 'add 10.0.0.0/8 protocol rip' 'delete 10.0.0.0/8' show
    expect_status 1
    expect_out '10.0.0.0/8 protocol rip'
    expect_err 'stdin:1: there is no route to 10.0.0.0/8' "the best there is '10.0.0.0/8 protocol rip'"
}

test_protocol_applies_to_routes_that_name_none() {
    printf '11.0.0.0/8\n12.0.0.0/8 protocol static\n' >table
    commands protocol 'protocol bgp' 'add 10.0.0.0/8' 'add 9.0.0.0/8' 'load table' \
        'delete 9.0.0.0/8' protocol show
    expect_status 0
    expect_out static bgp '10.0.0.0/8 protocol bgp' '11.0.0.0/8 protocol bgp' 12.0.0.0/8
}

test_a_held_route_is_listed_but_not_used_until_its_time_is_up() {
    commands 'add 10.0.0.0/8 metric 1' 'add 11.0.0.0/8' 'add 12.0.0.0/8' 'hold 10.0.0.0/8 60s' \
        'hold 11.0.0.0/8 1' watch 'delete 10.0.0.0/8' changes unwatch 'delete 11.0.0.0/8' \
        'sleep 700ms' 'show held' 'lookup 10.0.0.1' show
    expect_status 0
    expect_out '10.0.0.0/8 withdrawn, held' '10.0.0.0/8 metric 1' 'no route' 12.0.0.0/8
}

test_a_route_may_drop_packets() {
    commands 'add 10.0.0.0/8 via 192.0.2.1' 'add 10.1.0.0/16 blackhole metric 2' 'add prohibit 10.2.0.0/16' \
        'add ::/0 unreachable' 'lookup 10.1.0.1' 'delete 10.1.0.0/16 unreachable' \
        'delete 10.1.0.0/16 blackhole' show
    expect_out '10.1.0.0/16 blackhole metric 2' '10.0.0.0/8 via 192.0.2.1' '10.2.0.0/16 unreachable' \
        '::/0 unreachable'
    expect_err "stdin:6: there is no route '10.1.0.0/16 unreachable"
}

test_a_multipath_route_is_replaced_and_deleted_only_as_a_whole() {
    local both='10.0.0.0/8 via 192.0.2.1 via 192.0.2.2'
    commands "add $both metric 1" 'add 10.0.0.0/8 via 192.0.2.1 metric 2' "add $both metric 3" show \
        'delete 10.0.0.0/8 via 192.0.2.1' show "delete $both" show
    expect_status 0
    expect_out '10.0.0.0/8 via 192.0.2.1 metric 2' "$both metric 3" "$both metric 3"
}

test_an_interface_may_be_given_by_name() {
    printf '%s\n' '11.0.0.0/8 via 192.0.2.1 dev lo via 192.0.2.2 dev absent0' >table
    commands 'add 10.0.0.0/8 dev lo' 'add 12.0.0.0/8 dev absent0' 'load table' show
    expect_out '10.0.0.0/8 if 1' '11.0.0.0/8 via 192.0.2.1 if 1 via 192.0.2.2'
    expect_err "stdin:2: this machine has no interface 'absent0'"
}
