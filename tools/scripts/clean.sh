#!/usr/bin/env bash
# Usage: clean.sh
#
# Stops the build folder's Wine prefixes and removes what the build made. That goes by name,
# because BUILD may be a folder that holds other things too.
source "$(dirname -- "$0")/common.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

# The tree's mounts exist only in the namespace of a run, so there is none here to descend into.
remove_debian_tree() {
    local folder=$BUILD/debian13
    [[ -d $folder ]] || return 0
    [[ -w $folder ]] || die "$folder belongs to root. Run clean with sudo to remove it."
    exec 9<"$folder"
    flock --nonblock 9 || die "$folder is in use by test-debian13, and was not removed."
    rm -f -- "$folder/complete" # first, so that half a tree is never taken for a whole one
    rm -rf --one-file-system -- "$folder"
}

[[ -d $BUILD ]] || exit 0
for prefix in wine wine32; do
    select_prefix "$BUILD/$prefix"
    stop_prefix
    rm -rf -- "$WINEPREFIX" "$WINEPREFIX.log" "$WINEPREFIX.lock"
done
rm -rf -- "${BUILD:?}"/{obj,x86_64,i686,native,sanitize,thread,fuzz,scratch,coverage,dist,winelib,sandbox,rtm-sandbox,rtm-install}
remove_debian_tree
[[ -n $(ls -A -- "$BUILD") ]] || rmdir -- "$BUILD"
