# shellcheck shell=bash
# Sourced by the other scripts. Sets ROOT (the checkout) and BUILD (the build folder), both absolute.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(realpath -m -- "${BUILD:-$ROOT/build}")
export BUILD
source "$ROOT/tools/sandbox/basics.sh"

# Succeeds if the command says no, as grep and test do: by the status 1. Unlike "!", it does not
# take a missing file or a crash for a no, and it fails a script under "set -e".
not() {
    local status=0
    refuse_substitutions "$@"
    "$@" || status=$?
    ((status <= 1)) || die "status $status is neither a yes nor a no: $*"
    ((status == 1))
}

# Nobody sees the status of a <(command), so a check of its output would pass if the command died.
refuse_substitutions() {
    [[ " $*" != *' /dev/fd/'* ]] || die "${FUNCNAME[1]}: pipe the command in, in place of <(command)"
}

# Prints PATH with a leading ~/ expanded: not every shell does that in "make NAME=~/file".
expand_tilde() {
    case $1 in
    \~/*) printf '%s\n' "$HOME/${1#\~/}" ;;
    *) printf '%s\n' "$1" ;;
    esac
}

# Prints the version, such as 1.2.3.
project_version() {
    awk '$2 ~ /VERSION_(MAJOR|MINOR|PATCH)$/ && $1 == "#define" { print $3 }' "$ROOT/include/rtmversion.h" | paste -sd.
}

# Sets SCRATCH to a new folder that goes when the script ends.
make_scratch() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf -- "$SCRATCH"' EXIT
}

# Copies the route file FILE into SCRATCH, uncompressed if it is xz, and prints the copy's name.
# That is the original's, as far as Windows can spell it, so that error messages point there.
unpack_routes() {
    local file name
    file=$(expand_tilde "$1")
    [[ -r $file && ! -d $file ]] || die "$1: cannot read this route file"
    name=$(printf '%s' "${file##*/}" | tr '"*:<>?\\|\n' _)
    xz --decompress --force --stdout -- "$file" >"$SCRATCH/$name" || exit
    printf '%s\n' "$name"
}

# Sets the array TABLE to a test program's arguments: the file ROUTES unpacked, or none without it.
# shellcheck disable=SC2034 # the caller reads TABLE
select_table() {
    local name
    TABLE=()
    if [[ -n ${ROUTES:-} ]]; then
        name=$(unpack_routes "$ROUTES")
        TABLE=("$SCRATCH/$name")
    fi
}
