# shellcheck shell=bash
# bash's completion for rtm-run, rtmctl, rtm-sandbox and rtm-install. The options come from --help.

_rtm_wine() {
    local words=
    case $3,$2 in
    --allow,*) words='addresses default-routes forwarding mtu tunnel' ;;
    --keep,* | --metric,* | --grace,* | --source,* | --table,* | --tap,*) compopt +o default && return ;;
    *,-*) words=$("${1/#\~\//$HOME/}" --help | grep -oE -- '--[a-z][a-z-]*' | sort -u) ;;
    *) [[ ${1##*/} != rtmctl || $3 == @(status|show|why|monitor) ]] || words='status show why monitor' ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _rtm_wine rtm-run rtm-sandbox rtm-install
complete -F _rtm_wine rtmctl
