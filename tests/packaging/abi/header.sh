# shellcheck shell=bash
# Our headers against the stock ones, and in the company of other headers.

readonly strict=(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual -Werror)

readonly headers=(rtmv2.h rtm.h mgm.h)

# Copies the stock HEADER into the folder "stock". Its mgm.h leaves out WINAPI, with which the
# exports are built, so that is put in.
copy_stock() {
    local path
    path=$(x86_64-w64-mingw32-gcc -M -x c - <<<"#include <$1>" | grep -o "[^ ]*/$1")
    mkdir -p stock
    sed 's/^DWORD Mgm/DWORD WINAPI Mgm/; s/(\*PMGM_/(WINAPI *PMGM_/' "$path" >"stock/$1"
}

# Writes stock.h, the stock HEADER without its comments, and from that probe.c.
write_probe() {
    copy_stock "$1"
    if [[ $1 == rtm.h ]]; then # its structures are made with macros
        gcc -undef -nostdinc -dD -E -P stock/rtm.h | grep -v '^#define _' >stock.h
    else
        gcc -fpreprocessed -dD -E -P "stock/$1" >stock.h
    fi
    awk -v header="$1" -f "$SUITE/probe.awk" stock.h >probe.c
}

# Prints what the probe finds with COMPILER and its OPTIONs.
facts() {
    "$@" -std=c11 -S -o - probe.c | grep -o '# FACT .*'
}

# The stock headers need others first, and rtmv2.h misspells one name in two of its constants.
stock_facts() {
    facts quick_gcc "$1" -Istock -include iprtrmib.h \
        -DRTM_ROUTE_FLAGS_ONES_SUBNET_BC=RTM_ROUTE_FLAGS_ONES_SUBNETBC
}

# Holds our header against the stock one on ARCH.
matches_stock() {
    stock_facts "$1" >stock.facts
    facts "$1-w64-mingw32-gcc" -I"$ROOT/include" >our.facts
    diff stock.facts our.facts
}

matches_stock_natively() {
    stock_facts x86_64 >stock.facts
    facts gcc -I"$ROOT/include" >native.facts
    diff stock.facts native.facts
}

test_sizes_offsets_constants_and_signatures_are_the_stock_ones() {
    for header in "${headers[@]}"; do
        write_probe "$header"
        matches_stock x86_64
        matches_stock i686
    done
}

test_native_layouts_and_signatures_are_those_of_x64() {
    for header in "${headers[@]}"; do
        write_probe "$header"
        matches_stock_natively
    done
}

# Here the probe is made from our header: the stock records lie among hundreds of others.
test_the_native_forwarding_records_are_those_of_x64() {
    sed '/\\$/ { N; s/\\\n//; }' "$ROOT/include/mgmmib.h" | gcc -fpreprocessed -dD -E -P - |
        awk -v header=mgm.h -f "$SUITE/probe.awk" | grep -v '^typedef' >probe.c
    matches_stock_natively
    must_contain native.facts 'MIB_IPMCAST_MFE_STATS_EX, ulTotalOutPackets'
}

test_the_probe_covers_every_name_of_the_stock_headers() {
    words() { grep -oE '\b[A-Za-z_][A-Za-z0-9_]*' | sort -u; }
    for header in "${headers[@]}"; do
        write_probe "$header"
        {
            awk '/^#define/ && NF > 2 { sub(/\(.*/, "", $2); print $2 }' stock.h
            grep -v -e '^#' -e '^extern "C"' stock.h
        } | words | grep -vxE 'union|__C89_NAMELESS' >names
        [[ -s names ]]
        words <probe.c | comm -23 names - | not grep . || die "the probe misses the names above, of $header"
    done
}

# Holds that HEADER no longer matches the stock one after each sed EDIT.
probe_notices() {
    local edit
    write_probe "$1"
    stock_facts i686 >stock.facts
    facts quick_gcc i686 -I"$ROOT/include" | diff stock.facts -
    for edit in "${@:2}"; do
        echo "after $edit"
        cp "$ROOT"/include/*.h .
        sed -i "$edit" "$1"
        # The probe notices by other facts, or by no longer compiling.
        if facts quick_gcc i686 -I. >edited.facts 2>complaints; then
            not cmp stock.facts edited.facts
        else
            must_contain complaints ' error: '
        fi
    done
}

test_the_probe_notices_a_header_that_differs() {
    probe_notices rtmv2.h \
        's/RTM_MATCH_PREF 0x04/RTM_MATCH_PREF 0x40/' \
        '/define RTM_ENUM_NEXT/d' \
        's/ULONG Metric;/ULONG Spare, Metric;/' \
        's/UINT NumRoutes;/INT NumRoutes;/' \
        's/RTM_ENUM_HANDLE, \*PRTM_ENUM_HANDLE/RTM_ENUM_HANDLE, PRTM_ENUM_HANDLE/' \
        's/UCHAR TargetType/DWORD TargetType/' \
        's/WINAPI RtmIsBestRoute/RtmIsBestRoute/' \
        's/RtmDeleteRouteList(/RtmDeleteList(/'
    probe_notices rtm.h 's/DWORD RR_InterfaceID;/LONG RR_InterfaceID;/'
    probe_notices mgm.h 's/WINAPI \*PMGM_JOIN/*PMGM_JOIN/'
}

# Compiles, with COMPILER, a source that includes each HEADER in turn and then uses ours.
compiles_after() {
    echo "$*"
    {
        printf '#include <%s>\n' "${@:2}"
        echo 'void fill(RTM_NET_ADDRESS *net, IN6_ADDR address);'
        echo 'void fill(RTM_NET_ADDRESS *net, IN6_ADDR address)'
        echo '{ RTM_IPV4_MAKE_NET_ADDRESS(net, 0, 0); RTM_IPV6_MAKE_NET_ADDRESS(net, address, 0); }'
    } >source.c
    "$1" -I"$ROOT/include" "${strict[@]}" "${options[@]}" -fsyntax-only source.c
}

test_windows_headers_may_come_before_after_or_not_at_all() {
    local compiler options=()
    for compiler in x86_64-w64-mingw32-g++ i686-w64-mingw32-gcc; do
        compiles_after $compiler rtm.h mgm.h rtmv2.h rtmpref.h rtmimport.h "${headers[@]}"
        compiles_after $compiler windows.h "${headers[@]}"
        compiles_after $compiler winsock2.h ws2tcpip.h windows.h "${headers[@]}"
        compiles_after $compiler "${headers[@]}" windows.h winsock2.h ws2tcpip.h iphlpapi.h
    done
    options=(-DWIN32_LEAN_AND_MEAN)
    compiles_after x86_64-w64-mingw32-gcc windows.h rtmv2.h winsock2.h
    options=(-D_WINSOCKAPI_ -Wno-cpp) # how some programs keep winsock.h out of windows.h
    compiles_after x86_64-w64-mingw32-gcc windows.h rtmv2.h winsock2.h
}

test_the_headers_compile_natively_in_each_dialect() {
    local standard options
    for standard in c99 c11 gnu17 c++11 c++20; do
        options=(-std="$standard")
        [[ $standard != c++* ]] || options+=(-x c++)
        compiles_after gcc rtmimport.h rtmpref.h "${headers[@]}" arpa/inet.h
        compiles_after gcc arpa/inet.h mgm.h rtm.h rtmv2.h
    done
}

# None is linked with a library: the macros must need none.
test_macros_work_on_windows() {
    for arch in x86_64 i686; do
        "$arch-w64-mingw32-gcc" -I"$ROOT/include" "${strict[@]}" -o macros.exe "$SUITE/macros.c"
        wine_run macros.exe
    done
}

test_macros_work_natively_in_c_and_cxx_without_undefined_behaviour() {
    local compiler
    for compiler in gcc g++; do
        $compiler -I"$ROOT/include" "${strict[@]}" -fsanitize=address,undefined \
            -fno-sanitize-recover=all -o macros "$SUITE/macros.c"
        ./macros
    done
}
