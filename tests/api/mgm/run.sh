#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh [WORD]
#
# The multicast group manager: its conformance tests natively and under Wine, its lines on the debug
# channel, and a client that leaves as it is unloaded.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

native() {
    "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/mgm" "$@"
}

test_conformance_natively() {
    must_pass native
}

test_conformance_on_x86_64() {
    must_pass wine_run "$BUILD/x86_64/mgm.exe"
}

test_conformance_on_i686() {
    must_pass wine_run "$BUILD/i686/mgm.exe"
}

# Runs the tests whose names contain WORD with those classes of the channel on, into "log".
log_of() {
    RTM_DEBUG=$1 must_pass native "$2" 2>log
}

test_a_trace_shows_arguments_callbacks_and_results() {
    log_of +rtm go_through_join
    must_contain log 'dwGroupAddr=232.0.0.9, dwGroupMask=255.255.255.255, dwIfIndex=2, dwIfNextHopIPAddr=0.0.0.0, dwFlags=MGM_JOIN_STATE_FLAG)'
    must_contain log 'MgmGetMfeStats (pimm=(10.1.0.9, 232.0.0.9), pdwBufferSize='
    must_contain log 'MgmReportPacket calls pfnRpfCallback of protocol 0x65, component 70 for (10.1.0.9, 232.0.0.9)'
    must_contain log 'calls pfnLocalLeaveCallback of protocol 0x66, component 71 for (*, 232.0.0.9)'
    must_contain log '(10.1.0.9, 232.0.0.9) has expired'
    log_of +rtm a_packet_makes_nothing
    must_contain log 'the multicast view has no route to 10.9.0.1'
    must_contain log 'nobody has taken an interface towards 10.9.0.1'
    log_of +rtm a_null_pointer
    must_contain log 'MgmGetMfe (pimm=NULL'
}

test_a_refusal_is_explained() {
    local word line
    while IFS='|' read -r word line; do
        log_of warn+rtm "$word"
        must_contain log "$line"
    done <<'END'
a_pair_of_ids|MgmRegisterMProtocol protocol 0x65, component 70 is already registered: ERROR_ALREADY_EXISTS
a_client_cannot_deregister|hProtocol has yet to release 1 of its interfaces: ERROR_CAN_NOT_COMPLETE
an_interface_has_one_protocol|MgmTakeInterfaceOwnership interface 1 belongs to protocol 0x65, component 70
releasing_an_unknown|hProtocol has not taken interface 1 with next hop 192.0.2.1
an_add_needs|MgmAddGroupMembershipEntry hProtocol has not taken interface 9: ERROR_NOT_FOUND
a_handle_of_another_kind|MgmSetMfe hProtocol is not from MgmRegisterMProtocol
a_handle_of_another_kind|MgmGroupEnumerationEnd hEnum is not from MgmGroupEnumerationStart
a_null_pointer|MgmGetNextMfe pimmStart is NULL
a_membership_needs|dwGroupAddr 1.0.0.224 is no multicast address
statistics_need|dwFlags 0x3 is neither MGM_MFE_STATS_0 nor MGM_MFE_STATS_1
a_packet_needs|the 19 bytes of pbPacket do not begin with an IPv4 header
a_packet_needs|pbPacket goes from 10.1.0.9 to 10.1.1.1, not from a host to a group
naming_an_interface|pfnRpfCallback chose interface 9, which has no owner
the_taker_has_left|hProtocol was deregistered while IGMP was being disabled
own_listings|MgmDeRegisterMProtocol hProtocol left a group enumeration open
END
}

test_ordinary_results_bring_no_warning() {
    log_of warn+rtm retrieval/records_are_packed
    not grep MgmGet log
}

# Runs the plugin's host for ARCH with the other arguments, and keeps what it prints in "output".
run_plugin() {
    cp "$BUILD/$1/mgm-plugin.dll" plugin.dll
    timeout 120 "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$1/mgm-host.exe" "${@:2}" >output
}

test_a_client_may_leave_as_it_is_freed_or_at_exit_though_its_callback_was_killed() {
    for arch in x86_64 i686; do
        run_plugin $arch free
        must_equal output 'released: 0' 'deregistered: 0' unloaded
        run_plugin $arch
        must_equal output 'released: 0' 'deregistered: 0'
    done
}

test_calls_at_exit_fail_and_do_not_hang_if_a_thread_was_killed_inside() {
    for arch in x86_64 i686; do
        STUCK_INSIDE=1 run_plugin $arch
        must_equal output 'released: 1003' 'deregistered: 1003'
    done
}

run_tests "$@"
