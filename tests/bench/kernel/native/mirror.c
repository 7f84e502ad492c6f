/*
 * A table's way into the kernel, single changes, and the table's way out as the run ends. The
 * Windows program adds in a random order. The peer tries two orders, and the better one counts.
 */
#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

struct times {
    double add;
    double remove;
};

static void print_times(const char *row, struct times times)
{
    print_figure(row, "add ns", times.add);
    print_figure(row, "remove ns", times.remove);
}

/* The networks go in and come out in the order given. */
static struct times mirror_barely(const struct networks *networks, bool times_changes)
{
    double start = seconds_now();
    struct times times;

    add_barely(networks);
    times.add = lap(&start, networks->count);
    must_hold(routes_in_kernel() == networks->count, "a whole table");
    if (times_changes)
        time_changes(PEER_ROW, NULL, NULL);
    start = seconds_now();
    delete_barely(networks);
    times.remove = lap(&start, networks->count);
    return times;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

void trial_mirror(const struct paths *paths, const struct work *work)
{
    const struct networks *networks = &work->networks;
    const struct times sorted = mirror_barely(networks, true);
    const struct times shuffled =
        mirror_barely(&(struct networks){.count = work->count, .items = work->adds}, false);

    print_times(PEER_ROW, (struct times){least(sorted.add, shuffled.add),
                                         least(sorted.remove, shuffled.remove)});
    print_times("bare, in address order", sorted);
    print_times("bare, in random order", shuffled);

    const struct program program = start_registered(paths, MIRRORED);
    double start = seconds_now();

    carry_out(&program, ADD_TABLE);
    print_figure(OUR_ROW, "add ns", (await_table(networks) - start) * 1e9 / networks->count);
    time_changes(OUR_ROW, &program, NULL);
    print_figure(OUR_ROW, "bytes a route", rtm_run_resident_bytes(&program) / networks->count);
    start = seconds_now();
    program_end(&program);
    print_figure(OUR_ROW, "remove ns", lap(&start, networks->count));
}
