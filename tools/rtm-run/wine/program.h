/*
 * All that rtm-run does with Wine. No route passes through this folder: it makes the places where
 * clients find the run, and decides when the run ends.
 *
 * At the start, rtm-run gives up all the privilege that it can (privilege.c), makes its `struct
 * folders` (folder.h), and checks the Wine prefix's DLLs (dll_links.c, dll_check.c). The `struct
 * program` of this header then follows the run's life. Under --all it first starts the `struct
 * keeper` (keeper.h), which brings the Wine prefix up and stops its services last. The program
 * starts as a `struct wine_job` (wine.h). The run lasts while any of its `struct children`
 * (children.h) lives, and a `struct outcome` (outcome.h) works out its exit status.
 *
 * The program gets a session of its own. Wine turns SIGINT into a console's Ctrl+C, and lets other
 * signals kill. So any signal that asks rtm-run to stop is passed on as SIGINT.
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
    bool finished; /* the program, its children and the services have all ended */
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
    uint64_t asked_at; /* when the program was asked to stop */
    uint64_t next_poll;
};

/*
 * Passes `wire_folder` on to the program. The path and the options must outlast the run.
 * `prefix_folder` is a descriptor of the run's folder in the prefix, and is used only under --all.
 * If Wine cannot be run, the run finishes with EXIT_NO_WINE.
 */
void program_start(struct program *program, const struct options *options, const char *wire_folder,
                   int prefix_folder);

#endif
