# shellcheck shell=bash
# What a router does that has been told little.

test_rip_runs_only_on_named_links_and_says_what_to_write() {
    # shellcheck disable=SC2034 # configure_links reads it
    local advice="RIP runs on no link.*'interface NAME'.*'interface \\*'" NAMED_LINKS=
    make_network
    check </dev/null 2>warned
    grep "$advice" warned
    launch_router </dev/null
    await_line router.log 'left out 10.0.1.1/24'
    await_line router.log 'left out 10.0.2.1/24'
    grep "$advice" router.log
    not grep -q ':0208 ' /proc/net/udp # port 520

    reload <<<'interface eth1' 2>warned
    not grep "$advice" warned
    hears west '10.0.2.0/24 metric 1'
    announce east 10.8.0.0/16 1
    announce west 10.9.0.0/16 1
    await_gateways '10.9.0.0/16 10.0.1.2'
    must_equal east.log listening

    reload <<<'mode listen' 2>warned
    not grep "$advice" warned
    await_line router.log 'listening on 10.0.2.1/24'
    announce east 10.8.0.0/16 1
    await_gateways '10.8.0.0/16 10.0.2.2'
    reload </dev/null
    await_gateways
    stop_router
}

is_taken() {
    announce west "$1" 1
    grep -q "$1 via" router.log
}

test_a_neighbour_at_its_limit_gets_room_by_withdrawals_and_timeouts() {
    make_network
    start_router <<<"$QUIET_WORDS"$'\nmax-routes 2'
    respond west "$(for n in 1 2 3 4; do entry "10.$n.0.0/16" 1; done)"
    announce east 10.9.0.0/16 1
    await_gateways 10.{1,2}'.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.2.2'
    grep -c "error: 10.0.1.2 offers more than 2 routes.*max-routes" router.log | must_equal - 1
    respond west "$(entry 10.1.0.0/16 16; entry 10.3.0.0/16 1; entry 10.4.0.0/16 1)"
    await_gateways 10.{2,3}'.0.0/16 10.0.1.2' '10.9.0.0/16 10.0.2.2'

    reload <<<$'timeout 200ms\nlog routes\nmax-routes 2'
    announce west 10.2.0.0/16 1
    wait_until is_taken 10.5.0.0/16
    stop_router
}

test_a_neighbour_has_100000_routes_by_default() {
    make_network
    # shellcheck disable=SC2034 # launch_router reads it
    local RUN_OPTIONS=(--dry-run)
    launch_router <<<'mode listen'
    await_line router.log 'listening on 10.0.1.1'
    send west "$(long_table 50025 1; long_table 50000 1 | sed 's/000200000b/000200000c/g')"
    await_line router.log '10.0.1.2 offers more than 100000 routes'
}
