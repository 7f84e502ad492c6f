/*
 * rtm-run's side of rtm-keeper.exe, which keeps the prefix up under --all and stops its services at
 * the end. dll/lib/wire/keeper.h has what the two tell each other.
 */
#ifndef RTM_RUN_WINE_KEEPER_H
#define RTM_RUN_WINE_KEEPER_H

#include <sys/types.h>

#include "lib/wire/keeper.h"
#include "rtm-run/base/common.h"

enum keeper_end {
    KEEPER_DONE,     /* every service has stopped */
    KEEPER_UNHEEDED, /* some have not, in the time that there was */
    KEEPER_LOST,     /* Wine did not start, or has gone */
};

/* All zero if there is none. */
struct keeper {
    pid_t process; /* 0 once it has ended */
    int folder;
    int orders;
    int reports; /* a descriptor to poll; closed at the end of the reports */
    bool ready;  /* the prefix is up, and its automatic services have been started */
    bool asked;  /* to stop the services */
    bool all_stopped;
    bool given_up;
    uint64_t hurry_at;
    uint64_t give_up_at;
    size_t line_length;
    char line[KEEPER_LINE_BYTES];
    char running[KEEPER_LINE_BYTES]; /* the services that have yet to stop */
};

/* `folder` is the run's, C:\windows\rtm-run\all. */
void keeper_start(struct keeper *keeper, int folder);
/* Call it when `reports` can be read, and at the deadline. */
void keeper_poll(struct keeper *keeper);
uint64_t keeper_deadline(const struct keeper *keeper);

/* Has the services stopped by `deadline`. A later call can bring that forward. */
void keeper_stop_services(struct keeper *keeper, uint64_t deadline);
/* Call it when `process` has ended. Says what went wrong, if anything did. */
enum keeper_end keeper_ended(struct keeper *keeper);

#endif
