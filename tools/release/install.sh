#!/usr/bin/env bash
# Puts rtm.dll, and the sets of files that are asked for, into a Wine prefix, or takes them out. It
# is shipped as rtm-install, so it needs nothing of the checkout.
#
# Every step can be repeated, and a file is only ever renamed into place. A set's record is made
# before its first step and removed after the last is undone. So however a run was cut short, the
# next one finishes the job or undoes it.
set -euo pipefail

# Wine's programs catch these signals and exit in the ordinary way, after which bash would go on.
trap 'echo "Interrupted. Run this again, or with --uninstall." >&2; trap - INT; kill -INT $$' INT QUIT

# A set is chosen with --SET. Each of its files goes into the system folder of each architecture.
#   override  Where Wine has a file of this name, it may go on using that without a DLL override.
#   link      Ours passes calls on to Wine's, which it finds as NAME_wine.dll.
#   yield     Another file of this name stays, and ours is left out.
#   top       It goes into C:\windows in place of system32. Where "wine" is a 32-bit program, any
#             path into system32 leads to syswow64, so a user could not start the 64-bit file.
#   wintun    Programs load it as wintun.dll, in preference to a copy of their own.
#   driver    It goes only into system32\drivers, and is the service for TAP adapters.
readonly sets='
router     rtmhost.exe   top
router     rtutils.dll   override
router     mprapi.dll    override link
router     rip.dll       yield
ip-helper  iphlpapi.dll  override link
ip-helper  route.exe     override
ip-helper  netsh.exe     override
tunnel     rtmtun.exe
tunnel     rtmtun.dll    wintun
tunnel     rtmtap.sys    driver
'

usage() {
    cat <<'END'
Usage: rtm-install [--ip-helper] [--tunnel] [--tap ID]... [--router] [--uninstall] [--from FOLDER] [PREFIX]

Puts rtm.dll into the system folders of a Wine prefix: PREFIX, or $WINEPREFIX, or ~/.wine.
For Proton, name the game's folder under steamapps/compatdata.

  --ip-helper    also iphlpapi.dll, route.exe and netsh.exe, with which VPN clients and most
                 other programs change routes
  --tunnel       also tunnel adapters, for clients of Wintun's API and of TAP-Windows. It implies
                 --ip-helper.
  --tap ID       have a TAP adapter with this component id, for each time that it is given, in
                 place of the one tap0901. It implies --tunnel.
  --router       also rtmhost.exe, rtutils.dll, mprapi.dll and rip.dll, so that a routing
                 protocol's installer works
  --uninstall    take out everything that was installed
  --from FOLDER  where the folders x86_64 and i686 are (default: beside this script)
  --version      print the version

Wine is started only to install or uninstall more than rtm.dll. It is $WINE, or else wine.
A file that is in the way is kept as NAME.saved.N, and --uninstall puts back the one saved last.
END
}

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

shopt -s nullglob
shopt -s nocaseglob # Wine ignores case, as Windows does

# Prints "FILE FLAG..." for each file of SET.
rows_of() {
    awk -v set="$1" '$1 == set { $1 = ""; print }' <<<"$sets"
}

# ---- Files

# Sets the array "found" to FOLDER's files called NAME, in any case, followed by the pattern TAIL.
find_named() {
    # shellcheck disable=SC2206,SC2140 # TAIL is a pattern, and the brackets make NAME one
    found=("$1/${2%?}"["${2: -1}"]${3:-})
}

# Looks for the version resource's product name, which is in UTF-16.
is_ours() {
    [[ -f $1 && ! -L $1 ]] && grep -aqF 'rtm.dll for Wine' < <(tr -d '\0' <"$1")
}

# Prints the highest N among FOLDER's saved files called NAME, or 0.
last_saved() {
    local found file last=0
    find_named "$1" "$2" '.saved.[1-9]*'
    for file in "${found[@]}"; do
        [[ ${file##*.} == *[^0-9]* ]] || ((${file##*.} <= last)) || last=${file##*.}
    done
    echo "$last"
}

# Usage: install_file ARCH FOLDER NAME [FLAGS]
install_file() {
    local folder=$2 name=$3 found file number backup=none
    number=$(($(last_saved "$folder" "$name") + 1))
    find_named "$folder" "$name"
    if [[ ${4:-} == *yield* && ${#found[@]} -gt 0 ]] && ! is_ours "${found[0]}"; then
        echo "Left ${found[0]} alone, and ours out: it is somebody else's"
        return
    fi
    if ! cp --remove-destination -- "$source/$1/$name" "$folder/$name.new"; then
        rm -f -- "$folder/$name.new"
        die "Cannot write to $folder."
    fi
    for file in "${found[@]}"; do
        ! is_ours "$file" || continue
        if [[ $file == "$folder/$name" ]]; then
            backup=simple
        else
            mv -- "$file" "$file.saved.$number"
        fi
        echo "Kept the file that was there as $file.saved.$number"
    done
    # Renamed into place, so that a running program keeps the copy it has mapped. The same command
    # sets Wine's file aside, because a prefix with no iphlpapi.dll cannot start network programs.
    mv -fT --backup=$backup --suffix=".saved.$number" -- "$folder/$name.new" "$folder/$name"
    echo "Installed $folder/$name ($1)"
}

# Usage: uninstall_file FOLDER NAME
uninstall_file() {
    local folder=$1 name=$2 found file number
    number=$(last_saved "$folder" "$name")
    rm -f -- "$folder/$name.new"
    find_named "$folder" "$name"
    if is_ours "$folder/$name"; then
        # If there is a file to put back, ours stays until that is renamed over it.
        [[ -e $folder/$name.saved.$number ]] || rm -- "$folder/$name"
        echo "Removed $folder/$name"
    elif ((${#found[@]} > 0)); then
        echo "Left ${found[0]} alone: install did not put it there"
        return
    else
        echo "Not installed in $folder: $name"
    fi
    find_named "$folder" "$name" ".saved.$number"
    for file in "${found[@]}"; do
        mv -f -- "$file" "${file%.saved.*}"
        echo "Restored ${file%.saved.*}"
    done
}

# ---- Wine. Only it may change the registry: a running server would overwrite an edited file.

# Runs a Windows program, and leaves its output in "answer". Through files, because the services that
# Wine may start would hold a pipe open. Nor may they inherit the lock.
run_wine() {
    local status=0
    WINEPREFIX=$prefix WINEDEBUG=-all "${WINE:-wine}" "$@" </dev/null >"$scratch/out" 2>"$scratch/errors" \
        {hold}>&- {lock}<&- || status=$?
    answer=$(tr -d '\r' <"$scratch/out")
    return $status
}

wine_failed() {
    die "$(echo "Wine failed at: $*" && cat -- "$scratch/out" "$scratch/errors" | tr -d '\r')"
}

# Wine gives a program that was killed the status 0 or 1. So a status counts only together with the
# program's last words, which may be in any language.
tell_wine() {
    run_wine "$@" || wine_failed "$@"
    [[ $answer == *[![:space:]]* ]] || wine_failed "$@"
}

# Usage: query KEY [/v NAME]. Fails only if reg.exe has said that there is no such key or value.
query() {
    local status=0
    run_wine reg query "$@" || status=$?
    [[ $status == 0 && ($# == 1 || $answer == *' REG_'*) ]] && return # of an empty key it prints nothing
    [[ $status == 1 && $answer == *[![:space:]]* && $answer != *HKEY_* ]] || wine_failed reg query "$@"
    return 1
}

need_wine() {
    [[ -z ${scratch:-} ]] || return 0
    # Another Wine than its own would convert the prefix.
    [[ -n ${WINE:-} || ! -e $prefix/../tracked_files ]] ||
        die "This is Proton's prefix. Set WINE to the wine program of the Proton that runs it."
    command -v -- "${WINE:-wine}" >/dev/null || die "This takes Wine, and there is no ${WINE:-wine}. Set WINE to it."
    scratch=$(mktemp -d)
    trap 'rm -rf -- "$scratch"' EXIT
    # A shell that waits until this script ends. Without one, Wine would boot for every command.
    exec {hold}> >(WINEPREFIX=$prefix exec "${WINE:-wine}" cmd >/dev/null 2>&1 {lock}<&-)
    tell_wine cmd /c echo ready
}

# Leaves a string value in "answer", or fails if there is none.
read_value() {
    query "$1" /v "$2" || return
    answer=$(sed -nE 's/^ +[^ ]+ +REG_(EXPAND_)?SZ *//p' <<<"$answer")
}

readonly overrides='HKCU\Software\Wine\DllOverrides'

# Usage: set_override RECORD NAME. What it replaces goes into the record: a line, or nothing.
set_override() {
    local saved=$1/$2.override
    if [[ ! -e $saved ]]; then
        if read_value "$overrides" "${2%.dll}"; then
            printf '%s\n' "$answer"
        fi >"$saved.new"
        mv -- "$saved.new" "$saved"
    fi
    tell_wine reg add "$overrides" /v "${2%.dll}" /d native,builtin /f
    echo "Set the DLL override ${2%.dll}=native,builtin"
}

restore_override() {
    local saved=$1/$2.override
    [[ -e $saved ]] || return 0
    if [[ -s $saved ]]; then
        tell_wine reg add "$overrides" /v "${2%.dll}" /d "$(<"$saved")" /f
    elif query "$overrides" /v "${2%.dll}"; then
        tell_wine reg delete "$overrides" /v "${2%.dll}" /f
    fi
    rm -- "$saved"
    echo "Put the DLL override for ${2%.dll} back as it was"
}

# Usage: link_to_wines ARCH FOLDER NAME RECORD. Unlike a copy, a link stays current as Wine is upgraded.
link_to_wines() {
    local link=$2/${3%.dll}_wine.dll own
    # Only a process of that architecture knows where its DLLs are, and the one in system32 may be
    # out of reach: see "top". The argument has a space so that Wine quotes it.
    cp --remove-destination -- "$2/cmd.exe" "$4"
    tell_wine "C:\\windows\\${4#"$windows"/}\\cmd.exe" /c winepath -u '%WINEDLLDIR0%\a b'
    rm -- "$4/cmd.exe"
    answer=${answer##*$'\n'}
    own=$(realpath -m -- "${answer%/a b}/${1/i686/i386}-windows/$3")
    [[ -f $own ]] || die "Cannot find Wine's own $3: there is no $own."
    ln -sfn -- "$own" "$link"
    echo "Linked $link to $own"
}

# Usage: link_as_wintun ARCH FOLDER NAME. Wine finds the first link through WINEDLLPATH, which rtm-run
# sets. It looks there only once it has found some file of that name, which the second link ensures.
link_as_wintun() {
    local folder=$dll_path/${1/i686/i386}-windows found
    mkdir -p -- "$folder"
    ln -sfn -- "../../${2##*/}/$3" "$folder/wintun.dll"
    find_named "$2" wintun.dll
    ((${#found[@]} > 0)) || ln -s -- "$3" "$2/wintun.dll"
    echo "Linked $folder/wintun.dll to $2/$3"
}

# Usage: unlink_as_wintun FOLDER NAME
unlink_as_wintun() {
    [[ $(readlink -- "$1/wintun.dll") != "$2" ]] || rm -- "$1/wintun.dll"
    rm -f -- "$dll_path"/{x86_64,i386}-windows/wintun.dll
    [[ ! -d $dll_path ]] || find "$dll_path" -type d -empty -delete
}

readonly most_taps=16 control_set='HKEY_LOCAL_MACHINE\System\CurrentControlSet'
readonly net_class='{4D36E972-E325-11CE-BFC1-08002BE10318}'
# The keys in which adapters are listed, with those above them that a prefix may lack.
readonly lists=("Control\\Class\\$net_class" Control\\Network{,"\\$net_class"}
    Services\\Tcpip{,6}{,\\Parameters{,\\Interfaces}})

# Usage: import_keys RECORD NAME
import_keys() {
    run_wine reg import "C:\\windows\\${1#"$windows"/}\\$2" || wine_failed reg import "$2"
}

# Usage: note_missing_lists RECORD
note_missing_lists() {
    local key
    [[ ! -e $1/new-keys ]] || return 0
    query "$control_set" /s || wine_failed reg query "$control_set"
    for key in "${lists[@]}"; do
        grep -aqixF "$control_set\\$key" <<<"$answer" || printf '%s\n' "$key"
    done >"$1/new-keys.new"
    mv -- "$1/new-keys"{.new,}
}

# Usage: delete_new_lists RECORD. A key stays if somebody else has put a value in it, or below it.
delete_new_lists() {
    local key filled
    [[ -s $1/new-keys ]] || return 0
    query "$control_set" /s || wine_failed reg query "$control_set"
    filled=$(LC_ALL=C awk '/^HKEY_/ { key = $0 } /^ .* REG_/ { print key "\\" }' <<<"$answer")
    {
        echo REGEDIT4
        while read -r key; do
            grep -aqiF "$control_set\\$key\\" <<<"$filled" || printf '%s\n' "[-$control_set\\$key]"
        done <"$1/new-keys"
    } >"$1/lists.reg"
    import_keys "$1" lists.reg
}

# Usage: register_taps RECORD [ID...] The record's seed makes the GUIDs, and so the hardware
# addresses, differ from those of other machines.
register_taps() {
    local ids=("${@:2}") slot guid key keys
    [[ -s $1/tap.seed ]] || od -An -N3 -tx1 /dev/urandom | tr -d ' ' >"$1/tap.seed"
    {
        echo REGEDIT4
        for ((slot = 0; slot < most_taps; slot++)); do
            guid=$(printf '{%06X%02X-7A70-4000-8000-72746D746170}' "0x$(<"$1/tap.seed")" $slot)
            keys=("Control\\Class\\$net_class\\$((9000 + slot))" "Control\\Network\\$net_class\\$guid"
                Services\\Tcpip{,6}"\\Parameters\\Interfaces\\$guid")
            if ((slot >= ${#ids[@]})); then
                for key in "${keys[@]}"; do echo "[-$control_set\\$key]"; done
                continue
            fi
            printf '%s\n' "[$control_set\\${keys[0]}]" "\"RtmTap\"=\"$guid\"" "\"NetCfgInstanceId\"=\"$guid\"" \
                "\"ComponentId\"=\"${ids[slot]}\"" "[$control_set\\${keys[1]}\\Connection]" "\"Name\"=\"TAP$((slot + 1))\"" \
                "[$control_set\\${keys[2]}]" "[$control_set\\${keys[3]}]"
        done
    } >"$1/taps.reg"
    import_keys "$1" taps.reg
}

has_a_tap() {
    query "$control_set\\Control\\Class\\$net_class\\9000" /v RtmTap
}

# Usage: run_sc RECORD ARGUMENT... A 32-bit sc.exe would mark the driver as 32-bit, and the one in
# system32 may be out of reach: see "top". It also fails if there is nothing to do, so the callers
# look at the outcome.
run_sc() {
    cp --remove-destination -- "$windows/system32/sc.exe" "$1"
    run_wine "C:\\windows\\${1#"$windows"/}\\sc.exe" "${@:2}" || true
    rm -- "$1/sc.exe"
}

# Usage: install_driver RECORD NAME
install_driver() {
    install_file "${archs[0]}" "$windows/system32/drivers" "$2"
    note_missing_lists "$1"
    ((${#taps[@]} > 0)) || has_a_tap || taps=(tap0901)
    ((${#taps[@]} == 0)) || register_taps "$1" "${taps[@]}"
    run_sc "$1" create "${2%.sys}" type= kernel start= auto binpath= "C:\\windows\\system32\\drivers\\$2"
    query "$control_set\\Services\\${2%.sys}" /v ImagePath || die "Could not register $2. Run this again."
    has_a_tap || die "Could not register the TAP adapters. Run this again."
    run_sc "$1" start "${2%.sys}"
    # A driver that was running looks for new adapters when a program first lists the links.
    tell_wine route print
    echo "Registered the driver ${2%.sys}, and its adapters"
}

uninstall_driver() {
    local key=$control_set\\Services\\${2%.sys}
    run_sc "$1" stop "${2%.sys}"
    run_sc "$1" delete "${2%.sys}"
    ! query "$key" /v ImagePath || tell_wine reg delete "$key" /f
    register_taps "$1"
    ! has_a_tap || die "The TAP adapters are still there. Run this again."
    delete_new_lists "$1"
    uninstall_file "$windows/system32/drivers" "$2"
}

# ---- Sets

# Prints the folder for a file with these FLAGS that belongs to the system FOLDER.
place_in() {
    [[ $2 == *top* ]] && echo "${1%/system32}" || echo "$1"
}

install_set() {
    local record=$records/$1 name flags i
    mkdir -p -- "$record"
    while read -r name flags; do
        if [[ $flags == *driver* ]]; then
            install_driver "$record" "$name"
            continue
        fi
        for i in "${!archs[@]}"; do
            # Where 32-bit Wine is not installed, syswow64 is there but has no programs.
            if [[ ! -e ${folders[i]}/cmd.exe ]]; then
                echo "Left $name out of ${folders[i]}: this Wine runs no ${archs[i]} programs"
                continue
            fi
            [[ $flags != *link* ]] || link_to_wines "${archs[i]}" "${folders[i]}" "$name" "$record"
            install_file "${archs[i]}" "$(place_in "${folders[i]}" "$flags")" "$name" "$flags"
            [[ $flags != *wintun* ]] || link_as_wintun "${archs[i]}" "${folders[i]}" "$name"
        done
        [[ $flags != *override* ]] || set_override "$record" "$name"
    done < <(rows_of "$1")
}

# A service whose program is gone would fail at every start of the prefix. And a removal that was
# cut short has left the router's configuration set aside, where only rtmhost.exe looks for it.
has_service_to_remove() {
    local system='HKLM\System\CurrentControlSet'
    if read_value "$system\\Services\\RemoteAccess" ImagePath; then
        [[ ${answer,,} == *:\\windows\\?(system32\\|syswow64\\)rtmhost.exe* ]]
    else
        query "$system\\Control\\RemoteAccessKept"
    fi
}

remove_service_of() {
    local file=$1/$2
    [[ $2 == rtmhost.exe ]] && is_ours "$file" && has_service_to_remove || return 0
    local command=("C:\\windows${file#"$windows"}" --remove-service)
    run_wine "${command[@]}" || wine_failed "${command[@]}"
    ! has_service_to_remove || die "The service RemoteAccess is still there. Run this again."
    echo "Removed the service RemoteAccess"
}

uninstall_set() {
    local record=$records/$1 name flags folder
    while read -r name flags; do
        if [[ $flags == *driver* ]]; then
            uninstall_driver "$record" "$name"
            continue
        fi
        restore_override "$record" "$name"
        for folder in "${folders[@]}"; do
            folder=$(place_in "$folder" "$flags")
            remove_service_of "$folder" "$name"
            [[ $flags != *wintun* ]] || unlink_as_wintun "$folder" "$name"
            uninstall_file "$folder" "$name"
            [[ $flags != *link* ]] || rm -f -- "$folder/${name%.dll}_wine.dll"
        done
    done < <(rows_of "$1")
    rm -r -- "$record"
}

install_all() {
    local arch set name i
    for arch in "${archs[@]}"; do
        while read -r name _; do
            [[ -f $source/$arch/$name ]] || die "There is no $source/$arch/$name to install."
        done < <(echo rtm.dll && for set in "${chosen[@]}"; do rows_of "$set"; done)
    done
    ((${#chosen[@]} == 0)) || need_wine
    for i in "${!archs[@]}"; do
        install_file "${archs[i]}" "${folders[i]}" rtm.dll
    done
    for set in "${chosen[@]}"; do
        install_set "$set"
    done
}

uninstall_all() {
    local record folder
    for record in "$records"/*; do
        [[ -n $(rows_of "${record##*/}") ]] || die "A later version installed --${record##*/}. Uninstall with that."
        need_wine
        uninstall_set "${record##*/}"
    done
    [[ ! -d $records ]] || rmdir -- "$records"
    for folder in "${folders[@]}"; do
        uninstall_file "$folder" rtm.dll
    done
}

# The lock is on the folder itself, so that it leaves no file behind.
lock_prefix() {
    exec {lock}<"$windows"
    flock --nonblock $lock && return
    echo "Waiting for another rtm-install to finish with $prefix" >&2
    flock $lock
}

action=install
source=$(dirname -- "$(readlink -f -- "$0")")
chosen=()
taps=()
named=()
while (($# > 0)); do
    case $1 in
    -h | --help)
        usage
        exit
        ;;
    --version)
        "$source/native/rtm-run" --version | sed 's/^rtm-run/rtm-install/'
        exit
        ;;
    --uninstall) action=uninstall ;;
    --tap)
        [[ ${2:-} =~ ^[[:alnum:]_.-]+$ ]] || die "--tap needs a component id, such as tap0901."
        ((${#taps[@]} < most_taps)) || die "There can be at most $most_taps TAP adapters."
        taps+=("$2")
        shift
        ;;
    --from)
        source=${2:?--from needs a folder}
        shift
        ;;
    -*)
        [[ $1 == --?* && -n $(rows_of "${1#--}") ]] || die "Unknown option $1. Try --help."
        chosen+=("${1#--}")
        ;;
    *) named+=("$1") ;;
    esac
    shift
done
((${#taps[@]} == 0)) || [[ " ${chosen[*]} " == *' tunnel '* ]] || chosen+=(tunnel)
[[ " ${chosen[*]} " != *' tunnel '* || " ${chosen[*]} " == *' ip-helper '* ]] || chosen=(ip-helper "${chosen[@]}")
((${#named[@]} <= 1)) || die "Name one prefix. A path with a space needs quotes."

prefix=${named[0]:-${WINEPREFIX:-$HOME/.wine}}
[[ $prefix != \~/* ]] || prefix=$HOME/${prefix#\~/} # not every shell expands NAME=~/folder
[[ -f $prefix/system.reg || ! -f $prefix/pfx/system.reg ]] || prefix=$prefix/pfx
windows=$prefix/drive_c/windows
records=$windows/rtm-installed
dll_path=$windows/rtm-dlls

[[ -f $prefix/system.reg || ! -f $prefix/.update-timestamp ]] ||
    die "Wine has not written the registry of the new prefix $prefix yet. Wait for that with: wineserver -w"
[[ -f $prefix/system.reg && -d $windows/system32 ]] ||
    die "$prefix is not a Wine prefix. Name one with WINEPREFIX=, or make it with wineboot."
[[ $prefix == /* ]] || prefix=$PWD/$prefix # Wine takes no other

archs=(i686)
folders=("$windows/system32")
if grep -q '^#arch=win64' "$prefix/system.reg"; then
    archs=(x86_64)
    if [[ -d $windows/syswow64 ]]; then
        archs+=(i686)
        folders+=("$windows/syswow64")
    fi
fi
lock_prefix
"${action}_all"
