#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] get-openresolv.sh
#
# Unpacks the distribution's openresolv in $BUILD/native/openresolv. Installing it would take over
# this machine's resolver.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/unpack.sh"

readonly folder=$BUILD/native/openresolv

mkdir -p "$folder"
exec 9<"$folder"
flock 9
[[ -f $folder/root/etc/resolvconf.conf ]] || unpack openresolv "$folder"
