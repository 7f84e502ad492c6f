#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests the binary interface: the headers, the exports and the libraries.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly SUITE=$ROOT/tests/packaging/abi

# Runs ARCH's compiler with the build's precompiled windows.h, which is ten times as quick. It is
# not for a test of what a header includes by itself. The options are those that it was made with.
quick_gcc() {
    local -A machine=([x86_64]=-mcmodel=small [i686]=-msse2)
    "$1-w64-mingw32-gcc" "${machine[$1]}" -Winvalid-pch -std=c11 -Og -include "$BUILD/obj/$1/system.h" "${@:2}"
}

# shellcheck source=header.sh
source "$SUITE/header.sh"
# shellcheck source=binaries.sh
source "$SUITE/binaries.sh"
# shellcheck source=ip_helper.sh
source "$SUITE/ip_helper.sh"
# shellcheck source=lifetime.sh
source "$SUITE/lifetime.sh"

run_tests "$@"
