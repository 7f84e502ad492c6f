# shellcheck shell=bash
# shellcheck disable=SC2034 # launch reads THROUGH and RTM_RUN
# Who has CAP_NET_ADMIN.

readonly NET_ADMIN=$((1 << 12))

# Holds that the puppet NAME's route is made without its having the capability.
routes_without_the_capability() {
    local process set found=0
    tell "$1" "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    for process in $(processes_of "$1"); do
        found=1
        for set in CapPrm CapEff CapInh CapAmb; do
            (((0x$(status_of "$process" $set) & NET_ADMIN) == 0)) || die "$1 has it in $set"
        done
    done
    ((found))
}

test_only_rtm_run_needs_and_has_the_capability() {
    local without=(setpriv --bounding-set -net_admin)
    prepare
    WINE="touch" must_exit 125 "${without[@]}" "$RTM_RUN" started
    must_contain failure "takes CAP_NET_ADMIN"
    # Being root of a user namespace is not enough, unless the network belongs to it.
    WINE="touch" must_exit 125 unshare --map-root-user "$RTM_RUN" started
    must_contain failure "takes CAP_NET_ADMIN"
    [[ ! -e started ]]

    THROUGH=("${without[@]}")
    launch dry --dry-run
    tell dry "as 4 14" "hop 0 10.0.1.2 $ETH0" "hop 1 fe80::2 $ETH1" "add 10.1.0.0/16 0" "add 10.1.0.0/16 0" \
        "add 10.1.0.0/16 0,1" "add 10.1.0.0/16 - $BLACKHOLE"
    await_line dry.log blackhole
    routes_are
    finish dry
    must_equal dry.log "add 10.1.0.0/16 via 10.0.1.2 dev eth0" \
        "replace 10.1.0.0/16 nexthop via 10.0.1.2 dev eth0 nexthop via inet6 fe80::2 dev eth1" \
        "replace blackhole 10.1.0.0/16" "delete 10.1.0.0/16"

    THROUGH=(setpriv --inh-caps +net_admin --ambient-caps +net_admin)
    launch ambient
    routes_without_the_capability ambient
    finish ambient
    # Root that cannot change its bounding set.
    THROUGH=(setpriv --bounding-set -setpcap)
    launch bounded
    routes_without_the_capability bounded
    finish bounded
}

test_under_sudo_or_setcap_wine_runs_as_the_caller_in_the_callers_prefix() {
    local home=/tmp/home process
    # An unprivileged user namespace has no second user.
    setpriv --reuid 4321 true || skip "it takes real root, to become another user"
    start_wine
    stop_prefix
    # The checkout may lie where only root can go, so the user gets a view of it.
    mkdir -p $home /tmp/base /tmp/work
    mount --bind "$BUILD/wine" /tmp/base
    mv "$WINEPREFIX" $home/.wine
    rm -rf $home/.wine/{drive_c/windows,wineserver}
    cp -rs /tmp/base/drive_c/windows $home/.wine/drive_c
    cp --remove-destination "$BUILD/x86_64/rtm.dll" $home/.wine/drive_c/windows/system32
    cp --remove-destination "$BUILD/i686/rtm.dll" $home/.wine/drive_c/windows/syswow64
    cp "$PUPPET" /tmp/work
    chown -hR 4321:4321 $home
    echo "caller:x:4321:4321::$home:/bin/sh" >/tmp/passwd
    mount --bind /tmp/passwd /etc/passwd
    ln -s /tmp/work/a.log a.log
    cd /tmp/work || return

    # What sudo leaves of the environment. LeakSanitizer cannot examine a process that changed user.
    THROUGH=(env -u WINEPREFIX HOME=/root USER=root SUDO_UID=4321 SUDO_GID=4321)
    RTM_RUN=$BUILD/native/rtm-run PUPPET=puppet.exe launch a
    routes_without_the_capability a
    for process in "${RUN[a]}" $(processes_of a); do
        [[ $(grep -Ec '^[UG]id:(\s4321){4}$|^Groups:\s4321 $' "/proc/$process/status") == 3 ]]
    done
    ((0x$(status_of "${RUN[a]}" CapPrm) == NET_ADMIN))
    grep -qF "$home/.wine/drive_c/windows/" "/proc/$(processes_of a | tail -1)/maps"
    [[ $(stat -c %u:%a /tmp/rtm-run.*) == 4321:700 ]]
    finish a
    routes_are

    cp "$BUILD/native/rtm-run" .
    setcap cap_net_admin=ep rtm-run
    THROUGH=(env WINEPREFIX="$home/.wine" HOME="$home" setpriv --reuid 4321 --regid 4321 --clear-groups)
    RTM_RUN=./rtm-run PUPPET=puppet.exe launch b
    routes_without_the_capability b
    finish b
    routes_are
}
