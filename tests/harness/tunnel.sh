# shellcheck shell=bash
# Sourced after netns-harness.sh by scripts that make tunnel adapters.

# Call it after start_wine. The test's prefix then has the built rtmtun.dll of ARCH, as wintun.dll.
# FILES_IN names another folder that has the files.
use_tunnel() {
    local system
    [[ -c /dev/net/tun ]] || skip "it takes /dev/net/tun"
    system=$WINEPREFIX/drive_c/windows/$([[ $ARCH == x86_64 ]] && echo system32 || echo syswow64)
    ln -sf "${FILES_IN:-$BUILD/$ARCH}/rtmtun.dll" "$system/wintun.dll"
    ln -sf "${FILES_IN:-$BUILD/$ARCH}/rtmtun.exe" "$system/rtmtun.exe"
}

# Prints the Linux names of the TUN links, oldest first.
tun_links() {
    ip -oneline link show type tun | sort -n | awk -F': ' '{ print $2 }'
}
