#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh [WORD]
#
# Races: under ThreadSanitizer, and then against the real DLL under Wine, which is also unloaded and
# killed at the worst moments.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

repeats=1
[[ -z ${SOAK:-} ]] || repeats=10

all_pass() {
    for _ in $(seq "$repeats"); do
        must_pass "$@"
    done
}

test_threadsanitizer_finds_no_race() {
    all_pass "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/thread/races"
}

# The channel and the snapshots look at the tables from the side, and have a thread of their own.
test_threadsanitizer_finds_no_race_with_the_channel_and_snapshots_on() {
    local filter=(expiry_or_reference/ipv4)
    [[ -z ${SOAK:-} ]] || filter=()
    RTM_DEBUG=warn RTM_DUMP=routes.txt must_pass "$ROOT/tools/scripts/sanitized-run.sh" \
        "$BUILD/thread/races" "${filter[@]}"
}

test_the_dll_survives_the_races() {
    for arch in x86_64 i686; do
        all_pass wine_run "$BUILD/$arch/races.exe"
    done
}

test_the_dll_unloads_whenever_it_is_freed_and_leaves_nothing_behind() {
    for arch in x86_64 i686; do
        wine_run "$BUILD/$arch/lifetime.exe" unloading $((12 * repeats * repeats)) | tee output
        must_contain output unloaded
    done
}

test_a_process_may_exit_with_timers_armed_and_callbacks_running() {
    local status
    for arch in x86_64 i686; do
        for way in exit-from-main exit-from-callback; do
            for _ in $(seq $((2 * repeats))); do
                status=0
                despite_exit_race $arch timeout 120 "$ROOT/tools/scripts/wine-run.sh" \
                    "$BUILD/$arch/lifetime.exe" $way || status=$?
                ((status == 42)) || die "$way on $arch gave the status $status"
            done
        done
    done
}

run_tests "$@"
