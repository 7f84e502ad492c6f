# shellcheck shell=bash
# Sourced after common.sh: making, starting and stopping Wine prefixes under the build folder.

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
    # In the C locale Wine cannot open a file whose name is not ASCII.
    case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
    esac
}

# Stands in for the command, so that a server which these scripts start has patient_server.c in it.
wineserver() {
    local source=$ROOT/tools/scripts/patient_server.c library=$BUILD/obj/patient_server.so draft
    if [[ ${1:-} != -p* ]]; then
        command wineserver "$@"
        return
    fi
    if [[ ! $library -nt $source ]]; then
        mkdir -p "${library%/*}"
        draft=$(mktemp "$library.XXXXXX")
        gcc -shared -fPIC -o "$draft" "$source" || die "cannot build $source"
        mv -- "$draft" "$library"
    fi
    # LD_PRELOAD cannot hold a path with a space.
    LD_LIBRARY_PATH=${library%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LD_PRELOAD=${library##*/} command wineserver "$@"
}

# Ends every process of the selected prefix.
stop_prefix() {
    if [[ -d $WINEPREFIX ]] && wineserver -k 2>/dev/null; then
        wineserver -w
    fi
}

# Makes the selected prefix, win64 or win32, unless an earlier call finished doing so.
create_prefix() {
    [[ ! -e $WINEPREFIX/.complete ]] || return 0
    printf '  %-8s%s (once; this takes a while)\n' WINE "${WINEPREFIX#"$ROOT"/}" >&2
    stop_prefix
    rm -rf -- "$WINEPREFIX"
    env -u DISPLAY -u WAYLAND_DISPLAY WINEARCH="$1" WINEDEBUG=fixme-all \
        wine wineboot --init </dev/null >"$WINEPREFIX.log" 2>&1 ||
        die "Wine could not make a prefix: see $WINEPREFIX.log"
    wineserver -w # until the registry is on disk
    touch "$WINEPREFIX/.complete"
}

# Starts the selected prefix's server and services, which stay for a few seconds after the last
# program so that the next starts fast. Left to the program, they would inherit its output, and
# whoever reads that would wait for them.
#
# The prefix that KEPT_PREFIX names stays for longer. On a busy machine a server can take longer to
# end than a program that arrives meanwhile will wait.
start_prefix() {
    local seconds=5
    [[ $WINEPREFIX != "${KEPT_PREFIX:-}" ]] || seconds=180
    if wineserver -p$seconds; then # fails if one is running
        WINEDEBUG=-all wine cmd /c exit || true
    fi </dev/null >/dev/null 2>&1
}
