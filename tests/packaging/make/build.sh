# shellcheck shell=bash
# The default target, clean and help.

# Compiling is the dear part, and is the same for every source. So the copy gets the objects that are
# built already, less one from each folder. All else is made from nothing.
borrow_objects() {
    local folder objects
    for folder in "$BUILD"/obj/{x86_64,i686,native}/{dll,tools}/*/; do
        objects=("$folder"*.o)
        ((${#objects[@]} > 1)) || continue
        mkdir -p "build/${folder#"$BUILD"/}"
        cp -p "${objects[@]:1}" "$folder"*.d "build/${folder#"$BUILD"/}"
    done
}

test_a_parallel_build_in_a_path_with_a_space_completes_tracks_changes_and_cleans() {
    mkdir 'a checkout'
    cp -pR "$ROOT"/{Makefile.mingw,def,dll,include,tools} 'a checkout'
    cd 'a checkout' || return
    snapshot . >../sources

    [[ -n ${SOAK:-} ]] || borrow_objects
    make -f Makefile.mingw -j8 CFLAGS=-O0
    ls build/{x86_64,i686}/{rtm.dll,librtm.a,rtmsh.exe} build/native/librtm.a
    make -f Makefile.mingw --question

    make -f Makefile.mingw --dry-run --what-if=include/rtmaddr.h >../plan
    must_contain ../plan '-o build/x86_64/rtm.dll'
    must_contain ../plan '-o build/x86_64/rtmsh.exe'
    must_contain ../plan build/native/librtm.a

    make -f Makefile.mingw clean
    snapshot . | diff ../sources -
}

test_clean_spares_what_the_build_did_not_make() {
    mkdir -p folder/x86_64
    touch folder/x86_64/rtm.dll folder/notes.txt
    BUILD=$PWD/folder run_make clean
    must_equal <(ls -A folder) notes.txt
}

test_help_describes_every_goal() {
    local goal goals
    run_make help >output
    read -ra goals < <(sed -n 's/^\.PHONY: //p' "$ROOT"/{Makefile.mingw,*/*/rules.mk} | xargs)
    for goal in "${goals[@]}"; do
        [[ $goal == help ]] || must_contain output "  $goal "
    done
}

test_a_failing_or_silent_test_program_fails_the_run() {
    local program
    mkdir -p fake/sanitize
    for program in 'echo 1 passed, 0 failed; exit 1' 'echo 1 passed, 1 failed' 'exit 0'; do
        printf '#!/bin/sh\n%s\n' "$program" >fake/sanitize/unit
        chmod +x fake/sanitize/unit
        must_fail env BUILD="$PWD/fake" "$ROOT/tools/scripts/run-tests.sh" unit
        must_contain failure 'FAILED: unit'
    done
}

# Makes a checkout that has only the test runner, and a suite for each NAME and script BODY.
pretend_suites() {
    mkdir -p tools/scripts
    cp "$ROOT"/tools/scripts/{run-tests,common}.sh tools/scripts
    while (($# > 0)); do
        mkdir -p "tests/api/$1"
        printf '#!/bin/sh\n%s\n' "$2" >"tests/api/$1/run.sh"
        chmod +x "tests/api/$1/run.sh"
        shift 2
    done
}

test_test_programs_run_side_by_side_and_their_output_does_not_mix() {
    local meet="timeout 60 sh -c 'until [ -e one ] && [ -e two ]; do sleep 0.05; done' && echo 1 passed, 0 failed"
    pretend_suites one "echo first >&2; touch one; $meet" two "echo second; touch two; $meet"
    TEST_JOBS=2 tools/scripts/run-tests.sh one two >output
    must_equal <(grep -A2 '^== one' output) '== one' first '1 passed, 0 failed'
    must_equal <(grep -A2 '^== two' output) '== two' second '1 passed, 0 failed'
}

test_a_skipped_suite_is_named_and_a_failed_one_stops_no_other() {
    pretend_suites bad 'echo skipped: so I say; exit 255' absent 'echo skipped: no namespaces' \
        good 'echo 1 passed, 0 failed'
    must_fail env TEST_JOBS=1 tools/scripts/run-tests.sh bad absent good
    must_equal <(tail -n 3 failure) 'FAILED: bad' 'SKIPPED: absent' 'programs: 1 passed, 1 failed, 1 skipped'
    tools/scripts/run-tests.sh absent good
}

test_a_bad_setting_is_refused_with_its_name() {
    local setting
    for setting in 'BUILD=two words' BUILD= ARCH=arm64 SUITES=everything; do
        must_fail run_make "$setting"
        must_contain failure "${setting%=*} must be"
    done
}
