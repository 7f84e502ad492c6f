#!/usr/bin/env bash
# Usage: sanitized-run.sh PROGRAM [ARGUMENT...]
#
# Runs a test program without address randomisation, unless the container forbids that. The
# sanitizers of GCC 12 and Clang 14 fail to start where the kernel randomises more than 28 bits. And
# Debian's wine64 has no preloader, so a random heap can take the fixed page of a Windows process.
set -euo pipefail

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
export TSAN_OPTIONS=${TSAN_OPTIONS:-halt_on_error=1:atexit_sleep_ms=0}

if setarch --addr-no-randomize true 2>/dev/null; then
    exec setarch --addr-no-randomize "$@"
fi
exec "$@"
