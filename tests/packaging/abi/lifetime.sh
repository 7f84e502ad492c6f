# shellcheck shell=bash
# The DLL when its client is another DLL, which leaves under the loader's lock.

# Runs plugin_host.exe for ARCH with the other arguments, and keeps what it prints in "output".
run_plugin() {
    local compile=(quick_gcc "$1" -static -I"$ROOT/include")
    "${compile[@]}" -shared -Wl,--kill-at -o plugin.dll "$SUITE/win32/plugin.c" -L"$BUILD/$1" -lrtm
    "${compile[@]}" -o plugin_host.exe "$SUITE/win32/plugin_host.c"
    wine_run "$BUILD/$1/rtmsh.exe" # making the prefix is no part of the time allowed
    timeout 120 "$ROOT/tools/scripts/wine-run.sh" plugin_host.exe "${@:2}" >output
}

test_a_client_may_deregister_at_exit_though_its_callback_was_killed() {
    for arch in x86_64 i686; do
        run_plugin $arch
        must_equal output 'deregistered: 0'
    done
}

test_a_client_may_deregister_as_it_is_freed_and_the_dll_then_unloads() {
    for arch in x86_64 i686; do
        run_plugin $arch free
        must_equal output 'deregistered: 0' unloaded
    done
}
