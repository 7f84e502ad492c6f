# shellcheck shell=bash
# Under sudo, rtm-run has a capability that Wine lacks, and one small process stays root.

test_a_client_without_privilege_has_a_tunnel_and_dns_servers_under_sudo() {
    local user=(setpriv --reuid 4321 --regid 4321 --clear-groups)
    "${user[@]}" true 2>/dev/null || skip "it takes real root"
    # The checkout may lie where only root can go, so the user gets a view of the build.
    mkdir /tmp/build /tmp/home
    mount --bind "$BUILD" /tmp/build
    BUILD=/tmp/build prepare_with_ip_helper
    use_openresolv
    stop_prefix
    rm -f "$WINEPREFIX/wineserver"
    chown -hR 4321:4321 "$WINEPREFIX" /tmp/home
    ln -s /tmp/home/a.log a.log
    cd /tmp/home || return
    export HOME=/tmp/home
    # Root must not run what the caller's path has.
    printf '#!/bin/sh\nexit 3\n' >resolvconf
    chmod +x resolvconf

    # shellcheck disable=SC2034 # launch reads it
    THROUGH=(env SUDO_UID=4321 SUDO_GID=4321 PATH="$PWD:$PATH")
    RTM_RUN=$BUILD/native/rtm-run PUPPET=/tmp/build/$ARCH/tun-client.exe launch a --allow tunnel
    tell a load
    connect_adapter a
    status_of "$(pump)" Uid | must_equal - 4321
    status_of "$(pump)" CapPrm | must_equal - 0000000000000000
    not "${user[@]}" readlink "/proc/$(pump)/cwd"
    tell a "reflect 0 1"
    ping -c 1 -W 20 10.9.0.2

    status_of "$(processes_named rtm-run-dns)" Uid | must_equal - 0
    "${user[@]}" wine "/tmp/build/$ARCH/netsh.exe" interface ipv4 set dnsservers Office static 10.9.0.53
    resolver_has 'nameserver 10.9.0.53'
    kill -KILL "${RUN[a]}"
    wait_until resolver_has 'nameserver 10.0.1.2'
    wait_until not is_running rtm-run-dns
}
