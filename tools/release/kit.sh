# shellcheck shell=bash
# Sourced by dist.sh and install-dev.sh: the files that tell pkg-config and CMake where rtm is.

# Prints a .pc file. The folders are named from PREFIX. Usage: describe NAME PREFIX INCLUDES LIBRARIES FLAGS
describe() {
    cat <<END
prefix=${2// /\\ }
includedir=\${prefix}/$3
libdir=\${prefix}/$4

Name: $1
Description: Routing Table Manager (rtm.dll for Wine)
Version: $(project_version)
Cflags: -I\${includedir}
Libs: -L\${libdir} $5
END
}

# Writes CMake's package into FOLDER. TOP is named from there, and the other folders from TOP. Those
# for Windows may use ${arch}.
# Usage: write_cmake_package FOLDER TOP INCLUDES LIBRARIES WINDOWS_INCLUDES WINDOWS_LIBRARIES
write_cmake_package() {
    local name
    mkdir -p -- "$1"
    for name in rtm-config{,-version}.cmake; do
        sed -e "s|@TOP@|$2|; s|@INCLUDES@|$3|; s|@LIBRARIES@|$4|; s|@WINDOWS_INCLUDES@|$5|; s|@WINDOWS_LIBRARIES@|$6|" \
            -e "s|@VERSION@|$(project_version)|; s|@SONAME@|$SONAME|" "$ROOT/tools/release/$name.in" >"$1/$name"
    done
}
