/*
 * How the program ended. The process that rtm-run starts is the program itself, or else Wine's
 * launcher of a 64-bit program. Then the program is our child too, and neither status tells it all:
 *
 * - If a signal kills the program, the launcher exits with 0.
 * - Wine's server kills a process that takes half a second to exit. That can be the launcher, or a
 *   program whose status the launcher has passed on.
 */
#ifndef RTM_RUN_WINE_OUTCOME_H
#define RTM_RUN_WINE_OUTCOME_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct ending {
    pid_t process; /* 0 if there has been none */
    bool attached; /* the process was in the leader's session */
    int signal;    /* that killed it, or 0 */
    int status;
};

/* The owner sets `file` and `leader`, and zeroes the rest. */
struct outcome {
    const char *file;
    pid_t leader;
    bool launched;        /* the leader was a launcher */
    struct ending first;  /* the leader's */
    struct ending oldest; /* of the other processes with the program's name */
    pid_t survivor;       /* the program, if it outlived its launcher */
    uint64_t pending;     /* the signals that were on their way to the survivor then */
};

/* Call this for each child that has ended, before reaping it. */
void outcome_note(struct outcome *outcome, const siginfo_t *end);

/* The ending that counts, or NULL if that is not known yet. */
const struct ending *outcome_ending(const struct outcome *outcome);

#endif
