/* Finds the runs of the Wine prefix, and connects to the one that is meant. */
#ifndef RTMCTL_RUNS_H
#define RTMCTL_RUNS_H

#include <limits.h>
#include <time.h>

#include "lib/base/array.h"

enum {
    /* For how long rtm-run may be silent when it owes an answer. */
    PATIENCE_SECONDS = 5
};

struct run {
    char name[NAME_MAX + 1]; /* of its folder */
    bool is_named;           /* by the environment */
    struct timespec started;
};

struct runs {
    int folder;
    ARRAY_OF(struct run); /* in the order of choice, with those that were killed */
    size_t chosen;        /* the first that lives */
    int socket;           /* connected to that one */
};

/* Dies if there is no run, and says what the likely cause is. */
void runs_open(struct runs *runs);
void runs_close(struct runs *runs);

bool run_is_live(const struct runs *runs, const struct run *run);
_Noreturn void die_of_silence(const struct runs *runs);

#endif
