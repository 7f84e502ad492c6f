/*
 * The routing information base. For each prefix it holds the routes that the program's tables
 * offer, and the route that the kernel was given.
 *
 * Each connected table is a source, and its route to a prefix is a candidate. If a prefix has
 * several candidates, the oldest wins. An entry that may need a change in the kernel waits in a
 * queue. It is queued only once, so a burst of changes becomes one request.
 */
#ifndef RTM_RUN_RIB_H
#define RTM_RUN_RIB_H

#include "route.h"

struct source {
    uint32_t generation; /* goes up with each resync */
    uint32_t candidate_count;
};

struct candidate {
    struct candidate *next;
    struct source *source;
    struct action *action;
    uint32_t generation; /* the source's, when it last sent this route */
};

struct entry {
    struct entry *next_in_bucket;
    struct entry *next_queued;
    struct candidate *candidates;
    struct action *installed;
    struct prefix prefix;
    uint8_t paths_tried;   /* one by one; 0 while all are sent together */
    uint8_t paths_refused; /* a bit for each of those */
    bool queued : 1;
    bool refused : 1;      /* by the kernel, and not to be tried until something changes */
    bool reported : 1;     /* the user was told so */
    bool must_replace : 1; /* the kernel may have lost some of its paths */
    bool in_conflict : 1;  /* someone else has a route with this prefix and metric */
    bool seen : 1;         /* in the scan that is under way */
};

/* Empty when zeroed. */
struct rib {
    struct entry **buckets;
    size_t bucket_count; /* 0, or a power of two */
    size_t entry_count;
    struct entry *oldest_queued;
    struct entry *newest_queued;
};

/* The message must have passed the parser. */
void rib_apply(struct rib *rib, struct source *source, const struct mirror_message *message);
void rib_drop_source(struct rib *rib, struct source *source);

struct entry *rib_find(const struct rib *rib, const struct prefix *prefix);
/* Every entry, in no useful order: pass NULL for the first. */
struct entry *rib_next(const struct rib *rib, const struct entry *after);

void rib_enqueue(struct rib *rib, struct entry *entry);
/* Enqueues it, and forgets what the kernel refused. */
void rib_retry(struct rib *rib, struct entry *entry);
struct entry *rib_dequeue(struct rib *rib);
/*
 * Records what the kernel has, and keeps the caller's reference. Frees an entry that is now empty.
 */
void rib_set_installed(struct rib *rib, struct entry *entry, struct action *installed);
/* The RIB must have no entries left. */
void rib_free(struct rib *rib);

#endif
