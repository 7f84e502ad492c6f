/* The router's end of mprapi.dll's MprAdmin calls. dll/lib/router/admin.h has the messages. */
#ifndef RTMHOST_ADMIN_REQUESTS_H
#define RTMHOST_ADMIN_REQUESTS_H

#include <stdbool.h>

/* False if another rtmhost is the prefix's router. */
bool admin_listen(void);

#endif
