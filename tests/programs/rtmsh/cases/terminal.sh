# shellcheck shell=bash
# Typing at the shell, through a pseudo-terminal.
source "$ROOT/tests/harness/terminal.sh"

# Starts rtmsh in a terminal. WORDS are added to its command line, for the shell to read.
open_rtmsh() {
    open_terminal "$(printf '%q ' "$ROOT/tools/scripts/wine-run.sh" "$BUILD/$ARCH/rtmsh.exe") $*"
}

open_prompt() {
    open_rtmsh "$@"
    await_last_row 'rtmsh>'
}

# Presses the KEYs, and holds that the line then reads TEXT. Usage: line_becomes TEXT KEY...
line_becomes() {
    press "${@:2}"
    await_last_row "rtmsh>${1:+ $1}"
}

test_ctrl_c_drops_the_typed_line_and_ctrl_d_leaves_from_an_empty_one() {
    open_prompt
    line_becomes 'add 10.1.0.0/16' 'add 10.0.0.0/8' Enter 'add 10.1.0.0/16'
    line_becomes '' C-c
    await_row 'rtmsh> add 10.1.0.0/16^C'
    press C-c
    await_row "To leave, type 'quit' or Ctrl-D."
    press 'lookup 10.1.2.3' C-d Enter
    await_row 10.0.0.0/8
    press C-d
    await_last_row 'exit status 0'
}

test_keys_move_erase_and_restore_as_in_other_shells() {
    open_prompt
    line_becomes 'one two' 'all gone' C-u 'one twice' BSpace BSpace C-h o
    line_becomes '[one two]' C-a [ C-e ]
    line_becomes '[one tw-]' Left Left DC -
    line_becomes 'tw-][one' M-b C-u C-e C-y
    line_becomes 'a c' C-a C-k 'a b c' C-Left C-w
    line_becomes 'a. d' C-a C-Right . Right M-d d
    line_becomes 'é-ü' C-u 'é😀' BSpace 'xü' C-b C-b C-d -
    line_becomes 'é-zü' F5 C-g z
    press C-l
    wait_until is_the_only_row 'rtmsh> é-zü'
}

is_the_only_row() {
    [[ $(screen_rows) == "$1" ]]
}

test_history_has_each_line_once_and_keeps_the_one_being_typed() {
    open_prompt
    line_becomes half 'protocol a' Enter 'protocol b' Enter 'protocol b' Enter Enter half
    line_becomes 'protocol b' Up
    line_becomes 'protocol a' Up
    line_becomes 'protocol ac' Up c
    line_becomes half Down Down Down
    press C-u Up Up Enter protocol Enter
    await_row a
}

test_tab_completes_commands_and_their_words() {
    open_prompt
    line_becomes 'lookup ::1 all' LOO Tab ::1 Tab a Tab
    line_becomes 'un' C-u u Tab
    press Tab
    await_row 'unwatch  unmark'
    line_becomes 'help changes' C-u 'help c' Tab
    line_becomes 'watch forwarding marked' C-u wat Tab f Tab m Tab
    line_becomes 'add ::/0 metric 7 via ::1' C-u 'add ::/0 me via ::1' M-b M-b Left Tab '7 '
}

test_tab_completes_the_names_of_files() {
    mkdir 'my routes'
    echo 10.0.0.0/8 >'my routes/Zürich.txt'
    touch 'my routes'/{Zug.txt,.hidden}
    open_prompt
    line_becomes 'load my routes/Z' 'load m' Tab Tab
    press Tab
    await_row 'Zug.txt  Zürich.txt'
    line_becomes 'load my routes/Zürich.txt' ü Tab
    press Enter show Enter
    await_row 10.0.0.0/8
    line_becomes 'load "my routes/.hidden"' 'load "my' Tab .h Tab
    line_becomes 'load .\my routes\Zug.txt' C-u 'load .\m' Tab zu Tab
    line_becomes 'load /usr/bin/' C-u 'load /us' Tab bi Tab
}

test_pasted_lines_run_whole_or_not_at_all() {
    open_prompt
    press $'add\t10.0.0.0/8\tvia\t192.0.2.1\n'"add 10.1.0.0/16 $(printf '%200s' '') metric 9"$'\n'
    press "add 10.2.0.0/16 $(printf '%4080s' '') metric 9" Enter
    await_row 'error: the line is longer than 4096 bytes'
    press show Enter
    await_row '10.1.0.0/16 metric 9'
    screen_rows | grep '^10\.' | must_equal - '10.0.0.0/8 via 192.0.2.1' '10.1.0.0/16 metric 9'
}

test_a_line_wider_than_the_terminal_scrolls() {
    open_prompt
    line_becomes "$(printf %071d 0)>" "$(printf %0100d 0)>"
    line_becomes "<$(printf %071d 0)" C-a '<'
}

test_ctrl_c_stops_a_command_and_keeps_the_table() {
    local command
    open_prompt
    press 'add 10.0.0.0/8' Enter watch Enter
    for command in 'sleep 600s' 'wait 600s'; do
        line_becomes "$command" "$command"
        press Enter
        wait_until cursor_is_in_first_column
        press C-c
        await_last_row 'rtmsh>'
    done
    press show Enter
    await_row 10.0.0.0/8
    screen_rows | grep error | must_equal - 'error: interrupted'{,}
}

test_typing_shows_when_the_results_are_redirected() {
    open_prompt '>out'
    line_becomes protocol prot Tab
    press Enter quit Enter
    await_last_row 'exit status 0'
    must_equal out static
}

# Makes the FIFO "slow", which gives routes until there is a file "enough".
feed_slowly() {
    mkfifo slow
    timeout 100 bash -c 'exec >slow; until [[ -e enough ]]; do echo 10.0.0.0/8; sleep 0.1; done' &
}

test_a_slow_load_shows_progress_and_ctrl_c_undoes_it() {
    feed_slowly
    open_prompt
    press 'load slow' Enter
    await_last_row 'reading: * kB'
    press C-c
    await_row 'error: nothing was loaded from slow'
    press 'lookup 10.0.0.1' Enter
    await_row 'no route'
    screen_rows | not grep reading
}

test_progress_is_shown_only_on_a_terminal() {
    feed_slowly
    { echo 'protocol' && echo 'load slow'; } >script
    rtmsh script &
    wait_until test -s out
    sleep 1.5
    touch enough
    wait $!
    expect_status 0
    expect_err 'loaded 1 route from slow'
    not grep -e reading -e adding -e $'\r' out err
}
