# shellcheck shell=bash
# The command line, the streams and the exit status.

test_a_script_goes_on_after_an_error_and_then_fails() {
    printf '%s\n' frobnicate add 'add 10.0.0.0/8' 'show 10.0.0.0/8 twice' 'hold 10.0.0.0/8' \
        'sleep 1h' 'watch best all' '; delete 10.0.0.0/8' 'unmark 10.0.0.0/8' 'ignore' show >script
    rtmsh script
    expect_status 1
    expect_out 10.0.0.0/8
    expect_err "script:1: 'frobnicate' is not a command" 'script:2: usage: add ROUTE' \
        "script:4: unexpected 'twice'" "script:5: 'hold' needs a time" "script:6: '1h' is not a time" \
        "script:7: unexpected 'all'" "script:8: a comment starts with '#'" \
        'script:9: 10.0.0.0/8 is not marked' 'script:10: nothing is watched'
}

test_a_script_from_powershell_runs_up_to_quit() {
    printf '\xEF\xBB\xBF# é\r\n\r\n\tADD\t10.0.0.0/8 Metric 5 # why\r\nShow\r\nQUIT\r\nshow\r\n' |
        iconv -f UTF-8 -t UTF-16LE | rtmsh
    expect_status 0
    expect_out '10.0.0.0/8 metric 5'
    [[ ! -s err ]]
}

test_echo_keeps_commands_and_results_in_order() {
    printf '# first\nlookup ::1\nprotocol' |
        "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$ARCH/rtmsh.exe" --echo 2>&1 | cat >out
    expect_out '# first' 'rtmsh> lookup ::1' 'no route' 'rtmsh> protocol' static
}

test_an_answer_comes_before_the_next_command_is_sent() {
    local answer
    coproc "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$ARCH/rtmsh.exe"
    echo 'lookup ::1' >&"${COPROC[1]}"
    read -r -t 20 answer <&"${COPROC[0]}"
    echo quit >&"${COPROC[1]}"
    [[ $answer == 'no route' ]]
}

test_a_failed_write_fails_the_run() {
    OUT=/dev/full commands 'add 10.0.0.0/8' show
    expect_status 1
    expect_err 'cannot write to standard output'
}

test_help_and_the_manual_name_the_same_commands() {
    rtmsh --help
    expect_status 0
    sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p' out | sort >listed
    grep -qx load listed
    sed -n '/^## Commands/,/^## Route/s/^| [^C]\([a-z]*\).*/\1/p' "$ROOT/docs/rtmsh.md" |
        sort | diff - listed
}

test_options_may_have_any_case_and_follow_the_script() {
    local option
    echo protocol >Script
    POSIXLY_CORRECT=1 rtmsh Script --ECHO
    expect_out static
    expect_err 'rtmsh> protocol'
    for option in '/?' -h -H --Help; do
        rtmsh "$option"
        expect_status 0
        grep -q '^usage: rtmsh.exe' out
    done
}

test_a_bad_command_line_is_refused() {
    local argument
    for argument in --eco --ech --echo=1 -hx -- second; do
        rtmsh first "$argument"
        expect_status 2
        expect_err "unexpected '$argument'"
    done
    rtmsh absent
    expect_status 1
    expect_err 'absent: no such file'
}

test_version_prints_that_of_the_header() {
    rtmsh --version
    expect_status 0
    expect_out "rtmsh $(sed -n 's/^#define RTM_WINE_VERSION_[A-Z]* //p' "$ROOT/include/rtmversion.h" | paste -sd.)"
}

test_a_binary_script_stops_at_the_first_sign() {
    local script
    printf 'a\x01b\nmore\nprotocol\n' >controls
    for script in "$BUILD/$ARCH/rtm.dll" controls; do
        rtmsh "$script"
        expect_status 1
        expect_out
        expect_err ':1: the line holds'
        [[ $(wc -l <err) == 1 ]]
    done
}

test_no_spelling_of_a_control_character_reaches_the_terminal() {
    printf 'a\xC2\x9Bb\nc\x9Bd\ne\xE0\x82\x9Bf\n\xC4\x9B\n' | rtmsh --echo
    expect_err "'a??b' is not" "'c›d' is not" "'ě' is not"
    [[ $(LC_ALL=C grep -c $'[^\xC4]\x9B' err) == 0 ]]
}
