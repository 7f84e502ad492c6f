#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh [WORD]
#
# RTMv1: the same tests natively under the sanitizers and against each DLL, and its debug channel.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

all_pass() {
    "$@" 2>&1 | tee output
    grep -Eq '^[1-9][0-9]* passed, 0 failed' output
}

native() {
    "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/rtmv1" "$@"
}

test_natively() {
    all_pass native
}

test_on_x64() {
    all_pass wine_run "$BUILD/x86_64/rtmv1.exe"
}

test_on_x86() {
    all_pass wine_run "$BUILD/i686/rtmv1.exe"
}

test_the_channel_traces_every_export_with_its_routes() {
    RTM_DEBUG=+rtm all_pass native nothing_past_the_familys
    grep -oP 'WINAPI \KRtm\w+' "$ROOT/include/rtm.h" | grep -v RtmGetNetworkCount | while read -r name; do
        must_contain output "trace:rtm:$name ("
    done
    must_contain output 'ProtocolFamily=IPX, EnumerationFlags=THIS_NETWORK'
    must_contain output 'RtmAddRoute PrevBestRoute: 0.0.1.0/255.255.255.0 via 192.0.2.0, metric 7, interface 0, protocol 2002'
    must_contain output 'RtmAddRoute Route: 00000001 via 02:00:00:00:00:00, 5 ticks, 0 hops'
    must_contain output 'RtmDeleteRoute deleted 0.0.1.0/24'
}

test_an_add_that_had_to_wait_traces_its_route_once() {
    RTM_DEBUG=+rtm all_pass native waits_for_an_rtmv2_clients_lock
    (($(grep -c 'RtmAddRoute Route: ' output) == $(grep -c 'RtmAddRoute (' output)))
}

test_the_channel_names_the_cause_of_each_refusal() {
    for tests in /arguments/ one_client_at_a_time unknown_family_or_flag not_open without_an_event \
        future_stamp rtmv2_deregistered a_full_queue; do
        RTM_DEBUG=warn+rtm all_pass native $tests
        cat output >>warnings
    done
    while read -r warning; do
        must_contain warnings "warn:rtm:$warning"
    done <<'END'
RtmRegisterClient protocol 2001 has an IPX client already
RtmRegisterClient Flags is 0x2
RtmRegisterClient ChangeEvent is not an open event
RtmDeregisterClient ClientHandle is not from RtmRegisterClient
RtmDequeueRouteChangeMessage the client was registered without a ChangeEvent
RtmAddRoute Route is NULL: ERROR_INVALID_PARAMETER
RtmAddRoute TimeToLive 2147484 is over 2147483
RtmAddRoute the network's mask 0.255.255.255 is not contiguous
RtmDeleteRoute the network 10.0.0.1 has bits outside its mask 255.255.255.254
RtmBlockDeleteRoutes CriteriaRoute is NULL
RtmCloseEnumerationHandle EnumerationHandle is not from RtmCreateEnumerationHandle
RtmGetFirstRoute EnumerationFlags has unknown bits 0x10
RtmGetNetworkCount ProtocolFamily 2 is neither
RtmIsRoute Network is NULL
RtmGetRouteAge RR_TimeStamp is in the future, or was not set by the table manager
RtmAddRoute the client's entity was deregistered through RtmDeregisterEntity
RtmAddRoute an RTMv1 client has 262144 messages waiting and no room for more
RtmDequeueRouteChangeMessage messages were lost here
END
}

test_ordinary_results_bring_no_warning() {
    for tests in each_filter_keeps only_exactly_that_network the_event_is_set_until reads_as_empty; do
        RTM_DEBUG=warn+rtm all_pass native $tests
        not grep warn:rtm output
    done
}

test_a_dump_has_the_ip_routes_that_a_client_left_with_and_no_ipx_route() {
    export CK_FORK=no
    RTM_DUMP=$PWD/ip all_pass native of_equals_the_one_that_has_had
    must_contain ip 0.0.1.0/24
    RTM_DUMP=$PWD/ipx all_pass native ticks_rank_before_hops
    not grep 0.0.0.1/32 ipx
}

run_tests "$@"
