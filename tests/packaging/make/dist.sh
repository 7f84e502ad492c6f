# shellcheck shell=bash
# The release archive, and the rtm-install in it.

archive_name() {
    echo "rtm-wine-$(project_version)"
}

# Unpacks the archive as the folder "a download". It is made once for all the tests.
download() {
    [[ -e $SCRATCH/archive ]] || { run_make dist && cp "$BUILD/dist/$(archive_name).tar.gz" "$SCRATCH/archive"; }
    mkdir unpacked
    tar -xzf "$SCRATCH/archive" -C unpacked
    names_in unpacked | must_equal - "$(archive_name)"
    mv unpacked/* 'a download'
}

test_the_archive_has_stripped_products_headers_and_the_manual() {
    local arch file
    download
    cd 'a download' || return
    ls install.sh README.md docs/building.md docs/example/follow.c include/{rtmv2,rtm,mgm,rtmimport}.h native/{rtm-run,rtmctl,librtm.a} \
        {x86_64,i686}/{rtm.dll,lib{rtm,rtutils,mprapi}.a,rtmsh.exe,rtmhost.exe,rtutils.dll,mprapi.dll,rip.dll} docs/mprapi.md \
        {x86_64,i686}/{iphlpapi.dll,route.exe,netsh.exe,rtmtun.dll,rtmtun.exe,rtmtap.sys} include/rtm{tun,tap}.h \
        openconnect/vpnc-script-wine.js
    for arch in x86_64 i686; do
        for file in "$arch"/*.{dll,exe}; do
            "$arch-w64-mingw32-nm" "$file" 2>&1 | grep -q 'no symbols'
        done
    done
    grep -laF 'Wine builtin DLL' {x86_64,i686}/rtmtun.dll | must_equal - {x86_64,i686}/rtmtun.dll # stripping keeps the mark
    nm native/rtm-run 2>&1 | grep -q 'no symbols'
    nm native/rtmctl 2>&1 | grep -q 'no symbols'
    gcc -Iinclude docs/example/follow.c -Lnative -lrtm -pthread -o ../follow
}

test_the_manuals_links_lead_somewhere_in_the_archive() {
    local page link
    download
    for page in 'a download'/{README.md,docs/*.md}; do
        { grep -oP '\]\(\K(?!https?:)[^)#]+' "$page" || (($? == 1)); } | while read -r link; do
            [[ -e ${page%/*}/$link ]] || die "$page links to $link"
        done
    done
}

test_every_program_has_help_and_the_archives_version() {
    local program launcher
    download
    for program in x86_64/rtmsh.exe i686/rtmhost.exe native/{rtm-run,rtmctl}; do
        launcher=()
        [[ $program != *.exe ]] || launcher=(wine_run)
        "${launcher[@]}" "a download/$program" --version >output
        must_contain output " $(project_version)"
        "${launcher[@]}" "a download/$program" --help >output
        grep -qi '^usage:' output
    done
    'a download/install.sh' --help >output
    must_contain output Usage:
}

test_the_archives_systemd_unit_passes_verification_without_a_remark() {
    command -v systemd-analyze >/dev/null || skip "it takes systemd-analyze"
    download
    systemd-analyze verify 'a download/systemd/rtm-run@.service' >output 2>&1
    not grep rtm-run output
}

# The network suite has only a 64-bit prefix. A dry run leaves the machine's routes alone.
test_the_archives_rtm_run_keeps_a_32_bit_prefix_up() {
    skip_without_32_bit_prefixes
    download
    real_prefix wine32 win32
    'a download/install.sh'
    wine "$BUILD/i686/service.exe" one prompt install
    'a download/native/rtm-run' --dry-run --all cmd /c exit 0
    must_equal 'a prefix/drive_c/services.log' "one "{started,asked,stopped}
}

test_the_archive_does_not_depend_on_the_clock_the_umask_or_the_locale() {
    download
    (umask 077 && sleep 1 && TZ=Asia/Tokyo LC_ALL=C.UTF-8 run_make dist)
    cmp "$SCRATCH/archive" "$BUILD/dist/$(archive_name).tar.gz"
}

test_the_archives_script_installs_for_both_kinds_of_program_and_leaves_no_trace() {
    download
    real_prefix wine win64
    'a download/install.sh'
    'a download/install.sh'
    client_runs x86_64
    client_runs i686
    'a download/install.sh' --uninstall
    find 'a prefix' -iname 'rtm.*' | wc -l | must_equal - 0
}

test_a_proton_games_folder_stands_for_its_prefix() {
    download
    fake_prefix 'compatdata/10/pfx'
    ln -s /nowhere/rtm.dll compatdata/10/pfx/drive_c/windows/system32 # as Proton links its own DLLs
    snapshot compatdata >before
    'a download/install.sh' compatdata/10
    cmp 'a download/x86_64/rtm.dll' compatdata/10/pfx/drive_c/windows/system32/rtm.dll
    'a download/install.sh' --uninstall compatdata/10
    snapshot compatdata | diff before -
}

test_a_bad_option_or_an_incomplete_download_changes_nothing() {
    download
    fake_prefix 'a prefix'
    snapshot 'a prefix' >before
    must_fail 'a download/install.sh' --uninstal 'a prefix'
    must_contain failure 'Unknown option --uninstal'
    must_fail 'a download/install.sh' a prefix
    rm 'a download/i686/rtm.dll'
    must_fail 'a download/install.sh' 'a prefix'
    must_contain failure 'i686/rtm.dll'
    snapshot 'a prefix' | diff before -
}

# These build everything from nothing.
if [[ -n ${SOAK:-} ]]; then
    test_a_clone_elsewhere_installs_and_writes_the_same_archive() {
        git clone -q "file://$ROOT" 'a clone'
        git clone -q "file://$ROOT" another
        real_prefix wine win64
        make -s -C 'a clone' -f Makefile.mingw -j"$(nproc)" install dist
        client_runs x86_64
        client_runs i686
        make -s -C another -f Makefile.mingw -j"$(nproc)" dist BUILD="$(mktemp -dp /tmp rtm-XXXXXX | tee built)"
        mv "$(<built)" elsewhere
        cmp 'a clone'/build/dist/*.tar.gz elsewhere/dist/*.tar.gz
    }
fi
