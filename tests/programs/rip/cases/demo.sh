# shellcheck shell=bash
# The demo, which checks each step that it tells of. The test's own namespaces stand for the user's
# machine, where anything that was left would show.

machine_state() {
    ip -oneline link
    ip route show table all
    ip netns list
    cat /proc/self/mounts
    find /tmp /run -xdev | sort
}

is_alone() {
    local process
    for process in /proc/[0-9]*; do
        [[ $(readlink "$process/ns/pid") == "$(readlink /proc/1/ns/pid)" || ! -e $process/exe ]] || return
    done
}

test_the_demo_reroutes_a_ping_with_bird_and_leaves_nothing() {
    machine_state >before
    "$ROOT/tools/demo/demo.sh" "$ARCH" >demo.log 2>&1
    sed -n 's/^The path.*: //p' demo.log | must_equal - \
        'alice -> wine -> north -> bob' 'alice -> wine -> south -> north -> bob'
    must_contain demo.log "$ARCH/rip.dll"
    machine_state | diff before -
    is_alone
}

test_an_interrupted_demo_leaves_nothing() {
    machine_state >before
    setsid env --default-signal=INT "$ROOT/tools/demo/demo.sh" "$ARCH" >demo.log 2>&1 &
    DEADLINE=150 wait_until grep -q 'It learns' demo.log
    not is_alone
    kill -INT -- -$!
    must_exit 130 wait $!
    wait_until is_alone
    not grep -q Done demo.log
    machine_state | diff before -
}

test_without_namespaces_the_demo_explains_and_tests_are_skipped_unless_required() {
    local suite=$ROOT/tests/programs/rip/run.sh
    printf '%s\n' '#!/bin/sh' 'echo "unshare: not permitted" >&2' 'exit 1' >unshare
    chmod +x unshare
    PATH=$PWD:$PATH

    must_fail "$ROOT/tools/demo/demo.sh" "$ARCH"
    must_contain failure 'needs to make user and network namespaces: unshare: not permitted'
    NETNS_TEST='' RTM_REQUIRE_NAMESPACES='' ARCHS=$ARCH "$suite" >output
    must_contain output "$ARCH: SKIP an_interrupted_demo_leaves_nothing: cannot make network namespaces: unshare: not permitted"
    tail -n 1 output | must_equal - "$ARCH: 0 passed, 0 failed, $(compgen -A function test_ | wc -l) skipped"
    NETNS_TEST='' RTM_REQUIRE_NAMESPACES=1 must_fail "$suite"
    must_equal failure 'cannot make network namespaces: unshare: not permitted'
}
