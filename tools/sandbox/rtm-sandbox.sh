#!/usr/bin/env bash
# Runs a Windows program under rtm-run, in a network and a Wine prefix that end with it.
#
# This script runs twice: as the user's process, and as process 1 of the namespaces that the first makes.
# The program gets the environment of both, so the variables here have names that nobody exports.
sandbox_script=$(readlink -f -- "$0")
readonly sandbox_script sandbox_files=${sandbox_script%/*} sandbox_folder=/run/rtm-sandbox

# shellcheck source=basics.sh
source "$sandbox_files/sandbox/basics.sh"
# shellcheck source=isolation.sh
source "$sandbox_files/sandbox/isolation.sh"
# shellcheck source=network.sh
source "$sandbox_files/sandbox/network.sh"
# shellcheck source=wine.sh
source "$sandbox_files/sandbox/wine.sh"
# shellcheck source=cache.sh
source "$sandbox_files/sandbox/cache.sh"

# shellcheck disable=SC2034 # wine.sh reads it
PATIENT_SERVER=$sandbox_files/sandbox/patient_server.so
# The user stays who they are. As root, they would share the folder /tmp/.wine-0 with every other user.
# shellcheck disable=SC2034 # isolation.sh reads it
USER_MAPPING=(--map-current-user --keep-caps)

usage() {
    cat <<'END'
Usage: rtm-sandbox [OPTION...] PROGRAM.exe [ARGUMENT...]
       rtm-sandbox [OPTION...] --shell [SCRIPT [ARGUMENT...]]

Runs a Windows program under Wine and rtm-run, in a private network and a fresh Wine prefix with
everything installed and allowed. It needs no privilege, and leaves nothing running.

The network has eth0, with 10.0.1.1/24 and fd00:1::1/64. The default routes lead to 10.0.1.2 and
fd00:1::2, in the network namespace "gateway". Nothing outside can be reached.

  --setup SCRIPT  run this first, inside, to add links or start a peer
  --shell         start bash inside, where wine, ip and rtmctl work
  --import        give rtm.dll's tables the kernel's routes, as rtm-run --import does
  --help          print this
  --version       print the version

The exit status is the program's, or 125 if the sandbox or the setup script fails.
END
}

# Our failures have the status of rtm-run's, which a test is unlikely to have.
die() {
    printf 'rtm-sandbox: %s\n' "$*" >&2
    exit 125
}

die_of_usage() {
    printf '%s\n' "rtm-sandbox: $*" "Try 'rtm-sandbox --help'." >&2
    exit 2
}

# Prints the file's first bytes in hexadecimal, each after a space.
first_bytes() {
    od -An -N4096 -tx1 -v -- "$1" | tr -d '\n'
}

# bash and the kernel would only say that some command is not found.
check_script() {
    [[ -f $1 && -r $1 ]] || die_of_usage "cannot read the script '$1'"
    case $(first_bytes "$1") in
    ' 7f 45 4c 46'*) ;; # a Linux program
    ' ff fe'* | ' fe ff'*) die_of_usage "the script '$1' is in UTF-16. Save it as UTF-8." ;;
    ' ef bb bf'*) die_of_usage "the script '$1' begins with a byte order mark. Save it without one." ;;
    *' 0d'*) die_of_usage "the script '$1' has carriage returns. Save it with Unix line endings." ;;
    esac
}

check_program() {
    # Wine looks for a bare name in its own folders too.
    [[ $1 != */* || $1 == ?:* || -f $1 || -f $1.exe ]] || die_of_usage "there is no program '$1'"
    # A test that was built for Linux by mistake must not pass. NAME.so is a Winelib program.
    [[ -f $1 && -r $1 && $1 != *.so ]] || return 0
    case $(first_bytes "$1") in
    ' 7f 45 4c 46'* | ' 23 21'*) die_of_usage "'$1' is a Linux program. Build it for Windows, or run it from --shell." ;;
    esac
}

# Sets sandbox_setups, sandbox_shell, sandbox_run and sandbox_command.
parse_command_line() {
    sandbox_setups=()
    sandbox_shell=
    sandbox_run=(rtm-run --all --quiet --no-dns --allow 'addresses,default-routes,forwarding,mtu,tunnel')
    while [[ ${1:-} == -* ]]; do
        case $1 in
        --setup=*) sandbox_setups+=("${1#*=}") ;;
        --setup)
            (($# > 1)) || die_of_usage "option '--setup' requires an argument"
            sandbox_setups+=("$2")
            shift
            ;;
        --shell) sandbox_shell=1 ;;
        --import) sandbox_run+=(--import) ;;
        -h | --help) usage && exit ;;
        --version) "$sandbox_files/native/rtm-run" --version | sed 's/^rtm-run/rtm-sandbox/' && exit ;;
        --) shift && break ;;
        *) die_of_usage "unrecognized option '$1'" ;;
        esac
        shift
    done
    sandbox_command=("$@")
    [[ -n $sandbox_shell || -n ${1:-} ]] || die_of_usage "no program to run"
}

# ---- Outside

# Usage: advise_setting NAME FORBIDDING ALLOWING
advise_setting() {
    local file=/proc/sys/${1//.//}
    [[ ! -r $file || $(<"$file") != "$2" ]] || echo "  Run: sudo sysctl $1=$3"
}

explain_refusal() {
    echo "this system does not let us make a private network: $1"
    advise_setting kernel.apparmor_restrict_unprivileged_userns 1 0
    advise_setting kernel.unprivileged_userns_clone 0 1
    advise_setting user.max_user_namespaces 0 10000
    advise_setting user.max_net_namespaces 0 10000
    echo "  If this is a container, start it with: --device /dev/net/tun --security-opt seccomp=unconfined" \
        "--security-opt apparmor=unconfined --security-opt systempaths=unconfined"
}

check_requirements() {
    local script reason
    for script in "${sandbox_setups[@]}" ${sandbox_shell:+"${sandbox_command[@]:0:1}"}; do
        check_script "$script"
    done
    [[ -n $sandbox_shell ]] || check_program "${sandbox_command[0]}"
    command -v wine >/dev/null || die "there is no wine on the PATH"
    [[ -z ${WINE:-} || $(command -v -- "$WINE") -ef $(command -v wine) ]] ||
        die "WINE names another Wine than the PATH does. Put its folder first on the PATH."
    command -v ip >/dev/null || die "there is no ip: install iproute2"
    reason=$(can_isolate) || die "$(explain_refusal "$reason")"
}

# A signal that ends this process ends the namespaces. A terminal's Ctrl-C is left to the program, which
# gets it too. bash would put off a signal while it runs a command in the foreground.
run_isolated() {
    local sandbox_status=0
    if [[ -t 0 ]]; then
        trap '' INT QUIT
    else
        trap 'exit 130' INT
        trap 'exit 131' QUIT
    fi
    choose_isolation
    # Debian's wine64 has no preloader, so a random heap can take the fixed page of a Windows process,
    # which then fails to start. A container may forbid the remedy.
    ! setarch --addr-no-randomize true 2>/dev/null || ISOLATION+=(setarch --addr-no-randomize)
    "${ISOLATION[@]}" env --default-signal=INT,QUIT "$BASH" "$sandbox_script" --inside "$@" <&0 &
    wait $! || sandbox_status=$?
    # The shell inside took the terminal, and cannot see the process group to give it back to. With job
    # control, bash takes the terminal back after any command.
    [[ -z $sandbox_shell || ${#sandbox_command[@]} != 0 || ! -t 0 ]] || { set -m && env true; }
    exit $sandbox_status
}

# ---- Inside

make_network() {
    furnish_node .
    DEADLINE=60 add_link eth0 2 gateway 10.0.1.1/24,fd00:1::1/64
    ip -batch - <<<$'route add default via 10.0.1.2\nroute add default via fd00:1::2'
    # As on Windows, the machine forwards only when a program asks. The gateway refuses every
    # connection to the outside at once.
    echo 0 | tee /proc/sys/net/{ipv4/ip_forward,ipv6/conf/all/forwarding} >/dev/null
    on gateway sh -ec 'echo 0 >/proc/sys/net/ipv4/icmp_ratemask; echo 0 >/proc/sys/net/ipv6/icmp/ratelimit'
}

furnish() {
    local cache=~/.cache file folders=()
    [[ ${XDG_CACHE_HOME:-} != /* ]] || cache=$XDG_CACHE_HOME
    cache+=/rtm-sandbox
    { mkdir -p -- "$cache" && [[ -w $cache ]]; } || die "cannot write to $cache. Set XDG_CACHE_HOME to another folder."
    # Desktops mount removable disks below /run, and TMPDIR can lie there.
    for file in "${sandbox_setups[@]}" "${sandbox_command[@]:0:1}" "$sandbox_files/native/rtm-run"; do
        [[ ! -f $file ]] || folders+=("$(dirname -- "$(realpath -- "$file")")")
    done
    take_namespace "$(pwd -P)" "$sandbox_files" "$cache" "${folders[@]}"
    # Debian's Wine keeps its server's socket in the second, and would otherwise leave a folder in /tmp.
    mkdir -p "$sandbox_folder/tmp" "/run/user/$UID"
    export TMPDIR=$sandbox_folder/tmp PATH=$sandbox_files/native:$PATH
    # These would have rtm-run become another user, or a program look for a run outside.
    unset SUDO_UID SUDO_GID RTM_RUN_CHANNEL WINE
    make_network
    mount_fresh_prefix "$sandbox_files" "$cache" "$sandbox_folder"
    boot_wine "$sandbox_folder/wine.log"
}

# The program's input and output are not for the script, or for the peers that it starts.
run_setup() {
    local command=("$1")
    [[ $1 == */* ]] || command=("./$1")
    [[ -x $1 ]] || command=("$BASH" -e -- "$1")
    "${command[@]}" </dev/null >&2 || die "the setup script '$1' failed with the status $?"
}

# Waits until the run has answered, or has ended.
await_run() {
    rtmctl status || [[ ! -d /proc/$1 ]]
}

run_shell() {
    setsid "${sandbox_run[@]}" </dev/null >&2 &
    DEADLINE=60 wait_until await_run $!
    [[ -d /proc/$! ]] || die "rtm-run did not start"
    # Debian's bashrc shows this variable in the prompt.
    debian_chroot=rtm-sandbox "$BASH" -- "${sandbox_command[@]}"
}

run_inside() {
    local script
    set -E
    trap 'exit 125' ERR
    furnish
    for script in "${sandbox_setups[@]}"; do
        run_setup "$script"
    done
    # From here on the status is the program's, whatever it makes of a Ctrl-C.
    trap - ERR
    trap : INT
    if [[ -n $sandbox_shell ]]; then
        run_shell
    else
        "${sandbox_run[@]}" -- "${sandbox_command[@]}"
    fi
}

if [[ ${1:-} == --inside && $$ == 1 ]]; then
    parse_command_line "${@:2}"
    run_inside
else
    parse_command_line "$@"
    check_requirements
    run_isolated "$@"
fi
