# shellcheck shell=bash
# shellcheck disable=SC2154 # "windows" and "system" are set in run.sh
# A prefix with IP Helper installed, and after that.

prepare_uplink() {
    prepare
    ip route add default via 10.0.1.2
}

prefix_state() {
    (cd "$windows" && find . -maxdepth 2 \( -name '*.dll*' -o -name '*.exe*' -o -name 'rtm*' \) -printf '%p %y %l\n' | sort)
    wine reg query 'HKCU\Software\Wine' /s | sed -nE '/iphlpapi|mprapi|rtutils|\.exe/Ip'
}

# Usage: run_system ARCH PROGRAM ARGUMENT... On C:, a 32-bit loader would not reach system32.
run_system() {
    wine "Z:${system[$1]}/$2" "${@:3}"
}

# Usage: network_works ours|Wine's
network_works() {
    local arch
    for arch in x86_64 i686; do
        wine "$BUILD/$arch/bystander.exe" >output
        must_equal output 'heard hello' 'own address 10.0.1.1' "iphlpapi.dll is $1"
        run_system $arch ipconfig.exe >output
        grep -E 'IPv4 address.*: 10\.0\.1\.1' output
        grep -E 'Default gateway.*: 10\.0\.1\.2' output
    done
}

commands_are_ours() {
    local arch
    for arch in x86_64 i686; do
        run_system $arch cmd.exe /c 'route print & netsh interface ipv4 show route' >output
        grep -E '0\.0\.0\.0 +0\.0\.0\.0 +10\.0\.1\.2' output
        grep -E '0\.0\.0\.0/0 +[0-9]+ +10\.0\.1\.2' output
    done
}

test_ordinary_programs_work_with_ip_helper_installed_and_uninstalling_leaves_no_trace() {
    prepare_uplink
    wine reg add 'HKCU\Software\Wine\DllOverrides' /v netsh.exe /d builtin /f
    prefix_state >before
    install_sh --ip-helper
    install_sh --router --ip-helper
    network_works ours
    commands_are_ours
    stop_prefix # uninstalling must not need a server
    install_sh --uninstall
    prefix_state | diff before -
    network_works "Wine's"
    run_system x86_64 netsh.exe no such command
}

test_ip_helper_installs_without_a_server_and_survives_an_update_of_the_prefix() {
    prepare_uplink
    stop_prefix
    install_sh --ip-helper
    wine wineboot -u
    stop_prefix
    start_prefix
    network_works ours
    commands_are_ours
    install_sh --uninstall
    network_works "Wine's"
}

break_links() {
    local folder dll
    for folder in "${system[@]}"; do
        for dll in iphlpapi mprapi; do
            ln -sfn "/opt/wine-before/$dll.dll" "$folder/${dll}_wine.dll"
        done
    done
}

links() {
    find "$windows" -name '*_wine.dll' -printf '%p %l\n' | sort
}

test_rtm_run_repairs_links_that_dangle_before_anything_of_the_prefix_starts() {
    prepare_uplink
    install_sh --ip-helper --router
    links >sound
    stop_prefix
    break_links
    "$BUILD/sanitize/rtm-run" "$BUILD/x86_64/bystander.exe" >output 2>run.log
    links | diff sound -
    must_contain output 'iphlpapi.dll is ours'
    grep -c 'Wine has moved' run.log | must_equal - 4
    # Wine's network driver loads the DLL when the prefix boots.
    not grep -i 'unimplemented' run.log
    "$BUILD/sanitize/rtm-run" "$BUILD/i686/bystander.exe" 2>run.log
    not grep rtm-run: run.log

    break_links
    install_sh --ip-helper --router
    links | diff sound -
}

test_rtm_run_says_when_it_cannot_repair_a_link_and_follows_none_out_of_the_prefix() {
    mkdir -p "${system[x86_64]}" elsewhere wines/{x86_64,i386}-windows
    touch wines/{x86_64,i386}-windows/{iphlpapi,mprapi}.dll
    ln -s "$PWD/elsewhere" "${system[i686]}"
    break_links
    WINE=false must_fail "$BUILD/sanitize/rtm-run" cmd
    must_contain failure 'system32/iphlpapi_wine.dll in the Wine prefix /tmp/wine leads nowhere, and cannot be repaired'

    cat >mock <<END
#!/bin/sh
grep CapEff /proc/self/status >>capabilities
printf '%s\n' 'a banner' '$PWD/wines/a b'
END
    chmod +x mock
    WINE=./mock "$BUILD/sanitize/rtm-run" cmd
    [[ ${system[x86_64]}/iphlpapi_wine.dll -ef wines/x86_64-windows/iphlpapi.dll ]]
    readlink elsewhere/* | must_equal - /opt/wine-before/{iphlpapi,mprapi}.dll
    # Two questions and the program, none with CAP_NET_ADMIN.
    while read -r _ bits; do echo $((0x$bits >> 12 & 1)); done <capabilities | must_equal - 0 0 0
}
