#!/usr/bin/env bash
# Usage: [BUILD=FOLDER] get-bird.sh
#
# Makes $BUILD/native/bird/bird run BIRD 2 or later: the one on the PATH, or else the distribution's
# package, unpacked there. Installing that would start a routing daemon on this machine.
source "$(dirname -- "$0")/../scripts/common.sh"

readonly folder=$BUILD/native/bird
PATH=$PATH:/usr/sbin:/sbin

is_recent() {
    [[ $("$1" --version 2>&1) =~ ^BIRD\ version\ v?[2-9] ]]
}

# Downloads the package, and the libraries of it that this machine lacks, into the current folder.
download() {
    local libraries
    libraries=$(apt-get "$@" --simulate --no-install-recommends install bird2 |
        awk '$1 == "Inst" && $2 ~ /^lib/ { print $2 }') || return
    # shellcheck disable=SC2086 # a list of names
    apt-get "$@" download bird2 $libraries
}

# The machine's package lists may be missing or stale, and only root may renew them. So make our own.
download_with_fresh_lists() {
    rm -f ./*.deb
    "$ROOT/tools/scripts/private-apt.sh"
    download -c apt.conf
}

unpack() {
    local package
    command -v apt-get >/dev/null || die "BIRD 2 is not on the PATH: install it."
    printf '  %-8s%s\n' GET "${folder#"$ROOT"/}" >&2
    make_scratch
    cd "$SCRATCH"
    { download || download_with_fresh_lists; } </dev/null >log 2>&1 ||
        die "$(tail log)"$'\n'"Could not download the package bird2. Put BIRD 2 on the PATH instead."
    for package in *.deb; do
        dpkg-deb --extract "$package" "$folder/root"
    done
    cat >"$folder/bird" <<'END'
#!/bin/sh
root=$(dirname -- "$0")/root
for libraries in "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-*; do
    export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
exec "$root/usr/sbin/bird" "$@"
END
    chmod +x "$folder/bird"
}

mkdir -p "$folder"
exec 9<"$folder"
flock 9
if is_recent "$folder/bird"; then
    exit
fi
rm -rf -- "$folder/bird" "$folder/root"
if is_recent bird; then
    ln -s "$(command -v bird)" "$folder/bird"
else
    unpack
    is_recent "$folder/bird" || die "The unpacked BIRD does not run: $("$folder/bird" --version 2>&1)"
fi
