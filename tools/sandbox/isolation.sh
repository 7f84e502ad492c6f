# shellcheck shell=bash
# Sourced after basics.sh: private namespaces for rtm-sandbox, a test or the demo, made without privilege.
#
# A script calls "isolated" on itself, and the copy inside calls "take_namespace" first. That copy is
# process 1 of its own process namespace. So however it ends, the kernel takes every process, link,
# route and mount with it.

export PATH=$PATH:/usr/sbin:/sbin

# The options by which unshare makes a user without privilege the master of the namespaces.
USER_MAPPING=(--map-root-user)

# Sets the array ISOLATION to the words that run a command in new network, mount and process
# namespaces, until the caller's process ends. Real root does without a user namespace where it can,
# and so keeps the power to become other users.
choose_isolation() {
    local user=("${USER_MAPPING[@]}")
    if ((EUID == 0)) && unshare --net --mount true 2>/dev/null; then
        user=()
    fi
    ISOLATION=(setpriv --pdeathsig KILL unshare "${user[@]}" --net --mount -n --pid --mount-proc --kill-child --)
}

isolated() {
    choose_isolation
    "${ISOLATION[@]}" "$@"
}

# Succeeds if this system lets us make a private network. If not, prints why.
can_isolate() {
    isolated sh -ec 'mount -n -t sysfs sysfs /sys; mount -n -t tmpfs tmpfs /run; ip link add type veth' 2>&1
}

# Usage: cover_all_but FOLDER [KEPT...] Puts an empty file system on FOLDER, but for those of the
# kept folders that lie below it.
cover_all_but() {
    local kept held
    local -A descriptors=()
    for kept in "${@:2}"; do
        [[ $kept == "$1"/* ]] || continue
        exec {held}<"$kept"
        descriptors[$held]=$kept
    done
    mount -n -t tmpfs tmpfs "$1"
    for held in "${!descriptors[@]}"; do
        kept=${descriptors[$held]}
        mkdir -p -- "$kept"
        [[ $kept -ef /proc/self/fd/$held ]] || mount -n --no-canonicalize --rbind "/proc/self/fd/$held" "$kept"
        exec {held}<&-
    done
}

# Usage: take_namespace [KEPT...] The folders are those to keep, should they lie below /run.
take_namespace() {
    (($$ == 1)) || die "take_namespace: not in a namespace of its own"
    # Process 1 gets only the signals that it handles.
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    mount -n -t sysfs sysfs /sys # Wine reads a link's carrier there
    cover_all_but /run "$@"
    # These name things that are now covered.
    unset XDG_RUNTIME_DIR WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS
}
