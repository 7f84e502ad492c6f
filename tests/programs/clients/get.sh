#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [DEBIAN_MIRROR=URL] get.sh
#
# Downloads the source of libdnet and OpenVPN from Debian 13, and builds them for Windows, unpatched,
# into $BUILD/clients/ARCH. What is there already is kept.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tests/packaging/debian13/apt.sh"

readonly folder=$BUILD/clients keyring=/usr/share/keyrings/debian-archive-keyring.gpg
unset MAKEFLAGS MFLAGS MAKELEVEL
shopt -s extglob

# With lists of its own, so that it needs no root and leaves the machine's sources alone.
download() {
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

# The header of the TAP driver is in no Debian package. The driver is never opened, so any values do.
write_tap_header() {
    grep -rhoE 'TAP_WIN_IOCTL_\w+' "$folder/source/openvpn/src/openvpn" | sort -u | awk '{ print "#define", $1, NR }'
    printf '#define %s "none"\n' ADAPTER_KEY NETWORK_CONNECTIONS_KEY USERMODEDEVICEDIR TAP_WIN_SUFFIX
}

build_openvpn() {
    local source=$folder/source tools=$1-w64-mingw32
    mkdir -p "$1"/openvpn/{include,lib}
    cd "$1/openvpn"
    write_tap_header >include/tap-windows.h
    (cd lib && "$tools-gcc" -c -I"$source/mbedtls/include" "$source"/mbedtls/library/*.c && "$tools-ar" rcs libmbedtls.a ./*.o &&
        "$tools-ar" rcs libmbedx509.a && "$tools-ar" rcs libmbedcrypto.a)
    cmake -S "$source/openvpn" -B . -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="$tools-gcc" \
        -DCMAKE_CXX_COMPILER="$tools-g++" -DMC_COMPILER="$tools-windmc" -DMBED=ON \
        -D{ENABLE_LZ4,ENABLE_LZO,ENABLE_PKCS11,USE_WERROR,BUILD_TESTING}=OFF \
        -DCMAKE_C_FLAGS="-I'$PWD/include' -I'$source/mbedtls/include'" -DCMAKE_EXE_LINKER_FLAGS="-static -L'$PWD/lib'" \
        -DCMAKE_C_STANDARD_LIBRARIES="$(printf -- '-l%s ' ws2_32 crypt32 fwpuclnt iphlpapi wininet setupapi rpcrt4 wtsapi32 ncrypt bcrypt)"
    cmake --build . --target openvpn
    cp openvpn.exe ..
}

# Usage: step RESULT COMMAND... It runs the command unless there is the file RESULT.
step() {
    [[ ! -e $1 ]] || return 0
    printf '  %-8s%s\n' GET "${folder#"$ROOT"/}/${1%/complete}"
    set +e # not "||", which would switch -e off inside
    (set -e && "${@:2}") </dev/null >log 2>&1
    (($? == 0)) || die "$(tail log)"$'\n'"That failed: see $folder/log"
    set -e
}

mkdir -p "$folder"
cd "$folder"
step source/complete download
step x86_64/dnet.exe build_dnet x86_64
step i686/dnet.exe build_dnet i686
step x86_64/openvpn.exe build_openvpn x86_64
