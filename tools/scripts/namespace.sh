# shellcheck shell=bash
# Sourced after common.sh: a private network for a test or the demo, made without privilege.
#
# A script calls "isolated" on itself, and the copy inside calls "furnish_namespace" first. That
# copy is process 1 of its own process namespace, and keeps its files in a /tmp of its own. So
# however it ends, the kernel takes every process, link, route and file with it.
source "$ROOT/tools/scripts/network.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

export PATH=$PATH:/usr/sbin:/sbin

# Runs a command as root of new network, mount and process namespaces. Real root does without a
# user namespace where it can, and so keeps the power to become other users.
isolated() {
    local user=(--map-root-user)
    if ((EUID == 0)) && unshare --net --mount true 2>/dev/null; then
        user=()
    fi
    setpriv --pdeathsig KILL unshare "${user[@]}" --net --mount -n --pid --mount-proc --kill-child -- "$@"
}

# Succeeds if this system lets us make a private network. If not, prints why.
can_isolate() {
    isolated sh -ec 'mount -n -t sysfs sysfs /sys; mount -n -t tmpfs tmpfs /run; ip link add type veth' 2>&1
}

# Makes the build's Wine prefix, from which start_wine derives others. Call it before "isolated".
prepare_base_prefix() {
    mkdir -p "$BUILD"
    (
        select_prefix "$BUILD/wine"
        flock 9
        create_prefix win64 9>&-
    ) 9>"$BUILD/wine.lock"
}

# Puts an empty file system on FOLDER, but for the checkout and the build folder if they lie there.
cover_folder() {
    local checkout built
    exec {checkout}<"$ROOT" {built}<"$BUILD"
    mount -n -t tmpfs tmpfs "$1"
    mkdir -p "$ROOT"
    [[ $ROOT -ef /proc/self/fd/$checkout ]] || mount -n --no-canonicalize --rbind "/proc/self/fd/$checkout" "$ROOT"
    mkdir -p "$BUILD"
    [[ $BUILD -ef /proc/self/fd/$built ]] || mount -n --no-canonicalize --rbind "/proc/self/fd/$built" "$BUILD"
    exec {checkout}<&- {built}<&-
}

furnish_namespace() {
    (($$ == 1)) || die "furnish_namespace: not in a namespace of its own"
    # Process 1 gets only the signals that it handles.
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    mount -n -t sysfs sysfs /sys # Wine reads a link's carrier there
    cover_folder /tmp
    cover_folder /run
    # These name things outside, which may now be covered.
    unset TMPDIR XDG_RUNTIME_DIR DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS
    select_prefix /tmp/wine # so that a stray "wine" cannot reach the user's prefix
    furnish_node .
}

# Makes WINEPREFIX and starts its server; its programs see the network of node ".". It is the
# build's prefix in links, with its own registry. The original turns read-only here, so that
# nothing is written through a link: remove a file before replacing it. Arguments are a command
# to start the server under, such as setpriv. WITHOUT_SERVICES=A|B leaves those of Wine's out.
# shellcheck disable=SC2120
start_wine() {
    local base=$BUILD/wine
    mount -n --bind "$base" "$base"
    mount -n -o remount,bind,ro "$base"
    mkdir -p "$WINEPREFIX"/{dosdevices,drive_c}
    cp "$base"/{user.reg,userdef.reg,.update-timestamp} "$WINEPREFIX"
    awk -v RS= -v ORS='\n\n' -v names="${WITHOUT_SERVICES:-none}" '
        BEGIN { key = "^.System..CurrentControlSet..Services..(" names ")[]\\\\]" }
        $1 !~ key' "$base/system.reg" >"$WINEPREFIX/system.reg"
    cp -rs "$base"/drive_c/* "$WINEPREFIX/drive_c"
    ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
    ln -s / "$WINEPREFIX/dosdevices/z:"
    ln -sf "$BUILD/x86_64/rtm.dll" "$WINEPREFIX/drive_c/windows/system32/rtm.dll"
    ln -sf "$BUILD/i686/rtm.dll" "$WINEPREFIX/drive_c/windows/syswow64/rtm.dll"
    {
        "$@" wineserver -p
        wine cmd /c exit
    } </dev/null >/tmp/wine.log 2>&1 || die "Wine did not start: $(</tmp/wine.log)"
}
