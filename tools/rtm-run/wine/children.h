/*
 * The processes that the program started. Wine detaches each new process from its parent, so
 * rtm-run adopts them all as a subreaper. That way it also adopts Wine's server and the prefix's
 * services, if the program was the first to start them. They are not the program's, and are left
 * alone.
 */
#ifndef RTM_RUN_WINE_CHILDREN_H
#define RTM_RUN_WINE_CHILDREN_H

#include <stdbool.h>
#include <sys/types.h>

/* A tunnel's pump is a child too, but not the program's. No Windows file has such a name. */
#define PUMP_NAME "rtm-run:pump"

struct children {
    pid_t group;  /* the program's; 0 once it is empty, as its number may then go to another */
    pid_t spared; /* a session that is not the program's, or 0 */
};

/*
 * Signals the program's process group, and the children that have left that group. Returns false if
 * there was nobody to signal. A signal of 0 only checks that.
 */
bool children_signal(struct children *children, int signal_number);

/* These two also work for a child that has ended, until it is reaped. */
bool is_our_child(pid_t process);
/* Whether Wine named the process after this file. */
bool child_runs(pid_t process, const char *file);

#endif
