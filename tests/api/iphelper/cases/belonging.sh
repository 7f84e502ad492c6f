# shellcheck shell=bash
# A process belongs to the run that started its ancestor, and a stranger never to a dry one.

# spawn_bare PARENT NAME has a client start another with an empty environment.
spawn_bare() {
    make_fifos "$2"
    tell "$1" "spawn-bare $2"
    answers "$2" 'variable RTM_RUN_CHANNEL' ENVVAR_NOT_FOUND
}

test_a_dry_runs_descendant_never_changes_the_kernel_whatever_its_environment() {
    prepare_ip_helper
    launch real --all
    answers real threads 0 1
    launch dry --dry-run
    spawn_bare dry child
    spawn_bare child grandchild
    echo 'exit 0' >child.in
    tell grandchild "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
    await_line dry.log "add 192.0.2.0/24"
    must_fail ip route get 192.0.2.1
    kill -KILL "${RUN[dry]}"
    must_end_with dry 137
    answers grandchild "create 192.0.2.0/24 $ETH0 10.0.1.2 5" ACCESS_DENIED
    must_fail ip route get 192.0.2.1
}

test_a_stranger_passes_over_dry_runs_and_a_child_keeps_to_its_own_run() {
    prepare_ip_helper
    launch dry --dry-run
    answers dry threads 0 1
    launch_beside stranger
    answers stranger "create 192.0.2.0/24 $ETH0 10.0.1.2 5" ACCESS_DENIED
    launch dry_all --dry-run --all
    answers dry_all threads 0 1
    launch first
    answers first threads 0 1
    tell stranger "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
    ping -c1 -W5 192.0.2.1

    launch second
    spawn_bare second child
    tell child "create 2001:db8::/32 $ETH1 fd00:2::2 5"
    finish first
    must_fail ip route get 192.0.2.1
    ping -c1 -W5 2001:db8::1

    # With no real run left to take, a dry run for the whole prefix serves it.
    echo 'exit 0' >child.in
    finish second
    tell stranger "create 192.0.2.0/24 $ETH0 10.0.1.2 5"
    await_line dry_all.log "add 192.0.2.0/24"
    must_fail ip route get 192.0.2.1
}
