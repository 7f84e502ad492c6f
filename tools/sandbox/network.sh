# shellcheck shell=bash
# Sourced after isolation.sh: the network inside a private namespace.
#
# A node is a network namespace with a name, and "." is the script's own. A cable is a veth pair.

# Runs a command on NODE.
on() {
    if [[ $1 == . ]]; then
        "${@:2}"
    else
        nsenter --net="/run/netns/$1" -- "${@:2}"
    fi
}

# Every node forwards, whatever way the answer takes, and lets any process bind any port.
furnish_node() {
    on "$1" sh -ec 'ip link set lo up; cd /proc/sys/net
        echo 1 >ipv4/ip_forward
        echo 0 >ipv4/ip_unprivileged_port_start
        echo 0 >ipv4/conf/all/rp_filter
        echo 0 >ipv4/conf/default/rp_filter
        [ ! -d ipv6 ] || { echo 1 >ipv6/conf/all/forwarding; echo 0 >ipv6/conf/default/accept_dad; }'
}

# Makes NODE, unless it is there.
add_node() {
    [[ $1 != . && ! -e /run/netns/$1 ]] || return 0
    ip netns add "$1"
    furnish_node "$1"
}

link_is_up() {
    [[ $(on "$1" ip -oneline link show dev "$2") == *'state UP'* ]]
}

# bring_up NODE LINK ADDRESSES. A link with only IPv4 addresses gets no link-local one either.
bring_up() {
    local address
    {
        [[ $3 == - || $3 == *:* ]] || echo "link set dev $2 addrgenmode none"
        for address in ${3//[,-]/ }; do
            echo "address add $address dev $2"
        done
        echo "link set dev $2 up"
    } | on "$1" ip -batch -
}

# connect NODE LINK ADDRESSES NODE LINK ADDRESSES joins two nodes with a cable, and makes them if
# they are new. ADDRESSES are ADDRESS/LENGTH with commas between, or "-" for none. INDEX chooses the
# first link's index, which is also the end of its hardware address.
#
# The two ends get different indexes: otherwise Linux takes up to a second to report their carrier.
connect() {
    local index=${INDEX:-$((100 + ++CABLES))} hardware
    printf -v hardware 02:00:00:00:00:%02x "$index"
    add_node "$1"
    add_node "$4"
    ip link add name "$2" index "$index" address "$hardware" netns "${1/#./1}" type veth \
        peer name "$5" index $((1000 + index)) netns "${4/#./1}"
    bring_up "$1" "$2" "$3"
    bring_up "$4" "$5" "$6"
    wait_until link_is_up "$1" "$2"
    wait_until link_is_up "$4" "$5"
}
CABLES=0

# add_link NAME INDEX NODE [ADDRESSES] joins this machine to NODE. Each of the addresses ends in 1.
# The far end has the same name, and the same addresses ending in 2.
add_link() {
    local addresses=${4:--}
    INDEX=$2 connect . "$1" "$addresses" "$3" "$1" "${addresses//1\//2/}"
}

# add_sites NODE ADDRESS... has NODE answer for addresses that are on no link.
add_sites() {
    printf 'address add %s dev lo\n' "${@:2}" | on "$1" ip -batch -
}
