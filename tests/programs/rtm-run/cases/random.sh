# shellcheck shell=bash
# Three processes, an administrator, links that fail, and kills, in a seeded random order. At each
# quiet point every table and the kernel must be what agreement.awk works out. SEED picks the order.

pick() {
    local choices=("${@:2}")
    printf -v "$1" %s "${choices[RANDOM % ${#choices[@]}]}"
}

# Sets "prefix" and "family", and "gateways" to those of eth0 and eth1.
pick_prefix() {
    pick prefix 10.{1..4}.0.0/16 10.1.1.0/24 2001:db8:{1..4}::/48
    family=4 gateways=(10.0.1.2 10.0.2.2)
    [[ $prefix != *:* ]] || family=6 gateways=(fe80::2 fe80::3)
}

# The puppets b and c have one protocol, so their metrics decide.
act_as() {
    tell "$1" "as $2 $([[ $1 == a ]] && echo 20 || echo 30)"
}

start_process() {
    [[ $1 == a ]] || launch_beside "$1" "${channel[@]}"
    act_as "$1" 4
    tell "$1" "hop 0 10.0.1.2 $ETH0" "hop 1 10.0.2.2 $ETH1"
    act_as "$1" 6
    tell "$1" "hop 0 fe80::2 $ETH0" "hop 1 fe80::3 $ETH1"
}

change_a_route() {
    local name hops metric paths
    pick name a b c
    pick_prefix
    act_as "$name" "$family"
    pick hops 0 1 0,1 0,1 - withdraw
    metric=$((RANDOM % 3 * 2))
    [[ $name != c ]] || metric=$((metric + 1))
    paths=${hops/1/${gateways[1]}@one}
    paths=${paths/#0/${gateways[0]}@$ETH0}
    if [[ $hops == withdraw ]]; then
        [[ -z ${offered[$name $prefix]:-} ]] || tell "$name" "delete $prefix"
        unset "offered[$name $prefix]"
    else
        tell "$name" "add $prefix $hops $([[ $hops == - ]] && echo "$BLACKHOLE" || echo 0) 1 $metric"
        paths=${paths/@one/@$ETH1}
        offered[$name $prefix]="$metric ${paths/#-/blackhole}"
    fi
}

# The kernel refuses many of these, which is as good a step as any.
change_the_kernel() {
    local verb words metric=$((RANDOM % 2 + 5)) # not in the pipeline, whose shell has another seed
    pick_prefix
    pick verb add add append replace delete delete
    pick words "via ${gateways[0]} dev eth0" "via ${gateways[1]} dev eth1" "dev eth0" blackhole "" \
        "nexthop via ${gateways[0]} dev eth0 nexthop via ${gateways[1]} dev eth1"
    [[ $words != blackhole ]] || prefix="blackhole $prefix" words=
    [[ -n $words || $verb == delete || $prefix == blackhole* ]] || return 0
    echo "route $verb $prefix metric $metric $words" | tee -a steps.log | ip -batch - 2>/dev/null || true
}

change_a_link() {
    local link=$((RANDOM % 2)) change
    pick change "ip link set eth$link "{down,up,up,up} "on peer ip link set eth$link "{down,up,up,up} \
        "ip address "{delete,add,add,add}" 10.0.$((link + 1)).1/24 dev eth$link"
    echo "$change" >>steps.log
    $change 2>/dev/null || true
}

kill_a_process() {
    local name key
    pick name b c
    echo "kill $name" >>steps.log
    if [[ $ARCH == sanitize ]]; then
        kill -KILL "${RUN[$name]}"
    else
        kill -KILL "$(processes_of "$name" | tail -1)"
    fi
    wait_until has_ended "${RUN[$name]}"
    rm "$name".{in,out}
    for key in "${!offered[@]}"; do
        [[ $key != "$name "* ]] || unset "offered[$key]"
    done
    start_process "$name"
}

all_agree() {
    local key name family
    {
        ip -oneline link | sed 's/^/link /'
        ip -4 -oneline address | sed 's/^/address /'
        for key in "${!offered[@]}"; do
            echo "offer $key ${offered[$key]}"
        done
        for family in 4 6; do
            ip -$family -oneline route | sed 's/^/kernel /'
            for name in a b c; do
                act_as $name $family
                tell $name "list table"
                sed "s/^/table $name /" table
            done
        done
    } >state
    awk -f "$ROOT/tests/programs/rtm-run/agreement.awk" state
}

test_native_every_table_and_the_kernel_agree_at_each_quiet_point() {
    local -A offered
    local channel=() round step name prefix family gateways seed=${SEED:-${SOAK:+$EPOCHSECONDS}}
    prepare
    echo "seed ${seed:=1}" >seed.log
    RANDOM=$seed
    if [[ $ARCH == sanitize ]]; then
        launch a --import
        start_process a
        channel=("RTM_RUN_CHANNEL=$(echo /tmp/rtm-run.*)")
    else
        launch a --all --import
        start_process a
    fi
    start_process b
    start_process c
    for ((round = 0; round < ${SOAK:+30}0 + 20; round++)); do
        # Now and then rtm-run learns of a whole round at once, or loses its events.
        ((RANDOM % 4 > 0)) || kill -STOP "${RUN[a]}"
        ((round % 16 != 8)) || { kill -STOP "${RUN[a]}" && lose_events; }
        for _ in {1..12}; do
            pick step change_a_route{,,} change_the_kernel{,,} change_a_link
            $step
        done
        kill -CONT "${RUN[a]}"
        ((round % 7 != 3)) || kill_a_process
        echo "quiet point $round" >>steps.log
        wait_until all_agree
    done
}
