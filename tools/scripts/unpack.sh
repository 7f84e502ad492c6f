# shellcheck shell=bash
# Sourced after common.sh: gets a daemon from the distribution without installing it, which would
# start it on this machine.

# download PACKAGE [APT_OPTION...] also gets the libraries of it that this machine lacks.
download() {
    local libraries
    libraries=$(apt-get "${@:2}" --simulate --no-install-recommends install "$1" |
        awk '$1 == "Inst" && $2 ~ /^lib/ { print $2 }') || return
    # shellcheck disable=SC2086 # a list of names
    apt-get "${@:2}" download "$1" $libraries
}

# The machine's package lists may be missing or stale, and only root may renew them. So make our own.
download_with_fresh_lists() {
    rm -f ./*.deb
    "$ROOT/tools/scripts/private-apt.sh"
    download "$1" -c apt.conf
}

# unpack PACKAGE FOLDER PROGRAM... puts the package in FOLDER/root. For each PROGRAM, a path within
# the package, FOLDER gets a script of that name which runs it.
unpack() {
    local package=$1 into=$2 file program
    command -v apt-get >/dev/null || die "There is no apt-get to download $package with: install it."
    printf '  %-8s%s\n' GET "${into#"$ROOT"/}" >&2
    make_scratch
    cd "$SCRATCH" || return
    { download "$package" || download_with_fresh_lists "$package"; } </dev/null >log 2>&1 ||
        die "$(tail log)"$'\n'"Could not download the package $package. Install it instead."
    for file in *.deb; do
        dpkg-deb --extract "$file" "$into/root"
    done
    for program in "${@:3}"; do
        cat - <(echo "exec \"\$root/$program\" \"\$@\"") >"$into/${program##*/}" <<END
#!/bin/sh
root=\$(dirname -- "\$0")/root
for libraries in "\$root"/usr/lib/*-linux-* "\$root"/usr/lib/*-linux-*/$package "\$root"/lib/*-linux-*; do
    export LD_LIBRARY_PATH="\$libraries\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
done
END
        chmod +x "$into/${program##*/}"
    done
}
