/*
 * rtm-run's side of rtm-keeper.exe, which keeps the prefix up under --all and stops its services at
 * the end. dll/lib/wire/keeper.h has what the two tell each other.
 */
#ifndef RTM_RUN_WINE_KEEPER_H
#define RTM_RUN_WINE_KEEPER_H

#include <sys/types.h>

#include "lib/wire/keeper.h"
#include "rtm-run/base/loop.h"

enum keeper_end {
    KEEPER_DONE,          /* every service has stopped */
    KEEPER_SERVICES_LEFT, /* some have not, in the time that there was */
    KEEPER_LOST,          /* Wine did not start, or has gone */
};

/* All zero if the run has no keeper. */
struct keeper {
    pid_t process; /* 0 once it has ended */
    int folder;
    int orders;
    int reports; /* -1 after the last report */
    bool ready;  /* the prefix is up, and its automatic services have been started */
    bool asked;  /* to stop the services */
    bool all_stopped;
    bool given_up;
    struct task *when_ready;
    struct task reader;
    struct task hurry;
    struct task give_up;
    size_t line_length;
    char line[KEEPER_LINE_BYTES];
    char running[KEEPER_LINE_BYTES]; /* the services that have yet to stop */
};

/* `folder` is the run's, C:\windows\rtm-run\all. The task is woken once `ready` is set. */
void keeper_start(struct keeper *keeper, const char *wire_folder, int folder,
                  struct task *when_ready);
/* Has the services stopped by `deadline`. A later call can bring that forward. */
void keeper_stop_services(struct keeper *keeper, uint64_t deadline);
/* Call this when `process` has ended. Says what went wrong, if anything did. */
enum keeper_end keeper_ended(struct keeper *keeper);

#endif
