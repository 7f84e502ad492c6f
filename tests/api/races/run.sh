#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] [RACE_SECONDS=N] run.sh [WORD]
#
# Races: under ThreadSanitizer, and then against the real DLL under Wine, which is also unloaded and
# killed at the worst moments.
#
# The long form is bounded by the clock, whatever the machine's speed: each test starts again
# until RACE_SECONDS are over.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly seconds=${RACE_SECONDS:-${SOAK:+30}}

# Runs a command once, and again while the test has time left.
repeat() {
    local end=$((SECONDS + ${seconds:-0}))
    "$@"
    while ((SECONDS < end)); do
        "$@"
    done
}

on_both() {
    "$@" x86_64
    "$@" i686
}

races_natively() {
    must_pass "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/thread/races" "$@"
}

test_threadsanitizer_finds_no_race() {
    repeat races_natively
}

# The channel and the snapshots look at the tables from the side, and have a thread of their own.
# They slow every call, so the long form takes all the tests, but at their usual size.
test_threadsanitizer_finds_no_race_with_the_channel_and_snapshots_on() {
    local filter=(expiry_or_reference/ipv4)
    [[ -z ${SOAK:-} ]] || filter=()
    SOAK='' RTM_DEBUG=warn RTM_DUMP=routes.txt repeat races_natively "${filter[@]}"
}

races_under_wine() {
    must_pass wine_run "$BUILD/$1/races.exe"
}

test_the_dll_survives_the_races() {
    repeat on_both races_under_wine
}

unloads() {
    local rounds=12
    [[ -z ${SOAK:-} ]] || rounds=120
    wine_run "$BUILD/$1/lifetime.exe" unloading $rounds | tee output
    must_contain output unloaded
}

test_the_dll_unloads_whenever_it_is_freed_and_leaves_nothing_behind() {
    repeat on_both unloads
}

exits() {
    local way status
    for way in exit-from-main exit-from-callback exit-from-main exit-from-callback; do
        status=0
        despite_exit_race "$1" timeout 120 "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$1/lifetime.exe" $way || status=$?
        ((status == 42)) || die "$way on $1 gave the status $status"
    done
}

test_a_process_may_exit_with_timers_armed_and_callbacks_running() {
    repeat on_both exits
}

exits_during_a_search() {
    must_exit 42 despite_exit_race "$1" timeout 60 "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$1/lifetime.exe" exit-during-search
}

test_a_table_still_works_after_the_exit_has_killed_a_search_that_took_no_lock() {
    repeat on_both exits_during_a_search
}

# 32-bit Wine 8 can crash if the exit finds a thread that is still being set up.
test_on_x86_no_thread_is_still_starting_when_a_call_returns() {
    repeat must_exit 42 despite_exit_race i686 wine_run "$BUILD/i686/lifetime.exe" exit-at-once
}

run_tests "$@"
