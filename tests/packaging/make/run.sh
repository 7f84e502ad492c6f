#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests Makefile.mingw's targets as a user calls them.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly SUITE=$ROOT/tests/packaging/make

# Nothing of the calling make reaches the ones below, and nothing here can reach the real home.
unset MAKEFLAGS MFLAGS MAKELEVEL WINEPREFIX WINE
export HOME=$BUILD/scratch/no-home

run_make() {
    # BUILD is made relative because the checkout's path may have a space.
    make -s -C "$ROOT" -f Makefile.mingw BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

# Puts the user's program for ARCH at FILE. It is built once for all the tests.
build_client() {
    local built=$SCRATCH/client-$1.exe
    [[ -e $built ]] || "$1-w64-mingw32-gcc" -o "$built" "$SUITE/win32/client.c" -L"$BUILD/$1" -lrtm
    cp "$built" "$2"
}

# Prints what that program says first on ARCH.
greeting() {
    case $1 in
    x86_64) echo '64-bit client registered' ;;
    i686) echo '32-bit client registered' ;;
    esac
}

names_in() {
    ls -A -- "$1"
}

# Prints the name and type of everything in FOLDER, and the content's checksum or link's target.
snapshot() {
    (cd "$1" && find . -printf '%p %y %l\n' -type f -exec cksum {} + | sort)
}

# shellcheck source=build.sh
source "$SUITE/build.sh"
# shellcheck source=deps.sh
source "$SUITE/deps.sh"
# shellcheck source=debian13.sh
source "$SUITE/debian13.sh"
# shellcheck source=install.sh
source "$SUITE/install.sh"
# shellcheck source=sets.sh
source "$SUITE/sets.sh"
# shellcheck source=dist.sh
source "$SUITE/dist.sh"
# shellcheck source=developing.sh
source "$SUITE/developing.sh"
# shellcheck source=kit.sh
source "$SUITE/kit.sh"
# shellcheck source=running.sh
source "$SUITE/running.sh"

run_tests "$@"
