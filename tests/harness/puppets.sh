# shellcheck shell=bash
# Sourced by netns-harness.sh: starting a scripted program, ordering it and hearing it.
#
# A puppet is a program with the command loop of commands.h. The suite names it in PUPPET, and gives
# each copy a NAME. The puppet reads commands from the FIFO NAME.in and answers each on NAME.out.
# Whatever else it prints goes to NAME.log, and its process is RUN[NAME].

declare -A RUN

# x86_64 runs under the rtm-run that ships, and the other platforms under one with sanitizers.
RTM_RUN=$BUILD/native/rtm-run
[[ ${ARCH:-x86_64} == x86_64 ]] || RTM_RUN=$BUILD/sanitize/rtm-run

declare -rA ERRORS=([FILE_NOT_FOUND]=2 [ACCESS_DENIED]=5 [INVALID_PARAMETER]=87 [ENVVAR_NOT_FOUND]=203
    [NO_DATA]=232 [IO_INCOMPLETE]=996 [IO_PENDING]=997 [CAN_NOT_COMPLETE]=1003 [NOT_FOUND]=1168
    [NETWORK_UNREACHABLE]=1231 [ALREADY_EXISTS]=5010)

# Makes the FIFOs of the puppet NAME, and keeps them open so that neither side waits for the other.
make_fifos() {
    local in out
    mkfifo -m 666 "$1.in" "$1.out"
    # shellcheck disable=SC2034 # they are only to be open
    exec {in}<>"$1.in" {out}<>"$1.out"
}

# start NAME COMMAND... runs any command in the background, as NAME.
start() {
    "${@:2}" >"$1.log" 2>&1 &
    RUN[$1]=$!
}

# launch NAME [OPTION...] runs a puppet under rtm-run. The words of the array THROUGH come first.
launch() {
    make_fifos "$1"
    start "$1" "${THROUGH[@]}" "$RTM_RUN" "${@:2}" "$PUPPET" "$1"
}

# launch_beside NAME [VARIABLE=VALUE...] runs a puppet that is no child of rtm-run.
launch_beside() {
    make_fifos "$1"
    start "$1" env "${@:2}" "${WINE:-wine}" "$PUPPET" "$1"
}

# Leaves in REPLY the next answer of the puppet NAME: a result, and each line that it gave after a ";".
hear() {
    read -r -t "${DEADLINE:-60}" <"$1.out" || die "$1 did not answer${2:+: $2}"
}

# order NAME COMMAND has the puppet carry the command out, and leaves its answer in REPLY.
order() {
    echo "$2" >"$1.in"
    hear "$@"
}

# tell NAME COMMAND... holds that each command succeeds, and gives no lines.
tell() {
    local command
    for command in "${@:2}"; do
        order "$1" "$command"
        [[ $REPLY == 0 ]] || die "$1 answered '$REPLY' to: $command"
    done
}

# The same, for thousands of commands.
tell_at_once() {
    printf '%s\n' "${@:2}" >"$1.in" &
    timeout 60 head -n $(($# - 1)) <"$1.out" | uniq -c | awk '{ print $1, $2 }' | must_equal - "$(($# - 1)) 0"
}

# answers NAME COMMAND RESULT [LINE...] holds that the command returns RESULT, a number or one of
# ERRORS, and gives those lines in any order.
answers() {
    order "$1" "$2"
    [[ ${REPLY%%;*} == "${ERRORS[$3]:-$3}" ]] || die "$1 answered '$REPLY', not $3, to: $2"
    tr ';' '\n' <<<"$REPLY" | must_equal_in_any_order - "${REPLY%%;*}" "${@:4}" >&2 || die "$1: wrong answer to: $2"
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# must_end_with NAME STATUS
must_end_with() {
    local status=0
    wait_until has_ended "${RUN[$1]}"
    wait "${RUN[$1]}" || status=$?
    ((status == $2)) || die "$1 ended with $status, not $2"
}

finish() {
    echo "exit 0" >"$1.in"
    must_end_with "$1" 0
}

# Prints the processes that have WORD among their arguments, or in another FILE of their folder in
# /proc as a line: processes_with WORD [FILE]. A process may end while grep reads, which is no fault.
processes_with() {
    local lines=(--null-data)
    [[ -z ${2:-} ]] || lines=()
    { grep -lasxF "${lines[@]}" -- "$1" /proc/[0-9]*/"${2:-cmdline}" || (($? <= 2)); } | cut -d/ -f3
}

processes_named() {
    processes_with "$1" comm
}

is_running() {
    [[ -n $(processes_named "$1") ]]
}

# Prints the processes that run the puppet NAME: Wine's launcher if there is one, and the program.
processes_of() {
    local process
    for process in $(processes_with "$1"); do
        ! grep -qs '\.exe$' "/proc/$process/comm" || echo "$process"
    done
}

# Prints the first number of a field of /proc/PROCESS/status.
status_of() {
    awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status"
}
