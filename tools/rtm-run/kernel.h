/*
 * Makes the kernel's table agree with the RIB.
 *
 * The kernel replaces a route by its prefix and metric, whoever owns it. So a route is first added
 * with a request that fails if that prefix and metric are taken. It is replaced only as long as
 * nobody else is known to have a route there. If somebody adds one, ours is withdrawn until theirs
 * has gone.
 *
 * The kernel refuses a whole route for one bad path. Its paths are then tried one by one, each
 * together with those that were accepted before it.
 */
#ifndef RTM_RUN_KERNEL_H
#define RTM_RUN_KERNEL_H

#include "options.h"
#include "rate_limit.h"
#include "watch.h"

struct request {
    struct prefix prefix;
    struct entry *entry;     /* NULL for a deletion, and once refused */
    struct action *replaced; /* with a reference */
};

struct kernel {
    struct refusal_listener listener;
    struct rib *rib;
    struct watch watch;
    struct rate_limit rate_limit;
    struct batch batch;
    struct request requests[BATCH_REQUESTS];
};

/* Fails without the privilege. */
void kernel_open(struct kernel *kernel, struct rib *rib, const struct options *options);
/* Sends all that is still queued first. */
void kernel_close(struct kernel *kernel);

/* Sends a part of the queue. Call it when the descriptor can be read, and at the deadline. */
void kernel_work(struct kernel *kernel);
int kernel_descriptor(const struct kernel *kernel);
uint64_t kernel_deadline(const struct kernel *kernel);

#endif
