# shellcheck shell=bash
# install-dev, and the example client built against what it installs.

# Selects the installed copy for TARGET, which is an architecture or "native", and copies the example.
use_installed() {
    local installed=$PWD/'a toolbox'
    [[ -d $installed ]] || run_make install-dev PREFIX="$installed"
    [[ $1 == native ]] || installed+=/$1-w64-mingw32
    export PKG_CONFIG_PATH=$installed/lib/pkgconfig
    cp -R "$ROOT/docs/example" "$1"
    [[ $1 == native ]] || cp "$installed/lib/rtm/rtm.dll" "$1"
}

example_follows_its_destination() {
    if [[ -f $1/follow.exe ]]; then wine_run "$1/follow.exe"; else "$1/follow"; fi >output
    must_equal output '198.51.100.0/24: metric 5' '198.51.100.0/24: metric 2' '198.51.100.0/24: unreachable'
}

test_the_example_builds_with_make_and_runs_on_each_target() {
    local target
    for target in native x86_64 i686; do
        use_installed $target
        make -C $target HOST="$([[ $target == native ]] || echo $target-w64-mingw32)"
        example_follows_its_destination $target
    done
}

test_the_example_builds_with_cmake_and_runs_on_each_target() {
    local target cross
    for target in native x86_64 i686; do
        use_installed $target
        cross=(-DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_C_COMPILER=$target-w64-mingw32-gcc")
        [[ $target != native ]] || cross=()
        cmake -S $target -B $target "${cross[@]}"
        cmake --build $target
        example_follows_its_destination $target
    done
}

test_destdir_is_in_front_of_every_file_and_in_none() {
    run_make install-dev PREFIX=/opt/rtm-test DESTDIR="$PWD/staging"
    [[ ! -e /opt/rtm-test ]]
    names_in staging/opt/rtm-test | must_equal - i686-w64-mingw32 include lib x86_64-w64-mingw32
    not grep -rlF "$PWD/staging" staging
    export PKG_CONFIG_PATH=staging/opt/rtm-test/i686-w64-mingw32/lib/pkgconfig
    pkg-config --variable=libdir rtm | must_equal - /opt/rtm-test/i686-w64-mingw32/lib/rtm
    pkg-config --modversion rtm | must_equal - "$(project_version)"
}

test_uninstall_dev_removes_our_files_and_mingws_own_are_never_touched() {
    mkdir -p usr/x86_64-w64-mingw32/{include,lib}
    echo stock | tee usr/x86_64-w64-mingw32/{include/rtmv2.h,lib/librtm.a}
    snapshot usr | grep -v ' d $' >before
    run_make install-dev PREFIX="$PWD/usr"
    run_make uninstall-dev PREFIX="$PWD/usr"
    snapshot usr | grep -v ' d $' | diff before -
}

test_a_relative_prefix_is_refused() {
    must_fail run_make install-dev PREFIX=here
    must_contain failure 'PREFIX must be an absolute path'
}
