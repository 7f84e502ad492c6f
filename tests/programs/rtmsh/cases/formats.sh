# shellcheck shell=bash
# Route files as people and other programs save them.

test_a_file_reads_the_same_however_it_was_saved() {
    local clean=$SAMPLES/clean.txt columns=$SAMPLES/columns.csv file encoding script=()
    mkdir saved
    sed 's/$/\r/' "$clean" >saved/crlf
    tr '\n' '\r' <"$clean" >saved/cr
    head -c -1 "$clean" >saved/no-last-newline
    printf '\x1A' | cat "$clean" - >saved/ctrl-z
    for encoding in UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        printf '\xEF\xBB\xBF' | cat - saved/crlf | iconv -f UTF-8 -t $encoding >saved/bom-$encoding
    done
    iconv -t UTF-16LE "$clean" >saved/unmarked-utf-16
    tr '[:lower:] ' '[:upper:]\t' <"$clean" >saved/upper-case-and-tabs
    tr ' ' , <"$clean" >saved/commas
    sed 's/ /; /g' "$clean" >saved/semicolons
    sed 's/ /\xC2\xA0/g' "$clean" >saved/no-break-spaces
    sed 's/.*/  & # caf\xE9\n\n\/\/ note\n; note/' "$clean" >saved/comments
    printf 'Routes of the lab, 2024-01-05 10:30:00\n=====\nPrefix Gateway Metric\n' |
        cat - "$clean" >saved/title-and-header
    sed 's|^0.0.0.0/0|default|; s|/8| 255.0.0.0|; s|/16 via 192.0.2.2|/255.255.0.0 via 192.0.2.2|
         s|/16| mask 255.255.0.0|; s|7/32|7|' "$clean" >saved/other-spellings
    sed 's/ via /,/' "$clean" >saved/bare-gateways
    sed 's/[^ ]*/\x1B[1;35m&\x1B[0m/g' "$clean" >saved/colours
    printf '%s\n' 'C:\Users\me>type routes' 'PS C:\> cat routes' 'me@lab:~$ cat routes' \
        "$(<"$clean")" 'root@lab:~# ' '$ exit' >saved/prompts
    printf '%s\n' '```csv' "$(<"$columns")" '```' >saved/fenced-columns
    sed -E 's/,([0-9]+),/,\1.0,/g' "$columns" >saved/floating-point-columns
    cp "$columns" saved/columns
    tr , '\t' <"$columns" >saved/tab-columns
    sed 's/.*/"&"/; s/,/";"/g' "$columns" >saved/quoted-columns
    awk -F, -v OFS=, '{ print $4, "a # b", $2, $1, $6, $3, $5 }' "$columns" >saved/shuffled-columns

    for file in saved/*; do
        script+=("load $file" show 'delete 10.1.0.0/16 protocol '{rip,ospf}
            'delete '{0.0.0.0/0,10.0.0.0/8,198.51.100.7,2001:db8::/32})
        cat "$clean" >>repeated
    done
    commands "${script[@]}"
    expect_status 0
    expect_out_file repeated
}

test_the_output_of_ip_route_loads_in_any_case_and_with_oneline() {
    tr '[:lower:]' '[:upper:]' <"$SAMPLES/ip-route.txt" >upper-case
    sed -z 's/\n\t/\\\t/g' "$SAMPLES/ip-route.txt" >oneline
    commands "load $SAMPLES/ip-route.txt" 'load upper-case' 'load oneline' show
    expect_err {upper-case,oneline}':1: note: this route is in the table already (8 such lines)'
    expect_status 0
    expect_out '0.0.0.0/0 via 192.0.2.1 metric 100' '10.0.0.0/8 via 192.0.2.2 via 192.0.2.3 metric 32' \
        '172.16.0.0/12 via fe80::2' '192.0.0.0/24 blackhole' 192.0.2.0/24 '198.51.100.7/32 via 192.0.2.1' \
        '::/0 metric 1024' 'fe80::/64 metric 256'
    expect_err 'ip-route.txt:1: note: not kept, here and below: interfaces that this machine lacks, proto, src'
}

test_the_output_of_route_print_loads_in_any_language() {
    sed 's/Interface List/Schnittstellenliste/; s/Active Routes/Aktive Routen/; s/None/Keine/
         s/Network Destination/Netzwerkziel/; s/On-link/Auf Verbindung/; s/Default/Standard/' \
        "$SAMPLES/route-print.txt" >german
    commands "load $SAMPLES/route-print.txt" 'load german' show
    expect_status 0
    expect_out '0.0.0.0/0 via 192.0.2.1 metric 25' \
        '192.0.2.0/24 metric 281' '::/0 via fe80::1 if 12 metric 281' '::1/128 if 1 metric 331' \
        '2001:db8:1111:2222:3333:4444:5555:6666/128 via fe80::2 if 12 metric 281'
    expect_err 'german:11: note: this route is in the table already (5 such lines)' \
        'german:16: note: skipped a persistent route that is not active'
}

test_the_output_of_route_n_loads() {
    cat >table <<'END'
Kernel IP routing table
Destination     Gateway         Genmask         Flags Metric Ref    Use Iface
0.0.0.0         192.0.2.1       0.0.0.0         UG    100    0        0 absent0
192.0.2.0       0.0.0.0         255.255.255.0   U     0      0        0 absent0
END
    commands 'load table' show
    expect_out '0.0.0.0/0 via 192.0.2.1 metric 100' '192.0.2.0/24 metric 0'
}

test_a_first_line_that_may_be_a_mistyped_route_is_no_title() {
    local line n=0 script=() places=()
    for line in 'l0.0.0.0/8' 'x10.0.0.0/8 is ours' 'defualt dev absent0' 'add 10.0.0.0/8' \
        'fe80:/10 ours' 'ten metric 5' 'garbage' '1O.O.O.O ours' '$ 10.0.0.0/8' \
        'me@lab:~$ default dev absent0' '```10.0.0.0/8'; do
        n=$((n + 1))
        printf '%s\n11.0.0.0/8\n' "$line" >"$n"
        script+=("load $n")
        places+=("nothing was loaded from $n")
    done
    commands "${script[@]}" show
    expect_out
    expect_err "${places[@]}"
}

test_what_is_ambiguous_is_refused() {
    printf 'default metric 1\n2001:db8::/32\n' >family
    printf 'network,size\n10.0.0.0,8\n' >length
    printf 'prefix,metric\n10.0.0.0/8,#DIV/0!\n' >formula
    printf 'prefix,metric\n10.0.0.0/8,1,024\n' >surplus
    printf 'prefix metric preference\n10.0.0.0/8 5\n' >gap
    printf 'Dear reader\n' >prose
    printf 'prefix,metric\n10.0.0.0/8,1.000\n' >thousand
    printf 'Default routes\n10.0.0.0/8\n' >title
    printf 'Active Routes:\n10.0.0.0 255.0.0.0 192.0.2.1 192.0.2.9 ZS\n' >smudge
    commands 'load '{family,length,formula,surplus,gap,prose,thousand,title,smudge} show
    expect_status 1
    expect_out
    expect_err "family:1: 'default' is unclear" "length:2: '10.0.0.0' has no length" \
        'formula:2: the metric must be' "surplus:2: '024' is in a column" \
        'gap:2: this row has fewer values' 'prose:1: this is not a route' \
        {thousand,smudge}':2: the metric must be' "not 'routes'; if this line is a title, put '#'"
}

test_a_multipath_default_takes_its_family_from_its_next_hops() {
    printf '%s\n' default 'nexthop via fe80::'{1,2} default 'NEXTHOP VIA INET6 fe80::3' >table
    commands 'load table' show
    expect_out '0.0.0.0/0 via fe80::3' '::/0 via fe80::1 via fe80::2'
}
