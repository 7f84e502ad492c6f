# shellcheck shell=bash
# Against BIRD, on west and east.

has_sixty_subnets() {
    (($(NODE=$1 gateways | grep -c '^10\.64\.') == 60))
}

test_bird_agrees_on_md5_and_hmac_sha_256_and_a_wrong_key_or_a_replay_is_refused() {
    local long='thirty-two bytes, and no more...' many=(10.64.{10..69}.0/24)
    add_neighbour north 3
    make_network
    "$BUILD/native/rip-neighbour" record 10.0.2.1 >recorded &
    wait_until grep -q listening recorded
    start_bird west "$(bird_key 1 'keyed md5' 'open sesame')" "${many[@]}"
    start_bird east "$(bird_key 200 'hmac sha256' "$long")" 10.8.0.0/16 10.9.0.0/16
    start_bird north "$(bird_key 200 'hmac sha256' 'a wrong one')" 10.7.0.0/16
    launch_router <<EOF
$QUIET_WORDS
key 200 hmac-sha-256 "$long"
interface eth1
    key 1 md5 "open sesame"
EOF
    wait_until has_sixty_subnets .
    wait_until has_sixty_subnets east
    NODE=west await_gateways 10.0.{2,3}'.0/24 10.0.1.1' 10.{8,9}'.0.0/16 10.0.1.1'
    await_line router.log 'dropped a packet from 10.0.3.2: its digest is wrong'
    wait_until grep -q 'Authentication failed' north-bird.log
    NODE=north gateways_are
    not grep -E 'Authentication|Bad' west-bird.log east-bird.log
    not grep 10.7.0.0 router.log

    # What BIRD once announced, and has withdrawn, cannot be brought back.
    reconfigure_bird east "$(bird_key 200 'hmac sha256' "$long")" 10.8.0.0/16
    await_line router.log '10.9.0.0/16 withdrawn by 10.0.2.2'
    kill_bird east
    kill_bird north
    send east "$(grep -m1 "$(entry 10.9.0.0/16 1)" recorded)"
    await_line router.log 'dropped a packet from 10.0.2.2: it is a replay'
    gateways | not grep 10.9.0.0
    stop_router
    not grep -E 'sesame|thirty' router.log
}

test_bird_agrees_on_hmac_sha_1() {
    make_network
    start_bird west "$(bird_key 3 'hmac sha1' 'twenty bytes exactly')" 10.64.{10..69}.0/24
    launch_router <<<"$QUIET_WORDS"$'\nkey 3 hmac-sha-1 "twenty bytes exactly"'
    wait_until has_sixty_subnets .
    NODE=west await_gateways '10.0.2.0/24 10.0.1.1'
    not grep dropped router.log
}

has_long_table() {
    (($(ip route show root 11.0.0.0/8 | wc -l) == 20000))
}

test_20000_routes_from_bird_get_through_a_small_socket_buffer() {
    local pid descriptor
    make_network
    start_router <<<'update 1h'
    read -r pid descriptor < <(ss -Huanp 'sport = 520' | sed -En '/eth1|10.0.1.1/s/.*pid=([0-9]+),fd=([0-9]+).*/\1 \2/p')
    "$BUILD/native/rip-neighbour" shrink "$pid" "$descriptor" 212992
    ss -Huanm 'sport = 520' | grep rb425984
    # BIRD's first announcements trickle out as it loads them, so it must have them all beforehand.
    on west ip address delete 10.0.1.2/24 dev eth1
    start_bird west '' 11.{0..79}.{0..249}.0/24
    await_line west-bird.log Started
    on west ip address add 10.0.1.2/24 dev eth1
    wait_until has_long_table
}

test_filters_and_multipath_work_with_bird() {
    make_network
    start_bird west '' 0.0.0.0/0 10.5.0.0/16 10.6.0.0/16 10.6.1.0/24 10.6.1.128/25 10.9.0.0/16
    start_bird east '' 10.7.0.0/16 10.8.0.0/16 10.9.0.0/16 192.168.0.0/24
    launch_router <<EOF
$QUIET_WORDS
multipath
filter in permit 10.0.0.0/8 le 24
interface eth1
    filter in deny 10.6.0.0/16
    filter in permit any
    filter out deny 10.7.0.0/16
    filter out permit 10.0.0.0/8 ge 16 le 16
EOF
    await_gateways '10.5.0.0/16 10.0.1.2' '10.6.1.0/24 10.0.1.2' '10.7.0.0/16 10.0.2.2' '10.8.0.0/16 10.0.2.2' \
        '10.9.0.0/16 10.0.1.2 10.0.2.2'
    NODE=east await_gateways '10.0.1.0/24 10.0.2.1' '10.5.0.0/16 10.0.2.1' '10.6.1.0/24 10.0.2.1'
    NODE=west await_gateways '10.8.0.0/16 10.0.1.1'
    not heard west '10.\(7.0.0/16\|0.2.0/24\) .*'

    # Nor can a filtered route be had by asking for it.
    PORT=4000 request west "$(entry 10.7.0.0/16 0)"
    hears west '10.7.0.0/16 metric 16'

    reconfigure_bird west '' 10.5.0.0/16
    await_gateways '10.5.0.0/16 10.0.1.2' 10.{7,8,9}'.0.0/16 10.0.2.2'

    # A new filter also takes back what has been learned and announced.
    reload <<<"$QUIET_WORDS"$'\nfilter in permit 10.5.0.0/16\nfilter out permit 10.0.0.0/16 le 24'
    await_gateways '10.5.0.0/16 10.0.1.2'
    NODE=east await_gateways '10.0.1.0/24 10.0.2.1'
    stop_router
}

test_a_ping_between_birds_loses_nothing_across_a_graceful_restart() {
    local said settings=$QUIET_WORDS$'\ngraceful-restart 1500ms\nkey 1 hmac-sha-256 sesame'
    # shellcheck disable=SC2034 # launch_router reads it
    local RUN_OPTIONS=(--import --keep 600)
    make_network
    on west ip address add 10.8.8.8/32 dev lo
    on east ip address add 10.9.9.9/32 dev lo
    start_bird west "$(bird_key 1 'hmac sha256' sesame)"
    start_bird east "$(bird_key 1 'hmac sha256' sesame)"
    launch_router <<<"$settings"
    wait_until on west ping -c 1 -W 1 -I 10.8.8.8 10.9.9.9
    start_pinging west -I 10.8.8.8 10.9.9.9

    kill -TERM "$ROUTER"
    wait "$ROUTER"
    not grep ':rtm:' router.log
    await_more_pings
    said=$(grep -c '10.9.9.9/32 metric 2' west.log)
    launch_router <<<"$settings"
    wait_until heard_often west $((said + 1)) '10.9.9.9/32 metric 2'
    await_more_pings
    stop_pinging
    not heard west '10.\(9.9.9/32\|0.2.0/24\) metric 16'
    not heard east '10.\(8.8.8/32\|0.1.0/24\) metric 16'
    not grep Authentication west-bird.log east-bird.log
}
