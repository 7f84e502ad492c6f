# shellcheck shell=bash
# Clients of another release than rtm-run, which it could not know of at its start.

# Starts the puppet "old" with the VARIABLEs, and an rtm.dll beside it whose release has another name.
launch_other_release() {
    mkdir old
    cp "$PUPPET" old
    LC_ALL=C sed 's/rtm wire/old wire/g' "$BUILD/$ARCH/rtm.dll" >old/rtm.dll
    PUPPET=$PWD/old/puppet.exe launch_beside old "$@"
}

# Holds that the FILE has the TEXT on exactly one line.
must_have_once() {
    grep -cF -- "$2" "$1" | must_equal - 1
}

test_a_dll_that_greets_as_another_release_is_named_once() {
    local named="$PWD/old/rtm.dll is not of rtm-run's release"
    start_wine
    launch a
    tell a "as 4 14"
    launch_other_release RTM_RUN_CHANNEL="$(echo /tmp/rtm-run.*)"
    tell old "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE" "as 6 14"
    await_line a.log "$named"
    must_contain a.log "Remove that copy, run this release's rtm-install"

    # The process keeps the old DLL through an upgrade, and connects again.
    cp --remove-destination "$BUILD/$ARCH/rtm.dll" old
    await_line a.log "loaded $PWD/old/rtm.dll before that file was replaced"
    must_have_once a.log "$named"
    routes_are
    finish old
    finish a
    must_have_once a.log "before that file was replaced"
}

test_a_dll_of_another_release_that_never_connects_is_named() {
    local named="$PWD/old/rtm.dll is not of rtm-run's release"
    start_wine
    launch_other_release
    tell old "as 4 14"
    WINE=true must_exit 125 "$RTM_RUN" --all # "true" is no keeper
    must_have_once failure "$named"
    WINE=true "$RTM_RUN" "$PUPPET" 2>warning
    must_contain warning "no routing table has connected"
    must_have_once warning "$named"
    finish old
}

test_native_a_wrong_greeting_of_an_unknown_file_is_explained_once() {
    local id
    start_platform
    launch a
    tell a "as 4 14"
    for id in 1 2; do
        connect_by_hand 000000000000000$id
        wire 'greeting("mirror", release => "0.1.0")' >&"$UP"
        timeout 60 cat <&"$DOWN" | must_equal -
    done
    must_have_once a.log "dropped a program, because its rtm.dll or iphlpapi.dll is not of rtm-run's release"
    must_contain a.log rtm-install
    finish a
}
