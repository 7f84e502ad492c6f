/*
 * What a table has yet to tell rtm-run. Used under the table's lock.
 *
 * Changes are written down as they happen, in memory that was set aside. When that is full they are
 * dropped, and the whole table is sent again instead, a stretch at a time. A change that bears on
 * many routes, such as a hop's, is passed on in the same way. So nothing is lost, nothing is
 * allocated, and nothing is pinned that a client could notice.
 */
#ifndef RTM_MIRROR_OUTBOX_H
#define RTM_MIRROR_OUTBOX_H

#include "core/table/dest_walk.h"
#include "rtm/mirror/forwarding.h"

enum {
    OUTBOX_BYTES = 2 << 20
};

struct outbox_batch {
    uint32_t size;
    uint8_t bytes[OUTBOX_BYTES];
};

/* Empty when zeroed. */
struct outbox {
    bool overflowed; /* changes are dropped until the next resync begins */
    bool resync_due;
    bool resyncing;
    struct span unsent;
    uint32_t filling; /* the other batch is being sent */
    struct watchlist watched;
    struct outbox_batch batches[2];
};

bool outbox_is_empty(const struct outbox *outbox);
void outbox_add_change(struct outbox *outbox, const struct table *table, const struct dest *dest,
                       const struct forwarding *forwarding);
void outbox_ask_resync(struct outbox *outbox);
/* Resyncs one turn's worth of the table, if that is needed. True if there is room for another. */
bool outbox_resync(struct outbox *outbox, const struct table *table);
/* What has gathered. It may be read without the lock, until the next call. */
const struct outbox_batch *outbox_take(struct outbox *outbox);

#endif
