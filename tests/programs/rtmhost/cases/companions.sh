# shellcheck shell=bash

test_rtutils_and_mprapi_do_their_jobs_and_keep_wines() {
    local logs=$WINEPREFIX/drive_c/windows/tracing
    start_platform
    cp "$BUILD/$ARCH/rtmhost-tests/companions.exe" .
    wine companions.exe admin >wines
    must_contain wines 'running: 0'
    cp "$BUILD/$ARCH"/{rtutils,mprapi}.dll .
    WINEDEBUG=-all,+mprapi wine companions.exe admin 2>channel | diff wines -
    must_contain channel mprapi:MprAdminGetErrorString

    wine companions.exe >out 2>err
    must_equal out checked
    sed -E -i 's/[0-9]{4}(-[0-9]{2}){2}/DATE/; s/([0-9]{2}:){2}[0-9]{2}/TIME/; s/TIME\.[0-9]{3}/TIME.MS/' err "$logs/Both.LOG"
    local traced=('narrow wide 00ff' '[Both] TIME.MS: wide é narrow' '[Both] TIME: plain '{1,2} 'list 3'
        '[Both] DATE TIME: 100%s ?' 'dump 04030201 00000000 00000000 00000000' 'dump CDAB')
    must_equal "$logs/Both.LOG" "${traced[@]}"
    must_equal "$logs/Set.LOG" 'file only' unmasked bypassed
    must_contain "$logs/.._Out.LOG" 'kept in its folder'
    must_equal err "${traced[@]}" 'default mask' 'console only' unmasked \
        'Source: error event 1: one, two (error 5)' 'Source: warning event 2: three, ; data 01 ff' \
        'Source: information event 3: one, Access denied., two (error 5)' \
        'Source: error event 4: a, b, -1, 10.0.0.1, ff' 'Source: error event 5: c, d' 'Source: error event 6' \
        'Router: error event 8: three (error 2)' 'Router: warning event 9: one' \
        'file.c:12: assertion failed: x > 0 why' 'Source: information event 10: First two, then one.'

    # rtmhost notices when it has been parted from them.
    mkdir alone
    cp "$BUILD/$ARCH"/{rtmhost.exe,rtmhost-tests/{fussy,neighbour}.dll} alone
    mv rtutils.dll alone
    rm mprapi.dll
    must_fail wine alone/rtmhost.exe --protocol 8=fussy.dll
    must_contain failure "Wine's own mprapi.dll is loaded"
}

# Runs one part of win32/mpr_checks.c, with mprapi.dll beside it.
mprapi_passes() {
    cp "$BUILD/$ARCH"/{mprapi.dll,rtmhost-tests/mpr_checks.exe} .
    wine mpr_checks.exe "$1" >"$1.log"
    must_equal "$1.log" checked
}

test_mprapi_builds_blocks_and_refuses_bad_ones_and_bad_replies() {
    start_platform
    mprapi_passes blocks
    mprapi_passes router
}

test_mprapi_stores_transports_and_interfaces() {
    start_platform
    mprapi_passes transports
    mprapi_passes interfaces
}

test_an_installer_in_a_new_prefix_finds_every_link_and_its_protocol_gets_them() {
    add_link gone 25 peer
    add_link eth1 30 peer
    prepare_recorders 8
    ip link delete gone
    mprapi_passes links
    start_host --protocol 8=8.dll
    grep 'Add ' calls.log | cut -d' ' -f1-3 | must_equal_in_any_order - '8 Add '{20,30}
    mprapi_passes running
    stop_host
}

if [[ -n ${SOAK:-} ]]; then
    test_mprapi_gives_up_on_a_router_that_never_answers() {
        start_platform
        mprapi_passes silence
    }
fi

test_a_protocol_that_loads_a_dll_as_it_starts_finds_it_in_its_own_folder() {
    prepare_recorders 8 9
    mkdir first second
    mv 8.dll first
    mv 9.dll second
    cp "$BUILD/$ARCH/rtmhost-tests/neighbour.dll" first
    QUIRKS_8=plug-in start_host --protocol 8=first/8.dll --protocol 9=second/9.dll
    must_contain host.log 'protocol 8 (8.dll): started'
    stop_host
}
