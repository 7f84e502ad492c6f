# shellcheck shell=bash
# Named settings and blocks, as rtmhost's --check shows them.

# Checks the lines on standard input, and prints the settings that result.
check() {
    configure
    wine "$BUILD/$ARCH/rtmhost.exe" --protocol "8=$BUILD/$ARCH/rip.dll" --config router.conf --check >checked || return
    tr -d '\r' <checked | sed -e 1d -e 's/^ *//'
}

test_every_setting_is_read_and_shown_without_its_secret() {
    start_platform
    check >shown <<'END'
Update 10S
timeout 1m
garbage 1h
trigger 500ms
announce imported rip
log errors
multipath
graceful-restart
mode off
password "open # sesame"
interface eth0
    mode listen
    cost 15
    max-routes 500
    key 9 hmac-sha-1 sesame
    key 0 md5 "sixteen sesames."
    key 255 HMAC-SHA-256 sesame
    filter out permit 10.0.0.0/8 ge 16
    filter in deny default
    filter in permit any le 24
interface eth1
    authentication none
END
    not grep sesame shown
    sed -E 's/^(password|key . md5|key . hmac-sha-1|key 255 hmac-sha-256) .*/\1/' shown | must_equal - 'update 10s' 'timeout 60s' \
        'garbage 3600s' 'trigger 500ms' 'announce rip imported' 'log errors' 'multipath 8' 'graceful-restart 5s' \
        'mode off' password 'interface eth0' 'mode listen' 'cost 15' 'max-routes 500' 'key 9 hmac-sha-1' \
        'key 0 md5' 'key 255 hmac-sha-256' \
        'filter in deny 0.0.0.0/0' 'filter in permit 0.0.0.0/0 le 24' 'filter out permit 10.0.0.0/8 ge 16 le 32' \
        'interface eth1' 'authentication none'
}

test_blocks_without_records_mean_what_they_always_have() {
    start_platform
    check >shown <<'END'
dwords 10000 60000 40000 250 9 3 3 2
bytes 73 65 73 61 6d 65
interface eth0
    dwords 1
interface eth1
    dwords 2 5
    bytes 73 65 73 61 6d 65 73 65 73 61 6d 65 73 65 73 61
END
    sed 's/^password .*/password/' shown | must_equal - 'update 10s' 'timeout 60s' 'garbage 40s' 'trigger 250ms' \
        'announce rip other' 'log routes' 'mode off' 'cost 2' password 'interface eth0' 'mode active' \
        'interface eth1' 'mode listen' 'cost 5' password
    not grep -E 'sesame|73' shown
}

test_a_bad_setting_is_refused_with_its_line_and_without_its_secret() {
    local each number=1 expected=()
    # An interface for each, since a block reports only its first fault. The last line is the bad one.
    local faults=(
        'cost 16=from 1 to 15' 'cost 0=from 1 to 15' 'cost 4294967297=from 1 to 15' 'cost 1;cost 2=given twice'
        'mode passive=mode listen' 'update 10s=for the whole protocol' 'pasword sesame=no such setting'
        'password open sesame=with quotes' 'password ""=1 to 16 bytes' 'password sesame-sesame-ses=1 to 16 bytes'
        'key 1 md5 sesame-sesame-ses=1 to 16 bytes' 'key 1 hmac-sha-256 sesame-sesame-sesame-sesame-sesam=1 to 32'
        'key 256 md5 sesame=0 to 255' 'key 1 sesame md5=key ID md5' 'key 1 md5 a;key 1 md5 b=the same id'
        "$(printf 'key %s md5 a;' {1..5})=at most 4" 'password sesame;key 1 md5 a=not both'
        'key 1 md5 a;authentication none=cannot go with' 'authentication md5=authentication none'
        'filter in permit 10.0.0.1/8=beyond its length' 'filter in permit 010.0.0.0/8=such as'
        'filter in permit 10.0.0.0/8 le 7=in order' 'filter in permit any ge 288=in order'
        'filter in permit any le=expected' "$(printf 'filter in deny any;%.0s' {1..257})=at most 256"
        'max-routes 0=from 1 to' 'max-routes 100,000=plain digits' 'key 1 hmac-sha-1 sesame-sesame-sesame-=1 to 20'
        'dwords 4=the mode must be' 'dwords 1 1 0 0 0 0 9=unknown kind'
    )
    start_platform
    for each in "${faults[@]}"; do
        echo "interface eth$number"
        tr ';' '\n' <<<"${each%=*}" | sed /^$/d
        number=$((number + 1))
    done >lines
    must_fail check <lines
    not grep sesame failure
    mapfile -t expected < <(awk '$1 == "interface" && NR > 2 { print NR - 1 } END { print NR }' router.conf)
    for number in "${!faults[@]}"; do
        grep "router.conf:${expected[number]}: .*${faults[number]##*=}" failure >/dev/null || die "${faults[number]}: $(<failure)"
    done

    for each in 'update 30=its unit' 'update 49ms=50ms to 24h' 'timeout 4294967295h=50ms to 24h' 'multipath 9=1 to 8' \
        'announce kernel=imported' 'graceful-restart 90s=half the timeout'; do
        must_fail check <<<"${each%=*}"
        grep "router.conf:2: .*${each#*=}" failure
    done
}

test_there_is_no_ripng() {
    start_platform
    must_fail timeout 60 wine "$BUILD/$ARCH/rtmhost.exe" --protocol6 "8=$BUILD/$ARCH/rip.dll"
    must_contain failure 'it does not route IPv6'
}

test_a_reload_with_a_bad_setting_changes_nothing() {
    make_network
    launch_router <<<"$QUIET_WORDS"$'\nmode off\ninterface eth1\nmode active\npassword sesame'
    hears west 'password sesame type 2'
    must_fail reload <<<"$QUIET_WORDS"$'\ninterface eth1\ncost 99'
    must_contain failure 'router.conf:8: '
    respond west "$(entry 10.8.0.0/16 1)"
    respond west "$(password sesame; entry 10.9.0.0/16 1)"
    await_gateways '10.9.0.0/16 10.0.1.2'
    must_equal east.log listening
}
