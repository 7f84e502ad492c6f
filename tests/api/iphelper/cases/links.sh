# shellcheck shell=bash
# The list of links and addresses is Linux's, with rtm-run and without it.

links_by_ip() {
    ip -oneline link | awk -F'[:@] *' '{ print "adapter", $1, $2; print "alias", $1, $2; print "row", $1, $2 }'
    ip -oneline address | awk -F':? +|/' '{ print "own", $1, $4; print "unicast", $1, $4 }
        $1 != 1 && $3 == "inet" { print "info", $1, $4 }'
}

lists_as_ip_does() {
    order "$1" links
    diff <({ echo 0 && links_by_ip; } | sort) <(tr ';' '\n' <<<"$REPLY" | sort)
}

test_every_listing_agrees_with_ip_while_links_are_made_renamed_and_deleted() {
    local step link other
    prepare_ip_helper
    echo 1 >/proc/sys/net/ipv6/conf/default/addr_gen_mode # so no address comes in the kernel's own time
    launch_beside alone
    RANDOM=${SEED:-21}
    for step in {1..60}; do
        ((step != 31)) || launch served
        link=tap$((RANDOM % 3)) other=tap$((RANDOM % 3))
        if [[ ! -e /sys/class/net/$link ]]; then
            ip link add "$link" up type veth peer name "end$step"
        elif [[ ! -e /sys/class/net/$other ]]; then
            printf 'link set %s\n' "$link down" "$link name $other" "$other up" | ip -batch -
        else
            case $((RANDOM % 5)) in
            0) ip link delete "$link" ;;
            1) ip address flush dev "$link" ;;
            2) ip address add "fd00:7:$step::1/64" dev "$link" nodad ;;
            *) ip address add "10.7.$step.1/24" dev "$link" ;;
            esac
        fi
        lists_as_ip_does "$( ((step < 31)) && echo alone || echo served)" || die "step $step"
    done
}

test_a_neighbour_is_resolved_in_both_families() {
    prepare_ip_helper
    launch a
    answers a "resolve $ETH0 10.0.1.2" 0 6
    answers a "resolve $ETH0 fd00:1::2" 0 6
}

test_without_rtm_run_the_gateway_is_found_at_the_end_of_a_large_ipv6_table() {
    prepare_ip_helper
    printf 'route add 2001:db8:%s::/48 dev eth1\n' {1..2000} | ip -batch -
    ip route add default via fd00:1::2
    launch_beside a
    answers a "adapter $ETH0" 0 'metrics 0 0' 'gateway fd00:1::2'
    ip -6 route delete default
    answers a "adapter $ETH0" 0 'metrics 0 0'
}
