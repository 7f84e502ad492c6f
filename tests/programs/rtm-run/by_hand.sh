# shellcheck shell=bash
# shellcheck disable=SC2034 # the cases read DOWN
# A table that the test plays itself, by writing the wire's bytes.

# Prints the message that has these bytes, in hexadecimal, and then zeros up to SIZE: message SIZE BYTE...
message() {
    printf '%b' "$(printf '\\x%s' "${@:2}")"
    head -c $(($1 - $# + 1)) /dev/zero
}

# Knocks with ID at the door of the only run, and opens the FIFOs as UP and DOWN.
knock() {
    local folder=(/tmp/rtm-run.*)
    echo "$1" >"${folder[0]}/door"
    wait_until test -p "${folder[0]}/$1.up"
    exec {DOWN}<"${folder[0]}/$1.down" {UP}>"${folder[0]}/$1.up"
}

# Does that, and greets as an IPv4 table.
join_by_hand() {
    knock "$(printf %016x $RANDOM)"
    { printf '\1\4\0\0rtm mirror 2' && message 20 0; } >&"$UP"
}

# Sends the route "blackhole 10.NUMBER.0.0/16", of the best rank.
send_blackhole() {
    message 36 3 4 10 0 a "$(printf %x "$1")" >&"$UP"
}
