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
    for variant in x86_64 i686; do
        cp -p "$BUILD/obj/$variant"/{shipped,narrow,wide}.h{,.gch} build/obj/$variant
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
    make -f Makefile.mingw -j8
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
    names_in folder | must_equal - notes.txt
}

test_help_describes_every_goal() {
    local goal goals
    run_make help >output
    goals=$(sed -n 's/^\.PHONY: //p' "$ROOT"/{Makefile.mingw,*/*/rules.mk,tests/*/*/rules.mk} | grep .)
    for goal in $goals; do
        [[ $goal == help ]] || must_contain output "  $goal "
    done
}

test_a_bad_setting_is_refused_with_its_name() {
    local setting
    for setting in 'BUILD=two words' BUILD= ARCH=arm64 SUITES=everything; do
        must_fail run_make "$setting"
        must_contain failure "${setting%=*} must be"
    done
}
