/*
 * The service of lib/wire/control.h: the socket on which rtmctl asks. Only the user who runs
 * rtm-run is answered, and root.
 *
 * `struct control` accepts the clients. Each has one request, and a `struct answer` (answer.h) that
 * walks the RIB a part at a time, as rtmctl reads. For each route that it passes, report.c makes a
 * record of whose it is and what became of it. While some client monitors, `struct control` also
 * observes the RIB, and each change becomes such a record.
 */
#ifndef RTM_RUN_CONTROL_CONTROL_H
#define RTM_RUN_CONTROL_CONTROL_H

#include "rtm-run/control/report.h"
#include "rtm-run/ipc/stream.h"

struct control {
    struct service service;
    struct task acceptor;
    int socket;
    struct reporter reporter;
    struct rib_observer observer;
    uint32_t monitor_count;
};

/* The folder may be -1. */
void control_open(struct control *control, int folder, struct ifaces *ifaces);
/* Tells those who monitor that the run has ended. */
void control_close(struct control *control);

#endif
