#!/usr/bin/env bash
# Usage: layers.sh
#
# Holds that the folders under dll/ and tools/ depend one way, that no modules include each other in
# a cycle, and that no folder has too many sources. docs/architecture.md says what each is for.
source "$(dirname -- "$0")/common.sh"

# From the bottom up. A folder may use those of the rows above its own, but not its neighbours. A
# DLL or a program uses no other: only its own folders, and the shared ones.
readonly layers="
    dll/lib/os dll/lib/base dll/lib/text
    dll/lib/net dll/lib/debug
    dll/lib/wire dll/lib/router
    dll/lib/tunnel

    dll/core/base
    dll/core/trie
    dll/core/table
    dll/core/events
    dll/core/access
    dll/rtm/debug
    dll/rtm/mirror
    dll/rtm/call
    dll/rtm/v2 dll/rtm/v1 dll/rtm/mgm
    dll/rtutils/include dll/rtmtap/include dll/rtmtun/include
    dll/mprapi dll/rip dll/rtmtap dll/rtmtun dll/rtutils
    dll/iphlpapi/base
    dll/iphlpapi/machine
    dll/iphlpapi/ask
    dll/iphlpapi/notify dll/iphlpapi/routes dll/iphlpapi/links

    tools/common tools/linux
    tools/ip-common
    tools/route tools/netsh tools/rtm-keeper tools/rtmctl tools/sandbox
    tools/rtmsh/formats
    tools/rtmsh

    tools/rtm-run/base
    tools/rtm-run/conf
    tools/rtm-run/rib tools/rtm-run/wine
    tools/rtm-run/netlink
    tools/rtm-run/owner
    tools/rtm-run/krt
    tools/rtm-run/ipc tools/rtm-run/iface
    tools/rtm-run/iphelper tools/rtm-run/control tools/rtm-run/tunnel
    tools/rtm-run

    tools/rtmhost/base
    tools/rtmhost/config
    tools/rtmhost/routes
    tools/rtmhost/mib
    tools/rtmhost/proto
    tools/rtmhost/router
    tools/rtmhost/admin
    tools/rtmhost
"
readonly shared='^(dll/lib|tools/common|tools/linux|tools/ip-common)$'
# All of the C library that the core may know. The rest of the system is behind dll/lib/os.
readonly standard_headers='^<(assert|stdatomic|stdbool|stddef|stdint|string)\.h>$'
readonly most_sources=20

# Prints "SOURCE HEADER" for each include. A header of the project's is given by its path.
list_includes() {
    local file name place
    grep -rHoP --include='*.[ch]' '^#\s*include\s*\K(<[^>]+>|"[^"]+)' dll tools | while IFS=: read -r file name; do
        for place in "${file%/*}" dll tools dll/rtutils/include; do
            [[ $name != \"* || ! -f $place/${name#\"} ]] || name=$place/${name#\"}
        done
        echo "$file $name"
    done
}

find_breaches() {
    LAYERS=$layers SHARED=$shared STANDARD=$standard_headers awk '
        function folder(path) { sub("/[^/]*$", "", path); return path }
        function owner(path, parts) { split(path, parts, "/"); return parts[1] "/" (parts[2] == "core" ? "rtm" : parts[2]) }
        BEGIN {
            for (row = split(ENVIRON["LAYERS"], rows, "\n"); row > 0; row--)
                for (i = split(rows[row], folders); i > 0; i--)
                    level[folders[i]] = row
        }
        !(folder($1) in level) { print $1 ": its folder has no place among the layers"; next }
        $2 ~ /^</ && $1 ~ "^dll/core/" && $2 !~ ENVIRON["STANDARD"] { print $1 ": the core must not include " $2 }
        $2 ~ /^[<"]/ || folder($1) == folder($2) { next }
        !(folder($2) in level) || level[folder($2)] >= level[folder($1)] ||
            (owner($1) != owner($2) && owner($2) !~ ENVIRON["SHARED"] && folder($2) !~ /\/include$/) {
            print $1 ": " folder($1) " must not use " $2
        }' "$1"
}

# A module is a source with its header. In rtm.dll the objects of a folder point at each other.
find_cycles() {
    sed -nE '\,^dll/(core|rtm)/,d; s/^(\S+)\.[ch] ([a-z]\S+)\.h$/\1 \2/p' "$1" | { tsort >/dev/null || true; } 2>&1
}

find_crowds() {
    find dll tools tests -name '*.c' -printf '%h\n' | sort | uniq -c |
        awk -v most=$most_sources '$1 > most { print $2 ": " $1 " sources, and the most is " most }'
}

cd "$ROOT"
make_scratch
list_includes >"$SCRATCH/includes"
findings=$(find_breaches "$SCRATCH/includes" && find_cycles "$SCRATCH/includes" && find_crowds)
[[ -z $findings ]] || die "$findings"
