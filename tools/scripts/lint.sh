#!/usr/bin/env bash
# Usage: lint.sh [FILE|FOLDER...]
#
# Lints the files named, or the whole project. Each check of each file is a job, and the jobs share
# the processors. A header's code is analysed with the sources that include it.
source "$(dirname -- "$0")/common.sh"

readonly strict_warnings=(
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual -Wstrict-prototypes
    -Wmissing-prototypes -Wold-style-definition -Wwrite-strings -Wundef -Wvla -Wformat=2
    -Wdouble-promotion -Wduplicated-cond -Wlogical-op -Werror
)

# Prints the value of NAME in the nearest .lint file above FILE, and fails if none sets it. Such a
# file has lines like "targets: native" and "flags: -Iinclude", for a folder that is built unusually.
folder_setting() {
    local folder=$2
    while [[ $folder == */* ]]; do
        folder=${folder%/*}
        [[ -f $folder/.lint ]] && sed -n "s/^$1: //p" "$folder/.lint" | grep . && return
    done
    return 1
}

# Prints the targets that FILE is built for. The analysers use the first.
targets_of() {
    folder_setting targets "$1" || case $1 in
    dll/*/posix* | dll/*/native_* | tools/linux/* | tests/internals/* | tests/harness/faults.* | */native/*) echo native ;;
    dll/*/win32* | dll/lib/text/* | dll/lib/net/* | dll/lib/router/* | dll/rip/* | dll/rtutils/* | dll/mprapi/* |\
        tools/* | tests/programs/rtmsh/* | */win32/*) echo x86_64 i686 ;;
    *) echo native x86_64 i686 ;;
    esac
}

# Sets "flags" to what FILE is preprocessed with.
select_flags() {
    read -ra flags < <(folder_setting flags "$1") || case $1 in
    tools/* | dll/lib/text/* | dll/lib/router/*) flags=(-Iinclude -DUNICODE) ;;
    dll/*) flags=(-Iinclude) ;;
    tests/harness/win32/*) flags=(-Itests -Itests/harness/win32) ;;
    tests/api/conformance/*) flags=(-Iinclude -Itests -Itests/harness/native) ;;
    *) flags=(-Iinclude -Itests) ;;
    esac
    flags+=(-Idll -Itools)
}

check_format() {
    clang-format --dry-run --Werror "$1"
}

check_warnings() {
    local target compiler baseline
    select_flags "$1"
    for target in $(targets_of "$1"); do
        compiler=$target-w64-mingw32-gcc
        [[ $target != native ]] || compiler=gcc
        baseline=()
        [[ $target != i686 ]] || baseline=(-msse2) # as the makefile builds it
        # Really compiled, because some warnings need the optimiser.
        "$compiler" -std=c11 -O2 -fno-strict-aliasing "${baseline[@]}" "${strict_warnings[@]}" "${flags[@]}" \
            -x c -S -o /dev/null "$1" || return
    done
}

check_tidy() {
    select_flags "$1"
    [[ $(targets_of "$1") == native* ]] || flags+=(--target=x86_64-w64-mingw32)
    if [[ $1 == tests/bench/peer/* ]]; then
        mapfile -t -O ${#flags[@]} flags < <(pkg-config --cflags libdpdk | sed 's/-I/-isystem/g' | xargs -n1)
    fi
    clang-tidy --quiet "$1" -- -std=c11 "${flags[@]}"
}

check_cppcheck() {
    local platform=(--platform=unix64 -U_WIN32)
    select_flags "$1"
    [[ $(targets_of "$1") == native* ]] || platform=(--platform=win64 --library=windows -D_WIN32)
    # It reads no system header, and would misread the loops of this one.
    [[ $1 != */rtm-run/* || $1 == */win32/* ]] || platform+=(--include="/usr/include/$(gcc -print-multiarch)/sys/queue.h")
    cppcheck --quiet --error-exitcode=1 --std=c11 --enable=warning,style,performance,portability \
        --inline-suppr --suppressions-list=.cppcheck-suppressions --template=gcc \
        -D__GNUC__ "${platform[@]}" "${flags[@]}" "$1"
}

check_layers() {
    tools/scripts/layers.sh
}

check_shell() {
    shellcheck --format=gcc "$1"
}

# Checks a JScript file against its JSDoc types. No folder of Node's types may add to the script host's.
check_types() {
    tsc --noEmit --allowJs --checkJs --strict --noUnusedLocals --target ES5 --lib ES5,ScriptHost --typeRoots /dev/null "$1"
}

# Prints "CHECK FILE" for each check that applies to FILE.
list_jobs() {
    case $1 in *.c | *.h) echo "format $1" ;; esac
    case $1 in
    include/rtmversion.h | include/rtmimport.h) ;; # only macros, which is an empty source to the compiler
    dll/*.c | tools/*.c | include/*.h) echo "warnings $1" ;;
    esac
    case $1 in
    tests/bench/peer/*.c)
        echo "cppcheck $1"
        if pkg-config --exists libdpdk; then
            echo "tidy $1"
        else
            echo "lint: clang-tidy skips $1: it needs DPDK (target deps-bench)" >&2
        fi
        ;;
    *.c) printf '%s\n' "tidy $1" "cppcheck $1" ;;
    esac
    case $1 in *.sh | .ci/run) echo "shell $1" ;; esac
    case $1 in *.js) echo "types $1" ;; esac
}

# Prints a job's findings in one piece, so that those of two jobs do not mix.
run_job() {
    local output
    output=$("check_$1" "$2" 2>&1) && return
    printf '== %s: %s\n%s\n' "$1" "$2" "$(grep -v 'warnings\? generated' <<<"$output")"
    return 1
}

cd "$ROOT"
if [[ ${1:-} == --job ]]; then
    run_job "$2" "$3"
    exit
fi

(($# > 0)) || set -- include dll tools tests docs .ci
files=$(realpath --canonicalize-existing --relative-to=. -- "$@" | xargs -I{} find {} -type f | sort -u)
job_list=$(while read -r file; do list_jobs "$file"; done <<<"$files")
[[ -n $job_list ]] || die "lint: no C file or script among: $*"
job_list+=$'\nlayers .'

xargs -L1 -P"$(nproc)" tools/scripts/lint.sh --job <<<"$job_list" || die "lint: failed"
echo "lint: $(wc -l <<<"$job_list") checks found nothing"
