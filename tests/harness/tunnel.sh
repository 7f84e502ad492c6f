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

# The test gets an /etc of its own, as it has a /run, and openresolv on sudo's path.
use_openresolv() {
    local root=$BUILD/native/openresolv/root
    [[ -d $root ]] || die "openresolv has not been unpacked"
    cp -a /etc /tmp/etc 2>/dev/null || [[ -f /tmp/etc/passwd ]] # a user cannot read all of it
    mount -n --bind /tmp/etc /etc
    rm -f /etc/resolv.conf
    echo "LIBEXECDIR=$(dirname "$(find "$root" -name libc -type f)")" >/etc/resolvconf.conf
    cover_folder /usr/local/sbin
    ln -s "$(find "$root" -path '*/sbin/resolvconf')" /usr/local/sbin/resolvconf
    echo 'nameserver 10.0.1.2' | /usr/local/sbin/resolvconf -a eth0
}

resolver_has() {
    grep -v '^#' /etc/resolv.conf | must_equal - "$@"
}
