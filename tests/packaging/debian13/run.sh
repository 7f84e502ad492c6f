#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ROUTES=FILE] [UNPRIVILEGED=1] run.sh [NAME=VALUE...]
#
# Runs "make deps test" with these settings in a Debian 13 tree, $BUILD/debian13/root, which it
# makes on first use.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"

readonly here=$ROOT/tests/packaging/debian13
readonly folder=$BUILD/debian13
readonly tree=$folder/root
PATH=$PATH:/usr/sbin:/sbin

# shellcheck source=apt.sh
source "$here/apt.sh"

# The only variables that reach the tree. Others may name files and programs that it lacks.
readonly passed_on=(RTM_REQUIRE_NAMESPACES TEST_JOBS TEST_TIMES FUZZ_SECONDS ROUTES UNPRIVILEGED TERM http_proxy https_proxy no_proxy)

# Runs a command in mount and process namespaces of its own. However this script ends, the kernel
# then ends the command's processes and drops its mounts, which the machine never sees.
confined() {
    setpriv --pdeathsig KILL unshare --mount --propagation private --pid --mount-proc --kill-child -- "$@" 9<&-
}

check_privilege() {
    local reason
    (($(id -u) == 0)) || die "test-debian13 needs root, to run debootstrap and to mount. Run make with sudo."
    reason=$(confined true 2>&1) ||
        die "test-debian13 needs to make mount and process namespaces, which a container may forbid: $reason"
}

lock_folder() {
    if [[ ! -d $BUILD ]]; then
        mkdir -p "$BUILD"
        chown --reference="$ROOT" "$BUILD" # or, after sudo, the checkout's owner could not build
    fi
    # Closed to other users, because the tree has set-user-ID programs that get no updates.
    install -d -m 700 "$folder"
    exec 9<"$folder"
    flock --nonblock 9 || die "$folder is in use by another run."
}

# Makes the tree, unless an earlier run finished doing so.
create_tree() {
    local mirror
    [[ ! -e $folder/complete ]] || return 0
    "$ROOT/tools/scripts/deps.sh" debootstrap
    mirror=$(debian_mirror)
    printf '  %-8s%s (once; this takes a while)\n' DEBIAN "${tree#"$ROOT"/}"
    rm -rf --one-file-system -- "$tree"
    mkdir -p "$tree/etc/dpkg/dpkg.cfg.d"
    # The tree can be made again, so it is not worth an fsync. Nobody reads its manuals.
    printf '%s\n' force-unsafe-io path-exclude=/usr/share/{doc,info,locale,man}/'*' >"$tree/etc/dpkg/dpkg.cfg.d/cheap"
    # Process 1 ignores the signals that it does not handle, so that is a shell and not debootstrap.
    confined sh -c 'trap "exit 130" INT; "$@"; exit' sh \
        debootstrap --variant=minbase --include=make,rsync --force-check-gpg trixie "$tree" ${mirror:+"$mirror"} \
        </dev/null >"$folder/debootstrap.log" 2>&1 ||
        die "$(tail -n 5 "$folder/debootstrap.log")"$'\n'"debootstrap failed: see $folder/debootstrap.log"
    touch "$folder/complete"
}

run_in_tree() {
    local name environment=("PATH=/usr/sbin:/usr/bin:/sbin:/bin" HOME=/root)
    for name in "${passed_on[@]}"; do
        [[ -z ${!name:-} ]] || environment+=("$name=${!name}")
    done
    confined env -i "${environment[@]}" BUILD="$BUILD" "$here/enter.sh" "$tree" "$@"
}

if [[ -n ${ROUTES:-} ]]; then
    ROUTES=$(expand_tilde "$ROUTES")
    [[ -f $ROUTES && -r $ROUTES ]] || die "$ROUTES: cannot read this route file"
fi
check_privilege
lock_folder
umask 022
export_apt_proxies
create_tree
share_apt_settings "$tree"
run_in_tree make -f Makefile.mingw -j"$(nproc)" test "$@"
