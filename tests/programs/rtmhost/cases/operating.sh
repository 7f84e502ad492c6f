# shellcheck shell=bash
# Second starts, --stop, --log, and names that are not plain.

test_a_configuration_runs_only_once_and_can_be_stopped_by_name() {
    prepare_recorders 8
    ln -s . alias
    echo 'protocol 8 8.dll' >config
    start_host --config config
    must_fail rtmhost --config alias/config
    must_equal failure 'rtmhost: this configuration is running already in this Wine prefix; to stop that rtmhost, run this one again with --stop added'
    rtmhost --config alias/config --stop
    must_contain calls.log '8 Stop'
    wait "$HOST"
    must_fail rtmhost --config config --stop
    must_contain failure 'no rtmhost runs with that file'

    start_host --protocol 8=8.dll
    must_fail rtmhost --protocol rip=./8.dll
    must_contain failure 'running already'
    must_fail rtmhost
    must_contain failure "another rtmhost is this Wine prefix's router"
    stop_host
}

test_the_log_file_has_a_time_and_a_severity_on_each_line_and_can_be_rotated() {
    prepare
    cp "$BUILD/$ARCH"/rtmhost-tests/{fussy,neighbour}.dll .
    printf '%s\n' 'protocol 7 fussy.dll' 'protocol 9 absent.dll' $'route 10.7.0.0/16 if e\e[0m' >config
    echo earlier >router.log
    wine "$BUILD/$ARCH/rtmhost.exe" --config config --log router.log --trace 2>host.log &
    wait_until grep 'rtmhost: running' router.log
    wait_until grep 'the answer is 42' router.log
    mv router.log old.log
    rtmhost --config config --stop
    must_exit 1 wait $!
    sed -E 's/^[0-9]{4}(-[0-9]{2}){2}T([0-9]{2}:){2}[0-9]{2}[.][0-9]{3}Z /TIME /' old.log router.log >lines
    grep -Ev '^TIME (info|warning|error) ' lines | must_equal - earlier
    must_contain lines 'TIME info [Fussy] '
    must_contain lines 'TIME warning rtmhost: the route to 10.7.0.0/16 waits for interface e?[0m'
    must_contain lines 'TIME error rtmhost: protocol 9 (absent.dll): cannot find'
    must_contain router.log 'info rtmhost: protocol 7 (fussy.dll): stopped'
    cut -d' ' -f2-5 host.log | must_equal - 'error rtmhost: protocol 9'
    must_fail rtmhost --config config --log absent/router.log
    must_contain failure 'cannot log to absent/router.log'
}

test_names_stay_text_when_the_configuration_is_printed() {
    local key='HKLM\System\CurrentControlSet\Services\RemoteAccess\Interfaces\0'
    start_platform
    wine reg add "$key" /v InterfaceName /d $'a b\nroute default blackhole\e#' /f
    wine reg add "$key\\Ip" /v InterfaceInfo /t REG_BINARY /d 010000001c0000000100000009000000000000000000000000000000 /f
    printf '%s\n' $'route 10.0.0.0/8 if e\e\x7f' >config
    rtmhost --check --config config --protocol $'9=a"\nroute\e.dll' >printed 2>notes
    must_equal printed 'protocol 9 "a??route?.dll"' '    interface a\x20b\x0aroute\x20default\x20blackhole\x1b\x23 # from the registry' \
        'route 10.0.0.0/8 if e\x1b\x7f metric 1 protocol 10006'
    (($(wc -l <notes) == 1))
    wine reg delete "$key" /f
    sed 's/ #.*//' printed >uncommented
    rtmhost --check --config printed | diff - uncommented
}
