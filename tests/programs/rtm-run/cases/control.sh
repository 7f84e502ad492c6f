# shellcheck shell=bash
# shellcheck disable=SC2016 # the single quotes hold jq's and Perl's own variables
# rtmctl, and rtm-run's end of the control socket.

RTMCTL=${RTM_RUN%/*}/rtmctl

# Prints rtmctl's answer, with the name of each puppet in place of its program and pid.
ask() {
    local name script=''
    for name in a b; do
        [[ ! -e $name.pid ]] || script+="s/puppet[.exe]*\\[$(<"$name.pid")\\]/<$name>/g;"
    done
    "$RTMCTL" "$@" | sed -u "$script"
}

# answer_is 'WORDS' LINE... holds that rtmctl, given those words, prints exactly these lines.
answer_is() {
    local words
    read -ra words <<<"$1"
    ask "${words[@]}" | sed "/^$/d" | must_equal - "${@:2}"
}

# refuses STATUS TEXT WORD... holds that rtmctl ends with that status, and says that text.
refuses() {
    local status=0
    "$RTMCTL" "${@:3}" >output 2>failure || status=$?
    must_contain failure "$2"
    ((status == $1)) || die "rtmctl ${*:3}: status $status, not $1"
}

# Keeps in NAME.pid the pid of the puppet NAME itself, which is the process that has rtm.dll.
note_pid() {
    local process
    for process in /proc/[0-9]*; do
        if grep -qsxz "$1" "$process/cmdline" && grep -qs '/rtm\.dll$' "$process/maps"; then
            echo "${process#/proc/}" >"$1.pid"
        fi
    done
    [[ -s $1.pid ]]
}

# launch_pair OPTION... starts the puppet a under rtm-run, and the puppet b as its child.
launch_pair() {
    launch a "$@"
    make_fifos b
    tell a "spawn b" "as 4 14"
    tell b "as 4 8"
    note_pid a
    note_pid b
}

# fake_run NAME EXPRESSION makes a run of that name that gives the answer of fake-run.pl.
fake_run() {
    local folder=$WINEPREFIX/drive_c/windows/rtm-run/$1
    mkdir -p "$folder"
    rm -f "$folder/control"
    (cd "$folder" && exec "$ROOT/tests/programs/rtm-run/fake-run.pl" "$2") &
    wait_until test -S "$folder/control"
}

test_native_rtmctl_refuses_a_bad_command_line_and_says_why_it_finds_no_run() {
    local runs=$WINEPREFIX/drive_c/windows/rtm-run link
    refuses 2 "no command"
    refuses 2 "unknown command 'sh\x1bow'" $'sh\eow'
    refuses 2 "bad option '--js\x1b'" $'--js\e' status
    refuses 2 "bad option '-x'" -xj status
    refuses 2 "'now' is too much" status now
    refuses 2 "its network is 10.1.0.0/16" show 10.1.2.3/16
    refuses 2 "why takes an address" why
    refuses 2 "not the prefix 10.1.0.0/16" why 10.1.0.0/16
    refuses 2 "without an interface" why fe80::1%eth0

    refuses 1 "$WINEPREFIX: there is no such folder" status
    HOME=$PWD WINEPREFIX='' refuses 1 "$PWD/.wine: there is no such folder (WINEPREFIX is not set)" status
    mkdir "$WINEPREFIX"
    refuses 1 "Wine has not set it up" show
    mkdir -p "${runs%/*}"
    refuses 1 "none is running there" monitor

    fake_run one 'end'
    answer_is show
    for link in "$runs/one/control" "$runs/one" "$runs" "${runs%/*}" "$WINEPREFIX/drive_c"; do
        mv "$link" /tmp/moved
        ln -s /tmp/moved "$link"
        refuses 1 "Wine prefix $WINEPREFIX" show
        rm "$link"
        mv /tmp/moved "$link"
    done
    # The prefix itself may be a link, and its path longer than a socket's address.
    ln -s "$WINEPREFIX" "$(printf 'long%.0s' {1..50})"
    WINEPREFIX=$(echo "$PWD"/long*) answer_is show
}

test_native_rtmctl_believes_only_a_whole_and_sound_answer() {
    local answer
    for answer in 'shown_route("10.0.0.0/8")' 'substr shown_route("10.0.0.0/8") . end, 0, -1'; do
        fake_run one "$answer"
        refuses 1 "cut short" --json show
        [[ ! -s output ]]
    done
    fake_run one '""'
    refuses 1 "hung up without an answer" status
    for answer in '"10.0.0.1/8"' '"10.0.0.0/33"' '"10.0.0.0/8", '{'paths => 1','state => "none"','name => "x" x 64'}; do
        fake_run one "shown_route($answer) . end"
        refuses 1 "a malformed record" show
    done
    fake_run one 'frame(7, 0, "x" x 1000)'
    refuses 1 "too long" show
    fake_run one 'frame(7, 0, "x" x 60000)'
    refuses 1 "an impossible size" show
    fake_run one 'end'
    refuses 1 "does not belong there" why 10.0.0.1
}

test_native_rtmctl_sorts_routes_keeps_the_latest_and_escapes_what_others_wrote() {
    local rest="from a.exe[7] proto rip preference 120"
    fake_run one 'shown_route("10.0.0.0/16") . shown_route("10.0.0.0/16", state => "beaten") . shown_route("10.0.0.0/8", state => "pending") .
        shown_route("9.0.0.0/8", origin => "earlier") . shown_route("10.0.0.0/16", metric => 3) . shown_route("10.0.0.0/16", metric => 2, state => "beaten") .
        shown_route("11.0.0.0/8", origin => "ended", name => "\e[2J\xff\"\xc3\xa9", protocol => 0x1230005, state => "refused", reason => "a\nb") . end'
    answer_is show "blackhole 9.0.0.0/8 from an earlier run: installed" "blackhole 10.0.0.0/8 $rest metric 1: pending" \
        "blackhole 10.0.0.0/16 $rest metric 3: installed" "blackhole 10.0.0.0/16 $rest metric 2: beaten by a.exe[7]" \
        'blackhole 11.0.0.0/8 from \x1b[2J\xff"é[7] (ended) proto 0x1230005 preference 120 metric 1: refused (a\x0ab)'
    json_holds show 'map(.metric) == [null, 1, 3, 2, 1] and .[4].source.program == "\\x1b[2J\\xff\"é" and .[4].protocol_name == null'

    fake_run one 'run(flags => 0x17) . table(routes => 2) . table(origin => "earlier", pid => 0, name => "", left => 9) .
        table(pid => 6, origin => "ended", left => 3) . table(routes => 3, ignored => 4, behind => 1, elsewhere => 1) . end'
    answer_is status "rtm-run 9.9.9, pid 5, up 1d 01:01:01, stopping" "Run:       one, with --all --import --keep 30" \
        "Kernel:    table main proto 160 metric 4278190080" "Prefixes:  4 installed, 3 refused, 2 pending" "Lag:       250 ms" \
        "Imported:  1 of the kernel's routes" "     PID   ROUTES  PROGRAM" \
        "       7        5  a.exe; 4 more ignored, over the limit; behind with imports; in another network namespace" \
        "       6        0  a.exe; ended; its routes go in 3 s" "       -        0  an earlier run; its routes go in 9 s"
    json_holds status 'del(.processes[1:]) == {run: "one", version: "9.9.9", pid: 5, seconds_up: 90061, stopping: true,
        all: true, import: true, dry_run: false, keep_seconds: 30, kernel: {table: 254, protocol: 160, metric: 4278190080},
        installed: 4, refused: 3, pending: 2, lag_ms: 250, imported: 1, adapters: [], addresses: [], other_runs: [],
        processes: [{origin: "process", program: "a.exe", pid: 7, routes: 5, routes_ignored: 4, seconds_left: null,
                     old_dll: false, imports_behind: true, other_namespace: true}]}'

    fake_run one 'run . change(86400000042, 4, "10.0.0.0/8") . lost(12) . end'
    TZ=EAST-2 "$RTMCTL" monitor >output
    must_contain output "[1970-01-02T02:00:00.000042] removed 10.0.0.0/8"
    must_contain output "] lost 12 changes"
    TZ=EAST-2 "$RTMCTL" monitor -j >output
    jq --exit-status --slurp '.[1] == {time: "1970-01-02T00:00:00.000042Z", event: "removed", dst: "10.0.0.0/8", route: null}
        and .[2].count == 12' output
}

test_native_rtmctl_ends_quietly_at_a_closed_pipe_and_fails_if_output_is_lost() {
    local signal
    fake_run one 'join("", map { shown_route("10.0." . ($_ >> 8) . "." . ($_ & 255) . "/32") } 1 .. 5000) . end'
    for signal in --default-signal=PIPE --ignore-signal=PIPE; do
        { env $signal "$RTMCTL" show 2>failure || echo $? >status; } | head -1 >output
        must_equal status 141
        must_contain output 10.0.0.1/32
        [[ ! -s failure ]]
    done
    must_fail sh -c '"$0" --json show >/dev/full' "$RTMCTL"
    must_contain failure "cannot write the output: No space left"
    must_fail sh -c '"$0" --version >/dev/full' "$RTMCTL"
    must_fail sh -c '"$0" show >&-' "$RTMCTL"
    must_contain failure "cannot write the output"
}

test_rtmctl_shows_whose_each_route_is_and_what_became_of_it() {
    local bgp="from <a> proto bgp preference 14 metric 0" rip="from <b> proto rip preference 8 metric 0" odd
    prepare
    connect . $'e\e[2J' 10.0.3.1/24 peer eth2 -
    odd=$(cat /sys/class/net/e$'\e'*/ifindex)
    launch_pair
    tell a "hop 0 10.0.1.2 $ETH0" "hop 1 10.7.7.7 0" "hop 2 fe80::2 $ETH1" "hop 3 10.0.3.2 $odd" \
        "add 10.9.0.0/16 1" "add 10.1.0.0/16 0" "add 10.1.2.0/24 0,1,2" "add 9.0.0.0/8 3" \
        "as 6 14" "add 2001:db8::/32 - $DISCARD"
    wait_until json_holds status '.installed == 4 and .refused == 1'
    tell b "hop 0 10.0.2.2 $ETH1" "add 10.1.0.0/16 0"
    wait_until answer_is show "9.0.0.0/8 via 10.0.3.2 dev e\x1b[2J $bgp: installed" \
        "10.1.0.0/16 via 10.0.1.2 dev eth0 $bgp: installed" \
        "10.1.0.0/16 via 10.0.2.2 dev eth1 $rip: beaten by <a> (older)" \
        "10.1.2.0/24 nexthop via 10.0.1.2 dev eth0 nexthop via 10.7.7.7 (left out) nexthop via inet6 fe80::2 dev eth1 $bgp: installed" \
        "10.9.0.0/16 via 10.7.7.7 $bgp: refused (Nexthop has invalid gateway)" \
        "unreachable 2001:db8::/32 $bgp: installed"
    json_holds "show 10.1.0.0/16" 'length == 3 and .[0] == {dst: "10.1.0.0/16", type: "unicast",
        nexthops: [{gateway: "10.0.1.2", dev: "eth0", ifindex: '"$ETH0"', left_out: false}],
        source: {origin: "process", program: "puppet.exe", pid: '"$(<a.pid)"'},
        protocol: 14, protocol_name: "bgp", preference: 14, metric: 0, state: "installed", beaten_by: null, reason: null,
        kernel: {table: 254, protocol: 160, metric: 4278190080}} and .[1].beaten_by == .[0].source and .[1].kernel == null'
    json_holds "show 10.1.3.4" 'map(.dst) == ["10.1.0.0/16", "10.1.0.0/16"]'
    json_holds "show ::/0" 'map(.type) == ["unreachable"]'
    json_holds "show 10.1.3.4/32" '. == []'

    "$RTMCTL" status >output
    must_contain output "pid ${RUN[a]}, up 00:"
    must_contain output "4 installed, 1 refused, 0 pending"
    awk '/ puppet/ { print $1, $2 }' output | must_equal - "$(<a.pid) 5" "$(<b.pid) 1"

    ip route add 10.1.0.0/16 via 10.0.2.2 metric 100 proto static
    answer_is "why 10.1.3.4" "10.1.3.4 is forwarded" \
        "  by     10.1.0.0/16 via 10.0.2.2 dev eth1 from the kernel proto netmgmt preference 10 metric 100: foreign, in table main proto static metric 100" \
        "  not by 10.1.0.0/16 via 10.0.1.2 dev eth0 $bgp: its Linux metric, 4278190080, is higher than 100" \
        "  not by 10.1.0.0/16 via 10.0.2.2 dev eth1 $rip: beaten by <a> (older)"
    json_holds "why 10.1.2.3" '.fate == "forwarded" and .route.dst == "10.1.2.0/24" and
        (.others | map(.why_not)) == ["shorter-prefix", "beaten"]'
    json_holds "why 10.9.0.1" '.fate == "no-route" and .route == null and (.others | map(.why_not)) == ["refused"]'
    json_holds "why 2001:db8::1" '.fate == "dropped" and .route.type == "unreachable" and .others == []'
    json_holds "why 10.0.1.1" '.fate == "local"'
    ip route add default via 10.0.2.2 table 7
    ip rule add to 9.0.0.0/8 table 7
    ask why 9.1.1.1 >output
    must_contain output "$bgp: it is in table main, and the rules chose table 7"
    echo "exit 0" >b.in
    finish a
}

test_rtmctl_explains_an_importing_run_and_monitors_it() {
    local bgp="from <a> proto bgp preference 14 metric 0" rip="from <b> proto rip preference 8 metric 0" plain json
    prepare
    ip route add default via 10.0.2.2
    launch_pair --import
    ask monitor >plain.out &
    plain=$!
    "$RTMCTL" monitor --json >json.out &
    json=$!
    await_line plain.out "monitoring rtm-run[${RUN[a]}]"
    await_line json.out '"event":"start"'
    # It does not wait for the next change to find that its reader has gone.
    { "$RTMCTL" monitor || echo $? >status; } | head -1
    must_equal status 141

    tell a "hop 0 10.0.1.2 $ETH0" "add 10.1.0.0/16 0"
    await_line plain.out "] settled 10.1.0.0/16 via 10.0.1.2 dev eth0 $bgp: installed"
    tell b "hop 0 10.0.2.2 $ETH1" "add 10.1.0.0/16 0"
    await_line plain.out "] settled 10.1.0.0/16 via 10.0.2.2 dev eth1 $rip: installed"
    ip route add 10.1.0.0/16 via 10.0.1.3 metric 100
    await_line plain.out "] offered 10.1.0.0/16 via 10.0.1.3 dev eth0 from the kernel"
    json_holds "why 10.1.2.3" '.route.source.origin == "kernel" and .route.kernel.metric == 100 and
        (.others | map([.protocol_name, .why_not])) == [["rip", "higher-metric"], ["bgp", "beaten"], ["netmgmt", "shorter-prefix"]]'
    answer_is "show 10.0.1.0/24" \
        "10.0.1.0/24 dev eth0 from the kernel proto local preference 1 metric 0: foreign, in table main proto kernel metric 0"
    ask show >output
    must_contain output "$bgp: beaten by <b> (lower preference)"
    json_holds status '.import and .imported >= 4'

    tell a "delete 10.1.0.0/16"
    await_line plain.out "] withdrawn 10.1.0.0/16 via 10.0.1.2 dev eth0 $bgp"
    echo "exit 0" >b.in
    await_line plain.out "] removed 10.1.0.0/16"
    finish a
    wait "$plain"
    wait "$json"
    must_contain plain.out "] the run has ended"
    jq -r 'select(.dst == "10.1.0.0/16") | "\(.event) \(.route.protocol_name)"' json.out | must_equal - \
        {offered,settled}" bgp" {offered,settled}" rip" "offered netmgmt" "withdrawn "{bgp,rip} "removed null"
    refuses 1 "none is running there" status
}

test_native_rtmctl_chooses_among_runs_and_tells_a_stopped_one_from_a_killed_one() {
    local name monitor
    prepare
    for name in a b; do
        launch $name --dry-run
        tell $name "as 4 14" "add 10.1.0.0/16 - $BLACKHOLE"
    done
    json_holds status ".pid == ${RUN[a]} and .dry_run and (.other_runs | length) == 1"
    name=$(jq -r '.other_runs[0]' answer.json)
    "$RTMCTL" status >output
    must_contain output "RTM_RUN_CHANNEL=$name rtmctl status"
    RTM_RUN_CHANNEL=$name json_holds status ".pid == ${RUN[b]}"
    RTM_RUN_CHANNEL=/tmp/$name/ json_holds status ".pid == ${RUN[b]}"
    RTM_RUN_CHANNEL=mistyped refuses 0 "mistyped names no live run" status
    wait_until json_holds show 'map(.state) == ["dry-run"]'
    json_holds "why 10.1.0.1" '.fate == "no-route" and .others[0].why_not == "dry-run"'

    fake_run all 'run . end'
    json_holds status '.run == "all" and (.other_runs | length) == 2'
    RTM_RUN_CHANNEL=$name json_holds status ".pid == ${RUN[b]}"
    kill $!
    wait $! || true

    # A monitor that has begun outlasts the silence that makes a new one give up.
    "$RTMCTL" monitor >monitor.out 2>&1 &
    monitor=$!
    await_line monitor.out monitoring
    kill -STOP "${RUN[a]}"
    refuses 1 "rtm-run (pid ${RUN[a]}) in the Wine prefix $WINEPREFIX has not answered" monitor
    not has_ended $monitor
    kill -KILL "${RUN[a]}"
    must_exit 1 wait $monitor
    must_contain monitor.out "cut short"
    must_end_with a 137
    json_holds status ".pid == ${RUN[b]} and .other_runs == []"
    kill -KILL "${RUN[b]}"
    must_end_with b 137
    refuses 1 "the last one was killed" status
}

# bad_caller NAME BYTES sends the run that expression of Wire.pm, and then reads nothing.
bad_caller() {
    (cd "$WINEPREFIX"/drive_c/windows/rtm-run/*/ && exec perl -I"$ROOT/tests/programs/rtm-run" -MWire -MIO::Socket::UNIX -e '
        $socket = IO::Socket::UNIX->new("control") or die $!;
        $SIG{PIPE} = "IGNORE";
        syswrite $socket, eval $ARGV[0];
        syswrite STDOUT, "sent\n";
        sleep' "$2") >"$1.sent" &
    await_line "$1.sent" sent
}

test_native_rtmctl_callers_that_stall_or_send_garbage_harm_nobody() {
    local monitor
    prepare
    launch a
    tell a "as 4 14" "hop 0 10.0.1.2 $ETH0" "flood 0 10000 0"
    wait_until json_holds status '.installed == 10000'
    "$RTMCTL" monitor >monitor.out &
    monitor=$!
    await_line monitor.out monitoring
    kill -STOP $monitor
    bad_caller silent '""'
    bad_caller halfway 'substr request("show"), 0, 40'
    bad_caller garbage '"\xff" x 5000'
    bad_caller long-prefix 'request("why", "10.0.0.0/200")'
    bad_caller show 'request("show")'

    tell a "flood 10000 30000 0" "add 10.1.0.0/16 0"
    wait_until json_holds status '.installed == 40001'
    ip route get 10.1.0.1
    "$RTMCTL" show | cut -d' ' -f1 >output
    [[ $(sort --version-sort --unique output | tee sorted | wc -l) == 40001 ]]
    cmp output sorted
    kill -CONT $monitor
    await_line monitor.out "changes, which were not read in time"

    # The end of the run leaves a monitor more to read than its socket holds.
    kill -STOP $monitor
    finish a
    kill -CONT $monitor
    wait $monitor
    # Each route was withdrawn and removed, and all but the first 10,000 were offered and settled.
    [[ $(awk '$2 == "lost" { n += $3 } $2 ~ /^(offered|settled|withdrawn|removed)$/ { n++ } END { print n }' monitor.out) == 140004 ]]
}

test_native_rtmctl_is_refused_to_another_user() {
    # An unprivileged user namespace has no second user.
    setpriv --reuid 4321 true || skip "it takes real root, to become another user"
    prepare
    launch a --dry-run
    wait_until json_holds status .dry_run
    cp "$RTMCTL" /tmp/rtmctl
    must_fail setpriv --reuid 4321 --regid 4321 --clear-groups /tmp/rtmctl status
    must_contain failure "only the prefix's owner may ask"
    finish a
}
