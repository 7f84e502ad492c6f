#!/usr/bin/env bash
# Usage: layers.sh FILE
#
# Holds that a source under dll/ or tools/ includes only what its folder may use, so that folders
# depend one way. docs/architecture.md has the reasons.
source "$(dirname -- "$0")/common.sh"

# From the bottom up. A folder may use those of the rows above its own, but not its neighbours.
readonly layers=(
    "dll/os"
    "dll/core/base"
    "dll/core/trie"
    "dll/core/table"
    "dll/core/events"
    "dll/core/access dll/wire"
    "dll/rtm/debug"
    "dll/rtm/mirror"
    "dll/rtm/call"
    "dll/rtm/v2 dll/rtm/v1 dll/rtm/mgm"
)
# All of the C library that the core may know. The rest of the system is behind dll/os.
readonly standard_headers=" assert.h stdatomic.h stdbool.h stddef.h stdint.h string.h "

# Prints the folders and files that FOLDER may use besides its own.
usable_by() {
    local row
    case $1 in
    dll/wire) echo dll/os ;;
    dll/iphlpapi) echo dll/os dll/wire dll/rtm/debug/{channel,text}.h ;;
    dll/rip | dll/mprapi | dll/rtutils*) echo "$1/include" ;;
    tools/rtmctl) echo tools/common dll/wire/{message,control}.h dll/lib/text/printable.h ;;
    tools/route | tools/netsh | tools/rtm-keeper) echo tools/common tools/ip-common dll/mprapi/{admin,block}.h ;;
    tools/rtmsh) echo tools/common tools/rtmsh/formats/route_file.h dll/lib/wire/message.h ;;
    tools/rtmsh/formats) echo tools/common tools/{route,netsh}/syntax.h ;;
    tools/*) echo tools/common dll/wire/{message,control,helper}.h dll/mprapi/{admin,block,guid}.h ;;
    *)
        [[ " ${layers[*]} " == *" $1 "* ]] || die "$1 has no place among the layers in $0"
        for row in "${layers[@]}"; do
            [[ " $row " != *" $1 "* ]] || break
            echo "$row"
        done
        ;;
    esac
}

(($# == 1)) || die "usage: layers.sh FILE"
cd "$ROOT"
readonly folder=${1%/*}
usable=" $folder include $(usable_by "$folder" | xargs) "

while read -r bracket name; do
    if [[ $bracket == '<' ]]; then
        [[ $folder != dll/core/* || $standard_headers == *" $name "* ]] ||
            die "$1: the core must not include <$name>"
        continue
    fi
    for place in "$folder" dll include "$folder/include"; do
        [[ ! -f $place/$name ]] || break
    done
    header=$(realpath --canonicalize-existing --relative-to=. -- "$place/$name")
    [[ $usable == *" $header "* || $usable == *" ${header%/*} "* ]] ||
        die "$1: $folder must not use $header"
done < <(sed -nE 's/^#\s*include\s*([<"])([^>"]+).*/\1 \2/p' "$1")
