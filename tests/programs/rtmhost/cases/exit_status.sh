# shellcheck shell=bash
# Wine's server kills a process that takes half a second to exit, as one may on a busy machine.

# Writes slow-wine, under which each ordinary exit takes two seconds. Wine has processes of both
# sizes, and each passes over the library of the other.
make_slow_wine() {
    local bits
    for bits in 32 64; do
        gcc -m$bits -shared -fPIC -nostdlib -o /tmp/slow$bits.so -x c - \
            <<<'unsigned sleep(unsigned); __attribute__((destructor)) static void stall(void) { sleep(2); }'
    done
    printf '%s\n' '#!/bin/sh' 'LD_PRELOAD=/tmp/slow32.so:/tmp/slow64.so exec wine "$@"' >slow-wine
    chmod +x slow-wine
}

# Here the program starts the server, which is thus as users have it.
test_a_slow_exit_does_not_cost_the_status_under_rtm_run() {
    start_wine
    stop_prefix
    make_slow_wine
    cp "$BUILD/$ARCH/rtmhost-tests/recorder.dll" 8.dll
    export WINE=$PWD/slow-wine
    launch_host "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --protocol 8=8.dll
    stop_host
    must_exit 2 "$BUILD/native/rtm-run" "$BUILD/$ARCH/rtmhost.exe" --no-such-option
}

test_a_slow_exit_costs_no_program_its_status_in_a_private_prefix() {
    make_slow_wine
    start_wine
    must_exit 2 ./slow-wine "$BUILD/$ARCH/rtmsh.exe" --no-such-option
}
