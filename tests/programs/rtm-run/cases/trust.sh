# shellcheck shell=bash
# shellcheck disable=SC2034 # launch reads THROUGH
# Clients, links and sockets that would harm a run, and processes that are not where it is.

# Without the capability, binds a port that reads as the lock of each protocol number.
squat() {
    # shellcheck disable=SC2016 # the variables are Perl's
    setpriv --bounding-set -net_admin perl -MSocket -e '
        for $place (0 .. 15) {
            socket($ports[$place], 16, SOCK_RAW, 0);
            bind($ports[$place], pack("S x2 L L", 16, 1 << 30 | $place << 26, 1 << 29)) and die "joined";
            bind($ports[$place], pack("S x2 L L", 16, 1 << 30 | $place << 26, 1)) or die $!;
        }
        syswrite STDOUT, "bound\n";
        sleep' >squat.log 2>&1 &
    await_line squat.log bound
}

test_native_nobody_without_the_capability_can_keep_a_run_from_starting() {
    local name
    prepare
    squat
    for name in a b; do
        launch $name
        tell $name "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    done
    await_routes "blackhole 10.1.0.0/16"
    PROTOCOL=161 await_routes "blackhole 10.1.0.0/16 metric 4278190081"
    kill -KILL "${RUN[a]}" "${RUN[b]}"
    must_end_with a 137
    must_end_with b 137
    WINE=true "$RTM_RUN" nothing 2>next.log
    must_contain next.log "removed 2 routes that a killed rtm-run left"
    has_no_trace_of_a_run
}

test_native_clients_that_stall_flood_or_die_in_the_handshake_harm_no_other() {
    local folder
    prepare
    launch a --import
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0"
    folder=$(echo /tmp/rtm-run.*)
    [[ $(stat -c %a "$folder" "$WINEPREFIX"/drive_c/windows/rtm-run/{,*} 2>/dev/null | sort -u) == 700 ]]

    # Only an id makes a file, and only so many wait.
    printf '../../../../evil\nABCDEF0123456789\n0123456789abcde\n\0\377rubbish' >"$folder/door"
    printf '%016x\n' {1..600} >"$folder/door"
    wait_until test -p "$folder/0000000000000258.up"
    wait_until not test -e "$folder/0000000000000158.up"
    (($(compgen -G "$folder/*.up" | wc -l) == 256))
    connect_by_hand 0000000000000fff
    exec {UP}>&- {DOWN}<&-
    not compgen -G "$folder/*[A-Fv]*.up"

    # This one never reads what it imports, while far more than its FIFO holds comes and goes.
    join_by_hand
    send_blackhole 1
    tell a "flood 0 30000 0"
    wait_until count_is -4 30001
    tell a "drain 0 30000" "as 6 14" "add 2001:db8::/32 - $BLACKHOLE" "as 4 14"
    await_routes "blackhole "{10.1.0.0/16,2001:db8::/32}
    wait_until table_is a "10.1.0.0/16 imported 0 0 0 blackhole"
    wire 'route("10.2.0.0/16", source => 1)' >&"$UP"
    await_routes "blackhole 2001:db8::/32"
    must_contain a.log "it sent a bad rank"
}

test_native_no_link_in_the_prefix_is_followed() {
    local planted windows=$WINEPREFIX/drive_c/windows
    mkdir -p elsewhere/{windows,all,rtm-run.planted}
    mkfifo elsewhere/rtm-run.planted/door
    touch elsewhere/all/precious
    find elsewhere -printf '%p %m\n' | sort >before
    for planted in "$WINEPREFIX/drive_c" "$windows"{,/rtm-run{,/all}}; do
        rm -rf "$WINEPREFIX"
        mkdir -p "${planted%/*}"
        ln -s "$PWD/elsewhere" "$planted"
        WINE=false must_exit 125 "$RTM_RUN" --all
        must_contain failure "follows no link"
        WINE=true "$RTM_RUN" nothing 2>warning
        [[ $planted == */all ]] || must_contain warning "rtmctl will not find this run"
    done
    ln -s "$PWD/elsewhere/rtm-run.planted" "$windows/rtm-run"
    ln -s "$PWD/elsewhere/rtm-run.planted" /tmp
    WINE=true "$RTM_RUN" nothing
    find elsewhere -printf '%p %m\n' | sort | diff before -
    rm -r "$WINEPREFIX"
    must_exit 125 "$RTM_RUN" --all
    must_contain failure "--all needs a Wine prefix"
}

test_a_wine_with_a_tmp_of_its_own_is_mirrored_through_the_prefix() {
    prepare
    stop_prefix
    cat >sandbox <<-'END'
		#!/bin/sh
		mount -n -t tmpfs tmpfs "$RTM_RUN_CHANNEL" && exec wine "$@"
	END
    chmod +x sandbox
    WINE="unshare --mount ./sandbox" launch a --import
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE" "list table"
    must_contain table "10.0.1.0/24 imported"
    await_routes "blackhole 10.1.0.0/16"
    finish a
    [[ ! -s a.log && ! -e $WINEPREFIX/drive_c/windows/rtm-run ]]
}

test_a_service_and_a_program_see_each_others_routes_and_the_better_gets_the_kernel() {
    local administrators="10.9.0.0/16 imported 3 10 0 10.0.2.2@"
    prepare
    administrators+=$ETH1
    ip route add 10.9.0.0/16 via 10.0.2.2
    make_fifos service
    wine sc create puppet binPath= "Z:$PUPPET service Z:$PWD/service" start= auto
    launch a --all --import
    tell a "as 4 20" "hop 0 10.0.1.2 $ETH0" "add 10."{1,2}".0.0/16 0"
    tell service "as 4 30" "hop 0 10.0.2.2 $ETH1" "add 10.1.0.0/16 0" "as 4 10" "add 10.2.0.0/16 - $BLACKHOLE"
    await_routes "10.1.0.0/16 via 10.0.1.2 dev eth0" "blackhole 10.2.0.0/16"
    wait_until table_is a "10.1.0.0/16 "{"own 20 20 0 10.0.1.2@$ETH0","imported 30 30 0 10.0.2.2@$ETH1"} \
        "10.2.0.0/16 "{"imported 10 10 0 blackhole","own 20 20 0 10.0.1.2@$ETH0"} "$administrators"
    ln -s "$WINEPREFIX/drive_c/windows/system32/service.table" . # where a service starts
    wait_until table_is service "10.1.0.0/16 "{"imported 20 20 0 10.0.1.2@$ETH0","own 30 30 0 10.0.2.2@$ETH1"} \
        "10.2.0.0/16 "{"own 10 10 0 blackhole","imported 20 20 0 10.0.1.2@$ETH0"} "$administrators"
    must_exit 125 "$RTM_RUN" --all
    must_contain failure "with --all is running for the Wine prefix $WINEPREFIX already"
    [[ ! -s a.log ]]

    # The FIFOs reach across namespaces, but the interfaces do not.
    make_fifos stranger
    on peer wine "$PUPPET" stranger &
    tell stranger "as 4 40" "as 6 40"
    await_line a.log "puppet.exe ($(processes_of stranger | tail -1)) or its wineserver is in another network namespace"
    (($(wc -l <a.log) == 1))
    finish a
    [[ -e service.stopped ]]
    routes_are
}

if [[ -n ${SOAK:-} ]]; then
    # shellcheck disable=SC2016 # the variables are Perl's and awk's
    test_routes_past_the_limit_are_ignored_and_a_table_far_behind_is_sent_everything_again() {
        local stalled
        RTM_RUN=$BUILD/native/rtm-run # the sanitizers would take gigabytes
        prepare
        THROUGH=(sh -c 'exec "$@" >/dev/null' -)
        launch a --import --dry-run
        tell a "as 6 14"
        join_by_hand
        stalled=$DOWN
        join_by_hand
        wire 'route(join ".", unpack "C4", pack "N", $_) for 1 .. 4194310' >&"$UP"
        wait_until eval "'$RTMCTL' status | grep '4194304.* 6 more ignored'"
        must_contain a.log "its further routes are ignored"
        exec {UP}>&-
        wait_until eval "'$RTMCTL' --json status | jq -e '.installed == 0'"
        # What was on its way comes first, and then a resync with nothing but the connected routes.
        wire print_mirror <&"$stalled" >imported &
        wait_until awk '$1 == "begin" { begun++; count = 0 } $1 == "unicast" || $1 == "blackhole" { count++ }
            $1 == "end" && begun == 2 { found = count == 2 } END { exit !found }' imported
    }
fi
