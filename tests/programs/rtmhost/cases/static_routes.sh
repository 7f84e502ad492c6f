# shellcheck shell=bash
# Static routes with several paths, and with gateways that are on no link.

kernel_route_is() {
    kernel_routes -4 "$1" | { grep -Eo 'via [0-9.]+ dev eth[01]' || (($? == 1)); } | xargs | must_equal - "${*:2}"
}

test_a_route_with_several_gateways_is_one_multipath_route() {
    prepare_recorders 8
    add_link eth1 30 peer 192.168.0.1/24
    printf '%s\n' 'protocol 8 8.dll' 'route 10.7.0.0/16 via 10.0.1.2 via 192.168.0.2 if eth1 metric 4' >config
    rtmhost --check --config config >printed
    must_contain printed 'route 10.7.0.0/16 via 10.0.1.2 via 192.168.0.2 if eth1 metric 4 protocol 10006'
    launch_host "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --config config
    table_has 4 ^10006 '10006 10.7.0.0/16 via 10.0.1.2 if 20 via 192.168.0.2 if 30 metric 4 preference 3 views 3 flags 20'
    wait_until kernel_route_is 10.7.0.0/16 via 10.0.1.2 dev eth0 via 192.168.0.2 dev eth1
    on peer ip link set eth0 down
    wait_until kernel_route_is 10.7.0.0/16 via 192.168.0.2 dev eth1
    stop_host

    printf 'route 10.7.0.0/16 %s\n' "$(echo via\ 10.0.1.{1..9})" 'via 10.0.1.2 via ::1' >config
    must_fail rtmhost --check --config config
    must_equal failure 'config:1: a route has at most 8 paths' 'config:2: the prefix and the gateway must be both IPv4 or both IPv6'
}

test_a_gateway_on_no_link_is_reached_by_a_learned_route_for_as_long_as_that_lasts() {
    prepare_recorders 8
    printf '%s\n' 'protocol 8 8.dll' 'route 10.7.0.0/16 via 10.9.0.1' 'route 10.9.0.0/24 via 10.9.0.1' \
        'route default via 10.0.1.9' >config
    launch_host "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --config config
    table_has 4 '^10006 10'
    tell 8 'learn 20 10.9.0.0 10.0.1.2'
    wait_until kernel_route_is 10.7.0.0/16 via 10.0.1.2 dev eth0
    tell 8 'learn 20 10.9.0.0 10.0.1.3'
    wait_until table_has 4 '^10006 10' '10006 10.'{7.0.0/16,9.0.0/24}' via 10.0.1.3 if 20 metric 1 preference 3 views 3 flags 20'
    wait_until kernel_route_is 10.7.0.0/16 via 10.0.1.3 dev eth0
    tell 8 forget
    wait_until table_has 4 '^10006 10'
    wait_until kernel_route_is 10.7.0.0/16
    stop_host
}
