# shellcheck shell=bash
# rtm-install --router and --ip-helper, with a mock of Wine. The suites rtmhost and installed use the
# real one.
# shellcheck disable=SC2154 # "system32" and "syswow64" are set in install.sh

# The mock keeps each DLL override as a file in the prefix, so that a snapshot shows them.
mock_wine() {
    local folder
    fake_prefix 'a prefix'
    mkdir -p 'a prefix/overrides' wines/{x86_64,i386}-windows
    touch wines/{x86_64,i386}-windows/{mprapi,iphlpapi}.dll
    for folder in "$system32" "$syswow64"; do
        echo "Wine's" | tee "$folder"/{cmd.exe,mprapi.dll,iphlpapi.dll,netsh.exe} >"$folder/RTUTILS.DLL"
    done
    echo builtin >'a prefix/overrides/rtutils'
    cat >mock <<'END'
#!/bin/sh
value=$WINEPREFIX/overrides/$5
case "$1 $2" in
'reg add') echo "$7" >"$value" && echo Done ;;
'reg delete') /bin/rm "$value" && echo Done ;;
'reg query')
    [ -f "$value" ] || { echo 'Not found' && exit 1; }
    read -r data <"$value" && printf '\nHKEY_\n    %s    REG_SZ    %s\n' "$5" "$data"
    ;;
'cmd /c') echo "$4" ;;
*cmd.exe*) echo "$WINEPREFIX/../wines/a b" ;;
esac
END
    chmod +x mock
    export WINE=$PWD/mock
}

test_make_installs_the_router_only_when_asked_and_uninstalls_it_unasked() {
    local file
    mock_wine
    snapshot 'a prefix' >before
    WINE=false make_in_prefix install
    not cmp "$BUILD/x86_64/mprapi.dll" "$system32/mprapi.dll"
    run_make install ROUTER=1 WINEPREFIX="$PWD/a prefix"
    cmp "$BUILD/x86_64/rtmhost.exe" "$system32/../rtmhost.exe"
    cmp "$BUILD/i686/rtmhost.exe" "$syswow64/rtmhost.exe"
    for file in rtm.dll rtutils.dll mprapi.dll rip.dll; do
        cmp "$BUILD/x86_64/$file" "$system32/$file"
        cmp "$BUILD/i686/$file" "$syswow64/$file"
    done
    [[ $syswow64/mprapi_wine.dll -ef wines/i386-windows/mprapi.dll ]]
    cat 'a prefix'/overrides/* | must_equal - native,builtin native,builtin
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
}

install_script() {
    "$ROOT/tools/release/install.sh" --from "${FROM:-$BUILD}" "$@" 'a prefix' >output
}

test_make_installs_ip_helper_only_when_asked_and_beside_the_router() {
    local file
    mock_wine
    echo disabled >'a prefix/overrides/netsh.exe'
    snapshot 'a prefix' >before
    must_fail run_make install IP_HELPER=yes WINEPREFIX="$PWD/a prefix"
    must_contain failure 'IP_HELPER must be 1 or 0'
    run_make install ROUTER=1 WINEPREFIX="$PWD/a prefix"
    cat "$system32"/{iphlpapi.dll,netsh.exe} | must_equal - "Wine's" "Wine's"
    run_make install IP_HELPER=1 WINEPREFIX="$PWD/a prefix"
    for file in iphlpapi.dll route.exe netsh.exe mprapi.dll; do
        cmp "$BUILD/x86_64/$file" "$system32/$file"
        cmp "$BUILD/i686/$file" "$syswow64/$file"
        must_equal "a prefix/overrides/${file%.dll}" native,builtin
    done
    [[ $system32/iphlpapi_wine.dll -ef wines/x86_64-windows/iphlpapi.dll ]]
    [[ $syswow64/iphlpapi_wine.dll -ef wines/i386-windows/iphlpapi.dll ]]

    # Neither a repeat nor a plain install takes anything out, or saves our own files as Wine's.
    snapshot 'a prefix' >installed
    run_make install IP_HELPER=1 ROUTER=1 WINEPREFIX="$PWD/a prefix"
    WINE=false make_in_prefix install
    snapshot 'a prefix' | diff installed -
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
}

test_a_prefix_whose_first_server_still_runs_is_refused_with_the_remedy() {
    mock_wine
    mv 'a prefix/system.reg' 'a prefix/.update-timestamp'
    must_fail install_script --ip-helper
    must_contain failure 'wineserver -w'
}

test_a_vendors_rip_dll_stays_and_a_wine_without_x86_gets_only_x64_files() {
    mock_wine
    echo "a vendor's" >"$system32/RIP.DLL"
    rm "$syswow64"/*
    snapshot 'a prefix' >before
    install_script --router
    find 'a prefix' -iname 'rip.*' -exec cat {} + | must_equal - "a vendor's"
    names_in "$syswow64" | must_equal - rtm.dll
    must_contain output 'this Wine runs no i686 programs'
    install_script --uninstall
    snapshot 'a prefix' | diff before -
}

test_the_router_is_refused_without_the_right_wine_and_nothing_changes() {
    mock_wine
    snapshot 'a prefix' >before
    WINE=./missing must_fail install_script --router
    must_contain failure 'there is no ./missing'
    WINE=false must_fail install_script --router
    must_contain failure 'Wine failed'
    touch tracked_files
    WINE='' must_fail install_script --router
    must_contain failure "Proton's prefix"
    snapshot 'a prefix' | diff before -
}

# Runs the script, and kills it just before its Nth command that changes something. Fails if it
# ended first.
interrupt_at() {
    local status=0
    echo "$1" >countdown
    PATH=$PWD/shims:$PATH WINE=$PWD/shims/mock install_script "${@:2}" 2>/dev/null || status=$?
    ((status == 0 || status == 137)) || die "status $status at step $1"
    # Network programs must start meanwhile: there is Wine's DLL, or ours with Wine's behind it.
    grep -q "Wine's" "$system32/iphlpapi.dll" || [[ -f $system32/iphlpapi.dll && -f $system32/iphlpapi_wine.dll ]] ||
        die "no working iphlpapi.dll at step $1"
    ((status != 0))
}

make_shims() {
    local program
    mkdir shims
    for program in "$PWD/mock" $(type -P cp mv ln rm mkdir rmdir); do
        cat >"shims/${program##*/}" <<END
#!/bin/sh
case \$1\$2 in regquery | cmd* | C:*) ;; *) read -r left <countdown && echo \$((left -= 1)) >countdown ;; esac
[ "\$left" != 0 ] || exec kill -KILL \$PPID
exec ${program@Q} "\$@"
END
    done
    chmod +x shims/*
}

# Usage: survives_every_interruption OPTION
survives_every_interruption() {
    local file step
    mock_wine
    make_shims
    # One architecture and small files keep it quick.
    sed -i s/win64/win32/ 'a prefix/system.reg'
    mkdir -p small/i686
    for file in rtm.dll rtmhost.exe rtutils.dll mprapi.dll rip.dll iphlpapi.dll route.exe netsh.exe; do
        echo "$file of rtm.dll for Wine" >"small/i686/$file"
    done
    export FROM=small TMPDIR=$PWD
    snapshot 'a prefix' >before
    install_script "$1"
    snapshot 'a prefix' >installed

    for ((step = 1; ; step++)); do
        interrupt_at $step --uninstall || break
        ((step % 2)) || { install_script --uninstall && snapshot 'a prefix' | diff before -; }
        install_script "$1"
        snapshot 'a prefix' | diff installed -
    done
    ((step > 15))
    for ((step = 1; ; step++)); do
        interrupt_at $step "$1" || break
        ((step % 2)) || { install_script "$1" && snapshot 'a prefix' | diff installed -; }
        install_script --uninstall
        snapshot 'a prefix' | diff before -
    done
    ((step > 15))
}

test_a_router_install_or_uninstall_that_is_killed_at_any_step_is_finished_or_undone_by_the_next() {
    survives_every_interruption --router
}

test_an_ip_helper_install_or_uninstall_that_is_killed_at_any_step_is_finished_or_undone_by_the_next() {
    survives_every_interruption --ip-helper
}

# Writes a Wine that runs the shell's COMMANDS, once, in place of the first call that matches PATTERN.
# Usage: wine_that_at PATTERN COMMANDS
wine_that_at() {
    touch armed
    printf '%s\n' '#!/bin/sh' "case \"\$*\" in $1) if rm armed 2>/dev/null; then $2; fi ;; esac" 'exec ./mock "$@"' >odd-wine
    chmod +x odd-wine
}

test_ctrl_c_stops_the_script_even_if_wines_program_exits_in_the_ordinary_way() {
    mock_wine
    snapshot 'a prefix' >before
    install_script --ip-helper
    # shellcheck disable=SC2016 # the mock expands it
    wine_that_at "'reg delete'*" 'kill -INT $PPID; echo Done; exit 0'
    WINE=./odd-wine must_exit 130 env --default-signal=INT "$ROOT/tools/release/install.sh" --uninstall 'a prefix'
    must_contain failure 'Run this again'
    install_script --uninstall
    snapshot 'a prefix' | diff before -
}

test_a_reg_exe_that_is_killed_passes_neither_for_done_nor_for_a_missing_value() {
    local status verb
    mock_wine
    echo builtin >'a prefix/overrides/iphlpapi'
    snapshot 'a prefix' >before
    for status in 0 1; do
        for verb in query add; do
            wine_that_at "'reg $verb'*" "exit $status"
            WINE=./odd-wine must_fail install_script --ip-helper
            must_contain failure "Wine failed at: reg $verb"
        done
        install_script --ip-helper
        for verb in add query delete; do
            wine_that_at "'reg $verb'*" "exit $status"
            WINE=./odd-wine must_fail install_script --uninstall
            must_contain failure "Wine failed at: reg $verb"
        done
        install_script --uninstall
        snapshot 'a prefix' | diff before -
    done
}

test_a_second_copy_of_the_script_waits_for_the_first_but_not_for_wines_services() {
    local first second
    mock_wine
    snapshot 'a prefix' >before
    mkfifo gate service
    wine_that_at "'reg add'*" 'timeout 60 cat service & read -r _ <gate'
    WINE=./odd-wine install_script --ip-helper &
    first=$!
    wait_until test ! -e armed
    install_script --uninstall 2>second &
    second=$!
    await_line second 'Waiting for another rtm-install' || { echo | timeout 5 tee gate service && false; }
    echo >gate
    wait $first
    wait $second
    echo | timeout 5 tee service
    snapshot 'a prefix' | diff before -
}
