#!/usr/bin/env bash
# Usage: install.sh install|uninstall [PREFIX]
#
# Puts the DLLs into a Wine prefix's system folders, or takes them out. It only moves files, and
# never starts Wine. Someone else's rtm.dll is kept as rtm.dll.saved.N, and uninstall puts back the
# one saved last.
source "$(dirname -- "$0")/common.sh"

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
    local dll=$BUILD/$1/rtm.dll folder=$2 file number
    number=$(($(last_saved "$folder") + 1))
    cp -- "$dll" "$folder/rtm.dll.new"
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

action=$1
prefix=$(expand_tilde "${2:-$HOME/.wine}")
windows=$prefix/drive_c/windows

[[ -f $prefix/system.reg && -d $windows/system32 ]] ||
    die "$prefix is not a Wine prefix. Name one with WINEPREFIX=, or make it with wineboot."

if grep -q '^#arch=win64' "$prefix/system.reg"; then
    "${action}_dll" x86_64 "$windows/system32"
    if [[ -d $windows/syswow64 ]]; then
        "${action}_dll" i686 "$windows/syswow64"
    fi
else
    "${action}_dll" i686 "$windows/system32"
fi
