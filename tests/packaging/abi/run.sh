#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests the binary interface: the headers, the exports and the libraries.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly SUITE=$ROOT/tests/packaging/abi
# shellcheck source=header.sh
source "$SUITE/header.sh"
# shellcheck source=binaries.sh
source "$SUITE/binaries.sh"
# shellcheck source=lifetime.sh
source "$SUITE/lifetime.sh"

run_tests "$@"
