# shellcheck shell=bash
# Sourced after common.sh: making, starting and stopping Wine prefixes under the build folder.
source "$ROOT/tools/sandbox/wine.sh"

# shellcheck disable=SC2034 # wine.sh reads it
PATIENT_SERVER=$BUILD/sandbox/patient_server.so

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
    initialise_prefix "$1" >"$WINEPREFIX.log" 2>&1 || die "Wine could not make a prefix: see $WINEPREFIX.log"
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
