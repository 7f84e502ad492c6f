# shellcheck shell=bash
# shellcheck disable=SC2154 # "system" is set in run.sh
# What rtm-run says at its start of DLLs of another release. warnings.sh has the helpers.

# Usage: other_release ARCH DLL FILE. Copies one of our DLLs, with another number for its release.
other_release() {
    LC_ALL=C sed 's/rtm wire [0-9]/rtm wire x/g' "$BUILD/$1/$2" >"$3"
    not cmp -s "$BUILD/$1/$2" "$3"
}

install_by_copying() {
    local arch
    for arch in x86_64 i686; do
        mkdir -p "${system[$arch]}"
        cp "$BUILD/$arch"/{rtm,iphlpapi}.dll "${system[$arch]}"
    done
}

# Holds that the last check named exactly these files.
named_files_are() {
    sed -n "s/^rtm-run: \(.*\) is not of rtm-run's release.*/\1/p" warning | must_equal_in_any_order - "$@"
}

test_an_installed_dll_of_another_release_is_named_to_each_program_that_can_be_using_it() {
    local arch other dll
    for arch in x86_64 i686; do
        importer $arch $arch.exe CreateIpForwardEntry@4 RtmDeregisterEntity@4
    done
    install_by_copying
    must_be_silent cmd
    for arch in x86_64 i686; do
        other=$([[ $arch == i686 ]] && echo x86_64 || echo i686)
        for dll in rtm.dll iphlpapi.dll; do
            install_by_copying
            other_release $arch $dll "${system[$arch]}/$dll"
            check $arch.exe
            named_files_are "${system[$arch]}/$dll"
            must_contain warning "Run this release's rtm-install$([[ $dll == rtm.dll ]] || echo ' --ip-helper'),"
            not grep -F -e "$no_ip_helper" -e 'has no rtm.dll' warning
            check cmd
            named_files_are "${system[$arch]}/$dll"
            check "$other.exe"
            named_files_are
            must_exit 125 check --all "$other.exe" # "true" is no keeper
            named_files_are "${system[$arch]}/$dll"
        done
    done

    install_by_copying
    other_release x86_64 rtm.dll "${system[x86_64]}/rtm.dll"
    must_be_silent route
    WINEARCH=win32 check i686.exe
    named_files_are "${system[x86_64]}/rtm.dll"

    # The installed DLL lies beside a program in the system folder, and is still not to be removed.
    mkdir "$WINEPREFIX/dosdevices"
    ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
    cp x86_64.exe "${system[x86_64]}"
    check 'C:\windows\system32\x86_64.exe'
    must_contain warning "Run this release's rtm-install,"
}

test_a_copy_beside_the_program_hides_the_installed_dll_and_is_named_if_of_another_release() {
    mkdir app
    importer x86_64 app/it.exe CreateIpForwardEntry@4 RtmDeregisterEntity@4
    install_by_copying
    other_release x86_64 rtm.dll app/RTM.DLL
    other_release x86_64 iphlpapi.dll app/iphlpapi.dll
    check app/it.exe
    named_files_are app/RTM.DLL app/iphlpapi.dll
    must_contain warning "Remove that copy, run this release's rtm-install,"

    rm app/iphlpapi.dll
    cp "$BUILD/x86_64/rtm.dll" app/RTM.DLL
    other_release x86_64 rtm.dll "${system[x86_64]}/rtm.dll"
    check app/it.exe
    named_files_are

    # Wine passes over a DLL of the other architecture.
    other_release i686 rtm.dll app/RTM.DLL
    check app/it.exe
    named_files_are "${system[x86_64]}/rtm.dll"
}

test_wines_own_iphlpapi_dll_is_not_taken_for_another_release() {
    start_wine
    [[ -f ${system[x86_64]}/iphlpapi.dll ]]
    check cmd
    named_files_are
}
