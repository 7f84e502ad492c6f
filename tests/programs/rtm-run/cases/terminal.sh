# shellcheck shell=bash
# Ctrl-C, typed at the terminal that a run was started from.
source "$ROOT/tests/harness/terminal.sh"

test_ctrl_c_is_only_a_key_to_a_program_that_reads_keys() {
    prepare
    open_terminal "${RTM_RUN@Q} --grace 0 ${BUILD@Q}/$ARCH/rtmsh.exe"
    await_last_row 'rtmsh>'
    press 'half a line'
    await_last_row 'rtmsh> half a line'
    press C-c
    await_last_row 'rtmsh>'
    press 'add 10.1.0.0/16 via 10.0.1.2' Enter
    await_routes '10.1.0.0/16 via 10.0.1.2 dev eth0'
    press C-d
    await_last_row 'exit status 0'
    routes_are
}

test_sigterm_ends_rtmsh_at_its_prompt_without_the_grace() {
    prepare
    open_terminal "(echo \$BASHPID >pid; exec ${RTM_RUN@Q} --grace 600 ${BUILD@Q}/$ARCH/rtmsh.exe)"
    await_last_row 'rtmsh>'
    press 'add 10.1.0.0/16 via 10.0.1.2' Enter
    await_routes '10.1.0.0/16 via 10.0.1.2 dev eth0'
    kill -TERM "$(<pid)"
    await_last_row '*exit status 0'
    routes_are
}

test_ctrl_c_starts_the_grace_of_a_program_that_reads_no_keys() {
    prepare
    make_fifos stubborn
    open_terminal "${RTM_RUN@Q} --grace 1 ${PUPPET@Q} stubborn"
    tell stubborn be-stubborn
    press C-c
    await_last_row 'exit status 137'
}
