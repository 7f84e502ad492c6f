# shellcheck shell=bash
# What the DLLs and libraries export and import, and clients linked with them.
# shellcheck disable=SC2154 # "headers" is set in header.sh

readonly client_output=0a010000/ffff0000

# Prints "NAME ORDINAL" lines, in the order of the names.
listed_exports() {
    awk '$2 ~ /^@/ { print $1, substr($2, 2) }' "$ROOT/def/rtm.def" | LC_ALL=C sort
}

listed_names() {
    listed_exports | cut -d' ' -f1
}

# Prints the API's functions that the headers declare, given the compiler's OPTIONs.
declared_names() {
    printf '#include <%s>\n' winsock2.h iprtrmib.h "${headers[@]}" |
        quick_gcc x86_64 "$@" -aux-info prototypes -fsyntax-only -x c -
    sed -nE 's/.* extern .* ((Rtm|Mgm)[A-Za-z0-9]*) \(.*/\1/p' prototypes | LC_ALL=C sort
}

test_the_export_list_has_exactly_the_functions_of_our_headers() {
    declared_names -I"$ROOT/include" | diff <(listed_names) -
}

# MinGW lacks the two conversions. Windows declares MgmSetMfe too, but does not export it.
test_all_90_declared_functions_of_windows_dll_are_exported() {
    {
        declared_names | grep -vx MgmSetMfe
        echo RtmConvertIpv6AddressAndLengthToNetAddress
        echo RtmConvertNetAddressToIpv6AddressAndLength
    } | LC_ALL=C sort >public
    wc -l <public | must_equal - 90
    for arch in x86_64 i686; do
        dll_exports $arch | cut -d' ' -f1 | LC_ALL=C comm -12 public - | diff public -
    done
}

# Windows numbers its exports in the order of their names, up to 116. The gaps are those that no
# header declares.
test_the_ordinals_are_those_of_windows_and_additions_come_after() {
    local undeclared='10|23|27|31|34|35|39|50|59|65|72|73|98|99'
    listed_exports | awk '$2 <= 116 { print $2 }' | diff <(seq 9 113 | grep -vxE "$undeclared") -
    listed_exports | awk '$2 > 116' | must_equal - 'MgmReportPacket 118' 'MgmSetMfe 117'
}

test_each_dll_exports_the_list_undecorated_and_nothing_else() {
    for arch in x86_64 i686; do
        dll_exports $arch | diff <(listed_exports) -
    done
}

test_the_dlls_and_rtmsh_need_only_system_dlls() {
    local system='(kernel32|ntdll|msvcrt|ucrtbase|ws2_32|iphlpapi|api-ms-win-.*|rtm)\.dll'
    for arch in x86_64 i686; do
        "$arch-w64-mingw32-objdump" -p "$BUILD/$arch"/{rtm.dll,rtmsh.exe} | sed -n 's/.*DLL Name: //p' >imports
        grep -qi kernel32 imports
        not grep -vixE "$system" imports
    done
}

test_each_dll_has_the_version_resource() {
    local version
    version=$(project_version)
    for arch in x86_64 i686; do
        "$arch-w64-mingw32-windres" -J coff -O rc "$BUILD/$arch/rtm.dll" >resources
        must_contain resources "FILEVERSION ${version//./, }, 0"
        must_contain resources "\"FileVersion\", \"$version\""
        must_contain resources '"OriginalFilename", "rtm.dll"'
    done
}

test_our_import_libraries_import_every_export_by_name() {
    {
        printf '#include <%s>\n' "${headers[@]}"
        echo "void *exports[] = {$(listed_names | paste -sd,)};"
        echo 'int main(void) { return 0; }'
    } >all.c
    for arch in x86_64 i686; do
        quick_gcc $arch -I"$ROOT/include" -o all.exe all.c -L"$BUILD/$arch" -lrtm
        "$arch-w64-mingw32-objdump" -p all.exe |
            awk '/DLL Name:/ { dll = $3; next } NF == 0 { dll = "" } dll == "rtm.dll" && /Rtm|Mgm/ { print $NF }' |
            LC_ALL=C sort | diff <(listed_names) -
    done
}

# Builds client.c with COMPILER and its OPTIONs, and holds that it works under Wine.
client_works() {
    "$1" -static -o client.exe "$SUITE/client.c" "${@:2}" -lws2_32
    wine_run client.exe >output
    must_equal output $client_output
}

test_an_x64_client_of_the_stock_header_and_stock_import_library_runs() {
    client_works x86_64-w64-mingw32-gcc -lrtm
}

test_an_x86_client_of_the_stock_header_and_our_import_library_runs() {
    client_works i686-w64-mingw32-gcc -L"$BUILD/i686" -lrtm
}

test_the_same_client_runs_with_our_header_as_cxx() {
    for arch in x86_64 i686; do
        client_works "$arch-w64-mingw32-g++" -I"$ROOT/include" -L"$BUILD/$arch" -lrtm
    done
}

test_the_native_library_exposes_only_the_api() {
    nm --extern-only --defined-only "$BUILD/native/librtm.a" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort >symbols
    { listed_names && echo RtmLastErrorLocation; } | LC_ALL=C sort | diff - symbols
}

test_a_native_client_needs_only_pthreads_and_no_link_time_optimiser() {
    local compiler
    for compiler in gcc g++; do
        $compiler -fno-lto -fno-use-linker-plugin -I"$ROOT/include" -o client "$SUITE/client.c" \
            -L"$BUILD/native" -lrtm -pthread
        ./client >output
        must_equal output $client_output
    done
}

test_the_native_library_links_into_a_shared_one() {
    gcc -shared -fPIC -Wl,--no-undefined,-z,text -I"$ROOT/include" -o client.so "$SUITE/client.c" \
        -L"$BUILD/native" -lrtm -pthread
}

# Prints the symbols that ARCH's import LIBRARY offers.
imports_in() {
    "$1-w64-mingw32-nm" --defined-only "$2" | awk '$2 == "T" || $3 ~ /^__imp_/ { print $3 }' | LC_ALL=C sort
}

test_our_import_libraries_have_every_name_that_mingws_have() {
    local library
    for arch in x86_64 i686; do
        for library in lib{rtm,rtutils,mprapi}.a; do
            imports_in $arch "$("$arch-w64-mingw32-gcc" -print-file-name="$library")" >stock
            [[ -s stock ]]
            imports_in $arch "$BUILD/$arch/$library" | LC_ALL=C comm -23 stock - | diff /dev/null -
        done
    done
}
