# shellcheck shell=bash
# shellcheck disable=SC2016 # the single quotes hold commands for another shell
# The checks that tests are written with.

test_not_takes_only_a_plain_no() {
    echo word >file
    play 'not grep other file'
    fails_saying word 'not grep word file'
    fails_saying 'status 2 is neither' 'not grep word absent'
    fails_saying 'status 127 is neither' 'not no-such-program'
    fails_saying 'status 137 is neither' 'not sh -c "kill -KILL \$\$"'
}

test_a_command_that_dies_fails_the_check_of_its_output() {
    local check
    for check in 'not grep other' 'must_contain - word' 'must_equal - word' 'must_equal_in_any_order - word'; do
        play "echo word | $check"
        fails_saying died "{ echo word; echo died >&2; exit 3; } | $check"
    done
    for check in 'not grep other' must_contain must_equal must_equal_in_any_order; do
        fails_saying 'pipe the command in' "$check <(echo word) word"
    done
}

test_must_fail_takes_a_refusal_and_no_other_failure() {
    local status
    play 'must_fail sh -c "echo no >&2; exit 1"; must_equal failure no; must_fail sh -c "exit 2"'
    for status in 0 5 86 124 127 139; do
        fails_saying "status $status, not 1|2" "must_fail sh -c 'exit $status'"
    done
    play 'must_exit 125 sh -c "exit 125"'
    fails_saying 'status 12, not 125' 'must_exit 125 sh -c "exit 12"'
}

test_a_sanitizers_report_is_no_refusal() {
    echo 'int main(int count, char **words) { char one[1] = ""; return count > 1 ? 1 << (count + 30) : words[9999][0]; }' |
        gcc -fsanitize=address,undefined -fno-sanitize-recover=all -x c -o faulty -
    fails_saying "status $SANITIZER_STATUS" 'must_fail "$ROOT/tools/scripts/sanitized-run.sh" ./faulty'
    must_contain said AddressSanitizer
    fails_saying "status $SANITIZER_STATUS" 'must_fail "$ROOT/tools/scripts/sanitized-run.sh" ./faulty shift'
    must_contain said 'shift exponent'
}

test_lines_are_compared_whole_and_none_means_an_empty_file() {
    printf 'b\r\na\n' >file
    : >empty
    play 'must_equal file b a; must_equal_in_any_order file a b; must_equal empty; must_equal_in_any_order empty'
    fails_saying '< a' 'must_equal file a b'
    fails_saying '> a' 'must_equal file'
    fails_saying '< a' 'must_equal_in_any_order file a a b'
    fails_saying 'No such file' 'must_equal absent'
    fails_saying 'No such file' 'must_equal_in_any_order absent'
}

test_a_wait_ends_when_its_whole_condition_holds_and_shows_why_it_gave_up() {
    play 'third() { echo >>tries; (($(wc -l <tries) == 3)); }; wait_until third; must_equal tries "" "" ""'
    fails_saying 'No such file' 'partly() { cat absent; true; }; DEADLINE=0 wait_until partly'
    fails_saying 'gave up waiting for: not grep word absent' 'DEADLINE=0 wait_until not grep word absent'
}

test_a_failure_of_ip_is_not_taken_for_no_routes() {
    local failing='ip() { [[ $1 != "$family" ]] || { echo "$message" >&2; return 1; }; }' family
    for family in -4 -6; do
        family=$family message='Error: ipv4: FIB table does not exist.' play "$failing; routes_are"
        family=$family message='Cannot open netlink socket' fails_saying 'Cannot open' "$failing; routes_are"
    done
    family=-4 message='Cannot open netlink socket' fails_saying 'Cannot open' "$failing; kernel_has 10.0.0.0/8"
}

test_a_puppet_that_is_silent_or_answers_otherwise_fails_the_test() {
    play 'make_fifos a; printf "0\n5;y;x\n" >a.out; tell a one; answers a two ACCESS_DENIED x y'
    fails_saying 'b did not answer: one' 'make_fifos b; DEADLINE=0.1 tell b one'
    fails_saying "c answered '87' to: one" 'make_fifos c; echo 87 >c.out; tell c one'
    fails_saying "d answered '0;5', not 5" 'make_fifos d; echo "0;5" >d.out; answers d one 5 0'
    fails_saying 'e: wrong answer to: one' 'make_fifos e; echo "0;x;y" >e.out; answers e one 0 x'
}
