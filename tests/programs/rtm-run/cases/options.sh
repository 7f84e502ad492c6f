# shellcheck shell=bash
# shellcheck disable=SC2016 # a dollar in single quotes is for rtm-run to leave alone
# The command line, WINE, and what is printed of both.

# refused TEXT WORD... holds that the command line is a mistake, and that the reason has TEXT in it.
refused() {
    WINE="touch" must_exit 2 "$RTM_RUN" "${@:2}"
    must_contain failure "$1"
}

accepted() {
    WINE="echo" "$RTM_RUN" "$@" ./it.exe >output
    must_equal output ./it.exe
}

test_native_options_that_make_no_sense_are_refused_and_abbreviations_work() {
    local word
    start_platform
    for word in --all --import --keep --flush --source; do
        "$RTM_RUN" --help | grep -- "^  $word "
    done
    for word in "" -1 1.5 4294967296; do
        refused "--keep takes a number" --keep "$word" it.exe
    done
    for word in "" 10.0.1 10.0.1.1/32 0.0.0.0 :: 224.0.0.9 239.1.1.1 255.255.255.255 ff02::9 fe80::1%eth0; do
        refused "--source takes a unicast" --source "$word" it.exe
    done
    refused "second for IPv4" --source 10.0.1.1 --source ::1 --source 10.0.1.2 it.exe
    refused "second for IPv6" --source ::1 --source fd00::1 it.exe
    for word in --all --import --keep=0 --dry-run it.exe; do
        refused "cannot be given with '${word%=*}'" --flush "$word"
    done
    refused "no program" --import --keep 5
    refused "'--keep' requires an argument" --keep
    refused "'--all' takes no argument" --all=yes
    refused "unrecognized option '-xh'" --import -xh it.exe

    accepted --source 127.0.0.1 --source ::1 --keep 0 --import
    accepted --t 7 --m 5 --g 1 --d
    "$RTM_RUN" --h | grep ^Usage:
    "$RTM_RUN" -h | grep ^Usage:
    "$RTM_RUN" --v | grep ^rtm-run
}

# Gives the test empty folders in the places of iproute2's, which need not exist.
cover_iproute2() {
    local parent
    for parent in /etc /usr/share /usr/lib; do
        mkdir -p "/tmp/layer$parent/iproute2"
        mount -n -t overlay -o "lowerdir=/tmp/layer$parent:$parent" overlay "$parent"
        mount -n -t tmpfs tmpfs "$parent/iproute2"
        mkdir "$parent/iproute2/rt_tables.d"
    done
}

names_table() {
    launch "$1" --table "$1"
    tell "$1" "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    TABLE=$2 await_routes "blackhole 10.1.0.0/16"
    finish "$1"
}

test_native_a_name_from_rt_tables_chooses_the_kernels_table() {
    local name
    start_platform
    cover_iproute2
    names_table default 253
    accepted --table local
    refused "no table is named 'vpn'" --table vpn it.exe

    echo "7 packaged" >/usr/share/iproute2/rt_tables
    echo "8 older" >/usr/lib/iproute2/rt_tables.d/older.conf
    echo "9 hidden" >/usr/share/iproute2/rt_tables.d/site.conf
    accepted --table packaged
    accepted --table older
    accepted --table hidden

    printf '\xef\xbb\xbf0x1F4\tvpn\r\n#3 unused\r\n\r\n  12 twice # note\r\n0 unspec\r\n1x odd\r\n' >/etc/iproute2/rt_tables
    printf '13 twice\n500 vpn\n4000000000 last' >/etc/iproute2/rt_tables.d/site.conf
    echo "14 saved" >/etc/iproute2/rt_tables.d/site.conf.bak
    names_table vpn 500
    names_table last 4000000000
    for name in packaged hidden unused note saved VPN; do
        refused "no table is named '$name'" --table $name it.exe
    done
    refused "names both table 12 and, in /etc/iproute2/rt_tables.d/site.conf, table 13" --table twice it.exe
    refused "the number '0'" --table unspec it.exe
    refused "the number '1x'" --table odd it.exe
}

test_native_control_characters_are_printed_as_escapes_and_other_text_as_it_is() {
    local raw=$'\e[2J\n\t\x7f\x9b\xc2\x9b\xc0\x9b\xed\xa0\x80é€𝄞\xe2\x82'
    local shown='\x1b[2J\x0a\x09\x7f\x9b\xc2\x9b\xc0\x9b\xed\xa0\x80é€𝄞\xe2\x82'
    local option
    for option in -- - --table= --metric= --source=; do
        refused "$shown" "$option$raw" it.exe
    done
    # A line that is too long is cut between two escapes.
    refused "'--\x1b" "--$(printf '\e%.0s' {1..5000})"
    grep -Ex "rtm-run: unrecognized option '--(\\\\x1b)+" failure

    start_platform
    WINE="./$raw" must_exit 127 "$RTM_RUN" it.exe
    must_contain failure "$shown"
    ip link add $'e\e[2J' type veth
    launch a
    tell a "as 4 14" "hop 0 10.7.7.7 $(</sys/class/net/$'e\e[2J'/ifindex)" "add 10.1.0.0/16 0"
    await_line a.log 'dev e\x1b[2J'
    finish a
}

test_wine_is_split_into_words_unless_it_names_a_file() {
    local wine
    start_wine
    WINE="printf '<%s>' \"a  b\" c\\ d" "$RTM_RUN" ./it.exe 'e  $f' >output
    [[ $(<output) == '<a  b><c d><./it.exe><e  $f>' ]]

    mkdir bin
    printf '#!/bin/sh\necho whole "$@"\n' >"bin/it's (my) wine"
    chmod +x bin/*
    for wine in {bin/,}"it's (my) wine"; do
        PATH=$PATH:$PWD/bin WINE=$wine "$RTM_RUN" ./it.exe >output
        must_equal output "whole ./it.exe"
    done
    chmod -x bin/*
    WINE="bin/it's (my) wine" must_exit 127 "$RTM_RUN" ./it.exe
    must_contain failure "Permission denied"

    for wine in 'echo $(touch ran)' 'echo `touch ran`' 'echo; touch ran' "echo 'open" ' '; do
        WINE=$wine launch bad
        must_end_with bad 127
        must_contain bad.log "WINE must be a file, or words"
        rm bad.{in,out}
    done
    [[ ! -e ran ]]

    WINE="env -u DISPLAY wine" launch a
    tell a "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    await_routes "blackhole 10.1.0.0/16"
    finish a
}
