/* The trials. Each measures its peer and then rtm-run, and leaves the kernel as it found it. */
#ifndef BENCH_KERNEL_TRIALS_H
#define BENCH_KERNEL_TRIALS_H

#include "bench/kernel/native/program.h"
#include "bench/work.h"

#define PEER_ROW "bare netlink"
#define OUR_ROW "rtm-run, x64"

enum {
    MOST_SCRIPT_LINES = 80000,
    BATCH_FILE_LINES = 100,
};

static inline uint32_t script_lines(const struct work *work)
{
    return work->count < MOST_SCRIPT_LINES ? work->count : MOST_SCRIPT_LINES;
}

void trial_mirror(const struct paths *paths, const struct work *work);
void trial_import(const struct paths *paths, const struct networks *networks);
void trial_links(const struct paths *paths, const struct networks *networks);
void trial_netsh(const struct paths *paths, const struct work *work);
void trial_route(const struct paths *paths);
void trial_rtmctl(const struct paths *paths, const struct networks *networks);
/* These are for bench-helper.exe. */
void trial_helper_adds(const struct paths *paths);
void trial_helper_adapters(const struct paths *paths);
void trial_helper_lookups(const struct paths *paths, const struct networks *networks);
void trial_helper_table(const struct paths *paths, const struct networks *networks);

/* Ready to add the table. */
struct program start_registered(const struct paths *paths, enum way way);

/*
 * Times the probe's coming and going, with everything asleep beforehand. The first program makes
 * each change, and the second hears of it. Where one is NULL, bare netlink does that.
 */
void time_changes(const char *row, const struct program *maker, const struct program *hearer);

#endif
