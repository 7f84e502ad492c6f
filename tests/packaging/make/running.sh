# shellcheck shell=bash
# The three forms of the run target.

test_run_shows_the_same_tour_on_both_architectures() {
    run_make run >x86_64 2>commands
    must_contain commands 'ignore 10.1.0.0/16'
    must_contain x86_64 'called back'
    run_make run ARCH=i686 WINEDEBUG=-all,+loaddll >i686 2>modules
    must_contain modules 'i686\\rtmsh.exe'
    diff x86_64 i686
}

test_run_loads_a_route_file_plain_or_compressed_and_looks_addresses_up() {
    local file name="Anna's \$5 \"täble\".txt"
    printf '# a comment\n\n10.0.0.0/8 via 192.0.2.1\n2001:db8::/32 via fe80::1 if 2\n' >"$name"
    xz --keep "$name"
    for file in "$name" "$name.xz"; do
        run_make run ROUTES="$PWD/$file" >output
        must_contain output '10.0.0.0/8 via 192.0.2.1'
        must_contain output '2001:db8::/32 via fe80::1'
    done
}

test_run_names_the_file_and_line_of_a_bad_route() {
    printf '10.0.0.0/8\n10.0.0.0/33\n' | xz >'my table.xz'
    must_fail run_make run ROUTES="$PWD/my table.xz"
    must_contain failure 'my table.xz:2: '
}

test_run_refuses_a_missing_or_damaged_route_file() {
    must_fail run_make run ROUTES="$PWD/absent.txt"
    must_contain failure 'absent.txt: cannot read'
    seq -f '10.0.%g.0/24' 0 255 | xz >whole.xz
    head -c -20 whole.xz >cut.xz
    must_fail run_make run ROUTES="$PWD/cut.xz"
    must_contain failure cut.xz
}

test_run_gives_a_program_its_dll_and_input_and_writes_nothing_beside_it() {
    mkdir 'my programs'
    for arch in x86_64 i686; do
        build_client $arch 'my programs/a client.exe'
        snapshot 'my programs' >before
        run_make run EXE="$PWD/my programs/a client.exe" <<<'some input' >output
        must_equal output "$(greeting $arch)" 'some input'
        snapshot 'my programs' | diff before -
    done
}

test_run_passes_quoted_arguments_and_reports_the_programs_failure() {
    build_client x86_64 client.exe
    must_fail run_make run EXE="$PWD/client.exe" ARGS="one 'two, three' --four"
    grep '^<' failure >arguments
    must_equal arguments '<one>' '<two, three>' '<--four>'
    must_contain failure 'Error 3'
}

test_run_says_when_a_dll_beside_the_program_will_win() {
    build_client x86_64 client.exe
    cp "$BUILD/x86_64/rtm.dll" .
    run_make run EXE="$PWD/client.exe" 2>errors
    must_contain errors 'not the built DLL'
}

test_run_names_a_missing_program() {
    must_fail run_make run EXE=absent.exe
    must_contain failure 'absent.exe: no such program'
}
