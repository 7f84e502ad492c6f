# shellcheck shell=bash
# The install and uninstall targets.
source "$ROOT/tools/scripts/wine-prefix.sh"

readonly system32='a prefix/drive_c/windows/system32' syswow64='a prefix/drive_c/windows/syswow64'

# Makes FOLDER look like a 64-bit prefix, for the tests that run nothing in it.
fake_prefix() {
    mkdir -p "$1"/drive_c/windows/{system32,syswow64}
    printf 'WINE REGISTRY Version 2\n\n#arch=win64\n' >"$1/system.reg"
}

# Selects a real prefix, with no rtm.dll, copied from the build folder's NAME of kind WINEARCH.
# Hard links save a gigabyte; the registry is the only thing that Wine rewrites in place.
real_prefix() {
    select_prefix "$BUILD/$1"
    { flock 9 && create_prefix "$2" 9>&-; } 9>"$WINEPREFIX.lock"
    # By name, because other suites' Wine may be making and removing temporary files beside them.
    mkdir 'a prefix'
    cp -al "$WINEPREFIX"/{drive_c,dosdevices} 'a prefix'
    cp -p "$WINEPREFIX"/{{system,user,userdef}.reg,.update-timestamp} 'a prefix'
    rm -f "$system32/rtm.dll" "$syswow64/rtm.dll"
    select_prefix "$PWD/a prefix"
    trap stop_prefix EXIT
    start_prefix
}

make_in_prefix() {
    run_make "$1" WINEPREFIX="$PWD/a prefix"
}

client_runs() {
    build_client "$1" "$1.exe"
    wine "./$1.exe" >output
    must_equal output "$(greeting "$1")"
}

client_does_not_load() {
    must_exit 53 wine "./$1.exe" # the low byte of STATUS_DLL_NOT_FOUND
    must_contain failure rtm.dll
}

test_programs_of_both_kinds_run_after_install_and_not_after_uninstall() {
    real_prefix wine win64
    make_in_prefix install
    client_runs x86_64
    client_runs i686
    make_in_prefix uninstall
    client_does_not_load x86_64
    client_does_not_load i686
}

# A Wine that runs x86 programs in 64-bit processes, the new WoW64, has no 32-bit prefixes. Only its
# own refusal counts as that: any other failure to make one fails the test.
skip_without_32_bit_prefixes() {
    select_prefix "$BUILD/wine32"
    if ! (flock 9 && create_prefix win32 9>&-) 9>"$WINEPREFIX.lock"; then
        must_contain "$WINEPREFIX.log" 'not supported in wow64 mode'
        skip "this Wine uses the new WoW64, which cannot make a 32-bit prefix"
    fi
}

test_a_32_bit_prefix_gets_the_x86_dll() {
    mkdir -p "$system32"
    printf 'WINE REGISTRY Version 2\n\n#arch=win32\n' >'a prefix/system.reg'
    snapshot 'a prefix' >before
    make_in_prefix install
    find 'a prefix' -iname 'rtm.*' | must_equal - "$system32/rtm.dll"
    cmp "$BUILD/i686/rtm.dll" "$system32/rtm.dll"
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
}

test_an_x86_program_runs_in_a_32_bit_prefix_after_install_and_not_after_uninstall() {
    skip_without_32_bit_prefixes
    real_prefix wine32 win32
    make_in_prefix install
    client_runs i686
    make_in_prefix uninstall
    client_does_not_load i686
}

test_uninstall_leaves_the_files_as_they_were_however_often_either_runs() {
    fake_prefix 'a prefix'
    snapshot 'a prefix' >before
    make_in_prefix install
    make_in_prefix install
    cmp "$BUILD/x86_64/rtm.dll" "$system32/rtm.dll"
    cmp "$BUILD/i686/rtm.dll" "$syswow64/rtm.dll"
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
}

test_a_foreign_dll_is_kept_and_restored_whatever_its_case() {
    fake_prefix 'a prefix'
    echo theirs >"$system32/rtm.dll"
    echo also theirs >"$syswow64/RTM.DLL"
    snapshot 'a prefix' >before
    make_in_prefix install
    make_in_prefix install
    cmp "$BUILD/x86_64/rtm.dll" "$system32/rtm.dll"
    [[ ! -e $syswow64/RTM.DLL ]]
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
    make_in_prefix uninstall
    snapshot 'a prefix' | diff before -
}

test_a_second_foreign_dll_does_not_cost_the_first() {
    fake_prefix 'a prefix'
    echo first >"$system32/rtm.dll"
    make_in_prefix install
    echo second >"$system32/rtm.dll"
    make_in_prefix install
    make_in_prefix uninstall
    must_equal "$system32/rtm.dll" second
    must_equal "$system32/rtm.dll.saved.1" first
}

test_a_folder_that_is_no_prefix_is_refused_and_left_alone() {
    local goal
    mkdir 'a prefix'
    for goal in install uninstall; do
        must_fail make_in_prefix $goal
        must_contain failure 'a prefix is not a Wine prefix'
    done
    rmdir 'a prefix'
}

test_the_default_prefix_is_the_environments_and_then_the_home_folders() {
    fake_prefix .wine
    fake_prefix 'a prefix'
    HOME=$PWD WINEPREFIX="$PWD/a prefix" run_make install
    [[ -f $system32/rtm.dll && ! -e .wine/drive_c/windows/system32/rtm.dll ]]
    HOME=$PWD run_make install
    [[ -f .wine/drive_c/windows/system32/rtm.dll ]]
}

test_no_other_target_touches_the_users_prefix() {
    fake_prefix 'a prefix'
    snapshot 'a prefix' >before
    export HOME=$PWD WINEPREFIX="$PWD/a prefix" WINEARCH=win32
    run_make all run help
    mkdir -p other/wine
    BUILD=$PWD/other run_make clean
    snapshot 'a prefix' | diff before -
    [[ ! -e .wine ]]
}
