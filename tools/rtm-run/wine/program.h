/*
 * The life of a run: starting the program under Wine, and stopping it. Under --all the prefix comes
 * up first, and its services are stopped last.
 *
 * The program gets a session of its own. Wine turns SIGINT into a console's Ctrl+C, and lets other
 * signals kill, so whichever asks us to stop is passed on as SIGINT.
 */
#ifndef RTM_RUN_WINE_PROGRAM_H
#define RTM_RUN_WINE_PROGRAM_H

#include <sys/types.h>

#include "rtm-run/base/loop.h"
#include "rtm-run/conf/options.h"
#include "rtm-run/wine/children.h"
#include "rtm-run/wine/keeper.h"
#include "rtm-run/wine/outcome.h"

struct program {
    pid_t process; /* the leader of its session; 0 while it has not been started */
    /* The run is about to end. Nobody is asked to stop before the loop's next turn. */
    bool stopping;
    bool finished; /* its children and the services too */
    bool forced;   /* something did not stop, and is not to be waited for */
    int exit_status;

    /* The rest is program.c's own. */
    struct task task;
    char *const *command;
    const char *wire_folder;
    uint32_t grace_seconds;
    int signal_queue;
    struct children children;
    struct outcome outcome;
    struct keeper keeper;
    bool running; /* the program, or one of its children */
    bool status_known;
    bool hurried; /* by a second signal, or by the end of the grace */
    uint64_t signalled_at;
    uint64_t asked_at; /* to stop */
    uint64_t next_poll;
};

/*
 * Passes `wire_folder` on to the program. That and the options must outlast the run.
 * `prefix_folder` is a descriptor of the run's folder in the prefix, and is used only under --all.
 * If Wine cannot be run, the run finishes with EXIT_NO_WINE.
 */
void program_start(struct program *program, const struct options *options, const char *wire_folder,
                   int prefix_folder);

#endif
