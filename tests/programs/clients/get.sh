#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [DEBIAN_MIRROR=URL] get.sh NAME...
#
# For the names dnet, openvpn, tinc and openconnect, downloads the source from Debian 13, and builds it
# for Windows, unpatched, into $BUILD/clients/ARCH. It unpacks the distribution's own build of each
# VPN, with its server, into $BUILD/clients/native, and so too tcpdump and iperf3. What is there
# already is kept.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/unpack.sh"
source "$ROOT/tests/packaging/debian13/apt.sh"

readonly folder=$BUILD/clients keyring=/usr/share/keyrings/debian-archive-keyring.gpg
readonly packages=(libdumbnet openssl zlib libxml2 openvpn tinc openconnect) host=x86_64-w64-mingw32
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
    apt-get -c apt.conf source --download-only "${packages[@]}"
    for package in "${packages[@]}"; do
        mkdir "$package"
        tar -xf "$package"_*.orig.tar.@(gz|bz2|xz) --strip-components=1 -C "$package"
    done
    touch unpacked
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

# Enters a copy of PACKAGE's source, with our libraries in LIBRARIES. Both are in a temporary folder,
# because these builds take no path with a space.
enter() {
    make_scratch
    LIBRARIES=$SCRATCH/libraries
    ln -s "$folder/x86_64/libraries" "$LIBRARIES"
    cp -a "source/$1" "$SCRATCH"
    cd "$SCRATCH/$1"
}

configure() {
    PKG_CONFIG_LIBDIR=$LIBRARIES ./configure --host=$host --disable-dependency-tracking CFLAGS='-O2 -w' \
        CPPFLAGS="-I$LIBRARIES/include" LDFLAGS="-L$LIBRARIES/lib" "$@"
}

# The ciphers are in assembly, so -O1 saves time and costs the benchmark little.
build_openssl() {
    enter openssl
    ./Configure mingw64 --cross-compile-prefix=$host- --prefix=/ --libdir=lib -O1 -w \
        no-{shared,module,legacy,apps,tests,docs,engine,dso,comp,quic,cms,cmp,ct,ts,srp,srtp,ml-dsa,ml-kem,slh-dsa,ec2m} \
        no-{sm2,sm3,sm4,aria,camellia,seed,idea,cast,bf,rc2,md4,mdc2,whirlpool,rmd160,blake2,argon2,scrypt,siv,ocb,makedepend}
    make -j"$(nproc)" build_libs
    cp -r include/openssl "$LIBRARIES/include"
    cp libcrypto.a libssl.a "$LIBRARIES/lib"
}
readonly openssl_libraries='-lssl -lcrypto -lws2_32 -lcrypt32'

build_zlib() {
    enter zlib
    printf '%s\n' ./*.c | xargs -P"$(nproc)" -n1 $host-gcc -O2 -c
    cp zlib.h zconf.h "$LIBRARIES/include"
    $host-ar rcs "$LIBRARIES/lib/libz.a" ./*.o
}

build_libxml2() {
    enter libxml2
    configure --disable-shared --with-{minimum,tree,output,html} --without-{python,iconv,zlib,lzma}
    make -j"$(nproc)" libxml2.la
    cp -r include/libxml "$LIBRARIES/include"
    cp .libs/libxml2.a "$LIBRARIES/lib"
}

# Debian has neither TAP-Windows' header nor Wintun's, so OpenVPN and OpenConnect get ours.
build_openvpn() {
    enter openvpn
    cp "$ROOT/dll/rtmtap/include/rtmtap.h" "$LIBRARIES/include/tap-windows.h"
    configure --disable-{lzo,lz4,plugins,unit-tests} OPENSSL_LIBS="$openssl_libraries"
    make -C src/compat
    make -C src/openvpn -j"$(nproc)"
    cp src/openvpn/.libs/openvpn.exe "$folder/x86_64" # the one outside is only libtool's wrapper
}

# With MinGW's layout of bit fields, tinc's IP header is three bytes too long. Linux then drops tinc's
# "fragmentation needed", and a TCP stream stalls for good when the path's MTU falls.
build_tinc() {
    enter tinc
    configure --disable-{lzo,zlib,hardening} CFLAGS='-O2 -w -mno-ms-bitfields -fno-strict-aliasing'
    make -C src -j"$(nproc)"
    cp src/tincd.exe "$folder/x86_64"
}

build_openconnect() {
    enter openconnect
    cp "$ROOT/dll/rtmtun/include/rtmtun.h" "$LIBRARIES/include/wintun.h"
    configure --disable-{shared,nls,nsis-installer} --without-{gnutls,lz4,libproxy,stoken,libpcsclite,libpskc,gssapi} \
        --with-{builtin-json,vpnc-script=vpnc-script-win.js} OPENSSL_CFLAGS=' ' OPENSSL_LIBS="$openssl_libraries" \
        LIBXML2_CFLAGS=-DLIBXML_STATIC LIBXML2_LIBS=-lxml2 ZLIB_CFLAGS=' ' ZLIB_LIBS=-lz
    make -j"$(nproc)" openconnect.exe
    cp openconnect.exe "$folder/x86_64"
}

# Usage: step RESULT COMMAND... It runs the command unless there is the file RESULT.
step() {
    [[ ! -e $1 ]] || return 0
    printf '  %-8s%s\n' GET "${folder#"$ROOT"/}/${1%/unpacked}"
    set +e # not "||", which would switch -e off inside
    (set -e && "${@:2}") </dev/null >log 2>&1
    local status=$?
    ((status == 0)) || die "$(tail log)"$'\n'"That failed: see $folder/log"
    set -e
}

# Usage: get_native PACKAGE PROGRAM
get_native() {
    step "native/${2##*/}" unpack "$1" "$folder/native" "$2"
}

get_openssl() {
    step x86_64/libraries/lib/libssl.a build_openssl
}

get() {
    case $1 in
    dnet)
        step x86_64/dnet.exe build_dnet x86_64
        step i686/dnet.exe build_dnet i686
        ;;
    openvpn)
        get_openssl
        cmp -s "$ROOT/dll/rtmtap/include/rtmtap.h" x86_64/libraries/include/tap-windows.h || rm -f x86_64/openvpn.exe
        step x86_64/openvpn.exe build_openvpn
        get_native openvpn usr/sbin/openvpn
        ;;
    tinc)
        get_openssl
        step x86_64/tincd.exe build_tinc
        get_native tinc usr/sbin/tincd
        ;;
    openconnect)
        get_openssl
        step x86_64/libraries/lib/libz.a build_zlib
        step x86_64/libraries/lib/libxml2.a build_libxml2
        cmp -s "$ROOT/dll/rtmtun/include/rtmtun.h" x86_64/libraries/include/wintun.h || rm -f x86_64/openconnect.exe
        step x86_64/openconnect.exe build_openconnect
        get_native openconnect usr/sbin/openconnect
        get_native ocserv usr/sbin/ocserv
        ;;
    tcpdump | iperf3) get_native "$1" "usr/bin/$1" ;;
    *) die "Cannot get $1. Name dnet, openvpn, tinc, openconnect, tcpdump or iperf3." ;;
    esac
}

mkdir -p "$folder"/{x86_64/libraries/{include,lib},native}
cd "$folder"
step source/unpacked download_sources
for name in "$@"; do
    get "$name"
done
