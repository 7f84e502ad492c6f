/*
 * bench-kernel TRIAL RTM-RUN PROGRAM.exe ROUTES: one round of that trial.
 *
 * Only for the namespace that kernel.sh makes.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"
#include "bench/work.h"

enum {
    CHANGES = 500,
    PATIENCE_SECONDS = 900,
};

struct program start_registered(const struct paths *paths, enum way way)
{
    const struct program program = program_start(paths, way);

    carry_out(&program, PLAN);
    carry_out(&program, REGISTER);
    return program;
}

static int order_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double time_change(const struct program *maker, const struct program *hearer)
{
    const double start = seconds_now();

    if (maker)
        give_order(maker, TOGGLE_PROBE);
    else
        toggle_probe_barely();
    if (hearer)
        await_answer(hearer);
    else
        await_announcement();

    const double heard = seconds_now();

    if (maker)
        await_answer(maker);
    return (heard - start) * 1e3;
}

void time_changes(const char *row, const struct program *maker, const struct program *hearer)
{
    double times[CHANGES];

    announcements_open();
    for (uint32_t i = 0; i < CHANGES; i++) {
        usleep(POLL_US);
        times[i] = time_change(maker, hearer);
    }
    announcements_close();
    qsort(times, CHANGES, sizeof *times, order_times);
    print_figure(row, "one change ms", times[CHANGES / 2]);
    print_figure(row, "99th percentile ms", times[CHANGES * 99 / 100 - 1]);
}

static uint32_t routes_of_trial(const char *name, const struct work *work)
{
    if (strcmp(name, "helper-adds") == 0)
        return FEW_ROUTES;
    if (strcmp(name, "route") == 0)
        return BATCH_FILE_LINES;
    return strcmp(name, "netsh") == 0 ? script_lines(work) : work->count;
}

static void run_trial(const char *name, const struct paths *paths, const struct work *work)
{
    const struct networks *networks = &work->networks;

    printf("%u routes\n", routes_of_trial(name, work));
    if (strcmp(name, "mirror") == 0)
        trial_mirror(paths, work);
    else if (strcmp(name, "netsh") == 0)
        trial_netsh(paths, work);
    else if (strcmp(name, "route") == 0)
        trial_route(paths);
    else if (strcmp(name, "rtmctl") == 0)
        trial_rtmctl(paths, networks);
    else if (strcmp(name, "import") == 0)
        trial_import(paths, networks);
    else if (strcmp(name, "links") == 0)
        trial_links(paths, networks);
    else if (strcmp(name, "helper-adds") == 0)
        trial_helper_adds(paths);
    else if (strcmp(name, "helper-lookups") == 0)
        trial_helper_lookups(paths, networks);
    else if (strcmp(name, "helper-adapters") == 0)
        trial_helper_adapters(paths);
    else if (strcmp(name, "helper-table") == 0)
        trial_helper_table(paths, networks);
    else
        must_hold(false, "the trial's name");
}

int main(int count, char **arguments)
{
    must_hold(count == 5, "the command line");
    alarm(PATIENCE_SECONDS);
    netlink_open();
    must_hold(routes_in_kernel() == 0, "an empty table to begin with");

    const struct paths paths = {arguments[2], arguments[3], arguments[4]};
    struct work work = work_plan(32, *paths.routes ? paths.routes : NULL);

    if (work.count > 0)
        run_trial(arguments[1], &paths, &work);
    must_hold(routes_in_kernel() == 0, "an empty table at the end");
    work_free(&work);
    return EXIT_SUCCESS;
}
