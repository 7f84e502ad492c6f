/* Starts the Windows program, with or without rtm-run, and gives it orders. */
#ifndef BENCH_KERNEL_PROGRAM_H
#define BENCH_KERNEL_PROGRAM_H

#include <sys/types.h>

#include "bench/kernel/orders.h"

/* The meter's command line. */
struct paths {
    const char *rtm_run;
    const char *program;
    const char *routes; /* empty for the synthetic table */
};

enum way {
    WITHOUT_RTM_RUN,
    MIRRORED,
    IMPORTING,
    FOR_ALL, /* WINE must be Wine itself, since rtm-run starts its keeper by that too */
};

struct program {
    pid_t pid; /* rtm-run's, if there is one */
    int orders;
    int answers;
};

/* Returns as Wine begins to start, or with FOR_ALL once the program runs. */
struct program program_start(const struct paths *paths, enum way way);
void program_end(const struct program *program);

void give_order(const struct program *program, enum order order);
uint32_t await_answer(const struct program *program);
/* Both of those. */
uint32_t carry_out(const struct program *program, enum order order);

/* Runs any command, which must succeed. Unless `output` is NULL, that file gets what it prints. */
void run_command(char *const words[], const char *output);

double rtm_run_cpu_seconds(const struct program *program);
double rtm_run_resident_bytes(const struct program *program);

#endif
