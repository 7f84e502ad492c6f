/*
 * The processes that the program started. Wine detaches each new process from its parent, so
 * rtm-run adopts them all as a subreaper. It also adopts Wine's server and services, if the program
 * was the first to start them. Those are not the program's, and are left alone.
 */
#ifndef RTM_RUN_CHILDREN_H
#define RTM_RUN_CHILDREN_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * Signals the program's process group, and the children that have left that group. Returns false if
 * there was nobody to signal. A signal of 0 only checks that. `*group` becomes 0 once the group is
 * empty, because its number may then be given to another process.
 */
bool children_signal(pid_t *group, int signal_number);

/* Whether Wine named the process after this file. It holds until the process is reaped. */
bool child_runs(pid_t process, const char *file);

#endif
