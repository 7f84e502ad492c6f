/* Turns entries into batches of netlink requests, by the rules that kernel.h gives. */
#ifndef RTM_RUN_KRT_REQUESTS_H
#define RTM_RUN_KRT_REQUESTS_H

#include "rtm-run/krt/kernel.h"

void requests_init(struct kernel *kernel);
/* Sends one batch from that queue. The repairs include the entries that are behind their plans. */
void requests_send(struct kernel *kernel, enum queue queue);

#endif
