# shellcheck shell=bash disable=SC2034 # the cases read these variables
# The network of the tests, and the words in which they speak RIP.
#
#   west 10.0.1.2 ---- 10.0.1.1 eth1 [ the router ] eth2 10.0.2.1 ---- 10.0.2.2 east
#
# What a neighbour hears goes to NODE.log, a line for each packet and one for each entry.

readonly HOUR=3600000 # as the update time: whatever is heard was triggered, or asked for
readonly GROUP=224.0.0.9

# add_neighbour NODE N joins it to the router by ethN, whose index is N0, on 10.0.N.0/24.
add_neighbour() {
    add_link "eth$2" "${2}0" "$1" "10.0.$2.1/24"
    : >"$1.log"
    on "$1" "$BUILD/native/rip-neighbour" listen "10.0.$2.2" >>"$1.log" &
    wait_until heard "$1" listening
}

make_network() {
    add_neighbour west 1
    add_neighbour east 2
    start_platform
}

# ---- Sending

# Prints each address as eight hex digits.
hex() {
    local IFS=.
    # shellcheck disable=SC2048,SC2086 # split at the dots
    printf '%02x' $*
}

# entry PREFIX METRIC [NEXT_HOP [TAG]]
entry() {
    printf '0002%04x' "${4:-0}"
    hex "${1%/*}"
    printf '%08x' $((0xFFFFFFFF << (32 - ${1#*/}) & 0xFFFFFFFF))
    hex "${3:-0.0.0.0}"
    printf '%08x' "$2"
}

# Prints the text as 16 bytes in hex.
secret() {
    { printf %s "$1" && head -c $((16 - ${#1})) /dev/zero; } | od -An -v -tx1 | tr -d ' \n'
}

password() {
    printf 'ffff0002%s' "$(secret "$1")"
}

# signed KEY_ID SECRET SEQUENCE ENTRIES prints a response with keyed MD5. SIZE (16) is what it says
# of its digest.
signed() {
    local packet digest
    packet=$(printf '02020000ffff0003%04x%02x%02x%08x%016x%sffff0001' $((24 + ${#4} / 2)) "$1" "${SIZE:-16}" "$3" 0 "$4")
    digest=$(tr a-f A-F <<<"$packet$(secret "$2")" | basenc --decode --base16 | md5sum)
    echo "$packet${digest%% *}"
}

# long_table COUNT METRIC prints responses for that many subnets of 11.0.0.0/8, 25 to a line.
long_table() {
    awk -v count="$1" -v metric="$2" 'BEGIN {
        for (i = 0; i < count; i++)
            printf "%s000200000b%04x00ffffff0000000000%08x%s", i % 25 ? "" : "02020000", i, metric, i % 25 == 24 ? "\n" : ""
    }'
}

# send NODE HEX sends a datagram, from FROM (the node's first address) and PORT (520) to TO (all).
send() {
    local -A address=([west]=10.0.1.2 [east]=10.0.2.2 [north]=10.0.3.2)
    on "$1" "$BUILD/native/rip-neighbour" send "${FROM:-${address[$1]}}" "${PORT:-520}" "${TO:-$GROUP}" <<<"${*:2}"
}

respond() {
    send "$1" 02020000 "${@:2}"
}

request() {
    send "$1" 01020000 "${@:2}"
}

request_table() {
    request "$1" "${@:2}" 0000000000000000 0000000000000000 00000010
}

# announce NODE PREFIX METRIC [NEXT_HOP [TAG]]
announce() {
    respond "$1" "$(entry "${@:2}")"
}

# ---- Observing

# Whether NODE has heard a line that is matched whole by the pattern.
heard() {
    grep -qx -- "$2" "$1.log"
}

hears() {
    wait_until heard "$@"
}

forget() {
    : >"$1.log"
}

# heard_often NODE TIMES PATTERN
heard_often() {
    (($(grep -cx -- "$3" "$1.log") >= $2))
}

# Prints "PREFIX GATEWAY..." for each route through gateways in the kernel of NODE (the router).
gateways() {
    kernel_routes -4 | awk '/ via / {
        n = 0
        for (i = 2; i < NF; i++) {
            if ($i != "via")
                continue
            for (j = ++n; j > 1 && gateway[j - 1] > $(i + 1); j--)
                gateway[j] = gateway[j - 1]
            gateway[j] = $(i + 1)
        }
        for (j = 0; j <= n; j++)
            printf "%s%s", j ? gateway[j] : $1, j < n ? " " : "\n"
    }'
}

# shellcheck disable=SC2120 # the cases give the routes
gateways_are() {
    gateways | must_equal - "$@"
}

await_gateways() {
    wait_until gateways_are "$@"
}

# ---- Running rip.dll under the manager of win32/manager.c

PUPPET=$BUILD/${ARCH:-}/rip-manager.exe

start_manager() {
    launch_beside router
    answers router 'register 8 0x500 0x35' 0 'flags 0x11 services 0'
}

# Hands the router's ethN to the protocol.
manage_link() {
    tell router "add ${1}0 0" "status ${1}0 1" "bind ${1}0 0x0a000${1}01 0xffffff00"
}

# ---- Running rip.dll as users do

# Standard input follows the line "protocol 8" in the configuration.
configure() {
    {
        echo 'protocol 8'
        cat
    } >router.conf
}

# As configure, and names every link, unless NAMED_LINKS has other lines for that.
configure_links() {
    configure
    echo "${NAMED_LINKS-interface *}" >>router.conf
}

# The words of the array RUN_OPTIONS go to rtm-run.
launch_router() {
    configure_links
    WINEDEBUG=-all,warn+rtm "$BUILD/native/rtm-run" "${RUN_OPTIONS[@]}" "$BUILD/$ARCH/rtmhost.exe" \
        --protocol "8=$BUILD/$ARCH/rip.dll" --config router.conf >router.log 2>&1 &
    ROUTER=$!
}

# Has the running router take the configuration on standard input.
reload() {
    configure_links
    wine "$BUILD/$ARCH/rtmhost.exe" --protocol "8=$BUILD/$ARCH/rip.dll" --config router.conf --reload
}

# Returns when the router has greeted both neighbours.
start_router() {
    launch_router
    hears west '10.0.2.0/24 metric 1'
    hears east '10.0.1.0/24 metric 1'
}

# An example must be exemplary: rtm.dll has seen no misuse, and no reference is left.
stop_router() {
    kill -TERM "$ROUTER"
    wait "$ROUTER" || die "the router ended with status $?"
    gateways_are
    not grep ':rtm:' router.log
}

# With no timer that a test could see run out, no pause to speak of, and everything logged.
readonly QUIET="dwords $HOUR $HOUR $HOUR 50 0 3"
readonly QUIET_WORDS=$'update 1h\ntimeout 1h\ngarbage 1h\ntrigger 50ms\nlog routes'
