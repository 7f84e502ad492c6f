# shellcheck shell=bash

test_a_file_reads_the_same_however_it_was_saved() {
    local sample=$ROOT/tests/programs/rtmhost/sample.conf
    start_platform
    rtmhost --check --show-bytes --config "$sample" >plain
    must_equal plain 'router-id 192.0.2.1' 'protocol 8 "other.dll"' '    bytes 01 00 00 00 1e 00 00 00 c0 00 02 01' \
        '    interface eth0' '        bytes 01 00 ff' '        autostatic' '    interface *' \
        'protocol6 20381710 "C:\Program Files\Vendor\bgp 6.dll"' \
        'route 10.9.0.0/16 via 192.0.2.9 metric 1 protocol 10006' \
        'route 10.8.0.0/16 if eth1 metric 5 preference 200 protocol 10007' \
        'route ::/0 via fe80::1 if eth0 metric 1 protocol 10006' \
        'route 10.0.0.0/8 blackhole metric 1 protocol 10006' 'preference 8 90'

    sed 's/$/\r/' "$sample" | iconv -t UTF-16 >notepad
    rtmhost --check --show-bytes --config notepad | cmp - plain
    printf '\xef\xbb\xbf%s' "$(<plain)" >printed
    rtmhost --check --show-bytes --config printed | cmp - plain
}

test_a_check_gives_only_the_size_of_raw_data_unless_asked() {
    local hidden='bytes, which --show-bytes prints' key='HKLM\System\CurrentControlSet\Services\RemoteAccess\Interfaces\0'
    prepare_recorders 8
    wine reg add "$key" /v InterfaceName /d eth0 /f
    wine reg add "$key\\Ip" /v InterfaceInfo /t REG_BINARY /f /d 0100000020000000010000000800000004000000010000001c000000c0ffee00
    printf '%s\n' 'protocol 8 8.dll' 'bytes 73 65 73 61 6d 65' >config
    rtmhost --check --config config >printed
    tail -n +2 printed | must_equal - "    <hidden> # 6 $hidden" '    interface eth0 # from the registry' "        <hidden> # 4 $hidden"
    must_fail rtmhost --check --config printed
    must_contain failure 'printed:2: <hidden> stands for a secret'
    rtmhost --check --show-bytes --config config | grep bytes | must_equal - '    bytes 73 65 73 61 6d 65' '        bytes c0 ff ee 00'
    must_exit 2 rtmhost --show-bytes --config config
    must_contain failure '--show-bytes needs --check'
}

test_every_bad_line_and_argument_is_named() {
    local line complaint number=0
    start_platform
    while IFS='|' read -r line complaint; do
        echo "$line" >>config
        number=$((number + 1))
        [[ -z $complaint ]] || echo "config:$number: $complaint" >>expected
    done <<'EOT'
bytes 01|'bytes' belongs under a 'protocol' line
protocol x.dll|'x.dll' is not a protocol id, such as 8, 0x137000e or rip
interface eth0|
protocol 0xffff0005|the id 0xffff0005 is reserved for the router manager
protocol 8 "a.dll|the DLL's name has no closing quote
protocol rip|protocol rip is given twice
protocol 9|
autostatic|'autostatic' belongs under an 'interface' line
bytes 0x01|value 1 is not pairs of hex digits, such as 01 or 01ff
bytes 01 123|value 2 is not pairs of hex digits, such as 01 or 01ff
dwords 0x100000000|value 1 is not a 32-bit number or an address, such as 30, 0x1e or 192.0.2.1
interface a|
interface a|interface a is given twice
route 10.0.0.1/8 if a|10.0.0.1/8 has host bits set: its network is 10.0.0.0/8
route 10.0.0.0/8|a route needs 'via' or 'if', or else 'blackhole' alone
route 10.0.0.0/8 via ::1|the prefix and the gateway must be both IPv4 or both IPv6
route ::/0 via fe80::1|a link-local gateway needs 'if NAME'
route ::/0 if a protocol rip|a route's protocol is static, static-non-dod, autostatic or netmgmt
route ::/0 if a if b|'if' is given twice
route ::/0 via|'via' needs a value after it
preference 8|expected 'preference ID NUMBER'
router-id ::1|a router id is an IPv4 address other than 0.0.0.0
EOT
    must_fail rtmhost --config config
    diff expected failure

    must_fail rtmhost --config absent
    must_equal failure 'rtmhost: absent: no such file'
    must_fail rtmhost --protocol
    must_contain failure '--protocol needs a value'
    must_fail rtmhost rip.dll
    must_contain failure "unexpected 'rip.dll'"
    must_fail rtmhost
    must_contain failure 'nothing to run'
    rtmhost --help | grep -F -- '--protocol6 ID'
    rtmhost --version | grep -Ex 'rtmhost [0-9]+\.[0-9]+\.[0-9]+'
}

test_an_option_takes_its_value_as_typed_in_either_form() {
    start_platform
    echo 'preference 8 90' >'Роутер=1'
    rtmhost --CHECK --Protocol=rip=Rip.dll --protocol6 9=Six.dll --config 'Роутер=1' >printed
    must_equal printed 'protocol 8 "Rip.dll"' 'protocol6 9 "Six.dll"' 'preference 8 90'
    must_fail rtmhost --config=
    must_contain failure '--config needs a value'
    must_fail rtmhost --conf
    must_contain failure "unexpected '--conf'"
    must_fail rtmhost --config '/?' --config other
    must_contain failure '--config is given twice'
    rtmhost '/?' | grep -F -- '--protocol6 ID'
}

# Prints a .reg file's line for a REG_BINARY value NAME that holds these DWORDs.
binary_value() {
    local word bytes=
    for word in "${@:2}"; do
        printf -v bytes '%s,%02x,%02x,%02x,%02x' "$bytes" $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) $((word >> 24))
    done
    echo "\"$1\"=hex:${bytes#,}"
}

test_protocols_routes_and_preferences_come_from_the_registry() {
    local installed='[HKEY_LOCAL_MACHINE\Software\Microsoft\Router\CurrentVersion\RouterManagers'
    local router='[HKEY_LOCAL_MACHINE\System\CurrentControlSet\Services\RemoteAccess' system=system32
    [[ $ARCH == x86_64 ]] || system=syswow64
    prepare_recorders 8 9 10 11
    mv {8,9,10,11}.dll "$WINEPREFIX/drive_c/windows/$system"
    {
        printf '%s\n' REGEDIT4 "$installed\\Ip\\Any name]" '"DLLNAME"="8.dll"' '"protocolid"=dword:00000008' \
            "$installed\\Ip\\Named]" '"DllName"="9.dll"' '"ProtocolId"=dword:00000009' \
            "$installed\\Ip\\Idle]" '"DllName"="10.dll"' '"ProtocolId"=dword:0000000a' \
            "$installed\\Ipv6\\Six]" '"DllName"="11.dll"' '"ProtocolId"=dword:0000000b' \
            "$router\\RouterManagers\\Ip]"
        binary_value GlobalInfo 1 104 3 8 4 1 64 0xffff0006 12 1 72 0xffff0006 12 1 88 0 0x04030201 0 1 8 50 0 1 8 60 0
        printf '%s\n' "$router\\RouterManagers\\Ipv6]"
        binary_value GlobalInfo 1 44 2 11 0 0 0 77 0 0 0
        printf '%s\n' "$router\\Interfaces\\0]" '"InterfaceName"="{00000014-0000-0000-0000-4e6574446576}"' "$router\\Interfaces\\0\\Ip]"
        binary_value InterfaceInfo 1 112 2 8 4 1 48 0xffff0005 56 1 56 0 0xaa 0 \
            0x070a 0xffff 0 0x0201000a 0 4 10007 0 0 6 0 0 0 0
        printf '%s\n' "$router\\Interfaces\\1]" '"InterfaceName"="lo"' "$router\\Interfaces\\1\\Ip]"
        binary_value InterfaceInfo 1 32 1 8 0x80000000 2 28 0
    } >router.reg
    wine reg import router.reg

    start_host --protocol 9
    tell 8 'preference 8'
    grep -v -e Register -e Enabled -e Addresses calls.log >calls
    must_equal calls '9 Start 0:' '8 Start 4:01020304' '11 Start 0:' '8 Add 20 type 6,2,1 4:aa000000' \
        {9,8,11}' StartComplete' 'preference 8 is 60'
    table_has 4 ^1000 '10007 10.7.0.0/16 via 10.0.1.2 if 20 metric 6 preference 5 views 3 flags 20'
    must_contain host.log '10.dll is installed but not started: --protocol 10 starts it'
    must_contain host.log 'Interfaces\1\Ip, InterfaceInfo: an entry overruns its size'
    must_contain host.log "the registry's IPv6 GlobalInfo has an entry for protocol 77, which is not installed"
    must_contain host.log 'protocol6 11 (11.dll): started'
    stop_host
}
