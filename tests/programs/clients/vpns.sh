# shellcheck shell=bash
# Sourced inside a namespace, by the tests and the benchmark: three VPNs, each with a Linux server.
#
# serve_VPN starts the server on the node "gateway", at 192.0.2.1, port 4000. Inside the tunnel it is
# 10.7.0.1 and fd00:7::1. It asks for all traffic, and names itself as the DNS server.
#
# dial_VPN BUILD starts the client, as "client". BUILD is "windows", which the words of LAUNCHER
# start, or "linux".

readonly NATIVE=$BUILD/clients/native SCRIPT=$ROOT/tools/openconnect/vpnc-script-wine.js
LAUNCHER=("$BUILD/native/rtm-run" --allow tunnel)

# Usage: dial BUILD PROGRAM ARGUMENT...
dial() {
    if [[ $1 == windows ]]; then
        start client "${LAUNCHER[@]}" "$BUILD/clients/x86_64/$2.exe" "${@:3}"
    else
        start client "$NATIVE/$2" "${@:3}"
    fi
}

# Usage: serve PROGRAM ARGUMENT...
serve() {
    start server nsenter --net=/run/netns/gateway -- "$NATIVE/$1" "${@:2}"
    wait_until gateway_listens 4000
}

gateway_listens() {
    [[ -n $(on gateway ss -Hltun "sport = $1") ]]
}

is_reachable() {
    ping -c1 -W1 "$1"
}

# Makes NAME.crt for the address 192.0.2.1, and its key NAME.key.
make_certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj "/CN=$1" \
        -addext subjectAltName=IP:192.0.2.1 -keyout "$1.key" -out "$1.crt" 2>>openssl.log
}

fingerprint() {
    openssl x509 -noout -fingerprint -sha256 -in "$1.crt" | cut -d= -f2
}

windows_path() {
    printf '%s\n' "Z:${1//\//\\}"
}

# Usage: write_script FILE LINE...
write_script() {
    printf '%s\n' '#!/bin/sh -e' "${@:2}" >"$1"
    chmod +x "$1"
}

# ---- OpenVPN, in the MODE tun or tap

serve_openvpn() {
    make_certificate client
    make_certificate server
    serve openvpn --dev "$MODE" --disable-dco --local 192.0.2.1 --port 4000 --topology subnet \
        --server 10.7.0.0 255.255.255.0 --server-ipv6 fd00:7::/64 --keepalive 1 5 --verb 3 \
        --dh none --cert server.crt --key server.key --peer-fingerprint "$(fingerprint client)" \
        --push 'redirect-gateway def1 ipv6' --push 'dhcp-option DNS 10.7.0.1'
}

dial_openvpn() {
    dial "$1" openvpn --dev "$MODE" --disable-dco --client --nobind --remote 192.0.2.1 4000 --route-delay 0 --verb 3 \
        --cert client.crt --key client.key --peer-fingerprint "$(fingerprint server)"
}

# ---- tinc. It pushes nothing: each side has a script.

# Usage: configure_tinc NAME SETTING... It makes the folder NAME, and adds NAME to the folder "hosts".
configure_tinc() {
    mkdir -p "$1" hosts
    ln -s ../hosts "$1/hosts"
    printf '%s\n' "Name = $1" 'AddressFamily = ipv4' 'PingInterval = 5' 'MaxTimeout = 1' "${@:2}" >"$1/tinc.conf"
    (umask 077 && openssl genrsa -traditional -out "$1/rsa_key.priv" 2048)
    openssl rsa -in "$1/rsa_key.priv" -RSAPublicKey_out -out "hosts/$1" 2>>openssl.log
}

# shellcheck disable=SC2016 # the scripts expand it
serve_tinc() {
    configure_tinc server 'BindToAddress = 192.0.2.1 4000'
    configure_tinc client 'ConnectTo = server'
    printf '%s\n' 'Address = 192.0.2.1' 'Port = 4000' 'Subnet = '{0.0.0.0/0,::/0} >>hosts/server
    printf '%s\n' 'Subnet = '{10.7.0.2,fd00:7::2} >>hosts/client
    write_script server/tinc-up 'ip link set $INTERFACE up' 'ip address add '{10.7.0.1/24,fd00:7::1/64}' dev $INTERFACE'
    write_script client/tinc-up 'ip link set $INTERFACE up' 'ip address add 10.7.0.2/24 dev $INTERFACE'
    # Unlike the others, this client adds real default routes, which must win by their metric.
    printf '%s\r\n' 'route add 192.0.2.1 10.0.1.2' \
        'netsh interface ipv4 set address "%INTERFACE%" static 10.7.0.2 255.255.255.0' \
        'netsh interface ipv6 add address "%INTERFACE%" fd00:7::2/64' \
        'netsh interface ipv4 set dnsservers "%INTERFACE%" static 10.7.0.1' \
        'netsh interface '{ipv4,ipv6}' set interface "%INTERFACE%" metric=1' \
        'netsh interface ipv4 add route 0.0.0.0/0 "%INTERFACE%" 10.7.0.1 metric=0 store=active' \
        'netsh interface ipv6 add route ::/0 "%INTERFACE%" fd00:7::1 metric=0 store=active' >client/tinc-up.bat
    serve tincd --config="$PWD/server" --no-detach --pidfile="$PWD/server.pid" --debug=1
}

dial_tinc() {
    local folder=$PWD/client
    [[ $1 != windows ]] || folder=$(windows_path "$folder")
    dial "$1" tincd --config="$folder" --no-detach --pidfile=client.pid --debug=1
}

# ---- OpenConnect

# Its arguments are more lines for ocserv's configuration.
serve_openconnect() {
    make_certificate server
    echo "alice:*:$(openssl passwd -5 secret)" >passwords
    printf '%s\n' "auth = \"plain[passwd=$PWD/passwords]\"" 'listen-host = 192.0.2.1' {tcp,udp}'-port = 4000' \
        "server-cert = $PWD/server.crt" "server-key = $PWD/server.key" 'socket-file = /run/ocserv' 'device = vpn' \
        'ipv4-network = 10.7.0.0/24' 'ipv6-network = fd00:7::/64' 'dns = 10.7.0.1' 'dpd = 3' 'max-ban-score = 0' \
        "$@" >ocserv.conf
    serve ocserv --foreground --config ocserv.conf --debug 1
}

# Further arguments are for the client. It takes a TAP adapter if it finds one, so it is given a name
# that none has. With OpenSSL 3.5 its default DTLS handshake has no session id, and ocserv ignores it.
# shellcheck disable=SC2016 # the script expands them
dial_openconnect() {
    local script
    script=$(windows_path "$SCRIPT") # cscript.exe takes a path that begins with a slash for an option
    if [[ $1 == linux ]]; then
        script=$PWD/script
        write_script script '[ $reason = connect ] || exit 0' 'ip link set $TUNDEV up mtu $INTERNAL_IP4_MTU' \
            'ip address add $INTERNAL_IP4_ADDRESS/24 dev $TUNDEV'
    fi
    dial "$1" openconnect --interface Office --script "$script" --cafile server.crt --user alice \
        --form-entry main:password=secret --non-inter --dtls-ciphers OC-DTLS1_2-AES256-GCM "${@:2}" 192.0.2.1:4000
}
