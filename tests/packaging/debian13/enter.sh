#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [ROUTES=FILE] [UNPRIVILEGED=1] enter.sh TREE COMMAND...
#
# Makes TREE the root, brings its copy of the checkout, /src, and its packages up to date, and runs
# the command there, as root or else as "nobody".
# run.sh starts this as process 1 of new mount and process namespaces.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"

readonly tree=$1

mount_system_folders() {
    [[ ! -L $tree/proc ]] || rm -- "$tree/proc" # under Docker, debootstrap leaves a link
    mkdir -p "$tree"/{proc,src}
    mount -n --bind "$tree" "$tree" # pivot_root takes only a mount point
    mount -n -t proc proc "$tree/proc"
    mount -n -t sysfs sysfs "$tree/sys"
    mount -n --rbind /dev "$tree/dev"
    mount -n -t tmpfs -o mode=755 tmpfs "$tree/run"
    mount -n -t tmpfs tmpfs "$tree/tmp"
}

mount_inputs() {
    mkdir "$tree"/run/{checkout,routes}
    mount -n --bind -o ro "$ROOT" "$tree/run/checkout"
    if [[ -n ${ROUTES:-} ]]; then
        routes=/run/routes/${ROUTES##*/}
        cp -- "$ROUTES" "$tree$routes"
    fi
}

# Not chroot: in one, the kernel refuses user namespaces, and the network suites make those.
change_root() {
    cd "$tree"
    pivot_root . mnt
    cd /
    hash -r
    umount -n --lazy /mnt
}

# Files are compared by content, and one that differs gets the present time. So make rebuilds just
# what changed, even if this is another checkout than last time, with older files.
copy_checkout() {
    local excluded=(--exclude=/{.git,build})
    case $BUILD in
    "$ROOT") excluded+=(--exclude=/debian13) ;;
    "$ROOT"/*) excluded+=("--exclude=${BUILD#"$ROOT"}") ;;
    esac
    rsync --recursive --links --executability --checksum --delete "${excluded[@]}" /run/checkout/ /src
    umount -n /run/checkout
}

finish_interrupted_installation() {
    [[ -n $(ls -A /var/lib/dpkg/updates) || -n $(dpkg --audit) ]] || return 0
    echo "Finishing the installation that was interrupted."
    # This fails for a package whose dependencies were not unpacked yet. apt then fetches those.
    DEBIAN_FRONTEND=noninteractive dpkg --configure --pending || true
    DEBIAN_FRONTEND=noninteractive apt-get -q install --fix-broken --yes --no-install-recommends
}

(($$ == 1)) || die "enter.sh: not in a namespace of its own"
# Process 1 gets only the signals that it handles.
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

routes=
mount_system_folders
mount_inputs
change_root
copy_checkout
finish_interrupted_installation </dev/null
unset BUILD ROUTES
cd /src
make -f Makefile.mingw deps
user=root through=()
if [[ -n ${UNPRIVILEGED:-} ]]; then
    user=nobody through=(setpriv --reuid nobody --regid nogroup --clear-groups env HOME=/tmp)
fi
chown -hR $user: /src # Wine uses no prefix of another user's
# This shell stays, to reap the processes that Wine leaves behind.
"${through[@]}" "${@:2}" ${routes:+"ROUTES=$routes"}
