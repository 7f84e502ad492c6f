/* IP Helper's calls: single adds, lookups, and reading a whole table. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

#define HELPER_ROW "iphlpapi.dll, x64"

static struct program start_planned(const struct paths *paths)
{
    const struct program program = program_start(paths, MIRRORED);

    carry_out(&program, PLAN);
    return program;
}

void trial_helper_adds(const struct paths *paths)
{
    char prefix[32];
    double start = seconds_now();

    for (uint32_t i = 0; i < FEW_ROUTES; i++) {
        snprintf(prefix, sizeof prefix, "10.%u.%u.0/24", i >> 8, i & 0xff);
        run_command((char *[]){"ip", "route", "add", prefix, "via", "198.51.100.1", NULL}, NULL);
    }
    print_figure("ip route add", "add us", lap(&start, FEW_ROUTES) / 1e3);
    run_command((char *[]){"ip", "route", "flush", "proto", "boot", NULL}, NULL);

    const struct program program = start_planned(paths);

    start = seconds_now();
    carry_out(&program, ADD_FEW);
    print_figure(HELPER_ROW, "add us", lap(&start, FEW_ROUTES) / 1e3);
    must_hold(routes_in_kernel() == FEW_ROUTES, "all the routes in the kernel");
    program_end(&program);
}

static int make_fifo(const char *path)
{
    const int fifo = mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;

    must_hold(fifo >= 0, path);
    return fifo;
}

static void time_echoes(const struct program *program, const char *column)
{
    const int up = make_fifo(ECHO_UP);
    const int down = make_fifo(ECHO_DOWN);
    uint8_t bytes[ECHO_BYTES];
    double start = seconds_now();

    give_order(program, ASK_FOR_ECHOES);
    for (uint32_t i = 0; i < ROUND_TRIPS; i++)
        must_hold(read(up, bytes, sizeof bytes) == sizeof bytes &&
                      write(down, bytes, sizeof bytes) == sizeof bytes,
                  "an echo");
    await_answer(program);
    print_figure("bare round trip", column, lap(&start, ROUND_TRIPS) / 1e3);
    close(up);
    close(down);
    unlink(ECHO_UP);
    unlink(ECHO_DOWN);
}

/* Gives the answer to LOOK_UP. */
static uint32_t time_lookups(const struct program *program, const char *column)
{
    time_echoes(program, column);

    double start = seconds_now();
    const uint32_t too_short = carry_out(program, LOOK_UP);

    print_figure(HELPER_ROW, column, lap(&start, ROUND_TRIPS) / 1e3);
    return too_short;
}

void trial_helper_lookups(const struct paths *paths, const struct networks *networks)
{
    const struct networks only_default = {.count = 1, .items = &(struct network){.length = 0}};

    add_barely(&only_default);

    struct program program = start_planned(paths);

    carry_out(&program, ADD_FEW);
    carry_out(&program, LOOK_UP_ONCE);
    time_lookups(&program, "small table us");
    program_end(&program);
    delete_barely(&only_default);

    add_barely(networks);
    program = start_planned(paths);

    double start = seconds_now();

    carry_out(&program, LOOK_UP_ONCE);

    const double first = lap(&start, 1);

    must_hold(time_lookups(&program, "full table us") == 0, "the longest matches");
    print_figure(HELPER_ROW, "its first lookup ms", first / 1e6);
    program_end(&program);
    delete_barely(networks);
}

static void time_table(const struct program *program, uint32_t count, const char *column)
{
    double start = seconds_now();

    must_hold(routes_in_kernel() == count, "a whole table");
    print_figure(PEER_ROW, column, lap(&start, 1) / 1e6);
    must_hold(carry_out(program, READ_TABLE) >= count, "a row for each route");
    print_figure(HELPER_ROW, column, lap(&start, 1) / 1e6);
}

void trial_helper_table(const struct paths *paths, const struct networks *networks)
{
    add_barely(networks);

    const struct program program = start_planned(paths);

    time_table(&program, networks->count, "first call ms");
    carry_out(&program, READ_TABLE);
    time_table(&program, networks->count, "later call ms");
    program_end(&program);
    delete_barely(networks);
}

static void time_listing(const struct program *program, enum order order, const char *row,
                         const char *column)
{
    double start = seconds_now();

    carry_out(program, order);
    print_figure(row, column, lap(&start, ADAPTER_CALLS) / 1e3);
}

static void time_adapters(const struct paths *paths, enum way way, const char *suffix)
{
    const struct program program = program_start(paths, way);
    char column[32];

    carry_out(&program, OUR_ADDRESSES);
    snprintf(column, sizeof column, "Addresses%s us", suffix);
    time_listing(&program, WINES_ADDRESSES, "Wine's DLL", column);
    time_listing(&program, OUR_ADDRESSES, HELPER_ROW, column);
    snprintf(column, sizeof column, "Info%s us", suffix);
    time_listing(&program, WINES_INFO, "Wine's DLL", column);
    time_listing(&program, OUR_INFO, HELPER_ROW, column);
    program_end(&program);
}

void trial_helper_adapters(const struct paths *paths)
{
    time_adapters(paths, MIRRORED, "");
    time_adapters(paths, WITHOUT_RTM_RUN, " alone");
}
