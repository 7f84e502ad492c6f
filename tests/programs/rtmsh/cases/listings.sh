# shellcheck shell=bash
# Other programs' listings. Each file of shown/ is the table that its namesake in samples/ stands for.

test_each_listing_gives_its_table_however_it_was_saved() {
    local shown sample file script=()
    for shown in "$SAMPLES"/../shown/*; do
        sample=$SAMPLES/${shown##*/}
        sed 's/$/\r/; s/ /\xC2\xA0/g' "$sample" | iconv -f UTF-8 -t UTF-16 >"wide-${shown##*/}"
        LC_ALL=C sed 's/[\xC2-\xF4]//g' "$sample" >"code-page-${shown##*/}"
        for file in "$sample" {wide,code-page}-"${shown##*/}"; do
            script+=("load $file" show)
            mapfile -t -O ${#script[@]} script < <(awk '!seen[$1]++ { print "delete", $1 }' "$shown")
            cat "$shown" >>tables
        done
    done
    commands "${script[@]}"
    expect_status 0
    expect_out_file tables
    expect_err 'french.txt:17: note: skipped a persistent route that is not active (2 such lines)' \
        'batch-file.txt:3: note: skipped a command that adds no route (4 such lines)' \
        'stores.txt:3: note: skipped a row of the persistent store, for the active ones (3 such lines)' \
        'frr.txt:6: note: skipped a route that its router did not choose'
}

test_a_part_of_route_print_loads_without_its_headings() {
    printf '%s\n' '10.0.0.0 255.0.0.0 192.0.2.2 7' '11.0.0.0 255.0.0.0 192.0.2.2 Default' >persistent
    printf '%s\n' ' 12 281 ::/0 fe80::1' '  1 331 ::1/128 On-link' >ipv6
    commands 'load persistent' 'load ipv6' show
    expect_out '10.0.0.0/8 via 192.0.2.2 metric 7' '11.0.0.0/8 via 192.0.2.2' \
        '::/0 via fe80::1 if 12 metric 281' '::1/128 if 1 metric 331'
}

test_next_hops_past_the_eighth_begin_a_second_route() {
    printf '%s\n' 10.0.0.0/8 'nexthop via 192.0.2.'{1..10} >table
    commands 'load table' show
    expect_out "10.0.0.0/8$(printf ' via 192.0.2.%d' {1..8})" '10.0.0.0/8 via 192.0.2.9 via 192.0.2.10'
    expect_err 'table:10: note: a route has at most 8 paths'
}

test_a_line_of_bgpdump_may_have_any_number_of_communities() {
    echo "TABLE_DUMP2|1|B|192.0.2.1|1|10.0.0.0/8|1 2|IGP|192.0.2.1|0|0|$(echo 64496:{1..999})|NAG||" >table
    sed 's/10.0.0.0/11.0.0.0/; s/|/";"/g; s/.*/"&"/' table >spreadsheet
    commands 'load table' 'load spreadsheet' show
    expect_out {10,11}'.0.0.0/8 via 192.0.2.1 metric 2'
}

test_a_listing_that_would_be_misread_is_refused() {
    local text cause n=0 script=() causes=()
    while IFS='~' read -r text cause; do
        n=$((n + 1))
        printf '%b\n' "$text" >"$n"
        script+=("load $n")
        causes+=("$n:$cause")
    done <<'END'
@echo off\nif exist x route add 10.0.0.0 mask 255.0.0.0 192.0.2.1~2: only a plain 'route add'
route delete 10.0.0.0 & route add 10.0.0.0 192.0.2.1~1: only a plain 'route add'
set GW=192.0.2.1\nroute add 10.0.0.1 %GW%~2: '%GW%' is not an IPv4 or IPv6 address; variables are not
@echo off\nroute delete 10.0.0.0~1: skipped a command that adds no route, and found no route
Table a:\n::/0 blackhole [s 1] * (1)\nTable b:\n::/1 blackhole [s 1] * (1)~4: this route is of a second table
BGP4MP|1|W|192.0.2.1|64496|10.0.0.0/8~1: these are BGP updates
TABLE_DUMP2|11/14/23 22:13:20|B|192.0.2.1|1|10.0.0.0/8|1|IGP~1: the next hop is missing
default _gateway 0.0.0.0 UG 0 0 0 lo~1: '_gateway' is not an IPv4 or IPv6 address; list the routes with -n
::/0\n#N/A,192.0.2.1~2: '#N/A' is a spreadsheet's error
name;prefix\n"#REF!";10.0.0.0/8~2: '#REF!' is a spreadsheet's error
@echo off\necho adding&route add 10.0.0.1 192.0.2.1~2: only a plain 'route add'
 12 281 2001:db8::/32\n=====~2: expected the gateway of the route above
Table a:\n  unicast [s 1] * (1)\n via 192.0.2.1 on lo~2: the prefix of this route is missing
C>* 10.0.0.0/8 is directly connected, lo\nVRF red:\nC>* 11.0.0.0/8 is directly connected, lo~3: this route is of a second table
Route Table\nActive Routes:\nNone\nPersistent Routes:\n10.0.0.0 255.0.0.0 192.0.2.1 1~5: skipped a persistent route that is not active, and
Destination Gateway Flags Ref Use Interface\n10.0.0.0 192.0.2.1 UG 1 0 e0~2: '10.0.0.0' is a network, but
prefix,remark\n10.0.0.0/8,"open\n11.0.0.0/8,x~2: a quote opens here
0.0.0.0 192.0.2.1 0.0.0.0 UG 1360 0 0 lo~1: '1360' may be route's metric or netstat's MSS: keep the header
 12 281 2001:db8::/32~1: the file ends before this route's gateway
END
    commands "${script[@]}" show
    expect_out
    expect_err "${causes[@]}"
}

test_a_file_that_we_do_not_read_gets_one_message_with_those_that_we_do() {
    local file
    { echo '[' && printf '  {"dst": "10.%d.0.0/16"},\n' {1..20}; } >json
    printf '%s\n' 'Codes: L - local, C - connected' 'S*    0.0.0.0/0 [1/0] via 192.0.2.1' \
        'C     192.0.2.0/24 is directly connected, Gi0/0' >cisco
    yes 'Some words of prose' | head -n 50 >prose || true
    for file in json cisco prose; do
        commands "load $file"
        expect_status 1
        [[ $(grep -c "^$file:" err) == 1 ]]
        expect_err "'load' reads lines such as" 'route print;' 'bgpdump -m;'
    done
}

# Each line of the input is a file, a ~, and its table. \n ends a line in both.
each_file_gives_its_table() {
    local text table n=0 script=()
    while IFS='~' read -r text table; do
        n=$((n + 1))
        printf '%b\n' "$text" >"$n"
        printf '%b\n' "$table" | tee -a tables >table
        script+=("load $n" show)
        mapfile -t -O ${#script[@]} script < <(awk '!seen[$1]++ { print "delete", $1 }' table)
    done
    commands "${script[@]}"
    expect_out_file tables
    expect_status 0
}

test_titles_and_tables_that_resemble_a_listing_still_load() {
    each_file_gives_its_table <<'END'
Add route to the list below\n10.0.0.0/8~10.0.0.0/8
Route change log\n10.0.0.0/8~10.0.0.0/8
Destination,Gateway,Genmask,Flags,Metric,Ref,Use,Iface\n10.0.0.0,192.0.2.1,255.0.0.0,UG,,0,0,absent0\n11.0.0.0,0.0.0.0,255.0.0.0,U,1,0,0,*~10.0.0.0/8 via 192.0.2.1\n11.0.0.0/8 blackhole metric 1
Destination,Gateway,Genmask,Flags,Preference,Ref,Metric,Iface\n10.0.0.0,192.0.2.1,255.0.0.0,UG,9,0,7,absent0~10.0.0.0/8 via 192.0.2.1 metric 7 preference 9
name,prefix\nops@lab: print room,10.0.0.0/8~10.0.0.0/8
10.0.0.0 0.0.0.0 255.0.0.0 UG 0 0 0 absent0~10.0.0.0/8 metric 0
name,prefix\nlab#1,10.0.0.0/8~10.0.0.0/8
TABLE_DUMP2|#DIV/0!|B|192.0.2.1|1|10.0.0.0/8|1|IGP|192.0.2.1|0|0||NAG||~10.0.0.0/8 via 192.0.2.1 metric 1
END
    expect_err "6:1: note: loaded as on-link, since its gateway is not shown"
}

test_prompts_around_a_listing_are_skipped() {
    each_file_gives_its_table <<'END'
10.0.0.0/8\n[root@host etc]# ip -6 route\n::/0\n[me@host etc]$ ~10.0.0.0/8\n::/0
10.0.0.0/8\nme@mac etc % netstat -rn\nbash-5.1$ exit\nhost:\x7E # exit~10.0.0.0/8
me@host:/$ ip route list 10.0.0.0/8\n10.0.0.0/8~10.0.0.0/8
PS C:\\> Get-NetRoute -DestinationPrefix ::/0\nDestinationPrefix NextHop\n::/0 fe80::1~::/0 via fe80::1
END
}

test_a_listing_may_be_of_another_version_or_in_part() {
    each_file_gives_its_table <<'END'
Destino Pasarela Genmask Indic MSS Ventana irtt Interfaz\n10.0.0.0 0.0.0.0 255.0.0.0 U 1400 0 0 absent0~10.0.0.0/8
Active Routes:\n0.0.0.0 0.0.0.0 192.0.2.1 192.0.2.9 25\nActive Routes:\n12 281 ::/0 fe80::1~0.0.0.0/0 via 192.0.2.1 metric 25\n::/0 via fe80::1 if 12 metric 281
Internet:\nDestination Gateway Flags Netif\n0.0.0.0 192.0.2.1 UGS absent0~0.0.0.0/0 via 192.0.2.1
Internet:\nDestination Gateway Flags Netif\nDestination Gateway Flags Netif\ndefault fe80::1 UGS absent0~::/0 via fe80::1
DestinationPrefix ifMetric Po\n                           li\n                           cy\n----- ---- --\n::/0 25 Ac~::/0 metric 25
END
}

test_persistent_rows_load_only_where_there_are_no_active_ones() {
    each_file_gives_its_table <<'END'
DestinationPrefix RouteMetric PolicyStore\n::/0 1 Persiste...\n10.0.0.0/8 2 Persiste...~10.0.0.0/8 metric 2\n::/0 metric 1
DestinationPrefix RouteMetric Po\n::/0 1 Pe\n::/0 2 Ac~::/0 metric 2
DestinationPrefix RouteMetric PolicySt\n::/0 1 Persist\xE2\x80\xA6\n::/0 2 ActiveS\xE2\x80\xA6~::/0 metric 2
"Store","DestinationPrefix"\n"PersistentStore","::/0"\n"ActiveStore","::/1"~::/1
store,prefix\nPerth,::/0\nActon,::/1~::/0\n::/1
END
}

test_rows_of_netstat_make_one_route_only_under_one_header_and_each_path_once() {
    local header='Destination Gateway Flags Netif' one='10/8 192.0.2.1 UGS e0' two='10/8 192.0.2.2 UGS e0'
    each_file_gives_its_table <<END
$header\n$one\n$header\n$two~10.0.0.0/8 via 192.0.2.1\n10.0.0.0/8 via 192.0.2.2
$header\n$one\n$two\n$one~10.0.0.0/8 via 192.0.2.1 via 192.0.2.2
END
}

test_a_command_in_a_batch_file_ends_at_an_operator() {
    each_file_gives_its_table <<'END'
echo Adding 10.0.0.0/8\nroute add 10.0.0.0/8 192.0.2.1>nul\nroute add 11.0.0.0/8 192.0.2.1 2>&1~10.0.0.0/8 via 192.0.2.1 metric 1\n11.0.0.0/8 via 192.0.2.1 metric 1
C:\\Windows\\route.exe add 10.0.0.0/8 192.0.2.1 & route print~10.0.0.0/8 via 192.0.2.1 metric 1
netsh interface ipv4 add route 10.0.0.0/8 "R&D" 192.0.2.1&pause~10.0.0.0/8 via 192.0.2.1 metric 256
pushd interface ipv4\nadd route 10.0.0.0/8 R&D 192.0.2.1~10.0.0.0/8 via 192.0.2.1 metric 256
END
}
