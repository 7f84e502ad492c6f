/*
 * The chosen routes of a table as they were at one moment, without a copy of the table.
 *
 * A snapshot scans a batch at a time. Meanwhile it observes the table, and before a network that it
 * has not reached is first changed, it preserves that network's routes and marks it to be skipped.
 *
 * The caller keeps two threads from using one snapshot at once, with a lock that is taken before
 * the table's. These functions lock the table themselves.
 */
#ifndef RTM_V1_SNAPSHOT_H
#define RTM_V1_SNAPSHOT_H

#include "core/table/observer.h"
#include "rtm/v1/fifo.h"
#include "rtm/v1/scan.h"

struct v1_snapshot {
    struct slot slot;
    struct table *table; /* NULL once there is nothing more to fetch from it */
    struct v1_fifo ready;
    enum status end; /* what follows the last route */

    /* The rest is under the table's lock. */
    struct observer observer;
    struct v1_scan scan;
    struct v1_fifo preserved;
    /* A destination that later gets the place of one of these is new, and rightly skipped too. */
    struct id_set skipped;
    bool out_of_memory;
};

/* The snapshot must be zeroed, and is to be closed whatever this returns. STATUS_END if empty. */
enum status v1_snapshot_open(struct v1_snapshot *snapshot, const struct v1_scan *scan);
/* *route is valid until the snapshot's next use. A failure is final. */
enum status v1_snapshot_next(struct v1_snapshot *snapshot, const union v1_route **route);
/* Fails, with nothing done, if the table's lock is dead. */
enum status v1_snapshot_close(struct v1_snapshot *snapshot);

#endif
