#!/usr/bin/env bash
# Usage: sanitized-run.sh PROGRAM [ARGUMENT...]
#
# Runs a native program that was built with a sanitizer. The runtimes of GCC 12 and Clang 14 fail to
# start where the kernel randomises more than 28 bits of an address, so that is switched off, unless
# the container forbids it.
set -euo pipefail

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
export TSAN_OPTIONS=${TSAN_OPTIONS:-halt_on_error=1:atexit_sleep_ms=0}

if setarch --addr-no-randomize true 2>/dev/null; then
    exec setarch --addr-no-randomize "$@"
fi
exec "$@"
