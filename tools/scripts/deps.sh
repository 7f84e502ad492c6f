#!/usr/bin/env bash
# Usage: deps.sh [peer|debootstrap]
#
# Installs whatever is missing for building, running, testing and linting, on Debian or Ubuntu.
# What few people need is asked for by name: "peer" is DPDK, for the benchmark, and "debootstrap" is
# what makes a Debian tree.
# Elsewhere it names what is missing. A tool counts as present however it was installed.
source "$(dirname -- "$0")/common.sh"

# COMMAND:PACKAGE
readonly tools=(
    gcc:gcc g++:g++ objcopy:binutils pkg-config:pkg-config xz:xz-utils flock:util-linux
    x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64 x86_64-w64-mingw32-g++:g++-mingw-w64-x86-64
    i686-w64-mingw32-gcc:gcc-mingw-w64-i686 i686-w64-mingw32-g++:g++-mingw-w64-i686
    clang-format:clang-format clang-tidy:clang-tidy cppcheck:cppcheck shellcheck:shellcheck
    clang:clang gcovr:gcovr cmake:cmake ip:iproute2 ping:iputils-ping unshare:util-linux jq:jq
    tmux:tmux lld-link:lld llvm-dlltool:llvm python3:python3 tsc:node-typescript
    dpkg-shlibdeps:dpkg-dev lowdown:lowdown lintian:lintian man:man-db
)

has_command() {
    command -v "$1" >/dev/null
}

has_package() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

missing_packages() {
    local tool package
    for tool in "${tools[@]}"; do
        has_command "${tool%:*}" || echo "${tool#*:}"
    done
    pkg-config --exists check 2>/dev/null || echo check
    pkg-config --exists libmnl 2>/dev/null || echo libmnl-dev
    pkg-config --exists json-c 2>/dev/null || echo libjson-c-dev
    compgen -G '/usr/lib/llvm-*/lib/clang/*/lib/*/libclang_rt.fuzzer*' >/dev/null || echo libclang-rt-dev
    # Debian's Wine comes in parts. Any other, such as WineHQ's, is taken to be whole.
    if ! has_command wine || has_package wine; then
        for package in wine wine64 wine32:i386 libwine-dev wine64-tools; do
            has_package "$package" || echo "$package"
        done
    fi
    # The package does not make systemd the init system, but apt would remove elogind for it.
    has_command systemd-analyze || has_package elogind || echo systemd
}

missing_for_debootstrap() {
    PATH=$PATH:/usr/sbin has_command debootstrap || echo debootstrap
    [[ -e /usr/share/keyrings/debian-archive-keyring.gpg ]] || echo debian-archive-keyring
}

as_root() {
    if (($(id -u) == 0)); then
        "$@"
    else
        has_command sudo || die "Not root, and there is no sudo. As root, install: ${missing[*]}"
        sudo "$@"
    fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120 "$@" </dev/null
}

case ${1:-} in
'') mapfile -t missing < <(missing_packages) ;;
peer) mapfile -t missing < <(pkg-config --exists libdpdk 2>/dev/null || echo libdpdk-dev) ;;
debootstrap) mapfile -t missing < <(missing_for_debootstrap) ;;
*) die "usage: deps.sh [peer|debootstrap]" ;;
esac
((${#missing[@]} > 0)) || exit 0

if ! has_command apt-get || ! has_command dpkg; then
    die "This is not Debian or Ubuntu. Install your system's equivalents of: ${missing[*]}"
fi

echo "Installing: ${missing[*]}"
if [[ ${missing[*]} == *:i386* ]]; then
    as_root dpkg --add-architecture i386
fi
# One unreachable source fails the update, though the packages may come from another.
apt_get update || echo "Going on with the package lists that there are." >&2
apt_get install --yes --no-install-recommends "${missing[@]}"
