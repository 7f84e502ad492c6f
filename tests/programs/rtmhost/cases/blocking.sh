# shellcheck shell=bash
# Protocols that do not return from a call.

test_a_blocked_protocol_is_named_and_the_rest_go_on_and_stop_in_order() {
    local last
    prepare_recorders 8 9 10 40
    # This rtmhost, whose protocol hangs over its settings, shares the wait.
    printf '%s\n' 'protocol 40 40.dll' 'hang' >hanging
    rtmhost --config hanging 2>hanging.log &
    local hanging=$!
    printf '%s\n' 'protocol '{9\ 9,8\ 8,10\ 10}$'.dll\ninterface *' >config
    start_host --config config
    touch AddInterface.9 GetEventMessage.10
    tell 10 'post 99'
    add_link eth1 30 peer 192.168.0.1/24
    wait_until grep -x '8 Addresses 30 active 192.168.0.1/255.255.255.0' calls.log
    await_line host.log 'protocol 9 (9.dll): it is blocked in AddInterface for eth1'
    await_line host.log 'protocol 10 (10.dll): it is blocked in GetEventMessage'

    echo 'route 10.7.0.0/16 via 192.168.0.2' >>config
    rtmhost --config config --reload
    table_has 4 ^10006 '10006 10.7.0.0/16 via 192.168.0.2 if 30 metric 1 preference 3 views 3 flags 20'

    # Changes do not queue up: afterwards it hears only how things are.
    for last in 1 2 3; do
        ip address flush dev eth0
        ip address add "172.16.0.$last/16" dev eth0
        wait_until grep -x "8 Addresses 20 active 172.16.0.$last/255.255.0.0" calls.log
    done
    : >calls.log
    rm GetEventMessage.10
    expect_calls '10 Addresses 20 active 172.16.0.3/255.255.0.0' '10 Add 30 type 6,2,1 0:' '10 Enabled 30 idle' \
        '10 Addresses 30 active 192.168.0.1/255.255.255.0'
    must_contain host.log 'protocol 10 (10.dll): it returned from GetEventMessage'
    stop_host 1
    expect_calls {8,10}' Delete '{20,30} {8,10}' Stop'
    must_contain host.log 'protocol 9 (9.dll): it does not return from AddInterface for eth1; giving up'
    must_exit 1 wait $hanging
    must_contain hanging.log 'protocol 40 (40.dll): it is blocked in Parse'
}

test_a_protocol_that_blocks_at_the_start_holds_up_no_other() {
    prepare_recorders 8 9
    touch StartProtocol.9
    start_host --protocol 9=9.dll --protocol 8=8.dll
    must_contain host.log 'protocol 9 (9.dll): it is blocked in StartProtocol'
    must_contain host.log 'protocol 8 (8.dll): started'
    rm StartProtocol.9
    await_line host.log 'protocol 9 (9.dll): started'
    stop_host
}
