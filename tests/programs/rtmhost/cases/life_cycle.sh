# shellcheck shell=bash

test_protocols_start_and_stop_in_order_with_their_data() {
    prepare_recorders 8 9
    printf '%s\n' 'protocol rip' 'bytes 01 ff' 'dwords 2 10.0.0.1' 'interface eth0' 'dwords 0x0a0b' \
        'protocol 9 9.dll' >config
    echo quit | {
        QUIRKS_8=slow-stop QUIRKS_9='all-interfaces version-6' WINEDEBUG=-all,warn+rtm \
            start_host --protocol 8=8.dll --config config
        expect_calls '8 Register version 500 flags 35' '8 Start 10:01ff020000000a000001' \
            '9 Register version 500 flags 35' '9 Start 0:' \
            '8 Add 20 type 6,2,1 4:0b0a0000' '8 Enabled 20 idle' '8 Addresses 20 active 10.0.1.1/255.255.255.0' \
            '9 Add 1 type 24,1,1 0:' '9 Enabled 1 idle' '9 Addresses 1 active 127.0.0.1/255.0.0.0' \
            '9 Add 20 type 6,2,1 0:' '9 Enabled 20 idle' '9 Addresses 20 active 10.0.1.1/255.255.255.0' \
            '8 StartComplete' '9 StartComplete'
        tell 8 router-id # so it still runs, although its input has ended
        stop_host
    }
    expect_calls 'router id 10.0.1.1' '8 Delete 20' '9 Delete 1' '9 Delete 20' '8 Stop' '8 finished' '9 Stop'
    not grep :rtm: host.log # rtm.dll names those who leave references behind
}

test_each_failure_is_named_and_the_rest_go_on() {
    local other=i686 advice='32-bit (x86) DLL: run it with the i686 rtmhost.exe'
    [[ $ARCH == x86_64 ]] || other=x86_64 advice='64-bit (x64) DLL: run it with the x86_64 rtmhost.exe'
    prepare_recorders 8 21 25 26 27
    echo text >text.dll
    mkdir alone
    cp "$BUILD/$ARCH/rtmhost-tests/fussy.dll" alone
    cp "$BUILD/$other/rtmhost-tests/recorder.dll" other.dll
    ln -s "$PWD/other.dll" "$WINEPREFIX/drive_c/windows/$([[ $other == i686 ]] && echo syswow64 || echo system32)/installed.dll"
    export QUIRKS_20=refuse QUIRKS_21=version-7 QUIRKS_22=lacks-start QUIRKS_23=lacks-stop QUIRKS_24=lacks-events \
        QUIRKS_25='no-start all-interfaces' QUIRKS_26='bare all-interfaces' QUIRKS_27='bad-stop no-complete' \
        QUIRKS_8='all-interfaces no-loopback no-status' REFUSE_TO_LOAD=1
    start_host --protocol={11=missing.dll,12=text.dll,13=other.dll,14=installed.dll,15=alone/fussy.dll,16} \
        --protocol={20,21,22,23,24}=21.dll \
        --protocol={25=25.dll,26=26.dll,27=27.dll,8=8.dll} \
        --protocol={31="$BUILD/$ARCH/rtmhost-tests/neighbour.dll",32="$BUILD/$ARCH/rtmhost-tests/fussy.dll"}
    stop_host 1
    while read -r line; do
        must_contain host.log "$line"
    done <<EOT
protocol 11 (missing.dll): cannot find missing.dll
text.dll is not a Windows DLL
protocol 13 (other.dll): it is a $advice
protocol 14 (installed.dll): it is a $advice
protocol 15 (fussy.dll): it needs neighbour.dll, which is missing
protocol 16 (no DLL): no DLL is named for it
protocol 20 (21.dll): it refused to register (error 50
protocol 21 (21.dll): it needs router version 0x601
protocol 22 (21.dll): it registered without a StartProtocol function
protocol 23 (21.dll): it registered without a StopProtocol function
protocol 24 (21.dll): it registered without a GetEventMessage function
protocol 25 (25.dll): StartProtocol failed (error 1003
protocol 26 (26.dll): stopped
protocol 27 (27.dll): StartComplete failed
protocol 27 (27.dll): it has no interfaces
protocol 27 (27.dll): StopProtocol failed
protocol 31 (neighbour.dll): it does not export RegisterProtocol
protocol 32 (fussy.dll): it refused to load: DllMain failed
protocol 8 (8.dll): AddInterface failed for lo
protocol 8 (8.dll): InterfaceStatus failed for eth0
protocol 8 (8.dll): stopped
EOT
    grep -E '^(25|8) ' calls.log | cut -d' ' -f1-3 >calls
    must_equal calls '25 Register version' '25 Start 0:' '8 Register version' '8 Start 0:' '8 Add 1' '8 Add 20' \
        '8 Enabled 20' '8 Addresses 20' '8 StartComplete' '8 Delete 20' '8 Stop'

    must_fail rtmhost --protocol 8=missing.dll
    must_contain failure 'no protocol could be started'
}

test_a_protocol_that_never_stops_is_given_up_on() {
    local beside
    prepare_recorders 8 9
    mkdir hanging
    (
        cd hanging || exit
        QUIRKS_8=hang launch_host "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --protocol 8=../8.dll
        stop_host 1
        must_contain host.log 'protocol 8 (8.dll): it does not return from StopProtocol'
    ) &
    beside=$!
    QUIRKS_8=never-stop start_host --protocol 8=8.dll --protocol 9=9.dll
    SECONDS=0
    stop_host 1
    ((SECONDS >= 9))
    must_contain host.log 'protocol 8 (8.dll): it did not stop within 10 seconds'
    must_contain host.log 'protocol 9 (9.dll): stopped'
    wait $beside
}

test_a_fussy_protocol_from_another_folder_changes_the_kernels_routes() {
    prepare
    mkdir 'vendor, inc' etc
    cp "$BUILD/$ARCH"/rtmhost-tests/{fussy,neighbour}.dll 'vendor, inc'
    printf '%s\n' 'protocol 7 "../vendor, inc/fussy.dll" # beside the file' 'dwords 0' \
        'route 10.7.0.0/16 via 10.0.1.3' 'route 10.8.0.0/16 via 10.0.1.3' 'route 10.9.0.0/16 if eth0' \
        'route 10.10.0.0/16 blackhole' >etc/config
    launch_host "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --config etc/config --trace
    expect_calls 'interface 1 is lo' 'interface 20 is eth0'
    grep -E '^\[Fussy\] [0-9:]{8}: the answer is 42$' host.log
    wait_until has_kernel_route 10.7.0.0/16 'via 10.0.1.2 dev eth0'
    wait_until has_kernel_route 10.8.0.0/16 'via 10.0.1.3 dev eth0'
    wait_until has_kernel_route 10.9.0.0/16 '10.9.0.0/16 dev eth0'
    wait_until has_kernel_route 10.10.0.0/16 blackhole
    (($(ip route | wc -l) == 5)) # these and the kernel's own: no local route is forwarded
    stop_host
    must_contain host.log 'protocol 7 (fussy.dll): stopped'
    (($(ip route | wc -l) == 1))
}
