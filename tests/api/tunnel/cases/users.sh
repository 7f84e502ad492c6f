# shellcheck shell=bash
# Wine must be able to open the pump's files, though rtm-run has a capability that it lacks.

test_a_client_without_privilege_has_a_tunnel_under_sudo() {
    setpriv --reuid 4321 true 2>/dev/null || skip "it takes real root"
    prepare
    stop_prefix
    # The checkout may lie where only root can go, so the user gets a view of it.
    mkdir /tmp/base
    mount --bind "$BUILD/wine" /tmp/base
    rm -rf "$WINEPREFIX"/{drive_c/windows,wineserver}
    cp -rs /tmp/base/drive_c/windows "$WINEPREFIX/drive_c"
    cp "$BUILD/$ARCH/"{rtmtun.dll,rtmtun.exe} /tmp
    FILES_IN=/tmp use_tunnel
    mv "$WINEPREFIX" /tmp/prefix
    cp "$PUPPET" /tmp/prefix
    chown -hR 4321:4321 /tmp/prefix
    ln -s /tmp/prefix/a.log a.log
    cd /tmp/prefix || return

    # shellcheck disable=SC2034 # launch reads it
    THROUGH=(env WINEPREFIX=/tmp/prefix HOME=/tmp/prefix SUDO_UID=4321 SUDO_GID=4321)
    RTM_RUN=$BUILD/native/rtm-run PUPPET=tun-client.exe launch a --allow tunnel --no-dns
    tell a load
    connect_adapter a
    status_of "$(pump)" Uid | must_equal - 4321
    status_of "$(pump)" CapPrm | must_equal - 0000000000000000
    tell a "reflect 0 1"
    ping -c 1 -W 20 10.9.0.2
    finish a
}
