#!/usr/bin/env bash
# Usage: install-dev.sh install-dev|uninstall-dev PREFIX DESTDIR
#
# Installs what a client is built against, for each MinGW target and natively, or takes it out.
# Headers and libraries lie in folders named rtm, so that even with PREFIX=/usr they neither
# replace MinGW's own nor reach a program that did not ask for them.
source "$(dirname -- "$0")/../scripts/common.sh"

# Usage: describe ROOT LIBRARIES
describe() {
    cat <<END
prefix=${1// /\\ }
includedir=\${prefix}/include/rtm
libdir=\${prefix}/lib/rtm

Name: rtm
Description: Routing Table Manager (rtm.dll for Wine)
Version: $(project_version)
Cflags: -I\${includedir}
Libs: -L\${libdir} $2
END
}

# Usage: put FOLDER FILE...
put() {
    local file
    if [[ $action == install-dev ]]; then
        install -D -m 644 -t "$destdir$1" -- "${@:2}"
        return
    fi
    for file in "${@:2}"; do
        rm -f -- "$destdir$1/${file##*/}"
    done
    [[ $1 != */rtm ]] || rmdir --ignore-fail-on-non-empty -- "$destdir$1" 2>/dev/null || true
}

action=$1
prefix=$(expand_tilde "$2")
destdir=$(expand_tilde "$3")
[[ $prefix == /* ]] || die "PREFIX must be an absolute path, not '$prefix'"
prefix=${prefix%/}
make_scratch

describe "$prefix" '-lrtm -pthread' >"$SCRATCH/rtm.pc"
put "$prefix/include/rtm" "$ROOT"/include/*.h
put "$prefix/lib/rtm" "$BUILD/native/librtm.a"
put "$prefix/lib/pkgconfig" "$SCRATCH/rtm.pc"

for arch in x86_64 i686; do
    root=$prefix/$arch-w64-mingw32
    describe "$root" -lrtm >"$SCRATCH/rtm.pc"
    put "$root/include/rtm" "$ROOT"/include/*.h "$ROOT"/dll/rtutils/include/*.h
    put "$root/lib/rtm" "$BUILD/$arch"/{librtm.a,librtutils.a,libmprapi.a,rtm.dll}
    put "$root/lib/pkgconfig" "$SCRATCH/rtm.pc"
done
[[ $action == uninstall-dev ]] || echo "Installed under $destdir$prefix"
