/* Starting Wine: in a session of its own, and without the capability. */
#ifndef RTM_RUN_WINE_WINE_H
#define RTM_RUN_WINE_WINE_H

#include <stdbool.h>
#include <sys/types.h>

struct wine_job {
    char *const *command;    /* the program and its arguments, ending with NULL */
    const char *wire_folder; /* to name in the program's environment, or NULL */
    int input;               /* the descriptors for its standard input and output */
    int output;
    bool without_boot; /* starts none of the prefix's drivers and services, and logs nothing */
};

/*
 * Returns the session's leader once there is a group to signal. If Wine cannot be run, that process
 * says why, and exits with EXIT_NO_WINE.
 */
pid_t wine_start(const struct wine_job *job);

/* privilege.c: rtm-run keeps CAP_NET_ADMIN, and the program does not get it. */

/* Under sudo, becomes the user who called it, with that one capability. Comes before all else. */
void privilege_reduce(void);
/* In a child, gives the capability up so that running a program cannot bring it back. Sets errno.
 */
bool privilege_drop(void);
/* In a child that runs no program, gives up every capability for good. Sets errno. */
bool privilege_drop_all(void);

#endif
