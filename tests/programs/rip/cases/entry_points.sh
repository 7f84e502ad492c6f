# shellcheck shell=bash
# What another router manager, or another protocol beside RIP, may do.

test_entry_points_check_their_arguments_and_keep_settings() {
    local defaults='30000 180000 120000 5000 7 2 0 1 0 0 0 0' block records
    start_platform
    start_manager
    answers router 'register 13 0x500 0x35' 50
    answers router 'register 8 0x400 0x35' 50
    answers router 'register 8 0x500 0x20' 50
    answers router 'register 8 0x600 0x1' 0 'flags 0x1 services 0'
    answers router stop 1003
    answers router 'add 7' 1003
    answers router 'start 30' 87
    await_line router.log 'bad settings: timers are in milliseconds'

    tell router start
    answers router start 1003
    answers router 'get 47' 122 'size 48'
    for block in '0 86400001' '0 0 0 0 32' '0 0 0 0 0 4' '0 0 0 0 0 0 4' '0 0 0 0 0 0 0 16' "$defaults 0"; do
        answers router "set $block" 87
    done
    answers router 'get 48' 0 "size 48 $defaults"
    tell router 'set 1000 0 4000'
    answers router 'get 64' 0 'size 48 1000 180000 4000 5000 7 2 0 1 0 0 0 0'

    # Records follow the fixed part: a key, a filter's rule, multipath, and a graceful restart.
    records='1 9 2 4 1684234849 0 0 0 0 0 0 0 3 1 0 10 8 16 24 4 2 5 700'
    tell router "set $defaults $records"
    answers router 'get 160' 0 "size 140 $defaults $records"
    for block in 7 6 '6 0' '6 100000001' 4 '4 9' '4 2 4 2' '5 90000' '3 0 1 1 32 32 33' '3 0 1 266 8 8 8' '1 1 1 17 1 1 1 1 1 0 0 0' \
        '2 1 1 1 1 1 0 0 0 0 0 0 0'; do
        answers router "set $defaults $block" 87
    done
    answers router 'add 7 0 0 0 0 0 0 4 2' 87

    answers router 'add 7 4' 87
    # An interface with no block is left out, and stays so if its settings are read and written back.
    tell router 'add 6'
    answers router 'get 24 6' 0 'size 24 3 0 0 0 0 0'
    tell router 'add 7 2'
    answers router 'add 7' 87
    answers router 'set-interface 7 1 16' 87
    answers router 'get 24 7' 0 'size 24 2 0 0 0 0 0'
    answers router 'status 7 0' 87
    answers router 'status 8 1' 87
    answers router 'delete 8' 87
    tell router 'delete 7'
    answers router 'get 24 7' 87 'size 24'
}

test_speaks_only_between_start_complete_and_stop_and_can_start_again() {
    local round index=10
    make_network
    start_manager
    for round in 1 2; do
        forget west
        tell router "start $HOUR $HOUR $HOUR 50"
        manage_link 1
        manage_link 2
        answers router bgp 0 'clients 2'
        not heard west 'request .*'
        tell router complete
        hears west 'request .*'
        announce east "10.$round.0.0/16" 1
        hears west "10.$round.0.0/16 metric 2"
        not heard west "10.$((round - 1)).0.0/16 .*"

        tell router "set-interface $index 0 5"
        announce west 10.9.0.0/16 1
        hears east '10.9.0.0/16 metric 6'
        forget east
        tell router "status $index 2"
        hears east '10.9.0.0/16 metric 16'

        tell router stop
        answers router bgp 0 'clients 1'
        not grep -q ':0208 ' /proc/net/udp # port 520
        forget east
    done
}

test_another_protocols_routes_are_offered_only_on_request() {
    make_network
    start_manager
    tell router "start $HOUR $HOUR $HOUR 50"
    manage_link 1
    manage_link 2
    tell router complete
    answers router bgp 0 'clients 2'
    hears west 'request .*'
    tell router 'bgp-add 0x0a070000 16'
    tell router 'bgp-add 0x0a080000 16'
    tell router bgp-delete
    announce east 10.9.0.0/16 1
    hears west '10.9.0.0/16 metric 2'
    not heard west '10.[78].0.0/16 .*'

    # BGP's route wins, and is not ours to pass on.
    tell router 'bgp-add 0x0a090000 16'
    hears west '10.9.0.0/16 metric 16'
    forget west
    tell router bgp-delete
    hears west '10.9.0.0/16 metric 2'

    tell router "set $HOUR $HOUR $HOUR 50 8"
    hears west '10.7.0.0/16 metric 1'
    hears west '10.9.0.0/16 metric 16'
}

test_the_far_end_of_a_point_to_point_link_is_a_neighbour() {
    local index=10
    make_network
    start_manager
    tell router "start $HOUR $HOUR $HOUR 50"
    tell router "add $index 0"
    tell router "status $index 1"
    tell router "bind $index 0x0a000101 0xffffffff 0x0a000102"
    manage_link 2
    tell router complete
    hears west 'request .*'
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'
    hears west '10.9.0.0/16 metric 16'
}
