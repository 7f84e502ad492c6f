# shellcheck shell=bash
# The service RemoteAccess, and the requests of dll/lib/router/admin.h. win32/admin.c sends those.

readonly GET_GLOBAL=1 SET_GLOBAL=2 GET_CLIENT=3 SET_CLIENT=4 GET_INTERFACE=5 SET_INTERFACE=6
readonly SERVICE_KEY='HKLM\System\CurrentControlSet\Services\RemoteAccess'

# admin_answers REPLY VERB INTERFACE [ENTRY...]. The client has the other architecture.
admin_answers() {
    { wine "$BUILD/$(other_arch)/rtmhost-tests/admin.exe" "$2" "${TRANSPORT:-0x21}" "${@:3}" && echo; } | must_equal - "status $1"
}

# Writes the key that an installer of ARCH would for the recorder ID.dll.
install_recorder() {
    local view=/reg:64 key="HKLM\\Software\\Microsoft\\Router\\CurrentVersion\\RouterManagers\\Ip\\$2"
    [[ $1 == x86_64 ]] || view=/reg:32
    wine reg add "$key" /v DllName /d "Z:${PWD//\//\\}\\$2.dll" /f $view
    wine reg add "$key" /v ProtocolId /t REG_DWORD /d "$2" /f $view
}

test_the_running_router_starts_changes_and_stops_protocols_on_request() {
    prepare_recorders 8 9 10 40
    install_recorder i686 9
    install_recorder x86_64 40
    # Protocol 77 is not installed, and protocol 10 has no data.
    wine reg add "$SERVICE_KEY\\RouterManagers\\Ip" /v GlobalInfo /t REG_BINARY /f \
        /d 0100000038000000020000004d0000000100000001000000300000000a000000000000000100000000000000000000007700000000000000
    QUIRKS_9=mute QUIRKS_10=mute start_host --protocol 8=8.dll --protocol 10=10.dll
    : >calls.log
    admin_answers '0 0x4d=77 0xa= 0x8=a0a0a0a0' $GET_GLOBAL ''

    admin_answers 0 $SET_INTERFACE eth0 9=05
    admin_answers 0 $SET_GLOBAL '' fetched 9=01
    expect_calls "8 SetGlobal 300:$(printf 'a0%.0s' {1..16})" '9 Register version 500 flags 35' '9 Start 1:01' \
        '9 Add 20 type 6,2,1 1:05' '9 Enabled 20 idle' '9 Addresses 20 active 10.0.1.1/255.255.255.0' '9 StartComplete'
    admin_answers 13 $SET_GLOBAL '' 9=bd 8=02
    admin_answers 0 $SET_GLOBAL '' 9=01
    expect_calls '9 SetGlobal 1:bd' '8 SetGlobal 1:02' '9 SetGlobal 1:01'
    admin_answers '0 0x4d=77 0xa= 0x8=a0a0a0a0 0x9=01' $GET_GLOBAL ''
    admin_answers '0 0x9=b4b4b4' $GET_INTERFACE '{00000014-0000-0000-0000-4e6574446576}'
    admin_answers 0 $SET_INTERFACE eth0 9=06
    admin_answers 0 $SET_INTERFACE eth0 9=
    admin_answers 0 $SET_GLOBAL '' 9= 10=
    expect_calls '9 SetInterface 20 1:06' '9 Delete 20' '9 Stop' '10 Stop'

    admin_answers 1003 $SET_GLOBAL '' 9=bd
    admin_answers 87 $SET_GLOBAL '' 40=bd
    admin_answers '0 0x4d=77 0x8=a0a0a0a0' $GET_GLOBAL ''
    admin_answers 0 $SET_GLOBAL '' 9=03 40=04
    must_contain calls.log '9 Start 1:03'
    must_contain calls.log '40 Start 1:04'
    stop_host
}

test_the_running_router_takes_routes_and_preferences_and_refuses_bad_requests() {
    local routes=0xffff0005 preferences=0xffff0006 row
    row=0a070000ffff0000000000000a00010200000000040000001627000000000000000000000600000000000000000000000000000000000000
    prepare_recorders 8
    start_host --protocol 8=8.dll
    admin_answers 0 $SET_INTERFACE eth0 $routes=$row
    admin_answers 0 $SET_GLOBAL '' $preferences=010000001627000009000000
    table_has 4 ^10006 '10006 10.7.0.0/16 via 10.0.1.2 if 20 metric 6 preference 9 views 3 flags 20'
    admin_answers "0 $routes=0a070000" $GET_INTERFACE eth0

    admin_answers 87 $SET_INTERFACE eth0 $routes=01
    admin_answers 87 $SET_INTERFACE eth0 $routes= cut
    admin_answers 87 $SET_GLOBAL '' {100..400}=01
    admin_answers 905 $GET_INTERFACE eth9
    admin_answers 50 8 ''
    TRANSPORT=0x2b admin_answers 902 $GET_GLOBAL ''
    TRANSPORT=0x57 admin_answers 0 $GET_GLOBAL ''
    admin_answers 0 $SET_GLOBAL '' $preferences=
    table_has 4 ^10006 '10006 10.7.0.0/16 via 10.0.1.2 if 20 metric 6 preference 3 views 3 flags 20'
    admin_answers 0 $SET_INTERFACE eth0 $routes=
    table_has 4 ^10006
    admin_answers 0 $SET_CLIENT '' 5=01
    admin_answers 0 $SET_CLIENT '' 6=02
    admin_answers '0 0x6=02' $GET_CLIENT ''
    stop_host
}

test_a_protocol_that_is_stopped_and_started_on_request_keeps_off_the_links_that_it_was_denied() {
    prepare_recorders 8
    install_recorder "$ARCH" 8
    QUIRKS_8=all-interfaces start_host --protocol 8
    admin_answers 0 $SET_INTERFACE eth0 8=
    admin_answers 0 $SET_GLOBAL '' 8=
    admin_answers 0 $SET_INTERFACE lo 8=05
    : >calls.log
    admin_answers 0 $SET_GLOBAL '' 8=01
    grep Add\  calls.log | must_equal - '8 Add 1 type 24,1,1 1:05'

    admin_answers 0 $SET_GLOBAL '' 8=
    wine reg delete 'HKLM\Software\Microsoft\Router' /f "/reg:$([[ $ARCH == x86_64 ]] && echo 64 || echo 32)"
    admin_answers 0 $SET_GLOBAL '' 8=02
    await_line host.log 'protocol 8, which is not installed'
    not grep '8 Start 1:02' calls.log
    stop_host
}

test_no_request_for_a_blocked_protocol_passes_for_done() {
    prepare_recorders 8
    install_recorder "$ARCH" 8
    start_host --protocol 8
    touch SetGlobalInfo.8
    admin_answers 1460 $SET_GLOBAL '' 8=01
    admin_answers 1460 $SET_GLOBAL '' 8=01
    admin_answers 0 $SET_GLOBAL '' 77=01
    admin_answers 1460 $SET_GLOBAL '' 8=
    admin_answers 1460 $SET_GLOBAL '' 8=02
    rm SetGlobalInfo.8
    await_line host.log 'protocol 8 (8.dll): stopped'
    admin_answers 0 $SET_GLOBAL '' 8=02
    must_contain calls.log '8 Start 1:02'
    stop_host
}

test_the_service_routes_under_rtm_run_and_its_configuration_outlives_it() {
    local log=$WINEPREFIX/drive_c/windows/logs/rtmhost.log run
    prepare
    cp "$BUILD/$ARCH"/rtmhost-tests/{fussy,neighbour}.dll .
    mv fussy.dll 7.dll
    install_recorder "$ARCH" 7
    wine reg add "$SERVICE_KEY\\Interfaces\\0" /v InterfaceName /d eth0 /f
    wine "$BUILD/$(other_arch)/rtmhost.exe" --install-service --log 'other one.log'
    rtmhost --install-service
    stop_prefix

    "$BUILD/native/rtm-run" --all >run.log 2>&1 &
    run=$!
    wait_until grep 'info rtmhost: running' "$log"
    must_contain "$log" 'nothing to run'
    admin_answers 0 $SET_GLOBAL '' 7=00000000
    wait_until has_kernel_route 10.7.0.0/16 'via 10.0.1.2 dev eth0'
    kill -TERM $run
    wait $run
    must_contain "$log" 'protocol 7 (7.dll): stopped'

    # Wine deletes the key only when the last handle to the service is closed.
    stop_prefix
    wineserver -p
    wine cmd /c exit </dev/null >boot.log 2>&1 # Wine's services keep the first program's streams
    wait_until admin_answers 0 $GET_GLOBAL ''
    wine net stop RemoteAccess
    wine net start RemoteAccess
    admin_answers 0 $GET_GLOBAL ''
    touch holding
    wine "$BUILD/$ARCH/rtmhost-tests/admin.exe" hold >holder.log &
    wait_until grep held holder.log
    must_fail rtmhost --remove-service
    must_contain failure 'holds the service open'
    rm holding
    wait $!
    must_fail rtmhost --protocol 7
    must_contain failure 'configuration is set aside'
    rtmhost --remove-service
    must_fail wine net start RemoteAccess
    wine reg query "$SERVICE_KEY" /s >kept
    grep 'InterfaceName.*eth0' kept
    not grep ImagePath kept
    must_fail rtmhost --service
    must_contain failure 'see --install-service'
}

service_has_started() {
    (($(grep -c 'info rtmhost: running' service.log) == $1))
}

# The keeper looks twice a second.
service_stays_stopped() {
    sleep 1.2
    not is_running rtmhost.exe
}

test_a_service_that_crashes_is_restarted_ever_more_slowly_and_loses_no_packet() {
    prepare_recorders 8
    add_link eth1 30 client 10.0.2.1/24
    on client ip route add default via 10.0.2.1
    on peer ip route replace 10.0.2.0/24 via 10.0.1.1
    sysctl -qw net.ipv4.ip_forward=1
    printf '%s\n' 'protocol 8 8.dll' 'route 192.0.2.0/24 via 10.0.1.2' >config
    ln -s "$PWD"/8.{in,out} "$WINEPREFIX/drive_c/windows" # where services start
    rtmhost --install-service --config config --log service.log
    start run "$BUILD/native/rtm-run" --all --import --keep 60
    wait_until has_kernel_route 192.0.2.0/24 'via 10.0.1.2'
    start_pinging client 192.0.2.1

    kill -KILL "$(router_process)"
    wait_until service_has_started 2
    echo crash >8.in
    wait_until service_has_started 3
    must_contain service.log 'crashed with exception 0xc000001d'
    must_contain service.log 'in 8.dll'
    kill -KILL "$(router_process)"
    wait_until service_has_started 4
    grep -o 'RemoteAccess has crashed.*' run.log | must_equal - 'RemoteAccess has crashed'{'; restarting it',' again; restarting it in '{1,2}' s'}
    await_more_pings
    stop_pinging

    # The route is the new process's, and is not merely held.
    echo 'protocol 8 8.dll' >config
    rtmhost --config config --reload
    wait_until not has_kernel_route 192.0.2.0/24 via

    # The end of the run does not wait for a restart that is due.
    kill -KILL "$(router_process)"
    await_line run.log 'in 4 s'
    kill -TERM "${RUN[run]}"
    must_end_with run 0
    service_has_started 4
    rtmhost --remove-service
}

test_a_service_that_is_stopped_on_purpose_stays_stopped_even_if_it_dies_while_stopping() {
    local process stopper
    prepare_recorders 8
    echo 'protocol 8 8.dll' >config
    rtmhost --install-service --config config --log service.log
    start run "$BUILD/native/rtm-run" --all
    wait_until service_has_started 1
    wine net stop RemoteAccess
    wait_until not is_running rtmhost.exe
    service_stays_stopped

    wine net start RemoteAccess
    wait_until service_has_started 2
    touch "$WINEPREFIX/drive_c/windows/StopProtocol.8"
    : >service.log
    process=$(router_process)
    rtmhost --config config --stop &
    stopper=$!
    await_line service.log 'rtmhost: stopping'
    kill -KILL "$process"
    wait $stopper
    service_stays_stopped
    not grep crashed run.log

    # The next run starts it, as it does any automatic service, though Wine 8 still has it stopping.
    kill -TERM "${RUN[run]}"
    must_end_with run 0
    start next "$BUILD/native/rtm-run" --all
    wait_until service_has_started 1
}
