# shellcheck shell=bash
# What the kernel changes without an event, or leaves out of a dump.

is_at_rest() {
    ip -6 monitor route >rest.events &
    sleep 0.2
    kill $!
    [[ ! -s rest.events ]]
}

test_table_a_route_that_keeps_only_its_on_link_path_comes_to_rest() {
    set_up
    launch a
    tell a "as 6 14" "hop 0 :: $ETH0" "hop 1 fd00:1::2 $ETH0" "add ::/0 0,1"
    await_routes "default dev eth0"
    wait_until is_at_rest
    finish a
}
