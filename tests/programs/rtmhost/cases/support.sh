# shellcheck shell=bash

test_support_functions_and_the_mib_answer_on_any_thread() {
    local id
    prepare_recorders 8 9 10
    printf '%s\n' 'router-id 1.2.3.4' 'preference 0x1234 17' >config
    QUIRKS_10=bare start_host --protocol={8=8.dll,9=9.dll,10=10.dll} --config=config
    : >calls.log
    tell 8 'support 20'
    tell 8 'mib 20'
    tell 8 router-id
    for id in 2 10006 10007 10002 3 14 13 8 77 0x1234; do
        tell 8 "preference $id"
    done
    expect_calls 'support checked' 'mib checked' 'router id 1.2.3.4' \
        'preference '{'2 is 1','10006 is 3','10007 is 5','10002 is 7','3 is 10','14 is 15','13 is 110','8 is 120','77 is 255','4660 is 17'}
    table_has 4 '^3 ' '3 10.6.0.0/16 via 10.0.1.9 if 20 metric 5 preference 10 views 3 flags 20'
    stop_host
}

test_the_mibs_routes_are_walked_in_order_and_follow_their_interface() {
    local rest='if 20 metric 1 preference 10 views 3 flags 20'
    prepare_recorders 8
    start_host --protocol 8=8.dll
    tell 8 'manage 10.4.0.0 14 10.0.1.9 20 1' 'manage 10.4.0.0 24 10.0.1.3 20 1' 'manage 10.4.0.0 16 10.0.1.5 20 1' \
        'manage 10.8.0.0 13 10.0.1.9 20 1' 'manage 10.8.0.0 32 10.0.1.3 20 1' 'manage 0.0.0.0 0 10.0.1.9 20 1'
    : >calls.log
    tell 8 walk
    grep ' of 3 ' calls.log | must_equal - 'row 0.0.0.0/0 of 3 via 10.0.1.9' 'row 10.4.0.0/'{24' of 3 via 10.0.1.3',16' of 3 via 10.0.1.5',14' of 3 via 10.0.1.9'} \
        'row 10.8.0.0/'{32' of 3 via 10.0.1.3',13' of 3 via 10.0.1.9'}
    must_contain calls.log 'row 255.255.255.255/32 of 2'

    # A next hop stays for as long as any route has it.
    tell 8 'manage 10.4.0.0 14 10.0.1.9 20 0' 'manage 10.4.0.0 24 10.0.1.3 20 0' 'manage 0.0.0.0 0 10.0.1.9 20 0'
    table_has 4 '^3 ' {'3 10.4.0.0/16 via 10.0.1.5','3 10.8.0.0/13 via 10.0.1.9','3 10.8.0.0/32 via 10.0.1.3'}" $rest"
    ip link set eth0 down
    wait_until table_has 4 '^3 '
    tell 8 'manage 10.4.0.0 16 10.0.1.5 20 0' 'manage 10.9.0.0 16 10.0.1.5 20 1'
    table_has 4 '^3 '
    ip link set eth0 up
    wait_until table_has 4 '^3 ' {'3 10.9.0.0/16 via 10.0.1.5','3 10.8.0.0/13 via 10.0.1.9','3 10.8.0.0/32 via 10.0.1.3'}" $rest"
    tell 8 'manage 10.9.0.0 16 10.0.1.5 20 0' 'manage 10.8.0.0 32 10.0.1.3 20 0'
    table_has 4 '^3 ' "3 10.8.0.0/13 via 10.0.1.9 $rest"
    stop_host
}

test_messages_save_data_and_make_routes_autostatic() {
    local stopped=0 save_global=1 save_interface=2 update_complete=3
    prepare_recorders 8 9
    printf '%s\n' 'protocol 8 8.dll' 'interface eth0' 'autostatic' 'protocol 9 9.dll' 'interface eth0' >config
    start_host --config config
    tail -n 2 calls.log >last
    must_equal last '9 StartComplete' '8 Update 20'

    tell 8 'learn 20 10.7.0.0 10.0.1.2'
    tell 8 'learn 1 10.8.0.0 127.0.0.2'
    tell 8 "post $update_complete 20 5"
    await_line host.log 'the autostatic update failed for eth0 (error 5'
    table_has 4 ^10002
    tell 8 "post $update_complete 20 0"
    await_line host.log 'its routes over eth0 are now autostatic'
    tell 8 forget
    table_has 4 '^(8|10002) ' '10002 10.7.0.0/16 via 10.0.1.2 if 20 metric 4 preference 7 views 3 flags 20'
    tell 8 'learn 20 10.9.0.0 10.0.1.3'
    tell 8 "post $update_complete 20 0"
    wait_until table_has 4 ^10002 '10002 10.9.0.0/16 via 10.0.1.3 if 20 metric 4 preference 7 views 3 flags 20'

    tell 8 'flood 600'
    tell 8 "post $save_interface 77"
    tell 8 "post $save_interface 20"
    tell 8 "post $save_global"
    await_line host.log 'protocol 8 (8.dll): saved its global data'
    must_contain host.log 'a message about interface 77, which it does not have'
    (($(grep -c 'unknown kind 99' host.log) == 600))
    tell 9 "post $save_global"
    tell 9 "post $save_interface 20"
    tell 9 "post $stopped"
    await_line host.log 'protocol 9 (9.dll): stopped by itself'
    : >calls.log
    stop_host
    expect_calls '8 Delete 20' '8 Stop'

    # What was saved comes back, unless the file says otherwise.
    printf '%s\n' 'protocol 8 8.dll' 'interface eth0' 'protocol 9 9.dll' 'bytes 09' 'interface lo' >config
    start_host --config config
    must_contain calls.log '8 Start 300:a0a0a0'
    must_contain calls.log '8 Add 20 type 6,2,1 3:b4b4b4'
    must_contain calls.log '9 Start 1:09'
    not grep '9 Add 20' calls.log
    stop_host
}

test_imported_routes_neither_double_the_local_ones_nor_pass_for_a_protocols() {
    local update_complete=3
    prepare_recorders 8
    ip route add 10.5.0.0/16 via 10.0.1.5 metric 9
    mkfifo shell
    printf '%s\n' 'protocol 8 8.dll' 'interface eth0' 'autostatic' >config
    launch_host "$BUILD/native/rtm-run" --import --dry-run "$BUILD/$ARCH/rtmhost.exe" --config config
    table_has 4 ' 10[.](0[.]1[.]0|5[.]0[.]0)/' \
        '2 10.0.1.0/24 via 10.0.1.1 if 20 metric 1 preference 1 views 3 flags 10' \
        '3 10.5.0.0/16 via 10.0.1.5 if 20 metric 9 preference 10 views 1 flags 20'

    # rtmsh numbers its protocols from 3, so its sixth has the id 8 too.
    RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*) wine "$BUILD/$ARCH/rtmsh.exe" <shell >shell.log 2>&1 &
    exec 3>shell
    printf 'add 11.0.0.0/8 protocol %s\n' a b c d e >&3
    printf 'add 10.%s.0.0/16 via 10.0.1.6 if 20 protocol f\n' 6 7 >&3
    wait_until table_has 4 '^8 ' '8 10.'{6,7}'.0.0/16 via 10.0.1.6 if 20 metric 0 preference 0 views 1 flags 20'
    tell 8 'learn 20 10.7.0.0 10.0.1.2'
    tell 8 "post $update_complete 20 0"
    await_line host.log 'its routes over eth0 are now autostatic'
    table_has 4 ^10002 '10002 10.7.0.0/16 via 10.0.1.2 if 20 metric 4 preference 7 views 3 flags 20'
    exec 3>&-
    kill -TERM "$HOST"
    wait "$HOST"
}

test_a_reload_passes_on_what_changed_and_a_bad_one_changes_nothing() {
    prepare_recorders 8
    add_link eth1 30 peer
    printf '%s\n' 'protocol 8 8.dll' 'bytes 01' 'interface eth0' 'bytes 02' 'interface eth1' \
        'route 10.7.0.0/16 via 10.0.1.2' 'route 10.8.0.0/16 via 10.0.1.2' >config
    must_fail rtmhost --config config --reload
    must_contain failure 'no rtmhost runs with that file'
    start_host --config config
    : >calls.log

    printf '%s\n' 'protocol 8 8.dll' 'bytes 03' 'interface eth0' 'bytes 04' 'interface lo' \
        'route 10.7.0.0/16 via 10.0.1.2' 'route 10.9.0.0/16 via 10.0.1.3' 'preference static 6' >config
    rtmhost --config "$PWD/config" --reload 2>outcome
    must_equal outcome 'rtmhost: reloaded'
    expect_calls '8 SetGlobal 1:03' '8 Delete 30' '8 Add 1 type 24,1,1 0:' '8 Enabled 1 idle' \
        '8 Addresses 1 active 127.0.0.1/255.0.0.0' '8 SetInterface 20 1:04'

    echo 'protocol 8 other.dll' >config
    must_fail rtmhost --config config --reload
    must_contain failure 'not reloaded: other protocols, DLLs or router id take a restart'
    echo nonsense >config
    must_fail rtmhost --config config --reload
    must_contain failure "config:1: expected protocol"
    table_has 4 ^10006 '10006 10.'{'7.0.0/16 via 10.0.1.2','9.0.0/16 via 10.0.1.3'}' if 20 metric 1 preference 6 views 3 flags 20'
    [[ ! -s calls.log ]]
    stop_host
}
