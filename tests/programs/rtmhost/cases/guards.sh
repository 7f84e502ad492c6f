# shellcheck shell=bash
# What rtmhost refuses to do, and what it does when it cannot stop in order.

test_a_check_cannot_be_combined_with_a_reload() {
    prepare_recorders
    echo 'route 10.0.0.0/8 blackhole' >config
    must_exit 2 rtmhost --config config --reload --check
    must_contain failure 'give only one of --check, --reload'
}

# Such a client could take the first byte of a reply for a success.
test_a_client_of_another_protocol_gets_no_reply() {
    prepare_recorders 8
    start_host --protocol 8=8.dll
    wine "$BUILD/$ARCH/rtmhost-tests/admin.exe" short | must_contain - '0 bytes'
    rtmhost --protocol 8=8.dll --stop
    wait "$HOST"
}

test_a_protocol_that_hangs_in_a_callback_of_the_table_cannot_keep_rtmhost_from_ending() {
    prepare_recorders 8
    QUIRKS_8=clingy start_host --protocol 8=8.dll
    kill -INT "$(host_process)"
    await_line host.log 'a protocol holds up rtm.dll'
    must_exit 1 wait "$HOST"
    must_contain host.log 'protocol 8 (8.dll): stopped'
}
