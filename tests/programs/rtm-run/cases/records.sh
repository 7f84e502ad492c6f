# shellcheck shell=bash
# The records that runs leave in the kernel outlast an upgrade. These are as release 0.3.0 wrote them.

# The hash of the table 254 and the Wine prefix /tmp/stored.
readonly STORED_KEY=252.27.93.255

store_kept_routes() {
    prepare
    mkdir -p /tmp/stored/drive_c/windows
    ip route add throw $STORED_KEY table 7500909 proto 163 metric 50003
    ip route add blackhole 10.1.0.0/16 proto 163 metric 50003
    ip route add 2001:db8::/48 via fd00:1::2 proto 163 metric 50003
}

store_settings() {
    ip link set eth0 mtu 1400
    ip route add throw "0.0.0.$ETH0" table 7500910 proto 165 metric $((1 << 24 | 1450))
    echo 1 >/proc/sys/net/ipv4/conf/eth1/forwarding
    ip route add throw "0.0.0.$ETH1" table 7500910 proto 165 metric $((2 << 24))
    echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
    ip route add throw 0.0.0.0/32 table 7500910 proto 165 metric $((3 << 24))
    echo 0 >/proc/sys/net/ipv4/conf/all/accept_redirects
    ip route add throw 0.0.0.0/32 table 7500910 proto 165 metric $((4 << 24 | 1))
}

settings_are_restored() {
    ip link show eth0 | must_contain - "mtu 1450"
    cat /proc/sys/net/{ipv4/conf/eth1/forwarding,ipv6/conf/all/forwarding,ipv4/conf/all/accept_redirects} |
        must_equal - 0 0 1
}

test_native_stored_records_have_routes_adopted_and_settings_restored() {
    store_kept_routes
    store_settings
    WINE=true WINEPREFIX=/tmp/stored "$RTM_RUN" --keep 600 --metric 9 nothing 2>run.log
    must_contain run.log "adopted 2 kept routes"
    PROTOCOL=163 routes_are "blackhole 10.1.0.0/16 metric 9" "2001:db8::/48 via fd00:1::2 dev eth0 metric 9"
    kernel_routes -4 table 7500909 | must_equal - "throw $STORED_KEY proto 163 metric 9"
    settings_are_restored
}

test_native_routes_kept_at_the_old_default_metric_move_to_the_new_one_without_a_gap() {
    store_kept_routes
    ip route add 192.0.2.0/24 via 10.0.1.2 proto 163 metric 50003
    ip route add 10.2.0.0/16 via 10.0.1.2 proto 163 metric 5 # was a row
    ln -s /proc/$BASHPID/ns/net /run/netns/router
    start_pinging router 192.0.2.1
    record_events
    WINE=true WINEPREFIX=/tmp/stored "$RTM_RUN" --keep 600 nothing
    PROTOCOL=163 routes_are "10.2.0.0/16 via 10.0.1.2 dev eth0 metric 5" \
        {"blackhole 10.1.0.0/16","192.0.2.0/24 via 10.0.1.2 dev eth0","2001:db8::/48 via fd00:1::2 dev eth0"}" metric 4278190083"
    kernel_routes -4 table 7500909 | must_equal - "throw $STORED_KEY proto 163 metric 4278190083"
    await_more_pings
    stop_pinging
    wait_until mark_events
    sed -nE 's/^(Deleted )?(192\.0\.2\.0|2001:db8::).* metric ([0-9]+).*/\1\3/p' events.log | must_equal - 4278190083 4278190083 "Deleted 50003" "Deleted 50003"
}

test_native_stored_records_are_flushed() {
    store_kept_routes
    store_settings
    WINEPREFIX=/tmp/stored "$RTM_RUN" --flush 2>flush.log
    must_contain flush.log "removed 2 routes"
    settings_are_restored
    has_no_trace_of_a_run
}

test_native_a_stored_record_without_a_key_keeps_nothing() {
    store_kept_routes
    ip route add throw 0.0.0.0/32 table 7500909 proto 161 metric 161
    ip route add blackhole 10.2.0.0/16 proto 161 metric 50001
    WINE=true "$RTM_RUN" nothing
    PROTOCOL=161 TABLE=all routes_are
    PROTOCOL=163 routes_are "blackhole 10.1.0.0/16 metric 50003" "2001:db8::/48 via fd00:1::2 dev eth0 metric 50003"
}
