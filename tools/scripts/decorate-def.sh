#!/usr/bin/env bash
# Usage: decorate-def.sh TOOL_PREFIX FILE.def
#
# Prints the export list with the @N that x86 linkers want after each stdcall name. The compiler
# works N out from the DLL's headers, so it cannot disagree with the prototypes.
source "$(dirname -- "$0")/common.sh"

compiler=("$1gcc" -I"$ROOT/include" -I"$ROOT/dll/rtutils/include" -include windows.h -x c)
headers=("$(basename -- "$2" .def).h")
[[ ${headers[0]} != rtm.h ]] || headers=(rtm.h rtmv2.h mgm.h)

make_scratch
awk '$2 ~ /^@/ { print $1 }' "$2" >"$SCRATCH/names"
for header in "${headers[@]}"; do
    declared=$("${compiler[@]}" -include "$header" -E /dev/null | grep -owFf "$SCRATCH/names")
    "${compiler[@]}" -include "$header" -c -o "$SCRATCH/exports.o" - <<<"void *exports[] = {${declared//$'\n'/,}};"
    "$1nm" --undefined-only "$SCRATCH/exports.o"
done >"$SCRATCH/symbols"

awk 'NR == FNR { symbol = substr($2, 2); split(symbol, part, "@"); decorated[part[1]] = symbol; next }
     $2 ~ /^@/ && !($1 in decorated) { print FILENAME ": no header declares " $1 >"/dev/stderr"; exit 1 }
     $2 ~ /^@/ { $1 = decorated[$1] }
     { print }' "$SCRATCH/symbols" "$2"
