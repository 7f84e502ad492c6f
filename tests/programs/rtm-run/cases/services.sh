# shellcheck shell=bash
# shellcheck disable=SC2034 # launch reads THROUGH
# The prefix's life under --all, and its services with and without it.

SERVICE_LOG=/tmp/wine/drive_c/services.log

# install_service NAME MANNER [DEPENDENCY]. win32/service.c has the manners.
install_service() {
    wine "${SERVICE:-$BUILD/$ARCH/service.exe}" "$1" "$2" install "${@:3}"
}

# serve_prefix NAME [OPTION...] starts rtm-run with no program.
serve_prefix() {
    start "$1" "$RTM_RUN" --all "${@:2}"
}

# Holds that the services have recorded exactly this since the last call, in any order.
await_service_events() {
    wait_until must_equal_in_any_order "$SERVICE_LOG" "$@"
    : >"$SERVICE_LOG"
}

test_all_keeps_the_prefix_up_and_stops_its_services_dependants_first() {
    local program
    start_wine
    install_service base prompt
    wine reg add 'HKLM\System\CurrentControlSet\Services\base' /v Group /d lowest /f
    install_service middle slow +lowest
    # Lying among Wine's files does not make it Wine's.
    cp "$BUILD/$ARCH/service.exe" "$WINEPREFIX/drive_c/windows"
    SERVICE='C:\windows\service.exe' install_service top slow middle
    install_service once brief
    halt_prefix

    serve_prefix a --grace 600
    await_service_events {base,middle,top,once}" started"
    make_fifos bystander
    wine "$PUPPET" bystander &
    tell bystander "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    kill -TERM "${RUN[a]}"
    must_end_with a 0
    must_equal "$SERVICE_LOG" {top,middle,base}" "{asked,stopped}
    must_equal a.log
    find "$WINEPREFIX/drive_c" -name 'rtm-keeper*' | must_equal -
    is_running plugplay.exe
    tell bystander be-polite

    # The bystander has kept the prefix up, so it is not Wine that starts the services again.
    : >"$SERVICE_LOG"
    launch b --all
    tell b be-polite
    grep -v once "$SERVICE_LOG" | must_equal - {base,middle,top}" started"
    await_routes "blackhole 10.1.0.0/16"
    must_equal b.log
    : >"$SERVICE_LOG"
    make_fifos child
    tell b "detach child"
    tell child be-polite
    program=$(group_of b)
    echo "exit 7" >b.in
    wait_until has_ended "$program"
    tell child be-polite
    [[ ! -s $SERVICE_LOG ]]
    echo "exit 0" >child.in
    must_end_with b 7
    must_equal "$SERVICE_LOG" {top,middle,base}" "{asked,stopped}
}

test_tables_that_opened_before_all_join_it_and_had_no_thread_until_then() {
    prepare
    ip route add 10.9.0.0/16 via 10.0.2.2
    launch_beside early
    tell early "as 6 14" "hop 0 fe80::2 $ETH0" "add 2001:db8::/48 0" "as 4 14" "hop 0 10.0.1.2 $ETH0" "add 192.0.2.0/24 0"
    launch_beside gone
    tell gone "as 4 14" leave
    [[ $(status_of "$(program_of early)" Threads) == 1 ]]
    serve_prefix a --import
    await_routes "192.0.2.0/24 via 10.0.1.2 dev eth0" "2001:db8::/48 via fe80::2 dev eth0"
    ping -c1 -W5 192.0.2.1
    wait_until eval "table_of early | grep '^10.9.0.0/16 imported'"
    tell early "delete 192.0.2.0/24" leave
    await_routes "2001:db8::/48 via fe80::2 dev eth0"
    finish early
    finish gone
    await_routes
    must_equal a.log
}

test_a_service_is_not_of_the_run_that_happened_to_start_wine() {
    start_wine
    make_fifos service
    wine sc create puppet binPath= "Z:$PUPPET service Z:$PWD/service" start= auto
    halt_prefix
    launch dry --dry-run
    tell dry be-polite
    tell service "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    serve_prefix a
    await_routes "blackhole 10.1.0.0/16"
    not grep 10.1.0.0 dry.log
}

test_all_names_the_services_that_do_not_stop_and_still_stops_the_rest() {
    local stuck=$'st\e[1muck'
    start_wine
    install_service base prompt
    install_service "$stuck" stuck base
    install_service deaf deaf
    serve_prefix a --grace 2
    await_service_events {base,"$stuck",deaf}" started"
    kill -INT "${RUN[a]}"
    must_end_with a 125
    sed 's/.*did not stop when asked: //; s/, /\n/' a.log | sort | must_equal - deaf 'st\x1b[1muck'
    await_service_events "$stuck asked" "base "{asked,stopped}
    wait_until not is_running rtm-keeper.exe

    # A second signal does not wait for the grace, and the services still get their STOP.
    halt_prefix
    launch b --all --grace 600
    tell b be-stubborn
    await_service_events {base,"$stuck",deaf}" started"
    kill -TERM "${RUN[b]}"
    await_line b.log "ignored event 0"
    [[ ! -s $SERVICE_LOG ]]
    wait_until not kill -TERM "${RUN[b]}"
    must_end_with b 137
    must_contain b.log "did not stop when asked: "
    await_service_events "$stuck asked" "base "{asked,stopped}
}

test_all_and_its_prefix_end_together() {
    start_wine
    install_service one prompt
    halt_prefix
    serve_prefix killed
    await_service_events "one started"
    wait_until is_running rtm-keeper.exe
    kill -KILL "${RUN[killed]}"
    wait_until not is_running rtm-keeper.exe
    # Nothing else keeps the prefix up.
    wait_until not is_running service.exe

    halt_prefix
    launch abandoned --all
    tell abandoned be-polite
    halt_prefix
    must_end_with abandoned 125
    must_contain abandoned.log "was shut down"

    WINE=./absent serve_prefix absent
    must_end_with absent 127
    must_contain absent.log "cannot run ./absent"
    WINE=true launch idle --all
    must_end_with idle 125
    must_contain idle.log "Wine did not start"
}

test_all_runs_from_a_lone_copy_with_a_wine_that_is_wrapped_and_has_its_own_tmp() {
    start_wine
    install_service one prompt
    halt_prefix
    cp "$RTM_RUN" lone
    # A wrapper that chatters and stays, as a sandbox's does. Only the prefix and the build show.
    cat >sandbox <<-END
		#!/bin/bash -e
		source "$ROOT/tools/scripts/common.sh"
		source "$ROOT/tools/scripts/namespace.sh"
		exec {prefix}<"$WINEPREFIX"
		cover_folder /tmp
		mkdir "$WINEPREFIX"
		mount -n --no-canonicalize --rbind /proc/self/fd/\$prefix "$WINEPREFIX"
		echo "entering the sandbox"
		wine "\$@"
	END
    WINE="unshare --mount bash -e sandbox" RTM_RUN=./lone serve_prefix a
    await_service_events "one started"
    kill -TERM "${RUN[a]}"
    must_end_with a 0
    await_service_events "one "{asked,stopped}
}

test_all_needs_no_32_bit_wine_and_may_be_stopped_as_it_starts() {
    local loader
    loader=$(command -v wine64 /usr/lib/wine/wine64 | head -1) || true
    [[ -n $loader ]] || skip "this Wine has no loader for 64 bits alone"
    start_wine
    SERVICE=$BUILD/x86_64/service.exe install_service one prompt
    halt_prefix
    # The signal comes before Wine has begun, so the program is never run.
    # shellcheck disable=SC2016 # the script expands it
    printf '#!/bin/sh\nkill -TERM $PPID\nexec %s "$@"\n' "$loader" >interrupted
    chmod +x interrupted
    WINE=./interrupted launch a --all
    must_end_with a 143
    must_equal "$SERVICE_LOG" "one "{started,asked,stopped}
    not grep -E "killed|services" a.log
}

test_the_systemd_units_command_serves_a_prefix_with_what_the_unit_allows() {
    local unit=$ROOT/tools/release/rtm-run@.service command bounds
    read -ra command < <(sed -n 's/^ExecStart=//p' "$unit")
    bounds=$(sed -n 's/^CapabilityBoundingSet=//p' "$unit" | sed 's/ *CAP_/,+/g')
    start_wine
    install_service one prompt
    halt_prefix
    PATH=${RTM_RUN%/*}:$PATH setpriv --no-new-privs --bounding-set "-all${bounds,,}" --inh-caps +net_admin \
        --ambient-caps +net_admin "${command[@]}" >unit.log 2>&1 &
    RUN[unit]=$!
    await_service_events "one started"
    (((0x$(status_of "$(processes_named service.exe)" CapPrm) & NET_ADMIN) == 0))
    kill -TERM "${RUN[unit]}"
    must_end_with unit 0
    await_service_events "one "{asked,stopped}
}

test_without_all_a_service_is_neither_waited_for_nor_signalled() {
    start_wine
    install_service one prompt
    halt_prefix
    # The server stays, and so do the services that the program's Wine starts.
    wineserver -p
    launch a --grace 1
    make_fifos child
    tell a be-polite "detach child"
    tell child be-polite
    await_service_events "one started"
    [[ $(status_of "$(processes_named service.exe)" PPid) == "${RUN[a]}" ]]
    kill -TERM "${RUN[a]}"
    must_end_with a 42
    program_of child | must_equal -
    must_equal "$SERVICE_LOG"
    is_running service.exe

    halt_prefix
    wineserver -p
    launch b
    tell b be-polite
    finish b
    is_running service.exe
}

test_a_service_that_all_has_started_can_be_installed_again() {
    start_wine
    install_service one brief
    serve_prefix a
    await_service_events "one started"
    wait_until eval "wine sc delete one >/dev/null || true; install_service one prompt"
}
