#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] get-frr.sh
#
# Makes zebra, ripd, mgmtd and vtysh in $BUILD/native/frr run FRR's: those that are installed, or else the
# distribution's package, unpacked there.
source "$(dirname -- "$0")/../../../tools/scripts/common.sh"
source "$ROOT/tools/scripts/unpack.sh"

readonly folder=$BUILD/native/frr

mkdir -p "$folder"
exec 9<"$folder"
flock 9
if [[ -e $folder/vtysh ]] && "$folder/ripd" --version &>/dev/null; then
    exit
fi
rm -rf -- "$folder"/{zebra,ripd,mgmtd,vtysh,root}
if [[ -x /usr/lib/frr/ripd ]]; then
    ln -s /usr/lib/frr/{zebra,ripd,mgmtd} /usr/bin/vtysh "$folder"
else
    unpack frr "$folder" usr/lib/frr/{zebra,ripd,mgmtd} usr/bin/vtysh
    "$folder/ripd" --version >/dev/null || die "The unpacked FRR does not run."
fi
