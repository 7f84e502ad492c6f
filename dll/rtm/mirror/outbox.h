/*
 * What a table has yet to tell rtm-run. Used under the table's lock.
 *
 * Changes are written down as they happen, in memory that was set aside. When that is full they are
 * dropped, and the whole table is sent again instead. The routes that a change bears on indirectly,
 * such as a hop's, are a backlog too. Both kinds go a stretch at a time, between fresh changes. So
 * nothing is lost, no change can fail, and nothing is pinned that a client could notice.
 */
#ifndef RTM_MIRROR_OUTBOX_H
#define RTM_MIRROR_OUTBOX_H

#include "core/table/dest_walk.h"
#include "core/table/hop.h"
#include "rtm/mirror/forwarding.h"

enum {
    OUTBOX_BYTES = 2 << 20
};

struct outbox_batch {
    uint32_t size;
    uint8_t bytes[OUTBOX_BYTES];
};

struct outbox {
    bool dropping; /* changes, until the next resync begins */
    bool resync_due;
    bool resyncing;
    struct span unsent;
    struct mirror_links links;
    /* When links change, the destinations that have several routes are reviewed. */
    bool has_rivals; /* some destination has had several */
    link_set links_changed;
    link_set links_in_review; /* 0 between reviews */
    struct span unreviewed;
    uint32_t filling;        /* the other batch is being sent */
    uint32_t lookups_needed; /* at the end of the last resync */
    struct forwarding own_before;
    struct forwarding best_before;
    struct dependents dependents;
    struct outbox_batch batches[2];
};

/* For one that is zeroed. */
void outbox_init(struct outbox *outbox);
/* Frees what it has allocated. What has gathered can still be taken. */
void outbox_end(struct outbox *outbox);
/* Frees and forgets all that is unsent. Whoever takes from it next gets a resync. */
void outbox_discard(struct outbox *outbox);
bool outbox_is_empty(const struct outbox *outbox);

/* These two bracket each change to a route. */
void outbox_before_change(struct outbox *outbox, const struct dest *dest);
void outbox_after_change(struct outbox *outbox, const struct table *table, const struct dest *dest,
                         const struct route *changed);
void outbox_hop_changed(struct outbox *outbox, const struct hop *hop);
/* Takes a frame of the kind MIRROR_LINKS. */
void outbox_links_changed(struct outbox *outbox, const struct frame *frame);

/* Writes down one turn's worth of the backlog. True if there is more, and room for it. */
bool outbox_catch_up(struct outbox *outbox, const struct table *table);
/* Comes last. */
void outbox_add_goodbye(struct outbox *outbox);
/* What has gathered. It may be read without the lock, until the next call. */
const struct outbox_batch *outbox_take(struct outbox *outbox);

#endif
