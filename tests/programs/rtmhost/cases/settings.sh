# shellcheck shell=bash
# Named settings, and data that a protocol refuses. win32/recorder_settings.c has the settings.

test_named_settings_become_the_protocols_blocks_and_secrets_stay_hidden() {
    prepare_recorders 40
    printf '%s\n' 'protocol 40 40.dll' 'set a, "b #;" # a comment' 'set "c""" ""' 'interface eth0' 'inherit' \
        'set sesame' 'interface lo' 'bytes 78 7c' >config
    rtmhost --check --config config | tail -n +2 >printed
    must_equal printed '    set a "b #;" "c""" ""' '    interface eth0' '        set asesame' '    interface lo' '        set x'
    sed -i /inherit/d config
    rtmhost --check --config config >printed
    must_contain printed '        set <hidden>'
    must_fail rtmhost --check --config printed
    must_contain failure 'printed:4: <hidden> stands for a secret'

    start_host --config config
    must_contain calls.log "40 Start 11:$(printf 'a|b #;|c"||' | od -An -tx1 | tr -d ' ')"
    must_contain calls.log '40 Add 20 type 6,2,1 7:736573616d657c'
    : >calls.log
    printf '%s\n' 'protocol 40 40.dll' 'set z' 'interface eth0' 'inherit' 'interface lo' 'bytes 78 7c' >config
    rtmhost --config config --reload
    expect_calls '40 SetGlobal 2:7a7c' '40 SetInterface 20 1:7a'
    stop_host
    not grep sesame host.log
}

test_what_a_protocol_refuses_fails_the_check_the_start_and_the_reload_by_its_line() {
    local lines complaint action
    prepare_recorders 8 40
    printf '%s\n' 'protocol 40 40.dll' 'protocol 8 8.dll' >config
    start_host --config config
    : >calls.log
    while IFS='|' read -r lines complaint; do
        printf '%b\n' "$lines" | tee other >config
        for action in '--config other --check' '--config other' '--config config --reload'; do
            # shellcheck disable=SC2086
            must_fail rtmhost $action
            must_contain failure ":$complaint"
            not grep -e sesame -e Register failure
        done
    done <<'EOT'
protocol 8 8.dll\nprotocol 40 40.dll\ninterface eth0\nset sesame\ncots 5|5: protocol 40 (40.dll): unknown setting cots
protocol 8 8.dll\nprotocol 40 40.dll\ninterface absent\nbytes bd|4: protocol 40 (40.dll): a bad block
protocol 40 40.dll\nprotocol 8 8.dll\npassword sesame|3: protocol 8 (8.dll): it takes no named settings
EOT
    [[ ! -s calls.log ]]
    stop_host

    printf '%s\n' 'protocol 40 40.dll' 'set "sesame' 'set open#sesame' "set 'sesame'" 'bytes 01' 'interface a' 'dwords sesame' >config
    must_fail rtmhost --config config --check
    cut -d' ' -f1-4 failure | must_equal - 'config:2: a word has' 'config:3: a word with' 'config:4: only straight double' \
        'config:5: named settings cannot' 'config:7: value 1 is'
    not grep sesame failure
    must_fail rtmhost --protocol6 40=40.dll
    must_equal failure 'rtmhost: protocol6 40 (40.dll): it does not route IPv6'

    printf '%s\n' 'protocol 40 absent.dll' 'set sesame' 'route 10.0.0.0/8 blackhole' >config
    rtmhost --config config --check >printed 2>notes
    must_contain notes 'note: protocol 40 (absent.dll): its data is not checked: cannot find'
    not grep sesame printed
    must_fail rtmhost --config config
    must_contain failure 'config:1: protocol 40 (absent.dll): cannot find'
}

test_data_that_a_running_protocol_refuses_undoes_the_reload_or_costs_it_the_interface() {
    local route='10006 10.7.0.0/16 via 10.0.1.2 if 20 metric 1 preference 3 views 3 flags 20'
    reload_with() { # GLOBAL ETH0 [LINE...]
        printf '%s\n' 'protocol 8 8.dll' "bytes $1" 'interface eth0' "bytes $2" "${@:3}" >config
        must_fail rtmhost --config config --reload
    }
    prepare_recorders 8
    add_link eth1 30 peer
    printf '%s\n' 'protocol 8 8.dll' 'bytes 01' 'interface eth0' 'bytes 02' 'route 10.7.0.0/16 via 10.0.1.2' >config
    start_host --config config
    : >calls.log
    reload_with bd 03
    must_contain failure 'SetGlobalInfo failed (error 13'
    must_contain failure 'not reloaded'
    expect_calls '8 SetGlobal 1:bd'
    reload_with 03 bd
    expect_calls '8 SetGlobal 1:03' '8 SetInterface 20 1:bd' '8 SetGlobal 1:01'
    reload_with 01 04 'interface eth1' 'bytes bd'
    expect_calls '8 SetInterface 20 1:04' '8 Add 30 type 6,2,1 1:bd' '8 SetInterface 20 1:02'
    table_has 4 ^10006 "$route"

    # Once the reload has stopped waiting, there is nothing to go back to.
    touch SetGlobalInfo.8
    reload_with 05 bd
    must_contain failure 'its new settings wait until it returns from SetGlobalInfo'
    reload_with 05 bd # asking again does not put them in effect
    must_contain failure 'its new settings wait until it returns from SetGlobalInfo'
    rm SetGlobalInfo.8
    wait_until grep -x '8 Delete 20' calls.log
    await_line host.log 'it loses eth0 until it takes its data'
    reload_with 05 bd
    must_contain failure 'only partly reloaded'
    printf '%s\n' 'protocol 8 8.dll' 'bytes 05' 'interface eth0' 'bytes 06' >config
    rtmhost --config config --reload
    must_contain calls.log '8 Add 20 type 6,2,1 1:06'
    stop_host
}

test_a_reload_fails_if_it_has_new_data_for_a_protocol_that_is_not_running() {
    prepare_recorders 8 9
    printf '%s\n' 'protocol 8 8.dll' 'protocol 9 9.dll' 'bytes bd' >config
    start_host --config config
    rtmhost --config config --reload
    sed -i s/bd/01/ config
    for _ in first again; do
        must_fail rtmhost --config config --reload
        must_contain failure 'protocol 9 (9.dll): it is not running, so its new settings take a restart'
    done
    stop_host 1
}

test_a_stored_block_that_cannot_be_read_does_not_leave_a_protocol_with_its_defaults() {
    local router='HKLM\System\CurrentControlSet\Services\RemoteAccess'
    prepare_recorders 8
    wine reg add "$router\\Interfaces\\0" /v InterfaceName /d eth0 /f
    wine reg add "$router\\Interfaces\\0\\Ip" /v InterfaceInfo /t REG_BINARY /d 01 /f
    QUIRKS_8=all-interfaces start_host --protocol 8=8.dll
    stop_host
    must_contain calls.log '8 Add 1 '
    not grep '8 Add 20' calls.log
    wine reg add "$router\\RouterManagers\\Ip" /v GlobalInfo /t REG_BINARY /d 01 /f
    must_fail rtmhost --protocol 8=8.dll
    must_contain failure 'its data may be in the GlobalInfo that cannot be read'
}

test_raw_data_gives_the_bytes_of_0_2_0_and_rip_is_refused_for_ipv6() {
    prepare_recorders 40
    printf '%s\n' 'PROTOCOL 40 40.dll;' '"dwords" 1, 0x1e' 'route 10.7.0.0/16 if eth0 via 10.0.1.2' 'dwords 192.0.2.1#' \
        'interface *' 'bytes "01",ff' 'interface "eth0"' >config
    start_host --config config
    must_contain calls.log '40 Start 12:010000001e000000c0000201'
    must_contain calls.log '40 Add 20 type 6,2,1 2:01ff'
    stop_host
    must_fail rtmhost --protocol6 "8=$BUILD/$ARCH/rip.dll"
    must_contain failure 'protocol6 8 (rip.dll): it does not route IPv6'
}
