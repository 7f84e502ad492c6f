# shellcheck shell=bash
# What rtm-sandbox says when it cannot start, and when it makes its cached prefix anew.
# shellcheck disable=SC2016 # the dollars are text, or are for another shell

test_a_wrong_command_line_is_named() {
    enter_work
    must_exit 2 sandbox
    must_contain failure 'no program to run'
    must_exit 2 sandbox --shel
    must_contain failure "unrecognized option '--shel'"
    must_exit 2 sandbox --setup
    must_contain failure 'requires an argument'
    must_exit 2 sandbox ./absent.exe
    must_contain failure "no program './absent.exe'"
    must_exit 2 sandbox --setup absent x86_64.exe
    must_contain failure "cannot read the script 'absent'"
    WINE=/bin/true must_exit 125 sandbox x86_64.exe
    must_contain failure 'WINE names another Wine'
}

test_a_linux_program_is_refused_since_wine_would_lose_its_status() {
    enter_work
    must_exit 2 sandbox /bin/false
    must_contain failure "'/bin/false' is a Linux program"
    printf '%s\n' '#!/bin/sh' 'exit 3' >script
    chmod +x script
    must_exit 2 sandbox script
    must_contain failure --shell
}

test_a_script_that_was_saved_for_windows_is_named_as_that() {
    enter_work
    printf 'ip link\r\n' >script
    must_exit 2 sandbox --setup script x86_64.exe
    must_contain failure 'carriage returns'
    printf '\xef\xbb\xbfip link\n' >script
    must_exit 2 sandbox --shell script
    must_contain failure 'byte order mark'
    echo 'ip link' | iconv -t UTF-16 >script
    must_exit 2 sandbox --setup script x86_64.exe
    must_contain failure UTF-16
}

# The limit belongs to the user namespace that the test makes.
test_where_user_namespaces_are_forbidden_it_says_what_to_change() {
    enter_work
    must_exit 125 as_user unshare --map-current-user --keep-caps sh -ec \
        'echo 0 >/proc/sys/user/max_user_namespaces; exec rtm-sandbox x86_64.exe'
    must_contain failure 'sudo sysctl user.max_user_namespaces='
    must_contain failure 'seccomp=unconfined'
}

# Puts a Wine of that version in the folder bin/, which cannot make a prefix.
mock_wine() {
    mkdir -p bin
    printf '%s\n' '#!/bin/sh' "[ \$1 = --version ] && echo $1 && exit" 'echo "asked for $1 in $WINEPREFIX"; exit 1' >bin/wine
    chmod +x bin/wine
}

# Usage: name_wanted_by COMMAND. Prints the prefix that the mock is asked to make.
name_wanted_by() {
    must_exit 125 as_user env PATH="$PWD/bin:/usr/bin:/bin" XDG_CACHE_HOME="$PWD/cache" "$1" x86_64.exe
    grep '^asked for wineboot in ' failure
}

test_another_wine_or_another_build_of_ours_gets_another_prefix() {
    enter_work
    cp -a "$USR" usr
    mock_wine wine-8.0
    name_wanted_by usr/bin/rtm-sandbox >names
    name_wanted_by "$USR/bin/rtm-sandbox" | must_equal - "$(<names)"
    echo >>usr/lib/rtm-wine/i686/netsh.exe
    name_wanted_by usr/bin/rtm-sandbox >>names
    mock_wine wine-8.1
    name_wanted_by usr/bin/rtm-sandbox >>names
    sort -u names | wc -l | must_equal - 3
}

test_a_prefix_that_differs_from_its_record_is_made_anew() {
    local prefix
    enter_work
    mock_wine wine-8.0
    prefix=$(name_wanted_by "$USR/bin/rtm-sandbox" | sed 's/^asked for wineboot in //')
    as_user mkdir -p "$prefix"
    as_user touch "$prefix"/{.complete,stray}
    name_wanted_by "$USR/bin/rtm-sandbox" | must_equal - "asked for wineboot in $prefix"
    [[ ! -e $prefix/stray ]]
}

test_a_prefix_that_lost_a_file_while_in_use_is_named_as_damaged() {
    local prefix status=0
    use_cache
    "${AS_USER[@]}" rtm-sandbox x86_64.exe wait >out &
    await_line out waiting
    prefix=$(dirname "$PLACE/a cache, with:signs"/rtm-sandbox/prefix-*/.complete)
    mv "$prefix/user.reg" .
    sandbox x86_64.exe echo 0 </dev/null &>failure || status=$?
    mv user.reg "$prefix"
    kill $!
    must_contain failure "$prefix is damaged"
    ((status == 125))
}

test_a_new_prefix_displaces_only_those_that_are_not_in_use() {
    local cache="$PLACE/a cache, with:signs/rtm-sandbox"
    use_cache
    "${AS_USER[@]}" rtm-sandbox x86_64.exe wait >out &
    await_line out waiting
    as_user mkdir -p "$cache/prefix-unused/drive_c"
    mock_wine wine-99
    must_exit 125 as_user env PATH="$PWD/bin:/usr/bin:/bin" "$USR/bin/rtm-sandbox" x86_64.exe
    kill $!
    must_contain failure 'cannot make a Wine prefix'
    [[ ! -e $cache/prefix-unused ]]
    ls "$cache"/prefix-*/.complete
}
