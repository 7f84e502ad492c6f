# shellcheck shell=bash
# The default target, clean and help.

# Compiling is the dear part, and is the same for every source. So the copy gets the objects that are
# built already, less one from each folder of dll/ and tools/. All else is made from nothing.
# The long form has builds that borrow nothing, in dist.sh.
borrow_objects() {
    local variant folder
    for variant in x86_64 i686 native; do
        mkdir -p build/obj/$variant
        cp -pR "$BUILD/obj/$variant"/{dll,tools} build/obj/$variant
    done
    for folder in build/obj/*/{dll,tools}/*/; do
        find "$folder" -name '*.o' | sort | sed -n 1p | xargs -r rm
    done
}

test_a_parallel_build_in_a_path_with_a_space_completes_tracks_changes_and_cleans() {
    mkdir 'a checkout'
    cp -pR "$ROOT"/{Makefile.mingw,def,dll,include,tests,tools} 'a checkout'
    cd 'a checkout' || return
    snapshot . >../sources

    borrow_objects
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
    read -ra goals < <(sed -n 's/^\.PHONY: //p' "$ROOT"/{Makefile.mingw,*/*/rules.mk,tests/*/*/rules.mk} | xargs)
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

# Makes NAME a suite on the script harness, whose tests are on standard input.
pretend_tests() {
    mkdir -p tests/harness
    cp "$ROOT/tests/harness/script-harness.sh" tests/harness
    cat >"$1.sh"
    pretend_suites "$1" "BUILD=build exec bash -c 'source tests/harness/script-harness.sh; source $1.sh; run_tests'"
}

test_skipped_tests_are_counted_and_named_and_a_failed_suite_stops_no_other() {
    pretend_suites bad 'echo 0 passed, 0 failed, 1 skipped; exit 255' \
        absent 'echo "i686: SKIP all: no namespaces"; echo i686: 0 passed, 0 failed, 1 skipped'
    pretend_tests good <<<'test_one() { true; }; test_two() { skip it takes root; false; }'
    must_fail env TEST_JOBS=1 tools/scripts/run-tests.sh bad absent good
    must_contain failure '1 passed, 0 failed, 1 skipped'
    must_equal <(tail -n 4 failure) 'SKIP: absent, i686: all: no namespaces' 'SKIP: good: two: it takes root' \
        'FAILED: bad' 'programs: 1 passed, 1 failed, 1 skipped; tests: 2 skipped, 0 retried'
    tools/scripts/run-tests.sh absent good
}

test_only_a_segfault_on_x86_is_retried_and_each_retry_is_counted() {
    pretend_tests exits <<'END'
once() { [[ -e tried ]] || { touch tried; return "$1"; }; }
always() { return 139; }
test_x86_segfault() { despite_exit_race i686 once 139; }
test_x86_fault() { despite_exit_race i686 always; }
test_x86_kill() { despite_exit_race i686 once 137; }
test_x64_segfault() { despite_exit_race x86_64 once 139; }
END
    must_fail tools/scripts/run-tests.sh exits
    must_equal <(grep '^FAIL ' failure | LC_ALL=C sort) 'FAIL '{x64_segfault,x86_fault,x86_kill}
    must_contain failure '1 passed, 3 failed, 0 skipped, 3 retried'
    must_contain failure 'RETRY: exits: x86_segfault: '
    must_contain failure 'tests: 0 skipped, 3 retried'
}

test_a_bad_setting_is_refused_with_its_name() {
    local setting
    for setting in 'BUILD=two words' BUILD= ARCH=arm64 SUITES=everything; do
        must_fail run_make "$setting"
        must_contain failure "${setting%=*} must be"
    done
}
