/* The handshake by which a Windows program gets its stream, as lib/wire/wire.h describes it. */
#ifndef RTM_RUN_IPC_LISTENER_H
#define RTM_RUN_IPC_LISTENER_H

#include "rtm-run/ipc/stream.h"

/* The listener's own streams are those that have yet to greet. */
struct listener {
    struct service service;
    struct service *const *services; /* by enum wire_service; NULL for one that it does not offer */
    int folder;
    int fifo;
    struct task reader;
    struct task expiry;
    struct wire_id id;
    bool was_greeted; /* rightly or wrongly */
};

/* The folder may be -1. */
void listener_open(struct listener *listener, int folder, struct service *const *services);

#endif
