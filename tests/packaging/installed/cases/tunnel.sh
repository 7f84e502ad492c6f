# shellcheck shell=bash
# shellcheck disable=SC2154 # "windows" and "system" are set in run.sh
# A prefix with tunnel adapters installed, and after that.

# Prints the keys among which adapters and drivers are listed.
list_keys() {
    wine reg query 'HKLM\System\CurrentControlSet' /s >registry
    grep -aiE '^HKEY.*(4D36E972|Control.Network|Tcpip|rtmtap)' registry
}

test_a_program_gets_our_tunnel_in_place_of_its_own_dll_and_uninstalling_leaves_no_trace() {
    [[ -c /dev/net/tun ]] || skip "it takes /dev/net/tun"
    local arch
    prepare
    prefix_state >before
    wine reg add 'HKLM\System\CurrentControlSet\Control\Network' /f
    list_keys >keys
    install_sh --tunnel
    must_contain install.log iphlpapi.dll
    for arch in x86_64 i686; do
        mkdir $arch
        cp "$BUILD/$arch/tun-client.exe" $arch
        PUPPET=$arch/tun-client.exe launch $arch-bare --allow tunnel --no-dns
        tell $arch-bare load
        finish $arch-bare

        cp "$BUILD/$arch/rtm.dll" $arch/wintun.dll # it has none of the functions
        PUPPET=$arch/tun-client.exe launch_beside $arch-beside
        answers $arch-beside load 127
        finish $arch-beside
        PUPPET=$arch/tun-client.exe launch $arch --allow tunnel --no-dns
        tell $arch load "load Z:${PWD//\//\\}\\$arch\\wintun.dll" "create 0 Office Test" "start 0 0x20000" "reflect 0 1"
        ip address add 10.9.0.1/24 dev "$(tun_links)"
        ping -c 1 -W 20 10.9.0.2
        finish $arch
        cmp "$BUILD/$arch/rtm.dll" $arch/wintun.dll
    done
    install_sh --uninstall
    prefix_state | diff before -
    not test -e "$windows/system32/drivers/rtmtap.sys"
    list_keys | diff keys -
    not grep -iE 'rtmtap|72746D746170' registry
}
