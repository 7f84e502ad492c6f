#!/usr/bin/env bash
# Usage: dist.sh PRODUCT...
#
# Writes the release archive from the built PRODUCTs, which are named from the build folder. Its
# bytes depend on the commit and the compilers, and not on the time, the user or any path.
source "$(dirname -- "$0")/../scripts/common.sh"
source "$ROOT/tools/release/kit.sh"

name=rtm-wine-$(project_version)
: "${SOURCE_DATE_EPOCH:=$(git -C "$ROOT" log -1 --format=%ct 2>/dev/null || echo 946684800)}"
export SOURCE_DATE_EPOCH LC_ALL=C # strip stamps a Windows file with the first
umask 022

stage_product() {
    local target=${1%%/*} strip=(strip)
    if [[ $1 != */* || $1 == *.sh ]]; then
        install -D -m "$([[ $1 == *.sh ]] && echo 644 || echo 755)" "$BUILD/$1" "$top/$1"
        return
    fi
    [[ $target == @(native|sandbox) ]] || strip=("$target-w64-mingw32-strip")
    [[ $1 != *.a ]] || strip+=(--strip-debug --enable-deterministic-archives)
    install -D -m "$([[ $1 == *.@(a|dll|sys|lib|def) ]] && echo 644 || echo 755)" "$BUILD/$1" "$top/$1"
    # An import library has nothing to strip.
    [[ $1 == *.@(a|lib|def) && $target != native ]] || "${strip[@]}" "$top/$1"
}

# shellcheck disable=SC2016 # pkg-config and CMake expand these
stage_kit() {
    local arch prefix='${pcfiledir}/../..'
    mkdir "$top"/{native,x86_64,i686}/pkgconfig
    describe rtm "$prefix" include native '-lrtm -pthread' >"$top/native/pkgconfig/rtm.pc"
    describe rtm-shared "$prefix" include native/shared -lrtm >"$top/native/pkgconfig/rtm-shared.pc"
    for arch in x86_64 i686; do
        describe rtm "$prefix" include $arch -lrtm >"$top/$arch/pkgconfig/rtm.pc"
    done
    write_cmake_package "$top/cmake" .. include native include '${arch}'
    ln -s "$SONAME" "$top/native/shared/librtm.so"
}

make_scratch
top=$SCRATCH/$name
for product in "$@"; do
    stage_product "$product"
done
stage_kit
cd "$ROOT"
ln -s rtm-install "$top/install.sh"
install -m 644 README.md "$top"
install -D -m 644 -t "$top/systemd" tools/release/rtm-run@.service
install -D -m 644 -t "$top/openconnect" tools/openconnect/vpnc-script-wine.js
install -D -m 644 -t "$top/include" include/*.h dll/*/include/*.h
install -D -m 644 -t "$top/docs" docs/*.md
install -D -m 644 -t "$top/docs/example" docs/example/{first.c,follow.c,Makefile,CMakeLists.txt}

archive=$BUILD/dist/$name.tar.gz
mkdir -p "$BUILD/dist"
env -u TAR_OPTIONS tar --create --format=ustar --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 \
    --numeric-owner --mode=a-s -C "$SCRATCH" "$name" | env -u GZIP gzip -9 --no-name >"$archive.new"
mv -- "$archive.new" "$archive"
echo "Wrote ${archive#"$ROOT"/}"
