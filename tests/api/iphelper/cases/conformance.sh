# shellcheck shell=bash
# The conformance program, on a machine that has default routes.

prepare_for_conformance() {
    prepare_ip_helper
    ip route add default via 10.0.1.2 metric 100
    ip route add default via fd00:1::2 metric 100
    kernel_state >before
}

test_conformance_under_rtm_run() {
    prepare_for_conformance
    must_pass "$RTM_RUN" --allow forwarding --allow mtu --allow default-routes --allow addresses "$BUILD/$ARCH/iphelper.exe" --change ${ONLY:+"$ONLY"}
    not grep 'LEFT OUT' output
    kernel_state | diff before -
}

test_conformance_changes_nothing_unless_asked_and_names_what_it_left_out() {
    prepare_for_conformance
    must_pass "$RTM_RUN" --dry-run "$BUILD/$ARCH/iphelper.exe"
    must_contain output 'LEFT OUT documented/routes/a_row_is_created_read_changed_and_deleted/ipv4: it takes --change'
    not grep -E '^(add|replace|delete|set) ' output
}

test_conformance_of_reads_without_rtm_run() {
    prepare_for_conformance
    must_pass wine "$BUILD/$ARCH/iphelper.exe"
}
