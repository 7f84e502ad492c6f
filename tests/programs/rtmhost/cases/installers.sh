# shellcheck shell=bash
# rtm-install --router, and vendors' installers that are run from a folder with none of our files.

readonly ip=0x21 ipv6=0x57

install_sh() {
    "$ROOT/tools/release/install.sh" --from "$BUILD" "$@" >>install.log
}

system_folder() {
    echo "$WINEPREFIX/drive_c/windows/$([[ $1 == x86_64 ]] && echo system32 || echo syswow64)"
}

other_arch() {
    [[ $ARCH == x86_64 ]] && echo i686 || echo x86_64
}

installed_host() {
    [[ $ARCH == x86_64 ]] && printf %s 'C:\windows\rtmhost.exe' || printf %s 'C:\windows\syswow64\rtmhost.exe'
}

# Prints the id of the one rtmhost process, or fails.
router_process() {
    processes_named rtmhost.exe | grep .
}

# A fresh prefix with the router, and with the DLLs that a vendor's setup would have copied.
prepare_router() {
    prepare
    install_sh --router
    cp "$BUILD/$ARCH"/rtmhost-tests/{fussy,neighbour,recorder}.dll "$(system_folder "$ARCH")"
}

# Usage: run_installer ARCH ARGUMENT... It leaves what it says in the file "outcome".
run_installer() {
    wine "$BUILD/$1/rtmhost-tests/installer.exe" "${@:2}" >outcome
}

administer() {
    wine "$BUILD/$ARCH/rtmhost-tests/administer.exe" "$@"
}

# Usage: block_is "running|stored TRANSPORT PLACE" ENTRY...
block_is() {
    # shellcheck disable=SC2086 # three words
    administer $1 | must_equal_in_any_order - "${@:2}"
}

has_vendors_route() {
    has_kernel_route 10.7.0.0/16 'via 10.0.1.2 dev eth0'
}

# Prints the Windows folder's files, the DLL overrides, and what Wine's mprapi.dll answers.
prefix_state() {
    (cd "$WINEPREFIX/drive_c/windows" && find . -maxdepth 2 -printf '%p %y %l\n' | sort)
    wine reg query 'HKCU\Software\Wine\DllOverrides'
    wine companions.exe admin
}

# Only Wine's own DLL writes to that debug channel.
reaches_wines_mprapi() {
    WINEDEBUG=-all,+mprapi wine companions.exe admin 2>channel | diff wines -
    must_contain channel mprapi:MprAdminGetErrorString
}

test_installing_the_router_keeps_wines_functions_and_uninstalling_leaves_no_trace() {
    start_wine
    cp "$BUILD/$ARCH/rtmhost-tests/companions.exe" .
    wine reg add 'HKCU\Software\Wine\DllOverrides' /v rtutils /d builtin /f
    wine companions.exe admin >wines
    prefix_state >before

    install_sh --router
    install_sh --router
    reaches_wines_mprapi
    wine companions.exe 2>/dev/null | must_equal - checked
    rm -r "$WINEPREFIX/drive_c/windows/tracing"
    wine rtmhost --version | must_contain - "rtmhost $(project_version)"

    # A copy beside the program now has our own behind it, and must still reach Wine's.
    cp "$BUILD/$ARCH/mprapi.dll" .
    reaches_wines_mprapi
    rm mprapi.dll

    install_sh --uninstall
    prefix_state | diff before -
}

test_an_installer_sets_a_protocol_up_and_rtmhost_with_no_arguments_routes_with_it() {
    prepare
    stop_prefix # installing must not need a server
    install_sh --router
    cp "$BUILD/$ARCH"/rtmhost-tests/{fussy,neighbour}.dll "$(system_folder "$ARCH")"
    run_installer "$ARCH" fussy.dll 7 restart
    must_equal outcome 'no service' 'stored: 0'

    launch_host "$BUILD/native/rtm-run" "$(installed_host)"
    wait_until has_vendors_route
    stop_host
    not has_vendors_route
}

test_what_an_installer_of_the_other_architecture_stores_is_found() {
    prepare_router
    run_installer "$(other_arch)" recorder.dll 8
    administer stored $ip eth0 8=0a0b
    launch_host wine "$(installed_host)"
    must_contain calls.log '8 Start 4:00000000'
    must_contain calls.log '8 Add 20 type 6,2,1 2:0a0b'
    stop_host
}

# Runs the service under rtm-run, and waits until it can be administered.
start_service() {
    wine "$(installed_host)" --install-service
    stop_prefix
    start run "$BUILD/native/rtm-run" --all
    wait_until router_process
    wait_until administer running $ip global
}

test_an_installer_starts_its_protocol_in_the_service_with_no_restart() {
    local process
    prepare_router
    administer stored $ip global 99=0102
    start_service
    process=$(router_process)

    run_installer "$(other_arch)" fussy.dll 7
    must_equal outcome 'running: 0' 'stored: 0'
    wait_until has_vendors_route
    block_is "stored $ip global" 7=00000000 99=0102
    run_installer "$ARCH" fussy.dll 7
    must_equal outcome 'running: 0' 'stored: 0'
    router_process | must_equal - "$process"

    kill -INT "${RUN[run]}"
    must_end_with run 0
    not has_vendors_route
}

test_an_installer_that_restarts_the_service_works_and_uninstalling_removes_the_service() {
    local process
    prepare_router
    start_service
    process=$(router_process)
    run_installer "$ARCH" fussy.dll 7 restart
    must_equal outcome restarted 'running: 0' 'stored: 0'
    wait_until has_vendors_route
    wait_until test ! -e "/proc/$process"

    install_sh --uninstall
    wait_until not has_vendors_route
    must_fail wine reg query 'HKLM\System\CurrentControlSet\Services\RemoteAccess' /v ImagePath
    wine reg query 'HKLM\System\CurrentControlSet\Services\RemoteAccess\RouterManagers\Ip' /v GlobalInfo
}

# This is how things are left when another program held the service open at the first try.
test_uninstalling_again_puts_back_a_configuration_that_was_set_aside() {
    local system='HKLM\System\CurrentControlSet'
    prepare_router
    wine reg add "$system\Control\RemoteAccessKept\Interfaces\0" /v InterfaceName /d eth0 /f
    install_sh --uninstall
    wine reg query "$system\Services\RemoteAccess\Interfaces\0" /v InterfaceName
    must_fail wine reg query "$system\Control\RemoteAccessKept"
}

# A recorder answers GetGlobalInfo with bytes a0, and GetInterfaceInfo for index 20 with b4.
test_the_running_router_and_the_stored_configuration_are_administered_apart() {
    prepare_router
    run_installer "$ARCH" recorder.dll 8
    launch_host wine "$(installed_host)"
    : >calls.log

    administer stored $ip global 8=01
    administer running $ip global 8=02 99=03
    expect_calls '8 SetGlobal 1:02'
    administer running $ip global 98=04
    administer running $ip client 8=05
    block_is "running $ip global" 8=a0a0a0a0 98=04 99=03
    block_is "running $ip client" 8=05
    block_is "running $ipv6 global"
    block_is "stored $ip global" 8=01
    block_is "stored $ip client"
    must_fail administer running 0x2b global
    must_contain failure 'MprAdminTransportGetInfo: 902'
    must_fail administer running 0x2b global 8=00
    must_contain failure 'MprAdminTransportSetInfo: 902'

    must_fail administer running $ip eth9
    must_contain failure 'MprAdminInterfaceGetHandle: 905'
    administer running $ip eth0 8=06
    expect_calls '8 Add 20 type 6,2,1 1:06' '8 Enabled 20 idle' '8 Addresses 20 active 10.0.1.1/255.255.255.0'
    block_is "running $ip eth0" 8=b4b4b4
    administer running $ip eth0 8=
    expect_calls '8 Delete 20'
    administer running $ip global 8=
    expect_calls '8 Stop'
    stop_host

    launch_host wine "$(installed_host)"
    must_contain calls.log '8 Start 1:01'
    block_is "running $ip global" 8=a0a0a0a0
    stop_host
}

if [[ -n ${SOAK:-} ]]; then
    test_the_installed_router_survives_an_update_of_the_prefix() {
        select_prefix /tmp/own
        create_prefix win64
        cp "$BUILD/$ARCH/rtmhost-tests/companions.exe" .
        prefix_state >before
        wine companions.exe admin >wines
        install_sh --router
        wine wineboot -u
        cmp "$BUILD/$ARCH/mprapi.dll" "$(system_folder "$ARCH")/mprapi.dll"
        reaches_wines_mprapi
        wine companions.exe 2>/dev/null | must_equal - checked
        rm -r "$WINEPREFIX/drive_c/windows/tracing"
        install_sh --uninstall
        prefix_state | diff before -
    }
fi
