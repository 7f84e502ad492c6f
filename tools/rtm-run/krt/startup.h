/* The start and the end of a run in the kernel. Each is done whole, outside the event loop. */
#ifndef RTM_RUN_KRT_STARTUP_H
#define RTM_RUN_KRT_STARTUP_H

#include "rtm-run/krt/kernel.h"

/* A socket for requests. Dies without the privilege to change routes. */
struct mnl_socket *kernel_open_privileged(void);
/* Takes a protocol number, adopts the kept routes, removes the stale ones, and imports the rest. */
void kernel_open(struct kernel *kernel, struct mnl_socket *socket, struct rib *rib);
/* Carries out all that is still due, and gives up the number. */
void kernel_close(struct kernel *kernel);

#endif
