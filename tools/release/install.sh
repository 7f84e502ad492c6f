#!/usr/bin/env bash
# Puts rtm.dll into a Wine prefix, or takes it out. It is shipped in the archive, so it needs
# nothing of the checkout.
set -euo pipefail

usage() {
    cat <<'END'
Usage: install.sh [--uninstall] [--from FOLDER] [PREFIX]

Puts rtm.dll into the system folders of a Wine prefix: PREFIX, or $WINEPREFIX, or ~/.wine.
For Proton, name the game's folder under steamapps/compatdata. Wine is not started.

  --uninstall    take it out again
  --from FOLDER  where x86_64/rtm.dll and i686/rtm.dll are (default: beside this script)

Another rtm.dll is kept as rtm.dll.saved.N, and --uninstall puts back the one saved last.
END
}

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

shopt -s nullglob
shopt -s nocaseglob # Wine ignores case, as Windows does; the brackets below make rtm.dll a pattern

# Looks for the version resource's product name, which is in UTF-16.
is_ours() {
    [[ -f $1 && ! -L $1 ]] && grep -aqF 'rtm.dll for Wine' < <(tr -d '\0' <"$1")
}

# Prints the highest N among FOLDER's saved files, or 0.
last_saved() {
    local file last=0
    for file in "$1"/rtm.dl[l].saved.[1-9]*; do
        [[ ${file##*.} == *[^0-9]* ]] || ((${file##*.} <= last)) || last=${file##*.}
    done
    echo "$last"
}

install_dll() {
    local dll=$source/$1/rtm.dll folder=$2 file number
    number=$(($(last_saved "$folder") + 1))
    if ! cp -- "$dll" "$folder/rtm.dll.new"; then
        rm -f -- "$folder/rtm.dll.new"
        die "Cannot write to $folder."
    fi
    for file in "$folder"/rtm.dl[l]; do
        if ! is_ours "$file"; then
            mv -- "$file" "$file.saved.$number"
            echo "Kept the DLL that was there as $file.saved.$number"
        fi
    done
    # Renamed into place, so that a running program keeps the copy it has mapped.
    mv -f -- "$folder/rtm.dll.new" "$folder/rtm.dll"
    echo "Installed $folder/rtm.dll ($1)"
}

uninstall_dll() {
    local folder=$2 file number
    if is_ours "$folder/rtm.dll"; then
        rm -- "$folder/rtm.dll"
        echo "Removed $folder/rtm.dll"
    else
        for file in "$folder"/rtm.dl[l]; do
            echo "Left $file alone: install did not put it there"
            return
        done
        echo "Not installed in $folder"
    fi
    number=$(last_saved "$folder")
    for file in "$folder"/rtm.dl[l].saved."$number"; do
        mv -- "$file" "${file%.saved.*}"
        echo "Restored ${file%.saved.*}"
    done
}

action=install
source=$(dirname -- "$(readlink -f -- "$0")")
named=()
while (($# > 0)); do
    case $1 in
    -h | --help)
        usage
        exit
        ;;
    --uninstall) action=uninstall ;;
    --from)
        source=${2:?--from needs a folder}
        shift
        ;;
    -*) die "Unknown option $1. Try --help." ;;
    *) named+=("$1") ;;
    esac
    shift
done
((${#named[@]} <= 1)) || die "Name one prefix. A path with a space needs quotes."

prefix=${named[0]:-${WINEPREFIX:-$HOME/.wine}}
[[ $prefix != \~/* ]] || prefix=$HOME/${prefix#\~/} # not every shell expands NAME=~/folder
[[ -f $prefix/system.reg || ! -f $prefix/pfx/system.reg ]] || prefix=$prefix/pfx
windows=$prefix/drive_c/windows

[[ -f $prefix/system.reg && -d $windows/system32 ]] ||
    die "$prefix is not a Wine prefix. Name one with WINEPREFIX=, or make it with wineboot."

archs=(i686)
folders=("$windows/system32")
if grep -q '^#arch=win64' "$prefix/system.reg"; then
    archs=(x86_64)
    if [[ -d $windows/syswow64 ]]; then
        archs+=(i686)
        folders+=("$windows/syswow64")
    fi
fi
for arch in "${archs[@]}"; do
    [[ $action == uninstall || -f $source/$arch/rtm.dll ]] || die "There is no $source/$arch/rtm.dll to install."
done
for i in "${!archs[@]}"; do
    "${action}_dll" "${archs[i]}" "${folders[i]}"
done
