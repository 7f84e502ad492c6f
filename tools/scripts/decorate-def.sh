#!/usr/bin/env bash
# Usage: decorate-def.sh TOOL_PREFIX FILE.def
#
# Prints the export list with the @N that x86 linkers want after each stdcall name. The compiler
# works N out from the header, so it cannot disagree with the prototypes.
source "$(dirname -- "$0")/common.sh"

make_scratch
awk '$2 ~ /^@/ { print $1 }' "$2" >"$SCRATCH/names"
for header in "$ROOT"/include/*.h; do
    declared=$(sed -n 's/.*WINAPI \([A-Za-z0-9]*\)(.*/\1/p' "$header" | grep -xFf "$SCRATCH/names") || continue
    printf '#include <%s>\nvoid *exports[] = {%s};\n' "${header##*/}" "${declared//$'\n'/,}" |
        "$1gcc" -I"$ROOT/include" -x c -c -o "$SCRATCH/exports.o" -
    "$1nm" --undefined-only "$SCRATCH/exports.o"
done >"$SCRATCH/symbols"

awk 'NR == FNR { symbol = substr($2, 2); split(symbol, part, "@"); decorated[part[1]] = symbol; next }
     $2 ~ /^@/ { $1 = decorated[$1] }
     { print }' "$SCRATCH/symbols" "$2"
