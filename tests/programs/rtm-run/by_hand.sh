# shellcheck shell=bash
# shellcheck disable=SC2034 # the cases read DOWN
# A table that the test plays itself, by writing the wire's bytes.

# Prints the bytes of a Perl EXPRESSION, which is written with the functions of Wire.pm.
wire() {
    perl -I"$ROOT/tests/programs/rtm-run" -MWire -e "print $1"
}

# Asks the only run for two FIFOs with ID, and opens them as UP and DOWN.
connect_by_hand() {
    local folder=(/tmp/rtm-run.*)
    echo "$1" >"${folder[0]}/door"
    wait_until test -p "${folder[0]}/$1.up"
    exec {DOWN}<"${folder[0]}/$1.down" {UP}>"${folder[0]}/$1.up"
}

# Does that, and greets as an IPv4 table.
join_by_hand() {
    connect_by_hand "$(printf %016x $RANDOM)"
    wire 'greeting("mirror")' >&"$UP"
}

# Sends the route "blackhole 10.NUMBER.0.0/16", of the best rank.
send_blackhole() {
    wire "route('10.$1.0.0/16')" >&"$UP"
}
