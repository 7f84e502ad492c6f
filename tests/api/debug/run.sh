#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [PLATFORMS="native x86_64 i686"] [SOAK=1] run.sh [WORD]
#
# Tests the debug channel and the snapshots, on each platform.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly HERE=$ROOT/tests/api/debug
read -ra platforms <<<"${PLATFORMS:-native x86_64 i686}"
unset RTM_DEBUG RTM_DUMP WINEDEBUG

# Plays scenario $2 on platform $1. Its standard error goes to the file "log".
play() {
    local command=("$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/scenarios")
    [[ $1 == native ]] || command=(wine_run "$BUILD/$1/scenarios.exe")
    case $2 in # those that exit with a table open, and so with its threads running
    exit_registered | indirect_waits) command=(despite_exit_race "$1" "${command[@]}") ;;
    esac
    : >log
    "${command[@]}" "$2" 2>>log || die "$2 failed on $1: $(tail -n 20 log)"
}

# As play, with $3 as the platform's usual setting for the channel.
play_with() {
    if [[ $1 == native ]]; then
        RTM_DEBUG=$3 play "$1" "$2"
    else
        WINEDEBUG=$3 play "$1" "$2"
    fi
}

# Runs the command $1 for each platform at once, each in a folder of its own.
everywhere() {
    local platform job jobs=()
    for platform in "${platforms[@]}"; do
        mkdir -p "$platform"
        (
            cd "$platform"
            "$1" "$platform" "${@:2}"
        ) &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job"
    done
}

# Holds scenario $2 to its expectations under each of the further settings.
meets_expectations() {
    local setting
    for setting in "${@:3}"; do
        play_with "$1" "$2" "$setting"
        awk -f "$HERE/expectations.awk" log || die "on $1 with $setting"
    done
}

# Holds that the log has these classes of line from the channel, and no other.
has_classes() {
    local found
    found=$(sed -nE 's/^([0-9a-f]+:)*([a-z]+):rtm:.*/\2/p' log | sort -u | xargs)
    [[ $found == "$2" ]] || die "$1 gives '$found', not '$2'"
}

test_each_refusal_names_its_argument_and_cause() {
    everywhere meets_expectations refusals warn+rtm +rtm
}

names_each_cause() {
    local command=("$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/causes")
    [[ $1 == native ]] || command=(wine_run "$BUILD/$1/causes.exe")
    RTM_DEBUG=warn must_pass "${command[@]}" 2>log
    awk -f "$HERE/expectations.awk" log | head -n 30
    # Every export was refused.
    [[ $(awk '$1 == "expect" { print $2 }' log | sort -u | wc -l) == $(grep -c '^DWORD WINAPI Rtm' "$ROOT/include/rtmv2.h") ]]
}

test_every_export_blames_the_argument_that_was_spoiled_for_what_was_done_to_it() {
    everywhere names_each_cause
}

test_a_deregistering_entity_is_not_blamed_for_another_argument() {
    everywhere meets_expectations departure warn+rtm
}

test_a_wait_for_methods_and_a_deadlock_name_their_obstacle() {
    everywhere meets_expectations standstills warn+rtm
}

test_calls_that_look_mistaken_are_warned_of() {
    everywhere meets_expectations doubts warn+rtm +rtm
}

test_ordinary_results_bring_no_warning_and_keep_the_last_error() {
    everywhere meets_expectations ordinary_results +rtm
}

test_pointers_that_an_export_ignores_may_be_wild() {
    everywhere meets_expectations wild_pointers +rtm
}

test_what_is_left_behind_is_reported_by_type() {
    everywhere meets_expectations leaks warn+rtm
}

test_a_blocked_callback_or_lock_is_reported_once_while_it_blocks() {
    everywhere meets_expectations blocking warn+rtm
}

test_a_wait_for_an_object_that_the_call_does_not_name_is_reported() {
    everywhere play_with indirect_waits warn+rtm
}

test_leaksanitizer_follows_pointers_in_an_open_table_but_not_in_an_ended_one() {
    play native exit_with_block
    grep -qa __asan_init "$BUILD/sanitize/scenarios" || skip "it takes LeakSanitizer, which this build lacks"
    must_exit "$SANITIZER_STATUS" "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/scenarios" lose_block
    must_contain failure "1234 byte(s) leaked in 1 allocation(s)"
}

test_no_thread_outlives_the_last_table() {
    RTM_DUMP=routes.txt everywhere meets_expectations short_life +rtm
}

# The trace of the conformance tests that spoil arguments; with SOAK=1, of them all.
test_every_export_explains_each_refusal_in_one_line() {
    local filter=(is_refused)
    [[ -z ${SOAK:-} ]] || filter=()
    { RTM_DEBUG=+rtm,+tid "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/sanitize/conformance" \
        "${filter[@]}" >results; } 2>&1 | awk -f "$HERE/audit.awk" >audit || die "$(tail audit results)"
    must_equal audit "$(grep -c '^DWORD WINAPI Rtm' "$ROOT/include/rtmv2.h") exports refused a call"
}

follows_settings() {
    local pair
    for pair in "${@:2}"; do
        play_with "$1" leaks "${pair%=*}"
        has_classes "${pair%=*} on $1" "${pair#*=}"
    done
}

test_settings_mean_what_they_do_in_wine() {
    everywhere follows_settings "fixme-all=" "+rtm=trace warn" "warn+rtm=warn" "trace+rtm=trace" "-all=" \
        "warn+all=warn" "+rtm,warn-rtm=trace" "warn+rtm,-all=warn" "+rtmx,warn+other="
}

test_all_includes_the_channel() {
    # Relay would log each call that any DLL makes.
    everywhere follows_settings "+all,-relay,-snoop,-heap,-timestamp=trace warn"
}

overrides_winedebug() {
    WINEDEBUG=-all RTM_DEBUG=warn play "$1" leaks
    awk -f "$HERE/expectations.awk" log
    has_classes warn warn
    WINEDEBUG=+rtm RTM_DEBUG=off play "$1" leaks
    has_classes off ""
}

test_rtm_debug_works_everywhere_and_has_the_last_word() {
    everywhere overrides_winedebug
}

test_rtm_debug_has_short_forms_and_names_what_it_cannot_read() {
    follows_settings native "=" "1=trace warn" "0=" "TRACE=trace warn" "rtm=trace warn" "err=" \
        "wrn+rtm=err" "warn, verbose=err warn"
    must_contain log 'err:rtm:RTM_DEBUG "verbose" is not understood'
}

# Each line of the channel that the manual shows is one that this scenario gives.
shows_the_manual() {
    local line count=0
    play_with "$1" missing_routes +rtm
    sed -E 's/0x[0-9a-f]+/0x/g' log >plain
    while read -r line; do
        must_contain plain "$line"
        count=$((count + 1))
    done < <(sed -nE 's/0x[0-9a-f]+/0x/g; s/^ *((warn|trace):rtm:Rtm|trace:rtm:expiry)/\1/p' \
        "$ROOT/docs/troubleshooting.md")
    ((count >= 10))
}

test_the_trace_is_as_the_troubleshooting_page_shows() {
    everywhere shows_the_manual
}

round_trip() {
    local file="rou tés 路.txt"
    echo "left by an earlier run" >"$file"
    RTM_DUMP=$file play "$1" varied_tables
    must_contain "$file" "# multicast only: 11.0.0.0/8 metric 1 preference 2 protocol p8"
    must_contain "$file" "# in no view: 12.0.0.0/8"
    must_contain "$file" "# Routes in the IPv6 table of instance 5"
    printf '%s\n' "load $file" show | wine_run "$BUILD/x86_64/rtmsh.exe" - >shown
    must_equal shown \
        "0.0.0.0/0 via 192.0.2.1 if 3 metric 1 preference 2 protocol p8" \
        "10.0.0.0/8 via 192.0.2.1 if 3 via 192.0.2.2 if 3 metric 4294967295 preference 2 protocol p8" \
        "10.1.0.0/16 blackhole metric 4294967295 preference 2 protocol p8" \
        "10.2.0.0/16 unreachable metric 4294967295 preference 2 protocol p8" \
        "10.3.0.0/16 via 0.0.0.0 if 4 via 192.0.2.2 if 3 metric 4294967295 preference 2 protocol p8" \
        "192.0.2.0/24 if 3 metric 1 preference 2 protocol p8" \
        "192.0.2.0/24 metric 1 preference 2 protocol p4294967295" \
        "::/0 via fe80::1 metric 1 preference 2 protocol p14" \
        "1:0:0:2::3/128 metric 1 preference 2 protocol p14" \
        "2001:db8:0:1::/64 via 192.0.2.7 if 4 metric 1 preference 2 protocol p14"
    grep -v '^#' "$file" | diff - shown
    [[ ! -s log && $(find . -name '*.tmp') == "" ]]
}

test_rtmsh_loads_the_routes_that_a_program_had_before_it_deregistered() {
    everywhere round_trip
}

keeps_a_crowd() {
    RTM_DUMP=routes.txt play "$1" crowded_table
    grep -v '^#' routes.txt >listed
    seq 0 8999 | awk '{ id = $1 % 300; print "10.0.0.0/8 metric", $1, "preference 2 protocol",
        id < 254 ? "p" 1000 + id : "other" }' | diff - listed | head
}

test_a_snapshot_has_all_routes_of_a_crowded_destination_and_names_254_protocols() {
    everywhere keeps_a_crowd
}

keeps_the_last_state() {
    RTM_DUMP=$PWD/routes.txt play "$1" exit_registered
    must_contain routes.txt "10.0.0.0/8"
}

test_a_program_that_just_exits_leaves_its_routes() {
    everywhere keeps_the_last_state
}

test_a_signal_handler_may_exit_in_the_middle_of_a_search() {
    RTM_DUMP=routes.txt must_exit 0 timeout 60 "$ROOT/tools/scripts/sanitized-run.sh" \
        "$BUILD/sanitize/scenarios" exit_in_search
    must_contain routes.txt "10.0.0.0/8"
}

test_a_snapshot_follows_changes_and_nothing_else() {
    RTM_DUMP=routes.txt everywhere play changing_table
}

test_a_snapshot_of_a_busy_table_is_always_whole() {
    RTM_DUMP=routes.txt everywhere play busy_table
    for platform in "${platforms[@]}"; do
        [[ $(grep -c '^[0-9]' "$platform/routes.txt") == 20001 ]]
    done
}

reports_once() {
    local file
    mkdir folder
    for file in nowhere/é.txt folder; do
        RTM_DUMP=$file play_with "$1" varied_tables fixme-all
        [[ $(grep -c "err:rtm:RTM_DUMP cannot write .*${file#*/}: ." log) == 1 ]] || die "$1: $(cat log)"
    done
}

test_an_unwritable_snapshot_is_reported_once() {
    everywhere reports_once
}

test_a_snapshot_replaces_the_target_of_a_link_but_never_a_pipe() {
    touch target
    ln -s target link
    RTM_DUMP=./link play native exit_registered
    must_contain target "10.0.0.0/8"
    mkfifo pipe
    RTM_DUMP=pipe play native exit_registered
    must_contain log "it is not a regular file"
    [[ -p pipe ]]
}

run_tests "$@"
