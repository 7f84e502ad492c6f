/* A table's way out of the kernel into a program's table, and then single changes. */
#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

/* The least that an import could cost: a dump, and then the program's own adds. */
static void import_barely(const char *row, enum order adding, const struct paths *paths,
                          uint32_t count)
{
    const struct program program = start_registered(paths, WITHOUT_RTM_RUN);
    double start = seconds_now();

    must_hold(routes_in_kernel() == count, "a whole table");

    const double reading = lap(&start, count);

    carry_out(&program, adding);

    const double filling = lap(&start, count);

    print_figure(row, "import ns", reading + filling);
    print_figure(row, "of it reading ns", reading);
    program_end(&program);
}

static void import(const struct paths *paths, uint32_t count)
{
    double start = seconds_now();
    const struct program program = program_start(paths, IMPORTING);
    double reading = lap(&start, count);
    const double cpu_before_wine = rtm_run_cpu_seconds(&program);

    /* Wine's start does not count, but any work that rtm-run does meanwhile must. */
    carry_out(&program, TELL_CPU_MS);
    reading += (rtm_run_cpu_seconds(&program) - cpu_before_wine) * 1e9 / count;
    start = seconds_now();
    carry_out(&program, REGISTER);
    print_figure(OUR_ROW, "import ns", reading + lap(&start, count));
    print_figure(OUR_ROW, "of it reading ns", reading);
    must_hold(carry_out(&program, COUNT_DESTS) >= count, "a whole table after registering");

    carry_out(&program, SUBSCRIBE);
    time_changes(OUR_ROW, NULL, &program);
    print_figure(OUR_ROW, "bytes a route", rtm_run_resident_bytes(&program) / count);
    program_end(&program);
}

void trial_import(const struct paths *paths, const struct networks *networks)
{
    add_barely(networks);
    import_barely(PEER_ROW, ADD_TABLE_SORTED, paths, networks->count);
    time_changes(PEER_ROW, NULL, NULL);
    import_barely("bare, in random order", ADD_TABLE, paths, networks->count);
    import(paths, networks->count);
    delete_barely(networks);
}
