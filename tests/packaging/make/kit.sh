# shellcheck shell=bash
# Building clients from the unpacked archive alone. Its folder has a space in its name.

# Holds that PROGRAM prints what the manual says of the first client, and gets no warning. A Windows
# program runs with the archive's DLL for ARCH.
first_client_runs() {
    local launcher=()
    [[ $1 != *.exe ]] || { launcher=(wine_run) && cp "a download/$2/rtm.dll" "$(dirname "$1")"; }
    RTM_DEBUG=warn "${launcher[@]}" "$1" >output 2>&1
    code_blocks text | diff --strip-trailing-cr - output
}

# Prints the blocks in LANGUAGE of the manual's walk through a first client, with empty lines between.
code_blocks() {
    awk -v opening="\`\`\`$1" '
        /^## / { walk = $0 == "## A first client" }
        $0 == "```" { inside = 0 }
        inside { print }
        walk && $0 == opening { inside = 1; if (blocks++) print "" }' 'a download/docs/clients.md'
}

# Prints the libraries of ours that a native PROGRAM loads.
needs_of() {
    objdump -p "$1" | awk '$1 == "NEEDED" && /rtm/ { print $2 }'
}

test_kit_the_manuals_code_is_the_first_example() {
    download
    code_blocks c | diff - 'a download/docs/example/first.c'
}

test_kit_builds_the_example_with_pkg_config_for_each_target() {
    local arch
    download
    PKG_CONFIG_PATH="$PWD/a download/native/pkgconfig" make -C 'a download/docs/example'
    first_client_runs 'a download/docs/example/first'
    needs_of 'a download/docs/example/first' | must_equal -
    for arch in x86_64 i686; do
        cp -R 'a download/docs/example' $arch
        PKG_CONFIG_PATH="$PWD/a download/$arch/pkgconfig" make -C $arch HOST=$arch-w64-mingw32 first.exe
        first_client_runs $arch/first.exe $arch
    done
}

test_kit_builds_the_example_with_cmake_for_each_target() {
    local arch
    download
    cmake -S 'a download/docs/example' -B native -DCMAKE_PREFIX_PATH="$PWD/a download"
    cmake --build native --target first
    first_client_runs native/first
    for arch in x86_64 i686; do
        cmake -S 'a download/docs/example' -B $arch -DCMAKE_PREFIX_PATH="$PWD/a download" \
            -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$arch-w64-mingw32-gcc
        cmake --build $arch --target first
        first_client_runs $arch/first.exe $arch
    done
}

# Builds the first example as FOLDER/first, with CMake's TARGET from PREFIX and with more OPTIONs.
# Usage: build_with_package FOLDER PREFIX TARGET [OPTION...]
build_with_package() {
    mkdir "$1"
    cp "$ROOT/docs/example/first.c" "$1"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(first C)' "find_package(rtm ${WANTED:-0.3} REQUIRED)" \
        'add_executable(first first.c)' "target_link_libraries(first $3)" >"$1/CMakeLists.txt"
    cmake -S "$1" -B "$1" -DCMAKE_PREFIX_PATH="$PWD/$2" "${@:4}" && cmake --build "$1"
}

test_kit_links_the_shared_library_only_when_asked() {
    download
    build_with_package shared 'a download' rtm::shared
    needs_of shared/first | must_equal - librtm.so.0
    first_client_runs shared/first
    eval "gcc -o first 'a download/docs/example/first.c'" \
        "$(PKG_CONFIG_PATH="$PWD/a download/native/pkgconfig" pkg-config --cflags --libs rtm-shared)"
    needs_of first | must_equal - librtm.so.0
    LD_LIBRARY_PATH='a download/native/shared' first_client_runs ./first
}

test_kit_refuses_to_stand_for_a_later_version() {
    download
    WANTED=99 must_fail build_with_package later 'a download' rtm::rtm
    must_contain failure "version: $(project_version)"
}

test_kit_shared_library_exports_only_the_api() {
    download
    nm --extern-only --defined-only --just-symbols "$BUILD/native/librtm.a" >api
    nm --dynamic --defined-only --just-symbols 'a download/native/shared/librtm.so' | diff api -
}

test_kit_shared_library_serves_python_and_survives_unloading() {
    download
    python3 "$SUITE/unloading.py" 'a download/native/shared/librtm.so.0' >output
    must_equal output 'expired after unloading'
}

# Wine's headers stand in for Microsoft's SDK, and these few lines for its C runtime.
make_msvc_runtime() {
    printf '%s\n' 'LIBRARY ucrtbase.dll' EXPORTS __acrt_iob_func __stdio_common_vfprintf exit puts memcpy memset >crt.def
    llvm-dlltool -m "$([[ $1 == i686 ]] && echo i386 || echo i386:x86-64)" -d crt.def -l crt.lib
    echo 'int main(void); void exit(int); void mainCRTStartup(void) { exit(main()); }' |
        clang --target="$1-pc-windows-msvc" -x c -c -o start.obj -
}

test_kit_links_a_client_and_every_export_with_lld_link() {
    local arch wine underscore
    download
    wine=$(dirname "$(find /usr/include /usr/local/include /opt -path '*/wine/*' -name msvcrt -print -quit)")
    for arch in x86_64 i686; do
        make_msvc_runtime $arch
        clang --driver-mode=cl --target=$arch-pc-windows-msvc /nologo /c /GS- /Zl /W3 /WX /D_UCRT /imsvc "$wine/msvcrt" \
            /imsvc "$wine/windows" /I 'a download/include' /Fofirst.obj 'a download/docs/example/first.c'
        underscore=$([[ $arch == x86_64 ]] || echo _)
        awk -v option="/include:__imp_$underscore" '$2 ~ /^@/ { print option $1 }' "a download/$arch/rtm.def" >every-export
        lld-link /subsystem:console /out:first.exe first.obj start.obj crt.lib "a download/$arch/rtm.lib" @every-export
        first_client_runs ./first.exe $arch
        "$arch-w64-mingw32-objdump" -p first.exe | grep -Eo '\<(Rtm|Mgm)\w+' | LC_ALL=C sort >imported
        dll_exports $arch | cut -d' ' -f1 | diff - imported
    done
}

test_kit_is_installed_whole_by_install_dev() {
    local file
    download
    run_make install-dev PREFIX="$PWD/a toolbox"
    build_with_package shared 'a toolbox' rtm::shared
    first_client_runs shared/first
    build_with_package x86 'a toolbox/i686-w64-mingw32' rtm::rtm -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=i686-w64-mingw32-gcc
    first_client_runs x86/first.exe i686
    for file in {x86_64,i686}/rtm.{def,lib}; do
        cmp "a download/$file" "a toolbox/${file/\//-w64-mingw32/lib/rtm/}"
    done
    eval "gcc -o first shared/first.c $(PKG_CONFIG_PATH="$PWD/a toolbox/lib/pkgconfig" pkg-config --cflags --libs rtm-shared)"
    needs_of first | must_equal - librtm.so.0
}
