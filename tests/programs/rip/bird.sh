# shellcheck shell=bash
# BIRD as a neighbour, for tests against a RIP that others wrote.

declare -A BIRD

# bird_config INTERFACE_OPTIONS [PREFIX...] announces its subnets and the prefixes.
bird_config() {
    local prefix
    cat <<END
log stderr all;
router id 1.1.1.1;
protocol device { }
protocol direct { ipv4; }
protocol kernel { ipv4 { export where source = RTS_RIP; }; }
protocol rip { ipv4 { import all; export all; }; interface "eth*" { update time 1; timeout time 600; $1 }; }
protocol static { ipv4;
END
    for prefix in "${@:2}"; do
        echo "route $prefix blackhole;"
    done
    echo '}'
}

# start_bird NODE INTERFACE_OPTIONS [PREFIX...]
start_bird() {
    bird_config "${@:2}" >"$1.conf"
    nsenter --net="/run/netns/$1" "$BUILD/native/bird/bird" -f -c "$1.conf" -s "/tmp/$1.socket" &>"$1-bird.log" &
    BIRD[$1]=$!
}

reconfigure_bird() {
    bird_config "${@:2}" >"$1.conf"
    kill -HUP "${BIRD[$1]}"
}

# It says no goodbye.
kill_bird() {
    kill -KILL "${BIRD[$1]}"
    wait "${BIRD[$1]}" || true
}

# bird_key ID ALGORITHM SECRET
bird_key() {
    echo "authentication cryptographic; password \"$3\" { id $1; algorithm $2; };"
}
