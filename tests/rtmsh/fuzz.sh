#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] fuzz.sh [SECONDS]
#
# Fuzzes rtmsh's route-file parser natively, under ASan and UBSan. Needs clang with libFuzzer.
source "$(dirname -- "$0")/../../tools/scripts/common.sh"

work=$BUILD/rtmsh-fuzz
mkdir -p "$work/corpus"
printf '2001:db8::ffff:192.0.2.1' >"$work/corpus/address"
clang -std=c11 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -o "$work/fuzz" "$ROOT/tests/rtmsh/native/fuzz_route_file.c" \
    "$ROOT"/tools/common/{text,prefix,line_reader}.c "$ROOT"/tools/rtmsh/{route,route_file,foreign*}.c
"$work/fuzz" -max_total_time="${1:-60}" -max_len=10000 -artifact_prefix="$work/" \
    "$work/corpus" "$ROOT/tests/rtmsh/samples"
