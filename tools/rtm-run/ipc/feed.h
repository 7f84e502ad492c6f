/*
 * What a table imports: the kernel's routes, and those of the other processes. Its feed follows the
 * journal, and writes down all the routes of each prefix that it comes to.
 */
#ifndef RTM_RUN_IPC_FEED_H
#define RTM_RUN_IPC_FEED_H

#include "rtm-run/rib/source.h"

enum {
    /* feed_fill needs at least this much room to make progress. */
    FEED_LEAST_BYTES = (MIRROR_MAX_ROUTES + 2) * sizeof(struct mirror_route)
};

struct feed {
    struct rib *rib;
    struct cursor cursor;
    const struct source *table;
    bool without_connected;
    bool must_begin; /* the first resync has yet to begin */
    bool resyncing;  /* until the cursor's first pass ends */
};

/* The task is woken whenever the feed has more. */
void feed_open(struct feed *feed, struct rib *rib, const struct source *table,
               const struct greeting *greeting, struct task *writer);
void feed_close(struct feed *feed);
bool feed_has_more(const struct feed *feed);
/* Writes whole messages, and gives their size. The size may be 0 although there is more. */
size_t feed_fill(struct feed *feed, uint8_t *bytes, size_t room);

#endif
