# shellcheck shell=bash
# What surrounds test-debian13. No tree is made here: that takes root and the network.
source "$ROOT/tests/packaging/debian13/apt.sh"

test_debian13_asks_for_root_and_makes_nothing_without() {
    mkdir bin
    mock id 'echo 1000'
    BUILD=$PWD/fresh PATH=$PWD/bin:$PATH must_fail run_make test-debian13
    must_contain failure 'needs root'
    [[ ! -e fresh ]]
}

test_debian13_takes_the_machines_mirror_also_from_a_list() {
    mkdir bin
    PATH=$PWD/bin:$PATH
    mock apt-get 'echo cdrom://disc/; echo http://first.example/debian/; echo http://second.example/debian/'
    debian_mirror | must_equal - http://first.example/debian/
    printf '# mirrors\nhttps://listed.example/debian\tpriority:1\n' >list
    mock apt-get "echo 'mirror+file:$PWD/list/'"
    debian_mirror | must_equal - https://listed.example/debian
    mock apt-get true
    debian_mirror | must_equal -
}

test_debian13_is_cleaned_away_unless_a_run_is_using_it() {
    mkdir -p folder/debian13/root outside
    touch outside/file
    ln -s "$PWD/outside" folder/debian13/root/link
    exec 8<folder/debian13
    flock 8
    BUILD=$PWD/folder must_fail run_make clean
    must_contain failure 'in use'
    [[ -d folder/debian13/root ]]
    exec 8<&-
    BUILD=$PWD/folder run_make clean
    [[ ! -e folder && -e outside/file ]]
}

test_debian13s_wine_starts_though_tmpdir_is_set() {
    TMPDIR=$PWD wine_run "$BUILD/x86_64/rtmsh.exe" --version >output
    must_contain output "rtmsh $(project_version)"
}
