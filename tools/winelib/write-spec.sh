#!/usr/bin/env bash
# Usage: write-spec.sh FILE.def
#
# Prints the export list as a spec file for Wine's tools. The arguments come from the prototypes.
source "$(dirname -- "$0")/../scripts/common.sh"

make_scratch
printf '#include <%s>\n' rtmv2.h rtm.h mgm.h |
    x86_64-w64-mingw32-gcc -I"$ROOT/include" -aux-info "$SCRATCH/prototypes" -fsyntax-only -x c -

awk '
    function kind(type) {
        if (type ~ /IN6_ADDR$/ && type !~ /^P/)
            return "int128"
        return type ~ /\*|^L?P|HANDLE$|CALLBACK$/ ? "ptr" : "long"
    }

    NR == FNR && match($0, /(Rtm|Mgm)[A-Za-z0-9]* \(.*\)/) {
        count = split(substr($0, RSTART, RLENGTH - 1), part, / \(|, /)
        for (i = 2; i <= count; i++)
            arguments[part[1]] = arguments[part[1]] (i > 2 ? " " : "") kind(part[i])
    }

    NR != FNR && $2 ~ /^@/ {
        print substr($2, 2), "stdcall", $1 "(" arguments[$1] ")"
    }' "$SCRATCH/prototypes" "$1" | sort -n
