# shellcheck shell=bash
# Sourced by tests that type at a program. tmux gives it a pseudo-terminal and keeps the screen.

terminal() {
    tmux -u -L "$TERMINAL" -f /dev/null "$@"
}

# Runs the shell command in a terminal of 80 columns, which is closed when the test ends. The last
# row then gives its exit status.
open_terminal() {
    TERMINAL=rtm-test-$BASHPID
    trap 'rm -f -- "$(terminal display -p "#{socket_path}" \; kill-server)"' EXIT
    terminal new-session -d -x 80 -y 100 bash -c "trap : INT; $1; echo exit status \$?; read -r"
}

# Each argument is tmux's name for a key, such as Enter or C-u, or else text.
press() {
    terminal send-keys -- "$@"
}

screen_rows() {
    terminal capture-pane -p | sed '/^$/d'
}

cursor_is_in_first_column() {
    [[ $(terminal display -p '#{cursor_x}') == 0 ]]
}

has_row() {
    screen_rows | tee /dev/stderr | grep -xF -- "$1"
}

# A star in TEXT stands for any text.
last_row_is() {
    local row
    row=$(screen_rows | tee /dev/stderr | tail -n 1)
    [[ $row == "$1" || ($1 == *\** && $row == "${1%\**}"*"${1#*\*}") ]]
}

await_row() {
    wait_until has_row "$1"
}

await_last_row() {
    wait_until last_row_is "$1"
}
