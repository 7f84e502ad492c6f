/* What a link's or a hop's event costs a change that has nothing to do with it, in a full table. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/kernel/native/netlink.h"
#include "bench/kernel/native/trials.h"
#include "bench/meters.h"

enum {
    LOOK_US = 100,
    CHANGES = 200, /* even, so that the probe is gone afterwards */
    FLAPS = 30,
    FLAP_US = 100000,
};

static void set_link(const char *link, const char *state)
{
    int status = -1;
    const pid_t child = fork();

    if (child == 0) {
        execlp("ip", "ip", "link", "set", link, state, NULL);
        _exit(EXIT_FAILURE);
    }
    must_hold(child > 0 && waitpid(child, &status, 0) > 0 && status == 0, "ip link set");
}

/* It looks rather than listens, since the announcements of a repair could drown the probe's. */
static double time_toggle(const struct program *program, bool is_add)
{
    const double start = seconds_now();

    if (program)
        carry_out(program, TOGGLE_PROBE);
    else
        toggle_probe_barely();
    while (probe_is_in_kernel() != is_add)
        usleep(LOOK_US);
    return (seconds_now() - start) * 1e3;
}

/* The changes after the first would meet any work that the event has put off. */
static void time_toggles(const struct program *program, const char *first_column,
                         const char *worst_column)
{
    const char *row = program ? OUR_ROW : PEER_ROW;
    double worst = time_toggle(program, true);

    print_figure(row, first_column, worst);
    for (uint32_t i = 1; i < CHANGES; i++) {
        usleep(POLL_US);

        const double time = time_toggle(program, i % 2 == 0);

        worst = time > worst ? time : worst;
    }
    print_figure(row, worst_column, worst);
}

/* The program is NULL for the peer. The table's link stays down. */
static void time_link_events(const struct program *program)
{
    set_link("spare", "up");
    time_toggles(program, "other link up ms", "worst after up ms");
    set_link("table", "down");
    time_toggles(program, "table's link down ms", "worst after down ms");
}

static void restore_links(void)
{
    set_link("spare", "down");
    set_link("table", "up");
}

static double cpu_seconds(const struct program *program)
{
    return carry_out(program, TELL_CPU_MS) / 1e3 + rtm_run_cpu_seconds(program);
}

static double percent_while_flapping(const struct program *program)
{
    const double start = seconds_now();
    const double used = cpu_seconds(program);

    for (uint32_t i = 0; i < FLAPS; i++) {
        carry_out(program, FLAP_UNUSED_HOP);
        usleep(FLAP_US);
    }
    return (cpu_seconds(program) - used) * 100 / (seconds_now() - start);
}

void trial_links(const struct paths *paths, const struct networks *networks)
{
    add_barely(networks);
    must_hold(routes_in_kernel() == networks->count, "a whole table");
    time_link_events(NULL);
    restore_links();

    const struct program program = start_registered(paths, MIRRORED);

    carry_out(&program, ADD_TABLE);
    await_table(networks);
    print_figure(OUR_ROW, "flapping, % of a core", percent_while_flapping(&program));
    time_link_events(&program);
    program_end(&program);
    restore_links();
}
