/*
 * Makes the kernel's table agree with the RIB. What programs have just done goes before repairs.
 *
 * The kernel replaces a route by its prefix and metric, whoever owns it. So a route is first added
 * with a request that fails if that prefix and metric are taken. It is replaced only as long as
 * nobody else is known to have a route there, and no event has been lost. If somebody adds one,
 * ours is withdrawn until theirs has gone.
 *
 * A route whose metric changes is added with the new one before the old one goes. A row of IP
 * Helper does not wait for a metric that is taken, but tries the next.
 *
 * The kernel refuses a whole route for one bad next hop. Its next hops are then tried one by one,
 * each together with those that were accepted before it.
 */
#ifndef RTM_RUN_KRT_KERNEL_H
#define RTM_RUN_KRT_KERNEL_H

#include "rtm-run/base/rate_limit.h"
#include "rtm-run/krt/events.h"
#include "rtm-run/owner/owner.h"
#include "rtm-run/rib/offer.h"
#include "rtm-run/rib/reasons.h"

struct request {
    struct prefix prefix;
    struct dest *dest;         /* NULL for a deletion, and once refused */
    struct nexthops *replaced; /* with a reference */
    bool moves;                /* what it replaces has another metric, and is yet to be deleted */
    bool is_probe;             /* an add of what may well be there */
};

struct kernel {
    struct task task;
    struct rib *rib;
    bool dry_run;
    struct mnl_socket *socket;
    struct owner owner;
    struct links links;
    struct groups groups;
    struct foreign foreign;
    struct events events;
    struct reasons reasons;
    struct rate_limit rate_limit;
    uint32_t main_wanted_after[FAMILY_COUNT]; /* the generation of foreign routes at that time */
    uint64_t behind_since;                    /* NEVER while nothing is pending */
    enum queue serving;
    struct batch batch;
    struct request requests[BATCH_REQUESTS];
};

/* A socket for requests. Fails without the privilege. */
struct mnl_socket *kernel_open_privileged(void);

/* Takes a protocol number, and reads all that the run needs of the kernel's routes. */
void kernel_open(struct kernel *kernel, struct mnl_socket *socket, struct rib *rib);
/* Carries out all that is still due first. */
void kernel_close(struct kernel *kernel);

/* Does a part of what is pending. The loop calls it too. */
void kernel_work(struct kernel *kernel);
/* Sends all that programs have changed. */
void kernel_send_changes(struct kernel *kernel);
/* Has all routes of the main table kept in the RIB from now on. True once they are there. */
bool kernel_follow_main_table(struct kernel *kernel);

#endif
