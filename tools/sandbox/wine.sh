# shellcheck shell=bash
# Sourced after basics.sh: making a Wine prefix, and starting its server. PATIENT_SERVER names the
# library that is built from patient_server.c.

# Points Wine at the prefix FOLDER, whatever the user's environment says.
select_prefix() {
    export WINEPREFIX=$1
    unset WINEARCH
    # Debian's Wine 10 aborts if TMPDIR is set and the user has no folder under /run/user.
    [[ -d /run/user/$UID ]] || unset TMPDIR
    # No offers to install Mono or Gecko, no menu entries, and no debugger waiting after a crash.
    export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d${WINEDLLOVERRIDES:+;$WINEDLLOVERRIDES}"
    # Quiet, but for the reason why a program does not load.
    export WINEDEBUG=${WINEDEBUG:--all,err+module,err+rtm}
    # In the C locale Wine garbles names and arguments that are not ASCII. A locale that is named but not
    # installed, as in many containers, is the C locale too.
    [[ $(locale charmap 2>/dev/null) != ANSI_X3.4-1968 ]] || export LC_ALL=C.UTF-8
}

# Stands in for the command, so that a server which these scripts start has patient_server.c in it.
wineserver() {
    if [[ ${1:-} != -p* ]]; then
        command wineserver "$@"
        return
    fi
    # LD_PRELOAD cannot hold a path with a space.
    LD_LIBRARY_PATH=${PATIENT_SERVER%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LD_PRELOAD=${PATIENT_SERVER##*/} \
        command wineserver "$@"
}

# Makes the selected prefix, win64 or win32, and returns when its registry is on disk.
initialise_prefix() {
    env -u DISPLAY -u WAYLAND_DISPLAY WINEARCH="$1" WINEDEBUG=fixme-all wine wineboot --init </dev/null && wineserver -w
}

# Usage: boot_wine LOG [COMMAND...] Starts the selected prefix's server, under the command if there is
# one, and its services. They stay, and see the present network. Left to the first program, they
# would inherit its output.
boot_wine() {
    {
        "${@:2}" wineserver -p
        wine cmd /c exit
    } </dev/null >"$1" 2>&1 || die "Wine did not start: $(<"$1")"
}
