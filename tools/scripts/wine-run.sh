#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] wine-run.sh PROGRAM.exe [ARGUMENT...]
#
# Runs a Windows program against the built rtm.dll, in a private Wine prefix under the build
# folder. Standard input, output and the exit status are the program's.
source "$(dirname -- "$0")/common.sh"
source "$ROOT/tools/scripts/wine-prefix.sh"

# With a link in each system folder, Wine itself picks the DLL of the program's architecture.
link_dll() {
    local link=$WINEPREFIX/drive_c/windows/$2/rtm.dll
    [[ -L $link ]] || ln -sf "../../../../$1/rtm.dll" "$link"
}

prepare_prefix() {
    create_prefix win64
    link_dll x86_64 system32
    link_dll i686 syswow64
    start_prefix
}

(($# > 0)) || die "usage: wine-run.sh PROGRAM.exe [ARGUMENT...]"
[[ -f $1 ]] || die "$1: no such program"
command -v wine >/dev/null || die "Wine is not installed: run 'make -f Makefile.mingw deps'"

select_prefix "$BUILD/wine"
mkdir -p "$BUILD"
{
    flock 9
    prepare_prefix 9>&- # or the server would inherit the lock
} 9>"$WINEPREFIX.lock"

# Wine looks a bare name up in its own folders first.
[[ $1 == */* ]] || set -- "./$1" "${@:2}"
exec wine "$@"
