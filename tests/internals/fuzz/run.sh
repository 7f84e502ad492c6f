#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] [SOAK=1] [FUZZ_SECONDS=N] run.sh [WORD]
#
# Runs each libFuzzer target, tests/programs/X/native/fuzz_NAME.c, or those whose name holds WORD. It starts
# from the files in tests/programs/X/samples, and takes words from fuzz_NAME.dict beside it, if there are any.
#
# The short run has a fixed seed and number of inputs. With SOAK or FUZZ_SECONDS the seed is new each
# time, and the corpus is kept. An input that fails is saved in the build folder's fuzz/.
source "$(dirname -- "$0")/../../harness/script-harness.sh"

readonly short_run_inputs=10000
readonly seconds=${FUZZ_SECONDS:-${SOAK:+120}}

fuzz() {
    local name=$1 source=$2 corpus=$PWD
    local options=(-max_len=10000 -timeout=60 -artifact_prefix="$BUILD/fuzz/$name-")
    local samples=${source%/native/*}/samples

    if [[ -n $seconds ]]; then
        corpus=$BUILD/fuzz/$name.corpus
        mkdir -p "$corpus"
        options+=(-max_total_time="$seconds")
    else
        options+=(-seed=1 -runs="$short_run_inputs")
    fi
    [[ ! -f ${source%.c}.dict ]] || options+=(-dict="${source%.c}.dict")
    options+=("$corpus")
    [[ ! -d $samples ]] || options+=("$samples")
    "$ROOT/tools/scripts/sanitized-run.sh" "$BUILD/fuzz/$name" "${options[@]}" 2>&1 | tail -n 80
}

for source in "$ROOT"/tests/*/*/native/fuzz_*.c; do
    name=$(basename -- "$source" .c)
    eval "test_$name() { fuzz ${name#fuzz_} ${source@Q}; }"
done
run_tests "${1:-}"
