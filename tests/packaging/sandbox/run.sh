#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] run.sh [WORD]
#
# Tests the Debian package, and rtm-sandbox out of it, unpacked and not installed. Root runs it as a user
# with no privilege. That user may be unable to reach the checkout, so all is in a folder under /tmp.
source "$(dirname -- "$0")/../../harness/script-harness.sh"
source "$ROOT/tests/harness/terminal.sh"

PACKAGE=$(echo "$BUILD/dist/rtm-wine_$(project_version)"_*.deb)
readonly PACKAGE

unset WINEPREFIX WINE WINEDEBUG MAKEFLAGS MFLAGS MAKELEVEL

as_user() {
    "${AS_USER[@]}" "$@"
}

sandbox() {
    as_user rtm-sandbox "$@"
}

# Goes to a new folder of the user's, which has the guest for each architecture.
enter_work() {
    local arch reason
    if ! reason=$(as_user unshare --map-root-user --net true 2>&1); then
        [[ -z ${RTM_REQUIRE_NAMESPACES:-} ]] || die "$reason"
        skip "cannot make user namespaces: $reason"
    fi
    cd "$(as_user mktemp -d "$PLACE/a folder, XXXXXX")"
    for arch in x86_64 i686; do
        install "$BUILD/$arch/guest.exe" "$arch.exe"
    done
}

# Prints the processes whose environment has the variable MARK with this value, but for the caller's.
marked_processes() {
    grep -lzsxF "MARK=$1" /proc/[0-9]*/environ || true
}

nothing_runs_with() {
    marked_processes "$1" | must_equal -
}

# The tests share the cache, since making a prefix is most of what they cost. The first to need it sees
# several sandboxes ask for it at once.
use_cache() {
    local n starts=()
    enter_work
    [[ ! -e $PLACE/first-starts ]] || return 0
    for n in 1 2 3; do
        sandbox --shell <<<"ip address add 10.9.0.$n dev eth0 && ip -4 -brief address show eth0 | grep -o '10\.9\S*'" &>"start-$n" &
        starts+=($!)
    done
    for n in "${starts[@]}"; do
        wait "$n"
    done
    cat start-? >"$PLACE/first-starts"
}

source_cases

PLACE=$(mktemp -d /tmp/rtm-sandbox-test.XXXXXX)
trap 'rm -rf -- "$PLACE"' EXIT
readonly USR="$PLACE/un packed/usr"
dpkg-deb --extract "$PACKAGE" "${USR%/usr}"
mkdir "$PLACE/home"
AS_USER=(env HOME="$PLACE/home" XDG_CACHE_HOME="$PLACE/a cache, with:signs" PATH="$USR/bin:/usr/local/bin:/usr/bin:/bin")
if setpriv --reuid nobody --regid nogroup --clear-groups true 2>/dev/null; then
    chown nobody:nogroup "$PLACE" "$PLACE/home"
    AS_USER=(setpriv --reuid nobody --regid nogroup --clear-groups "${AS_USER[@]}" USER=nobody)
fi
(run_tests "$@")
