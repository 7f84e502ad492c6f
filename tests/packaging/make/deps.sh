# shellcheck shell=bash
# The deps target, on pretended machines: the real package manager is never within reach.

# Makes bin/NAME, a script with this BODY.
mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# Fills bin/ with all that a machine has before any compiler is installed.
bare_machine() {
    local name
    mkdir bin
    for name in bash make dirname realpath env; do
        ln -s "$(command -v $name)" bin/
    done
}

# Adds a package manager that knows no installed package, for the user numbered UID.
bare_debian() {
    bare_machine
    mock id "echo $1"
    mock dpkg-query 'exit 1'
    mock dpkg "echo dpkg \$* >>'$PWD/calls'"
    mock apt-get "echo apt-get \$* >>'$PWD/calls'"
    mock sudo "echo sudo >>'$PWD/calls'; exec \"\$@\""
}

make_there() {
    PATH=$PWD/bin run_make "$@"
}

test_deps_enables_i386_and_then_installs_what_is_missing() {
    bare_debian 0
    mock cppcheck true
    make_there deps
    sed 's/ -q -o [^ ]*//; s/ install .*/ install/' calls >steps
    must_equal steps 'dpkg --add-architecture i386' 'apt-get update' 'apt-get install'
    must_contain calls gcc-mingw-w64-i686
    must_contain calls wine32:i386
    not grep cppcheck calls
}

test_deps_uses_sudo_when_not_root() {
    bare_debian 1000
    make_there deps
    [[ $(grep -c '^sudo' calls) == 3 ]]
}

test_deps_does_nothing_when_all_is_there() {
    local name
    bare_debian 1000
    mock dpkg-query 'printf installed'
    for name in wine $(sed -n '/^readonly tools=(/,/^)/p' "$ROOT/tools/scripts/deps.sh" | grep -o '[^ ]*:'); do
        mock "${name%:}" true
    done
    make_there deps >output
    [[ ! -e calls && ! -s output ]]
}

test_deps_names_what_is_missing_on_another_distribution() {
    bare_machine
    must_fail make_there deps
    must_contain failure 'not Debian or Ubuntu'
    must_contain failure gcc-mingw-w64-x86-64
}

test_no_tool_is_called_until_deps_has_succeeded_even_in_parallel() {
    bare_debian 0
    mock apt-get 'exit 100'
    BUILD=$PWD/fresh must_fail make_there -j8 --keep-going test run lint deps
    must_contain failure 'deps] Error'
    [[ $(grep -c '\] Error' failure) == 1 ]]
    [[ $(<failure) != *'not found'* && $(<failure) != *'No such file'* ]]
}
