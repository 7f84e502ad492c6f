/*
 * The processes that the program started. Wine orphans each at birth, so we adopt them all, and
 * with them its server and services if they were not yet running. Those are not the program's.
 */
#ifndef RTM_RUN_CHILDREN_H
#define RTM_RUN_CHILDREN_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * Signals the program's process group, and those of its offspring that have left that. False if
 * there is none of either. A signal of 0 only asks. The group becomes 0 once it is empty, since its
 * number may then go to a stranger.
 */
bool children_signal(pid_t *group, int signal_number);

#endif
