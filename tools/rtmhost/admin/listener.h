/* A named pipe on which each connection carries one message and then its reply. */
#ifndef RTMHOST_ADMIN_LISTENER_H
#define RTMHOST_ADMIN_LISTENER_H

#include "rtmhost/base/routing.h"

#include "lib/base/array.h"

/* Runs on a thread of the connection's own. A request that is too long comes as an empty one. */
typedef void (*pipe_handler)(const struct bytes *request, struct bytes *reply);

/* Serves until the process ends. False if another process has the name. `name` must stay valid. */
bool pipe_serve(const wchar_t *name, size_t max_request, pipe_handler handler);

/*
 * Returns a Windows error code, which is ERROR_FILE_NOT_FOUND if nobody serves. `server` gets a
 * handle by which to wait for the server's process to end, or NULL.
 */
DWORD pipe_ask(const wchar_t *name, const struct bytes *request, struct bytes *reply,
               HANDLE *server);

#endif
