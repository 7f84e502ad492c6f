/* The functions that the manager offers to protocols, which may call them on any thread. */
#ifndef RTMHOST_PROTO_SUPPORT_H
#define RTMHOST_PROTO_SUPPORT_H

#include "rtmhost/base/routing.h"

#include <stdint.h>

/* A new table, which is never freed. */
SUPPORT_FUNCTIONS *support_functions(void);

/* Sets what GetRouterId returns. Call it before any protocol starts. */
void support_set_router_id(uint32_t id);

#endif
