# shellcheck shell=bash
# shellcheck disable=SC2154 # "windows" and "system" are set in run.sh
# What rtm-run says of a program before it starts. The programs are only read, so "true" is Wine.

readonly no_ip_helper='does not have our iphlpapi.dll'

# Usage: importer ARCH FILE FUNCTION@BYTES... LIBRARIES come before MinGW's.
importer() {
    local function options=()
    for function in "${@:3}"; do
        options+=(-u "$([[ $1 == i686 ]] && echo "_$function" || echo "${function%@*}")")
    done
    "$1-w64-mingw32-gcc" -x c - -x none -o "$2" "${options[@]}" "${LIBRARIES[@]}" "$BUILD/$1/librtm.a" -liphlpapi \
        <<<'int main(void) { return 0; }'
}

check() {
    WINE=true timeout 60 "$BUILD/sanitize/rtm-run" "$@" 2>warning
}

must_be_silent() {
    check "$@"
    [[ ! -s warning ]] || die "$*: $(<warning)"
}

test_a_program_that_changes_routes_is_warned_of_wines_ip_helper_and_not_of_rtm_dll() {
    local arch call
    mkdir -p "${system[x86_64]}" "$WINEPREFIX"/{dosdevices,'drive_c/My VPN'}
    ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
    for arch in x86_64 i686; do
        for call in CreateIpForwardEntry@4 DeleteIpForwardEntry2@4 EnableRouter@8; do
            importer $arch vpn.exe GetBestRoute@12 $call
            check vpn.exe
            must_contain warning "vpn.exe changes routes with ${call%@*}, and the Wine prefix $WINEPREFIX $no_ip_helper"
            must_contain warning 'rtm-install --ip-helper'
            not grep -F rtm.dll warning
        done
        must_be_silent "$BUILD/$arch/bystander.exe"
    done
    cp vpn.exe "$WINEPREFIX/drive_c/My VPN"
    for call in vpn 'C:\My VPN\vpn.exe' route NETSH.EXE 'C:\windows\system32\netsh.exe'; do
        check "$call"
        must_contain warning "$no_ip_helper"
        not grep -F rtm.dll warning
    done
}

test_with_our_ip_helper_only_a_program_that_imports_rtm_dll_is_expected_to_use_it() {
    local program
    mkdir -p "${system[x86_64]}"
    check cmd /c up.bat
    must_contain warning 'has no rtm.dll'
    must_contain warning 'no routing table has connected'

    cp "$BUILD/x86_64/iphlpapi.dll" "${system[x86_64]}"
    importer i686 vpn.exe CreateIpForwardEntry@4
    for program in vpn.exe route netsh cmd; do
        must_be_silent $program
    done
    must_exit 125 check --all # "true" is no keeper
    not grep -F rtm.dll warning

    importer i686 both.exe CreateIpForwardEntry@4 RtmDeregisterEntity@4
    check both.exe
    must_contain warning 'has no rtm.dll'
    must_contain warning 'no routing table has connected'
}

# Usage: poke FILE OFFSET NUMBER
poke() {
    printf '%b' "$(printf '\\x%02x' $(($3 & 255)) $(($3 >> 8 & 255)) $(($3 >> 16 & 255)) $(($3 >> 24 & 255)))" |
        dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# Usage: directory_at FILE N. Prints where an x64 program has its Nth data directory.
directory_at() {
    echo $(($(od -An -tu4 -j60 -N4 "$1") + 136 + 8 * $2))
}

test_a_delayed_import_counts() {
    local descriptor LIBRARIES=(delayed.a)
    printf '%s\n' 'LIBRARY IPHLPAPI.DLL' EXPORTS SetIpForwardEntry >delayed.def
    x86_64-w64-mingw32-dlltool -d delayed.def --output-delaylib delayed.a
    importer x86_64 late.exe SetIpForwardEntry@4
    # Microsoft's linker enters the table in the directory. Not every version of GNU's does.
    descriptor=$(x86_64-w64-mingw32-nm late.exe | awk '/DELAY_IMPORT_DESCRIPTOR/ && !found++ { print $1 }')
    poke late.exe "$(directory_at late.exe 13)" $((0x$descriptor - 0x140000000))
    check late.exe
    must_contain warning 'changes routes with SetIpForwardEntry,'
}

test_a_program_that_is_damaged_or_is_no_file_is_still_handed_to_wine() {
    local size program
    importer x86_64 vpn.exe CreateIpForwardEntry@4
    for size in 0 2 63 200 1024; do
        head -c $size vpn.exe >cut-$size.exe
    done
    cp vpn.exe far.exe
    poke far.exe 60 0xffffffff
    cp vpn.exe astray.exe
    poke astray.exe "$(directory_at vpn.exe 1)" 0xfffffff0
    mkdir folder.exe
    mkfifo fifo.exe rtm.dll
    for program in cut-*.exe far.exe astray.exe folder.exe fifo.exe; do
        check "$program"
        not grep -F "$no_ip_helper" warning
    done
}
