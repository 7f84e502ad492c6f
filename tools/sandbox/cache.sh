# shellcheck shell=bash
# Sourced by rtm-sandbox, inside its namespaces: the installed Wine prefix that every sandbox starts from.
#
# The cache holds a prefix for each pair of a Wine and a build of ours, named by a checksum of the two.
# Whoever looks for one, makes one or removes one holds the lock on the cache's folder. A sandbox shares
# the lock on its prefix's folder for as long as it runs.

# Usage: name_of_prefix FILES. Debian's Wine adds a complaint to its version while it lacks 32-bit support.
# The prefix has a folder that is named after the user.
name_of_prefix() {
    {
        echo "$EUID ${USER:-}"
        realpath -- "$(command -v wine)"
        WINEDEBUG=fixme-all wine --version 2>&1
        (cd -- "$1" && cksum -- rtm-install sandbox/*.sh {x86_64,i686}/{iphlpapi,mprapi,rip,rtm,rtmtun,rtutils}.dll \
            {x86_64,i686}/{{netsh,route,rtmhost,rtmtun}.exe,rtmtap.sys})
    } | sha256sum | cut -c-16
}

# Usage: remove_unused_prefixes CACHE. Each takes a gigabyte. The mark goes first, so that half a
# prefix is never taken for a whole one.
remove_unused_prefixes() {
    local prefix
    for prefix in "$1"/prefix-*; do
        [[ ! -d $prefix ]] || flock --nonblock --conflict-exit-code 0 "$prefix" rm -rf -- "$prefix/.complete" "$prefix"
    done
}

# Prints a checksum of the prefix's names and sizes. Its mark holds that, since whatever cleans caches
# removes single files.
inventory_of() {
    find "$1" -name .complete -o -type f -printf '%P %s\n' -o -printf '%P\n' | LC_ALL=C sort | cksum
}

is_whole() {
    [[ -f $1/.complete && $(<"$1/.complete") == "$(inventory_of "$1")" ]]
}

# Usage: install_prefix FILES PREFIX LOG
install_prefix() {
    # The user's overrides are for the program. Here they could leave a part of Wine unregistered.
    unset WINEDLLOVERRIDES
    select_prefix "$2"
    { initialise_prefix win64 && "$1/rtm-install" --tunnel --router && wineserver -w; } </dev/null >"$3" 2>&1 ||
        die "cannot make a Wine prefix in ${2%/*}:"$'\n'"$(tail -n 20 -- "$3")"
    # Wine links Documents and the like to the user's own folders, which would not be thrown away.
    find "$2/drive_c/users" -type l -delete -exec mkdir {} \;
    sync --file-system -- "$2"
    inventory_of "$2" >"$2/.complete"
}

# Usage: mount_fresh_prefix FILES CACHE FOLDER. Selects a prefix in the empty FOLDER that shows the cached
# one, and keeps every change to itself.
mount_fresh_prefix() {
    local cached turn use
    cached=$2/prefix-$(name_of_prefix "$1") || die "cannot run Wine, or read the files in $1"
    exec {turn}<"$2"
    flock $turn
    if ! is_whole "$cached"; then
        remove_unused_prefixes "$2"
        [[ ! -d $cached ]] || die "the cached prefix $cached is damaged. It is made anew once no sandbox is using it."
        (install_prefix "$1" "$cached" "$3/install.log")
    fi
    exec {use}<"$cached"
    flock --shared $use
    exec {turn}<&-
    # A process holds that lock from here on, so that the program inherits no descriptor of ours.
    setsid sleep infinity <&$use &>/dev/null &
    exec {use}<&-

    mkdir "$3"/{cached,changes,work,wine}
    mount -n --bind -- "$cached" "$3/cached" # the overlay's options cannot hold every path
    mount -n -t overlay -o "userxattr,lowerdir=$3/cached,upperdir=$3/changes,workdir=$3/work" overlay "$3/wine" ||
        die "cannot lay an overlay over $cached. That takes Linux 5.11 or later."
    select_prefix "$3/wine"
}
