#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Holds the build to what was released, as exports.txt and layouts.txt record it. Unlike the abi
# suite it trusts neither the export lists nor MinGW's headers, either of which may change.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly SUITE=$ROOT/tests/packaging/compat

# Prints "NAME@BYTES ORDINAL" for each released export of the DLL.
released() {
    awk -v dll="$1" '$1 == dll { print $2, $3 }' "$SUITE/exports.txt" | grep .
}

# Fails, naming them, if any lines of the first file are not in the second.
must_all_be_in() {
    not grep -vxFf "$2" "$1" || die "released, but changed or gone: the above"
}

# Compiles the recorded layouts of COLUMN, 2 or 3, as assertions with COMPILER and its OPTIONs.
layouts_hold() {
    {
        printf '#include <%s>\n' rtmv2.h rtm.h mgm.h rtmpref.h
        awk -v column="$1" '!/^#/ { printf "_Static_assert((long long)(%s) == %sLL, \"%s\");\n", $1, $column, $1 }' \
            "$SUITE/layouts.txt"
    } | "${@:2}" -I"$ROOT/include" -fsyntax-only -x c -
}

test_released_exports_keep_their_names_and_ordinals() {
    local arch dll
    for arch in x86_64 i686; do
        for dll in rtm rtutils mprapi; do
            released $dll | sed 's/@[0-9]*//' >wanted
            dll_exports $arch $dll >found
            must_all_be_in wanted found
        done
    done
}

test_released_exports_keep_their_x86_stack_sizes() {
    local dll
    for dll in rtm rtutils mprapi; do
        released $dll | cut -d' ' -f1 >wanted
        i686-w64-mingw32-nm "$BUILD/i686/lib$dll.a" | sed -n 's/.* T _//p' >found
        must_all_be_in wanted found
    done
}

test_the_native_library_keeps_every_released_function() {
    released rtm | sed 's/@.*//' >wanted
    nm "$BUILD/native/librtm.a" | sed -n 's/.* T //p' >found
    must_all_be_in wanted found
}

test_released_layouts_and_constants_hold_on_each_target() {
    layouts_hold 2 x86_64-w64-mingw32-gcc
    layouts_hold 2 gcc
    layouts_hold 3 i686-w64-mingw32-gcc
}

test_a_changed_layout_is_noticed() {
    cp "$ROOT"/include/*.h .
    sed -i 's/ULONG Metric;/ULONG Spare, Metric;/' rtmv2.h
    must_fail layouts_hold 2 gcc -I.
    must_contain failure 'offsetof(RTM_PREF_INFO,Metric)'
}

test_every_export_is_recorded_and_in_the_manual() {
    dll_exports x86_64 rtm >found
    released rtm | sed 's/@[0-9]*//' | LC_ALL=C sort | diff - found
    awk -F'[|` ]+' '$3 ~ /^[0-9]+$/ { print $2, $3 }' "$ROOT/docs/exports.md" | LC_ALL=C sort | diff - found
}

test_every_export_of_mprapi_is_recorded_and_in_the_manual() {
    dll_exports x86_64 mprapi >found
    released mprapi | sed 's/@[0-9]*//' | LC_ALL=C sort | diff - found
    awk -F'[|` ]+' '$2 ~ /^Mpr/ && $3 ~ /^[0-9]+$/ { print $2, $3 }' "$ROOT/docs/mprapi.md" | LC_ALL=C sort | diff - found
}

# It has no import library. The forwarded exports are Wine's, and the abi suite holds their names.
test_iphlpapis_own_exports_are_as_recorded_and_in_the_manual() {
    local arch
    released iphlpapi | sed 's/@[0-9]*//' | LC_ALL=C sort >wanted
    awk '$2 ~ /^@/ { print $1, substr($2, 2) }' "$ROOT/def/iphlpapi.def" | LC_ALL=C sort | diff wanted -
    awk -F'[|` ]+' '$3 ~ /^[0-9]+$/ { print $2, $3 }' "$ROOT"/docs/{iphlpapi,interfaces}.md | LC_ALL=C sort | diff wanted -
    for arch in x86_64 i686; do
        dll_exports $arch iphlpapi >found
        must_all_be_in wanted found
    done
    released iphlpapi | cut -d' ' -f1 >wanted
    i686-w64-mingw32-nm "$BUILD/i686/iphlpapi.dll" | sed -n 's/.* T _//p' >found
    must_all_be_in wanted found
}

run_tests "$@"
