# shellcheck shell=bash
# The program's children, its end, and signals.

# Starts a process group that has this number, in the test's own process namespace.
start_group() {
    echo $(($1 - 1)) >/proc/sys/kernel/ns_last_pid
    setsid sleep 600 &>/dev/null &
    (($! == $1))
}

test_each_process_has_its_routes_while_it_lives() {
    local name group
    prepare
    # This time rtm-run's Wine starts the server and services, which must not be waited for.
    stop_prefix
    launch a --grace 1
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    group=$(group_of a)
    for name in b c d; do
        make_fifos $name
    done
    tell a "spawn b" "spawn c" "detach d"
    tell b "as 4 14" "add 10.1.0.0/16 - $DISCARD" "add 10.2.0.0/16 - $DISCARD" "as 6 14"
    tell c "as 4 14" "add 10.3.0.0/16 - $BLACKHOLE" "as 6 14" "add 2001:db8::/32 - $BLACKHOLE"
    await_routes "blackhole "{10.1.0.0/16,10.3.0.0/16,2001:db8::/32} "unreachable 10.2.0.0/16"
    echo crash >c.in
    await_routes "blackhole 10.1.0.0/16" "unreachable 10.2.0.0/16"
    echo "exit 7" >a.in
    await_routes "unreachable 10."{1,2}.0.0/16
    echo "exit 8" >b.in
    await_routes

    # The last child opens its table only now. Having no console, it cannot be asked to stop.
    tell d "as 4 14" "add 10.4.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.4.0.0/16"
    make_fifos bystander
    wine "$PUPPET" bystander &
    tell bystander "as 4 14" "add 10.5.0.0/16 - $BLACKHOLE"
    wait_until start_group "$group" # a stranger, with the number that the program's had
    kill -TERM "${RUN[a]}"
    must_end_with a 7
    routes_are
    program_of d | must_equal -
    tell bystander leave
    not has_ended "$group"
}

test_signals_ask_the_program_to_stop_and_then_force_it() {
    local signal launcher
    prepare
    for signal in INT TERM; do
        launch $signal --grace 600
        tell $signal be-polite "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
        await_routes "blackhole 10.1.0.0/16"
        launcher=$(group_of $signal)
        [[ $(<"/proc/$launcher/comm") == start.exe ]] || launcher=
        [[ -z $launcher ]] || kill -STOP "$launcher"
        kill -$signal "${RUN[$signal]}"
        await_routes
        # The launcher is spared: it can crash on a signal that comes as the program ends.
        if [[ -n $launcher ]]; then
            (((0x$(status_of "$launcher" ShdPnd) & 2) == 0))
            kill -CONT "$launcher"
        fi
        must_end_with $signal 42
    done

    launch stubborn --grace 1
    tell stubborn be-stubborn "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    kill -QUIT "${RUN[stubborn]}"
    must_end_with stubborn 137
    must_contain stubborn.log "did not stop when asked"
    routes_are

    # Asked again, it does not wait for the grace to end.
    # shellcheck disable=SC2034 # launch reads it
    THROUGH=(env --default-signal=HUP)
    launch hurried --grace 600
    tell hurried be-stubborn
    kill -HUP "${RUN[hurried]}"
    await_line hurried.log "ignored event 0"
    wait_until not kill -TERM "${RUN[hurried]}"
    must_end_with hurried 137
    processes_of hurried | must_equal -
}

# Prints the process of the puppet NAME itself, not that of its launcher. It may be a child.
program_of() {
    local process
    for process in $(processes_with "$1"); do
        ! grep -qs ^puppet "/proc/$process/comm" || echo "$process"
    done
}

# Ends the prefix as stop_prefix does, without its seconds of waiting for each process to give in.
halt_prefix() {
    local processes
    mapfile -t processes < <(grep -ls '\.exe$' /proc/[0-9]*/comm | cut -d/ -f3)
    kill -KILL "${processes[@]}" 2>/dev/null || true
    stop_prefix
}

test_a_signal_that_kills_the_program_is_told_and_gives_the_status() {
    local signal number
    start_wine
    for signal in KILL TERM; do
        number=$(kill -l $signal)
        launch $signal
        tell $signal be-polite
        kill -$signal "$(program_of $signal)"
        must_end_with $signal $((128 + number))
        must_contain $signal.log "puppet.exe was killed by signal $number"
    done

    # A child that runs the same file is not the program, whether it dies before it or after.
    # The children are named without ".exe", so the program is too.
    cp "$PUPPET" .
    PUPPET=puppet launch parent
    make_fifos early
    make_fifos late
    tell parent "spawn early" "spawn late"
    tell early be-polite
    tell late be-polite
    kill -KILL "$(program_of early)"
    number=$(program_of parent)
    echo "exit 0" >parent.in
    wait_until has_ended "$number"
    kill -KILL "$(program_of late)"
    must_end_with parent 0
    not grep killed parent.log
}

test_a_linux_program_keeps_its_status_and_its_windows_children_are_served() {
    start_wine
    must_exit 1 "$RTM_RUN" /bin/false
    printf '%s\n' '#!/bin/sh' "wine '$PUPPET' \"\$@\"" 'exit 3' >wrapper
    chmod +x wrapper
    PUPPET=wrapper launch a
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    echo "exit 0" >a.in
    must_end_with a 3
}

test_a_slow_exit_behind_the_launcher_keeps_its_status() {
    local status program
    start_wine
    halt_prefix
    command wineserver -p # one that is not patient
    # Only a 64-bit program has a launcher.
    for status in 0 3; do
        WINE="env LD_LIBRARY_PATH='$BUILD/native' LD_PRELOAD=slow_exit.so SLOW_TO_EXIT=puppet.exe wine" \
            PUPPET=$BUILD/x86_64/puppet.exe launch slow$status
        tell slow$status be-polite
        program=$(program_of slow$status)
        grep -q slow_exit.so "/proc/$program/maps"
        echo "exit $status" >slow$status.in
        must_end_with slow$status $status
        has_ended "$program"
        not grep killed slow$status.log
    done
}

test_command_line_and_missing_parts_are_explained() {
    local option system32=$WINEPREFIX/drive_c/windows/system32
    "$RTM_RUN" --help | grep -F -- --dry-run
    "$RTM_RUN" --version | grep -Ex 'rtm-run [0-9]+\.[0-9]+\.[0-9]+'
    for option in --table={0,x,4294967296} --metric={,-1,1x} --grace=0.5 --tabel; do
        must_exit 2 "$RTM_RUN" "$option" "$PUPPET"
        must_contain failure "${option%=*}"
    done
    must_exit 2 "$RTM_RUN"
    must_contain failure "no program"

    # With echo for Wine, the program's own options and a bare name are seen to arrive.
    touch local.exe
    WINE="echo" "$RTM_RUN" --table main local.exe --help 'a  b' >output 2>warning
    must_equal output "./local.exe --help a  b"
    must_contain warning "has no rtm.dll. Install it with rtm-install"
    must_contain warning "make -f Makefile.mingw install WINEPREFIX='$WINEPREFIX'"
    mkdir -p "$system32"
    echo older >"$system32/rtm.dll"
    WINE=true "$RTM_RUN" local.exe 2>warning
    must_contain warning "no rtm.dll that can pass routes on"
    cp "$BUILD/$ARCH/rtm.dll" "$system32"
    WINE=true "$RTM_RUN" local.exe 2>warning
    not grep -E "has no rtm.dll|beside" warning
    echo older >rtm.dll
    WINE=./absent must_exit 127 "$RTM_RUN" local.exe
    must_contain failure "the rtm.dll beside local.exe"
    must_contain failure "cannot run ./absent: No such file"
}
