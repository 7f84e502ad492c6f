#!/usr/bin/env bash
# Usage: install-dev.sh install-dev|uninstall-dev PREFIX DESTDIR
#
# Installs what a client is built against, for each MinGW target and natively, or takes it out.
# Headers and libraries lie in folders named rtm, so that even with PREFIX=/usr they neither
# replace MinGW's own nor reach a program that did not ask for them.
source "$(dirname -- "$0")/../scripts/common.sh"
source "$ROOT/tools/release/kit.sh"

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
    [[ $1 != */rtm?(/shared) ]] || rmdir --ignore-fail-on-non-empty -- "$destdir$1" 2>/dev/null || true
}

# Usage: put_cmake_package ROOT WAY_TO_PREFIX
put_cmake_package() {
    # shellcheck disable=SC2016 # CMake expands it
    write_cmake_package "$SCRATCH/cmake" "../../..$2" {,'${arch}-w64-mingw32/'}{include,lib}/rtm
    put "$1/lib/cmake/rtm" "$SCRATCH"/cmake/*
}

action=$1
prefix=$(expand_tilde "$2")
destdir=$(expand_tilde "$3")
[[ $prefix == /* ]] || die "PREFIX must be an absolute path, not '$prefix'"
prefix=${prefix%/}
make_scratch

describe rtm "$prefix" include/rtm lib/rtm '-lrtm -pthread' >"$SCRATCH/rtm.pc"
describe rtm-shared "$prefix" include/rtm lib/rtm/shared -lrtm >"$SCRATCH/rtm-shared.pc"
link=$destdir$prefix/lib/rtm/shared/librtm.so
rm -f -- "$link"
put "$prefix/lib/rtm/shared" "$BUILD/native/shared/$SONAME"
[[ $action == uninstall-dev ]] || ln -s "$SONAME" "$link"
put "$prefix/include/rtm" "$ROOT"/include/*.h
put "$prefix/lib/rtm" "$BUILD/native/librtm.a"
put "$prefix/lib/pkgconfig" "$SCRATCH"/rtm{,-shared}.pc
put_cmake_package "$prefix" ''

for arch in x86_64 i686; do
    root=$prefix/$arch-w64-mingw32
    describe rtm "$root" include/rtm lib/rtm -lrtm >"$SCRATCH/rtm.pc"
    put "$root/include/rtm" "$ROOT"/include/*.h "$ROOT"/dll/*/include/*.h
    put "$root/lib/rtm" "$BUILD/$arch"/{librtm.a,librtutils.a,libmprapi.a,rtm.{dll,lib,def}}
    put "$root/lib/pkgconfig" "$SCRATCH/rtm.pc"
    put_cmake_package "$root" /..
done
[[ $action == uninstall-dev ]] || echo "Installed under $destdir$prefix"
