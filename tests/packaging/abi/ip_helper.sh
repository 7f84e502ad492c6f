# shellcheck shell=bash
# What iphlpapi.dll exports and imports. A program that loads Wine's must load ours.
source "$ROOT/tests/harness/ip-helper.sh"

ip_helper_names() {
    dll_exports "$1" iphlpapi | cut -d' ' -f1 | LC_ALL=C sort
}

test_iphlpapi_has_every_name_of_wines_and_of_mingws() {
    for arch in x86_64 i686; do
        mkdir $arch
        ln -s "$(wines_ip_helper $arch)" $arch/iphlpapi.dll
        BUILD=. ip_helper_names $arch >wines
        # On x86 a symbol has "_" and "@N" around the name, but the _Pf...@N names keep their ends.
        "$arch-w64-mingw32-nm" "$("$arch-w64-mingw32-gcc" -print-file-name=libiphlpapi.a)" |
            sed -nE '/ T /{ s/.* T _?//; /^_Pf/!s/@[0-9]+$//; p }' >mingws
        grep -qx _PfMakeLog@4 wines
        grep -qx GetBestRoute2 mingws
        ip_helper_names $arch >ours
        LC_ALL=C sort -u wines mingws | LC_ALL=C comm -23 - ours | must_equal -
    done
}

test_iphlpapi_forwards_each_other_export_to_its_namesake() {
    awk '$NF ~ /^@/ && !/iphlpapi_wine/ { print $1 }' "$ROOT/def/iphlpapi.def" | tr -d '"' >own
    for arch in x86_64 i686; do
        "$arch-w64-mingw32-objdump" -p "$BUILD/$arch/iphlpapi.dll" |
            sed -nE 's/.*\+base\[ *([0-9]+)\].*Forwarder RVA -- iphlpapi_wine\.(.*)/\2 \1/p' | LC_ALL=C sort >forwarded
        dll_exports $arch iphlpapi | grep -vwFf own | diff - forwarded
    done
}

# Winsock loads iphlpapi.dll, and a link to Wine's DLL that dangles must not keep ours from loading.
test_iphlpapi_imports_neither_winsock_nor_wines_dll() {
    for arch in x86_64 i686; do
        "$arch-w64-mingw32-objdump" -p "$BUILD/$arch/iphlpapi.dll" | sed -n 's/.*DLL Name: //p' >imports
        grep -qi kernel32 imports
        not grep -vixE '(advapi32|kernel32|ntdll|msvcrt|ucrtbase|api-ms-win-.*)\.dll' imports
    done
}
