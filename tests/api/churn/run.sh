#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] run.sh [WORD]
#
# Holds that memory stays flat in the shipped builds while routes come and go.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

test_memory_stays_flat_with_ipv4_on_x86() {
    wine_run "$BUILD/i686/churn.exe" 4
}

test_memory_stays_flat_with_ipv6_on_x64() {
    wine_run "$BUILD/x86_64/churn.exe" 6
}

if [[ ${SOAK:-} == 1 ]]; then
    test_memory_stays_flat_with_ipv6_on_x86() {
        wine_run "$BUILD/i686/churn.exe" 6
    }

    test_memory_stays_flat_with_ipv4_on_x64() {
        wine_run "$BUILD/x86_64/churn.exe" 4
    }

    test_memory_stays_flat_natively() {
        "$BUILD/native/churn" 4
        "$BUILD/native/churn" 6
    }
fi

run_tests "$@"
