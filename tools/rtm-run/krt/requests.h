/* Turns dests into batches of netlink requests, by the rules that kernel.h gives. */
#ifndef RTM_RUN_KRT_REQUESTS_H
#define RTM_RUN_KRT_REQUESTS_H

#include "rtm-run/krt/kernel.h"

/* Sends one batch from that queue. The repairs include the dests that are behind their groups. */
void requests_send(struct kernel *kernel, enum queue queue);

#endif
