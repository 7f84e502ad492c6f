# shellcheck shell=bash
# FRR as the neighbour west, with the key 1, "sesame". It announces its addresses.

# FRR insists on its group, and on folders of its own. The test's namespace alone gets them.
start_zebra() {
    printf '%s\n' root:x:0: frrvty:x:0:root >/tmp/group
    mount -n --bind /tmp/group /etc/group
    cover_folder /var/tmp
    mkdir /run/frr
    frr_daemon zebra /dev/null
    wait_until test -S /run/frr/zserv.api
}

# frr_daemon NAME CONFIGURATION
frr_daemon() {
    nsenter --net=/run/netns/west "$BUILD/native/frr/$1" -u root -g root -P 0 --log stdout -f "$2" &>>"$1.log" &
}

# It takes no shorter update time than 5 seconds.
start_ripd() {
    cat >/tmp/ripd.conf <<END
key chain keys
 key 1
  key-string sesame
interface eth1
 ip rip authentication mode ${1:-md5 auth-length rfc}
 ip rip authentication ${2:-key-chain keys}
router rip
 version 2
 timers basic 5 600 600
 network 10.0.1.0/24
 redistribute connected
END
    frr_daemon ripd /tmp/ripd.conf
    RIPD=$!
}

kill_ripd() {
    kill -KILL "$RIPD"
    wait "$RIPD" || true
}
