# shellcheck shell=bash
# What the Debian package holds.

test_lintian_finds_no_error_but_the_missing_licence() {
    { lintian "$PACKAGE" 2>/dev/null || true; } | grep '^E:' | must_equal - 'E: rtm-wine: no-copyright-file'
}

test_the_package_runs_no_script_and_grants_nothing() {
    dpkg-deb --ctrl-tarfile "$PACKAGE" | tar -t | must_equal - ./ ./control ./md5sums
    dpkg-deb --contents "$PACKAGE" | awk '$1 ~ /[sS]/ || $2 != "root/root" || $6 !~ /^\.\/(usr\/|$)/' | must_equal -
    cmp "$ROOT/tools/release/rtm-run@.service" "$USR/lib/systemd/system/rtm-run@.service"
}

test_each_command_has_its_help_and_version_a_manual_page_with_every_option_and_completion() {
    local command option
    for command in rtm-run rtmctl rtm-sandbox rtm-install; do
        "$USR/bin/$command" --help | grep -oE -- '--[a-z][a-z-]+' | grep -vxE -- '--(help|version)' | sort -u >options
        "$USR/bin/$command" --version | must_equal - "$command $(project_version)"
        lexgrog "$USR/share/man/man1/$command.1.gz" | grep -E "\"$command - \w.{20,150}\"$"
        MANWIDTH=300 LC_ALL=C.UTF-8 man --local-file "$USR/share/man/man1/$command.1.gz" >page
        not grep -E '\]\(|```|\|---' page
        while read -r option; do
            must_contain page "$option"
            completions "$command" "${option%?}" | grep -x -- "$option"
        done <options
        [[ -s options ]]
    done
    completions rtm-run t --allow | must_equal - tunnel
    completions rtmctl s | must_equal - status show
}

# Usage: completions COMMAND WORD [PREVIOUS]
completions() (
    # shellcheck source=/dev/null
    source "$USR/share/bash-completion/completions/$1"
    "$(complete -p "$1" | sed -E 's/.*-F (\S+).*/\1/')" "$USR/bin/$1" "$2" "${3:-$1}"
    print_lines "${COMPREPLY[@]}"
)
