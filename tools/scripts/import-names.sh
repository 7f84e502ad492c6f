#!/usr/bin/env bash
# Usage: import-names.sh ARCH FILE.def
#
# Prints the export list, followed by every other name in MinGW's import library for that DLL. Ours
# hides MinGW's from the linker, and a program that linked with that one must still link.
source "$(dirname -- "$0")/common.sh"

(($# == 2)) || die "usage: import-names.sh ARCH FILE.def"
stock=$("$1-w64-mingw32-gcc" -print-file-name="lib$(basename -- "$2" .def).a")
[[ -f $stock ]] || die "MinGW has no $stock for $1"
prefix=__imp_
[[ $1 != i686 ]] || prefix=__imp__

cat -- "$2"
"$1-w64-mingw32-nm" --defined-only "$stock" | sed -n "s/.* I $prefix//p" | LC_ALL=C sort |
    awk 'NR == FNR { ours[$1]; next } !($1 in ours) { print "    " $1 }' "$2" -
