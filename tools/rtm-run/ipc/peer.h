/*
 * Who is at the other end of a FIFO. A FIFO carries no credentials, and a Windows program knows
 * neither its Linux process nor its namespace, so this looks for the processes that have it open.
 */
#ifndef RTM_RUN_IPC_PEER_H
#define RTM_RUN_IPC_PEER_H

#include <sys/types.h>

#include "lib/wire/control.h"

/* The variable holds the program's session, or 0 while there is none. */
void peer_follow_session(const pid_t *session);
/*
 * Fills in the name, the pid and `other_namespace`, as far as they can be found among Wine's
 * processes and those of the program's session.
 */
void peer_identify(int fifo, struct control_table *table);
const char *peer_name(const struct control_table *table);

#endif
