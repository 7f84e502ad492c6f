#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] get-bird.sh
#
# Makes $BUILD/native/bird/bird run BIRD 2 or later: the one on the PATH, or else the distribution's
# package, unpacked there. Installing that would start a routing daemon on this machine.
source "$(dirname -- "$0")/../scripts/common.sh"
source "$ROOT/tools/scripts/unpack.sh"

readonly folder=$BUILD/native/bird
PATH=$PATH:/usr/sbin:/sbin

is_recent() {
    [[ $("$1" --version 2>&1) =~ ^BIRD\ version\ v?[2-9] ]]
}

mkdir -p "$folder"
exec 9<"$folder"
flock 9
if is_recent "$folder/bird"; then
    exit
fi
rm -rf -- "$folder/bird" "$folder/root"
if is_recent bird; then
    ln -s "$(command -v bird)" "$folder/bird"
else
    unpack bird2 "$folder" usr/sbin/bird
    is_recent "$folder/bird" || die "The unpacked BIRD does not run: $("$folder/bird" --version 2>&1)"
fi
