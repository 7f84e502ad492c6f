# shellcheck shell=bash
# Sourced after common.sh: rtm-sandbox's namespaces and network, as a test or the demo has them.
#
# A script calls "isolated" on itself, and the copy inside calls "furnish_namespace" first. It keeps
# its files in a /tmp of its own, so those go with it too.
source "$ROOT/tools/sandbox/isolation.sh"
source "$ROOT/tools/sandbox/network.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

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
    cover_all_but "$1" "$ROOT" "$BUILD"
}

furnish_namespace() {
    take_namespace "$ROOT" "$BUILD"
    cover_folder /tmp
    unset TMPDIR DISPLAY
    select_prefix /tmp/wine # so that a stray "wine" cannot reach the user's prefix
    furnish_node .
}

# Makes WINEPREFIX and starts its server; its programs see the network of node ".". It is the
# build's prefix in links, with its own registry. The original turns read-only here, so that
# nothing is written through a link: remove a file before replacing it. Arguments are a command
# to start the server under, such as setpriv. WITHOUT_SERVICES=A|B leaves those of Wine's out.
# An overlay, as rtm-sandbox has, would not let a test move the prefix or give it to another user.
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
    boot_wine /tmp/wine.log "$@"
}
