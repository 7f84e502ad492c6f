#!/usr/bin/env bash
# Usage: [DEBFULLNAME=NAME DEBEMAIL=ADDRESS] deb.sh
#
# Writes the Debian package from the release archive. /usr/lib/rtm-wine is the archive's folder, so the
# scripts find their files there as they do in the archive.
source "$(dirname -- "$0")/../scripts/common.sh"

version=$(project_version)
readonly version commands=(rtm-run rtmctl rtm-sandbox rtm-install)
readonly usr=debian/tmp/usr
readonly files=$usr/lib/rtm-wine manual=$usr/share/doc/rtm-wine
export LC_ALL=C.UTF-8
umask 022

compress() {
    env -u GZIP gzip -9 --no-name
}

place_commands() {
    local command
    mkdir -p $usr/{bin,share/bash-completion/completions}
    for command in rtm-run rtmctl; do
        mv $files/native/$command $usr/bin
        ln -s ../../../bin/$command $files/native
    done
    ln -s ../lib/rtm-wine/rtm-{sandbox,install} $usr/bin
    for command in "${commands[@]}"; do
        install -m 644 "$ROOT/tools/release/completion.sh" "$usr/share/bash-completion/completions/$command"
    done
    install -D -m 644 -t $usr/lib/systemd/system $files/systemd/*
    chmod 644 $files/sandbox/*.so
}

# The package is for running programs. The archive and install-dev have the kit for building them.
drop_the_rest() {
    rm -r $files/{systemd,install.sh,cmake,include,*/pkgconfig,native/shared} $files/*/*.{a,def,lib}
}

# Prints the command's page of the manual with the headings of a manual page. Its first sentence, "COMMAND
# does this.", is the summary for whatis. A link's text is all that a terminal can show of it.
as_manual_page() {
    local page=$manual/docs/$1.md summary
    summary=$(awk -v RS= 'NR == 2' "$page" | paste -sd' ' | sed -E 's/^\S+ (is )?//; s/\. .*//; s/\.$//; s/\[([^]]*)\]\([^)]*\)/\1/g; s/`//g')
    printf '%s\n\n' '# NAME' "$1 - $summary" '# DESCRIPTION'
    sed -zE 's/^[^\n]*\n//; s/\[([^]]*)\]\([^)]*\)/\1/g; s/\n## ([^\n]*)/\n# \U\1/g; s/\n### /\n## /g' "$page" |
        awk -f "$ROOT/tools/release/tables-as-lists.awk"
    printf '\n%s\n' '# SEE ALSO' "$(printf '%s(1), ' "${commands[@]}" | sed "s/$1(1), //")and the whole manual in /${manual#debian/tmp/}"
}

place_manual() {
    local command
    mkdir -p $manual $usr/share/man/man1
    mv $files/{README.md,docs} $manual
    for command in "${commands[@]}"; do
        as_manual_page "$command" |
            lowdown -s -Tman --out-no-smarty --parse-no-super -M title="${command^^}" -M section=1 -M source="rtm-wine $version" \
                -M volume='rtm.dll for Wine' -M date="$(date -u -d "@$SOURCE_DATE_EPOCH" +%F)" |
            compress >"$usr/share/man/man1/$command.1.gz"
    done
}

describe_package() {
    cp "$ROOT/tools/release/debian/control" debian
    [[ -z ${DEBEMAIL:-} ]] ||
        MAINTAINER="${DEBFULLNAME:-$DEBEMAIL} <$DEBEMAIL>" awk '/^Maintainer:/ { $0 = $1 " " ENVIRON["MAINTAINER"] } 1' \
            "$ROOT/tools/release/debian/control" >debian/control
    printf '%s\n' "rtm-wine ($version) unstable; urgency=medium" '' '  * docs/changelog.md has the changes and the upgrade steps.' '' \
        " -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -u -R -d "@$SOURCE_DATE_EPOCH")" >debian/changelog
    compress <debian/changelog >$manual/changelog.gz
    mkdir debian/tmp/DEBIAN
    (cd debian/tmp && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-shlibdeps $usr/bin/{rtm-run,rtmctl} $files/sandbox/*.so
    dpkg-gencontrol
}

make_scratch
cd "$SCRATCH"
mkdir -p $files
tar -xzf "$BUILD/dist/rtm-wine-$version.tar.gz" --no-same-owner --strip-components=1 -C $files
SOURCE_DATE_EPOCH=$(stat -c %Y $files/README.md)
export SOURCE_DATE_EPOCH
place_commands
place_manual
drop_the_rest
describe_package
package=$BUILD/dist/rtm-wine_${version}_$(dpkg-architecture -qDEB_HOST_ARCH).deb
dpkg-deb --root-owner-group --build debian/tmp "$package.new" >/dev/null
mv -- "$package.new" "$package"
echo "Wrote ${package#"$ROOT"/}"
