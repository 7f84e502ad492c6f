/*
 * Lists IP Helper's table for one client, a part at a time as it reads. The rows come from the RIB,
 * because a dump of the kernel's can skip or repeat a route while others change.
 */
#ifndef RTM_RUN_IPHELPER_ROUTE_LISTING_H
#define RTM_RUN_IPHELPER_ROUTE_LISTING_H

#include "rtm-run/iphelper/subscribers.h"
#include "rtm-run/iphelper/view.h"

/* Idle when zeroed. */
struct listing {
    const struct kernel *kernel;
    struct stream *stream; /* NULL while idle */
    enum family family;
    enum family last_family;
    /* The family's prefixes as they were when its turn began, so that each comes once. */
    struct prefix *prefixes;
    size_t count;
    size_t done;
};

void listing_begin(struct listing *listing, const struct kernel *kernel, struct stream *stream,
                   enum family first, enum family last);
/* Puts a bounded amount more in the stream, and in the end WIRE_END. */
void listing_continue(struct listing *listing);
void listing_cancel(struct listing *listing);

void listing_put_prefix(const struct kernel *kernel, const struct prefix *prefix,
                        struct stream *stream);

static inline bool listing_is_idle(const struct listing *listing)
{
    return listing->stream == NULL;
}

#endif
