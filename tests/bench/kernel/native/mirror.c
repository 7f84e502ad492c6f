/*
 * A table's way into the kernel, and then single changes. The peer adds in address order, which
 * suits the kernel best, while the Windows program adds in a random one.
 */
#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

static void mirror_barely(const struct networks *networks)
{
    double start = seconds_now();

    add_barely(networks);
    print_figure(PEER_ROW, "add ns", lap(&start, networks->count));
    must_hold(routes_in_kernel() == networks->count, "a whole table");
    time_changes(PEER_ROW, NULL, NULL);
    delete_barely(networks);
}

void trial_mirror(const struct paths *paths, const struct networks *networks)
{
    mirror_barely(networks);

    const struct program program = start_registered(paths, MIRRORED);
    const double start = seconds_now();

    carry_out(&program, ADD_TABLE);
    print_figure(OUR_ROW, "add ns", (await_table(networks) - start) * 1e9 / networks->count);
    time_changes(OUR_ROW, &program, NULL);
    print_figure(OUR_ROW, "bytes a route", rtm_run_resident_bytes(&program) / networks->count);
    program_end(&program);
}
