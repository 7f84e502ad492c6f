#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [DEBIAN_MIRROR=URL] get.sh
#
# Downloads the source of libdnet and OpenVPN from Debian 13, and builds them for Windows, unpatched,
# into $BUILD/clients/ARCH. It also unpacks the distribution's OpenVPN, as the server. What is there
# already is kept.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/unpack.sh"
source "$ROOT/tests/packaging/debian13/apt.sh"

readonly folder=$BUILD/clients keyring=/usr/share/keyrings/debian-archive-keyring.gpg
unset MAKEFLAGS MFLAGS MAKELEVEL
shopt -s extglob

# With lists of its own, so that it needs no root and leaves the machine's sources alone.
download_sources() {
    local package mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
    [[ -n $mirror ]] || die "This machine has no Debian source for apt. Name a mirror in DEBIAN_MIRROR."
    rm -rf source
    mkdir source
    cd source
    echo "deb-src [signed-by=$keyring] $mirror trixie main" >sources.list
    "$ROOT/tools/scripts/private-apt.sh" "Dir::Etc::SourceList \"$PWD/sources.list\";" 'Dir::Etc::SourceParts "-";'
    apt-get -c apt.conf source --download-only libdumbnet mbedtls openvpn
    for package in libdumbnet mbedtls openvpn; do
        mkdir "$package"
        tar -xf "$package"_*.orig.tar.@(gz|bz2|xz) --strip-components=1 -C "$package"
    done
    touch complete
}

# Its own build wants Cygwin or Visual C. The files named "none" are its stubs for what needs a driver.
build_dnet() {
    local source=$folder/source/libdumbnet
    mkdir -p "$1/dnet"
    cd "$1/dnet"
    printf '%s\n' '#include <stdio.h>' '#include <winsock2.h>' '#include <ws2tcpip.h>' '#include <wincrypt.h>' \
        '#define ssize_t dnet_ssize_t' 'int strlcat(char *, const char *, int);' \
        'int strlcpy(char *, const char *, int);' 'char *strsep(char **, const char *);' >config.h
    "$1-w64-mingw32-gcc" -w -fpermissive -I. -I"$source/include" -o ../dnet.exe "$source"/test/dnet/*.c \
        "$source"/src/{addr,addr-util,blob,err,ip-util,ip6,rand,strlcat,strlcpy,strsep}.c \
        "$source"/src/{{arp,intf,ip,route}-win32,{eth,fw}-none}.c -liphlpapi -lws2_32
}

# In a temporary folder, because its build takes no path with a space.
build_openvpn() {
    local tools=$1-w64-mingw32
    make_scratch
    cp -a source/{mbedtls,openvpn} "$SCRATCH"
    cd "$SCRATCH/mbedtls"
    cp "$ROOT/dll/rtmtap/include/rtmtap.h" include/tap-windows.h
    printf '%s\n' library/*.c | xargs -P"$(nproc)" -n1 "$tools-gcc" -c -Iinclude
    "$tools-ar" rcs mbedtls.a ./*.o
    cd ../openvpn
    ./configure --host="$tools" --with-crypto-library=mbedtls --disable-{lzo,lz4,plugins,unit-tests,dependency-tracking} \
        CFLAGS=-w CPPFLAGS="-I$SCRATCH/mbedtls/include" MBEDTLS_LIBS="$SCRATCH/mbedtls/mbedtls.a -lws2_32 -lbcrypt"
    make -C src/compat
    make -C src/openvpn -j"$(nproc)"
    cp src/openvpn/.libs/openvpn.exe "$folder/$1" # the one outside is only libtool's wrapper
}

# Usage: step RESULT COMMAND... It runs the command unless there is the file RESULT.
step() {
    [[ ! -e $1 ]] || return 0
    printf '  %-8s%s\n' GET "${folder#"$ROOT"/}/${1%/complete}"
    set +e # not "||", which would switch -e off inside
    (set -e && "${@:2}") </dev/null >log 2>&1
    local status=$?
    ((status == 0)) || die "$(tail log)"$'\n'"That failed: see $folder/log"
    set -e
}

mkdir -p "$folder"
cd "$folder"
step source/complete download_sources
step x86_64/dnet.exe build_dnet x86_64
step i686/dnet.exe build_dnet i686
[[ ! $ROOT/dll/rtmtap/include/rtmtap.h -nt x86_64/openvpn.exe ]] || rm -f x86_64/openvpn.exe
step x86_64/openvpn.exe build_openvpn x86_64
mkdir -p native
step native/openvpn unpack openvpn "$folder/native" usr/sbin/openvpn
