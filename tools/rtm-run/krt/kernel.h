/*
 * Keeps the kernel's routing table ("krt") in agreement with the RIB.
 *
 * `struct kernel` takes dests from the RIB's queues, programs' changes before repairs, and
 * reconciles each: it puts the dest in the `struct nexthop_group` (groups.h) of its best route,
 * which knows what to send for those next hops (resolve.h), and adds a `struct request` to a batch.
 * In the other direction, `struct events` (events.h) follows what others do. It queues the dests
 * that are concerned, and has `struct foreign` (foreign.h) put others' routes in the RIB. What
 * events cannot tell takes a `struct scan` (scan.h). Apart from all this, `struct overlays`
 * (overlay.h) has the routes that make a row of IP Helper win, as far as `struct policy` (policy.h)
 * lets them.
 *
 * A route's place is its prefix and metric. The kernel replaces whatever is in a place, whoever
 * owns it. So a route is first sent as an add, which fails if the place is taken, and is replaced
 * only while no other is known to be there. The run is "blind" for a dest if an event about its
 * place may have been lost. A "probe" is an add of a route that is probably there already.
 *
 * These events bring a dest (rib/dest.h) to be reconciled:
 *
 *     Event                                         Effect
 *     its best next hops change                     its refusals are forgotten
 *     its group starts a new round                  likewise; DOUBT_LOST if a link lost routes
 *     its place changes, and nothing is installed   its refusals are forgotten
 *     a foreign route appears in its place          DOUBT_CONFLICT
 *     someone deletes a route in its place          DOUBT_LOST
 *     a scan shows its route altered, or lacks it   DOUBT_WRONG, or DOUBT_UNSEEN
 *
 * Reconciling takes the first row that fits, sets `installed` to what is wanted, and clears the
 * doubt. Nothing is wanted if the dest has no route, is `refused`, or has all its links down.
 *
 *     State                                Requests
 *     nothing is wanted                    delete what is installed
 *     nothing is installed                 add
 *     the metric differs                   add, and then delete the old route
 *     DOUBT_CONFLICT                       delete, and add, which fails while the other is there
 *     the next hops differ, DOUBT_WRONG    replace; if blind, delete and add
 *     DOUBT_LOST                           probe; if not blind and that is not enough, replace
 *     DOUBT_UNSEEN                         probe
 *
 * The kernel's answer to an add or a replace then leads on:
 *
 *     Answer                         Effect
 *     success                        `scan` is current; an untried next hop is tried next
 *     EEXIST, to a probe             none, but a scan is due unless `scan` is current
 *     EEXIST, for IP Helper's row    it is sent again with the next higher metric
 *     EEXIST                         `refused`
 *     an error, for a row            the row waits, and the next best route is sent; with none,
 *                                    as below
 *     an error, for one next hop     `refused`
 *     an error, for several          they are tried one by one, each with those accepted before
 *                                    it; `refused` if none is accepted
 */
#ifndef RTM_RUN_KRT_KERNEL_H
#define RTM_RUN_KRT_KERNEL_H

#include "rtm-run/base/rate_limit.h"
#include "rtm-run/krt/events.h"
#include "rtm-run/rib/offer.h"

struct request {
    struct prefix prefix;
    struct dest *dest;         /* NULL for a deletion, and once refused */
    struct nexthops *replaced; /* with a reference */
    bool moves;                /* `replaced` has another metric, and is yet to be deleted */
    bool is_probe;
};

struct kernel {
    struct task task;
    struct task *waiter; /* woken after each piece of work; or NULL */
    struct rib *rib;
    bool dry_run;
    struct mnl_socket *socket;
    struct owner owner;
    struct links links;
    struct groups groups;
    struct foreign foreign;
    struct policy policy;
    struct overlays overlays;
    struct events events;
    struct rate_limit rate_limit;
    uint64_t behind_since; /* NEVER while nothing is pending */
    enum queue serving;    /* the queue from which the batch comes */
    struct batch batch;
    struct request requests[BATCH_REQUESTS];
    uint8_t reason_count; /* refusals have few different texts, so a dest holds only an index */
    char reasons[UINT8_MAX + 1][CONTROL_REASON_BYTES];
};

/* Does a part of what is pending. The loop calls it too. */
void kernel_work(struct kernel *kernel);
void kernel_finish_work(struct kernel *kernel);
/* Call it after each message of a table, so that a fast table cannot outrun the kernel. */
void kernel_keep_up(struct kernel *kernel);
/* Sends all that programs have changed. */
void kernel_send_changes(struct kernel *kernel);
/* Has all routes of the main table kept in the RIB from now on. True once they are there. */
bool kernel_follow_main_table(struct kernel *kernel);
/* Whether the kernel would take such a route. Gives 0 or an errno. No packet's way changes. */
int32_t kernel_try(struct kernel *kernel, const struct prefix *prefix,
                   const struct nexthops *nexthops);

static inline enum row_state row_state_on(const struct link *link)
{
    if (!link->up)
        return ROW_LINK_DOWN;
    return link->carrier ? ROW_CONNECTED : ROW_WITHOUT_CARRIER;
}

/* startup.c: the start and the end of a run in the kernel. Each is done whole, outside the event
 * loop. */

/* A socket for requests. Dies without the privilege to change routes. */
struct mnl_socket *kernel_open_privileged(void);
/* Takes a protocol number, adopts the kept routes, removes the stale ones, and imports the rest. */
void kernel_open(struct kernel *kernel, struct mnl_socket *socket, struct rib *rib);
/* Does not return until kernel_follow_main_table is true, or the routes cannot be read. */
void kernel_await_main_table(struct kernel *kernel);
/* Carries out all that is still due, and gives up the number, unless it leaves routes or more. */
void kernel_close(struct kernel *kernel, bool leaves_more);

#endif
