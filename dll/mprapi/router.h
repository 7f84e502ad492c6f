/* The client's end of the pipe that admin.h describes. With no router, a call is RPC_S_UNKNOWN_IF.
 */
#ifndef MPRAPI_ROUTER_H
#define MPRAPI_ROUTER_H

#include "common.h"
#include "lib/router/admin.h"

/* What a request is about. */
struct subject {
    enum admin_verb verb;
    DWORD transport;
    const wchar_t *interface_name; /* NULL for a transport's own blocks */
};

bool router_is_running(void);

/* Allocates a well-formed block. `size` may be NULL. */
DWORD router_get(struct subject subject, BYTE **block, DWORD *size);

/* `block` is well formed, and no larger than ADMIN_MAX_BLOCK. */
DWORD router_set(struct subject subject, const BYTE *block);

#endif
