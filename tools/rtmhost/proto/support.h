/* The functions that the manager offers to protocols, which may call them on any thread. */
#ifndef RTMHOST_PROTO_SUPPORT_H
#define RTMHOST_PROTO_SUPPORT_H

#include "rtmhost/base/routing.h"

/* A new table, which is never freed. */
SUPPORT_FUNCTIONS *support_functions(void);

#endif
