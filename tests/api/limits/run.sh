#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh [WORD]
#
# The limits, failed allocations, and memory that really runs out.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly cap_kib=$((4 * 1024 * 1024))

# Holds that the command, which runs "capped", fitted at least COUNT routes.
must_fit() {
    "${@:2}" | tee output
    (($(sed -n 's/ routes fitted.*//p' output) >= $1))
}

test_limits_and_failed_allocations_under_the_sanitizers() {
    must_pass "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/limits"
}

test_the_channel_names_the_limit_or_the_lack_of_memory() {
    local tests warning
    for tests in a_process_has a_table_has a_route_has of_each_export; do
        RTM_DEBUG=warn must_pass "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/limits" $tests 2>>warnings
    done
    while read -r warning; do
        must_contain warnings "warn:rtm:$warning"
    done <<'END'
RtmRegisterEntity RtmEntityInfo names a new table, but the process has its limit of 2048 tables
RtmRegisterEntity ExportMethods->NumMethods is 33, over the limit of 32 methods
RtmRegisterEntity ReserveOpaquePointer is TRUE, but all 16 opaque slots of the table are taken
RtmRegisterForChangeNotification the table has its limit of 32 subscriptions
RtmAddRouteToDest RouteInfo->NextHopsList.NumNextHops is 9, over the limit of 8
RtmAddRouteToDest out of memory: ERROR_NOT_ENOUGH_MEMORY
END
}

test_limits_under_wine() {
    for arch in x86_64 i686; do
        must_pass wine_run "$BUILD/$arch/limits.exe" --isolate
    done
}

test_a_table_that_reaches_a_memory_cap_loses_nothing() {
    ulimit -v $cap_kib
    # Each size runs out at another kind of allocation.
    for mebibytes in {16..30}; do
        must_fit 100000 "$BUILD/native/capped" "$mebibytes"
    done
}

test_a_table_that_reaches_a_memory_cap_under_wine_loses_nothing() {
    # First x86, whose 2 GiB are cap enough. So Wine's server, which others share, starts uncapped.
    must_fit 100000 wine_run "$BUILD/i686/capped.exe" 16
    ulimit -v $cap_kib
    must_fit 100000 wine_run "$BUILD/x86_64/capped.exe" 16
}

if [[ -n ${SOAK:-} ]]; then
    test_a_table_may_grow_to_the_end_of_the_handle_or_address_space() {
        must_fit 30000000 wine_run "$BUILD/x86_64/capped.exe"
        must_fit 15000000 wine_run "$BUILD/i686/capped.exe"
    }

    test_rtmsh_refuses_a_file_that_does_not_fit_in_memory_and_keeps_its_table() {
        head -n 40000000 <(yes ::) >huge
        printf '%s\n' 'add 10.0.0.0/8' 'load huge' show >script
        must_fail wine_run "$BUILD/i686/rtmsh.exe" script
        must_contain failure ': out of memory'
        grep -v huge failure | must_equal - 10.0.0.0/8
    }
fi

run_tests "$@"
