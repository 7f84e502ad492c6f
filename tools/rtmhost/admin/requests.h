/* What rtmhost does for each verb of dll/lib/router/admin.h. */
#ifndef RTMHOST_ADMIN_REQUESTS_H
#define RTMHOST_ADMIN_REQUESTS_H

#include "rtmhost/base/routing.h"

#include "lib/base/array.h"
#include "lib/router/admin.h"

/* `message` has at least a request's head. Returns the reply's status, and perhaps its block. */
DWORD request_answer(const struct bytes *message, uint8_t **answer);

#endif
