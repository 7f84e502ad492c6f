/*
 * Running the program under Wine, and stopping it.
 *
 * It gets a session of its own. Wine turns SIGINT into a console's Ctrl+C, and lets other signals
 * kill, so whichever asks us to stop is passed on as SIGINT.
 */
#ifndef RTM_RUN_PROGRAM_H
#define RTM_RUN_PROGRAM_H

#include <sys/types.h>

#include "options.h"

struct program {
    const char *file;
    pid_t process;
    pid_t group; /* 0 once nobody is left in it */
    int signals; /* a descriptor */
    uint32_t grace_seconds;
    bool exited;
    bool finished; /* its children too */
    bool forced;
    bool launcher_killed;
    int exit_status;
    pid_t oldest; /* of the other processes with its name that have ended, or 0 */
    int oldest_status;
    uint64_t asked_at; /* to stop */
    uint64_t next_poll;
};

/*
 * Passes `wire_folder` on to the program. If Wine cannot be run, the child exits with EXIT_NO_WINE.
 */
void program_start(struct program *program, const struct options *options, const char *wire_folder);
/* Call it when `signals` can be read, and at the deadline. */
void program_poll(struct program *program);
uint64_t program_deadline(const struct program *program);

#endif
