# shellcheck shell=bash
# What another router manager, or another protocol beside RIP, may do.

test_entry_points_check_their_arguments_and_keep_settings() {
    local defaults='30000 180000 120000 5000 7 2 1 1 0 0 0 0' block records
    start_wine
    start_manager
    call 'register 13 0x500 0x35' '-> 50'
    call 'register 8 0x400 0x35' '-> 50'
    call 'register 8 0x500 0x20' '-> 50'
    call 'register 8 0x600 0x1' 'flags 0x1 services 0 -> 0'
    call stop '-> 1003'
    call 'add 7' '-> 1003'
    call 'start 30' '-> 87'
    await_line router.log 'bad settings: timers are in milliseconds'

    call start
    call start '-> 1003'
    call 'get 47' 'size 48 -> 122'
    for block in '0 86400001' '0 0 0 0 32' '0 0 0 0 0 4' '0 0 0 0 0 0 4' '0 0 0 0 0 0 0 16' "$defaults 0"; do
        call "set $block" '-> 87'
    done
    call 'get 48' "size 48 $defaults -> 0"
    call 'set 1000 0 4000'
    call 'get 64' 'size 48 1000 180000 4000 5000 7 2 1 1 0 0 0 0 -> 0'

    # Records follow the fixed part: a key, a filter's rule, multipath, and a graceful restart.
    records='1 9 2 4 1684234849 0 0 0 0 0 0 0 3 1 0 10 8 16 24 4 2 5 700'
    call "set $defaults $records"
    call 'get 160' "size 140 $defaults $records -> 0"
    for block in 6 4 '4 9' '4 2 4 2' '5 90000' '3 0 1 1 32 32 33' '3 0 1 266 8 8 8' '1 1 1 17 1 1 1 1 1 0 0 0' \
        '2 1 1 1 1 1 0 0 0 0 0 0 0'; do
        call "set $defaults $block" '-> 87'
    done
    call 'add 7 0 0 0 0 0 0 4 2' '-> 87'

    call 'add 7 4' '-> 87'
    call 'add 7 2'
    call 'add 7' '-> 87'
    call 'set-interface 7 1 16' '-> 87'
    call 'get 24 7' 'size 24 2 0 0 0 0 0 -> 0'
    call 'status 7 0' '-> 87'
    call 'status 8 1' '-> 87'
    call 'delete 8' '-> 87'
    call 'delete 7'
    call 'get 24 7' 'size 24 -> 87'
}

test_speaks_only_between_start_complete_and_stop_and_can_start_again() {
    local round index
    make_network
    start_manager
    index=$(index_of eth1)
    for round in 1 2; do
        forget west
        call "start $HOUR $HOUR $HOUR 50"
        manage_link 1
        manage_link 2
        call bgp 'clients 2 -> 0'
        not heard west 'request .*'
        call complete
        hears west 'request .*'
        announce east "10.$round.0.0/16" 1
        hears west "10.$round.0.0/16 metric 2"
        not heard west "10.$((round - 1)).0.0/16 .*"

        call "set-interface $index 0 5"
        announce west 10.9.0.0/16 1
        hears east '10.9.0.0/16 metric 6'
        forget east
        call "status $index 2"
        hears east '10.9.0.0/16 metric 16'

        call stop
        call bgp 'clients 1 -> 0'
        not grep -q ':0208 ' /proc/net/udp # port 520
        forget east
    done
}

test_another_protocols_routes_are_offered_only_on_request() {
    make_network
    start_manager
    call "start $HOUR $HOUR $HOUR 50"
    manage_link 1
    manage_link 2
    call complete
    call bgp 'clients 2 -> 0'
    hears west 'request .*'
    call 'bgp-add 0x0a070000 16'
    call 'bgp-add 0x0a080000 16'
    call bgp-delete
    announce east 10.9.0.0/16 1
    hears west '10.9.0.0/16 metric 2'
    not heard west '10.[78].0.0/16 .*'

    # BGP's route wins, and is not ours to pass on.
    call 'bgp-add 0x0a090000 16'
    hears west '10.9.0.0/16 metric 16'
    forget west
    call bgp-delete
    hears west '10.9.0.0/16 metric 2'

    call "set $HOUR $HOUR $HOUR 50 8"
    hears west '10.7.0.0/16 metric 1'
    hears west '10.9.0.0/16 metric 16'
}

test_the_far_end_of_a_point_to_point_link_is_a_neighbour() {
    local index
    make_network
    start_manager
    index=$(index_of eth1)
    call "start $HOUR $HOUR $HOUR 50"
    call "add $index"
    call "status $index 1"
    call "bind $index 0x0a000101 0xffffffff 0x0a000102"
    manage_link 2
    call complete
    hears west 'request .*'
    announce west 10.9.0.0/16 1
    hears east '10.9.0.0/16 metric 2'
    hears west '10.9.0.0/16 metric 16'
}
