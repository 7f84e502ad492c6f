/*
 * Administering a running rtmhost: mprapi.dll's MprAdmin calls, netsh, --reload and --stop. All are
 * requests of one protocol, which dll/lib/router/admin.h describes.
 *
 * listener.c gives each connection a thread, which reads one `struct admin_request`. requests.c
 * checks it, and acts on its verb. instance.c names a configuration's own pipe, and is the client
 * for --reload and --stop.
 *
 * A route that netsh adds arrives as an entry of an interface's block, which a `struct block_id`
 * names. live_blocks.c puts the entry into a copy of the configuration, and router/reconfigure.c
 * puts that copy in force. The reply is sent when the route is in the table.
 */
#ifndef RTMHOST_ADMIN_LISTENER_H
#define RTMHOST_ADMIN_LISTENER_H

#include <stdbool.h>
#include <wchar.h>

/* Serves until the process ends. False if another process has the name. `name` must stay valid. */
bool listener_start(const wchar_t *name);

#endif
