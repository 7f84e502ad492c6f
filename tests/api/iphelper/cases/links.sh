# shellcheck shell=bash
# The list of links and addresses is Linux's, with rtm-run and without it.

# links_by_ip INDEX prints what the verb "links" must say, if it is asked for that link and the taps.
links_by_ip() {
    { ip -oneline link && ip -oneline address; } | awk -F':? +|[@/]' -v asked="$1" '
        function each(calls, rest,  i, call) { for (i = split(calls, call, " "); i; i--) print call[i], $1 rest }
        / mtu / {
            count++
            each("GetAdaptersAddresses GetIfTable GetIfTable2 GetIfTable2Ex AllocateAndGetIfTableFromStack", " " $2)
            if ($1 != 1) { each("GetAdaptersInfo", " " $2); each("GetInterfaceInfo") }
            if ($2 ~ /^tap/) each("ConvertInterfaceAliasToLuid", " " $2)
            if ($1 != asked) next
            each("GetIfEntry GetIfEntry2 GetIfEntry2Ex ConvertInterfaceLuidToAlias", " " $2)
            each("GetPerAdapterInfo GetAdapterIndex if_indextoname if_nametoindex")
            each("ConvertInterfaceIndexToLuid ConvertInterfaceGuidToLuid ConvertInterfaceLuidToIndex")
            each("ConvertInterfaceNameToLuidA ConvertInterfaceNameToLuidW ConvertInterfaceLuidToGuid")
            each("ConvertInterfaceLuidToNameA ConvertInterfaceLuidToNameW")
        }
        $3 ~ /^inet/ { each("GetAdaptersAddresses GetUnicastIpAddressTable", " " $4) }
        $3 == "inet" { each("GetIpAddrTable" ($1 != 1 ? " GetAdaptersInfo" : ""), " " $4) }
        END { print "GetNumberOfInterfaces", count; print 0 }'
}

# lists_as_ip_does PUPPET INDEX
lists_as_ip_does() {
    order "$1" "links $2 tap0 tap1 tap2"
    diff <(links_by_ip "$2" | sort) <(sort <<<"${REPLY//;/$'\n'}")
}

test_every_listing_agrees_with_ip_while_links_are_made_renamed_and_deleted() {
    local step link other index puppet=alone
    prepare_ip_helper
    echo 1 >/proc/sys/net/ipv6/conf/default/addr_gen_mode # so no address comes in the kernel's own time
    launch_beside alone
    RANDOM=${SEED:-21}
    for step in {1..60}; do
        ((step != 31)) || { puppet=served && launch served; }
        link=tap$((RANDOM % 3)) other=tap$((RANDOM % 3))
        [[ ! -e /sys/class/net/$link ]] || index=$(<"/sys/class/net/$link/ifindex")
        if [[ ! -e /sys/class/net/$link ]]; then
            ip link add "$link" up type veth peer name "end$step"
            index=$(<"/sys/class/net/$link/ifindex")
        elif [[ ! -e /sys/class/net/$other ]]; then
            printf 'link set %s\n' "$link down" "$link name $other" "$other up" | ip -batch -
        else
            case $((RANDOM % 5)) in
            0) ip link delete "$link" ;;
            1) ip address flush dev "$link" ;;
            2) ip address add "fd00:7:$step::1/64" dev "$link" ;; # with nodad, its event would come later
            *) ip address add "10.7.$step.1/24" dev "$link" ;;
            esac
        fi
        lists_as_ip_does $puppet "$index" || die "step $step"
    done
}

test_a_neighbour_is_resolved_in_both_families() {
    prepare_ip_helper
    launch a
    answers a "resolve $ETH0 10.0.1.2" 0 6
    answers a "resolve $ETH0 fd00:1::2" 0 6
    answers a 'send-arp 10.0.2.2' 0 "$(on peer ip -brief link show eth1 | awk '{ print $3 }')"
    answers a 'send-arp 10.0.2.1' 0 "$(</sys/class/net/eth1/address)"
}

test_the_old_calls_give_the_name_servers_of_the_machine() {
    prepare_ip_helper
    # The machine's file may be missing, or a link that leads nowhere from here.
    cp -a /etc etc 2>/dev/null || [[ -f etc/passwd ]] # a user cannot read all of it
    rm -f etc/resolv.conf
    printf 'nameserver %s\n' 10.0.1.53 fd00:1::53 10.0.1.54 >etc/resolv.conf
    mount -n --bind etc /etc
    launch_beside a
    answers a "name-servers $ETH0" 0 {link,machine}' '{'1 10.0.1.53','2 10.0.1.54'}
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

# The first are Wine's, so a Wine that fakes one of them shows here.
test_a_call_for_what_is_not_there_neither_succeeds_nor_ends_the_process() {
    local name
    prepare_ip_helper
    launch_beside a
    for name in {Create,Delete}ProxyArpEntry SetPerTcpConnectionEStats; do
        order a "call $name"
        [[ $REPLY == @(50|87|120) ]] || die "$name gave $REPLY"
    done
    for name in {Create,Set,Delete}IpNetEntry{,2} CreateAnycastIpAddressEntry SetTcpEntry {Disable,Restore}MediaSense \
        {Create,Delete,Lookup}Persistent{Tcp,Udp}PortReservation {Get,Set}{DnsSettings,NetworkInformation} \
        GetOwnerModuleFrom{Tcp,Udp}{,6}Entry {GetPerTcp{,6},SetPerTcp6}ConnectionEStats \
        $(grep -oE '\b_?Pf[A-Z]\w+(@[0-9]+)?' "$ROOT/def/iphlpapi.def" | sort -u); do
        answers a "call $name" 50
    done
    answers a 'call SetIpTTL' ACCESS_DENIED
}
