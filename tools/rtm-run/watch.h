/*
 * Watches what others do to the kernel's links and routes, and queues the entries concerned.
 *
 * The kernel drops IPv4 routes with their link and sends no event for them. So a change to a link
 * is followed by a scan, which compares the kernel's table with the RIB. A new link or on-link
 * route may make a refused route acceptable, and is followed by a retry. Both take longer the
 * larger the table is, so they are spaced out to use at most a fifth of the time.
 */
#ifndef RTM_RUN_WATCH_H
#define RTM_RUN_WATCH_H

#include "kernel_route.h"
#include "rib.h"

struct watch {
    struct route_visitor scanner;
    struct rib *rib;
    struct placement placement;
    struct mnl_socket *requests;
    struct mnl_socket *events;
    bool has_refusals;
    bool retry_due;
    bool scan_due;
    uint64_t resting_until;
};

/* `requests` is the socket whose changes are our own. */
void watch_start(struct watch *watch, struct rib *rib, struct mnl_socket *requests,
                 const struct placement *placement);
void watch_stop(struct watch *watch);

/* Reads what has happened, and does what is due. */
void watch_update(struct watch *watch);
/* When watch_update next has work, if no event comes. */
uint64_t watch_deadline(const struct watch *watch);

#endif
