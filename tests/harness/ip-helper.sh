# shellcheck shell=bash
# Sourced after netns-harness.sh, or after namespace.sh, by scripts that run programs on IP Helper.

# Prints Wine's own iphlpapi.dll of ARCH, where Debian keeps it.
wines_ip_helper() {
    compgen -G "/usr/lib/*/wine/${1/i686/i386}-windows/iphlpapi.dll" || die "cannot find Wine's iphlpapi.dll for $1"
}

# Call it after start_wine. The test's prefix then has the built iphlpapi.dll, route.exe and
# netsh.exe of both architectures, as far as they are built. The build's own prefix is not touched.
use_ip_helper() {
    local arch system file original
    for arch in x86_64 i686; do
        [[ -f $BUILD/$arch/iphlpapi.dll || $arch == "${ARCH:-x86_64}" ]] || continue
        [[ -f $BUILD/$arch/iphlpapi.dll ]] || die "use_ip_helper: $BUILD/$arch/iphlpapi.dll is not built"
        system=$WINEPREFIX/drive_c/windows/$([[ $arch == x86_64 ]] && echo system32 || echo syswow64)
        original=$(wines_ip_helper $arch)
        ln -sf "$original" "$system/iphlpapi_wine.dll"
        for file in iphlpapi.dll route.exe netsh.exe; do
            [[ ! -f $BUILD/$arch/$file ]] || ln -sf "$BUILD/$arch/$file" "$system/$file"
        done
    done
    printf '%s\r\n' REGEDIT4 '[HKEY_CURRENT_USER\Software\Wine\DllOverrides]' \
        '"iphlpapi"="native,builtin"' '"netsh.exe"="native,builtin"' >"$WINEPREFIX/drive_c/overrides.reg"
    wine reg import 'C:\overrides.reg' </dev/null >/tmp/wine.log 2>&1 || die "use_ip_helper: $(</tmp/wine.log)"
    rm "$WINEPREFIX/drive_c/overrides.reg"
}

netsh() {
    wine "$BUILD/$ARCH/netsh.exe" "$@" | tr -d '\r'
}
