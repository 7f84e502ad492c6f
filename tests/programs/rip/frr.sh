# shellcheck shell=bash
# FRR as the neighbour west, with the key 1, "sesame". It announces its addresses.

# A newer FRR's ripd reads no file, and gets its configuration through mgmtd.
has_mgmtd() {
    [[ -x $BUILD/native/frr/root/usr/lib/frr/mgmtd || -L $BUILD/native/frr/ripd && -x /usr/lib/frr/mgmtd ]]
}

# FRR insists on its group, and on folders of its own. The test's namespace alone gets them.
start_zebra() {
    printf '%s\n' root:x:0: frrvty:x:0:root >/tmp/group
    mount -n --bind /tmp/group /etc/group
    cover_folder /var/tmp
    mkdir /run/frr
    if has_mgmtd; then
        cover_folder /var/lib
        mkdir -p /var/lib/frr
        # vtysh lets root in by the package's file for PAM.
        [[ -e /etc/pam.d/frr ]] || mount -n --bind "$BUILD/native/frr/root/etc/pam.d" /etc/pam.d
        frr_daemon mgmtd
        wait_until test -S /run/frr/mgmtd.vty
    fi
    frr_daemon zebra -f /dev/null
    wait_until test -S /run/frr/zserv.api
}

# frr_daemon NAME [OPTION...]
frr_daemon() {
    nsenter --net=/run/netns/west "$BUILD/native/frr/$1" -u root -g root -P 0 --log stdout "${@:2}" &>>"$1.log" &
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
    if has_mgmtd; then
        rm -f /run/frr/ripd.vty
        frr_daemon ripd
        RIPD=$!
        wait_until test -S /run/frr/ripd.vty
        "$BUILD/native/frr/vtysh" -f /tmp/ripd.conf &>>vtysh.log
    else
        frr_daemon ripd -f /tmp/ripd.conf
        RIPD=$!
    fi
}

kill_ripd() {
    kill -KILL "$RIPD"
    wait "$RIPD" || true
}
