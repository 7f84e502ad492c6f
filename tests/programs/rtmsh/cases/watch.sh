# shellcheck shell=bash
# watch, mark, wait, changes and ignore.

test_changes_gives_each_destination_once_in_its_latest_state() {
    commands 'add 9.0.0.0/8' watch 'add ::/0' 'add 10.0.0.0/8 metric 1' 'add 10.0.0.0/8 metric 2' \
        'delete 9.0.0.0/8' wait changes changes
    expect_status 0
    expect_out 'called back' '10.0.0.0/8 metric 2' '9.0.0.0/8 withdrawn' ::/0
}

test_watch_best_passes_over_a_losing_route() {
    commands 'add 10.0.0.0/8' 'add 11.0.0.0/8' 'watch best' 'add 10.0.0.0/8 if 1 metric 9' changes \
        'watch all' 'add 11.0.0.0/8 if 1 metric 9' changes
    expect_out 11.0.0.0/8
}

test_mark_needs_no_watch_and_no_route_and_is_no_change() {
    commands changes 'mark 10.0.0.0/8' 'mark ::/0' changes show 'add 10.0.0.0/8' 'add 11.0.0.0/8' \
        changes 'unmark 10.0.0.0/8' 'delete 10.0.0.0/8' 'add ::/0' changes
    expect_status 0
    expect_out 10.0.0.0/8 ::/0
    expect_err 'marked 10.0.0.0/8, which has no route yet'
}

test_marks_outlast_another_watch_but_not_unwatch() {
    commands watch 'mark 10.0.0.0/8' 'watch best marked' 'add 10.0.0.0/8' 'add 11.0.0.0/8' changes \
        unwatch 'watch marked' 'delete 10.0.0.0/8' changes
    expect_status 0
    expect_out 10.0.0.0/8
    expect_err "marks count only after 'watch marked'"
}

test_ignore_discards_a_change_but_not_a_later_one() {
    commands 'add 9.0.0.0/8' watch 'add 10.0.0.0/8' 'add 11.0.0.0/8' 'delete 9.0.0.0/8' \
        'ignore 10.0.0.0/8' 'ignore 9.0.0.0/8' changes 'add 10.0.0.0/8 metric 1' changes \
        'add 12.0.0.0/8' 'add ::/0' ignore changes
    expect_status 0
    expect_out 11.0.0.0/8 '10.0.0.0/8 metric 1'
}

test_wait_fails_when_no_callback_comes() {
    commands 'mark 10.0.0.0/8' 'add 11.0.0.0/8' 'wait 100ms'
    expect_status 1
    expect_out
    expect_err 'stdin:3: no callback came within 100 ms'
}

test_the_tour_fails_over_and_ignores_the_recovery() {
    local rip='10.1.0.0/16 via 192.0.2.1 metric 3 preference 120 protocol rip'
    local ospf='10.1.0.0/16 via 192.0.2.2 metric 20 preference 110 protocol ospf'
    rtmsh --echo "$ROOT/tools/rtmsh/tour.rtmsh"
    expect_status 0
    expect_out "$ospf" 'called back' "$rip" 'called back' "$ospf" "$rip" \
        '2001:db8::/32 via fe80::1 if 2 preference 110 protocol ospf'
}
