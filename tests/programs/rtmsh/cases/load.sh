# shellcheck shell=bash
# load: what goes in, and what stays out.

test_what_show_prints_loads_back_with_nothing_lost() {
    cat >table <<'END'
10.0.0.0/8 via 192.0.2.2
10.0.0.0/8 via 192.0.2.1
10.0.0.0/8 via 192.0.2.1 if 1
10.0.0.0/8 via 192.0.2.1 protocol rip
10.0.0.0/8
10.0.0.0/8 via 0.0.0.0
10.0.0.0/8 via fe80::1
10.0.0.0/8 via 192.0.2.1 via 192.0.2.2
10.0.0.0/8 via 192.0.2.1 via 192.0.2.3
10.0.0.0/8 via 192.0.2.1 via 192.0.2.2 if 1 via 0.0.0.0 if 2
10.0.0.0/8 blackhole
10.0.0.0/8 unreachable
10.0.0.0/8 via 192.0.2.1 metric 1
11.0.0.0/8 if 0 metric 0 preference 0
255.255.255.255/32 if 4294967295 metric 4294967295 preference 4294967295
::/0 via 192.0.2.1
::/0 via ::
END
    commands 'load table' 'load table' show
    expect_status 0
    expect_out_file table
    expect_err 'loaded 17 routes' 'table:13: note: added beside' 'loaded 0 routes' \
        'table:1: note: this route is in the table already (17 such lines)'
}

test_a_large_table_with_many_gateways_comes_back_byte_for_byte() {
    awk 'BEGIN {
        for (i = 0; i < 100000; i++) {
            bytes = sprintf("%d.%d.%d", 1 + i / 65536, i / 256 % 256, i % 256)
            print bytes ".0/24 via 10." bytes
        }
        for (i = 1; i < 20000; i++) printf "2001:db8:%x::/48\n", i
    }' >table
    commands 'load table' show
    expect_status 0
    expect_out_file table
}

test_many_routes_that_differ_only_in_metric_are_told_from_repeats() {
    seq -f '10.0.0.0/8 via 192.0.2.1 metric %g' 100000 >table
    tac table >reversed
    commands 'load table' 'load reversed' show
    expect_out_file table
    expect_err 'table:2: note: added beside' 'in the table already (100000 such lines)'
}

test_a_bad_line_is_named_and_nothing_is_loaded() {
    local line cause n=0 script=() causes=()
    while IFS='|' read -r line cause; do
        n=$((n + 1))
        printf '9.0.0.0/8\n%b\n11.0.0.0/8\n' "$line" >"$n"
        script+=("load $n")
        causes+=("$n:2: $cause")
    done <<END
10.1.2.3/8|10.1.2.3/8 has host bits set: its network is 10.0.0.0/8
2001:db8::1/127|2001:db8::1/127 has host bits set
10.0.0.0/33|the prefix length must be a whole number from 0 to 32
::/129|the prefix length must be a whole number from 0 to 128
10.0.0.0/|the prefix length must be
10.0.0.256|bad address '10.0.0.256': a number is over 255
010.0.0.0/8|bad address '010.0.0.0/8': a number has a leading zero
10.0.0/24|bad address '10.0.0/24': expected four numbers
1::2::3|bad address '1::2::3': expected groups of one to four hex digits
::12345|bad address '::12345': expected groups of one to four hex digits
1:2:3:|bad address '1:2:3:': expected groups of one to four hex digits
1:2:3:4:5:6:7|bad address '1:2:3:4:5:6:7': it has fewer than eight groups
1:2:3:4:5:6:7:8:9|bad address '1:2:3:4:5:6:7:8:9': it has more than eight groups
1:2:3:4::5:6:7:8|bad address '1:2:3:4::5:6:7:8': it has eight groups or more besides
::1.2.3.04|bad address '::1.2.3.04': a number has a leading zero
::1.2.3|bad address '::1.2.3': expected four numbers
::/0 via fe80::1%eth0|bad address 'fe80::1%eth0': give the interface as 'if N'
10.0.0.0/255.0.255.0|'255.0.255.0' is not a mask
10.0.0.0 192.0.2.1|'192.0.2.1' is not a mask; if it is a gateway
10.0.0.0/8 255.0.0.0|'255.0.0.0' is a mask, but the prefix has a length already
10.0.0.0/8,192.0.2.1,5|expected via, if, metric, preference or protocol, not '5'
10.0.0.0/8 metric 4294967296|the metric must be
10.0.0.0/8 metric 18446744073709551617|the metric must be
10.0.0.0/8 preference -1|the preference must be
10.0.0.0/8 metric 010|the metric '010' has a leading zero
10.0.0.0/8 metric 1,000|expected via, if, metric, preference or protocol, not '000'
10.0.0.0/8 metric 1 METRIC 1|'METRIC' is given twice
10.0.0.0/8 if 1 if 2|'if' is given twice
10.0.0.0/8 $(echo via\ 192.0.2.{1..9})|a route has at most 8 paths
10.0.0.0/8 via 192.0.2.1 blackhole|a route that drops packets has no 'via'
10.0.0.0/8 via|'via' needs a value
10.0.0.0/8 pref 5|expected via
10.0.0.0/8 table 7|Linux's routes with 'table' have no counterpart
::/0 from 2001:db8::/32 dev eth0|Linux's routes with 'from' have no counterpart
10.0.0.0/8 protocol a-name-of-16-char|a protocol's name is up to 15
local 10.0.0.1 dev lo|Linux's 'local' routes
;10.0.0.0/8|a leading ';' could be a comment
some words|'some' is not an IPv4 or IPv6 address
\\e[2J|'?[2J' is not
10.0.0.0/8\\0 metric 1|the line holds a NUL byte
10.0.0.0/8 $(printf '%4100s' 'if 1')|the line is longer than 4096 bytes
END
    commands "${script[@]}" show
    expect_status 1
    expect_out
    expect_err "${causes[@]}"
}

test_a_refusal_by_the_dll_leaves_the_table_as_it_was() {
    printf '%s\n' '10.0.0.0/8 metric 5' '10.0.0.0/8 metric 1' '::/0 via ::1 protocol rip' \
        '11.0.0.0/8 metric 666' 12.0.0.0/8 >table
    PROGRAM=$BUILD/$ARCH/refusing.exe commands 'add 10.0.0.0/8 metric 5' 'load table' show
    expect_status 1
    expect_out '10.0.0.0/8 metric 5'
    expect_err 'table:4: RtmAddRouteToDest: out of memory' 'nothing was loaded from table'
}

test_a_line_may_have_4096_bytes_and_no_more() {
    printf '10.0.0.0/8 %4085s\r\n' 'if 1' >longest
    printf '11.0.0.0/8\n12.0.0.0/8 %4086s\n' 'if 1' >longer
    commands 'load longest' 'load longer' "$(printf 'add 13.0.0.0/8 %4081s' 'if 1')" \
        "$(printf 'add 14.0.0.0/8 %4082s' 'if 1')" show
    expect_status 1
    expect_out {10,13}'.0.0.0/8 if 1'
    expect_err {longer:2,stdin:4}': the line is longer than 4096 bytes'
}

test_a_header_may_have_as_many_columns_as_fit_in_a_line() {
    printf '%s\n' "$(seq -s, -f 'c%g' 700),prefix" "$(seq -s, 700),10.0.0.0/8" >wide
    commands 'load wide' show
    expect_out 10.0.0.0/8
}

test_one_protocol_too_many_loads_nothing() {
    printf '10.0.0.0/8 protocol p%d\n' {1..257} >table
    commands 'load table' show 'add 10.0.0.0/8 protocol fresh' show
    expect_status 1
    expect_out '10.0.0.0/8 protocol fresh'
    expect_err 'table:257: too many protocols: the most is 256'
}

test_what_is_no_text_file_is_named_as_such() {
    mkdir folder
    gzip <"$SAMPLES/clean.txt" >packed.gz
    xz <"$SAMPLES/clean.txt" >packed.xz
    printf '\xFF\xFE:\0:\0/\0001\0002' >short
    commands 'load folder' 'load absent' 'load packed.gz' 'load packed.xz' 'load short' 'load "open' \
        'load /dev/zero' show
    expect_status 1
    expect_out
    expect_err 'stdin:1: folder: is a directory' 'stdin:2: absent: no such file' \
        'packed.gz:1: this is gzip-compressed' 'packed.xz:1: this is xz-compressed' \
        'short:1: the text ends in the middle of a character' '/dev/zero:1: the line holds a NUL' \
        'stdin:6: the file name has no closing quote'
}

test_a_file_name_may_have_spaces_any_script_and_either_slash() {
    mkdir 'my routes'
    echo 1.0.0.0/8 >'my routes/a, b #1.txt'
    echo 2.0.0.0/8 >'my routes/маршруты 路由 😀.txt'
    echo 3.0.0.0/8 >'my routes/unix'
    echo 4.0.0.0/8 >'my routes/new'
    printf '%s\n' 'load my routes/a, b #1.txt  # comment' 'load "my routes/маршруты 路由 😀.txt"' \
        "load $PWD/my routes/unix" "load \"Z:${PWD//\//\\}\\my routes\\new\"" show |
        iconv -f UTF-8 -t UTF-16 >'скрипт 1'
    rtmsh 'скрипт 1'
    expect_status 0
    expect_out {1,2,3,4}.0.0.0/8
}

test_a_file_name_is_read_from_a_script_in_any_encoding() {
    local encoding
    echo 1.0.0.0/8 >'café 😀'
    echo 2.0.0.0/8 >café
    for encoding in UTF-8 UTF-16BE UTF-32LE UTF-32BE; do
        printf '\xEF\xBB\xBFload café 😀\nshow\n' | iconv -f UTF-8 -t $encoding | rtmsh
        expect_out 1.0.0.0/8
    done
    printf 'load caf\xE9\nshow\n' | rtmsh
    expect_out 2.0.0.0/8
}

test_a_wide_line_is_measured_as_utf8() {
    local accents
    accents=$(printf 'é%.0s' {1..2042})
    printf '10.0.0.0/8 #%s\n' "$accents" | iconv -f UTF-8 -t UTF-16LE >longest
    printf '11.0.0.0/8 # %s\n' "$accents" | iconv -f UTF-8 -t UTF-16LE >longer
    printf '12.0.0.0/8 #%4085s\n' '' | iconv -f UTF-8 -t UTF-32 >blanks
    commands 'load longest' 'load longer' 'load blanks' show
    expect_out 10.0.0.0/8
    expect_err {longer,blanks}':1: the line is longer than 4096 bytes'
}

test_a_broken_wide_character_spoils_nothing_else() {
    printf '\xFF\xFE:\0:\0#\0\x00\xD8\n\0\x00\xDC\n\0' >utf-16
    printf '\xFF\xFE\0\0\0\0\x11\0' >utf-32
    head -c 12 utf-16 >comment
    commands 'load comment' 'load utf-16' 'load utf-32' show
    expect_out ::/128
    expect_err {utf-16:2,utf-32:1}$': \'\xEF\xBF\xBD\' is not'
}
