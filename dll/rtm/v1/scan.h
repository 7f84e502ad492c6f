/*
 * A scan goes through a table's networks in order, a batch at a time, and chooses routes by RTMv1's
 * enumeration flags. Searches, enumerations, counts and block deletions are all scans.
 */
#ifndef RTM_V1_SCAN_H
#define RTM_V1_SCAN_H

#include "core/table/dest_walk.h"
#include "rtm/v1/family.h"

enum {
    V1_BATCH = 64,
};

/* A scan is a place in the order of networks, and survives any change. Zeroed, it takes all. */
struct v1_scan {
    const struct v1_family *family;
    DWORD flags;
    struct v1_key criteria;
    struct span rest; /* with RTM_ONLY_THIS_NETWORK, `from` is that network */
    bool finished;
};

/* Valid while the table stays locked and unchanged. */
struct v1_batch {
    uint32_t count;
    struct dest *dests[V1_BATCH];
};

extern const struct debug_type arg_filter;

/* `criteria` is the caller's, and is read only if a flag needs it. */
void v1_scan_start(struct call *call, struct v1_scan *scan, const struct v1_family *family,
                   DWORD flags, const void *criteria);
/* Moves past the next destinations, `limit` at most. They may have no route that is chosen. */
void v1_scan_next(struct v1_scan *scan, const struct table *table, uint32_t limit,
                  struct v1_batch *batch);
/* Lets other threads in, now and then, between batches. Steps out. */
void v1_scan_pace(struct table *table, uint32_t *batches);
bool v1_scan_has_passed(const struct v1_scan *scan, const struct table *table,
                        const struct dest *dest);

/* The destination's chosen routes: pass NULL for the first. */
struct route *v1_scan_next_route(const struct v1_scan *scan, struct v1_view view,
                                 const struct dest *dest, const struct route *after);

#endif
