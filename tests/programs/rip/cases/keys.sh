# shellcheck shell=bash
# Cryptographic authentication, against a neighbour that md5sum signs for.

test_only_a_fresh_packet_with_the_right_digest_is_believed() {
    local bad first
    make_network
    start_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame\nkey 2 hmac-sha-256 other\ninterface eth2\nauthentication none'
    not heard east 'key .*'
    bad=$(entry 10.66.0.0/16 1)
    first=$(signed 1 sesame 50 "$(entry 10.1.0.0/16 1)")
    send west "$(
        signed 1 sesam 900 "$bad" # must not move the sequence number on
        echo "$first"
        SIZE=20 signed 1 sesame 50 "$(entry 10.2.0.0/16 1)" # the packets of one update share a number
        signed 1 sesame 50 "$(entry 10.1.0.0/16 16)"
        echo "$first"
        signed 1 sesame 49 "$bad"
        signed 3 sesame 51 "$bad"
        signed 2 other 51 "$bad"
        signed 1 sesame 51 "$bad" | sed s/0a420000/0a430000/
        signed 1 sesame 51 "$bad" | sed 's/$/00/'
        echo "02020000$bad"
        echo "02020000$(password sesame)$bad"
        signed 1 sesame 51 "$(entry 10.3.0.0/16 1)"
    )"
    await_gateways 10.{2,3}'.0.0/16 10.0.1.2'
    sed -n 's/^rip: dropped a packet from 10.0.1.2: //p' router.log | must_equal - \
        'its digest is wrong: the keys differ, or it was altered' \
        'it is a replay: the same packet has come before' \
        'it is a replay, or the sender has restarted: its sequence number went back' \
        'no key here has its key id' 'its algorithm is not that of our key with its id' \
        'its digest is wrong: the keys differ, or it was altered' 'its digest is not where it says' \
        'it is not authenticated, and a key is required here' 'it has a plain password, and a key is required here'

    # Changing to a new key withdraws nothing.
    reload <<<"$QUIET_WORDS"$'\nkey 7 md5 newer\nkey 1 md5 sesame\ninterface eth2\nauthentication none'
    hears west 'key 7 .*'
    # Nor does moving it from the protocol to the interface leave a moment without one.
    reload <<<"$QUIET_WORDS"$'\ninterface eth1\nkey 7 md5 newer'
    send west "$(signed 1 sesame 52 "$bad"; signed 7 newer 52 "$(entry 10.4.0.0/16 1)")"
    await_gateways 10.{2,3,4}'.0.0/16 10.0.1.2'
    not grep 'stopped on' router.log
    stop_router
}

is_believed_at_zero() {
    send west "$(signed 1 sesame 0 "$(entry 10.2.0.0/16 1)")"
    grep -q '10.2.0.0/16 via' router.log
}

test_a_neighbour_may_count_from_zero_again_only_after_its_routes_time_out() {
    local started
    make_network
    start_router <<<$'timeout 1s\ntrigger 50ms\nlog routes\nkey 1 md5 sesame'
    started=${EPOCHREALTIME//[.,]/}
    send west "$(signed 1 sesame 50 "$(entry 10.1.0.0/16 1)")"
    wait_until is_believed_at_zero
    ((${EPOCHREALTIME//[.,]/} - started >= 950000))
}

test_a_neighbour_may_count_from_one_again_once_it_has_withdrawn_its_routes() {
    make_network
    start_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame'
    send west "$(
        signed 1 sesame 50 "$(entry 10.1.0.0/16 1)"
        signed 1 sesame 1 "$(entry 10.66.0.0/16 1)"
        signed 1 sesame 51 "$(entry 10.1.0.0/16 16)"
        signed 1 sesame 1 "$(entry 10.2.0.0/16 1)"
        signed 1 sesame 2 "$(entry 10.3.0.0/16 1)"
    )"
    await_gateways 10.{2,3}'.0.0/16 10.0.1.2'

    # Our new address has a new socket, but the old one is closed, so nothing is a copy.
    ip address delete 10.0.1.1/24 dev eth1
    ip address add 10.0.1.7/24 dev eth1
    await_line router.log 'running on 10.0.1.7/24'
    send west "$(signed 1 sesame 1 "$(entry 10.4.0.0/16 1)")"
    await_gateways '10.4.0.0/16 10.0.1.2'
}

test_a_packet_that_two_subnets_of_an_interface_both_hear_is_no_replay() {
    local first
    make_network
    ip address add 10.0.7.1/24 dev eth1
    start_router <<<"$QUIET_WORDS"$'\nkey 1 md5 sesame'
    await_line router.log 'running on 10.0.7.1/24'
    first=$(signed 1 sesame 50 "$(entry 10.1.0.0/16 1)")
    send west "$first"$'\n'"$(signed 1 sesame 51 "$(entry 10.1.0.0/16 16; entry 10.2.0.0/16 1)")"
    await_gateways '10.2.0.0/16 10.0.1.2'
    not grep dropped router.log

    send west "$first"
    await_line router.log 'dropped a packet from 10.0.1.2: it is a replay'
    gateways_are '10.2.0.0/16 10.0.1.2'
}
