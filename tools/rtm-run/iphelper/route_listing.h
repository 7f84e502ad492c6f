/*
 * Lists IP Helper's table for one client, a part at a time as it reads. The kernel's rows come
 * straight from a dump, so a program that only reads the table does not make rtm-run keep a copy.
 */
#ifndef RTM_RUN_IPHELPER_ROUTE_LISTING_H
#define RTM_RUN_IPHELPER_ROUTE_LISTING_H

#include "rtm-run/iphelper/rows.h"

enum {
    MAX_DEDUP_NEXTHOPS = 64
};

/* The kernel can have one key at several metrics. Only the first, which is the best, is listed. */
struct dedup {
    struct prefix prefix;
    uint32_t count;
    struct nexthop at[MAX_DEDUP_NEXTHOPS];
};

/* Idle when zeroed. */
struct listing {
    struct rows *rows;
    struct stream *stream;
    enum listing_phase {
        LISTING_IDLE,
        LISTING_KERNEL,
        LISTING_ROWS,
    } phase;
    enum family family;
    enum family last_family;
    struct route_dump routes;
    struct row_cursor cursor;
    struct dedup dedup;
};

void listing_begin(struct listing *listing, struct rows *rows, struct stream *stream,
                   enum family first, enum family last);
/* Puts a bounded amount more in the stream, and in the end WIRE_END. */
void listing_continue(struct listing *listing);
void listing_cancel(struct listing *listing);

/* Puts the rows of one prefix, from the RIB. */
void listing_put_prefix(struct rows *rows, const struct prefix *prefix, struct stream *stream);

#endif
